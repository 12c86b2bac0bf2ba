package host

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit/formula"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/quant"
	"github.com/aicoresim/aicoresim/tensor"
)

// A scratchQuery is the arguments of a call such as GetSigmoidMaxMinTmpSize, as include/aicoresim/scratch.h sends them.
type scratchQuery struct {
	chip *chip.Chip
	// shape and other are the call's first and second shape. One that it lacks is empty.
	shape, other tensor.Shape
	// args are its other arguments in their order, with 0 or 1 for a bool.
	args [6]int
}

func (q *scratchQuery) sizes(library string) frame.Sizes {
	if sizes, isOne := q.ofShapes(library); isOne {
		return sizes
	}
	switch library {
	case "AscendQuant":
		return quant.Sizes(q.shape.Elements())
	case "AscendDequant":
		return quant.DequantSizes(q.shape)
	case "AscendAntiQuant":
		return quant.AntiQuantSizes(q.shape, q.other, q.args[0] != 0, tensor.DType(q.args[1]))
	case "Power":
		return formula.PowerSizes(q.ofFormula(), q.args[1] != 0, q.args[2] != 0)
	default:
		return formula.Sizes(library, q.ofFormula())
	}
}

func (q *scratchQuery) ofFormula() formula.Query {
	return formula.Query{Chip: q.chip, Elements: q.shape.Elements(), TypeSize: q.args[0], IsReuseSource: q.args[1] != 0}
}

// ScratchSizes answers the scratch-size calls of every library. A shape has 8 bytes for each dimension.
func (c *Calls) ScratchSizes(library string, shape, other []byte, args [6]int) frame.Sizes {
	q := scratchQuery{chip: c.device.Chip(), shape: shapeOf(shape), other: shapeOf(other), args: args}
	for _, s := range []tensor.Shape{q.shape, q.other} {
		if !isCountable(s) {
			c.RefuseCall(invalidParam, fmt.Sprintf("%s has no scratch size for the shape %v", library, []int(s)),
				"give a shape of 1 to 2^32 - 1 elements")
			return frame.Sizes{}
		}
	}
	sizes := q.sizes(library)
	sizes.MaxBytes = min(sizes.MaxBytes, math.MaxUint32)
	return sizes
}

func shapeOf(dims []byte) (shape tensor.Shape) {
	for ; len(dims) >= 8; dims = dims[8:] {
		shape = append(shape, int(binary.LittleEndian.Uint64(dims)))
	}
	return shape
}

// isCountable reports whether a shape has elements, and no more than the libraries' 32 bits count.
func isCountable(shape tensor.Shape) bool {
	elements := 1.0
	for _, size := range shape {
		elements *= float64(max(size, 0))
	}
	return elements >= 1 && elements <= math.MaxUint32
}
