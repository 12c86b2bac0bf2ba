// Package toolchain builds a user's Ascend C sources into an executable, with the host's C++ compiler.
//
// Each unit is preprocessed, rewritten into C++ and compiled; the objects are linked with the runtime. The preprocessor
// runs on every build, and everything after it is cached under the hash of its output. So no edit, and no new header
// that shadows an old one, can give a stale program.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/cxx/internal/rewrite"
)

// A Request says what to build.
type Request struct {
	// Sources are files, or one folder that holds a program.
	Sources []string
	// Defines are NAME or NAME=VALUE, and Includes are folders, as for a compiler's -D and -I.
	Defines, Includes []string
	// Chip sets the architecture's macros.
	Chip *chip.Chip
	// Kit has our headers in include/, the runtime's sources in runtime/, and the main of host code in driver/.
	Kit fs.FS
	// Warnings, if not nil, gets the compiler's warnings.
	Warnings io.Writer
	// Operator, if not nil, is the project that the sources belong to.
	Operator *project.Operator
	// AclnnHeader, if not nil, gives the text of an operator's generated header for a file that includes it, or "".
	AclnnHeader func(operator, includer string) (string, error)
	// Entry is for [BuildEntry].
	Entry *Entry
}

// An Executable is a program in the cache.
type Executable struct {
	Path string
	// IncludeDir holds our headers, under the path that the debug information has for them.
	IncludeDir string
	// Sources are the absolute paths of the units.
	Sources []string
	// Read are all of the user's files that went into it.
	Read []string
}

// A CompileError says why the user's source cannot be built, at the user's lines.
type CompileError struct{ Message string }

func (e *CompileError) Error() string { return strings.TrimRight(e.Message, "\n") }

// The files of cache entries.
const (
	objectFile   = "unit.o"
	warningsFile = "warnings.txt"
	programFile  = "program"
)

type builder struct {
	Request
	compiler *compiler
	cache    cache
	// kit holds the text of each file of the Kit, and kitDir the same on disk.
	kit    map[string]string
	kitDir string
	// jobs holds an item for each compiler that is running.
	jobs chan struct{}
}

// Build returns the executable of a program. A fault in the source is a [*CompileError].
func Build(ctx context.Context, r Request) (*Executable, error) {
	b, program, err := prepare(ctx, r)
	if err != nil {
		return nil, err
	}
	return b.build(ctx, program)
}

// prepare finds the program before the compiler, so that a wrong path is reported first.
func prepare(ctx context.Context, r Request) (*builder, *project.Program, error) {
	program, err := project.Find(r.Sources, project.Settings{Defines: r.Defines, Includes: r.Includes, Chip: r.Chip})
	if err != nil {
		return nil, nil, err
	}
	b, err := newBuilder(ctx, r)
	return b, program, err
}

func (b *builder) build(ctx context.Context, program *project.Program) (*Executable, error) {
	// The runtime is finished even if the user's source fails, since the next try needs it.
	var runtimeObject string
	var runtimeErr error
	var cube []*unit
	var group sync.WaitGroup
	group.Go(func() { runtimeObject, runtimeErr = b.compileRuntime(ctx) })
	units, err := b.compileProgram(ctx, program)
	if errors.Is(err, errTestsKind) {
		units, cube, err = b.compileForEachKind(ctx, program)
	}
	group.Wait()
	if err = cmp.Or(runtimeErr, err); err != nil {
		return nil, err
	}

	e := &Executable{IncludeDir: b.includeDir()}
	for _, u := range units {
		e.Sources = append(e.Sources, u.Path)
		if b.Warnings != nil {
			fmt.Fprint(b.Warnings, b.tidy(u.warnings))
		}
	}
	units = append(units, cube...)
	for _, u := range units {
		e.Read = append(e.Read, u.Files()...)
	}
	if e.Path, err = b.link(ctx, units, runtimeObject); err != nil {
		return nil, err
	}
	return e, nil
}

func newBuilder(ctx context.Context, r Request) (b *builder, err error) {
	b = &builder{Request: r, jobs: make(chan struct{}, runtime.GOMAXPROCS(0)+2)}
	if b.compiler, err = findCompiler(ctx); err != nil {
		return nil, err
	}
	if b.cache, err = openCache(); err != nil {
		return nil, err
	}
	if b.kit, err = readKit(r.Kit); err != nil {
		return nil, err
	}
	b.kitDir, err = b.cache.files("kit", b.kit)
	return b, err
}

func (b *builder) includeDir() string { return filepath.Join(b.kitDir, "include") }

// run runs the compiler when its turn comes.
func (b *builder) run(ctx context.Context, input string, args ...string) (messages string, err error) {
	b.jobs <- struct{}{}
	defer func() { <-b.jobs }()
	_, messages, err = b.compiler.run(ctx, input, args...)
	return messages, err
}

// compileProgram compiles all units even if one fails, so that one message has every name that we lack.
func (b *builder) compileProgram(ctx context.Context, program *project.Program) ([]*unit, error) {
	units, err := b.preprocessProgram(ctx, program)
	if err != nil {
		return nil, err
	}
	var parsed []*rewrite.Unit
	for _, u := range units {
		parsed = append(parsed, u.Unit)
	}
	if err := rewrite.Connect(parsed, filepath.Join(b.includeDir(), "aicoresim", "host_launch.h")); err != nil {
		return nil, &CompileError{b.tidy(err.Error())}
	}
	if b.Entry != nil {
		if err := b.offer(units); err != nil {
			return nil, &CompileError{b.tidy(err.Error())}
		}
	}
	if _, err := each(units, func(u *unit) (*unit, error) { return u, b.compile(ctx, u) }); err != nil {
		return nil, err
	}
	return units, b.judge(units)
}

// compile sets the unit's object, or its errors.
func (b *builder) compile(ctx context.Context, u *unit) error {
	text := u.Text()
	args := append(b.compiler.unitFlags(), "-x", "c++-cpp-output", "-c", "-")
	dir, err := b.cache.entry(entryName("unit", append(args, b.compiler.identity, text)...), func(dir string) error {
		warnings, err := b.run(ctx, text, append(args, "-o", filepath.Join(dir, objectFile))...)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, warningsFile), []byte(warnings), 0o600)
	})
	var refused *CompileError
	if errors.As(err, &refused) {
		u.errors = refused.Message
		return nil
	} else if err != nil {
		return err
	}
	warnings, err := os.ReadFile(filepath.Join(dir, warningsFile))
	u.object, u.warnings = filepath.Join(dir, objectFile), u.warnings+string(warnings)
	return err
}

func (b *builder) link(ctx context.Context, units []*unit, runtimeObject string) (string, error) {
	args := linkFlags()
	for _, u := range units {
		args = append(args, u.object)
	}
	args = append(args, runtimeObject, "-ldl")
	if b.Entry != nil {
		args = append(args, "-Wl,--wrap=main")
	}
	dir, err := b.cache.entry(entryName("program", args...), func(dir string) error {
		_, err := b.run(ctx, "", append(args, "-o", filepath.Join(dir, programFile))...)
		b.cache.trim(cacheLimitBytes)
		return err
	})
	var refused *CompileError
	if errors.As(err, &refused) {
		err = b.judgeLink(units, refused.Message)
	}
	return filepath.Join(dir, programFile), err
}

// each calls f on all items at once, and returns the results in order, or the first item's error.
func each[T, R any](items []T, f func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { results[i], errs[i] = f(item) })
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
