package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/internal/safefile"
)

// outputs opens the files that a command writes. They are opened before the work, so that a bad path costs no run,
// and each replaces what was there only when it is committed.
type outputs struct {
	// inputs are the files that the command reads, and must not change.
	inputs []string

	paths []string
	files []*safefile.File
}

// claim refuses a path that is an input or another output. An empty one is that of a flag that was not given.
func (o *outputs) claim(flag, path string) error {
	same := func(other string) bool { return path != "" && sameFile(path, other) }
	switch {
	case slices.ContainsFunc(o.inputs, same):
		return fmt.Errorf("--%s: %s is an input, and inputs are never changed", flag, path)
	case slices.ContainsFunc(o.paths, same):
		return fmt.Errorf("--%s: %s is named for two outputs", flag, path)
	}
	o.paths = append(o.paths, path)
	return nil
}

func (o *outputs) open(flags ...*outputFlag) (err error) {
	for _, f := range flags {
		if f.path == "" {
			continue
		}
		if err := o.claim(f.flag, f.path); err != nil {
			return err
		}
		if f.file, err = safefile.Create(f.path); err != nil {
			return fmt.Errorf("--%s: %w", f.flag, err)
		}
		o.files = append(o.files, f.file)
	}
	return nil
}

// discard drops the files that were not committed.
func (o *outputs) discard() {
	for _, f := range o.files {
		f.Discard()
	}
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

// An outputFlag is a file that a flag may name.
type outputFlag struct {
	flag, path string
	file       *safefile.File
}

func (f *outputFlag) register(flags *pflag.FlagSet, name, usage string) {
	f.flag = name
	flags.StringVar(&f.path, name, "", usage)
}

// write fills the file and puts it in place, if it was asked for.
func (f *outputFlag) write(contents func(io.Writer) error) error {
	if f.file == nil {
		return nil
	}
	buffer := bufio.NewWriter(f.file)
	if err := cmp.Or(contents(buffer), buffer.Flush()); err != nil {
		return fmt.Errorf("--%s: %w", f.flag, err)
	}
	return f.file.Commit()
}
