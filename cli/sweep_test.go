package cli_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// sixPoints has two that overflow.
const sixPoints = "sweep scale --cores 2 --tune tile=256,2048,65536 --tune buffers=1,2 "

func TestSweepRanksWhatRunGives(t *testing.T) {
	inScratch(t)
	o := command(sixPoints+"--json").exits(t, 0)
	assert.NotContains(t, o.stdout, "null")
	assert.Equal(t, o.stdout, command(sixPoints+"--json --jobs 1").stdout)
	points := decode[[]sweep.Point](t, o)
	require.Len(t, points, 6)
	for i, p := range points {
		alone := command(fmt.Sprintf("run scale --json --timing-only --cores 2 --tune tile=%d --tune buffers=%d",
			p.Tune["tile"], p.Tune["buffers"]))
		assert.Equal(t, decode[*sim.Report](t, alone), p.Report)
		if i >= 4 {
			assert.Contains(t, p.Failure, "capacity")
		} else if i > 0 {
			assert.Less(t, points[i-1].DurationUs, p.DurationUs)
		}
	}

	screen := command(sixPoints + "--top 3 --save s.json").stdout
	for _, pattern := range []string{`6 points: 4 passed, 2 failed`, `1 +2 +2048 +[\d.]+ us +16,384 B .* best, front`,
		`and 1 more`, `5 +1 +65536 .*capacity`} {
		assert.Regexp(t, pattern, screen)
	}
	assert.Equal(t, o.stdout, read(t, "s.json"))
	assert.Regexp(t, `tile +2048 +256`, command("diff s.json:1 s.json:4").exits(t, 0).stdout)
	command("sweep scale --tune tile=65536,131072").exits(t, 1)
}

func TestSweepOverChips(t *testing.T) {
	inScratch(t)
	o := command("sweep scale --json --chip a2,910B3 --chip 310p,Ascend310 --set gm_bytes=65536,1073741824 --cores 1,4").exits(t, 0)
	assert.NotContains(t, o.stdout, "null")
	failures := map[string]string{}
	for _, p := range decode[[]sweep.Point](t, o) {
		failures[p.Label()] = p.Failure
	}
	assert.Len(t, failures, 3*2*2)
	assert.Contains(t, failures, "chip=Ascend310P3 gm_bytes=1073741824 cores=4")
	assert.Empty(t, failures["chip=Ascend310P3 gm_bytes=1073741824 cores=4"])
	assert.Contains(t, failures["chip=Ascend910B3 gm_bytes=65536 cores=1"], "65536 B of GM")
	assert.Contains(t, failures["chip=Ascend310 gm_bytes=1073741824 cores=1"], "no Ascend C")
}

func TestSweepWithValuesStartsEachPointAfresh(t *testing.T) {
	inScratch(t)
	save(t, "x.npy", counting(tensor.Float16, 1, 1))
	save(t, "want.npy", counting(tensor.Float16, 2, 2))
	points := decode[[]sweep.Point](t, command("sweep rescale --json --input x=x.npy --shape wide=1 --expect x=want.npy --tune buffers=1,2 --tune quirk=0,1"))
	assert.Len(t, sweep.Passed(points), 2)
	for _, p := range points {
		assert.Equal(t, p.Tune["quirk"] == quirkWrong, p.Failure != "", p.Label())
		assert.Equal(t, "x.npy", p.Call.Inputs["x"].File)
	}
	assert.False(t, decode[[]sweep.Point](t, command("sweep scale --json --with-values"))[0].Call.TimingOnly)
}

