package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// examples/tutorial builds and runs a new module. Here Go only resolves it, which is much quicker.
func TestNewMakesAValidModuleOfAnyName(t *testing.T) {
	for folder, name := range map[string]string{
		"My Kernel_v2.1": "my-kernel-v2-1",
		"deep/er/2d":     "2d",
		"算子":             "my-op",
		"math":           "math",
		"v1":             "v1-op",
		"AUX":            "aux-op",
	} {
		dir := filepath.Join(t.TempDir(), folder)
		assert.Contains(t, command("new", dir).exits(t, 0).stdout, "go run . run "+name+" --verify")
		operator, err := os.ReadFile(filepath.Join(dir, "operator.go"))
		require.NoError(t, err)
		assert.Regexp(t, `Name: +"`+name+`"`, string(operator))

		list := exec.Command("go", "list", "-mod=readonly", "-deps", "-test", "./...")
		list.Dir, list.Env = dir, append(os.Environ(), "GOPROXY=off", "PWD="+dir)
		packages, err := list.CombinedOutput()
		require.NoError(t, err, "%s", packages)
		assert.Contains(t, strings.Fields(string(packages)), "example.com/"+name+".test")
	}
}

func TestNewKeepsOtherFilesInTheFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("notes.txt", []byte("mine"), 0o666))
	command("new .").exits(t, 0)
	assert.FileExists(t, "kernel.go")
	assert.FileExists(t, "notes.txt")
	command("new .").rejects(t, "go.mod, go.sum, kernel.go")
}

func TestNewWritesNothingIfAFileIsInTheWay(t *testing.T) {
	for _, name := range []string{"kernel.go", "go.sum", "third_party"} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o666))
		command("new", dir).rejects(t, name)

		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, entries, 1)
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, "mine", string(text))
	}
}

func TestNewTakesOneFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	command("new").rejects(t, "one folder")
	command("new", "").rejects(t, "one folder")
	command("new a b").rejects(t, "one folder")
}
