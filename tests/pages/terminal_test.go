package pages

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli"
	"github.com/aicoresim/aicoresim/kernels"
)

// command runs a line with the built-in operators, and gives what it printed.
func command(t testing.TB, line string, more ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	status := cli.Run(t.Context(), append(strings.Fields(line), more...), &stdout, &stderr, kernels.All()...)
	require.LessOrEqual(t, status, 1, stderr.String())
	return stdout.String()
}

// run opens the page of a command, whose last arguments are more, and gives what the command printed.
func (b *tab) run(line string, more ...string) string {
	b.t.Helper()
	file := filepath.Join(b.t.TempDir(), "page.html")
	screen := command(b.t, line, append([]string{"--html", file}, more...)...)
	b.open(file)
	return screen
}

func (b *tab) headline() string {
	return strings.TrimSuffix(fmt.Sprintf("%s  %s: %s", b.text("#verdict"), b.text("h1"), b.text("#headline")), ": ")
}

// matches gives the groups of each match, joined by spaces.
func matches(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], " "))
	}
	require.NotEmpty(t, found, "%s in %s", pattern, text)
	return found
}

func testAsInTheTerminal(t *testing.T, b *tab) {
	for _, call := range []string{
		"add --shape x=64 --verify",
		"add --shape x=64 --chip 910 --timing-only",
		"swiglu --shape x=8x65536 --tune tile=9808 --timing-only", // UB is all but full
		"matmul --shape a=256x256 --shape b=256x256 --timing-only",
	} {
		screen := b.run("run --explain " + call)
		first, _, _ := strings.Cut(screen, "\n")
		assert.Equal(t, first, b.headline())

		var pipes []string
		for _, use := range matches(t, `(\S+ us) (\d+%)`, b.words("#pipes")) {
			time, percent, _ := strings.Cut(use, " us ")
			pipes = append(pipes, percent+" "+time+" us")
		}
		assert.ElementsMatch(t, matches(t, `[█·] +(\d+%) +(\S+ us)`, screen), pipes, call)
		for _, use := range matches(t, `(?m)^  (UB|L1) +[█·]+ +(\d+%) +([1-9].* B)$`, screen) {
			assert.Contains(t, b.words(".tiles"), use, call)
		}
		for _, pattern := range []string{`([\d,]+ GB/s);`, `roofline +(.*)`} {
			assert.Contains(t, b.words(".tiles"), matches(t, pattern, screen)[0], call)
		}
		_, explanation, _ := strings.Cut(screen, "Critical path")
		causes := matches(t, `(?m)^ *(\S.*?) +\d+ +([\d.]+%)`, explanation)
		shown := matches(t, `(.+)\n\S+ us\n([\d.]+%)`, b.text("#causes > details > summary"))
		assert.Equal(t, causes[:min(len(causes), 6)], shown[:min(len(shown), 6)], call)
	}

	for _, call := range []string{"swiglu --shape x=8x65536 --tune tile=32768", "masked-softmax --shape x=1x1x1x65536"} {
		first, _, _ := strings.Cut(b.run("run --timing-only "+call), "\n")
		assert.Equal(t, first, b.headline())
	}
}

func testChecksThatDidNotRun(t *testing.T, b *tab) {
	for flags, want := range map[string]string{
		"":                          `^Checks: no findings$`,
		"--disable race-pipes,leak": `^Checks: no findings; off: race-pipes, leak$`,
		"--no-checks":               `off: all but the fatal kinds`,
		"--timing-only":             `skipped: .*not-finite`,
	} {
		b.run("run add --shape x=64 " + flags)
		assert.Regexp(t, want, b.text("#checks"))
		assert.True(t, b.inSight("#checks"))
	}
}

func testAdvice(t *testing.T, b *tab) {
	screen := b.run("run swiglu --shape x=16x8192 --cores 1 --tune buffers=1 --tune tile=512 --timing-only --explain")
	printed := matches(t, `(?m)^  - (Saves .*?%\)\.) (?:\S+:\d+: )?(.*)`, screen)
	require.Equal(t, len(printed), b.count(".advice li"))
	for _, advice := range printed {
		assert.Contains(t, b.words(".advice"), advice)
	}
	assert.Contains(t, b.text(".advice code"), "--tune=buffers=")
	b.assertFitsNarrowWindows()
}
