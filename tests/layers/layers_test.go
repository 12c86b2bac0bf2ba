// Package layers holds the test of the module's architecture.
package layers

import (
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/aicoresim/aicoresim"

// floors lists folders from the ground up. A package imports only from earlier floors, and from within its own folder.
//
// A folder stands for all the packages below it, so a new subpackage needs no entry. To give a subpackage a floor of
// its own, name it too: the longest name wins.
var floors = [][]string{
	{".", "diag", "internal/hostmem", "internal/num", "internal/once", "internal/plot", "internal/safefile", "internal/spelling",
		"internal/tooltest"},
	{"chip", "tensor", "internal/site"},
	{"internal/findings", "internal/fit"},
	{"isa"},
	{"memory", "internal/crosscore"},
	{"pipeline", "internal/machine/cacheline", "internal/machine/exec"},
	{"internal/machine/check"},
	{"internal/machine"},
	{"internal/devkit"},
	{"ascendc"},
	{"sim"},
	{"cxx/internal", "internal/format"},
	{"internal/verdict"},
	{"cxx", "kit", "traces"},
	{"kernels"},
	{"cli"},
	{"cmd", "examples", "tests", "tools"},
}

// publicOnly are the folders that show what a user can write, and so may not import the module's internal packages.
var publicOnly = []string{"kit", "kernels", "cli/starter"}

// A place is the entry of floors that a package lies in.
type place struct {
	floor  int
	folder string
}

func placeOf(t *testing.T, pkg string) place {
	t.Helper()
	found := place{}
	for floor, folders := range floors {
		for _, folder := range folders {
			if isWithin(pkg, folder) && len(folder) > len(found.folder) {
				found = place{floor, folder}
			}
		}
	}
	require.NotEmpty(t, found.folder, "%s has no floor", pkg)
	return found
}

func isWithin(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// moduleImports gives, for each of the module's packages, the others that it imports. All are named by their folder.
func moduleImports(t *testing.T) map[string][]string {
	t.Helper()
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...").Output()
	require.NoError(t, err)
	imports := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		var folders []string
		for importPath := range strings.FieldsSeq(line) {
			if isWithin(importPath, module) {
				folders = append(folders, path.Join(".", strings.TrimPrefix(importPath, module)))
			}
		}
		imports[folders[0]] = folders[1:]
	}
	return imports
}

func TestPackagesImportOnlyFromEarlierFloors(t *testing.T) {
	for pkg, imports := range moduleImports(t) {
		own := placeOf(t, pkg)
		for _, imported := range imports {
			other := placeOf(t, imported)
			assert.True(t, other.floor < own.floor || other == own, "%s imports %s", pkg, imported)
		}
	}
}

func TestKernelsStandOnThePublicAPI(t *testing.T) {
	for pkg, imports := range moduleImports(t) {
		for _, folder := range publicOnly {
			for _, imported := range imports {
				assert.False(t, isWithin(pkg, folder) && isWithin(imported, "internal"), "%s imports %s", pkg, imported)
			}
		}
	}
}
