package cli

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAProgramIsNamedAsItCanBeStarted(t *testing.T) {
	here, installed := t.TempDir(), t.TempDir()
	t.Chdir(here)
	t.Setenv("PATH", installed)
	for _, folder := range []string{here, installed} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "silu"), nil, 0o700))
	}
	for path, want := range map[string]string{
		"silu":                           "silu",
		"../bin/silu":                    "../bin/silu",
		filepath.Join(installed, "silu"): "silu",
		filepath.Join(here, "silu"):      "./silu",
	} {
		assert.Equal(t, []string{want}, invocation(path), path)
	}
	for _, built := range []string{"/tmp/go-build123/b001/exe/silu", "/cache/ab/" + strings.Repeat("ab", 32) + "-d/silu"} {
		assert.Equal(t, []string{"go", "run"}, invocation(built)[:2], built)
	}

	info := &debug.BuildInfo{Path: "example.com/ops/cmd/silu", Main: debug.Module{Path: "example.com/ops"}}
	assert.Equal(t, info.Path, mainPackage(info))
	require.NoError(t, os.WriteFile("go.mod", nil, 0o600))
	assert.Equal(t, "./cmd/silu", mainPackage(info))
}
