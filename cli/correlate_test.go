package cli_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/correlate"
	"github.com/aicoresim/aicoresim/kernels/add"
	"github.com/aicoresim/aicoresim/sim"
)

// scaleProfile has made-up times, at 1650 MHz.
const scaleProfile = `Op Name,OP Type,Task Type,Task Duration(us),Block Dim,Input Shapes,Input Data Types,aiv_time(us),aiv_total_cycles
<script>&,Scale,AI_VECTOR_CORE,12.5,40,"""64,1024""",FLOAT16,10,660000
b,Scale,AI_VECTOR_CORE,4,40,"""64,1024""",INT32,N/A,N/A
c,Cast` + "\x1b[2J" + `,AI_VECTOR_CORE,3,40,"""64,1024""",FLOAT16,N/A,N/A
`

func withProfile(t *testing.T, text string) {
	inScratch(t)
	require.NoError(t, os.WriteFile("p.csv", []byte(text), 0o666))
}

func TestCorrelatePredictsAsRunDoes(t *testing.T) {
	withProfile(t, scaleProfile)
	for _, flags := range []string{"--l2 cold", "--l2 warm --chip 910B4 --set freq_mhz=900"} {
		want := decode[sim.Report](t, command("run scale --json "+flags))
		got := decode[correlate.Result](t, command("correlate p.csv --json "+flags).exits(t, 0))
		require.Len(t, got.Rows, 1)
		assert.Equal(t, want.DurationUs, got.Rows[0].PredictedUs)
		assert.Len(t, got.Skipped, 2)
	}
}

func TestCorrelateScreen(t *testing.T) {
	withProfile(t, scaleProfile)
	o := command("correlate p.csv").exits(t, 0)
	assert.Regexp(t, `2 +12.50 us +[\d.]+ us +[-+][\d.]+% +scale +warm +float16 64x1024\n`, o.stdout)
	assert.Regexp(t, `1 +type +line 3, Scale: x is int32`, o.stdout)
	assert.Contains(t, o.stdout, `Cast\x1b[2J (1)`)
	assert.Contains(t, o.stdout, "1 of 3 rows compared on Ascend910B3")
	assert.Contains(t, o.stderr, "warning: the profile's clock is 1650 MHz")
	assert.Empty(t, command("correlate p.csv --chip 910B4").stderr)

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(scaleProfile)
	require.NoError(t, err)
	withProfile(t, wide)
	assert.Equal(t, o, command("correlate p.csv"))
}

func TestCorrelatePlotKeepsNamesAsText(t *testing.T) {
	withProfile(t, strings.Replace(scaleProfile, "&", "&\x01", 1))
	command("correlate p.csv --svg p.svg").exits(t, 0)
	svg, err := os.ReadFile("p.svg")
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(svg, new(struct{})))
	assert.Contains(t, string(svg), "line 2: &lt;script&gt;&amp;")
}

func TestCorrelateFailsWithNothingToCompare(t *testing.T) {
	withProfile(t, strings.ReplaceAll(scaleProfile, "Scale", "Muls"))
	assert.Contains(t, command("correlate p.csv --svg p.svg").exits(t, 1).stdout, "0 of 3 rows")
	assert.NoFileExists(t, "p.svg")
	assert.Contains(t, command("correlate p.csv --json").exits(t, 1).stdout, `"rows": []`)
}

func TestCorrelateRejects(t *testing.T) {
	withProfile(t, "a,b\n1,2\n")
	command("correlate p.csv").rejects(t, "p.csv: no line has the heading")
	command("correlate absent.csv").rejects(t, "absent.csv")
	command("correlate p.csv --l2 hot").rejects(t, "model, cold or warm")
	command("correlate p.csv --svg p.csv").rejects(t, "inputs are never changed")
}