func TestNamesStayTextInCSVAndPage(t *testing.T) {
	inScratch(t)
	op := scale()
	op.Name = "=1+<b>"
	save(t, "it's &amp; x.npy", counting(tensor.Float16, 1, 1))
	runIn(t.Context(), []*sim.Operator{op}, "sweep", op.Name, "--input=x=it's &amp; x.npy", "--tune=tile=16,65536",
		"--set=ub_bytes=192KB,224KB", "--csv=s.csv", "--html=s.html").exits(t, 0)

	rows, err := csv.NewReader(strings.NewReader(read(t, "s.csv"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 5)
	assert.Equal(t, []string{"rank", "op", "chip", "set.ub_bytes", "cores", "tune.buffers", "tune.quirk", "tune.tile",
		"duration_us"}, rows[0][:9])
	assert.Equal(t, []string{"1", "'=1+<b>", "Ascend910B3", "192KB", "", "2", "0", "16"}, rows[1][:8])
	assert.Equal(t, []string{"", "'=1+<b>", "Ascend910B3", "224KB", "", "2", "0", "65536", ""}, rows[4][:9])

	page := read(t, "s.html")
	assert.Contains(t, page, "<h1>Sweep of =1&#43;&lt;b&gt;</h1>")
	assert.Contains(t, page, `--input &#39;x=it&#39;\&#39;&#39;s &amp;amp; x.npy&#39;`)
	assert.Equal(t, 2, strings.Count(page, `<tr id="point-`))
	assert.NotRegexp(t, `NaN|Inf|ZgotmplZ|<script|https?:`, page)
}

// countingPoints is scale, but counts the points that are tiled, and is interrupted when there are too many.
func countingPoints(tiled *atomic.Int32, most int32, interrupt func()) []*sim.Operator {
	op := scale()
	op.Shapes = func(c *sim.Call) map[string]tensor.Shape {
		if tiled.Add(1) > most {
			interrupt()
		}
		return scale().Shapes(c)
	}
	return []*sim.Operator{op}
}

func TestInterruptedSweepGoesOn(t *testing.T) {
	for _, flags := range []string{"", "--checkpoint kept.jsonl"} {
		cache := inScratch(t)
		whole := command(sixPoints + "--json --timing-only").stdout
		args := strings.Fields(sixPoints + "--json --timing-only --jobs 1 --csv s.csv " + flags)

		var tiled atomic.Int32
		ctx, cancel := context.WithCancel(t.Context())
		o := runIn(ctx, countingPoints(&tiled, 4, cancel), args...).exits(t, 130)
		assert.Len(t, decode[[]sweep.Point](t, o), 4)
		assert.Contains(t, o.stderr, "4 of 6 points finished; they are kept in")
		assert.NoFileExists(t, "s.csv")

		var again atomic.Int32
		o = runIn(t.Context(), countingPoints(&again, 6, nil), args...).exits(t, 0)
		assert.EqualValues(t, 2, again.Load())
		assert.Equal(t, whole, o.stdout)
		left, _ := filepath.Glob(filepath.Join(cache, "aicoresim", "*"))
		assert.Empty(t, left)
	}
}

func TestCheckpointOfAnotherSweepIsRefused(t *testing.T) {
	inScratch(t)
	save(t, "x.npy", counting(tensor.Float16, 1, 1))
	const call = "sweep scale --input x=x.npy --checkpoint kept.jsonl --cores 1,2 "
	command(call).exits(t, 0)
	kept := read(t, "kept.jsonl")
	for _, flags := range []string{"--cores 3", "--attr factor=3", "--l2 warm", "--chip a3", "--set freq_mhz=900",
		"--verify", "--timing-only", "--no-checks", "--tune tile=32"} {
		command(call+flags).rejects(t, "another sweep")
	}
	save(t, "x.npy", counting(tensor.Float16, 2, 1))
	command(call).rejects(t, "another sweep")
	assert.Equal(t, kept, read(t, "kept.jsonl"))
}

func TestMergeEqualsTheWholeSweep(t *testing.T) {
	inScratch(t)
	whole := command(sixPoints + "--save whole.json --csv whole.csv --html whole.html").stdout
	for _, shards := range []int{1, 4, 7} {
		var paths []string
		for i := shards; i > 0; i-- {
			paths = append(paths, fmt.Sprintf("%d-of-%d.json", i, shards))
			write(t, paths[len(paths)-1], command(sixPoints+"--json",
				fmt.Sprintf("--shard=%d/%d", i, shards)).exits(t, 0).stdout)
		}
		assert.Equal(t, whole, command("merge --save merged.json --csv merged.csv --html merged.html",
			paths...).exits(t, 0).stdout)
		for _, kind := range []string{".json", ".csv", ".html"} {
			assert.Equal(t, read(t, "whole"+kind), read(t, "merged"+kind))
		}
	}
	command("merge 1-of-4.json 3-of-4.json").rejects(t, "3 of 6 points are missing, from shard 2/4, 4/4")
	command("merge 1-of-1.json --save 1-of-1.json").rejects(t, "is an input")
	command(sixPoints+"--shard 2/4 --seed 2 --save other.json").exits(t, 0)
	command("merge 1-of-4.json other.json").rejects(t, "other.json is from another sweep")
	write(t, "run.json", command("run scale --json").stdout)
	command("merge run.json").rejects(t, "run.json: not a sweep's result")
}

func TestShardsUnderGNUParallel(t *testing.T) {
	if version, _ := exec.Command("parallel", "--version").Output(); !strings.HasPrefix(string(version), "GNU parallel") {
		t.Skip("GNU parallel is not installed")
	}
	program := testProgram(t)
	inScratch(t)
	args := append([]string{"--quote", program},
		strings.Fields(sixPoints+"--jobs 1 --shard {}/3 --save shard-{}.json ::: 1 2 3")...)
	out, err := exec.Command("parallel", args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, command(sixPoints+"--json").stdout,
		command("merge --json shard-1.json shard-2.json shard-3.json").exits(t, 0).stdout)
}

func TestMergeRefusesEveryMix(t *testing.T) {
	old, err := filepath.Abs("testdata/sweep-format-1.json")
	require.NoError(t, err)
	inScratch(t)
	for name, flags := range map[string]string{"whole": "", "1": "--shard 1/2", "2": "--shard 2/2", "2-of-4": "--shard 2/4",
		"4-of-4": "--shard 4/4", "timed": "--shard 2/2 --timing-only"} {
		command(sixPoints+flags, "--save", name).exits(t, 0)
	}
	write(t, "rebuilt", strings.ReplaceAll(read(t, "2"), `"build": "`, `"build": "x`))
	write(t, "unknown", strings.ReplaceAll(read(t, "2"), `"build"`, `"other"`))
	write(t, "newer", strings.ReplaceAll(read(t, "2"), `"version": "`, `"version": "9`))
	write(t, "joined", read(t, "1")+read(t, "2"))
	for files, words := range map[string]string{
		"whole rebuilt": "whole is a whole result",
		"rebuilt whole": "whole is a whole result",
		"whole whole":   "whole is a whole result",
		"1 rebuilt":     "rebuilt is from another build",
		"1 unknown":     "unknown is from another build",
		"1 newer":       "newer is from another build",
		"1 timed":       "timed is from another sweep",
		"1 2 2":         "2 and 2 overlap",
		"1 2 4-of-4":    "2 and 4-of-4 overlap: both have point 4",
		"1 2-of-4":      "1 of 6 points are missing\n",
		"joined":        "more after its array",
	} {
		command("merge "+files).rejects(t, words)
	}
	command("merge 1", old).rejects(t, "is from another")
	assert.Equal(t, read(t, "whole"), command("merge --json 1 2-of-4 4-of-4").exits(t, 0).stdout)
}
