package cli

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
)

func TestRepeatGivesTheSameReport(t *testing.T) {
	require.NotEmpty(t, kernels.All())
	for _, op := range kernels.All() {
		report := func(args []string) *bytes.Buffer {
			var stdout, stderr bytes.Buffer
			require.Zero(t, Run(t.Context(), append(args, "--json"), &stdout, &stderr, op), "%v: %s", args, &stderr)
			return &stdout
		}
		first := report(strings.Fields("run " + op.Name + " --timing-only --chip a3 --set freq_mhz=1000 --dtype fp16 --cores 6 --seed 3 --disable leak"))
		want := first.String()
		parsed, err := sim.ReadReport(first)
		require.NoError(t, err)
		assert.Equal(t, want, report(repeatArgs(op, parsed)).String())
	}
}

func TestShellReadsBackWhatWasQuoted(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	words := []string{"x=4x4", "", "it's", "a b", "$HOME", "`id`", `a\"b`, "*", "~", "a;b", "#", "输入.npy", "a\nb"}
	out, err := exec.Command("sh", "-c", "printf '%s|' "+shellJoin(words)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "|")+"|", string(out))
}
