// Package symbols turns the addresses of a running C++ program into its source: lines, functions and variables' names.
//
// The executable is an ELF file that is not position-independent, built by g++ or clang at -O0 with DWARF 4 or 5. A
// translation unit's debugging information is read when an address first falls in it.
package symbols

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/aicoresim/aicoresim/diag"
)

// A Table answers questions about one executable, and remembers the answers. It is safe for concurrent use.
type Table struct {
	includeDir string // with a slash at its end
	debug      *dwarf.Data
	code       *code

	mu      sync.Mutex
	units   map[dwarf.Offset]*unit
	frames  map[uint64][]diag.Frame // by return address
	chains  map[string]*diag.Site   // by the bytes of the return addresses
	stacks  map[string]*diag.Site   // by the text of the frames
	chain   []byte                  // scratch for a key of chains
	sources map[string][]statement  // by file
}

// Open reads an executable. Functions defined below includeDir are the API's, and all others the user's.
func Open(executable, includeDir string) (*Table, error) {
	image, err := os.ReadFile(executable)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, fmt.Errorf("%s is not an ELF executable: %w", executable, err)
	}
	t := &Table{
		includeDir: path.Clean(filepath.ToSlash(includeDir)) + "/",
		units:      map[dwarf.Offset]*unit{},
		frames:     map[uint64][]diag.Frame{},
		chains:     map[string]*diag.Site{},
		stacks:     map[string]*diag.Site{},
		sources:    map[string][]statement{},
	}
	if t.debug, err = file.DWARF(); err != nil {
		return nil, fmt.Errorf("reading the debugging information of %s: %w", executable, err)
	}
	if t.code, err = readCode(file); err != nil {
		return nil, fmt.Errorf("reading the functions of %s: %w", executable, err)
	}
	return t, nil
}
