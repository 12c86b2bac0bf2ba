// Package site finds the source line that a kernel is executing, fast enough to do so for every instruction.
package site

import (
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
)

const maxDepth = 48

// Packages sort the frames of a stack. Each entry is an import path, and one that ends in "/..." takes in the packages
// below it too.
type Packages struct {
	// API is what a kernel calls. Its frames stay in a site's stack, but the site's line is that of their caller.
	API []string
	// Machinery runs a kernel or serves its calls, and is no part of it. Its frames are left out.
	Machinery []string
}

// alwaysMachinery is this package, and what Go itself runs a coroutine with.
var alwaysMachinery = []string{"runtime", "internal/...", "iter", reflect.TypeFor[Table]().PkgPath()}

// A Table remembers the sites of one launch. Asking the runtime costs more than simulating an instruction, so the
// chain of return addresses serves as a cache key, and the runtime is asked once per distinct stack.
type Table struct {
	Packages Packages

	chain   [maxDepth]uintptr
	buckets [1 << 10]*entry
	last    *entry
	// shared counts the outermost return addresses, which all of a kernel's calls have in common.
	shared int
	// frames has every address that has been looked up, since stacks have most of theirs in common.
	frames map[uintptr]frame
}

type entry struct {
	chain []uintptr
	site  *diag.Site
	next  *entry // in its bucket
	// successor came after this one the last time. Kernels are loops, so it usually does again.
	successor *entry
}

// Enter tells the table that all calls will come from below its caller, so that what lies above need not be compared.
//
//go:noinline
func (t *Table) Enter() { t.shared = returnAddresses(&t.chain) - 1 }

// Here returns the site of the kernel API call in progress.
func (t *Table) Here() *diag.Site {
	if t.last == nil {
		t.last = &entry{}
	}
	if e := t.last.successor; e == nil || !isChain(e.chain) {
		depth := returnAddresses(&t.chain)
		if depth < maxDepth {
			depth = max(1, depth-t.shared)
		}
		t.last.successor = t.lookUp(t.chain[:depth])
	}
	t.last = t.last.successor
	return t.last.site
}

func (t *Table) lookUp(chain []uintptr) *entry {
	var hash uint64
	for _, pc := range chain {
		hash = hash*33 + uint64(pc)
	}
	bucket := &t.buckets[hash*0x9e3779b97f4a7c15>>54]
	for e := *bucket; e != nil; e = e.next {
		if slices.Equal(e.chain, chain) {
			return e
		}
	}
	*bucket = &entry{chain: slices.Clone(chain), site: t.current(), next: *bucket}
	return *bucket
}

// Panicked gives the line at which a kernel is panicking.
func (t *Table) Panicked() *diag.Site { return t.current() }

// Current is the site of its caller, for which no table is kept.
func (p Packages) Current() *diag.Site { return (&Table{Packages: p}).current() }

// current asks the runtime.
func (t *Table) current() *diag.Site {
	var pcs [2 * maxDepth]uintptr
	s := &diag.Site{}
	for _, pc := range pcs[:runtime.Callers(2, pcs[:])] {
		f := t.frameAt(pc)
		if f.isMachinery {
			continue
		}
		s.Stack = append(s.Stack, f.Frame)
		switch {
		case f.isAPI:
			s.Frame = diag.Frame{} // all so far was on the API's behalf
		case s.File == "" && !f.isStandard:
			s.Frame = f.Frame
		}
	}
	return s
}

type frame struct {
	diag.Frame
	isMachinery, isAPI, isStandard bool
}

func (t *Table) frameAt(pc uintptr) frame {
	known, ok := t.frames[pc]
	if !ok {
		f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		known = frame{diag.Frame{Function: f.Function, File: f.File, Line: f.Line}, t.Packages.isMachinery(f), isIn(f, t.Packages.API), isStandard(f)}
		if t.frames == nil {
			t.frames = map[uintptr]frame{}
		}
		t.frames[pc] = known
	}
	return known
}

// isStandard picks Go's own library, by where package runtime has its files.
func isStandard(f runtime.Frame) bool {
	pc := reflect.ValueOf(runtime.Callers).Pointer()
	file, _ := runtime.FuncForPC(pc).FileLine(pc)
	sources := strings.TrimSuffix(path.Dir(file), "runtime")
	return sources != "" && strings.HasPrefix(f.File, sources)
}

func (p Packages) isMachinery(f runtime.Frame) bool {
	if strings.HasSuffix(f.File, "_test.go") {
		return false
	}
	return isIn(f, alwaysMachinery) || isIn(f, p.Machinery)
}

// isIn reports whether a frame's function belongs to one of the packages.
func isIn(f runtime.Frame, packages []string) bool {
	return slices.ContainsFunc(packages, func(pattern string) bool {
		importPath, orBelow := strings.CutSuffix(pattern, "/...")
		rest, found := strings.CutPrefix(f.Function, importPath)
		return found && (strings.HasPrefix(rest, ".") || orBelow && strings.HasPrefix(rest, "/"))
	})
}
