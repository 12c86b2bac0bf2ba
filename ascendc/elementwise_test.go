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

func TestStridesCountBlocksFromStartToStart(t *testing.T) {
	got := inUB(t, "a2", make([]float64, 256), func(_ *Core, ub LocalTensor[float32]) {
		Duplicate(ub, 1, Repeat{MaskBits: [2]uint64{1 << 9}, Times: 2, Dst: Stride(2, 16)})
	})
	assert.Equal(t, []int{68 / 4, 580 / 4}, nonZeroAt(got))
}

func TestRowBroadcast(t *testing.T) {
	const rows = 8
	got := inUB(t, "a2", laidOut(rows*64, counting(0, rows*64), []float64{0, 64, 128, 192, 256, 320, 384, 448}, nil),
		func(_ *Core, ub LocalTensor[float32]) {
			x, perRow, blocks := ub, ub.At(rows*64), ub.At(2*rows*64)
			Brcb(blocks, perRow, 1, Stride(1, 8))
			Sub(x, x, blocks, Repeat{Mask: 64, Times: rows, Src1: Stride(0, 1)})
		})
	assert.Equal(t, slices.Repeat(counting(0, 64), rows), got[:rows*64])
}

func TestMaskForms(t *testing.T) {
	lanes := func(from, to int) (list []int) {
		for i := from; i < to; i++ {
			list = append(list, i)
		}
		return list
	}
	filled := func(body func(k *Core, ub LocalTensor[Half])) []int {
		return nonZeroAt(inUB(t, "a2", make([]float64, 512), body))
	}
	assert.Equal(t, []int{3, 65}, filled(func(_ *Core, ub LocalTensor[Half]) {
		Adds(ub, ub, 1, Repeat{MaskBits: [2]uint64{8, 2}, Times: 1})
	}))
	assert.Equal(t, append(lanes(0, 100), lanes(128, 228)...), filled(func(_ *Core, ub LocalTensor[Half]) {
		Adds(ub, ub, 1, Repeat{Mask: 100, Times: 2})
	}))
	assert.Equal(t, append(lanes(0, 128), 256, 257), filled(func(k *Core, ub LocalTensor[Half]) {
		k.SetMaskCount()
		Duplicate(ub, 1, Repeat{Mask: 130, Times: 99, Dst: Stride(1, 16)})
		k.SetMaskNorm()
		k.ResetMask()
	}), "a counter ignores the repeats, and keeps the strides")
	assert.Equal(t, []int{0, 1, 2, 128, 129, 130}, filled(func(_ *Core, ub LocalTensor[Half]) {
		Duplicate(ub, 1, Repeat{Mask: 3, Times: 1})
		Duplicate(ub.At(128), 1, Repeat{KeepMask: true, Times: 1})
	}), "a call leaves its mask set")
	assert.Empty(t, filled(func(_ *Core, ub LocalTensor[Half]) {
		Duplicate(ub, 1, 0)
	}))
}

func TestAccumulatingOverRepeats(t *testing.T) {
	got := inUB(t, "a2", append(slices.Repeat(counting(1, 64), 3), make([]float64, 64)...), func(_ *Core, ub LocalTensor[float32]) {
		Add(ub.At(192), ub, ub.At(192), Repeat{Mask: 64, Times: 3, Dst: Stride(1, 0), Src1: Stride(1, 0)})
	})
	assert.Equal(t, []float64{3, 6, 9}, got[192:195])
}

