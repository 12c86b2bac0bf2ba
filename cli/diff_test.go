package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

type difference struct {
	SlowerPercent *float64 `json:"slower_percent"`
	Changes       []struct {
		Section, Name string
		A, B          any
	}
}

func TestDiff(t *testing.T) {
	inScratch(t)
	write(t, "a.json", command("run scale --json --cores 1").stdout)
	write(t, "b.json", command("run scale --json --cores 1 --attr factor=3 --tune tile=64", tuneQuirk(quirkLeak)).stdout)
	write(t, "over.json", command("run scale --json --cores 1 --tune tile=32768").stdout)

	assert.Equal(t, "The reports do not differ.\n", command("diff a.json a.json --threshold 0").exits(t, 0).stdout)
	screen := command("diff a.json b.json").exits(t, 0).stdout
	for _, pattern := range []string{
		`^B takes [\d.]+% more time`, `call +attr factor +2 +3\n`, `tile +1024 +64\n`, `pipes +scalar busy`,
		`UB reserved, B +8,192 +512 +-93.8%`, `new +warning\[leak\]`,
	} {
		assert.Regexp(t, pattern, screen)
	}
	assert.NotContains(t, screen, "buffers")
	assert.Regexp(t, `(?s)less time.*gone +warning\[leak\]`, command("diff b.json a.json --threshold 0").exits(t, 0).stdout)

	assert.Contains(t, command("diff a.json over.json --threshold 50").exits(t, 1).stdout, "B did not pass")
	assert.Nil(t, decode[difference](t, command("diff a.json over.json --json").exits(t, 0)).SlowerPercent)
	command("diff over.json a.json --threshold 50").exits(t, 1)
}

func TestThreshold(t *testing.T) {
	inScratch(t)
	write(t, "a.json", `{"schema": 1, "completed": true, "duration_us": 40}`)
	write(t, "b.json", `{"schema": 1, "completed": true, "duration_us": 41}`)
	assert.InDelta(t, 2.5, *decode[difference](t, command("diff a.json b.json --json")).SlowerPercent, 1e-9)
	command("diff a.json b.json --threshold 2.5%").exits(t, 0)
	command("diff a.json b.json --threshold 2.4").exits(t, 1)
}

func TestStoredFilesStillOpen(t *testing.T) {
	d := decode[difference](t, command("diff --json testdata/report-schema-1.json testdata/sweep-format-1.json:3").exits(t, 0))
	changes := map[string][2]any{}
	for _, c := range d.Changes {
		changes[c.Name] = [2]any{c.A, c.B}
	}
	assert.Equal(t, [2]any{"1024", "32768"}, changes["tile"])
	assert.Equal(t, [2]any{"passed", "failed"}, changes["verdict"])
	assert.Contains(t, command("merge testdata/sweep-format-1.json").exits(t, 0).stdout,
		"3 points: 2 passed, 1 failed\nThe winner is unverified")
}

func TestReportsAsPeopleSaveThem(t *testing.T) {
	report, points := read(t, "testdata/report-schema-1.json"), read(t, "testdata/sweep-format-1.json")
	inScratch(t)
	write(t, "a.json", report)
	powerShell, err := unicode.UTF16(unicode.LittleEndian,
		unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(report, "\n", "\r\n"))
	require.NoError(t, err)
	for _, text := range []string{powerShell, "\ufeff" + report} {
		write(t, "b.json", text)
		assert.Contains(t, command("diff a.json b.json").exits(t, 0).stdout, "do not differ")
	}

	for _, bad := range []struct{ text, arg, words string }{
		{"", "b.json", "b.json: not a report"},
		{report[:len(report)/2], "b.json", "b.json: not a report"},
		{`{"name": "a package"}`, "b.json", "b.json: not a report"},
		{strings.Replace(report, `"schema": 1`, `"schema": 99`, 1), "b.json", "newer aicoresim"},
		{strings.Replace(points, `"format": 1`, `"format": 99`, 1), "b.json:1", "newer aicoresim"},
		{`{"schema": 1, "completed": true, "blocks": 1, "duration_us": null}`, "b.json", "duration_us"},
		{report, "b.json:2", "one report"},
		{points, "b.json", "from :1 (the fastest) to :3"},
		{points, "b.json:4", "to :3"},
		{"[]", "b.json:1", "no report"},
		{"[null]", "b.json:1", "entry 1"},
	} {
		write(t, "b.json", bad.text)
		command("diff a.json", bad.arg).rejects(t, bad.words)
	}
}
