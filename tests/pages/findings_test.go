package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func testFollowingARace(t *testing.T, b *tab) {
	b.show(small.page(t, square.withRace))
	assert.Equal(t, "FAIL", b.text("#verdict"))
	assert.Contains(t, b.text(".finding:first-child code"),
		"Mul(tile, tile, tile, s.tile)\nDataCopy(tile, x.At(at), s.tile)")

	b.click(".finding .to-line")
	assert.Contains(t, b.text("tr[aria-current]"), "Mul(tile, tile, tile, s.tile)")
	assert.True(t, b.inSight("tr[aria-current]"))

	b.click(".finding .to-slices")
	assert.True(t, b.inSight(".lanes"))
	assert.Equal(t, "Mul aiv0 V", b.text("#details h3"))
	b.press("0")
	assert.NotEmpty(t, b.pixels("mte2"), "the other party is lit")
	assert.Empty(t, b.pixels("mte3"), "the rest is dimmed")
}

func testRaceInALoop(t *testing.T, b *tab) {
	b.show(small.page(t, square.withLateRace))
	for i, rival := range []string{`^DataCopy aiv0 MTE2 .* src0=x \(`, `^Mul aiv0 V .* dst=results \(`} {
		b.click(fmt.Sprintf(".finding:nth-child(%d) .to-slices", i+1))
		assert.Regexp(t, `^DataCopy aiv0 MTE2 .* src0=x\+32768 `, b.words("#details"), "the third round's")
		assertOneFigure(t, b.pixels("error"))

		b.click("#details .to-slice")
		assert.Regexp(t, rival, b.words("#details"), "the first round's")
		assert.Contains(t, b.words("#details"), "Races with DataCopy")
	}
}

func testRaceBetweenCores(t *testing.T, b *tab) {
	many := square{cores: 40, tiles: 3, tile: 16384}
	b.show(many.page(t, square.withRaceOfCores))
	b.click(".finding .to-slices")
	require.Equal(t, "DataCopy aiv0 MTE2", b.text("#details h3"))
	round := func() (offset int) {
		_, after, _ := strings.Cut(b.text("#details dl"), "=rounds")
		_, _ = fmt.Sscanf(after, "+%d", &offset) // the first has none
		return offset / (2 * many.tile)
	}
	loaded := round()
	assertOneFigure(t, b.pixels("error"))
	assert.NotEmpty(t, b.pixels("mte2"))
	assert.NotEmpty(t, b.pixels("mte3"), "both are in sight, though 38 cores lie between them")

	b.click("#details .to-slice")
	assert.Equal(t, "DataCopy aiv39 MTE3", b.text("#details h3"))
	assert.Equal(t, loaded+1, round())
}

// assertOneFigure expects two outlines that an arrow joins: a figure with no gap, and more than a lane high.
func assertOneFigure(t *testing.T, pixels []point) {
	t.Helper()
	require.NotEmpty(t, pixels)
	assert.Greater(t, pixels[len(pixels)-1].Y-pixels[0].Y, 30.0)
	for _, along := range []func(point) float64{func(p point) float64 { return p.X }, func(p point) float64 { return p.Y }} {
		slices.SortFunc(pixels, func(a, b point) int { return cmp.Compare(along(a), along(b)) })
		for i := 1; i < len(pixels); i++ {
			require.Less(t, along(pixels[i])-along(pixels[i-1]), 16.0)
		}
	}
}

func testDeadlock(t *testing.T, b *tab) {
	b.show(small.page(t, square.withHang))
	require.Equal(t, 2, b.count(".finding .to-slices"))
	b.click(".finding:nth-child(1) .to-slices")
	assert.Regexp(t, `^SyncAll aiv0 S k.SyncAll\(\) .* Waits for ever`, b.words("#details"))
	b.click(".finding:nth-child(2) .to-slices")
	assert.Regexp(t, `^CrossCoreWaitFlag aiv3 S k.CrossCoreWaitFlag\(3\) .* Waits for ever`, b.words("#details"))
	b.press("0")
	assert.NotEmpty(t, b.pixels("error"))

	b.show(small.page(t, square.withOneSet))
	b.click(".finding .to-slices")
	assert.Regexp(t, `^WaitFlag aiv0 V .* Waits for ever`, b.words("#details"), "and not the line's first wait, which ended")
}

func testFatalFault(t *testing.T, b *tab) {
	b.show(small.page(t, square.pastTheEnd))
	b.click(".finding .to-slices")
	assert.Regexp(t, `^DataCopy aiv3 MTE2 .* it stops the launch`, b.words("#details"))
}

func testFaultOfAnotherCore(t *testing.T, b *tab) {
	b.show(small.mixedPage(t, small.withFlagLeft))
	require.Contains(t, b.text(".finding h2"), "of aiv0")
	b.click(".finding .to-slices")
	assert.Equal(t, "CrossCoreSetFlag aic0 FIX", b.text("#details h3"))
}
