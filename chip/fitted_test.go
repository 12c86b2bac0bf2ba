package chip

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fittedFile is that of a 310P with a clock of the user's, and two fitted figures.
func fittedFile(t *testing.T) (Fit, string) {
	fit := Fit{Profile: `a "b's".csv`, Calls: 20, HeldOutPercent: 6.5, Moved: "launch_ns dram_budget_gbps", Calibrates: true}
	c := with(t, lookup(t, "310P3"), set{"freq_mhz": "1150", "launch_ns": "901", "dram_budget_gbps": "151"})
	var file strings.Builder
	require.NoError(t, c.WithFit(fit).WriteTOML(&file))
	return fit, file.String()
}

func TestAFittedFileSaysWhichFiguresWereFitted(t *testing.T) {
	fit, file := fittedFile(t)
	c := open(t, "mine.toml", file)
	assert.Equal(t, &fit, c.Fit())
	assert.True(t, c.Calibrated)
	keys := map[Basis][]string{}
	for _, f := range c.Figures() {
		keys[f.Basis] = append(keys[f.Basis], f.Key)
	}
	assert.Equal(t, strings.Fields(fit.Moved), keys[Fitted])
	assert.Equal(t, []string{"freq_mhz"}, keys[SetByUser])

	before, err := c.WithoutFit()
	require.NoError(t, err)
	want := with(t, lookup(t, "310P3"), set{"freq_mhz": "1150"})
	want.Name = "mine"
	assert.Equal(t, want, before)
}

func TestAFitHoldsUntilATimeChanges(t *testing.T) {
	_, file := fittedFile(t)
	c := open(t, "mine.toml", file)
	edited := func(old, new string) *Chip { return open(t, "mine.toml", strings.Replace(file, old, new, 1)) }
	for _, kept := range []*Chip{with(t, c, set{"ub_bytes": "128KB"}), edited("ub_bytes = 262144", "ub_bytes = 131072")} {
		assert.Equal(t, []any{131072, c.Fit(), true}, []any{kept.UBBytes, kept.Fit(), kept.Calibrated})
	}
	for i, changed := range []*Chip{
		with(t, c, set{"write_ns": "1"}), with(t, c, set{"types.Exp": "-float16"}),
		edited("launch_ns = 901", "launch_ns = 902"), edited("# write_ns = ", "write_ns = 1"),
		edited("# types.Exp", "types.Exp"),
	} {
		assert.Nil(t, changed.Fit(), i)
		assert.False(t, changed.Calibrated, i)
	}
}

func TestADamagedFitIsRefused(t *testing.T) {
	_, file := fittedFile(t)
	for _, damage := range []string{`fit.calls = "many"`, "fit.cells = 20"} {
		_, err := Open(save(t, "mine.toml", strings.Replace(file, "fit.calls = 20", damage, 1)))
		assert.ErrorContains(t, err, `"fit."`)
	}
}
