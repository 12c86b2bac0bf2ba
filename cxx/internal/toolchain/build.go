// Package toolchain builds a user's Ascend C sources into an executable, with the host's C++ compiler.
//
// Each unit is preprocessed, rewritten into C++ and compiled; the objects are linked with the runtime. The preprocessor
// runs on every build, and everything after it is cached under the hash of its output. So no edit, and no new header
// that shadows an old one, can give a stale program.
package toolchain

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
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
	// Kit has our headers in include/, and the runtime's sources in runtime/.
	Kit fs.FS
	// Warnings, if not nil, gets the compiler's warnings.
	Warnings io.Writer
}

// An Executable is a program in the cache.
type Executable struct {
	Path string
	// IncludeDir holds our headers, under the path that the debug information has for them.
	IncludeDir string
	// Sources are the absolute paths of the units.
	Sources []string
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
	kitDir   string
	// jobs holds an item for each compiler that is running.
	jobs chan struct{}
}

// Build returns the executable of a program. A fault in the source is a [*CompileError].
func Build(ctx context.Context, r Request) (*Executable, error) {
	b := &builder{Request: r, jobs: make(chan struct{}, runtime.GOMAXPROCS(0)+1)}
	var err error
	if b.compiler, err = findCompiler(ctx); err != nil {
		return nil, err
	}
	if b.cache, err = openCache(); err != nil {
		return nil, err
	}
	if b.kitDir, err = b.cache.unpack(r.Kit); err != nil {
		return nil, err
	}
	var sources []string
	for _, s := range r.Sources {
		s, _ = filepath.Abs(s)
		if found, _ := filepath.Glob(filepath.Join(s, "*.asc")); found != nil {
			more, _ := filepath.Glob(filepath.Join(s, "*.cpp"))
			sources = slices.Concat(sources, found, more)
		} else {
			sources = append(sources, s)
		}
	}
	names, err := fs.Glob(r.Kit, "runtime/*.cpp")
	if err != nil {
		return nil, err
	}
	objects, err := each(slices.Concat(sources, names), func(s string) (string, error) {
		if !filepath.IsAbs(s) {
			return b.compileRuntime(ctx, s)
		}
		return b.compile(ctx, s)
	})
	if err != nil {
		return nil, err
	}
	args := append(linkFlags(), objects...)
	dir, err := b.cache.entry(entryName("program", args...), func(dir string) error {
		defer b.cache.trim(cacheLimitBytes)
		_, err := b.run(ctx, "", append(args, "-o", filepath.Join(dir, programFile))...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Executable{filepath.Join(dir, programFile), b.includeDir(), sources}, nil
}

func (b *builder) includeDir() string { return filepath.Join(b.kitDir, "include") }

func (b *builder) run(ctx context.Context, input string, args ...string) (messages string, err error) {
	b.jobs <- struct{}{}
	defer func() { <-b.jobs }()
	_, messages, err = b.compiler.run(ctx, input, args...)
	return messages, err
}

func (b *builder) compile(ctx context.Context, source string) (string, error) {
	text, _, err := b.compiler.run(ctx, "", slices.Concat(b.compiler.preprocessFlags(),
		prefixed("-D", chipMacros(b.Chip), b.Defines), prefixed("-I", b.Includes),
		[]string{"-isystem", b.includeDir(), "-include", "aicoresim/prelude.h", source})...)
	if err != nil {
		return "", err
	}
	unit, err := rewrite.Parse(text)
	if err != nil {
		return "", &CompileError{err.Error()}
	}
	text = unit.Text()
	args := append(b.compiler.unitFlags(), "-x", "c++-cpp-output", "-c", "-")
	dir, err := b.cache.entry(entryName("unit", append(args, b.compiler.identity, text)...), func(dir string) error {
		warnings, err := b.run(ctx, text, append(args, "-o", filepath.Join(dir, objectFile))...)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, warningsFile), []byte(warnings), 0o600)
	})
	return filepath.Join(dir, objectFile), err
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
