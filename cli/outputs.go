package cli

import (
	"fmt"
	"os"
	"path/filepath"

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

// create returns nil for an empty path, which is that of a flag that was not given.
func (o *outputs) create(flag, path string) (*safefile.File, error) {
	if path == "" {
		return nil, nil
	}
	for _, input := range o.inputs {
		if sameFile(path, input) {
			return nil, fmt.Errorf("--%s: %s is an input, and inputs are never changed", flag, path)
		}
	}
	for _, other := range o.paths {
		if sameFile(path, other) {
			return nil, fmt.Errorf("--%s: %s is named for two outputs", flag, path)
		}
	}
	f, err := safefile.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	o.paths, o.files = append(o.paths, path), append(o.files, f)
	return f, nil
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

// commit puts a file in place, unless writing it gave an error.
func commit(f *safefile.File, written error) error {
	if written != nil {
		return written
	}
	return f.Commit()
}
