package faults_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels/maskedsoftmax"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// These are public bug reports and fixes, each reduced to a few lines. None of the reductions has run on a chip.
var reported = []pair{
	{name: "F1", main: buffersPassUB, setup: setup{gm: xy(8192, twice)}, kind: diag.Capacity,
		says: []string{`"acc" takes UB to 229376 of 196608 B, 32768 B over`, "2 x 32768 B", "at 65536", "1 x 98304 B", "310P"}},
	{name: "F2", main: nothingLeftForSoftMax, setup: setup{gm: []gmTensor{in[float32]("x", all(8192, 3)), out[float32]("y", all(8192, 1.0/1024))}},
		kind: diag.TmpTooSmall, says: []string{"288 B", "128 B", `"all"`}},
	{name: "F3", main: scalarReadsVectorResult, setup: setup{gm: xy(64, func(x float64) float64 { return x / 64 })},
		kind: diag.RacePipes, autoSyncCures: true,
		says: []string{`RAW on "m"[0,4)`, "GetValue on S", "WholeReduceMax on V", "barrier orders only V", "set and wait V_S"}},
	{name: "F4", main: instructionAfterFlag, setup: setup{gm: xy(256, twice)}, kind: diag.RacePipes,
		says: []string{`RAW on "t"[0,1024)`, "DataCopy on MTE3", "Abs on V", "only for the work before that Abs", "set and wait V_MTE3"}},
	{name: "F5a", main: shortConvolution, setup: convolution, kind: diag.RaceInPipe, autoSyncCures: true,
		also: []diag.Kind{diag.UninitEscapes}, says: []string{`RAW on "tmp"[0,512)`, "4 times", "PipeBarrier(PIPE_V)"}},
	{name: "F5b", main: shortConvolution, setup: convolution, kind: diag.UninitEscapes,
		also: []diag.Kind{diag.RaceInPipe}, says: []string{`of "y" depends on "ring"[0,256), which was never written`}},
	{name: "F6max", main: zeroPaddedSoftmax, setup: paddedRows, kind: diag.PaddingReduced, says: []string{"6 lanes", "2 times"}},
	{name: "F6sum", main: zeroPaddedSoftmax, setup: paddedRows, kind: diag.PaddingReduced, says: []string{"6 lanes", "2 times"}},
	{name: "F6unset", main: func(k *Core, fixed bool) { paddedSoftmax(k, fixed, math.Inf(-1)) }, setup: paddedRows,
		kind: diag.UninitEscapes, says: []string{`"rows"[520,544)`}},
	{name: "F7", main: droppedTail, setup: setup{gm: justY(all(48, 3))}, kind: diag.CopyLength,
		also: []diag.Kind{diag.OutputUnwritten}, says: []string{"asked for 48 B and moves 32 B", "use DataCopyPad", "4 times"}},
	{name: "F7gaps", main: droppedTail, setup: setup{gm: justY(all(48, 3))}, kind: diag.OutputUnwritten,
		also: []diag.Kind{diag.CopyLength}, says: []string{"elements 8 to 11", "every 12 elements", "64 B in 4"}},
	{name: "F8", main: handPackedTensors, setup: setup{gm: justY(all(8, 7))}, kind: diag.Misaligned,
		says: []string{"destination", `byte 16 of "small"`, "multiple of 32"}},
	{name: "F9", main: longTailStore, setup: setup{chip: atlas300, gm: []gmTensor{out[float32]("scale", all(100, 1))}},
		kind: diag.GMBounds, says: []string{`"scale"[256,512) of a 400 B tensor, 112 B past its end`}},
	{name: "F9cores", main: tailOverwritesNeighbour, setup: setup{chip: atlas300, blocks: 2, gm: justY(slices.Concat(all(40, 1), all(8, 0)))},
		kind: diag.RaceCores, also: []diag.Kind{diag.OutputUnwritten}, says: []string{`core0 and core1 both write "y"[80,96)`, "later wins"}},
	{name: "F10", main: strideOf256, setup: setup{gm: []gmTensor{in[Half]("x", ramp(256)), out[Half]("y", ramp(256))}},
		kind: diag.FieldOverflow, says: []string{"destination", "repeat stride", "256", "255", "act as 0"}},
	{name: "F10repeats", main: tooManyRepeats, setup: setup{gm: xy(16384, twice)}, kind: diag.FieldOverflow,
		says: []string{"repeat", "256", "255", "act as 0"}},
	{name: "F11", main: skippedFree(1, 0, 1), setup: setup{gm: justY(all(16, 1))}, kind: diag.QueueMisuse,
		says: []string{`AllocTensor on "out" can never succeed`, "allocated here, and is still queued"}},
	{name: "F11leak", main: skippedFree(1, 1, 0), setup: setup{gm: justY(all(16, 1))}, kind: diag.Leak,
		also: []diag.Kind{diag.FlagUnpaired}, says: []string{`"out", allocated here, is still queued`}},
	{name: "F12", main: nineInputs, setup: setup{gm: xy(64, func(x float64) float64 { return 9 * x })}, kind: diag.EventExhausted,
		says: []string{"the limit is 8", "held by in0", "held by in7", "several tensors in one"}},
	{name: "F13", main: forgottenAtomicReset, kind: diag.AtomicLeftOn, says: []string{"atomic add, switched on here, is still on"},
		setup: setup{gm: []gmTensor{inOut[float32]("y", all(64, 1), all(64, 3)), inOut[float32]("z", all(64, 1), all(64, 5))}}},
	{name: "F15", main: idleCoresReturn, setup: setup{blocks: 8, gm: justY(slices.Concat(all(40, 1), all(8, 0)))},
		kind: diag.BarrierMismatch, says: []string{"aiv0-4 will wait for ever in SyncAll", "aiv5-7 ended without reaching it"}},
	{name: "F16", main: oneScalarPerCore, setup: setup{blocks: 16, gm: []gmTensor{out[int32]("out", ramp(16))}},
		kind: diag.CacheLineShared, says: []string{"16 cores", `"out"[0,64)`, "writes back the whole line", "DataCopyPad"}},
}

