// Package safefile writes a file so that it is replaced whole or not at all.
//
// The bytes go to a temporary file beside the target, which Commit renames. Devices, pipes and the process's own
// standard streams cannot be replaced, and are written directly. A killed process leaves no temporary file, or one that
// the next output in that folder removes.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is an output in the making. Call Commit when it is complete, and defer Discard.
type File struct {
	path      string // as the user gave it
	file      *os.File
	temporary *temporary // which holds file; nil when that is written directly
	target    string     // what it is renamed to
	replaces  bool       // whether target exists
	borrowed  bool       // whether file is a standard stream, which stays open
	done      bool
	err       error // of the first failed write
}

// Create opens an output at once, so that a path that cannot be written is reported before a long run.
// An existing file keeps its permissions, and a symbolic link keeps pointing to it.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		f.Discard()
		return nil, f.describe(err)
	}
	return f, nil
}

func (f *File) open() error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) && f.path != "" {
		return f.openTemporary(0o666)
	}
	if err != nil {
		return err
	}
	if stream := standardStream(info); stream != nil {
		f.file, f.borrowed = stream, true
		return nil
	}
	// Opening a regular file too finds one that is read-only, which a rename would replace regardless.
	if f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0); err != nil || !info.Mode().IsRegular() {
		return err
	}
	f.replaces = true
	if err := errors.Join(f.file.Close(), f.openTemporary(info.Mode().Perm())); err != nil {
		return err
	}
	_ = f.file.Chmod(info.Mode().Perm()) // This undoes the umask, on file systems that have permissions.
	return nil
}

// standardStream returns stdout or stderr if it is that file, as /dev/stdout is even when the shell redirects it.
func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(info, own) {
			return stream
		}
	}
	return nil
}

func (f *File) openTemporary(perm fs.FileMode) error {
	f.target = followLinks(f.path)
	dir, _ := filepath.Split(f.target)
	t, err := createTemporary(dir, perm)
	if err != nil {
		return err
	}
	f.temporary, f.file = t, t.file
	return nil
}

// followLinks is filepath.EvalSymlinks for a file that may not exist yet. Stat has ruled out a loop.
// Paths are not cleaned, because ".." after a linked directory is not its lexical parent.
func followLinks(path string) string {
	link, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if dir, _ := filepath.Split(path); !filepath.IsAbs(link) {
		link = dir + link
	}
	return followLinks(link)
}

// Write implements io.Writer. After it has failed once, Commit fails too.
func (f *File) Write(p []byte) (n int, err error) {
	if f.err != nil {
		return 0, f.err
	}
	if n, err = f.file.Write(p); err != nil {
		f.err = f.describe(err)
	}
	return n, f.err
}

// Commit puts the file in place. If it fails, what was there before is unchanged.
func (f *File) Commit() error {
	defer f.Discard()
	if f.err != nil {
		return f.err
	}
	if err := f.finish(); err != nil {
		return f.describe(err)
	}
	f.done = true
	return nil
}

func (f *File) finish() error {
	if f.borrowed {
		return nil
	}
	if f.replaces { // Only then could a crash lose something, so only then is the disk waited for.
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	if f.temporary == nil {
		return f.file.Close()
	}
	return f.temporary.moveTo(f.target)
}

// Discard drops what was written. After Commit it does nothing.
func (f *File) Discard() {
	if f.done || f.borrowed {
		return
	}
	f.done = true
	if f.temporary != nil {
		f.temporary.remove()
	} else {
		_ = f.file.Close()
	}
}

// describe names the user's path in place of the temporary one.
func (f *File) describe(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}
