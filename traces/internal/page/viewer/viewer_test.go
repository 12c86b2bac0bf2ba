package viewer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

func TestInBrowser(t *testing.T) {
	browser := startBrowser(t)
	for _, c := range []struct {
		name string
		test func(*testing.T, context.Context)
	}{
		{"summary", testSummary},
		{"zoom and pan", testZoomAndPan},
		{"selection", testSelection},
		{"critical path", testCriticalPath},
		{"mixed kernel", testMixedKernel},
		{"from a caller to its slices", testCallerToSlices},
		{"themes", testThemes},
		{"following a race", testFollowingARace},
		{"overflow", testOverflow},
		{"refusal", testRefusal},
		{"part of a run", testPartOfARun},
		{"only a report", testOnlyAReport},
		{"names stay text", testNamesStayText},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, browser) })
	}
}

func testSummary(t *testing.T, browser context.Context) {
	page := small.page(t, square.withQueues)
	b := openPage(t, browser, page)

	assert.Equal(t, "No findings, values not compared", b.text("#verdict"))
	assert.Equal(t, "Summary\nTimeline\nMemory\nSource\nCall", b.text("nav a"))
	assert.Contains(t, b.text(".tiles"), fmt.Sprintf("%.3g µs", page.Report.DurationUs))
	assert.Contains(t, b.text(".tiles"), "384 KiB read, 384 KiB written") // 4 cores x 6 tiles x 16 KiB
	assert.Contains(t, b.text(".tiles"), "64 KiB of 192 KiB")
	assert.Contains(t, b.text("#causes details:first-child"), page.Explanation.Causes[0].Name)
	assert.Equal(t, "0.25 operations a byte", evaluate[string](b, `document.querySelector(".roofline circle").textContent`))
	assert.Equal(t, 4, b.count(".piece"))
	assert.Equal(t, 2, b.count(".occupancy canvas"))
	assert.Regexp(t, `\d\s+\d+\s+Mul\(b, a, a, s.tile\)`, b.text(".listing"))
	assert.Equal(t, page.Command, b.text("#command"))
}

func testZoomAndPan(t *testing.T, browser context.Context) {
	page := small.page(t, square.withQueues)
	b := openPage(t, browser, page)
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
	b.do(chromedp.DragAndDropXY(x, y, x+80, y))
	dragged, _ := b.window()
	assert.InDelta(t, from, dragged, 0.002, "a drag of 80 pixels undoes the key")

	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, x, y, chromedp.ButtonModifiers(chromedp.ModifierCtrl),
		func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -120 }))
	_, wheeled := b.window()
	assert.InEpsilon(t, span/1.5, wheeled, 0.01)

	b.press("0sa")
	from, span = b.window()
	assert.Zero(t, from)
	assert.InEpsilon(t, whole, span, 0.01, "the window stays within the run")
}

func testSelection(t *testing.T, browser context.Context) {
	b := openPage(t, browser, small.page(t, square.withQueues))
	b.scrollTo(".lanes")
	vector, ink := b.pixels("vec"), len(b.pixels("text"))
	require.NotEmpty(t, vector)

	b.do(chromedp.MouseClickXY(vector[0].X+1, vector[0].Y+4))
	assert.Equal(t, "Mul aiv0 V", b.text("#details h3"))
	assert.Equal(t, "Mul(b, a, a, s.tile)", b.text("#details pre"))
	assert.Contains(t, b.text("#details"), "dst=out#0 (UB float16)")
	assert.Regexp(t, `Waited for\s+SetFlag MTE2_V aiv0 MTE2 kernels_test.go:\d+\s+DataCopy aiv0 MTE2`, b.text("#details"))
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
	b.do(chromedp.MouseClickXY(out[0].X+1, out[0].Y+4))
	assert.Regexp(t, `Waited for\s+SetFlag V_MTE3 aiv0 V \S+\s+Mul aiv0 V`, b.text("#details"))
}

func testCriticalPath(t *testing.T, browser context.Context) {
	one := small
	one.cores = 1
	b := openPage(t, browser, one.page(t, square.withQueues))
	lit := func() int { return len(b.pixels("mte2")) + len(b.pixels("vec")) + len(b.pixels("mte3")) }
	all := lit()

	b.click("#critical")
	assert.Less(t, lit(), all, "pipes overlap, so some work is off the path")
	assert.Positive(t, lit())
	b.press("c")
	assert.Equal(t, all, lit())
}

func testMixedKernel(t *testing.T, browser context.Context) {
	b := openPage(t, browser, small.mixedPage(t))
	assert.Regexp(t, `(?s)aic MTE2.*aiv MTE2`, b.text("#pipes"))
	assert.Regexp(t, `UB.*\nL1`, b.text("#memory h2"))

	b.followLine("k.CrossCoreWaitFlag(0)")
	assert.Equal(t, "CrossCoreWaitFlag aiv0 S", b.text("#details h3"))
	b.press("[")
	assert.Equal(t, "DataCopy aic0 MTE2", b.text("#details h3"))
}

func testCallerToSlices(t *testing.T, browser context.Context) {
	b := openPage(t, browser, small.page(t, square.withQueues))
	b.followLine("s.copyOut(y.At(at), out)")
	assert.Contains(t, b.text("#details h3"), "aiv0 MTE3")
	assert.Contains(t, b.text("#details"), "Called from")
	b.press("0")
	assert.NotEmpty(t, b.pixels("mte3"))
	assert.Empty(t, b.pixels("mte2"))
}

