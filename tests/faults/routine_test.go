package faults_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

const loopRounds, loopTile = 6, 64

// Without values, the checks take a short way with an instruction that is routine. The search for dead stores needs every
// instruction, so a run with that kind on takes the long way, and must otherwise be the same.
func requireBothWaysAgree(t *testing.T, d *sim.Device, m mode, what string, main func(*Core)) run {
	t.Helper()
	s := setup{gm: []gmTensor{in[float32]("x", ramp(loopRounds*loopTile)), in[int32]("index", ramp(loopTile)),
		inOut[float32]("y", all(loopRounds*loopTile, 0), nil)}}
	short := s.launchOn(t, d, m, sim.Options{}, main)
	long := s.launchOn(t, d, m, sim.Options{Checks: diag.Checks{Enable: []diag.Kind{diag.DeadStore}}}, main)
	long.Diagnostics = slices.DeleteFunc(long.Diagnostics, func(f diag.Finding) bool { return f.Kind == diag.DeadStore })
	require.Equal(t, rendered(long.Diagnostics), rendered(short.Diagnostics), what)
	require.Equal(t, long.Notes, short.Notes, what)
	require.Equal(t, long.Cycles, short.Cycles, what)
	return short
}

// In each case one instruction is routine for some rounds, and then its source or its scalar changes.
func TestWhatEndsARoutine(t *testing.T) {
	type operands struct {
		dst, src, junk LocalTensor[int32]
		scalar         Scalar
	}
	index := func(k *Core, o *operands) { DataCopy(o.src, Global[int32](k, "index"), loopTile) }
	branch := func(_ *Core, o *operands) { o.dst.GetValue(0).Int() }
	scale := func(_ *Core, o *operands) { Muls(o.dst, o.src, o.scalar, loopTile) }
	move := func(_ *Core, o *operands) { DataCopy(o.dst, o.src, loopTile) }
	nothing := func(*Core, *operands) {}
	store := func(k *Core, o *operands) { DataCopy(ReinterpretGlobal[int32](f32(k, "y")), o.dst, loopTile) }
	for name, c := range map[string]struct {
		before, use, change, after func(*Core, *operands)
		finds                      []diag.Kind
	}{
		"a source that is known": {nothing, move, index, branch, nil},
		"a scalar that is known": {index, scale, func(_ *Core, o *operands) { o.scalar = Scalar{} }, branch, nil},
		"a scalar that was never written": {nothing, scale, func(_ *Core, o *operands) { o.scalar = o.junk.GetValue(0) }, store,
			[]diag.Kind{diag.UninitEscapes}},
		"a source of zeros": {nothing, move, func(_ *Core, o *operands) {
			Duplicate(ReinterpretCast[float32](o.src), 0, loopTile)
		}, func(k *Core, o *operands) { store(k, o); store(k, o) }, nil},
	} {
		r := requireBothWaysAgree(t, simtest.Device(t, a2), mode{timingOnly: true}, name, func(k *Core) {
			pipe := NewTPipe(k)
			o := &operands{dst: buffer[int32](pipe, "dst", loopTile), src: buffer[int32](pipe, "src", loopTile), junk: buffer[int32](pipe, "junk", loopTile)}
			DataCopy(ReinterpretCast[float32](o.src), f32(k, "x"), loopTile)
			o.scalar = o.src.GetValue(0)
			for _, step := range []func(*Core, *operands){c.before, nothing, nothing, c.change} {
				k.PipeBarrier(PIPE_ALL)
				step(k, o)
				k.PipeBarrier(PIPE_ALL)
				c.use(k, o)
			}
			k.PipeBarrier(PIPE_ALL)
			c.after(k, o)
		})
		assert.Equal(t, c.finds, kindsOf(r.Diagnostics), name)
	}
}

func TestRoutineHidesNothingInRandomLoops(t *testing.T) {
	d, found := simtest.Device(t, a2), map[diag.Kind]bool{}
	for seed := range uint64(600) {
		m := mode{noAutoSync: seed%3 == 0, timingOnly: true}
		for _, f := range requireBothWaysAgree(t, d, m, fmt.Sprint("seed ", seed), func(k *Core) { randomLoop(k, seed) }).Diagnostics {
			found[f.Kind] = true
		}
	}
	for _, kind := range []diag.Kind{diag.UninitEscapes, diag.NotOwned, diag.GMBounds, diag.LocalBounds, diag.RacePipes, diag.RaceInPipe} {
		assert.True(t, found[kind], kind)
	}
}

