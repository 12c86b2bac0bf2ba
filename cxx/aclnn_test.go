package cxx_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func TestAProgramCallsProjectsThroughAclnn(t *testing.T) {
	t.Parallel()
	tooltest.NeedCompiler(t)
	// One project is its sibling, and the two that lie deeper are named.
	paths := []string{operators + "/caller", operators + "/repo/math/shift", operators + "/repo/math/negate_list"}
	program, err := cxx.Build(t.Context(), cxx.Source{Paths: paths}, chip.Default())
	require.NoError(t, err)
	call := func(args ...string) (*cxx.Outcome, string) {
		var printed strings.Builder
		outcome, err := program.Run(t.Context(), simtest.Device(t, "910B3"), cxx.Options{Args: args, Stdout: &printed})
		require.NoError(t, err)
		return outcome, printed.String()
	}

	outcome, printed := call()
	require.NoError(t, outcome.Err())
	assert.Equal(t, "-92 0\n", printed, "-(0.5 * 4 + 10 + 20 + 3 * 20)")
	require.Len(t, outcome.Launches, 3)
	assert.Equal(t, "scale_custom", outcome.Launches[0].Op)
	assert.Equal(t, "ScaleTiling", outcome.Launches[0].Tiling.Struct)

	outcome, printed = call("ragged")
	assert.Equal(t, "status 561002\n", printed)
	assert.ErrorContains(t, outcome.Err(), "100 is no multiple of 256")
	outcome, _ = call("twice")
	assert.Equal(t, "main.cpp:61", outcome.Diagnostics[0].Site.String())

	for mistake, want := range map[string]string{
		"null": "x is required", "strided": "its strides are [2]", "cramped": "aclnnShift needs a workspace of",
	} {
		outcome, _ := call(mistake)
		assert.Contains(t, outcome.Diagnostics[0].Message, want)
	}
	for mistake, want := range map[string]diag.Kind{"unfilled": diag.UninitEscapes, "early": diag.RaceHost} {
		outcome, _ := call(mistake)
		var found *diag.Finding
		require.ErrorAs(t, outcome.Err(), &found)
		assert.Equal(t, want, found.Kind)
	}
}

func TestACallerWithoutItsProject(t *testing.T) {
	t.Parallel()
	tooltest.NeedCompiler(t)
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o700))
	source := filepath.Join(dir, "main.cpp")
	require.NoError(t, os.WriteFile(source, []byte("#include \"aclnnop/aclnn_add.h\"\nint main() {}\n"), 0o600))
	_, err := cxx.Build(t.Context(), cxx.Source{Paths: []string{source}}, chip.Default())
	assert.ErrorContains(t, err, "main.cpp:1: error: no operator project nearby defines what aclnnop/aclnn_add.h calls")

	for _, name := range []string{"old", "new"} {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, name, "op_host"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name, "op_host", "add.cpp"), []byte("OP_ADD(Add);\n"), 0o600))
	}
	_, err = cxx.Build(t.Context(), cxx.Source{Paths: []string{source}}, chip.Default())
	assert.ErrorContains(t, err, "all define add; name the project's folder")
}
