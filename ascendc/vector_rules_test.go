package ascendc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

type (
	floatUB = LocalTensor[float32]
	halfUB  = LocalTensor[Half]
)

// findingsOnZeros runs the body on 160 KB of zeros in UB.
func findingsOnZeros(t *testing.T, chip string, noAutoSync bool, body func(k *Core, ub floatUB)) []diag.Finding {
	t.Helper()
	return simtest.Try(t, chip, sim.Kernel{BlockDim: 1, NoAutoSync: noAutoSync, Main: func(k *Core) {
		ub := NewLocalTensor[float32](k, "ub", VECCALC, 0, 40<<10)
		Duplicate(ReinterpretCast[int32](ub), 0, ub.GetSize())
		k.PipeBarrier(PIPE_ALL)
		body(k, ub)
	}}).Diagnostics
}

func asUint32(ub floatUB) LocalTensor[uint32] { return ReinterpretCast[uint32](ub) }

func blockList[T Element](ub LocalTensor[T]) (list [16]LocalTensor[T]) {
	for i := range list {
		list[i] = ub.At(i * 32 / SizeOf[T]())
	}
	return list
}

func gatherMaskParams(block, times, repeat, pattern int) GatherMaskParams {
	return GatherMaskParams{Src0BlockStride: block, RepeatTimes: times, Src0RepeatStride: repeat, Src1RepeatStride: pattern}
}

