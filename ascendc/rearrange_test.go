package ascendc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

func TestWholeReduceLayouts(t *testing.T) {
	src := laidOut(64, []float64{1, 9, 9, 2}, []float64{7, 3}, []float64{0, 0, 0, 0, 4})
	index := func(lane uint32) float64 { return float64(math.Float32frombits(lane)) }
	reduced := func(chip string, call func(dst, src LocalTensor[float32])) []float64 {
		return inUB(t, chip, append(src, make([]float64, 8)...), func(_ *Core, ub LocalTensor[float32]) { call(ub.At(192), ub) })[192:198]
	}
	three := Repeat{Mask: 64, Times: 3}
	for order, want := range map[isa.ReduceOrder][]float64{
		ORDER_VALUE_INDEX: {9, index(1), 7, index(0), 4, index(4)},
		ORDER_INDEX_VALUE: {index(1), 9, index(0), 7, index(4), 4},
		ORDER_ONLY_VALUE:  {9, 7, 4, 0, 0, 0},
		ORDER_ONLY_INDEX:  {index(1), index(0), index(4), 0, 0, 0},
	} {
		assert.Equal(t, want, reduced("a2", func(dst, src LocalTensor[float32]) { WholeReduceMax(dst, src, three, order) }), order)
	}
	assert.Equal(t, []float64{1, 3, 0, 0, 0, 0}, reduced("a2", func(dst, src LocalTensor[float32]) {
		WholeReduceMin(dst, src, Repeat{Mask: 2, Times: 3}, ORDER_ONLY_VALUE)
	}))
	for _, chip := range []string{"a2", "310p", "310b", "910"} {
		assert.Equal(t, []float64{21, 10, 4, 0, 0, 0}, reduced(chip, func(dst, src LocalTensor[float32]) { WholeReduceSum(dst, src, 190) }), chip)
	}
	assert.Equal(t, []float64{11, 0, 3, 0, 0, 0}, reduced("a2", func(dst, src LocalTensor[float32]) {
		WholeReduceSum(dst, src, Repeat{MaskBits: [2]uint64{0b1010}, Times: 3, Dst: Stride(1, 2)})
	}))
}

func TestSumsAreATreeInTheElementType(t *testing.T) {
	got := inUB(t, "310p", []float64{60000, 60000, -30000, 100}, func(_ *Core, ub LocalTensor[Half]) { WholeReduceSum(ub, ub, 4) }, diag.NotFinite)
	assert.Equal(t, 35584.0, got[0], "65504 - 29904, a tie that goes to even")
	// In sequence the ones would vanish one by one; as a tree, two of them meet first.
	got = inUB(t, "a2", []float64{2048, 1, 1, 1}, func(_ *Core, ub LocalTensor[Half]) { WholeReduceSum(ub, ub, 4) })
	assert.Equal(t, 2050.0, got[0])
}

func TestBlockAndPairReductions(t *testing.T) {
	reduced := func(chip string, call func(dst, src LocalTensor[float32], e Repeat)) []float64 {
		return inUB(t, chip, laidOut(64, counting(1, 64), slices.Repeat([]float64{-1}, 64)), func(_ *Core, ub LocalTensor[float32]) {
			call(ub.At(64), ub, Repeat{Mask: 10, Times: 1})
		})[64:70]
	}
	assert.Equal(t, []float64{36, 19, -1, -1, -1, -1}, reduced("a2", BlockReduceSum))
	assert.Equal(t, []float64{8, 10, -1, -1, -1, -1}, reduced("a2", BlockReduceMax))
	assert.Equal(t, []float64{1, 9, -1, -1, -1, -1}, reduced("a2", BlockReduceMin))
	assert.Equal(t, []float64{3, 7, 11, 15, 19, -1}, reduced("a2", PairReduceSum))
	assert.Equal(t, []float64{36, 19, 0, 0, 0, 0}, reduced("310b", BlockReduceSum), "the 310B writes the blocks that are off")
	assert.Equal(t, []float64{8, 10, math.Inf(-1)}, reduced("310b", BlockReduceMax)[:3])
}

