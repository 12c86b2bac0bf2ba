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

// window gives the timeline's window in microseconds, from its readout.
func (b *tab) window() (from, span float64) {
	var unit string
	_, err := fmt.Sscanf(b.text("#window"), "%f %s from %f", &span, &unit, &from)
	require.NoError(b.t, err)
	return from, span * map[string]float64{"ns": 1e-3, "us": 1, "ms": 1e3}[unit]
}

// pixels lists, from the top left, where the timeline has just the colour of one of the theme's variables.
func (b *tab) pixels(colour string) []point {
	return evaluate[[]point](b, `(() => {
		const canvas = document.querySelector(".lanes canvas"), {left, top} = canvas.getBoundingClientRect();
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		copy.fillStyle = getComputedStyle(canvas).getPropertyValue("--%s");
		copy.fillRect(0, 0, 1, 1);
		const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer), points = [];
		pixels.forEach((p, i) => i && p === pixels[0] &&
			points.push({X: left + i %% canvas.width, Y: top + Math.floor(i / canvas.width)}));
		return points;
	})()`, colour)
}

// rowOf gives the selector of the first line of the source that has some code, and figures.
func (b *tab) rowOf(code string) string {
	b.t.Helper()
	return "#" + evaluate[string](b, `[...document.querySelectorAll(".listing tr[id]")].find((row) => row.innerText.includes(%q)).id`, code)
}

// followLine goes from a line of the source to its slices.
func (b *tab) followLine(code string) {
	b.t.Helper()
	b.click(b.rowOf(code) + " .work .to-slices")
}

// start gives the selected slice's, in microseconds.
func (b *tab) start() (us float64) {
	_, after, _ := strings.Cut(b.words("#details"), "Start ")
	_, err := fmt.Sscan(after, &us)
	require.NoError(b.t, err)
	return us
}

func testZoomAndPan(t *testing.T, b *tab) {
	page := small.page(t, square.withQueues)
	b.show(page)
	b.scrollTo(".lanes")
	whole := page.Report.DurationUs

	b.press("ww")
	from, span := b.window()
	assert.InEpsilon(t, whole/1.5/1.5, span, 0.01)
	assert.InEpsilon(t, whole/2, from+span/2, 0.01)

	b.press("d")
	panned, _ := b.window()
	assert.Greater(t, panned, from)

	lanes := b.box(".lanes")
	x, y := lanes.Right-200, lanes.Top+60
	b.drag(point{x, y}, point{x + 80, y})
	dragged, _ := b.window()
	assert.InDelta(t, from, dragged, 0.002, "a drag of 80 pixels undoes the key")

	b.wheelWithControl(point{x, y}, -120)
	_, wheeled := b.window()
	assert.InEpsilon(t, span/1.5, wheeled, 0.01)

	b.press("0sa")
	from, span = b.window()
	assert.Zero(t, from)
	assert.InEpsilon(t, whole, span, 0.01, "the window stays within the run")
}

func testSelection(t *testing.T, b *tab) {
	b.show(small.page(t, square.withQueues))
	b.scrollTo(".lanes")
	vector, ink := b.pixels("vec"), len(b.pixels("text"))
	require.NotEmpty(t, vector)

	b.clickAt(point{vector[0].X + 1, vector[0].Y + 4}, 1)
	assert.Equal(t, "Mul aiv0 V", b.text("#details h3"))
	assert.Equal(t, "Mul(b, a, a, s.tile)", b.text("#details pre"))
	assert.Contains(t, b.text("#details"), "dst=out#0 (UB float16)")
	assert.Regexp(t, `Waited for\s+DataCopy aiv0 MTE2 kernels_test.go:\d+, its input\s+SetFlag MTE2_V aiv0 MTE2`, b.text("#details"))
	assert.Greater(t, len(b.pixels("text")), ink, "the outline and the arrow")

	b.press(",")
	assert.Equal(t, "WaitFlag MTE2_V aiv0 V", b.text("#details h3"))
	b.press("[")
	assert.Equal(t, "DataCopy(a, x.At(at), s.tile)", b.text("#details pre"))

	b.click("#details .to-line")
	assert.Contains(t, b.text("tr[aria-current]"), "DataCopy(a, x.At(at), s.tile)")
	assert.True(t, b.inSight("tr[aria-current]"))

	b.scrollTo(".lanes")
	out := b.pixels("mte3")
	require.NotEmpty(t, out)
	b.clickAt(point{out[0].X + 1, out[0].Y + 4}, 1)
	assert.Regexp(t, `Waited for\s+Mul aiv0 V \S+ its input\s+SetFlag V_MTE3 aiv0 V`, b.text("#details"))
}

func testCriticalPath(t *testing.T, b *tab) {
	one := small
	one.cores = 1
	b.show(one.page(t, square.withQueues))
	lit := func() int { return len(b.pixels("mte2")) + len(b.pixels("vec")) + len(b.pixels("mte3")) }
	all := lit()

	b.click("#critical")
	assert.Less(t, lit(), all, "pipes overlap, so some work is off the path")
	assert.Positive(t, lit())
	b.press("c")
	assert.Equal(t, all, lit())
}