func TestVectorCallsThatBreakTheVendorsRules(t *testing.T) {
	gatherMask := func(p GatherMaskParams) func(*Core, floatUB) {
		return func(_ *Core, ub floatUB) { GatherMask(ub.At(20<<10), ub, asUint32(ub.At(30<<10)), false, 0, p) }
	}
	inCounterMode := func(call func(ub floatUB)) func(*Core, floatUB) {
		return func(k *Core, ub floatUB) {
			k.SetMaskCount()
			k.SetVectorMask(64)
			call(ub)
		}
	}
	for _, c := range []struct {
		chip, says string
		call       func(k *Core, ub floatUB)
	}{
		{"a2", "warning[zero-field]: Repeat.Mask is 0, so Exp does nothing", func(_ *Core, ub floatUB) { Exp(ub, ub, Repeat{Times: 1}) }},
		{"a2", "warning[zero-field]: Repeat.Times is 0, so Exp does nothing", func(_ *Core, ub floatUB) { Exp(ub, ub, Repeat{Mask: 9}) }},
		{"a2", "warning[zero-field]: Repeat.Times is 0, so ReduceMax", func(_ *Core, ub floatUB) { ReduceMax(ub, ub, ub, Repeat{Mask: 9}) }},
		{"a2", "warning[zero-field]: Repeat.Mask is 0, so ReduceSum", func(_ *Core, ub floatUB) { ReduceSum(ub, ub, ub, Repeat{Times: 2}) }},
		{"a2", "warning[zero-field]: Repeat.Times is 0, so CreateVecIndex", func(_ *Core, ub floatUB) { CreateVecIndex(ub, 0, Repeat{Mask: 9}) }},
		{"a2", "warning[zero-field]: TransDataTo5HDParams.RepeatTimes is 0, so TransDataTo5HD does nothing; Ascend C's default is 1",
			func(_ *Core, ub floatUB) {
				TransDataTo5HD(blockList(ub.At(128)), blockList(ub), TransDataTo5HDParams{})
			}},
		{"a2", "warning[zero-field]: GatherMaskParams.RepeatTimes is 0", gatherMask(GatherMaskParams{})},
		{"a2", "warning[zero-field]: GatherMaskParams.Src0BlockStride is 0", gatherMask(gatherMaskParams(0, 1, 8, 8))},
		{"a2", "warning[zero-field]: GatherMaskParams.Src0RepeatStride is 0", gatherMask(gatherMaskParams(1, 2, 0, 8))},
		{"a2", "warning[zero-field]: GatherMaskParams.Src1RepeatStride is 0", gatherMask(gatherMaskParams(1, 2, 8, 0))},

		{"a2", "warning[parameter]: Exp: the mask is 65; it must be 0 to 64", func(_ *Core, ub floatUB) { Exp(ub, ub, Repeat{Mask: 65, Times: 1}) }},
		{"a2", "warning[parameter]: Exp: the mask has bits past the 64 lanes", func(_ *Core, ub floatUB) {
			Exp(ub, ub, Repeat{MaskBits: [2]uint64{1, 1}, Times: 1})
		}},
		{"a2", "warning[parameter]: SetVectorMask: the mask is 129", func(k *Core, _ floatUB) { k.SetVectorMask(129) }},
		{"a2", "error[parameter]: Gather needs the mask in normal mode", inCounterMode(func(ub floatUB) { Gather(ub.At(64), ub, asUint32(ub), 0, 8) })},
		{"a2", "error[parameter]: ReduceMax needs the mask in normal mode", inCounterMode(func(ub floatUB) { ReduceMax(ub, ub, ub, 8) })},
		{"310p", "error[parameter]: CreateVecIndex needs the mask in normal mode", inCounterMode(func(ub floatUB) { CreateVecIndex(ub, 0, 9) })},
		{"a2", "error[parameter]: Exp: the count is 4294967295", inCounterMode(func(ub floatUB) {
			Brcb(ub.At(64), ub, 1, Strides{})
			Exp(ub, ub, Repeat{KeepMask: true})
		})},

		{"a2", "error[field-overflow]: Gather: a count of 16384 is 256 whole repeats", func(_ *Core, ub floatUB) {
			Gather(ub.At(20<<10), ub, asUint32(ub), 0, 16384)
		}},
		{"310b", "error[field-overflow]: Gather: offset 0 is 131072 B, which exceeds 131071", func(_ *Core, ub floatUB) {
			asUint32(ub).SetValue(0, Int(1<<17))
			Gather(ReinterpretCast[Half](ub.At(8)), ReinterpretCast[Half](ub), asUint32(ub), 0, 1)
		}},
		{"310p", "error[field-overflow]: GatherMask: repeat count 256 exceeds 255", gatherMask(gatherMaskParams(1, 256, 8, 1))},
		{"a2", "error[field-overflow]: GatherMask: source block stride 256", gatherMask(gatherMaskParams(256, 1, 8, 8))},
		{"a2", "error[field-overflow]: GatherMask: pattern's repeat stride 256", gatherMask(gatherMaskParams(1, 1, 8, 256))},
		{"a2", "warning[field-overflow]: ReduceMax: an index of float16 has 16 bits", func(_ *Core, ub floatUB) {
			h := ReinterpretCast[Half](ub)
			ReduceMaxWithIndex(h.At(70000), h, h.At(71680), 65537)
		}},

		{"a2", "error[parameter]: GatherMask on float32 takes a pattern of uint32, not uint8", func(_ *Core, ub floatUB) {
			GatherMask(ub.At(64), ub, ReinterpretCast[uint8](ub), false, 0, gatherMaskParams(1, 1, 8, 8))
		}},
		{"310p", "error[parameter]: GatherMask on float16 takes a pattern of uint16, not uint32", func(_ *Core, ub floatUB) {
			h := ReinterpretCast[Half](ub)
			GatherMask(h.At(128), h, asUint32(ub), false, 0, gatherMaskParams(1, 1, 8, 8))
		}},
		{"a2", "lacks Transpose on bfloat16", func(_ *Core, ub floatUB) { Transpose(ReinterpretCast[BFloat16](ub), ReinterpretCast[BFloat16](ub)) }},
		{"310b", "lacks TransDataTo5HD on bfloat16", func(_ *Core, ub floatUB) {
			b := ReinterpretCast[BFloat16](ub)
			TransDataTo5HD(blockList(b.At(256)), blockList(b), TransDataTo5HDParams{RepeatTimes: 1})
		}},
		{"310b", "lacks Duplicate on bfloat16", func(_ *Core, ub floatUB) { Duplicate(ReinterpretCast[BFloat16](ub), 0, 16) }},
		{"310b", "lacks GatherMask on bfloat16", func(_ *Core, ub floatUB) {
			b := ReinterpretCast[BFloat16](ub)
			GatherMask(b.At(128), b, 1, false, 0, gatherMaskParams(1, 1, 8, 8))
		}},
		{"310b", "lacks SetDeqScale", func(k *Core, _ floatUB) { SetDeqScale(k, 1) }},
		{"a2", "error[parameter]: Cast from int32 to float16 multiplies by a scale that its kernel never set", func(_ *Core, ub floatUB) {
			Cast(ReinterpretCast[Half](ub), ReinterpretCast[int32](ub), CAST_NONE, 8)
		}},
		{"a2", "error[parameter]: ShiftLeft: the shift is 33; for uint32 it must be 0 to 32", func(_ *Core, ub floatUB) {
			ShiftLeft(asUint32(ub), asUint32(ub), 33, 8)
		}},
		{"a2", "error[parameter]: ShiftRight: the shift is -1", func(_ *Core, ub floatUB) { ShiftRight(asUint32(ub), asUint32(ub), -1, 8) }},
	} {
		t.Run(c.says, func(t *testing.T) {
			found := findingsOnZeros(t, c.chip, false, c.call)
			require.Len(t, found, 1)
			assert.Contains(t, found[0].Render(), c.says)
			assert.Contains(t, found[0].At, "vector_rules_test.go")
		})
	}
}

