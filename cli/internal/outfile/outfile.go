// Package outfile handles the files that a command writes.
//
// Each has a [Flag]. A command opens them in a [Set] before its work, so that a bad path costs no run, and writes them
// after it. A file replaces what was there only when it is whole, and never replaces an input.
package outfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/internal/safefile"
)

// A Set is the files of one command.
type Set struct {
	// ctx stops the writing of a long file.
	ctx context.Context
	// inputs are the files that the command reads, and must not change.
	inputs []string

	claimed, madeFolders []string
	opened               []*Flag
}

// NewSet returns an empty set for a command that reads these inputs.
func NewSet(ctx context.Context, inputs []string) *Set {
	return &Set{ctx: ctx, inputs: inputs}
}

// Claim refuses a path that is an input or another output. An empty one is that of a flag that was not given.
func (s *Set) Claim(flag, path string) error {
	same := func(other string) bool { return sameFile(path, other) }
	switch {
	case path == "":
		return nil
	case slices.ContainsFunc(s.inputs, same):
		return fmt.Errorf("--%s: %s is an input, and inputs are never changed", flag, path)
	case slices.ContainsFunc(s.claimed, same):
		return fmt.Errorf("--%s: %s is named for two outputs", flag, path)
	}
	s.claimed = append(s.claimed, path)
	return nil
}

// sameFile sees through links. Files that do not exist yet are the same if their folders and names are.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode()&os.ModeDevice == 0
	}
	return errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) && filepath.Dir(a) != a &&
		sameFile(filepath.Dir(a), filepath.Dir(b))
}

// Open claims and opens those of the files that were asked for.
func (s *Set) Open(flags ...*Flag) error {
	for _, f := range flags {
		if f.Path == "" {
			continue
		}
		if err := s.Claim(f.Name, f.Path); err != nil {
			return err
		}
		file, err := safefile.Create(f.Path)
		if err != nil {
			return fmt.Errorf("--%s: %w", f.Name, err)
		}
		f.file = &stoppableFile{file, s.ctx}
		s.opened = append(s.opened, f)
	}
	return nil
}

// MakeFolder makes a folder with its parents. [Set.Discard] removes those that stay empty.
func (s *Set) MakeFolder(path string) error {
	for dir := filepath.Clean(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			s.madeFolders = append(s.madeFolders, dir)
		}
	}
	return os.MkdirAll(path, 0o777)
}

// Written lists the files that are in place.
func (s *Set) Written() (paths []string) {
	for _, f := range s.opened {
		if f.committed {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Discard drops the files that were not written, and the folders made for them.
func (s *Set) Discard() {
	for _, f := range s.opened {
		f.file.Discard()
	}
	for _, dir := range s.madeFolders {
		_ = os.Remove(dir) // one that has a file stays
	}
}

// An Flag is a file that a flag may name.
type Flag struct {
	// Name is the name for error messages. Path is empty if the file was not asked for.
	Name, Path string

	file      *stoppableFile
	committed bool
}

// Register adds the flag to a command.
func (f *Flag) Register(flags *pflag.FlagSet, name, usage string) {
	f.Name = name
	flags.Func(name, usage, func(path string) error {
		f.Path = path
		if path == "" {
			return errors.New("the file name is empty")
		}
		return nil
	})
}

// Write fills the file and puts it in place, if it was asked for.
func (f *Flag) Write(contents func(io.Writer) error) error {
	if f.file == nil {
		return nil
	}
	buffer := bufio.NewWriterSize(f.file, 1<<16)
	err := cmp.Or(contents(buffer), buffer.Flush())
	if err == nil {
		err = f.file.Commit()
	}
	if f.committed = err == nil; err != nil {
		return fmt.Errorf("--%s: %w", f.Name, err)
	}
	return nil
}

type stoppableFile struct {
	*safefile.File
	ctx context.Context
}

func (f *stoppableFile) Write(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.File.Write(p)
}
