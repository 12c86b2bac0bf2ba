// Package cxx runs Ascend C source on the simulator: a C++ program with its kernels and its main, unchanged.
//
// [Build] compiles the source with the host's g++ or clang, against the headers in include/. The program then runs as
// a child process, with the user's own rights. It holds no model: each call of the kernel API or of the runtime is a
// record that this process serves, on the same devkit that Go kernels stand on.
package cxx

import (
	"context"
	"embed"
	"io"
	"slices"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/toolchain"
)

//go:generate go run ./internal/generate

//go:embed include runtime
var kit embed.FS

// A Source is what to build.
type Source struct {
	// Paths are files, or one folder that holds a program.
	Paths []string
	// Defines are NAME or NAME=VALUE, and Includes are folders, as for a compiler's -D and -I.
	Defines, Includes []string
	// Warnings, if not nil, gets the compiler's.
	Warnings io.Writer
}

// A Program has been built for one architecture.
type Program struct {
	executable *toolchain.Executable
	arch       chip.Arch
	// symbols are read once, for all runs.
	symbols func() (*symbols.Table, error)
}

// Build compiles a program, or finds it in the user's cache. The error for a fault in the source is the compiler's
// message.
func Build(ctx context.Context, source Source, c *chip.Chip) (*Program, error) {
	executable, err := toolchain.Build(ctx, toolchain.Request{
		Sources: source.Paths, Defines: source.Defines, Includes: source.Includes, Warnings: source.Warnings,
		Chip: c, Kit: kit,
	})
	if err != nil {
		return nil, err
	}
	table := sync.OnceValues(func() (*symbols.Table, error) { return symbols.Open(executable.Path, executable.IncludeDir) })
	return &Program{executable, c.Arch, table}, nil
}

// Sources gives the absolute paths of the files that were compiled, without their headers.
func (p *Program) Sources() []string { return slices.Clone(p.executable.Sources) }
