package faults_test

import (
	"math"
	"slices"
	"testing"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
)

type correct struct {
	name string
	setup
	main func(*Core)
}

// Shipping kernels do all of these, so none may give a finding.
var harmless = []correct{
	{"Brcb reads eight values for three rows", setup{gm: []gmTensor{in[float32]("x", ramp(24)),
		out[float32]("y", slices.Concat(all(8, 8), all(8, 16), all(8, 24)))}}, func(k *Core) {
		pipe := NewTPipe(k)
		x, largest, wide := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "max", 8), buffer[float32](pipe, "wide", 64)
		BlockReduceMax(largest, x, 24)
		k.PipeBarrier(PIPE_V)
		Brcb(wide, largest, 1, Strides{})
		storeY(k, wide)
	}},
	{"a mask of one byte is combined in a lane of two", setup{gm: xy(8, same)}, func(k *Core) {
		pipe := NewTPipe(k)
		x, lanes := loaded[float32](k, pipe, "x"), buffer[uint16](pipe, "mask", 16)
		mask := ReinterpretCast[uint8](lanes)
		mask.SetValue(0, Int(0xff))
		k.SetWaitFlag(S_V)
		And(lanes, lanes, lanes, 1)
		k.PipeBarrier(PIPE_V)
		SelectScalar(x, mask, x, 0, 8)
		storeY(k, x)
	}},
	{"a lone repeat has a stride that no field holds", setup{gm: xy(8, twice)}, func(k *Core) {
		x := loaded[float32](k, NewTPipe(k), "x")
		Add(x, x, x, Repeat{Mask: 8, Times: 1, Dst: Stride(1, 256)})
		storeY(k, x)
	}},
	{"never-written lanes are computed on", setup{gm: xy(8, twice)}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 64)
		DataCopy(t, f32(k, "x"), 8)
		k.SetWaitFlag(MTE2_V)
		Add(t, t, t, 64)
		storeY(k, t)
	}},
	{"padding is computed on, and becomes Inf", setup{gm: xy(5, func(x float64) float64 { return math.Log(x) })}, func(k *Core) {
		t, row := buffer[float32](NewTPipe(k), "t", 8), DataCopyExtParams{BlockCount: 1, BlockLen: 20}
		DataCopyPad(t, f32(k, "x"), row, DataCopyPadExtParams{IsPad: true, RightPadding: 3})
		k.SetWaitFlag(MTE2_V)
		Ln(t, t, 8)
		k.SetWaitFlag(V_MTE3)
		DataCopyPad(f32(k, "y"), t, row)
	}},
	{"zero padding is squared and summed", setup{gm: []gmTensor{in[float32]("x", ramp(5)), out[float32]("y", all(1, 55))}}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 8)
		DataCopyPad(t, f32(k, "x"), DataCopyExtParams{BlockCount: 1, BlockLen: 20}, DataCopyPadExtParams{IsPad: true, RightPadding: 3})
		k.SetWaitFlag(MTE2_V)
		Mul(t, t, t, 8)
		k.PipeBarrier(PIPE_V)
		WholeReduceSum(t, t, 8)
		k.SetWaitFlag(V_MTE3)
		DataCopyPad(f32(k, "y"), t, DataCopyExtParams{BlockCount: 1, BlockLen: 4})
	}},
	{"Select drops never-written lanes", setup{gm: xy(64, func(x float64) float64 { return min(x, 9) })}, func(k *Core) {
		pipe := NewTPipe(k)
		x, t, small := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "t", 64), buffer[uint8](pipe, "small", 32)
		Abs(t, x, 8)
		CompareScalar(small, x, 9, LT, 64)
		k.PipeBarrier(PIPE_V)
		SelectScalar(t, small, t, 9, 64)
		storeY(k, t)
	}},
	{"never-written rows of a fractal are multiplied", setup{on: sim.CubeKernel,
		gm: []gmTensor{cubeSetup.gm[0], out[float32]("y", all(3*16, 4))}}, func(k *Core) {
		l1, a, b, c := cubeBuffers(k)
		DataCopy(l1, Global[Half](k, "x"), 3*16)
		LoadData(b, Global[Half](k, "x"), LoadDataParams{RepeatTimes: 1})
		k.SetWaitFlag(MTE2_MTE1)
		LoadData(a, l1, LoadDataParams{RepeatTimes: 1})
		k.SetWaitFlag(MTE1_M)
		Mmad(c, a, b, squareOnce)
		k.SetWaitFlag(M_FIX)
		Fixpipe(f32(k, "y"), c, FixpipeParams{NSize: 16, MSize: 3, SrcStride: 16, DstStride: 16})
	}},
	{"Exp overflows on the way to a sigmoid", setup{gm: xy(128, func(x float64) float64 { return x / (1 + math.Exp(x)) })}, func(k *Core) {
		pipe := NewTPipe(k)
		x, t := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "t", 128)
		Exp(t, x, 128)
		k.PipeBarrier(PIPE_V)
		Adds(t, t, 1, 128)
		k.PipeBarrier(PIPE_V)
		Div(t, x, t, 128)
		storeY(k, t)
	}},
	{"V writes a VECIN buffer, which is freed unread with no EnQue", setup{gm: xy(64, same)}, func(k *Core) {
		q := inQueue(k, 1)
		for range 3 {
			t := q.AllocTensor()
			Duplicate(t, 1, 64)
			k.PipeBarrier(PIPE_V)
			q.FreeTensor(t)
		}
		t := q.AllocTensor()
		DataCopy(t, f32(k, "x"), 64)
		q.EnQue(t)
		storeY(k, q.DeQue())
		q.FreeTensor(t)
	}},
	{"V overwrites what V only read", setup{gm: xy(64, twice)}, func(k *Core) {
		pipe := NewTPipe(k)
		x, y := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "y", 64)
		Add(y, x, x, 64)
		Duplicate(x, 0, 64)
		storeY(k, y)
	}},
	{"V needs no barrier on 310B", setup{chip: "310B1", gm: xy(64, twice)}, func(k *Core) {
		x := loaded[float32](k, NewTPipe(k), "x")
		Muls(x, x, -2, 64)
		Abs(x, x, 64)
		storeY(k, x)
	}},
	{"operations and reductions run in place", setup{gm: []gmTensor{in[float32]("x", all(1024, 1)), out[float32]("y", all(8, 256))}}, func(k *Core) {
		x := loaded[float32](k, NewTPipe(k), "x")
		Add(x, x, x, 1024)
		k.PipeBarrier(PIPE_V)
		Add(x, x, x.At(512), 512)
		k.PipeBarrier(PIPE_V)
		WholeReduceSum(x, x, 512)
		storeY(k, x)
	}},
	{"Gather's result and a load share a buffer with its source", setup{gm: xy(8, same)}, func(k *Core) {
		pipe := NewTPipe(k)
		t, offsets := buffer[float32](pipe, "t", 24), buffer[int32](pipe, "offsets", 8)
		DataCopy(t, f32(k, "x"), 8)
		k.SetWaitFlag(MTE2_V)
		DataCopy(t.At(16), f32(k, "x"), 8)
		CreateVecIndex(offsets, 0, 8)
		k.PipeBarrier(PIPE_V)
		Muls(offsets, offsets, 4, 8)
		k.PipeBarrier(PIPE_V)
		Gather(t.At(8), t, ReinterpretCast[uint32](offsets), 0, 8)
		storeY(k, t.At(8))
	}},
	{"atomic stores overlap, within a core and between cores", setup{blocks: 4,
		gm: []gmTensor{inOut[float32]("y", all(8, 0), all(8, 12))}}, func(k *Core) {
		t := ones(k, NewTPipe(k))
		SetAtomicAdd[float32](k)
		for range 3 {
			DataCopy(f32(k, "y"), t, 8)
		}
		SetAtomicNone(k)
	}},
	{"counts are 0", setup{gm: xy(8, same)}, func(k *Core) {
		x := loaded[float32](k, NewTPipe(k), "x")
		DataCopy(x, f32(k, "x").At(8), 0)
		Add(x, x, x, 0)
		DataCopyPad(f32(k, "y"), x, DataCopyExtParams{BlockCount: 1, BlockLen: 0})
		storeY(k, x)
	}},
	{"the kernel ends with a partial mask, a TBuf and a freed tensor's flag", setup{}, func(k *Core) {
		pipe := NewTPipe(k)
		q := NewTQue[float32](pipe, "out", VECOUT, 2, 256)
		q.FreeTensor(q.AllocTensor())
		Duplicate(buffer[float32](pipe, "t", 64), 0, Repeat{Mask: 5, Times: 1})
	}},
	{"UB is full to the tiling size, over the library's scratch", setup{}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "all", 196352/4)
		Duplicate(t, 0, t.GetSize())
	}},
	{"SoftMax's own scratch passes the tiling size", setup{gm: []gmTensor{in[float32]("x", all(64, 3)), out[float32]("y", all(64, 1.0/64))}}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "all", (196352+128-288)/4)
		DataCopy(t, f32(k, "x"), 64)
		k.SetWaitFlag(MTE2_V)
		SoftMax(t, t.At(64), t.At(72), t, SoftMaxTiling{}, SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: 1, SrcK: 64}})
		storeY(k, t)
	}},
	{"whole blocks pass the ends of GM tensors", setup{chip: atlas300, gm: xy(100, twice)}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 104)
		DataCopy(t, f32(k, "x"), 104)
		k.SetWaitFlag(MTE2_V)
		Add(t, t, t, 104)
		k.SetWaitFlag(V_MTE3)
		DataCopy(f32(k, "y"), t, 104)
	}},
	{"order passes through a pipe with no work", setup{gm: xy(64, same)}, func(k *Core) {
		storeY(k, loaded[float32](k, NewTPipe(k), "x"))
	}},
	{"a scalar read precedes what is issued after it", setup{gm: justY(all(8, 3))}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 8)
		Duplicate(t, 2, 8)
		k.SetWaitFlag(V_S)
		Duplicate(t, t.GetValue(0).Add(Int(1)), 8)
		storeY(k, t)
	}},
	{"the scalar unit reads back its own store", setup{gm: justY(ramp(2))}, func(k *Core) {
		y := f32(k, "y")
		y.SetValue(0, Int(1))
		y.SetValue(1, y.GetValue(0).Add(Int(1)))
	}},
	{"cores take turns at one cache line", setup{blocks: 4, gm: justY(ramp(4))}, func(k *Core) {
		for turn := range 4 {
			if turn == k.GetBlockIdx() {
				f32(k, "y").SetValue(turn, Int(turn+1))
				DataCacheCleanAndInvalid(f32(k, "y"), SINGLE_CACHE_LINE)
			}
			k.SyncAll()
		}
	}},
}

func TestSilence(t *testing.T) {
	for _, kernel := range slices.Concat(harmless, harmlessInGM, harmlessStores, harmlessPolls) {
		t.Run(kernel.name, func(t *testing.T) {
			for _, m := range modes {
				kernel.launch(t, m, sim.Options{}, kernel.main).assertCorrect(t, m)
			}
		})
	}
}
