package cli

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

// outputs opens the files that a command writes. They are opened before the work, so that a bad path costs no run,
// and each replaces what was there only when it is whole.
type outputs struct {
	// ctx stops the writing of a long file.
	ctx context.Context
	// inputs are the files that the command reads, and must not change.
	inputs []string

	claimed, madeFolders []string
	opened               []*outputFlag
}

// claim refuses a path that is an input or another output. An empty one is that of a flag that was not given.
func (o *outputs) claim(flag, path string) error {
	same := func(other string) bool { return sameFile(path, other) }
	switch {
	case path == "":
		return nil
	case slices.ContainsFunc(o.inputs, same):
		return fmt.Errorf("--%s: %s is an input, and inputs are never changed", flag, path)
	case slices.ContainsFunc(o.claimed, same):
		return fmt.Errorf("--%s: %s is named for two outputs", flag, path)
	}
	o.claimed = append(o.claimed, path)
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

func (o *outputs) open(flags ...*outputFlag) error {
	for _, f := range flags {
		if f.path == "" {
			continue
		}
		if err := o.claim(f.flag, f.path); err != nil {
			return err
		}
		file, err := safefile.Create(f.path)
		if err != nil {
			return fmt.Errorf("--%s: %w", f.flag, err)
		}
		f.file, o.opened = &stoppableFile{file, o.ctx}, append(o.opened, f)
	}
	return nil
}

func (o *outputs) makeFolder(path string) error {
	for dir := filepath.Clean(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			o.madeFolders = append(o.madeFolders, dir)
		}
	}
	return os.MkdirAll(path, 0o777)
}

// written lists the files that are in place.
func (o *outputs) written() (paths []string) {
	for _, f := range o.opened {
		if f.committed {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// discard drops the files that were not written, and the folders made for them.
func (o *outputs) discard() {
	for _, f := range o.opened {
		f.file.Discard()
	}
	for _, dir := range o.madeFolders {
		_ = os.Remove(dir) // one that has a file stays
	}
}

// An outputFlag is a file that a flag may name.
type outputFlag struct {
	flag, path string
	file       *stoppableFile
	committed  bool
}

func (f *outputFlag) register(flags *pflag.FlagSet, name, usage string) {
	f.flag = name
	flags.Func(name, usage, func(path string) error {
		if f.path = path; path == "" {
			return errors.New("the file name is empty")
		}
		return nil
	})
}

// write fills the file and puts it in place, if it was asked for.
func (f *outputFlag) write(contents func(io.Writer) error) error {
	if f.file == nil {
		return nil
	}
	buffer := bufio.NewWriterSize(f.file, 1<<16)
	err := cmp.Or(contents(buffer), buffer.Flush())
	if err == nil {
		err = f.file.Commit()
	}
	if f.committed = err == nil; err != nil {
		return fmt.Errorf("--%s: %w", f.flag, err)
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
