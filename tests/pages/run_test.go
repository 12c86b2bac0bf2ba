package pages

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

func testSummary(t *testing.T, b *tab) {
	page := small.page(t, square.withQueues)
	b.show(page)

	assert.Equal(t, "PASS", b.text("#verdict"))
	assert.Equal(t, "Summary\nTimeline\nMemory\nSource\nCall", b.text("nav a"))
	assert.Contains(t, b.text(".tiles"), fmt.Sprintf("%.2f us", page.Report.DurationUs))
	assert.Contains(t, b.text(".tiles"), "384 KiB read, 384 KiB written") // 4 cores x 6 tiles x 16 KiB
	assert.Contains(t, b.text(".tiles"), "65,536 of 196,608 B")
	assert.Contains(t, b.text("#causes details:first-child"), page.Explanation.Causes[0].Name)
	assert.Equal(t, "0.25 operations a byte", evaluate[string](b, `document.querySelector(".roofline circle").textContent`))
	assert.Equal(t, 4, b.count(".piece"))
	assert.Equal(t, 2, b.count(".occupancy canvas"))
	assert.Regexp(t, `\d\s+\d+\s+Mul\(b, a, a, s.tile\)`, b.text(".listing"))
	assert.Equal(t, page.Command, b.text("#command"))
}

func testThemes(t *testing.T, b *tab) {
	b.show(small.page(t, square.withQueues))
	background := func() string { return evaluate[string](b, `getComputedStyle(document.body).backgroundColor`) }
	before := background()
	b.click("#theme")
	assert.NotEqual(t, before, background())
	assert.NotEmpty(t, b.pixels("rule"), "the canvas follows the theme")
}

func testOverflow(t *testing.T, b *tab) {
	large := small
	large.tile = 30_000
	b.show(large.page(t, square.withQueues))

	assert.Equal(t, "capacity; values not compared", b.text("#headline"))
	assert.Contains(t, b.text(".map"), "capacity: 196,608 B, passed by 43,392 B") // 4 x 60,000 B
	assert.Contains(t, b.text(".buffers .over"), "out")
	room, overflow := b.box(".room"), b.box(".overflow")
	assert.InDelta(t, room.Right, overflow.Left, 1)
	assert.InEpsilon(t, 43392.0/196608, (overflow.Right-overflow.Left)/(room.Right-room.Left), 0.01)
}

func testRefusal(t *testing.T, b *tab) {
	b.show(small.refusedPage(t))

	assert.Equal(t, "REFUSED", b.text("#verdict"))
	assert.Equal(t, "Findings\nMemory\nCall", b.text("nav a"))
	assert.Contains(t, b.text(".finding"), "the largest that fits is N = 24544")
	assert.Contains(t, b.text(".map"), "tiling size: 196,352 B, passed by 3,648 B")
	assert.Contains(t, b.text(".map"), "documented limit, N ≤ 24544 in float16")
	assert.Equal(t, 3, b.count(".edge"), "the limits of other types and other inputs are left out")

	b.show(small.pageOfPlan(t, traces.RecordOptions{}, nil, func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{}, sim.Refuse(sim.StatusParamInvalid, "x must be even")
	}))
	assert.Regexp(t, `161002\s*x must be even`, b.text(".finding"))
}

func testPartOfARun(t *testing.T, b *tab) {
	page := small.recordedPage(t, traces.RecordOptions{Cores: []string{"aiv2"}, FromUs: 3})
	b.show(page)
	assert.Contains(t, b.text("#timeline .note"), "1 of 4 cores (aiv2)")
	from, _ := b.window()
	assert.Positive(t, from)

	b.show(small.recordedPage(t, traces.RecordOptions{Cores: []string{"aiv9"}}))
	assert.Contains(t, b.text("#timeline"), `no core "aiv9"`)

	for _, part := range []traces.RecordOptions{{Cores: []string{"aiv1"}}, {FromUs: 3.5}} {
		b.show(small.pageOfPlan(t, part, nil, func(*sim.TilingContext) (sim.Plan, error) {
			return sim.Plan{Kernel: sim.Kernel{BlockDim: small.cores, Main: small.withLateRace}}, nil
		}))
		assert.Zero(t, b.count(".finding .to-slices"), "no other slices stand in for those that were not kept")
		assert.Contains(t, b.text(".finding"), "try --trace-cores aiv0")
	}
}

func testOnlyAReport(t *testing.T, b *tab) {
	b.show(traces.Page{Report: small.page(t, square.withQueues).Report})
	assert.Equal(t, "Summary\nMemory\nSource\nCall", b.text("nav a"))
}

func testNamesStayText(t *testing.T, b *tab) {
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
	b.show(page)
	b.scrollTo(".lanes")
	b.followLine("DataCopy(a, x.At(at), s.tile)")

	assert.Zero(t, b.count(".made"))
	assert.Contains(t, evaluate[string](b, `document.title`), markup)
	parts := []string{"h1", ".finding h2", ".finding code", "#details dl", ".piece", ".buffers", ".listing", "#command"}
	for _, part := range parts {
		assert.Contains(t, b.text(part), markup, part)
	}
	assert.Equal(t, fileName+":2", b.text(".finding .to-line"))
}