func TestVectorCallsThatTheVendorAllows(t *testing.T) {
	for _, c := range []struct {
		chip, name string
		call       func(k *Core, ub floatUB)
	}{
		{"a2", "a count of 0", func(_ *Core, ub floatUB) { Add(ub, ub, ub, 0) }},
		{"a2", "no mask on Compare", func(_ *Core, ub floatUB) { Compare(ReinterpretCast[uint8](ub.At(64)), ub, ub, EQ, Repeat{Times: 1}) }},
		{"a2", "strides that one repeat does not use", func(_ *Core, ub floatUB) { GatherMask(ub.At(64), ub, 1, true, 8, gatherMaskParams(0, 1, 0, 0)) }},
		{"a2", "one pattern for all repeats", func(_ *Core, ub floatUB) {
			GatherMask(ub.At(128), ub, asUint32(ub.At(ub.GetSize()-8)), false, 0, gatherMaskParams(1, 2, 8, 0))
		}},
		{"a2", "255 repeats and a tail", func(_ *Core, ub floatUB) { Gather(ub.At(20<<10), ub, asUint32(ub), 0, 16383) }},
		{"310b", "256 repeats", func(_ *Core, ub floatUB) { Gather(ub.At(20<<10), ub, asUint32(ub), 0, 16384) }},
	} {
		t.Run(c.name, func(t *testing.T) { assert.Empty(t, findingsOnZeros(t, c.chip, false, c.call)) })
	}
}

func TestLongMaskActsAsAWholeRepeat(t *testing.T) {
	for _, mask := range []int{65, 200} {
		var got []float64
		found := findingsOnZeros(t, "a2", false, func(_ *Core, ub floatUB) {
			Duplicate(ub, 1, Repeat{Mask: mask, Times: 1})
			got = []float64{ub.GetValue(63).Float(), ub.GetValue(64).Float()}
		})
		assert.Equal(t, []float64{1, 0}, got)
		assert.Len(t, found, 1)
	}
}

