package cli_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
)

func builtIn(line string, more ...string) outcome {
	return runIn(context.Background(), kernels.All(), append(strings.Fields(line), more...)...)
}

func TestRanges(t *testing.T) {
	inScratch(t)
	values := func(flags, axis string) (all []string) {
		points := decode[[]sweep.Point](t, command("sweep scale --timing-only --json "+flags))
		slices.SortFunc(points, func(a, b sweep.Point) int { return a.Number - b.Number })
		for _, p := range points {
			all = append(all, p.Choice(axis))
		}
		return all
	}
	assert.Equal(t, []string{"1024", "2048", "3072"}, values("--tune tile=1024:4000:1024", "tile"))
	assert.Equal(t, []string{"48", "512", "2048", "8192"}, values("--tune tile=48,512:8192:x4,2048", "tile"))
	assert.Equal(t, []string{"2", "3", "4"}, values("--cores 2:4", "cores"))
	assert.Equal(t, []string{"128KB", "192KB"}, values("--set ub_bytes=128KB:192KB:64KB", "ub_bytes"))
	for flags, words := range map[string]string{
		"--tune tile=64:32":                  "ends before it starts",
		"--tune tile=32:64:0":                "never gets to its end",
		"--tune tile=32:64:x1":               "never gets to its end",
		"--tune tile=16:99999999999":         "too large",
		"--tune tile=16:1000000":             "over 100000 values",
		"--tune tile=0:64:16":                "from 16 to",
		"--tune tile=16:":                    `not "16:"`,
		"--set ub_bytes=64KB:1MB":            "one unit",
		"--shape x=1x16,,2x16":               "empty shape",
		"--budget 5":                         "is for --search",
		"--search --budget 0":                "from 1 to",
		"--search --shard 1/2":               "shard",
		"--search --budget 1 --chip a2,310p": "too few",
	} {
		command("sweep scale "+flags).rejects(t, words)
	}
	command("run scale --dtype fp16,fp32").rejects(t, "only sweep takes")
}

func TestEachCallHasItsOwnRanking(t *testing.T) {
	inScratch(t)
	const line = "sweep scale --shape x=1x4096,512x1024 --dtype float16,float32 --tune tile=256,4096 "
	o := command(line+"--json --save s.json --csv s.csv").exits(t, 0)
	calls := sweep.ByCall(decode[[]sweep.Point](t, o))
	require.Len(t, calls, 4)
	for _, call := range calls {
		best := call[0]
		assert.Equal(t, []int{1, 2}, []int{best.Rank, call[1].Rank})
		assert.True(t, best.Verified)
		alone := command("run scale --json --timing-only --shape x=" + best.Choice("shape.x") + " --dtype " + best.Choice("dtype") +
			" --tune tile=" + best.Choice("tile"))
		assert.Equal(t, decode[*sim.Report](t, alone), best.Report)
	}
	assert.Less(t, calls[0][1].DurationUs, calls[3][0].DurationUs, "the loser of a small call is no rival of a large one")
	assert.Contains(t, read(t, "s.csv"), "rank,op,chip,shape.x,dtype,")
	assert.Equal(t, 4, strings.Count(command(line).stdout, "best, "))

	command(line+"--shard 1/2 --save 1.json").exits(t, 0)
	command(line+"--shard 2/2 --save 2.json").exits(t, 0)
	assert.Equal(t, o.stdout, command("merge 2.json 1.json --json").exits(t, 0).stdout)

	assert.Len(t, decode[[]sweep.Point](t, command("sweep scale --shape x=4,4096 --json")), 1)
	command("sweep scale --shape x=4x64,4x63").exits(t, 1)
}

func TestASearchEndsWithFlagsThatGiveItsTime(t *testing.T) {
	inScratch(t)
	const call = " scale --shape x=2048x1024 "
	o := command("sweep"+call+"--search --budget 60 --json --save s.json --checkpoint c.jsonl").exits(t, 0)
	points := decode[[]sweep.Point](t, o)
	assert.InDelta(t, 55, len(points), 5)
	assert.True(t, points[0].Verified)
	for _, p := range points {
		assert.NotContains(t, p.Failure, "capacity")
	}
	usual := slices.IndexFunc(points, func(p sweep.Point) bool { return p.Default })
	assert.Equal(t, decode[*sim.Report](t, command("run"+call+"--timing-only --json")), points[usual].Report)
	assert.Less(t, points[0].DurationUs, 0.7*points[usual].DurationUs)

	lines := strings.Split(strings.TrimSpace(command("merge s.json").exits(t, 0).stdout), "\n")
	best := decode[*sim.Report](t, command("run"+call+"--timing-only --json "+lines[len(lines)-1]).exits(t, 0))
	assert.Equal(t, points[0].Report, best)

	assert.Equal(t, o.stdout, command("sweep"+call+"--search --budget 60 --json --jobs 1").stdout)
	assert.Equal(t, o.stdout, command("sweep"+call+"--search --budget 60 --json --checkpoint c.jsonl").stdout)
}

func TestASearchKeepsToItsLists(t *testing.T) {
	inScratch(t)
	points := decode[[]sweep.Point](t, command("sweep scale --search --json --cores 2 --tune quirk=0 --tune tile=256:65536:x16"))
	assert.Len(t, points, 2*4, "the largest tile fits with no number of buffers")
	for _, p := range points {
		assert.Equal(t, 2, p.Blocks)
		assert.Contains(t, []int{256, 4096}, p.Tune["tile"])
	}
	command("sweep scale --search --budget 2 --timing-only --shape x=2048x1024 --tune tile=16,32").exits(t, 0) // far more calls than the default
	assert.Contains(t, command("sweep scale --search --tune tile=65536").exits(t, 1).stdout, "capacity")
	assert.Contains(t, command("sweep scale --search --shape x=17").exits(t, 1).stdout, "multiple of 16")
}

func TestASearchIsNearTheBestOfAllCombinations(t *testing.T) {
	inScratch(t)
	for call, lists := range map[string]string{
		"swiglu --shape x=96x5504": "--tune tile=1024:12288:1024 --tune buffers=1:3 --cores 4:40:4 --tune bypass-l2=0,1",
		"matmul --shape a=384x512 --shape b=512x640": "--tune base-m=32:256:32 --tune base-n=32:256:32 --tune base-k=32:256:x2 " +
			"--cores 10,15,20",
	} {
		best := func(flags string) float64 {
			return decode[[]sweep.Point](t, builtIn("sweep "+call+" --timing-only --no-checks --json "+flags).exits(t, 0))[0].DurationUs
		}
		ofAll := best(lists)
		assert.LessOrEqual(t, best("--search"), 1.02*ofAll, call)
		assert.LessOrEqual(t, best(lists+" --search"), 1.02*ofAll, call)
	}
}
