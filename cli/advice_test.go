package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

type advised struct {
	*sim.Report
	Explanation *traces.Explanation
	Launches    []advised `json:"launches"`
}

func flagsOf(x *traces.Explanation) (flags []string) {
	for _, a := range x.Advice {
		flags = append(flags, a.Flags...)
	}
	return flags
}

func TestTheFlagsOfAdviceGainWhatItSays(t *testing.T) {
	for line, want := range map[string]string{
		"swiglu --shape x=512x8192 --tune buffers=1 --tune tile=2048":                  "--tune=buffers=",
		"swiglu --shape x=512x8192 --cores 4":                                          "--cores=40",
		"swiglu --shape x=4096x22016 --tune bypass-l2=0":                               "--tune=bypass-l2=1",
		"matmul --shape a=1024x1024 --shape b=1024x1024 --tune l0-buffers=1":           "--tune=l0-buffers=2",
		"matmul --shape a=512x512 --shape b=512x512 --tune base-m=16 --tune base-n=64": "--tune=base-m=",
	} {
		o := builtIn("run "+line+" --timing-only --explain --json").exits(t, 0)
		assert.NotContains(t, o.stdout, "null")
		before := decode[advised](t, o)
		assert.Contains(t, strings.Join(flagsOf(before.Explanation), " "), want, line)
		for _, a := range before.Explanation.Advice {
			if assert.Positive(t, a.GainUs); len(a.Flags) > 0 {
				after := decode[*sim.Report](t, builtIn("run "+line+" --timing-only --json", a.Flags...).exits(t, 0))
				assert.InDelta(t, before.DurationUs-after.DurationUs, a.GainUs, 1e-3, line)
			}
		}
	}
}

func TestNoAdviceOverflows(t *testing.T) {
	const line = "run scale --shape x=1024x1024 --cores 1 --tune buffers=1 --timing-only --explain --json --tune tile="
	isAboutBuffers := func(a traces.Advice) bool { return a.Cause == "single buffer" }
	assert.True(t, slices.ContainsFunc(decode[advised](t, command(line+"16384")).Explanation.Advice, isAboutBuffers))
	full := decode[advised](t, command(line+"32768")).Explanation
	assert.False(t, slices.ContainsFunc(full.Advice, isAboutBuffers))
	assert.NotContains(t, strings.Join(flagsOf(full), " "), "buffers")
}

func TestAdviceForACallOfASequence(t *testing.T) {
	inScratch(t)
	write(t, "two.toml", twoScales)
	before := decode[advised](t, command("run two.toml --timing-only --explain --json").exits(t, 0))
	best := before.Launches[1].Explanation.Advice[0]
	require.Contains(t, best.Flags[0], "--tune=triple.tile=")
	after := decode[*sim.Report](t, command("run two.toml --timing-only --json", best.Flags...).exits(t, 0))
	assert.InDelta(t, before.DurationUs-after.DurationUs, best.GainUs, 1e-3)
}

func TestNoAdviceBreaksValuesThatWereCompared(t *testing.T) {
	op := scale()
	op.Tiling = func(c *sim.TilingContext) (sim.Plan, error) {
		if c.Tune["tile"] > 1024 {
			c.Tune["quirk"] = quirkWrong
		}
		return tileScale(c, "y")
	}
	advice := func(more ...string) string {
		o := runIn(t.Context(), []*sim.Operator{op}, append(strings.Fields("run scale --cores 1 --explain --json"), more...)...)
		return strings.Join(flagsOf(decode[advised](t, o.exits(t, 0)).Explanation), " ")
	}
	require.Contains(t, advice(), "tile")
	assert.NotContains(t, advice("--verify"), "tile")
	assert.Contains(t, advice("--verify"), "--cores")
}
