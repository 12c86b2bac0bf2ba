package viewer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/traces"
)

// startBrowser starts the Chromium on PATH, for as long as the test runs. chromedp turns the sandbox off for root alone.
func startBrowser(t testing.TB) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("AICORESIM_REQUIRE_TOOLS") != "1" {
		t.Skip("the page is not tested in a browser: there is no chromium on PATH")
	}
	require.NoError(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	require.NoError(t, chromedp.Do(browser))
	return browser
}

// A tab shows one page. Anything on its console, and any request but that for the page, fails the test.
type tab struct {
	t   testing.TB
	ctx context.Context
	url string

	mutex      sync.Mutex
	complaints []string
}

func openPage(t testing.TB, browser context.Context, page traces.Page) *tab {
	file := filepath.Join(t.TempDir(), "run.html")
	require.NoError(t, os.WriteFile(file, written(t, page), 0o600))

	b := &tab{t: t, url: "file://" + file}
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithListener(b.listen))
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	t.Cleanup(cancel)
	t.Cleanup(func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		assert.Empty(t, b.complaints)
	})
	b.ctx = ctx
	b.do(chromedp.EmulateViewport(1280, 900))
	b.load()
	return b
}

func written(t testing.TB, page traces.Page) []byte {
	var text bytes.Buffer
	require.NoError(t, traces.WriteHTML(&text, page))
	return text.Bytes()
}

func (b *tab) listen(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Request.URL == b.url {
			return
		}
	case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *log.EventEntryAdded:
	default:
		return
	}
	text, _ := json.Marshal(event)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.complaints = append(b.complaints, fmt.Sprintf("%T %s", event, text))
}

func (b *tab) load() {
	b.do(chromedp.Navigate(b.url), chromedp.WaitReady(chromedp.CSS(`main[aria-busy="false"]`)))
}

// do acts, and waits until the page has painted the result.
func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, actions...))
	evaluate[bool](b, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

func (b *tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

// click clicks the first element that matches, from the middle of the window, where the header cannot cover it.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.scrollTo(selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// followLine goes from a line of the source to its slices.
func (b *tab) followLine(code string) {
	b.t.Helper()
	row := evaluate[string](b, `[...document.querySelectorAll(".listing tr")]
		.find((row) => row.innerText.includes(%q)).id`, code)
	b.click("#" + row + " .to-slices")
}

func (b *tab) scrollTo(selector string) {
	b.t.Helper()
	evaluate[bool](b, `document.querySelector(%q).scrollIntoView({block: "center"}), true`, selector)
}

// text gives what a reader sees of all the elements that match.
func (b *tab) text(selector string) string {
	return evaluate[string](b, `[...document.querySelectorAll(%q)].map((e) => e.innerText).join("\n")`, selector)
}

func (b *tab) count(selector string) int {
	return evaluate[int](b, `document.querySelectorAll(%q).length`, selector)
}

// A box is an element's place in the window.
type box struct{ Left, Right, Top, Bottom float64 }

func (b *tab) box(selector string) box {
	return evaluate[box](b, `(({left, right, top, bottom}) => ({Left: left, Right: right, Top: top, Bottom: bottom}))
		(document.querySelector(%q).getBoundingClientRect())`, selector)
}

func (b *tab) inSight(selector string) bool {
	at := b.box(selector)
	return at.Top >= 0 && at.Bottom <= evaluate[float64](b, `innerHeight`)
}

// window gives the timeline's window in microseconds, from its readout.
func (b *tab) window() (from, span float64) {
	var unit string
	_, err := fmt.Sscanf(b.text("#window"), "%f %s from %f", &span, &unit, &from)
	require.NoError(b.t, err)
	return from, span * map[string]float64{"ns": 1e-3, "µs": 1, "ms": 1e3}[unit]
}

type point struct{ X, Y float64 }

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
