package toolchain

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/cxx/internal/project"
)

const (
	standardHeader = "include/aicoresim/op/standard.h"
	driverSource   = "driver/driver.cpp"
)

// A hostBuilder builds the host code of an operator project. That is plain C++, so it needs no rewriting.
type hostBuilder struct {
	*builder
	includes []string
	// standard is the path of the precompiled header.
	standard func() (string, error)
}

// BuildHost returns an executable that answers questions about the request's Operator: see driver/driver.cpp.
func BuildHost(ctx context.Context, r Request) (*Executable, error) {
	b, err := newBuilder(ctx, r)
	if err != nil {
		return nil, err
	}
	h := &hostBuilder{builder: b, standard: sync.OnceValues(func() (string, error) { return b.precompile(ctx) })}
	for _, dir := range append(slices.Clone(r.Includes), r.Operator.HostIncludes()...) {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		h.includes = append(h.includes, dir)
	}
	ours, err := each([]func(context.Context) (string, error){b.compileRuntime, h.compileDriver},
		func(compile func(context.Context) (string, error)) (string, error) { return compile(ctx) })
	if err != nil {
		return nil, err
	}

	e := &Executable{IncludeDir: b.includeDir()}
	if e.Sources, err = r.Operator.HostSources(r.Chip); err != nil {
		return nil, err
	}
	objects, err := h.compileWithCompanions(ctx, e)
	if err != nil {
		return nil, err
	}
	e.Path, err = h.linkLoosely(ctx, append(objects, ours...))
	return e, err
}

// compileWithCompanions compiles the executable's sources; then those of the headers that they read, and those of
// neighbours that define what is still missing. One of these that fails is left out: it may be for another chip, and what
// it would define may never be called.
func (h *hostBuilder) compileWithCompanions(ctx context.Context, e *Executable) (objects []string, err error) {
	tried := slices.Clone(e.Sources)
	for sources, required := e.Sources, true; len(sources) > 0; required = false {
		units, err := each(sources, func(path string) (*hostUnit, error) { return h.compileUnit(ctx, path) })
		if err != nil {
			return nil, err
		}
		var all []*unit
		for _, u := range units {
			all, e.Read = append(all, &u.unit), append(e.Read, u.read...)
			if u.errors == "" {
				objects = append(objects, u.object)
			}
		}
		if err := h.judge(all); err != nil && required {
			return nil, err
		}
		wasTried := func(path string) bool { return slices.Contains(tried, path) }
		if sources = slices.DeleteFunc(h.Operator.Companions(e.Read), wasTried); len(sources) == 0 {
			missing, err := missingFunctions(objects)
			if err != nil {
				return nil, err
			}
			sources = slices.DeleteFunc(h.Operator.Definers(missing, h.Chip), wasTried)
		}
		tried = append(tried, sources...)
	}
	return objects, nil
}

type hostUnit struct {
	unit
	read []string
}

// compileUnit leaves what the compiler refuses in the unit.
func (h *hostBuilder) compileUnit(ctx context.Context, path string) (*hostUnit, error) {
	u := &hostUnit{unit: unit{Source: project.Source{Path: path}}}
	args := slices.Concat(h.compiler.hostFlags(), prefixed("-D", h.Defines), prefixed("-I", h.includes),
		[]string{"-isystem", h.includeDir(), "-x", "c++", "-c", path})
	m, err := h.cache.remembered(entryName("memo", append(args, h.compiler.identity)...), h.includes, func() (m memo, err error) {
		dir, err := h.cache.entry(entryName("host", rand.Text()), func(dir string) (err error) {
			m.Read, err = h.compileForwarding(ctx, args, dir)
			return err
		})
		m.Made = filepath.Join(dir, objectFile)
		return m, err
	})
	u.object, u.read = m.Made, m.Read
	if refused, ok := errors.AsType[*CompileError](err); ok {
		u.errors = refused.Message
		return u, nil
	}
	return u, err
}

// compileForwarding starts again for each header that it finds in the repository. It returns the user's files.
func (h *hostBuilder) compileForwarding(ctx context.Context, args []string, dir string) (read []string, err error) {
	standard, err := h.standard()
	if err != nil {
		return nil, err
	}
	rule := filepath.Join(dir, "read.d")
	args = append(args, "-include", standard, "-MMD", "-MF", rule, "-MT", "unit", "-o", filepath.Join(dir, objectFile))
	for found := (forwarders{}); ; {
		flags, err := h.forwarderFlags(found)
		if err != nil {
			return nil, err
		}
		messages, err := h.run(ctx, "", append(flags, args...)...)
		if err == nil {
			return prerequisites(rule)
		}
		if !h.forward(messages, found) {
			return nil, err
		}
	}
}

var (
	makeWord   = regexp.MustCompile(`(?:\\.|[^\s\\])+`)
	makeEscape = regexp.MustCompile(`\\([ #])|\$(\$)`)
)

// prerequisites reads a rule for make, as the compiler writes one.
func prerequisites(rule string) (paths []string, err error) {
	text, err := os.ReadFile(rule)
	for _, word := range makeWord.FindAllString(strings.TrimPrefix(string(text), "unit:"), -1) {
		if filepath.Ext(word) != ".gch" {
			paths = append(paths, filepath.Clean(makeEscape.ReplaceAllString(word, "$1$2")))
		}
	}
	return paths, err
}

// precompile takes a second, and saves about as much on each unit.
func (b *builder) precompile(ctx context.Context) (string, error) {
	source, err := b.cache.files("standard", map[string]string{"standard.h": b.kit[standardHeader]})
	if err != nil {
		return "", err
	}
	args := append(b.compiler.hostFlags(), "-x", "c++-header", filepath.Join(source, "standard.h"))
	dir, err := b.cache.entry(entryName("precompiled", append(args, b.compiler.identity)...), func(dir string) error {
		_, err := b.run(ctx, "", append(args, "-o", filepath.Join(dir, "standard.h.gch"))...)
		// The compiler falls back on the text if a macro of the user's gets in the way.
		return cmp.Or(err, os.WriteFile(filepath.Join(dir, "standard.h"), []byte(b.kit[standardHeader]), 0o600))
	})
	return filepath.Join(dir, "standard.h"), err
}

func (h *hostBuilder) compileDriver(ctx context.Context) (string, error) {
	// Without debugging information, the user's structs are found sooner.
	args := append(h.compiler.hostFlags(), "-g0", "-I", h.includeDir(), "-c", filepath.Join(h.kitDir, driverSource))
	dir, err := h.cache.entry(entryName("driver", append(args, h.compiler.identity)...), func(dir string) error {
		_, err := h.run(ctx, "", append(args, "-o", filepath.Join(dir, objectFile))...)
		return err
	})
	return filepath.Join(dir, objectFile), err
}
