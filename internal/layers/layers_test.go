// Package layers holds the test of the module's architecture.
package layers

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/aicoresim/aicoresim"

// A package imports only from the rows above its own, and from the packages in its own folder.
var rows = [][]string{
	{"internal/num"},
	{"chip", "diag", "internal/safefile", "internal/plot", "internal/layers", "."},
	{"tensor", "internal/findings", "internal/site"},
	{"isa"},
	{"memory", "internal/crosscore", "internal/shadow"},
	{"pipeline", "internal/hazard"},
	{"internal/machine"},
	{"ascendc"},
	{"sim"},
	{"kernels", "traces", "internal"},
	{"cli"},
	{"cmd", "examples", "internal/speed"},
}

// place finds a package by the longest folder that it lies in.
func place(pkg string) (row int, folder string) {
	row = -1
	for i, folders := range rows {
		for _, f := range folders {
			if (pkg == f || strings.HasPrefix(pkg, f+"/")) && len(f) > len(folder) {
				row, folder = i, f
			}
		}
	}
	return row, folder
}

func TestPackagesImportOnlyFromAbove(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...").Output()
	require.NoError(t, err)
	short := func(path string) string { return strings.TrimPrefix(strings.Replace(path, module, ".", 1), "./") }

	for line := range strings.Lines(string(listing)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, module) })
		pkg := short(paths[0])
		row, folder := place(pkg)
		require.NotEqual(t, -1, row, "%s has no row", pkg)
		for _, path := range paths[1:] {
			imported := short(path)
			importedRow, importedFolder := place(imported)
			assert.True(t, importedRow < row || importedFolder == folder, "%s imports %s", pkg, imported)
			if folder == "kernels" {
				assert.False(t, strings.HasPrefix(imported, "internal/"), "%s must stand on the public API, but imports %s", pkg, imported)
			}
		}
	}
}