func TestTheMaskThatACallLeaves(t *testing.T) {
	firstLanes := func(n int) []int { return nonZeroAt(slices.Repeat([]float64{1}, n)) }
	for _, c := range []struct {
		chip, name string
		call       func(k *Core, ub floatUB)
		want       []int
	}{
		{"a2", "Brcb resets it", func(_ *Core, ub floatUB) { Brcb(ub.At(64), ub, 1, Strides{}) }, firstLanes(64)},
		{"a2", "Gather leaves its tail", func(_ *Core, ub floatUB) { Gather(ub.At(128), ub, asUint32(ub), 0, 69) }, firstLanes(5)},
		{"a2", "GatherMask leaves its count as bits", func(_ *Core, ub floatUB) {
			GatherMask(ub.At(64), ub, 1, true, 10, gatherMaskParams(1, 1, 8, 8))
		}, []int{1, 3}},
		{"a2", "Compare by count leaves it alone", func(_ *Core, ub floatUB) {
			Compare(ReinterpretCast[uint8](ub.At(64)), ub, ub, EQ, 64)
		}, firstLanes(3)},
		{"310p", "Compare ignores its own", func(_ *Core, ub floatUB) {
			Compare(ReinterpretCast[uint8](ub.At(64)), ub, ub, EQ, Repeat{Mask: 64, Times: 1})
		}, firstLanes(3)},
		{"a2", "ReduceMax leaves its last", func(_ *Core, ub floatUB) { ReduceMax(ub.At(128), ub, ub.At(136), 70) }, firstLanes(2)},
		{"910", "a count leaves its tail", func(_ *Core, ub floatUB) { Abs(ub, ub, 70) }, firstLanes(6)},
		{"a2", "a count turns into bits", func(k *Core, _ floatUB) {
			k.SetMaskCount()
			k.SetVectorMask(20)
			k.SetMaskNorm()
		}, []int{2, 4}},
		{"a2", "ResetMask works in either mode", func(k *Core, _ floatUB) {
			k.SetMaskCount()
			k.ResetMask()
			k.SetMaskNorm()
		}, firstLanes(64)},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := inUB(t, c.chip, make([]float64, 320), func(k *Core, ub floatUB) {
				k.SetVectorMask(3)
				c.call(k, ub)
				Duplicate(ub.At(256), 1, Repeat{KeepMask: true, Times: 1})
			})
			assert.Equal(t, c.want, nonZeroAt(got[256:]))
		})
	}
}

func TestTheOrderThatALibraryCallGives(t *testing.T) {
	selectThenUse := func(choose func(ub floatUB, bits LocalTensor[uint8])) func(*Core, floatUB) {
		return func(_ *Core, ub floatUB) {
			choose(ub, ReinterpretCast[uint8](ub.At(64)))
			Abs(ub, ub, 64)
		}
	}
	ofTensors := selectThenUse(func(ub floatUB, bits LocalTensor[uint8]) { Select(ub, bits, ub, ub, VSEL_TENSOR_TENSOR_MODE, 64) })
	ofScalar := selectThenUse(func(ub floatUB, bits LocalTensor[uint8]) { SelectScalar(ub, bits, ub, 0, 64) })
	thenRead := func(reduce func(dst, src, work floatUB)) func(*Core, floatUB) {
		return func(_ *Core, ub floatUB) {
			reduce(ub.At(8192), ub, ub.At(8200))
			ub.GetValue(8192)
		}
	}
	for _, c := range []struct {
		chip, name string
		call       func(k *Core, ub floatUB)
		races      bool
	}{
		{"a2", "Select by count ends in a barrier", ofTensors, false},
		{"310p", "so does SelectScalar here", ofScalar, false},
		{"a2", "but not here", ofScalar, true},
		{"310p", "ReduceMax ends on the scalar unit", thenRead(func(d, s, w floatUB) { ReduceMax(d, s, w, 256) }), false},
		{"a2", "so does a sum of 64 repeats", thenRead(func(d, s, w floatUB) { ReduceSum(d, s, w, Repeat{Mask: 64, Times: 64}) }), false},
		{"a2", "but not one of 65", thenRead(func(d, s, w floatUB) { ReduceSum(d, s, w, Repeat{Mask: 64, Times: 65}) }), true},
		{"a2", "nor an index in one repeat", thenRead(func(d, s, w floatUB) { ReduceMaxWithIndex(d, s, w, 64) }), true},
		{"a2", "CreateVecIndex begins on the scalar unit", func(k *Core, ub floatUB) {
			Abs(ub.At(64), ub, 64)
			k.PipeBarrier(PIPE_V)
			CreateVecIndex(ub, 0, 64)
		}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := findingsOnZeros(t, c.chip, true, c.call)
			if !c.races {
				assert.Empty(t, found)
				return
			}
			require.NotEmpty(t, found)
			assert.Contains(t, []diag.Kind{diag.RacePipes, diag.RaceInPipe}, found[0].Kind)
		})
	}
}