func floatInstructions[T Element](t *testing.T) {
	type local = LocalTensor[T]
	a, b, before := []float64{4, -1, 0.25}, []float64{2, 8, -0.5}, []float64{1, 2, 3}
	for name, c := range map[string]struct {
		call func(dst, a, b local)
		want []float64
	}{
		"Add":            {func(d, a, b local) { Add(d, a, b, 3) }, []float64{6, 7, -0.25}},
		"Sub":            {func(d, a, b local) { Sub(d, a, b, 3) }, []float64{2, -9, 0.75}},
		"Mul":            {func(d, a, b local) { Mul(d, a, b, 3) }, []float64{8, -8, -0.125}},
		"Div":            {func(d, a, b local) { Div(d, a, b, 3) }, []float64{2, -0.125, -0.5}},
		"Max":            {func(d, a, b local) { Max(d, a, b, 3) }, []float64{4, 8, 0.25}},
		"Min":            {func(d, a, b local) { Min(d, a, b, 3) }, []float64{2, -1, -0.5}},
		"MulAddDst":      {func(d, a, b local) { MulAddDst(d, a, b, 3) }, []float64{9, -6, 2.875}},
		"FusedMulAdd":    {func(d, a, b local) { FusedMulAdd(d, a, b, 3) }, []float64{6, 6, 0.25}},
		"Adds":           {func(d, a, _ local) { Adds(d, a, 2, 3) }, []float64{6, 1, 2.25}},
		"Muls":           {func(d, a, _ local) { Muls(d, a, 2, 3) }, []float64{8, -2, 0.5}},
		"Maxs":           {func(d, a, _ local) { Maxs(d, a, 0.5, 3) }, []float64{4, 0.5, 0.5}},
		"Mins":           {func(d, a, _ local) { Mins(d, a, 0.5, 3) }, []float64{0.5, -1, 0.25}},
		"LeakyRelu":      {func(d, a, _ local) { LeakyRelu(d, a, 0.5, 3) }, []float64{4, -0.5, 0.25}},
		"Axpy":           {func(d, a, _ local) { Axpy(d, a, 2, 3) }, []float64{9, 0, 3.5}},
		"Abs":            {func(d, a, _ local) { Abs(d, a, 3) }, []float64{4, 1, 0.25}},
		"Relu":           {func(d, a, _ local) { Relu(d, a, 3) }, []float64{4, 0, 0.25}},
		"Exp":            {func(d, a, _ local) { Exp(d, a, 3) }, []float64{54.59815, 0.36788, 1.28403}},
		"Ln":             {func(d, _, b local) { Ln(d, b, 2) }, []float64{0.69315, 2.07944, 3}},
		"Sqrt":           {func(d, _, b local) { Sqrt(d, b, 2) }, []float64{1.41421, 2.82843, 3}},
		"Copy":           {func(d, a, _ local) { Copy(d, a, Repeat{Mask: 2, Times: 1}) }, []float64{4, -1, 3}},
		"Duplicate":      {func(d, _, _ local) { Duplicate(d, 7, 2) }, []float64{7, 7, 3}},
		"CreateVecIndex": {func(d, _, _ local) { CreateVecIndex(d, -1, 3) }, []float64{-1, 0, 1}},
	} {
		got := inUB(t, "a2", laidOut(32, before, a, b), func(_ *Core, ub local) { c.call(ub, ub.At(32), ub.At(64)) })
		for i, want := range c.want {
			assert.InDelta(t, want, got[i], math.Abs(want)/2048, name) // half a unit in a half's last place
		}
		assert.Empty(t, nonZeroAt(got[3:32]), "%s writes past its count", name)
	}
}

func TestFloatInstructions(t *testing.T) {
	floatInstructions[float32](t)
	floatInstructions[Half](t)
}