// From tile-ai/tilelang-ascend issue 159.
func buffersPassUB(k *Core, fixed bool) {
	tile, pipe := choose(fixed, 4096, 8192), NewTPipe(k)
	inQueue := NewTQue[float32](pipe, "x", VECIN, 2, 4*tile)   // <- F1 note
	outQueue := NewTQue[float32](pipe, "y", VECOUT, 2, 4*tile) // <- F1 note
	acc := NewTBuf[float32](pipe, "acc", VECCALC, 12*tile)     // <- F1
	for offset := 0; offset < 8192; offset += tile {
		x := inQueue.AllocTensor()
		DataCopy(x, f32(k, "x").At(offset), tile)
		inQueue.EnQue(x)
		x, y := inQueue.DeQue(), outQueue.AllocTensor()
		Abs(acc.Get(), x, tile)
		k.PipeBarrier(PIPE_V)
		Add(y, acc.Get(), x, tile)
		inQueue.FreeTensor(x)
		outQueue.EnQue(y)
		DataCopy(f32(k, "y").At(offset), outQueue.DeQue(), tile)
		outQueue.FreeTensor(y)
		k.PipeBarrier(PIPE_V)
	}
}

func TestF1FitsA310P(t *testing.T) {
	s := setup{chip: atlas300, gm: xy(8192, twice)}
	s.launch(t, mode{}, sim.Options{}, func(k *Core) { buffersPassUB(k, false) }).assertCorrect(t, mode{})
}

// From tile-ai/tilelang-ascend issue 1523.
func nothingLeftForSoftMax(k *Core, fixed bool) {
	tile := NewTBuf[float32](NewTPipe(k), "all", VECCALC, 196352).Get() // <- F2 note
	DataCopy(tile, f32(k, "x"), 8*1024)
	k.SetWaitFlag(MTE2_V)
	p := SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: 8, SrcK: 1024}}
	if fixed {
		p.SharedTmpBuffer = ReinterpretCast[uint8](tile.At(9 * 1024))
	}
	SoftMax(tile, tile.At(8*1024), tile.At(8*1024+64), tile, SoftMaxTiling{}, p) // <- F2
	storeY(k, tile)
}

// From vllm-project/vllm-ascend PR 15181.
func scalarReadsVectorResult(k *Core, fixed bool) {
	pipe := NewTPipe(k)
	inQueue, m := NewTQue[float32](pipe, "x", VECIN, 1, 256), buffer[float32](pipe, "m", 8)
	x := inQueue.AllocTensor()
	DataCopy(x, f32(k, "x"), 64)
	inQueue.EnQue(x)
	x = inQueue.DeQue()
	WholeReduceMax(m, x, 64, ORDER_ONLY_VALUE) // <- F3 note
	k.PipeBarrier(PIPE_V)                      // <- F3 note
	if fixed {
		k.SetWaitFlag(V_S)
	}
	largest := m.GetValue(0) // <- F3
	Muls(x, x, Float(1).Div(largest), 64)
	storeY(k, x)
	inQueue.FreeTensor(x)
}