func TestShiftLeftKeepsTheSignBit(t *testing.T) {
	const pattern = 0xAAAA // the manual's example
	for by, want := range map[int]float64{1: 0xD554 - 1<<16, 3: 0xD550 - 1<<16} {
		got := inUB(t, "a2", []float64{pattern - 1<<16}, func(_ *Core, ub LocalTensor[int16]) { ShiftLeft(ub, ub, by, 1) })
		assert.Equal(t, []float64{want}, got)
	}
	assert.Equal(t, []float64{0x5554}, inUB(t, "a2", []float64{pattern}, func(_ *Core, ub LocalTensor[uint16]) { ShiftLeft(ub, ub, 1, 1) }))
}

func TestLeakyReluScalesMinusZero(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	got := inUB(t, "a2", []float64{minusZero, 0}, func(_ *Core, ub halfUB) { LeakyRelu(ub, ub, -65504, 2) })
	assert.Equal(t, []bool{false, false}, []bool{math.Signbit(got[0]), math.Signbit(got[1])})
}

// The manual's table has MAX * MAX + MIN as Inf, and where halves saturate as 0.
func TestAProductOfHalvesIsAHalf(t *testing.T) {
	for chip, want := range map[string]float64{"a2": math.Inf(1), "310p": 0} {
		for name, call := range map[string]func(low, high halfUB) halfUB{
			"Axpy":        func(low, high halfUB) halfUB { Axpy(low, high, 300, 1); return low },
			"MulAddDst":   func(low, high halfUB) halfUB { MulAddDst(low, high, high, 1); return low },
			"FusedMulAdd": func(low, high halfUB) halfUB { FusedMulAdd(high, high, low, 1); return high },
		} {
			var got float64
			findingsOnZeros(t, chip, false, func(_ *Core, ub floatUB) {
				low, high := ReinterpretCast[Half](ub), ReinterpretCast[Half](ub.At(8))
				Duplicate(low, -65504, 1)
				Duplicate(high, 300, 1)
				got = call(low, high).GetValue(0).Float()
			})
			assert.Equal(t, want, got, "%s on %s", name, chip)
		}
	}
	got := inUB(t, "a2", laidOut(256, counting(0, 200), counting(0, 200)), func(_ *Core, ub halfUB) { Axpy(ub, ub.At(256), -1, 199) })
	assert.Equal(t, []int{199}, nonZeroAt(got[:256]))
}

func TestCastFromInt32ToHalf(t *testing.T) {
	convert := func(chip string, mode RoundMode, prepare func(*Core)) []float64 {
		return inUB(t, chip, make([]float64, 32), func(k *Core, ub halfUB) {
			ints := ReinterpretCast[int32](ub.At(16))
			ints.SetValue(0, Int(-6))
			ints.SetValue(1, Int(8204))
			prepare(k)
			Cast(ub, ints, mode, 2)
		})[:2]
	}
	for _, chip := range []string{"a2", "310p"} {
		// 2051 lies between two halves, and goes to the even one whatever the mode.
		assert.Equal(t, []float64{-1.5, 2052}, convert(chip, CAST_FLOOR, func(k *Core) { SetDeqScale(k, 0.25) }), chip)
	}
	assert.Equal(t, []float64{-6, 8208}, convert("310b", CAST_NONE, func(*Core) {}))
}

func TestTypesOf310B(t *testing.T) {
	assert.Equal(t, []float64{5, 7}, inUB(t, "310b", []float64{-5, 7}, func(_ *Core, ub LocalTensor[int16]) { Abs(ub, ub, 2) }))

	got := inUB(t, "310b", laidOut(8, []float64{10}, []float64{-3}, []float64{4}), func(_ *Core, ub LocalTensor[int32]) {
		MulAddDst(ub, ub.At(8), ub.At(16), 1)
	})
	assert.Equal(t, -2.0, got[0])

	got = inUB(t, "310b", laidOut(32, counting(10, 8), []float64{3, 0, 0, 0, 1}, nil), func(_ *Core, ub LocalTensor[int8]) {
		Gather(ub.At(64), ub, ReinterpretCast[uint32](ub.At(32)), 0, 2)
	})
	assert.Equal(t, []float64{13, 11, 0}, got[64:67])

	// The count need be no whole repeat there.
	got = inUB(t, "310b", laidOut(64, []float64{1, 5, 2, 7, 0, 0, 0, 9}, nil), func(_ *Core, ub LocalTensor[int32]) {
		CompareScalar(ReinterpretCast[uint8](ub.At(64)), ub, 3, GT, 8)
	})
	assert.Equal(t, float64(0x8A), got[64])
}

