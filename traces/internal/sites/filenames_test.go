package sites

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFilesAreNamedWithinTheirModule(t *testing.T) {
	module := filepath.ToSlash(t.TempDir())
	require.NoError(t, os.WriteFile(module+"/go.mod", nil, 0o666))
	for file, want := range map[string]string{
		module + "/kernel.go":                "kernel.go",
		module + "/ops/silu/kernel.go":       "ops/silu/kernel.go",
		"/built/on/another/host/silu/one.go": "silu/one.go",
		"/one.go":                            "one.go",
		"example.com/silu/kernel.go":         "example.com/silu/kernel.go",
		"":                                   "",
	} {
		assert.Equal(t, want, FileNames{}.Of(file))
	}
}