// From hicann/ops-nn commit a0bc12f0a.
func instructionAfterFlag(k *Core, fixed bool) {
	t := buffer[float32](NewTPipe(k), "t", 256)
	DataCopy(t, f32(k, "x"), 256)
	k.SetWaitFlag(MTE2_V)
	Muls(t, t, -2, 256)
	k.PipeBarrier(PIPE_ALL) // <- F4 note
	Abs(t, t, 256)          // <- F4 note
	if fixed {
		k.SetWaitFlag(V_MTE3)
	}
	DataCopy(f32(k, "y"), t, 256) // <- F4
}

var convolution = setup{chip: atlas300, gm: []gmTensor{
	in[Half]("x", all(3*128, 2)), in[float32]("w", slices.Concat(all(128, 0), all(3*128, 0.5))), out[float32]("y", all(128, 3))}}

// From vllm-project/vllm-ascend PR 9720.
func shortConvolution(k *Core, fixed bool) {
	const n = 128
	pipe := NewTPipe(k)
	ring, tmp, acc := buffer[Half](pipe, "ring", 4*n), buffer[float32](pipe, "tmp", n), buffer[float32](pipe, "acc", n)
	DataCopy(ring.At(n), Global[Half](k, "x"), 3*n)
	w := loaded[float32](k, pipe, "w")
	Duplicate(acc, 0, n)
	if fixed {
		Duplicate(ring, 0, n)
	}
	k.PipeBarrier(PIPE_V)
	for slot := range 4 {
		Cast(tmp, ring.At(slot*n), CAST_NONE, n) // <- F5a note, F5b note
		if fixed {
			k.PipeBarrier(PIPE_V)
		}
		MulAddDst(acc, tmp, w.At(slot*n), n) // <- F5a
		k.PipeBarrier(PIPE_V)
	}
	k.SetWaitFlag(V_MTE3)
	DataCopy(f32(k, "y"), acc, n) // <- F5b
}

var paddedRows = setup{gm: []gmTensor{in[float32]("x", all(260, 0)), out[float32]("y", all(260, 1.0/130))}}

// From tile-ai/tilelang-ascend PR 1480.
func zeroPaddedSoftmax(k *Core, fixed bool) { paddedSoftmax(k, true, choose(fixed, math.Inf(-1), 0)) }

func paddedSoftmax(k *Core, isPad bool, padding float64) {
	const pitch = 136
	pipe := NewTPipe(k)
	rows, m, work := buffer[float32](pipe, "rows", 2*pitch), buffer[float32](pipe, "m", 8), buffer[float32](pipe, "work", 64)
	bursts := DataCopyExtParams{BlockCount: 2, BlockLen: 130 * 4}
	pad := DataCopyPadExtParams{IsPad: isPad, RightPadding: 6, PaddingValue: Float(padding)}
	DataCopyPad(rows, f32(k, "x"), bursts, pad) // <- F6max note, F6sum note, F6unset note
	k.SetWaitFlag(MTE2_V)
	for r := range 2 {
		row := rows.At(r * pitch)
		ReduceMax(m, row, work, pitch) // <- F6max
		k.SetWaitFlag(V_S)
		Adds(row, row, Float(0).Sub(m.GetValue(0)), pitch)
		k.PipeBarrier(PIPE_V)
		Exp(row, row, pitch)
		k.PipeBarrier(PIPE_V)
		ReduceSum(m, row, work, pitch) // <- F6sum
		k.PipeBarrier(PIPE_ALL)
		Muls(row, row, Float(1).Div(m.GetValue(0)), pitch)
		k.PipeBarrier(PIPE_ALL)
	}
	DataCopyPad(f32(k, "y"), rows, bursts) // <- F6unset
}

func TestF6GivesTheWrongValueAndTheComparisonNamesIt(t *testing.T) {
	y := paddedRows.launch(t, mode{}, sim.Options{}, func(k *Core) { zeroPaddedSoftmax(k, false) }).tensors[1]
	simtest.Close(t, y, all(260, 1.0/136))
	want := tensor.Must(tensor.FromFloats(tensor.Float64, all(260, 1.0/130), y.Shape()...))
	comparison, err := tensor.Compare(y, want, tensor.DefaultTolerance(y.DType()))
	require.NoError(t, err)
	assert.False(t, comparison.OK())
	assert.Contains(t, fmt.Sprint(comparison), "[0]")
}

