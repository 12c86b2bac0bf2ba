package norm

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// An RmsNormTiling takes B x S rows of H in LoopRound passes of MainBsLength, and a last one of TailBsLength.
type RmsNormTiling struct {
	BLength, SLength, HLength, OriginalHLength     int
	ReciprocalOfHLength                            float32
	MainBshLength, MainBsLength, MainBsLengthAlign int
	LoopRound                                      int
	InputTailPos, TailBshLength, TailBsLength      int
}

// RmsNorm sets each row of dst to src / sqrt(mean(src^2) + epsilon) * gamma.
func RmsNorm(dst, src, gamma devkit.View, epsilon devkit.Scalar, t RmsNormTiling, params Params) {
	c := begin("RmsNorm", dst, src, matrix{rows: t.LoopRound*t.MainBsLength + t.TailBsLength,
		pitch: t.HLength, length: t.OriginalHLength, rowsAtOnce: t.MainBsLength}, params)
	c.Operands(frame.Out("dst", dst, c.elements()).InPlace(true), frame.In("src", src, c.elements()),
		frame.In("gamma", gamma, c.pitch))
	c.needsTerms()
	factors, work := c.floats(c.rowsAtOnce), c.temp()
	var wide frame.Rows
	if c.isHalf {
		wide = c.temp()
	}
	for p := range c.passes() {
		x := p.widened(src, wide)
		p.all.Mul(work.View, x.View, x.View)
		p.sumAsTrees(work, c.length, factors)
		p.each.Muls(factors, factors, float64(t.ReciprocalOfHLength))
		p.each.WithScalar(isa.Adds, factors, factors, epsilon)
		invertRootByLn(p.each, factors)
		p.byRow(isa.Mul, work, x, factors)

		y := p.of(dst)
		if c.isHalf {
			y = work
		}
		frame.Pairwise(isa.Mul, y, work, c.weights(gamma, wide.View, c.pitch), p.rows, c.pitch)
		c.Barrier()
		if c.isHalf {
			p.all.Convert(p.of(dst).View, y.View)
		}
	}
	c.End()
}

// rmsNormTemps is the copies of a row that the scratch holds.
func rmsNormTemps(elementBytes int) int { return floatBytes / elementBytes }

// RmsNormSizes is the scratch of [RmsNorm] for the shape [B, S, H]. It is zero if that cannot be a basic block.
func RmsNormSizes(shape tensor.Shape, elementBytes int, isBasicBlock bool) frame.Sizes {
	const basicBlockEndH = 2048
	if leading(shape, 3, elementBytes) == nil {
		return frame.Sizes{}
	}
	rows, h, temps := shape[0]*shape[1], shape[2], rmsNormTemps(elementBytes)
	if isBasicBlock && (rows%floatsPerBlock != 0 || h%floatsPerRepeat != 0 || h >= basicBlockEndH) {
		return frame.Sizes{}
	}
	return sizesInFloats(temps*rows*h+devkit.AlignUp(rows, isa.BlockBytes/elementBytes), temps*h+floatsPerBlock)
}

// TileRmsNorm is GetRmsNormTilingInfo. The tiling is zero if the shapes or the scratch allow none.
func TileRmsNorm(shape, original tensor.Shape, scratchBytes, elementBytes int, isBasicBlock bool) RmsNormTiling {
	least := RmsNormSizes(shape, elementBytes, isBasicBlock).MinBytes
	if least == 0 || scratchBytes < least || !isPadded(shape, original, elementBytes) {
		return RmsNormTiling{}
	}
	total, h, room := shape[0]*shape[1], shape[2], scratchBytes/floatBytes
	rowFloats := rmsNormTemps(elementBytes) * h
	rows := min(total, room/rowFloats)
	for rows*rowFloats+inBlocks(rows) > room {
		rows--
	}
	if !isBasicBlock {
		rows = min(rows, isa.MaxRepeat)
	} else if rows > floatsPerBlock {
		rows -= rows % floatsPerBlock
	}
	tail := total % rows
	return RmsNormTiling{
		BLength: shape[0], SLength: shape[1], HLength: h, OriginalHLength: original[2],
		ReciprocalOfHLength: 1 / float32(original[2]),
		MainBshLength:       rows * h, MainBsLength: rows, MainBsLengthAlign: inBlocks(rows), LoopRound: total / rows,
		InputTailPos: (total - tail) * h, TailBshLength: tail * h, TailBsLength: tail,
	}
}

// isPadded reports whether [B, S, H] is the original shape, with H in whole blocks.
func isPadded(shape, original tensor.Shape, elementBytes int) bool {
	return len(shape) == 3 && frame.IsShape(original, 3, elementBytes) && shape[0] == original[0] &&
		shape[1] == original[1] && shape[2] >= original[2] && shape[2]*elementBytes%isa.BlockBytes == 0
}
