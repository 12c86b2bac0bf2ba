// Package aicoresim simulates the AI Cores of Huawei's Ascend chips. Kernels are written against package ascendc and
// run by package sim, and package cli gives an operator a command line.
//
// This package holds only the module's own source. The module is in no registry, so the command "new" puts a copy
// beside the user's kernel.
package aicoresim

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"
	"testing/fstest"
)

// A folder is embedded with all that lies below it, except for other modules.
//
//go:embed go.mod go.sum README.md source.go docs/*.md
//go:embed ascendc chip cli cxx diag internal isa kernels kit memory pipeline sim tensor traces
//go:embed examples/flashattention/*.go examples/matmulgelu/*.go
var embedded embed.FS

// Source returns the module as another one needs it: go.mod, go.sum, the manual, two examples, and every package that
// can be imported, without its tests.
func Source() fs.FS { return withoutTests() }

var withoutTests = sync.OnceValue(func() fs.FS {
	files := fstest.MapFS{}
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !isForTests(name) {
			data, _ := embedded.ReadFile(name)
			files[name] = &fstest.MapFile{Data: data, Mode: 0o444}
		}
		return nil
	})
	return files
})

func isForTests(name string) bool {
	if path.Dir(name) == "cli/starter" {
		return false // its test becomes the new module's
	}
	return strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/")
}
