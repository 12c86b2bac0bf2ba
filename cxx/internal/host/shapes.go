package host

import (
	"github.com/aicoresim/aicoresim/internal/devkit/filter"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/norm"
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/internal/devkit/shape"
)

// ofShapes answers for the libraries whose scratch depends on the sizes of a shape, and reports whether it is one.
// The first argument is the size of an element.
func (q *scratchQuery) ofShapes(library string) (frame.Sizes, bool) {
	size, second, third := q.args[0], q.args[1], q.args[2]
	switch library {
	case "Broadcast":
		return shape.BroadcastSizes(q.chip, q.shape, q.other, size), true
	case "CumSum":
		return shape.CumSumSizes(q.shape, size, second != 0), true
	case "Pad":
		return shape.PadSizes(q.shape, size), true
	case "UnPad":
		return shape.UnPadSizes(q.chip, q.shape, size), true
	case "Select":
		return filter.SelectSizes(q.shape, q.other, size, second != 0), true
	case "DropOut":
		return filter.DropOutSizes(q.shape.Elements()), true
	case "ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceProd", "ReduceAny", "ReduceAll":
		return reduce.PatternSizes(library, q.shape, size, reduce.Pattern(second), third != 0), true
	case "ReduceXorSum":
		return reduce.XorSumSizes(q.shape.Elements(), second != 0), true
	case "Sum":
		return reduce.SumSizes(q.shape.Elements(), size), true
	case "Mean":
		return reduce.MeanSizes(q.shape.Elements(), size, second), true
	case "RmsNorm":
		return norm.RmsNormSizes(q.shape, size, second != 0), true
	case "LayerNorm":
		return norm.LayerNormSizes(q.shape, size, second != 0), true
	case "LayerNormRstd":
		return norm.LayerNormRstdSizes(q.shape, size), true
	case "Normalize":
		return norm.NormalizeSizes(q.shape, second, size), true
	case "DeepNorm":
		return norm.DeepNormSizes(q.shape, size, second != 0, third != 0), true
	case "BatchNorm":
		return norm.BatchNormSizes(q.shape, q.other, size, second != 0), true
	case "GroupNorm":
		return norm.GroupNormSizes(q.shape, size, second != 0, third), true
	case "WelfordUpdate":
		return norm.WelfordUpdateSizes(q.shape, size, second != 0), true
	case "WelfordFinalize":
		return norm.WelfordFinalizeSizes(q.shape), true
	case "LayerNormGrad":
		return norm.LayerNormGradSizes(q.shape, size, second != 0), true
	case "LayerNormGradBeta":
		return norm.LayerNormGradBetaSizes(q.shape, size), true
	}
	return frame.Sizes{}, false
}

// Those libraries' tilings, which their packages describe. A shape has 8 bytes for each dimension.

func (*Calls) TilePad(dims, original []byte, scratchBytes, elementBytes int) shape.PadTiling {
	return shape.TilePad(shapeOf(dims), shapeOf(original), scratchBytes, elementBytes)
}

func (*Calls) TileUnPad(dims []byte, scratchBytes, elementBytes int) shape.UnPadTiling {
	return shape.TileUnPad(shapeOf(dims), scratchBytes, elementBytes)
}

func (*Calls) TileRmsNorm(dims, original []byte, scratchBytes, elementBytes int, isBasicBlock bool) norm.RmsNormTiling {
	return norm.TileRmsNorm(shapeOf(dims), shapeOf(original), scratchBytes, elementBytes, isBasicBlock)
}

func (*Calls) TileLayerNorm(dims []byte, scratchBytes, elementBytes int, isReuseSource bool) norm.LayerNormTiling {
	return norm.TileLayerNorm(shapeOf(dims), scratchBytes, elementBytes, isReuseSource)
}

func (*Calls) TileLayerNormRstd(dims []byte, scratchBytes, elementBytes int) norm.LayerNormSeparateTiling {
	return norm.TileLayerNormRstd(shapeOf(dims), scratchBytes, elementBytes)
}

func (*Calls) TileDeepNorm(dims, original []byte, scratchBytes, elementBytes int, isReuseSource, isBasicBlock bool) norm.LayerNormTiling {
	return norm.TileDeepNorm(shapeOf(dims), shapeOf(original), scratchBytes, elementBytes, isReuseSource, isBasicBlock)
}

func (*Calls) TileLayerNormGrad(dims []byte, scratchBytes, elementBytes int, isReuseSource bool) norm.LayerNormGradTiling {
	return norm.TileLayerNormGrad(shapeOf(dims), scratchBytes, elementBytes, isReuseSource)
}

func (*Calls) TileLayerNormGradBeta(dims []byte, scratchBytes, elementBytes int) norm.LayerNormGradBetaTiling {
	return norm.TileLayerNormGradBeta(shapeOf(dims), scratchBytes, elementBytes)
}

func (*Calls) TileBatchNorm(dims, original []byte, scratchBytes, elementBytes int, isBasicBlock bool) norm.BatchNormTiling {
	return norm.TileBatchNorm(shapeOf(dims), shapeOf(original), scratchBytes, elementBytes, isBasicBlock)
}

func (*Calls) TileGroupNorm(dims []byte, scratchBytes, elementBytes int, isReuseSource bool, groups int) norm.GroupNormTiling {
	return norm.TileGroupNorm(shapeOf(dims), scratchBytes, elementBytes, isReuseSource, groups)
}