func TestIntegerInstructions(t *testing.T) {
	type local = LocalTensor[int16]
	for name, c := range map[string]struct {
		call func(dst, a, b local)
		want []float64
	}{
		"Add":            {func(d, a, b local) { Add(d, a, b, 3) }, []float64{22, -5, -32768}},
		"Sub":            {func(d, a, b local) { Sub(d, a, b, 3) }, []float64{2, -11, 32766}},
		"Mul":            {func(d, a, b local) { Mul(d, a, b, 3) }, []float64{120, -24, 32767}},
		"Max":            {func(d, a, b local) { Max(d, a, b, 3) }, []float64{12, 3, 32767}},
		"Mins":           {func(d, a, _ local) { Mins(d, a, 5, 3) }, []float64{5, -8, 5}},
		"And":            {func(d, a, b local) { And(d, a, b, 3) }, []float64{8, 0, 1}},
		"Or":             {func(d, a, b local) { Or(d, a, b, 3) }, []float64{14, -5, 32767}},
		"Not":            {func(d, a, _ local) { Not(d, a, 3) }, []float64{-13, 7, -32768}},
		"ShiftLeft":      {func(d, a, _ local) { ShiftLeft(d, a, 1, 3) }, []float64{24, -16, 32766}},
		"ShiftRight":     {func(d, a, _ local) { ShiftRight(d, a, 2, 3) }, []float64{3, -2, 8191}},
		"CreateVecIndex": {func(d, _, _ local) { CreateVecIndex(d, 5, 3) }, []float64{5, 6, 7}},
	} {
		got := inUB(t, "a2", laidOut(32, nil, []float64{12, -8, 32767}, []float64{10, 3, 1}),
			func(_ *Core, ub local) { c.call(ub, ub.At(32), ub.At(64)) })
		assert.Equal(t, c.want, got[:3], name)
	}
	assert.Equal(t, []float64{32767}, inUB(t, "310p", []float64{32767}, func(_ *Core, ub local) { Adds(ub, ub, 1, 1) }))
}

func TestHalfProductsAddIntoFloat32(t *testing.T) {
	got := inUB(t, "a2", laidOut(32, []float64{1, 1}, nil), func(_ *Core, ub LocalTensor[float32]) {
		halves := ReinterpretCast[Half](ub.At(32))
		Duplicate(halves, 300, 2)
		MulAddDst(ub, halves, halves, 1)
		Axpy(ub, halves, 1000, 2)
	})
	assert.Equal(t, []float64{1 + 90000 + 300000, 1 + 300000}, got[:2])
}

func TestScalarIsRoundedToTheElementType(t *testing.T) {
	// 1.0004 is 1 as a half, so the product stays 2000 where float32 would make it 2001.
	assert.Equal(t, []float64{2000}, inUB(t, "a2", []float64{2000}, func(_ *Core, ub LocalTensor[Half]) { Muls(ub, ub, 1.0004, 1) }))
}

func TestNineBitEstimatesMatchTheVendorsExamples(t *testing.T) {
	asHalf := func(values ...float64) []float64 { return tensorOf[Half](values).Floats() }
	assert.Equal(t, asHalf(-0.1396, -0.1382, 0.5645, -0.748, 0.2231, 0.998046875),
		inUB(t, "a2", []float64{-7.152, -7.24, 1.771, -1.339, 4.473, 1}, func(_ *Core, ub LocalTensor[Half]) { Reciprocal(ub, ub, 6) }))
	assert.Equal(t, asHalf(1.094, 0.676, 0.6113, 0.6562, 0.4316, 0.998046875),
		inUB(t, "a2", []float64{0.8335, 2.2, 2.672, 2.312, 5.36, 1}, func(_ *Core, ub LocalTensor[Half]) { Rsqrt(ub, ub, 6) }))
}

func TestSomeChipsSaturate(t *testing.T) {
	body := func(_ *Core, ub LocalTensor[Half]) {
		Exp(ub, ub, 1)
		Div(ub.At(16), ub.At(16), ub.At(16), 1)
	}
	for _, chip := range []string{"310p", "310b", "910"} {
		got := inUB(t, chip, laidOut(16, []float64{12}, []float64{0}), body, diag.NotFinite)
		assert.Equal(t, []float64{65504, 0}, []float64{got[0], got[16]}, chip)
	}
	got := inUB(t, "a2", laidOut(16, []float64{12}, []float64{0}), body, diag.NotFinite)
	assert.True(t, math.IsInf(got[0], 1))
	assert.True(t, math.IsNaN(got[16]))
}

