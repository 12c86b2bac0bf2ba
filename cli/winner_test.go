package cli_test

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// fourTiles gets faster from each point to the next.
const fourTiles = "sweep scale --cores 2 --tune tile=256,512,1024,2048 "

// wrongAt is scale, but gives wrong values with some tiles.
func wrongAt(tiles ...int) *sim.Operator {
	op := scale()
	op.Tiling = func(c *sim.TilingContext) (sim.Plan, error) {
		for _, tile := range tiles {
			if c.Tune["tile"] == tile {
				c.Tune["quirk"] = quirkWrong
			}
		}
		return tileScale(c, "y")
	}
	return op
}

func commandOf(op *sim.Operator, line string) outcome {
	return runIn(context.Background(), []*sim.Operator{op}, strings.Fields(line)...)
}

func TestWrongKernelDoesNotWin(t *testing.T) {
	inScratch(t)
	for _, flags := range []string{"", "--with-values"} {
		points := decode[[]sweep.Point](t, commandOf(wrongAt(1024, 2048), fourTiles+"--json "+flags).exits(t, 0))
		var got []string
		for _, p := range points {
			got = append(got, fmt.Sprint(p.Tune["tile"], p.Rank, p.Verified, strings.Contains(p.Failure, "against the reference")))
		}
		assert.Equal(t, []string{"512 1 true false", "256 2 false false", "1024 0 false true", "2048 0 false true"}, got)
	}
	assert.Contains(t, commandOf(wrongAt(256, 512, 1024, 2048), fourTiles).exits(t, 1).stdout, "0 passed, 4 failed")
}

func TestEveryFormSaysWhetherTheWinnerIsVerified(t *testing.T) {
	inScratch(t)
	bare, vast := scale(), scale()
	bare.Reference = nil
	vast.Reference = func(*sim.Call) []sim.Expected {
		tensor.Must(tensor.New(tensor.Float64, tensor.MaxElements))
		return nil
	}
	save(t, "x.npy", counting(tensor.Float16, 1, 1))
	save(t, "y.npy", counting(tensor.Float16, 2, 2))
	for _, c := range []struct {
		op           *sim.Operator
		flags, words string
	}{
		{scale(), "", "The winner is verified against the reference; the values of the others were not compared."},
		{scale(), "--verify", "Every ranked point is verified against the reference."},
		{bare, "--input x=x.npy --expect y=y.npy", "Every ranked point is verified against the expected values."},
		{scale(), "--timing-only", "The winner is unverified: the sweep is timing-only."},
		{bare, "", "The winner is unverified: scale has no reference."},
		{vast, "", "not enough host memory"},
	} {
		screen := commandOf(c.op, fourTiles+"--save s.json --csv s.csv --html s.html "+c.flags).exits(t, 0).stdout
		verified := strings.Contains(c.words, " verified")
		assert.Contains(t, screen, "4 passed, 0 failed\n")
		assert.Contains(t, screen, c.words)
		assert.Equal(t, !verified, strings.Contains(screen, "winner is unverified"), screen)
		assert.Contains(t, read(t, "s.html"), c.words)
		assert.Regexp(t, fmt.Sprintf(`,verified,unverified,not_run,.*\n1,.*,,%t,`, verified), read(t, "s.csv"))
		assert.Equal(t, screen, command("merge s.json").stdout)
	}
}

func TestShardsNameTheWinnerOfTheWholeSweep(t *testing.T) {
	inScratch(t)
	for _, wrong := range [][]int{{}, {2048}, {1024}, {1024, 2048}, {512, 2048}, {512, 1024, 2048}} {
		op := wrongAt(wrong...)
		whole := decode[[]sweep.Point](t, commandOf(op, fourTiles+"--json"))
		for shards := 2; shards <= 4; shards++ {
			merge := "merge --json"
			for i := 1; i <= shards; i++ {
				commandOf(op, fmt.Sprintf("%s --shard %d/%d --save %[2]d.json", fourTiles, i, shards)).exits(t, 0)
				merge += fmt.Sprintf(" %d.json", i)
			}
			merged := decode[[]sweep.Point](t, command(merge).exits(t, 0))
			assert.Equal(t, whole[0], merged[0], wrong)
			assert.True(t, merged[0].Verified)
			if shards == 4 { // then each point was a winner, and what proved wrong is not ranked again
				assert.Len(t, sweep.Failed(merged), len(wrong))
			}
		}
	}
}