func TestRunLikeVendorIsWhatCorrelatePredicts(t *testing.T) {
	withProfile(t, "Type,Duration(us),Input Shapes,Input Data Types\nAdd,5,\"64,1024;64,1024\",FLOAT16;FLOAT16\n")
	op := add.Operator()
	plan := op.Tiling
	op.Tiling = func(c *sim.TilingContext) (sim.Plan, error) {
		if c.LikeVendor {
			c.MaxCores = 3
		}
		return plan(c)
	}
	do := func(line string) outcome { return runIn(t.Context(), []*sim.Operator{op}, strings.Fields(line)...) }
	const call = "run add --shape x=64x1024 --l2 warm --json"
	usual, standIn := decode[sim.Report](t, do(call)), decode[sim.Report](t, do(call+" --like-vendor"))
	assert.True(t, standIn.Call.LikeVendor)
	assert.NotEqual(t, usual.DurationUs, standIn.DurationUs)
	assert.Equal(t, standIn.DurationUs, decode[correlate.Result](t, do("correlate p.csv --json")).Rows[0].PredictedUs)
}

// profileOn has the times of some calls of scale on a chip with these flags.
func profileOn(t *testing.T, flags string) string {
	text := "Type,Duration(us),Input Shapes,Input Data Types\n"
	for rows := 1; rows <= 256; rows *= 2 {
		r := decode[sim.Report](t, command(fmt.Sprintf("run scale --json --timing-only --l2 warm --shape x=%dx1024 %s", rows, flags)))
		text += fmt.Sprintf("Scale,%f,\"%d,1024\",FLOAT16\n", r.DurationUs, rows)
	}
	return text
}

func TestCorrelateFitWritesAChipThatPredictsAsItSaid(t *testing.T) {
	withProfile(t, profileOn(t, "--chip 310p --set launch_ns=3000"))
	const line = "correlate p.csv --chip 310p --fit mine.toml"
	o := command(line).exits(t, 0)
	assert.Regexp(t, `moved +from +to`, o.stdout)
	assert.Regexp(t, `held out of the fit +\d\.\d%`, o.stdout)
	assert.Contains(t, o.stdout, "The chip is uncalibrated: it takes 12 different calls, and there are 9;")
	assert.Contains(t, o.stdout, "Wrote mine.toml")
	assert.Contains(t, command("chips mine.toml").stdout, `Fitted to 9 different calls of "p.csv"`)

	fit := decode[correlate.Result](t, command(line+" --json")).Fit
	for i, row := range decode[correlate.Result](t, command("correlate p.csv --chip mine.toml --json")).Rows {
		assert.Equal(t, fit.Calls[i].FittedUs, row.PredictedUs)
	}
	again := decode[correlate.Result](t, command("correlate p.csv --chip mine.toml --fit again.toml --json"))
	assert.Equal(t, fit, again.Fit, "the earlier fit has seen the rows, and must be taken off")

	kept := fmt.Sprintf(" --json --set Launch-Ns=%v", chip.Default().Timing.LaunchNs)
	for _, figure := range decode[correlate.Result](t, command(line+kept)).Fit.Figures {
		assert.NotEqual(t, "launch_ns", figure.Key)
	}
}

func TestCorrelateFitLeavesAnOldFileIfItFails(t *testing.T) {
	withProfile(t, scaleProfile)
	const old = `base = "a2"`
	require.NoError(t, os.WriteFile("old.toml", []byte(old), 0o666))
	command("correlate p.csv --fit old.toml").rejects(t, "at least 4 different calls, and the profile has 1")
	command("correlate p.csv --chip old.toml --fit old.toml").rejects(t, "inputs are never changed")
	command("correlate p.csv --svg old.toml --fit old.toml").rejects(t, "two outputs")
	command("correlate p.csv --fit chip.txt").rejects(t, "must end in .toml")
	command("correlate p.csv --fit absent/chip.toml").rejects(t, "--fit")
	require.NoError(t, os.WriteFile("p.csv", []byte(strings.ReplaceAll(scaleProfile, "Scale", "Muls")), 0o666))
	command("correlate p.csv --fit old.toml").exits(t, 1)
	text, err := os.ReadFile("old.toml")
	require.NoError(t, err)
	assert.Equal(t, old, string(text))
}
