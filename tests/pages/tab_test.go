package pages

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/traces"
)

// A tab shows one page at a time. Anything on its console, and any request but that for the page, fails the test.
type tab struct {
	t       testing.TB
	browser *browser
	context string
}

func newTab(t testing.TB, b *browser) *tab {
	var created struct{ Context string }
	b.call(t, "browsingContext.create", object{"type": "tab"}, &created)
	return &tab{t, b, created.Context}
}

// serve lends the tab to a test, since a new one takes longer than most tests do.
func (b *tab) serve(t testing.TB) *tab {
	lent := &tab{t, b.browser, b.context}
	lent.resize(1280, 900)
	b.browser.events = nil
	t.Cleanup(func() {
		for _, e := range b.browser.events {
			var about struct{ Request struct{ URL string } }
			require.NoError(t, json.Unmarshal(e.Params, &about))
			// Firefox asks for a font of its own as data.
			assert.Regexp(t, `^file://[^#]*\.html(#|$)|^data:font/`, about.Request.URL, "%s %s", e.Method, e.Params)
		}
	})
	return lent
}

func (b *tab) call(method string, params object) {
	b.t.Helper()
	params["context"] = b.context
	b.browser.call(b.t, method, params, nil)
}

func (b *tab) show(page traces.Page) {
	file := filepath.Join(b.t.TempDir(), "run.html")
	require.NoError(b.t, os.WriteFile(file, written(b.t, page), 0o600))
	b.open(file)
}

// open takes a file, with any fragment.
func (b *tab) open(file string) {
	b.t.Helper()
	path, err := filepath.Abs(file)
	require.NoError(b.t, err)
	b.call("browsingContext.navigate", object{"url": "file://" + path, "wait": "complete"})
	b.waitForPage()
}

func (b *tab) reload() {
	b.call("browsingContext.reload", object{"wait": "complete"})
	b.waitForPage()
}

func (b *tab) back() {
	evaluate[bool](b, `new Promise((done) => { addEventListener("popstate", () => done(true)); history.back(); setTimeout(done, 5000, false) })`)
	b.settle()
}

func (b *tab) waitForPage() {
	b.t.Helper()
	b.waitUntil(`!document.querySelector('[aria-busy="true"]')`)
	b.settle()
}

func (b *tab) waitUntil(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	require.True(b.t, evaluate[bool](b, `(async () => {
		for (let tries = 0; tries < 2000 && !(%s); tries++) await new Promise((go) => setTimeout(go, 10));
		return Boolean(%[1]s);
	})()`, condition), "%s; %s", condition, b.browser.events)
}

// settle waits until the page has painted.
func (b *tab) settle() {
	evaluate[bool](b, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

func (b *tab) resize(width, height int) {
	b.call("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
	b.settle()
}

func evaluate[T any](b *tab, format string, args ...any) (value T) {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	expression := fmt.Sprintf(format, args...)
	b.browser.call(b.t, "script.evaluate", object{"target": object{"context": b.context}, "awaitPromise": true,
		"expression": "(async () => JSON.stringify(await (" + expression + ") ?? null))()"}, &answer)
	require.Empty(b.t, answer.ExceptionDetails.Text, expression)
	require.NoError(b.t, json.Unmarshal([]byte(answer.Result.Value), &value))
	return value
}

// text gives what a reader sees of all the elements that match.
func (b *tab) text(selector string) string {
	return evaluate[string](b, `[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility())
		.map((e) => e.innerText ?? e.textContent).join("\n")`, selector)
}

// words is text with single spaces.
func (b *tab) words(selector string) string {
	return strings.Join(strings.Fields(b.text(selector)), " ")
}

func (b *tab) count(selector string) int {
	return evaluate[int](b, `document.querySelectorAll(%q).length`, selector)
}

// A box is an element's place in the window.
type box struct{ Left, Right, Top, Bottom float64 }

func (b *tab) box(selector string) box {
	b.t.Helper()
	return evaluate[box](b, `document.querySelector(%q).getBoundingClientRect()`, selector)
}

func (b *tab) inSight(selector string) bool {
	at := b.box(selector)
	return at.Top >= 0 && at.Bottom <= evaluate[float64](b, `innerHeight`)
}

func (b *tab) scrollTo(selector string) {
	b.t.Helper()
	evaluate[any](b, `document.querySelector(%q).scrollIntoView({block: "center"})`, selector)
}
