package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/isa"
)

// The reductions. The devkit describes each.

func (*Block) Ordered(op isa.Op, dst, src devkit.View, order isa.ReduceOrder, extent devkit.Extent) {
	devkit.Ordered(op, dst, src, order, extent)
}

func (*Block) ReduceSum(dst, src, work devkit.View, extent devkit.Extent) {
	reduce.Sum(dst, src, work, extent)
}

func (*Block) ReduceSumUnderMask(dst, src, work devkit.View, count int) {
	reduce.SumUnderMask(dst, src, work, count)
}

func (*Block) ReduceMax(dst, src, work devkit.View, indexed bool, extent devkit.Extent) {
	reduce.Max(dst, src, work, indexed, extent)
}

func (*Block) ReduceMin(dst, src, work devkit.View, indexed bool, extent devkit.Extent) {
	reduce.Min(dst, src, work, indexed, extent)
}

func (*Block) ReduceByPattern(name string, dst, src devkit.View, pattern reduce.Pattern, rows, columns int, p reduce.PatternParams) {
	reduce.ByPattern(name, dst, src, pattern, rows, columns, p)
}

func (*Block) SumRows(dst, src devkit.View, p reduce.RowsParams, tmp frame.Tmp) {
	reduce.SumRows(dst, src, p, tmp)
}

func (*Block) MeanRows(dst, src devkit.View, p reduce.RowsParams, inFloat32 bool, tmp frame.Tmp) {
	reduce.MeanRows(dst, src, p, inFloat32, tmp)
}

func (*Block) ReduceXorSum(dst, src0, src1 devkit.View, count int, tmp frame.Tmp, isReuseSource bool) {
	reduce.XorSum(dst, src0, src1, count, tmp, isReuseSource)
}