func TestBrcbFillsABlockFromEachElement(t *testing.T) {
	got := inUB(t, "a2", laidOut(128, counting(1, 8), nil), func(_ *Core, ub LocalTensor[float32]) { Brcb(ub.At(128), ub, 1, Stride(2, 16)) })
	assert.Equal(t, laidOut(16, slices.Repeat([]float64{1}, 8), slices.Repeat([]float64{2}, 8)), got[128:160])
}

func TestCopyCountsPerRepeatInCounterMode(t *testing.T) {
	got := inUB(t, "a2", laidOut(256, counting(1, 256), nil), func(k *Core, ub LocalTensor[float32]) {
		k.SetMaskCount()
		Copy(ub.At(256), ub, Repeat{Mask: 70, Times: 2, Dst: Stride(1, 16), Src0: Stride(1, 10)})
		k.SetMaskNorm()
	})
	assert.Equal(t, laidOut(128, counting(1, 70), counting(81, 70)), got[256:])
}

func TestGatherTakesByteOffsets(t *testing.T) {
	got := inUB(t, "a2", laidOut(8, []float64{10, 11, 12, 13}, nil, nil, nil), func(_ *Core, ub LocalTensor[float32]) {
		offsets := ReinterpretCast[uint32](ub.At(8))
		offsets.SetValue(0, Int(8))
		offsets.SetValue(1, Int(0))
		Gather(ub.At(16), ub, offsets, 0, 2)
		Gather(ub.At(24), ub, offsets, 4, 2)
	})
	assert.Equal(t, laidOut(8, []float64{12, 10}, []float64{13, 11}), got[16:])
}

func TestGatherMaskPatterns(t *testing.T) {
	once := GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1, Src0RepeatStride: 8}
	for pattern, want := range map[int][]float64{1: {1, 3, 5, 7}, 2: {2, 4, 6}, 3: {1, 5}, 6: {4}, 7: {1, 2, 3, 4, 5, 6, 7}} {
		var count int
		got := inUB(t, "a2", laidOut(64, counting(1, 64), nil), func(_ *Core, ub LocalTensor[float32]) {
			count = GatherMask(ub.At(64), ub, pattern, true, 7, once).Get().Int()
		})
		assert.Equal(t, laidOut(8, want), got[64:72], pattern)
		assert.Equal(t, len(want), count)
	}
	got := inUB(t, "310p", laidOut(64, counting(1, 64), nil), func(_ *Core, ub LocalTensor[float32]) {
		bits := ReinterpretCast[uint32](ub.At(64))
		bits.SetValue(0, Int(0b10010))
		bits.SetValue(1, Int(1))
		GatherMask(ub, ub, bits, false, 0, once)
	})
	assert.Equal(t, []float64{2, 5, 33, 4}, got[:4])
}

func transposedCount(columns int) []float64 {
	const rows = 16
	want := make([]float64, rows*columns)
	for i := range want {
		want[i] = float64(i%rows*columns + i/rows)
	}
	return want
}

func TestTransposeInPlace(t *testing.T) {
	assert.Equal(t, transposedCount(16), inUB(t, "a2", counting(0, 256), func(_ *Core, ub LocalTensor[Half]) { Transpose(ub, ub) }))
}

func transData[T Element](t *testing.T, p TransDataTo5HDParams) []float64 {
	n := 16 * 32 / SizeOf[T]()
	return inUB(t, "a2", laidOut(n, counting(0, n), nil, nil), func(_ *Core, ub LocalTensor[T]) {
		var dst, src [16]LocalTensor[T]
		for i := range dst {
			dst[i], src[i] = ub.At(n+i*n/16), ub.At(i*n/16)
		}
		TransDataTo5HD(dst, src, p)
	})[n:]
}

func TestTransDataTo5HD(t *testing.T) {
	assert.Equal(t, transposedCount(16), transData[Half](t, TransDataTo5HDParams{RepeatTimes: 1})[:256])
	assert.Equal(t, transposedCount(8), transData[float32](t, TransDataTo5HDParams{RepeatTimes: 1})[:128])
	assert.Equal(t, transposedCount(16), transData[Half](t, TransDataTo5HDParams{RepeatTimes: 1, DstRepStride: 16})[256:],
		"a single repeat adds the stride once")
}