// A loop makes the calls of a random kernel. Its tensors may change from round to round.
type loop struct {
	k       *Core
	tensors [4]LocalTensor[float32]
	bits    LocalTensor[uint8]
	round   int
	scalar  Scalar
	queue   TQue[float32]
	freed   bool
}

// randomLoop repeats a few calls, and makes some others in one round only.
func randomLoop(k *Core, seed uint64) {
	rng, pipe := rand.New(rand.NewPCG(seed, 7)), NewTPipe(k)
	l := &loop{k: k, queue: NewTQue[float32](pipe, "queued", VECIN, 1, 4*loopTile)}
	l.tensors = [...]LocalTensor[float32]{l.queue.AllocTensor(), buffer[float32](pipe, "a", loopTile),
		buffer[float32](pipe, "b", loopTile), buffer[float32](pipe, "junk", loopTile)}
	for _, t := range l.tensors[:3] {
		DataCopy(t, f32(k, "x"), loopTile)
	}
	k.PipeBarrier(PIPE_ALL)
	l.scalar, l.bits = l.tensors[1].GetValue(0), buffer[uint8](pipe, "bits", 32)
	Compare(l.bits, l.tensors[1], l.tensors[2], LT, loopTile)

	const usual, all = 8, 18 // kinds of call
	var rounds [loopRounds][]func()
	for range 2 + rng.IntN(5) {
		call := l.call(rng.IntN(usual), rng.IntN(3), rng.IntN(3))
		for i := range rounds {
			rounds[i] = append(rounds[i], call)
		}
	}
	for range rng.IntN(5) {
		calls := &rounds[rng.IntN(loopRounds)]
		*calls = slices.Insert(*calls, rng.IntN(len(*calls)+1), l.call(rng.IntN(all), rng.IntN(3), rng.IntN(4)))
	}
	barriers := seed%2 == 0
	for _, calls := range rounds {
		for _, call := range calls {
			if call(); barriers {
				k.PipeBarrier(PIPE_ALL)
			}
		}
		l.round++
	}
	if !l.freed {
		l.queue.FreeTensor(l.tensors[0])
	}
}

func (l *loop) call(kind, to, from int) func() {
	k, dst, src := l.k, &l.tensors[to], &l.tensors[from]
	return []func(){
		func() { DataCopy(*dst, f32(k, "x").At(l.round*loopTile), loopTile) },
		func() { DataCopy(f32(k, "y").At(l.round%loopRounds*loopTile), *src, loopTile) },
		func() { Abs(*dst, *src, loopTile) },
		func() { Muls(*dst, *src, l.scalar, loopTile) },
		func() { k.SetWaitFlag([]HardEvent{MTE2_V, V_MTE3, V_MTE2, MTE3_V}[(to+2*from)%4]) },
		func() { Add(*dst, *src, l.tensors[2], loopTile) },
		func() { Compare(l.bits, *src, l.tensors[2], LT, loopTile) },
		func() { Select(*dst, l.bits, *src, l.tensors[2], VSEL_CMPMASK_SPR, loopTile) },

		func() { Abs(*dst, l.tensors[3], loopTile) },
		func() { Abs(dst.At(loopTile-8), l.tensors[3], 4) },
		func() { l.scalar = src.GetValue(1) },
		func() { l.scalar = Scalar{} },
		func() { Duplicate(*dst, 0, loopTile) },
		func() { DataCopy(ReinterpretCast[int32](*dst), Global[int32](k, "index"), loopTile) },
		func() { ReinterpretCast[int32](*src).GetValue(0).Int() },
		func() { l.round++ }, // so the last load passes the end of x
		func() { l.tensors[1] = NewLocalTensor[float32](k, "short", VECCALC, 4*loopTile, loopTile/2) },
		func() {
			if !l.freed {
				l.queue.FreeTensor(l.tensors[0])
			}
			l.freed = true
		},
	}[kind]
}