func TestVerdictsOutlastAnInterruption(t *testing.T) {
	inScratch(t)
	whole := commandOf(wrongAt(2048), fourTiles+"--json").stdout
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var references atomic.Int32
	op := wrongAt(2048)
	op.Reference = func(c *sim.Call) []sim.Expected {
		if references.Add(1) == 2 {
			cancel()
		}
		return scaled(c, "y")
	}
	const call = fourTiles + "--checkpoint kept.jsonl "
	assert.Contains(t, runIn(ctx, []*sim.Operator{op}, strings.Fields(call)...).exits(t, 130).stdout, "winner is unverified")
	for range 2 {
		o := commandOf(op, call+"--json").exits(t, 0)
		assert.Equal(t, whole, o.stdout)
		assert.Contains(t, o.stderr, "4 finished points")
		assert.EqualValues(t, 3, references.Load(), "only the interrupted one is done again")
	}
}

// shortOfMemory is scale, but the host refuses the largest tile its input that many times.
func shortOfMemory(times int32) *sim.Operator {
	var refusals atomic.Int32
	op := scale()
	op.Inputs[0].Generate = func(c *sim.Call, x *tensor.Tensor, seed uint64) (*tensor.Tensor, error) {
		if c.Tune["tile"] == 2048 && refusals.Add(1) <= times {
			return tensor.New(tensor.Float64, tensor.MaxElements)
		}
		return tensor.Random(x.DType(), seed, -2, 2, x.Shape()...)
	}
	return op
}

func TestPointThatTheHostCannotRunIsNoFailedDesign(t *testing.T) {
	inScratch(t)
	const call = fourTiles + "--verify --jobs 2 "
	o := commandOf(shortOfMemory(2), call+"--save s.json --csv s.csv --html s.html").exits(t, 2)
	assert.Contains(t, o.stdout, "3 passed, 0 failed, 1 not run: the sweep is incomplete")
	assert.Regexp(t, `1 +1024 .* best so far`, o.stdout)
	assert.Contains(t, o.stderr, "incomplete, since the host could not run 1 of 4 points")
	assert.Contains(t, read(t, "s.html"), "The sweep is incomplete")
	assert.Regexp(t, `not enough host memory.*,true,,,\n$`, read(t, "s.csv"))
	assert.Equal(t, o, command("merge s.json"))

	o = commandOf(scale(), call).exits(t, 0)
	assert.Contains(t, o.stderr, "going on from 3 finished points")
	assert.Regexp(t, `1 +2048 .* best,`, o.stdout)
	assert.Equal(t, o.stdout, commandOf(shortOfMemory(1), call).exits(t, 0).stdout, "it gets a turn alone")
	commandOf(shortOfMemory(2), call+"--shard 2/2").exits(t, 2)
}

func TestLargePointsTakeTurnsUnderAnAddressSpaceLimit(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("it needs ulimit -v, and over a GiB")
	}
	program := testProgram(t)
	inScratch(t)
	limited := func(line string) ([]byte, error) {
		return exec.Command("sh", "-c", `ulimit -v 4194304 && exec "$0" `+line, program).CombinedOutput()
	}
	if _, err := limited("--version"); err != nil {
		t.Skip("this build needs more address space, as the race detector does")
	}
	out, err := limited("sweep scale --shape x=65536x1024 --tune tile=4096,8192,16384 --verify --jobs 3")
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "3 passed, 0 failed\n")
}
