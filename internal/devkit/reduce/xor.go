package reduce

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// XorSum is ReduceXorSum: it sets dst[0] to the sum of src0 ^ src1, in float32 and then saturated. With isReuseSource
// it overwrites src1.
func XorSum(dst, src0, src1 devkit.View, count int, tmp frame.Tmp, isReuseSource bool) {
	c, second := frame.Begin("ReduceXorSum", dst, src0.DType()), frame.In
	if isReuseSource {
		second = frame.Out
	}
	c.Operands(frame.Out("dst", dst, 1), frame.In("src0", src0, c.Elements(count)), second("src1", src1, count))
	scratch, v, one := c.Scratch(tmp), c.Over(count), c.Over(1)
	scratch.Need(xorCopies(isReuseSource) * devkit.AlignUp(count, isa.BlockBytes) * tensor.Int16.Size())
	wide, either := scratch.Take(tensor.Float32, count), src1
	if !isReuseSource {
		either = scratch.Take(tensor.Int16, count)
	}
	both := wide.As(tensor.Int16)
	v.And(both, src0, src1)
	v.Or(either, src0, src1)
	v.Not(both, both)
	v.And(either, both, either)

	isDirect := isa.SupportsCast(c.Chip(), tensor.Float32, tensor.Int16, isa.CastNone)
	terms := either
	if !isDirect {
		terms = either.As(tensor.Float16)
		v.Convert(terms, either)
	}
	v.Convert(wide, terms)
	Sum(wide, wide, either.As(tensor.Float32), devkit.Count(count))
	c.Barrier()
	if isDirect {
		one.Cast(dst, wide, isa.CastRound)
	} else {
		one.Convert(terms, wide)
		one.Cast(dst, terms, isa.CastRint)
	}
	c.End()
}

func xorCopies(isReuseSource bool) int {
	if isReuseSource {
		return 2
	}
	return 3
}

// XorSumSizes is the scratch of [XorSum]. As on a chip, it may be too little unless count is a multiple of 32.
func XorSumSizes(count int, isReuseSource bool) frame.Sizes {
	return frame.Exactly(frame.SizesOf(xorCopies(isReuseSource), count*tensor.Int16.Size()).MaxBytes)
}
