// Package cxx runs Ascend C source on the simulator: a C++ program with its kernels and its main, unchanged; or,
// through [LoadOperator], an operator project or a bare kernel.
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
	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/toolchain"
)

//go:generate go run ./internal/generate

//go:embed driver include runtime
var kit embed.FS

// A Source is what to build.
type Source struct {
	// Paths are files, or one folder that holds a program. The operator projects that it calls through aclnn may follow,
	// and are otherwise looked for around it.
	Paths []string
	// Defines are NAME or NAME=VALUE, and Includes are folders, as for a compiler's -D and -I.
	Defines, Includes []string
	// Warnings, if not nil, gets the compiler's.
	Warnings io.Writer
}

// A CompileError says why source cannot be built, in the compiler's words.
type CompileError = toolchain.CompileError

// A Program has been built for one architecture.
type Program struct {
	executable *toolchain.Executable
	arch       chip.Arch
	// symbols are read once, for all runs.
	symbols func() (*symbols.Table, error)
	// callees are the operators that it calls.
	callees *callees
}

// Build compiles a program, or finds it in the user's cache. The error for a fault in the source is the compiler's
// message.
func Build(ctx context.Context, source Source, c *chip.Chip) (*Program, error) {
	called := newCallees(ctx, source, c)
	r := called.caller.request(c)
	r.AclnnHeader = called.header
	executable, err := toolchain.Build(ctx, r)
	if err != nil {
		return nil, err
	}
	p := newProgram(executable, c)
	p.callees = called
	return p, nil
}

// Digest changes with any edit that could change a build of the source, whatever its Defines.
func (s Source) Digest() string { return project.Digest(s.Paths, s.Includes) }

func (s Source) request(c *chip.Chip) toolchain.Request {
	return toolchain.Request{Sources: s.Paths, Defines: s.Defines, Includes: s.Includes, Warnings: s.Warnings, Chip: c, Kit: kit}
}

func newProgram(executable *toolchain.Executable, c *chip.Chip) *Program {
	table := sync.OnceValues(func() (*symbols.Table, error) { return symbols.Open(executable.Path, executable.IncludeDir) })
	return &Program{executable: executable, arch: c.Arch, symbols: table}
}

// Digest is that of [Source.Digest] for all that the program and the operators which it calls were built from.
func (p *Program) Digest() string {
	return project.Digest(slices.Concat(p.executable.Read, p.callees.folders()), p.callees.caller.Includes)
}

// Sources gives the absolute paths of the files that were compiled, without their headers.
func (p *Program) Sources() []string { return slices.Clone(p.executable.Sources) }
