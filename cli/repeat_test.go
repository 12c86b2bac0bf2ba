package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/reportjson"
	"github.com/aicoresim/aicoresim/kernels"
)

func TestRepeatGivesTheSameReport(t *testing.T) {
	require.NotEmpty(t, kernels.All())
	for _, op := range kernels.All() {
		report := func(args []string) *bytes.Buffer {
			var stdout, stderr bytes.Buffer
			require.Zero(t, Run(t.Context(), append(args, "--json"), &stdout, &stderr, op), "%v: %s", args, &stderr)
			return &stdout
		}
		first := report(strings.Fields("run " + op.Name + " --timing-only --chip a3 --set freq_mhz=1000 --dtype fp16 --cores 6 --seed 3 " +
			"--disable leak --max-instructions 300000000"))
		want := first.String()
		parsed, err := reportjson.Read(first)
		require.NoError(t, err)
		assert.Equal(t, want, report(repeatArgs(op, parsed)).String())
	}
}