// From vllm-project/vllm-ascend PR 11940.
func droppedTail(k *Core, fixed bool) {
	outQueue := NewTQue[float32](NewTPipe(k), "out", VECOUT, 1, 48)
	for row := range 4 {
		y := outQueue.AllocTensor()
		Duplicate(y, 3, 12)
		outQueue.EnQue(y)
		if y = outQueue.DeQue(); fixed {
			DataCopyPad(f32(k, "y").At(12*row), y, DataCopyExtParams{BlockCount: 1, BlockLen: 48})
		} else {
			DataCopy(f32(k, "y").At(12*row), y, 12) // <- F7, F7gaps
		}
		outQueue.FreeTensor(y)
	}
}

// From vllm-project/vllm-ascend PR 6707.
func handPackedTensors(k *Core, fixed bool) {
	a := buffer[float32](NewTPipe(k), "small", 256)
	b := a.At(choose(fixed, 8, 4))
	Duplicate(b, 7, 8) // <- F8
	storeY(k, b)
}

// From hicann/ops-nn commit b3aeb54fe, as is the next.
func longTailStore(k *Core, fixed bool) {
	t := buffer[float32](NewTPipe(k), "t", 64)
	for offset := 0; offset < 100; offset += 64 {
		rows := min(64, 100-offset)
		Duplicate(t, 1, rows)
		k.SetWaitFlag(V_MTE3)
		DataCopy(f32(k, "scale").At(offset), t, choose(fixed, AlignUp(rows, 8), 64)) // <- F9
		k.SetWaitFlag(MTE3_V)
	}
}

func tailOverwritesNeighbour(k *Core, fixed bool) {
	share := choose(fixed, 24, 20)
	t, first := buffer[float32](NewTPipe(k), "t", 24), share*k.GetBlockIdx()
	Duplicate(t, 0, 24)
	k.PipeBarrier(PIPE_V)
	Duplicate(t, 1, min(share, 40-first))
	k.SetWaitFlag(V_MTE3)
	DataCopy(f32(k, "y").At(first), t, 24) // <- F9cores, F9cores note
}

// From hicann/ops-nn commit 8314e34ea.
func strideOf256(k *Core, fixed bool) {
	pipe := NewTPipe(k)
	src, dst := loaded[Half](k, pipe, "x"), buffer[Half](pipe, "dst", 16*512)
	if rows := (Repeat{Mask: 128, Times: 2, Dst: Stride(32, 256)}); fixed {
		Copy(dst, src, rows)
	} else {
		Muls(dst, src, 1, rows) // <- F10
	}
	k.SetWaitFlag(V_MTE3)
	DataCopy(Global[Half](k, "y"), dst, DataCopyParams{BlockCount: 16, BlockLen: 1, SrcGap: 31})
}

// From tile-ai/tilelang-ascend PR 1495.
func tooManyRepeats(k *Core, fixed bool) {
	x, times := loaded[float32](k, NewTPipe(k), "x"), choose(fixed, 128, 256)
	for offset := 0; offset < 16384; offset += 64 * times {
		Muls(x.At(offset), x.At(offset), 2, Repeat{Mask: 64, Times: times}) // <- F10repeats
	}
	storeY(k, x)
}

// From hicann/ops-nn commit d25bd9ac0.
func skippedFree(counts ...int) func(*Core, bool) {
	return func(k *Core, fixed bool) {
		outQueue, stored := NewTQue[float32](NewTPipe(k), "out", VECOUT, 1, 32), 0
		for _, count := range counts {
			y := outQueue.AllocTensor() // <- F11, F11 note, F11leak
			Duplicate(y, 1, 8)
			outQueue.EnQue(y)
			if count == 0 && !fixed {
				continue
			}
			DataCopy(f32(k, "y").At(8*stored), outQueue.DeQue(), 8*count)
			outQueue.FreeTensor(y)
			stored += count
		}
	}
}

