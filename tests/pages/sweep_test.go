package pages

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
)

// sweep keeps its checkpoint out of the user's cache.
func (b *tab) sweep(line string) string {
	return b.run("sweep "+line, "--checkpoint", b.t.TempDir()+"/points.jsonl")
}

func testAPointsCommand(t *testing.T, b *tab) {
	folder := t.TempDir()
	shell := func(line string) string {
		var stderr strings.Builder
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Stderr = folder, &stderr
		cmd.Env = append(cmd.Environ(), asProgram+"=1")
		output, err := cmd.Output()
		require.NoError(t, err, "%s: %s", line, &stderr)
		return string(output)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(folder+"/my bin", 0o700))
	require.NoError(t, os.Symlink(self, folder+"/my bin/mine"))
	shell(`"my bin/mine" run add --shape x=4096 --output z=z.npy`)

	// The page of a stored result has only that to go by.
	const call = " add --shape x=4096 --expect z=z.npy --rtol 0.25 --atol 0.5 --max-instructions 5000 "
	shell(`"my bin/mine" sweep` + call + "--tune tile=256,512 --checkpoint points.jsonl --save points.json")
	shell(`"$PWD/my bin/mine" merge points.json --html points.html`)
	b.open(folder + "/points.html")
	b.click("#point-2 summary")
	copied := b.text("#point-2 code")
	assert.Equal(t, shell(`"my bin/mine" run`+call+"--tune tile=512 --json"), shell(copied+" --json"))
	for _, flag := range []string{"--expect z=z.npy", "--rtol 0.25", "--atol 0.5", "--max-instructions 5000"} {
		assert.Contains(t, copied, flag)
	}
}

func testASweepsHeading(t *testing.T, b *tab) {
	screen := b.sweep("add --shape x=4096 --chip 910 --set freq_mhz=900 --cores 2 --tune buffers=1 --l2 warm --tune tile=256,512")
	assert.Equal(t, "x float16 4096, y float16 4096 on Ascend910A (uncalibrated); freq_mhz=900, cores=2, buffers=1, bypass-l2=0, warm L2",
		b.text("h2"))
	assert.True(t, strings.HasPrefix(screen, "add  "+b.text("h2")+"\n"+b.text(".tally")+"\n"), screen)
	best := matches(t, `(?m)^ +(1 .* best,.*)`, screen)[0]
	assert.ElementsMatch(t, strings.Fields(best), strings.Fields(b.text("tr:has(b.best) td:not(.long)")))
}

func testWhichChoiceMatters(t *testing.T, b *tab) {
	// An eighth of the cores takes far longer, whatever the depth of an Mmad.
	const grid = "matmul --shape a=512x512 --shape b=512x512 --timing-only --tune base-k=64,32 --cores 16,2,4"
	b.sweep(grid)
	assert.Regexp(t, `^cores up to \+\d{2,}\.\d%\nbase-k up to \+\d+\.\d%\nL\w+ reserved$`, b.text("label"))
	assert.Equal(t, "2\n4\n16\ncores", b.text("figure :is(.value, .title)"))

	var points []sim.Report
	require.NoError(t, json.Unmarshal([]byte(command(t, "sweep --json --checkpoint "+t.TempDir()+"/p.jsonl "+grid)), &points))
	fastest := points[slices.IndexFunc(points, func(r sim.Report) bool { return r.Call.Cores == 2 })]
	assert.Contains(t, b.text("label"), fmt.Sprintf("cores up to +%.1f%%", 100*(fastest.DurationUs/points[0].DurationUs-1)))

	b.click(`[for="axis-0-1"]`)
	assert.Equal(t, "32\n64\nbase-k", b.text("figure :is(.value, .title)"))
	b.press(down)
	assert.Regexp(t, `^L\w+ reserved, KiB$`, b.text("figure .title"), "the keys pick one too")
	b.click(":checked + label + figure a:last-of-type circle")
	assert.Contains(t, b.text("tr:target"), "best")
	b.assertFitsNarrowWindows()
}

func testASearchOfTwoCalls(t *testing.T, b *tab) {
	screen := b.sweep("swiglu --shape x=8x4096,64x8192 --search --budget 40 --timing-only")
	assert.Equal(t, 2, b.count("nav a"))
	assert.Regexp(t, `^x float16 8x4096.*\nx float16 64x8192`, b.text("h2"))
	assert.Equal(t, strings.Join(matches(t, `(The best design.*)\n +(--.*)`, screen), " "), b.words(".design"))
	assert.Equal(t, 2, b.count("td b.best"), "each call has its own")

	b.click("#call-1 label:last-of-type")
	assert.Contains(t, b.text("#call-1 .title"), "in the order in which they were tried")
	assert.NotContains(t, b.text("#call-0 .title"), "order")
	const plot = "#call-1 :checked + label + figure "
	first := evaluate[float64](b, `Math.min(...[...document.querySelectorAll(%q)].map((dot) => dot.getBoundingClientRect().left))`, plot+"circle")
	assert.Equal(t, first, b.box(plot+".default").Left, "a search starts from the default")
	b.assertFitsNarrowWindows()
}
