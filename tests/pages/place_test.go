package pages

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A place is all that a reader would miss.
type place struct {
	Window, Details, Line string
	LanesHeight           float64
	Lit                   int
}

func (b *tab) place() place {
	lanes := b.box(".lanes > div")
	return place{b.text("#window"), b.text("#details"), b.text("tr[aria-current]"), lanes.Bottom - lanes.Top, len(b.pixels("mte2"))}
}

// waitForAddress lets the page's own timer run out, after which its address has caught up. Timers fire in order.
func (b *tab) waitForAddress() { evaluate[any](b, `new Promise((done) => setTimeout(done, 400))`) }

func testThePlaceIsKept(t *testing.T, b *tab) {
	b.show(small.page(t, square.withLateRace))
	b.click(".finding .to-slices")
	b.press(pageDown + "s")
	b.press("ww")
	b.waitForAddress()
	here, top, url := b.place(), b.box(".lanes").Top, evaluate[string](b, `location.pathname + location.hash`)
	require.Contains(t, here.Details, "aiv1")

	b.reload()
	assert.Equal(t, here, b.place(), "after a reload")
	assert.InDelta(t, top, b.box(".lanes").Top, 1)

	b.clickAt(b.middleOf(`nav [href="#call"]`), 1)
	assert.True(t, b.inSight("#command"))
	assert.Equal(t, here, b.place(), "after a section's link")
	b.reload()
	assert.True(t, b.inSight("#command"))
	assert.Equal(t, here, b.place(), "after a section's link and a reload")

	b.followLine("Duplicate(result, 0, s.tile)")
	b.click("#details .to-line")
	require.NotEqual(t, here, b.place())
	b.back()
	assert.True(t, b.inSight(".lanes"))
	assert.Empty(t, b.place().Line)
	b.back()
	assert.True(t, b.inSight(b.rowOf("Duplicate(result, 0, s.tile)")))
	assert.Equal(t, here, b.place(), "after Back")

	b.show(small.page(t, square.withQueues))
	b.open(url)
	assert.Equal(t, here, b.place(), "from its address alone")
	assert.True(t, b.inSight(".lanes"))
}

func testASenselessAddress(t *testing.T, b *tab) {
	b.show(small.page(t, square.withQueues))
	atFirst, file := b.place(), evaluate[string](b, `location.pathname`)
	for _, fragment := range []string{
		"#nowhere&us=5-1&slice=99999999&light=finding-7&line=-1&launch=9", "#us=a-b&slice=1.5&light=work-99999", "#us=0-Infinity&%",
	} {
		b.open(file + fragment)
		assert.Equal(t, atFirst, b.place(), fragment)
	}
}
