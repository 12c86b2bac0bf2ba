package pages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/internal/tooltest"
)

// program launches the kernels that its arguments name.
const program = "../../cli/testdata/exec/launches.asc"

func testLaunchesOfAProgram(t *testing.T, b *tab) {
	tooltest.NeedCompiler(t)
	screen := b.run("exec "+program, "--", "fill", "big", "twice")
	first, _, _ := strings.Cut(screen, "\n")
	assert.Equal(t, first, b.headline())
	assert.Equal(t, "1 fill\n2 fill\n3 twice", b.text(".launches button"))
	assert.Equal(t, "Launch 2 fill", b.text(".part"), "the longest")
	var us [3]float64
	for i, time := range matches(t, `(\S+) us`, b.text(".launches")) {
		_, err := fmt.Sscan(time, &us[i])
		require.NoError(t, err)
	}
	_, span := b.window()
	assert.InEpsilon(t, us[0]+us[1]+us[2], span, 0.01)

	b.followLine("AscendC::Duplicate(tile, static_cast<float>(VALUE)")
	assert.Regexp(t, `^Duplicate aiv0 V AscendC::Duplicate.* launches.asc:26 Launch 2 fill .* Called from launches.asc:35`, b.words("#details"))
	assert.InDelta(t, us[0]+us[1]/2, b.start(), us[1]/2)

	b.click("#launch-2 button")
	b.reload()
	assert.Equal(t, "Launch 3 twice", b.text(".part"))
	b.followLine("AscendC::Add(tile, tile, tile, SMALL)")
	assert.Greater(t, b.start(), us[0]+us[1])

	b.press("0")
	lanes := b.box(".lanes")
	b.clickAt(point{lanes.Left + 140, lanes.Top + 32}, 2)
	assert.Equal(t, "Launch 1 fill", b.text(".part"), "the row of launches picks one too")
	_, span = b.window()
	assert.InEpsilon(t, us[0], span, 0.01)

	screen = b.run("exec "+program, "--", "big", "racy", "3")
	first, _, _ = strings.Cut(screen, "\n")
	assert.Equal(t, first, b.headline())
	b.click(".finding .to-slices")
	assert.Regexp(t, `^DataCopy aiv0 MTE3 .* Races with Duplicate .* Launch 2 racy`, b.words("#details"))
}

func testManyLaunches(t *testing.T, b *tab) {
	tooltest.NeedCompiler(t)
	b.run("exec --trace-events 50 "+program, slices.Concat([]string{"--"}, slices.Repeat([]string{"fill"}, 150), []string{"racy"})...)
	assert.Equal(t, 101, b.count(".launches .row"))
	assert.Contains(t, b.text("#launches"), "50 more of the 151")
	assert.True(t, b.inSight(".launches [aria-current]"))
	assert.Regexp(t, `all events of \d+ of the 151 launches`, b.text("#timeline .note"))
	var slices int
	_, err := fmt.Sscan(b.text(".toolbar h2 small"), &slices)
	require.NoError(t, err)
	assert.Less(t, slices, 2*2*50, "twice the bound, with a call for each event")

	b.click(".finding .to-slices")
	assert.Contains(t, b.words("#details"), "Launch 151 racy")
}

func testCallsOfASequence(t *testing.T, b *tab) {
	const mlp = "run ../../examples/sequences/llama-mlp.toml --shape x=8x256 --shape gamma=256 --shape w_gate_up=512x256 --shape w_down=256x256 "
	screen := b.run(mlp + "--verify")
	first, _, _ := strings.Cut(screen, "\n")
	assert.Equal(t, first, b.headline())
	assert.Contains(t, b.text(".lead"), "Roofline: "+matches(t, `roofline +(\d.*)`, screen)[0])
	assert.Contains(t, b.text(".lead"), "y against the reference")
	assert.Equal(t, matches(t, `(?m)^ +(\d) +(\S+) +(\S+) +(\S+ us) +(\d+%)`, screen),
		matches(t, `(\d) (\S+) \((\S+)\) .*? (\S+ us) (\d+%)`, b.words(".launches")))

	b.click("#launch-3 button")
	assert.Equal(t, "Launch 4 down (matmul)", b.text(".part"))
	assert.Contains(t, b.text("#memory h2"), "L0C")
	assert.Contains(t, b.text("#call"), "as earlier launches left it")
	assert.NotEmpty(t, b.pixels("vec"), "the other calls stay on the timeline")
	b.assertFitsNarrowWindows()

	b.run(mlp + "--timing-only --tune act.tile=32768")
	assert.Equal(t, "Launch 3 act (swiglu)", b.text(".part"))
	b.click(".finding .to-slices")
	assert.Regexp(t, `Launch 3 act .* it stops the launch`, b.words("#details"))
}
