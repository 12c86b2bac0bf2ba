package pages

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// layoutFaults names the text that cannot be read: what lies outside the window with no way to scroll to it, what covers
// other text, and words that are broken up in a column too narrow for them.
const layoutFaults = `(() => {
	const faults = [], seen = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
	const width = document.documentElement.clientWidth;
	if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
	for (let node; (node = walker.nextNode()); ) {
		const parent = node.parentElement, text = node.data.trim();
		if (!text || !parent.checkVisibility() || parent.closest(".piece, title, details:not([open]) > :not(summary)")) continue;
		range.selectNode(node);
		const lines = [...range.getClientRects()].filter((r) => r.width > 0);
		const rows = new Set(lines.map((r) => r.top)).size;
		if (rows > 2 && rows > text.length / 6) faults.push("broken up: " + text);
		for (const r of lines) {
			const box = parent.closest(".wide, .launches, aside")?.getBoundingClientRect();
			if (box && (r.top >= box.bottom - 20 || r.top < box.top)) continue; // it has to be scrolled to
			if (r.left < 0 || (r.right > width && !parent.closest(".wide"))) faults.push("outside: " + text);
			const under = seen.find(({ r: o }) => Math.min(r.right, o.right) - Math.max(r.left, o.left) > 2 &&
				Math.min(r.bottom, o.bottom) - Math.max(r.top, o.top) > 5);
			if (under) faults.push(text + " covers " + under.text);
			seen.push({ r, text });
		}
	}
	return faults;
})()`

func (b *tab) assertFitsNarrowWindows() {
	b.t.Helper()
	for _, width := range []int{400, 550, 700} {
		b.resize(width, 800)
		assert.Empty(b.t, evaluate[[]string](b, "%s", layoutFaults), "at %d px", width)
	}
}

func testNarrowWindows(t *testing.T, b *tab) {
	b.show(small.refusedPage(t))
	b.assertFitsNarrowWindows()
	b.run("run matmul --shape a=256x256 --shape b=256x256 --timing-only")
	b.assertFitsNarrowWindows()

	b.show(small.page(t, square.withLateRace))
	b.resize(400, 800)
	b.click(".finding:nth-child(2) .to-slices")
	assert.True(t, b.inSight(".lanes"))
	assert.True(t, b.inSight("#details h3"))
	assertOneFigure(t, b.pixels("error"))
	assert.Less(t, b.box(".listing .code").Left, 80.0, "the code has most of the width")
	b.assertFitsNarrowWindows()
}
