package aicoresim_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim"
)

func ExampleSource() {
	goMod, _ := fs.ReadFile(aicoresim.Source(), "go.mod")
	fmt.Println(strings.Fields(string(goMod))[1])
	// Output: github.com/aicoresim/aicoresim
}

func TestSourceHasWhatEveryPlatformBuilds(t *testing.T) {
	const module = "github.com/aicoresim/aicoresim"
	listing, err := exec.Command("go", "list", "-deps", "-json", "./cli", "./kernels", "./sim/simtest").Output()
	require.NoError(t, err)
	checked := 0
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p struct {
			ImportPath                                                     string
			GoFiles, SFiles, EmbedFiles, IgnoredGoFiles, IgnoredOtherFiles []string
		}
		require.NoError(t, packages.Decode(&p))
		folder, ours := strings.CutPrefix(p.ImportPath, module)
		if p.ImportPath == module {
			p.EmbedFiles = nil // they are the folders themselves, test data included
		}
		for _, file := range slices.Concat(p.GoFiles, p.SFiles, p.EmbedFiles, p.IgnoredGoFiles, p.IgnoredOtherFiles) {
			if ours && !strings.HasSuffix(file, "_test.go") {
				_, err := fs.Stat(aicoresim.Source(), path.Join(".", folder, file))
				assert.NoError(t, err, "add its top-level folder to source.go")
				checked++
			}
		}
	}
	assert.Greater(t, checked, 100)
}

func TestSourceLeavesOutTestsAndPictures(t *testing.T) {
	require.NoError(t, fs.WalkDir(aicoresim.Source(), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Dir(name) != "cli/starter" {
			assert.NotRegexp(t, `_test\.go$|testdata|node_modules|\.(png|svg)$`, name)
		}
		return err
	}))
}

// Whole folders are embedded, so whatever is left lying in one, such as node_modules or a built test, ends up in every
// program.
func TestSourceStaysSmall(t *testing.T) {
	const mostBytesInAFile, mostBytes = 1 << 20, 8 << 20
	total := 0
	require.NoError(t, fs.WalkDir(aicoresim.Source(), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(aicoresim.Source(), name) // a folder has none
		assert.Less(t, len(data), mostBytesInAFile, name)
		total += len(data)
		return err
	}))
	assert.Less(t, total, mostBytes)
}
