package pages

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkLargePage opens a page of as many events as a recorder keeps, and drags its timeline at several zooms.
func BenchmarkLargePage(b *testing.B) {
	page := square{cores: 40, tiles: 657, tile: 2048, buffers: 2, queue: "in"}.page(b, square.withQueues)
	require.Empty(b, page.Recorder.Omitted())
	tab := newTab(b, startChromium(b)).serve(b)
	tab.show(page)

	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(float64(len(written(b, page)))/1e6, "MB")
		}
	})
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			tab.reload()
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