func TestGatherMaskCounts(t *testing.T) {
	count := func(chip string, reduceMode bool, mask, times int) (kept int) {
		assert.Empty(t, findingsOnZeros(t, chip, false, func(_ *Core, ub floatUB) {
			kept = GatherMask(ub.At(20<<10), ub, 1, reduceMode, mask, gatherMaskParams(1, times, 8, 8)).Get().Int()
		}))
		return kept
	}
	assert.Equal(t, 300*32, count("a2", false, 0, 300))
	assert.Equal(t, 32, count("310b", true, 10, 1), "a built-in pattern on 32 bits takes whole repeats")
}

func TestCreateVecIndexInEachForm(t *testing.T) {
	for _, chip := range []string{"a2", "310p", "310b"} {
		index := func(create func(ub floatUB)) []float64 {
			return inUB(t, chip, make([]float64, 256), func(_ *Core, ub floatUB) { create(ub) })
		}
		assert.Equal(t, laidOut(256, counting(5, 150)), index(func(ub floatUB) { CreateVecIndex(ub, 5, 150) }), chip)
		assert.Equal(t, laidOut(16, counting(1, 8), counting(9, 2), counting(65, 8), counting(73, 2)),
			index(func(ub floatUB) { CreateVecIndex(ub, 1, Repeat{Mask: 10, Times: 2, Dst: Stride(2, 4)}) })[:64], chip)
		got := index(func(ub floatUB) { CreateVecIndex(ub, 1, Repeat{MaskBits: [2]uint64{1 << 9}, Times: 2}) })
		assert.Equal(t, []any{[]int{9, 73}, 10.0, 74.0}, []any{nonZeroAt(got), got[9], got[73]}, chip)
	}
}

// Half cannot hold 2049. A tree would add the third repeat's 1 to the tail's first, and give 2050.
func TestReduceSumAddsItsTailLast(t *testing.T) {
	values := make([]float64, 4*128)
	values[0], values[2*128], values[3*128] = 2048, 1, 1
	sum, _ := reduceOn(t, "310P3", values, func(dst, src, work halfUB) { ReduceSum(dst, src, work, 3*128+1) })
	assert.Equal(t, 2048.0, sum)
}

func TestReduceMaxWritesNoIndexUnasked(t *testing.T) {
	largest, next := reduceOn(t, "310P3", counting(0, 64), func(dst, src, work floatUB) { ReduceMax(dst, src, work, 64) })
	assert.Equal(t, []any{63.0, 0}, []any{largest, next})
}

func TestSoftMaxScratchOfARow(t *testing.T) {
	const m, k = 11, 128
	finding := func(c softMaxCase) string {
		c.m, c.k, c.pitch = m, k, k
		of := func(columns int) *tensor.Tensor { return tensor.Must(tensor.New(tensor.Float32, m, columns)) }
		found := simtest.Try(t, "a2", softMaxKernel[float32, float32](c),
			sim.In("src", of(k)), sim.Out("dst", of(k)), sim.Out("sum", of(8)), sim.Out("max", of(8))).Diagnostics
		require.Len(t, found, 1)
		assert.Equal(t, diag.TmpTooSmall, found[0].Kind)
		return found[0].Message
	}
	assert.Contains(t, finding(softMaxCase{nz: true, tiledOnCore: true, scratchBytes: 544}), "at least 576 B")
	assert.Contains(t, finding(softMaxCase{scratchBytes: 288}), "less than the 800 B that it allows")

	for _, chip := range []string{"a2", "310p"} {
		checkSoftMax[float32, float32](t, softMaxCase{chip: chip, m: m, k: k, tiledOnCore: true, scratchBytes: 288})
		for _, rows := range []int{1, m} {
			c := softMaxCase{chip: chip, m: m, k: k, nz: true, tiledOnCore: true, scratchBytes: rows * 4 * (k + 16)}
			checkSoftMax[float32, float32](t, c)
			checkSoftMax[Half, Half](t, c)
		}
	}
}