// From the FAQ on AllocTensor failures in cannmirror/asc-devkit.
func nineInputs(k *Core, fixed bool) {
	pipe, perBuffer := NewTPipe(k), choose(fixed, 3, 1)
	var queues []TQue[float32]
	for i := range 9 / perBuffer {
		queues = append(queues, NewTQue[float32](pipe, fmt.Sprint("in", i), VECIN, 1, 256*perBuffer))
	}
	sum := buffer[float32](pipe, "sum", 64)
	for _, q := range queues {
		x := q.AllocTensor()
		for i := range perBuffer {
			DataCopy(x.At(64*i), f32(k, "x"), 64)
		}
		q.EnQue(x) // <- F12, F12 note
	}
	Duplicate(sum, 0, 64)
	for _, q := range queues {
		x := q.DeQue()
		for i := range perBuffer {
			k.PipeBarrier(PIPE_V)
			Add(sum, sum, x.At(64*i), 64)
		}
		q.FreeTensor(x)
	}
	storeY(k, sum)
}

// From hicann/ops-nn commit 11c0328dd.
func forgottenAtomicReset(k *Core, fixed bool) {
	t, batch := buffer[float32](NewTPipe(k), "t", 128), 2
	Duplicate(t, 2, 64)
	Duplicate(t.At(64), 5, 64)
	k.SetWaitFlag(V_MTE3)
	SetAtomicAdd[float32](k)     // <- F13
	DataCopy(f32(k, "y"), t, 64) // <- F13 note
	if batch == 1 || fixed {
		SetAtomicNone(k)
	}
	DataCopy(f32(k, "z"), t.At(64), 64) // <- F13 note
}

// From hicann/ops-nn commit 3684513c4.
func wrappingOffset(k *Core, fixed bool) {
	const elements = 256 * 256
	x, y, t := Global[Half](k, "x"), Global[Half](k, "y"), buffer[Half](NewTPipe(k), "t", elements)
	for batch := range uint32(x.GetSize() / elements) {
		offset := choose(fixed, int(batch)*elements, int(batch*elements))
		DataCopy(t, x.At(offset), elements) // <- F14width
		k.SetWaitFlag(MTE2_V)
		Muls(t, t, 2, elements)
		k.SetWaitFlag(V_MTE3)
		DataCopy(y.At(offset), t, elements) // <- F14
		k.SetWaitFlag(MTE3_MTE2)
	}
}

func TestF14(t *testing.T) {
	huge := func(m mode, fixed bool) []diag.Finding {
		x := tensor.Must(tensor.Placeholder(tensor.Float16, 65537, 1, 1, 256, 256))
		y := tensor.Must(tensor.Placeholder(tensor.Float16, x.Shape()...))
		kernel := sim.Kernel{BlockDim: 1, NoAutoSync: m.noAutoSync, Main: func(k *Core) { wrappingOffset(k, fixed) }}
		result, _ := simtest.Device(t, a2).Launch(t.Context(), kernel, []sim.Arg{sim.In("x", x), sim.Out("y", y)}, sim.Options{TimingOnly: true})
		require.NotNil(t, result)
		return result.Diagnostics
	}
	faulty := pair{name: "F14", kind: diag.OutputUnwritten, also: []diag.Kind{diag.OffsetWidth},
		says: []string{"elements 4294967296 to 4295032831", `"y"[0,131072) was written twice`}}
	fixed := pair{name: "F14width", kind: diag.OffsetWidth, says: []string{"64-bit offsets"}}
	faulty.assertFound(t, modes[2], huge(modes[2], false))
	fixed.assertFound(t, modes[3], huge(modes[3], true))

	twoBatches := setup{gm: []gmTensor{in[Half]("x", all(2<<16, 3)), out[Half]("y", all(2<<16, 6))}}
	twoBatches.launch(t, mode{}, sim.Options{}, func(k *Core) { wrappingOffset(k, true) }).assertCorrect(t, mode{})
}

// From hicann/ops-nn commit 8636fb4dd.
func idleCoresReturn(k *Core, fixed bool) {
	const rows = 5
	t, row := buffer[float32](NewTPipe(k), "t", 16), k.GetBlockIdx()
	if row >= rows && !fixed {
		return
	}
	Duplicate(t, 1, 8)
	Duplicate(t.At(8), 0, 8)
	k.SetWaitFlag(V_MTE3)
	if row < rows {
		DataCopy(f32(k, "y").At(8*row), t, 8)
	}
	k.SyncAll() // <- F15
	if row == 0 {
		DataCopy(f32(k, "y").At(8*rows), t.At(8), 8)
	}
}