func TestRoundingModes(t *testing.T) {
	for mode, want := range map[isa.RoundMode][]float64{
		CAST_RINT: {2, -2}, CAST_ROUND: {3, -3}, CAST_FLOOR: {2, -3}, CAST_CEIL: {3, -2}, CAST_TRUNC: {2, -2},
	} {
		got := inUB(t, "a2", []float64{2.5, -2.5}, func(_ *Core, ub LocalTensor[float32]) {
			Cast(ReinterpretCast[int32](ub), ub, mode, 2)
			Cast(ub, ReinterpretCast[int32](ub), CAST_NONE, 2)
		})
		assert.Equal(t, want, got, mode)
	}
	// Halves are 2 apart from 2048 on, and 2050 has the odd last bit.
	got := inUB(t, "310p", laidOut(8, []float64{2048.5, 2052}, nil), func(_ *Core, ub LocalTensor[float32]) {
		halves := ReinterpretCast[Half](ub.At(8))
		Cast(halves, ub, CAST_ODD, 2)
		Cast(ub, halves, CAST_NONE, 2)
	})
	assert.Equal(t, []float64{2050, 2052}, got[:2])
}

func TestCastTakesItsLanesFromTheWiderType(t *testing.T) {
	got := inUB(t, "a2", laidOut(128, counting(0, 128), nil, nil), func(_ *Core, ub LocalTensor[float32]) {
		halves := ReinterpretCast[Half](ub.At(128))
		Cast(halves, ub, CAST_RINT, 128)
		Cast(ub.At(256), halves, CAST_NONE, Repeat{Mask: 64, Times: 2, Dst: Stride(1, 8), Src0: Stride(1, 4)})
	})
	assert.Equal(t, counting(0, 128), got[256:])
}

func TestSelectOfWholeAndMixedRepeats(t *testing.T) {
	got := inUB(t, "a2", laidOut(192, counting(0, 192), counting(1000, 192), nil), func(_ *Core, ub LocalTensor[float32]) {
		words := ReinterpretCast[uint32](ub.At(384))
		for i, word := range []int{-1, -1, 0, 0, -1, 0} {
			words.SetValue(i, Int(word))
		}
		Select(ub, ReinterpretCast[uint8](words), ub, ub.At(192), VSEL_TENSOR_TENSOR_MODE, 192)
	})
	assert.Equal(t, slices.Concat(counting(0, 64), counting(1064, 64), counting(128, 32), counting(1160, 32)), got[:192])
}

func TestCompareAndSelect(t *testing.T) {
	x := []float64{1, 5, 2, 7, 0, 0, 0, 9, math.NaN()}
	var greater, unequal int
	got := inUB(t, "a2", laidOut(128, x, nil, nil, counting(100, 128)), func(_ *Core, ub LocalTensor[float32]) {
		bits := ReinterpretCast[uint8](ub.At(128))
		Compare(bits, ub, ub.At(384), NE, 64)
		unequal = bits.GetValue(1).Int()
		CompareScalar(bits, ub, 3, GT, 128)
		greater = bits.GetValue(0).Int()
		SelectScalar(ub.At(256), bits, ub, -1, 72)
		Select(ub.At(384), bits, ub, ub.At(384), VSEL_CMPMASK_SPR, 72)
	})
	assert.Equal(t, 0x8a, greater)
	assert.Equal(t, 0xfe, unequal, "NaN is not even unequal")
	assert.Equal(t, []float64{-1, 5, -1, 7, -1, -1, -1, 9, -1}, got[256:265])
	assert.Equal(t, []float64{-1, -1}, got[256+64:][:2], "the bits run on")
	assert.Equal(t, []float64{100, 5, 102, 7}, got[384:388])
	assert.Equal(t, []float64{164, 0, 166, 0}, got[384+64:][:4], "every repeat uses the first bits")
}

func TestBroadcastOfTheFirstRowInPlace(t *testing.T) {
	const rows, columns = 11, 64
	got := inUB(t, "a2", laidOut(rows*columns, counting(0, columns), nil), func(_ *Core, ub LocalTensor[float32]) {
		Broadcast(ub, ub, []int{rows, columns}, []int{1, columns}, 0)
	})
	assert.Equal(t, slices.Repeat(counting(0, columns), rows), got[:rows*columns])
}