func testThemes(t *testing.T, browser context.Context) {
	b := openPage(t, browser, small.page(t, square.withQueues))
	background := func() string { return evaluate[string](b, `getComputedStyle(document.body).backgroundColor`) }
	before := background()
	b.click("#theme")
	assert.NotEqual(t, before, background())
	assert.NotEmpty(t, b.pixels("rule"), "the canvas follows the theme")
}

func testFollowingARace(t *testing.T, browser context.Context) {
	b := openPage(t, browser, small.page(t, square.withRace))
	assert.Contains(t, b.text("#verdict"), "Failed: ")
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

func testOverflow(t *testing.T, browser context.Context) {
	large := small
	large.tile = 30_000
	b := openPage(t, browser, large.page(t, square.withQueues))

	assert.Equal(t, "Failed: capacity", b.text("#verdict"))
	assert.Contains(t, b.text(".map"), "capacity: 196,608 B, passed by 43,392 B") // 4 x 60,000 B
	assert.Contains(t, b.text(".buffers .over"), "out")
	room, overflow := b.box(".room"), b.box(".overflow")
	assert.InDelta(t, room.Right, overflow.Left, 1)
	assert.InEpsilon(t, 43392.0/196608, (overflow.Right-overflow.Left)/(room.Right-room.Left), 0.01)
}

func testRefusal(t *testing.T, browser context.Context) {
	b := openPage(t, browser, small.refusedPage(t))

	assert.Contains(t, b.text("#verdict"), "Refused")
	assert.Equal(t, "Findings\nMemory\nCall", b.text("nav a"))
	assert.Contains(t, b.text(".finding"), "the largest that fits is N = 24544")
	assert.Contains(t, b.text(".map"), "tiling size: 196,352 B, passed by 3,648 B")
	assert.Contains(t, b.text(".map"), "documented limit, N ≤ 24544 in float16")
	assert.Equal(t, 3, b.count(".edge"), "the limits of other types and other inputs are left out")

	b = openPage(t, browser, small.pageOfPlan(t, traces.RecordOptions{}, nil, func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{}, sim.Refuse(sim.StatusParamInvalid, "x must be even")
	}))
	assert.Regexp(t, `161002\s*x must be even`, b.text(".finding"))
}

func testPartOfARun(t *testing.T, browser context.Context) {
	page := small.recordedPage(t, traces.RecordOptions{Cores: []string{"aiv2"}, FromUs: 3})
	b := openPage(t, browser, page)
	assert.Contains(t, b.text("#timeline .note"), "1 of 4 cores (aiv2)")
	from, _ := b.window()
	assert.Positive(t, from)

	b = openPage(t, browser, small.recordedPage(t, traces.RecordOptions{Cores: []string{"aiv9"}}))
	assert.Contains(t, b.text("#timeline"), `no core "aiv9"`)
}

func testOnlyAReport(t *testing.T, browser context.Context) {
	b := openPage(t, browser, traces.Page{Report: small.page(t, square.withQueues).Report})
	assert.Equal(t, "Summary\nMemory\nSource\nCall", b.text("nav a"))
}

func testNamesStayText(t *testing.T, browser context.Context) {
	const markup = `</script></title><!--<img class="made" src=x onerror="console.error(1)">&amp;`
	const fileName = `<img class="made" src=x>.go`
	file := filepath.Join(t.TempDir(), fileName)
	require.NoError(t, os.WriteFile(file, []byte("\ufeffpackage k\r\n"+markup+"\r\n"), 0o600))

	named := small
	named.queue = markup
	page := named.page(t, square.withQueues)
	page.Report.Op, page.Command = markup, markup
	page.Report.Diagnostics = []diag.Finding{{Kind: diag.Leak, Severity: diag.Warning, Message: markup,
		Site: &diag.Site{Frame: diag.Frame{File: file, Line: 2}}}}
	b := openPage(t, browser, page)
	b.scrollTo(".lanes")
	b.press("..")

	assert.Zero(t, b.count(".made"))
	assert.Contains(t, evaluate[string](b, `document.title`), markup)
	parts := []string{"h1", ".finding h2", ".finding code", "#details dl", ".piece", ".buffers", ".listing", "#command"}
	for _, part := range parts {
		assert.Contains(t, b.text(part), markup, part)
	}
	assert.Equal(t, fileName+":2", b.text(".finding .to-line"))
}

// BenchmarkLargePage opens a page of as many events as a recorder keeps, and drags its timeline at several zooms.
func BenchmarkLargePage(b *testing.B) {
	page := square{cores: 40, tiles: 657, tile: 2048, buffers: 2, queue: "in"}.page(b, square.withQueues)
	require.Empty(b, page.Recorder.Omitted())
	tab := openPage(b, startBrowser(b), page)

	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(float64(len(written(b, page)))/1e6, "MB")
		}
	})
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			tab.load()
		}
		b.Log(tab.text(".toolbar h2"))
	})
	tab.scrollTo(".lanes")
	for _, zoom := range []struct{ name, keys string }{{"2x", "ww"}, {"11x", "wwww"}, {"130x", "wwwwww"}} {
		tab.press(zoom.keys)
		b.Run("pan at "+zoom.name, func(b *testing.B) {
			const frames = 60
			for b.Loop() {
				evaluate[bool](tab, `(async () => {
					for (let i = 0; i < %d; i++) {
						document.querySelector(".lanes canvas").dispatchEvent(new WheelEvent("wheel", {deltaX: i %% 20 < 10 ? 20 : -20}));
						await new Promise(requestAnimationFrame);
					}
					return true;
				})()`, frames)
			}
			b.ReportMetric(float64(frames*b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}