// From hw-native-sys/PTOAS issue 915.
func oneScalarPerCore(k *Core, fixed bool) {
	index := k.GetBlockIdx()
	own := Global[int32](k, "out").At(index)
	if !fixed {
		own.SetValue(0, Int(index+1)) // <- F16
		DataCacheCleanAndInvalid(own, ENTIRE_DATA_CACHE)
		return
	}
	t := buffer[int32](NewTPipe(k), "t", 8)
	t.SetValue(0, Int(index+1))
	k.SetWaitFlag(S_MTE3)
	DataCopyPad(own, t, DataCopyExtParams{BlockCount: 1, BlockLen: 4})
}

// From hw-native-sys/PTOAS issue 117, as is the next.
func leavesCounterMode(k *Core, fixed bool) {
	t := NewLocalTensor[float32](k, "t", VECCALC, 0, 128)
	k.SetMaskCount() // <- F17left
	k.SetVectorMask(128)
	Add(t, t, t, Repeat{KeepMask: true, Times: 1})
	if fixed {
		k.SetMaskNorm()
		k.ResetMask()
	}
}

func inheritsMask(k *Core, fixed bool, extent Repeat) {
	t := NewLocalTensor[float32](k, "t", VECCALC, 0, 1024)
	if fixed {
		k.SetMaskNorm()
		k.ResetMask()
	}
	DataCopy(t, f32(k, "x"), 1024)
	k.SetWaitFlag(MTE2_V)
	Add(t, t, t, extent) // <- F17used
	storeY(k, t)
}

// The second of these is at fault only after the first, on the same device.
var maskLeak = []pair{
	{name: "F17left", kind: diag.StateLeak, says: []string{"put in counter mode here", "SetMaskNorm"}},
	{name: "F17used", setup: setup{gm: xy(1024, twice)}, kind: diag.StateLeak,
		says: []string{"never set", "an earlier kernel left the mask in counter mode"}},
}

func TestF17(t *testing.T) {
	left, used := maskLeak[0], maskLeak[1]
	for _, m := range modes {
		// The second form sets the lanes, but still relies on the mode.
		for _, extent := range []Repeat{{KeepMask: true, Times: 16}, {Mask: 64, Times: 16}} {
			both := func(fixed bool) (first, second run) {
				d := simtest.Device(t, a2)
				first = left.launchOn(t, d, m, sim.Options{}, func(k *Core) { leavesCounterMode(k, fixed) })
				return first, used.launchOn(t, d, m, sim.Options{}, func(k *Core) { inheritsMask(k, fixed, extent) })
			}
			first, second := both(false)
			left.assertFound(t, m, first.Diagnostics)
			used.assertFound(t, m, second.Diagnostics)
			first, second = both(true)
			first.assertCorrect(t, m)
			second.assertCorrect(t, m)
		}
	}
}

// From hicann/ops-nn commits f2cf0506a and 272045840, whose tilings let the UB budget wrap.
func TestF18(t *testing.T) {
	rowsOf := func(n int) sim.Job {
		x := tensor.Must(tensor.Placeholder(tensor.Float32, 1, 1, 2, n))
		return sim.Job{Call: sim.Call{Tensors: map[string]*tensor.Tensor{"x": x}}}
	}
	op := maskedsoftmax.Operator()
	job := rowsOf(65536)
	report, err := op.Run(t.Context(), simtest.Device(t, a2), job)
	require.NoError(t, err)
	assert.Zero(t, report.Instructions, "it is refused before the launch")
	pair{kind: diag.TilingInfeasible, noLine: true, says: []string{"65536 needs at least", "there are 196352 B", "bias"}}.
		assertFound(t, modes[1], report.Diagnostics)

	// The row that the finding calls the longest is so.
	remedy := strings.Fields(report.Diagnostics[0].Remedy)
	longest, err := strconv.Atoi(remedy[len(remedy)-1])
	require.NoError(t, err)
	simtest.Run(t, op, rowsOf(longest), a2)
	report, err = op.Run(t.Context(), simtest.Device(t, a2), rowsOf(longest+1))
	require.NoError(t, err)
	assert.Equal(t, []diag.Kind{diag.TilingInfeasible}, kindsOf(report.Diagnostics))

	// Launched all the same, as the wrapped budget had it, the shape overflows at a line of the kernel.
	job.PastLimits = true
	report, err = op.Run(t.Context(), simtest.Device(t, a2), job)
	require.NoError(t, err)
	require.Equal(t, []diag.Kind{diag.Capacity}, kindsOf(report.Diagnostics))
	assert.Contains(t, report.Diagnostics[0].At, "kernel.go:")
}
