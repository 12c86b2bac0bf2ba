package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

func TestOps(t *testing.T) {
	assert.Regexp(t, `scale +A2 A3 310P 310B 910 +y = factor \* x`, command("ops").exits(t, 0).stdout)
	page := command("ops scale").exits(t, 0).stdout
	for _, pattern := range []string{`x +float16 64x1024 +any shape`, `factor +2`,
		`tile +16 to 1048576 +elements at a time\n +default: 1024`} {
		assert.Regexp(t, pattern, page)
	}
	all := command("ops --json")
	assert.Len(t, decode[[]any](t, all), 2)
	assert.NotContains(t, all.stdout, "null")
	assert.Equal(t, "rescale", decode[struct{ Name string }](t, command("ops rescale --json")).Name)
}

func TestChips(t *testing.T) {
	inScratch(t)
	list := command("chips").exits(t, 0).stdout
	assert.Regexp(t, `Ascend910B3 +A2 +20 cube, 40 vector +1800 +192 KiB .* calibrated +a2`, list)
	assert.Regexp(t, `Ascend310 .* no Ascend C`, list)
	assert.Len(t, decode[[]any](t, command("chips --json")), len(chip.All()))
	assert.Regexp(t, `ub_bytes +196608 +bytes +documented`, command("chips a2").stdout)
	assert.Regexp(t, `ub_bytes +262144 +bytes +set by you`, command("chips a2 --set ub_bytes=256KB").stdout)
	assert.Contains(t, command("chips a2 --sources").stdout, chip.Default().Figures()[0].Source)

	write(t, "big, ub.toml", command("chips a2 --set ub_bytes=256KB --toml").exits(t, 0).stdout)
	assert.Equal(t, 262144, decode[sim.Report](t,
		command("run scale --json --chip", "big, ub.toml")).Memory["ub"].CapacityBytes)
	assert.Equal(t, 262144, decode[[]sim.Report](t,
		command("sweep scale --json --chip", "big, ub.toml"))[0].Memory["ub"].CapacityBytes)
}

func TestLimitsFollowTheChip(t *testing.T) {
	type row struct {
		Chip          string
		Largest       int
		FormulaBytes  int `json:"formula_bytes"`
		ReservedBytes int `json:"reserved_bytes"`
	}
	const reserved = 2 * 2 * 1024 * 2 // queues, buffers, elements, bytes
	assert.Equal(t, []row{{"Ascend910B3", 196352 / 4, 196352, reserved}, {"Ascend310P3", 262144 / 4, 262144, reserved}},
		decode[[]row](t, command("limits scale --chip a2,310p --json").exits(t, 0)))
	assert.Equal(t, []row{{"Ascend910B3", 261888 / 4, 261888, reserved}},
		decode[[]row](t, command("limits --set ub_bytes=262144 --json").exits(t, 0)))

	screen := command("limits").exits(t, 0).stdout
	assert.Contains(t, screen, "on Ascend910B3 and Ascend910_9382, with 196,608 B of UB")
	assert.Regexp(t, `float16 +row <= 49088 +documented +196,352 B \[1\] +8,192 B +4%\n +\[1\] 4 \* row`, screen)
	assert.Contains(t, screen, "rescale states no limit")
}

func TestALimitThatTheKernelMissesFails(t *testing.T) {
	op := scale()
	op.Limits = func(c *chip.Chip) []sim.Limit {
		limits := scale().Limits(c)
		limits[0].Call.Tune = map[string]int{"tile": limits[0].Largest}
		return limits
	}
	o := runIn(t.Context(), []*sim.Operator{op}, "limits", "--chip", "a2")
	require.Equal(t, 1, o.status)
	assert.Contains(t, o.stdout, "error[capacity]")
}
