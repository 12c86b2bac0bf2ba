package faults_test

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// Faults of sizes, addresses and arguments.
var ofSpace = []pair{
	{name: "accessPastUB", kind: diag.Capacity, says: []string{"takes UB to 196864 of 196608 B, 256 B over"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			Duplicate(t.At(choose(fixed, 0, 196608/4)), 0, 64) // <- accessPastUB
		}},
	{name: "pastL0A", setup: setup{on: sim.CubeKernel}, kind: diag.Capacity, says: []string{"takes L0A to 131072 of 65536 B"},
		main: func(k *Core, fixed bool) {
			NewTQue[Half](NewTPipe(k), "a", A2, 2, choose(fixed, 32768, 65536)) // <- pastL0A
		}},
	{name: "pastTilingSize", kind: diag.PastTilingSize, says: []string{"256 B past the 196352 B"},
		main: func(k *Core, fixed bool) {
			NewTBuf[float32](NewTPipe(k), "all", VECCALC, choose(fixed, 196352, 196608)) // <- pastTilingSize
		}},
	{name: "selectScratch", setup: setup{gm: xy(64, func(x float64) float64 { return min(x, 9) })}, kind: diag.ScratchClobber,
		says: []string{"UB[188416,196608)", `"rest"`, "below byte 188416"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x, small := loaded[float32](k, pipe, "x"), buffer[uint8](pipe, "small", 32)
			rest := NewTBuf[float32](pipe, "rest", VECCALC, 196352-288).Get() // <- selectScratch note
			Duplicate(rest.At((choose(fixed, 188416-256, 188416)-288)/4), 0, 64)
			CompareScalar(small, x, 9, LT, 64)
			k.PipeBarrier(PIPE_V)
			SelectScalar(x, small, x, 9, 64) // <- selectScratch
			storeY(k, x)
		}},
	{name: "brcbScratch", setup: setup{chip: atlas300}, kind: diag.ScratchClobber, says: []string{"Brcb", "8192 B of"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "all", 262144/4)
			Brcb(t.At(8), t, 1, Strides{}) // <- brcbScratch
			Duplicate(t.At(choose(fixed, 1024, 253952/4)), 0, 2048)
		}},
	{name: "longRepeat", kind: diag.LocalBounds, says: []string{`Duplicate writes "t"[0,768), but the buffer has 512 B`},
		main: func(k *Core, fixed bool) {
			t := NewTBuf[float32](NewTPipe(k), "t", VECCALC, 512).Get()                       // <- longRepeat note
			Duplicate(t, 0, Repeat{Mask: 64, Times: 2, Dst: Stride(1, choose(fixed, 8, 16))}) // <- longRepeat
		}},
	{name: "intoOtherHalf", setup: setup{gm: []gmTensor{in[float32]("x", ramp(128))}}, kind: diag.LocalBounds,
		says: []string{`"in#0"[0,288), but the buffer has 256 B`},
		main: func(k *Core, fixed bool) {
			q := NewTQue[float32](NewTPipe(k), "in", VECIN, 2, 256)
			x := q.AllocTensor()
			DataCopy(x, f32(k, "x"), choose(fixed, 64, 72)) // <- intoOtherHalf
			q.FreeTensor(x)
		}},
	{name: "gapPastEnd", setup: setup{gm: []gmTensor{in[float32]("x", ramp(64))}}, kind: diag.GMBounds,
		says: []string{`reads "x"[0,320) of a 256 B tensor, 64 B past its end`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			DataCopy(t, f32(k, "x"), DataCopyParams{BlockCount: 4, BlockLen: 1, SrcGap: choose(fixed, 1, 2)}) // <- gapPastEnd
		}},
	{name: "negativeIndex", setup: setup{gm: []gmTensor{in[int32]("index", []float64{-1}), in[float32]("table", ramp(64))}},
		kind: diag.GMBounds, says: []string{`"table"[-32,0)`, "32 B before its start"},
		main: func(k *Core, fixed bool) {
			t, row := buffer[float32](NewTPipe(k), "t", 8), Global[int32](k, "index").GetValue(0).Int()
			DataCopy(t, f32(k, "table").At(8*choose(fixed, row+8, row)), 8) // <- negativeIndex
		}},
	{name: "oddRow", setup: setup{gm: []gmTensor{in[float32]("x", ramp(8))}}, kind: diag.Misaligned, says: []string{`byte 48 of "t"`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			DataCopy(t.At(choose(fixed, 16, 12)), f32(k, "x"), 8) // <- oddRow
		}},
	{name: "wideMask", kind: diag.Parameter, severity: diag.Warning, says: []string{"mask", "129", "128"},
		main: func(k *Core, fixed bool) {
			t := buffer[Half](NewTPipe(k), "t", 256)
			Duplicate(t, 0, Repeat{Mask: choose(fixed, 128, 129), Times: 1}) // <- wideMask
		}},
	{name: "noTimes", kind: diag.ZeroField, says: []string{"Repeat.Times is 0", "does nothing"},
		main: func(k *Core, fixed bool) {
			t := buffer[Half](NewTPipe(k), "t", 256)
			Duplicate(t, 0, Repeat{Mask: 128, Times: choose(fixed, 1, 0)}) // <- noTimes
		}},
	{name: "bf16Arithmetic", kind: diag.Parameter, says: []string{"Add", "bfloat16"},
		main: func(k *Core, fixed bool) {
			if t := buffer[BFloat16](NewTPipe(k), "t", 128); !fixed {
				Add(t, t, t, 128) // <- bf16Arithmetic
			}
		}},
	{name: "padOn310P", setup: setup{chip: atlas300, gm: []gmTensor{in[float32]("x", ramp(8))}}, kind: diag.Parameter,
		says: []string{"DataCopyPad", "A2"},
		main: func(k *Core, fixed bool) {
			if t := buffer[float32](NewTPipe(k), "t", 8); !fixed {
				DataCopyPad(t, f32(k, "x"), DataCopyExtParams{BlockCount: 1, BlockLen: 20}) // <- padOn310P
			}
		}},
	{name: "countLeftOut", setup: setup{gm: []gmTensor{in[uint8]("x", all(64, 0))}}, kind: diag.ZeroField, says: []string{"BlockCount", "default is 1"},
		main: func(k *Core, fixed bool) {
			t := buffer[uint8](NewTPipe(k), "t", 64)
			DataCopy(t, Global[uint8](k, "x"), 32)
			DataCopy(t.At(32), Global[uint8](k, "x"), DataCopyParams{BlockCount: choose(fixed, 1, 0), BlockLen: 1}) // <- countLeftOut
		}},
	{name: "longGap", setup: setup{gm: []gmTensor{in[uint8]("x", all(64, 0))}}, kind: diag.FieldOverflow, says: []string{"65536", "65535"},
		main: func(k *Core, fixed bool) {
			t := buffer[uint8](NewTPipe(k), "t", 64)
			DataCopy(t, Global[uint8](k, "x"), DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: choose(fixed, 0, 65536)}) // <- longGap
		}},
	{name: "shiftedInPlace", kind: diag.OperandOverlap, says: []string{"overlap in part", `"t"[32,256)`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 128)
			Abs(t.At(choose(fixed, 64, 8)), t, 64) // <- shiftedInPlace
		}},
	{name: "laterRepeat", kind: diag.OperandOverlap, says: []string{"repeat 1 reads what an earlier one wrote"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 256)
			Abs(t.At(choose(fixed, 128, 64)), t, 128) // <- laterRepeat
		}},
	{name: "widenInPlace", kind: diag.OperandOverlap, says: []string{"when it widens"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 256)
			Cast(t, ReinterpretCast[Half](t.At(choose(fixed, 128, 0))), CAST_NONE, 128) // <- widenInPlace
		}},
	{name: "accumulateInSrc0", kind: diag.OperandOverlap, says: []string{"repeat 1 reads"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			sum, rows := buffer[float32](pipe, "sum", 64), buffer[float32](pipe, "rows", 256)
			if fixed {
				Add(sum, rows, sum, Repeat{Mask: 64, Times: 4, Dst: Stride(1, 0), Src1: Stride(1, 0)})
			} else {
				Add(sum, sum, rows, Repeat{Mask: 64, Times: 4, Dst: Stride(1, 0), Src0: Stride(1, 0)}) // <- accumulateInSrc0
			}
		}},
	{name: "goPanic", kind: diag.Panic, says: []string{"index out of range"},
		main: func(k *Core, fixed bool) {
			counts := []int{1, 2}
			k.Scalar(counts[choose(fixed, 1, 2)]) // <- goPanic
		}},
	{name: "endless", kind: diag.Runaway, says: []string{"after 1000 instructions"},
		main: func(k *Core, fixed bool) {
			for left := 7; left != 0; left -= choose(fixed, 1, 2) {
				k.Scalar(1) // <- endless
			}
		}},
}