func testMixedKernel(t *testing.T, b *tab) {
	b.show(small.mixedPage(t, small.handOver))
	assert.Regexp(t, `(?s)aic MTE2.*aiv MTE2`, b.text("#pipes"))
	assert.Regexp(t, `UB.*\nL1`, b.text("#memory h2"))

	b.followLine("k.CrossCoreWaitFlag(0)")
	assert.Equal(t, "CrossCoreWaitFlag aiv0 S", b.text("#details h3"))
	b.press("[")
	assert.Equal(t, "DataCopy aic0 MTE2", b.text("#details h3"))
}

func testCallerToSlices(t *testing.T, b *tab) {
	b.show(small.page(t, square.withQueues))
	b.followLine("s.copyOut(y.At(at), out)")
	assert.Contains(t, b.text("#details h3"), "aiv0 MTE3")
	assert.Contains(t, b.text("#details"), "Called from")
	b.press("0")
	assert.NotEmpty(t, b.pixels("mte3"))
	assert.Empty(t, b.pixels("mte2"))
}

func testALinesOwnWork(t *testing.T, b *tab) {
	b.show(small.page(t, square.inSteps))
	b.followLine("Sqrt(tile, tile, s.tile)")
	assert.Equal(t, "Sqrt aiv0 V", b.text("#details h3"))

	b.click(b.rowOf("Sqrt(tile, tile, s.tile)") + " .waits .to-slices")
	assert.Equal(t, "PipeBarrier V aiv0 V", b.text("#details h3"), "its waits are those that auto-sync added")
	assert.Contains(t, b.text("#details"), "from auto-sync")
}

func testBackToTheLoad(t *testing.T, b *tab) {
	b.show(small.page(t, square.inSteps))
	for _, follow := range []func(){func() { b.press("[") }, func() { b.click("#details .to-slice") }} {
		b.followLine("DataCopy(y.At(at), tile, s.tile)")
		for !strings.Contains(b.text("#details"), "src0=steps+32768") { // the third round's
			before := b.text("#details")
			b.press(".")
			require.NotEqual(t, before, b.text("#details"))
		}
		for _, want := range []string{"Sqrt aiv0 V", "Max aiv0 V", "Abs aiv0 V", "DataCopy aiv0 MTE2"} {
			follow()
			require.Equal(t, want, b.text("#details h3"))
			assert.Contains(t, b.text("#details"), "dst=steps+32768")
		}
	}
}

func testKeyboardAlone(t *testing.T, b *tab) {
	page := small.page(t, square.withQueues)
	b.show(page)
	b.press(tabKey + tabKey + enter) // the second section's link
	require.True(t, b.inSight(".lanes"))

	b.press("wwwwddddddddd.")
	from, span := b.window()
	require.Greater(t, from, page.Report.DurationUs/2, "selecting does not move the window back to the start")
	assert.InDelta(t, from, b.start(), span)

	lane := func() string { return b.text("#details h3 small") }
	assert.Equal(t, " aiv0 MTE2", lane())
	for _, step := range []struct{ keys, lane string }{
		{down, "aiv0 V"}, {pageDown, "aiv1 V"}, {down + down, "aiv2 S"}, {up, "aiv1 MTE3"}, {pageUp + pageUp, "aiv0 MTE3"},
	} {
		b.press(step.keys)
		assert.Equal(t, " "+step.lane, lane())
	}

	height := b.box(".lanes > div")
	b.press("o")
	assert.Less(t, b.box(".lanes > div").Bottom, height.Bottom, "the core is folded")
	b.press(escape)
	assert.Contains(t, b.text("#details h3"), "Click a slice")
}

func testDoubleClickOnAFoldedCore(t *testing.T, b *tab) {
	page := small.page(t, square.withQueues)
	b.show(page)
	b.scrollTo(".lanes")
	lastCore := slices.MaxFunc(b.pixels("mte3"), func(a, b point) int { return cmp.Compare(a.Y, b.Y) })
	b.clickAt(point{lastCore.X + 2, lastCore.Y - 1}, 2)
	assert.Equal(t, "DataCopy aiv3 MTE3", b.text("#details h3"))
	_, span := b.window()
	assert.Less(t, span, page.Report.DurationUs/2)

	b.show(page)
	b.scrollTo(".lanes")
	before := b.box(".lanes > div")
	b.clickAt(point{before.Left + 20, before.Bottom - 10}, 2)
	after := b.box(".lanes > div")
	assert.Greater(t, after.Bottom-after.Top, before.Bottom-before.Top, "a double-click on its name leaves it open")
}

func testPinch(t *testing.T, b *tab) {
	page := small.page(t, square.withQueues)
	b.show(page)
	b.scrollTo(".lanes")
	lanes := b.box(".lanes")
	middle := point{(lanes.Left + lanes.Right) / 2, lanes.Top + 60}

	b.pinch(middle, 100, 400)
	_, span := b.window()
	assert.InEpsilon(t, page.Report.DurationUs/4, span, 0.02)
	b.pinch(middle, 400, 200)
	_, span = b.window()
	assert.InEpsilon(t, page.Report.DurationUs/2, span, 0.02)
}
