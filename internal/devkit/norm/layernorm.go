package norm

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A LayerNormTiling takes B x S rows of H in LoopRound passes of MeanVarRoundSize, and a last one of MeanVarTailSize.
// Places and sizes in the scratch count floats. DeepNorm's has the same fields.
type LayerNormTiling struct {
	BLength, SLength, HLength, OriginalHLength                                       int
	InputXSize, MeanVarSize, NumberOfTmpBuf                                          int
	MeanTmpTensorPos, MeanTmpTensorSize, VarianceTmpTensorPos, VarianceTmpTensorSize int
	TmpBufSize, OneTmpSize                                                           int
	FirstTmpStartPos, SecondTmpStartPos, ThirdTmpStartPos                            int
	LoopRound, InputRoundSize, InputTailSize, InputTailPos                           int
	MeanVarRoundSize, MeanVarTailSize, MeanVarTailPos                                int
	BshCurLength, BsCurLength                                                        int
	LastDimValueBack                                                                 float32
}

// A Layer is the tensors of LayerNorm and its relatives. Unless a call says otherwise, Mean and Variance get a value
// for each row.
type Layer struct{ Dst, Mean, Variance, Src, Gamma, Beta devkit.View }

// A layerCall has three temporaries, and the means and variances as float32.
type layerCall struct {
	*call
	Layer
	means, variances devkit.View
	temps            [3]frame.Rows
}

func beginLayer(name string, l Layer, t LayerNormTiling, p Params) *layerCall {
	c := &layerCall{Layer: l, means: l.Mean, variances: l.Variance, call: begin(name, l.Dst, l.Src, matrix{
		rows: t.LoopRound*t.MeanVarRoundSize + t.MeanVarTailSize, rowsAtOnce: t.MeanVarRoundSize,
		pitch: t.HLength, length: t.OriginalHLength}, p)}
	c.Operands(frame.Out("dst", l.Dst, c.elements()).InPlace(true), frame.In("src", l.Src, c.elements()),
		frame.Out("mean", l.Mean, c.rows), frame.Out("variance", l.Variance, c.rows),
		frame.In("gamma", l.Gamma, c.pitch), frame.In("beta", l.Beta, c.pitch))
	if c.IsReuseSource && c.rowsAtOnce < c.rows && l.Dst.Addr() == l.Src.Addr() {
		c.Fail(diag.OperandOverlap, "leave isReuseSource off, give dst its own bytes, or tile for one pass",
			"%s: dst is src, whose first %d rows each later pass overwrites as its temporary", name, c.rowsAtOnce)
	}
	if c.isHalf {
		c.means, c.variances = c.floats(c.rows), c.floats(c.rows)
	}
	for i := range c.temps {
		if i > 0 || !c.IsReuseSource {
			c.temps[i] = c.temp()
		}
	}
	return c
}

// tempsOf has the pass's own rows of the source as the first, if those may be overwritten.
func (c *layerCall) tempsOf(p pass) (first, second, third frame.Rows) {
	if c.IsReuseSource {
		return p.of(c.Src), c.temps[1], c.temps[2]
	}
	return c.temps[0], c.temps[1], c.temps[2]
}

func (c *layerCall) end() {
	if c.isHalf {
		c.Over(c.rows).Convert(c.Mean, c.means)
		c.Over(c.rows).Convert(c.Variance, c.variances)
	}
	c.End()
}

// LayerNorm sets each row of Dst to (Src - mean) / sqrt(variance + epsilon) * Gamma + Beta. As in the vendor's, the
// padding of a row counts in both sums, and the root is taken for every element.
func LayerNorm(l Layer, epsilon devkit.Scalar, t LayerNormTiling, params Params) {
	c, share := beginLayer("LayerNorm", l, t, params), float64(t.LastDimValueBack)
	for p := range c.passes() {
		factors, centred, work := c.tempsOf(p)
		x, means, variances := p.widened(l.Src, factors), c.means.At(p.first), c.variances.At(p.first)
		p.all.Muls(work.View, x.View, share)
		sumByFolding(c.Call, means, work, p.rows)
		p.fillRows(work, means, 0, c.pitch)
		p.all.Sub(centred.View, x.View, work.View)

		p.all.Mul(work.View, centred.View, centred.View)
		p.all.Muls(work.View, work.View, share)
		sumByFolding(c.Call, variances, work, p.rows)
		p.fillRows(factors, variances, 0, c.pitch)
		p.all.WithScalar(isa.Adds, factors.View, factors.View, epsilon)
		invertRoot(p.all, factors.View, work.View)

		p.all.Mul(work.View, factors.View, centred.View)
		p.scaleAndShift(l.Dst, l.Gamma, l.Beta, work, centred, c.pitch)
	}
	c.end()
}

// DeepNorm is [LayerNorm] of alpha * Src + gx. Its padding counts in no sum.
func DeepNorm(l Layer, gx devkit.View, alpha, epsilon devkit.Scalar, t LayerNormTiling, params Params) {
	c, share := beginLayer("DeepNorm", l, t, params), float64(t.LastDimValueBack)
	c.Operands(frame.In("gx", gx, c.elements()))
	c.needsTerms()
	for p := range c.passes() {
		x, centred, work := c.tempsOf(p)
		p.all.WithScalar(isa.Muls, x.View, p.widened(l.Src, x).View, alpha)
		p.all.Add(x.View, p.widened(gx, work).View, x.View)

		means, variances := c.means.At(p.first), c.variances.At(p.first)
		p.all.Muls(work.View, x.View, share)
		p.sumAsTrees(work, c.length, means)
		p.byRow(isa.Sub, centred, x, means)
		p.all.Mul(work.View, centred.View, centred.View)
		p.all.Muls(work.View, work.View, share)
		factors := x.View // unlike the pass's variances, these start on a block
		p.sumAsTrees(work, c.length, variances, factors)

		p.each.WithScalar(isa.Adds, factors, factors, epsilon)
		invertRoot(p.each, factors, work.View)
		p.byRow(isa.Mul, work, centred, factors)
		p.scaleAndShift(l.Dst, l.Gamma, l.Beta, work, centred, c.pitch)
	}
	c.end()
}

// layerTemps is the copies of a row that the scratch holds.
func layerTemps(elementBytes int, isReuseSource bool) int {
	if isReuseSource && elementBytes == floatBytes {
		return 2
	}
	return 3
}

// LayerNormSizes is the scratch of [LayerNorm] for a shape that starts with [B, S, H].
func LayerNormSizes(shape tensor.Shape, elementBytes int, isReuseSource bool) frame.Sizes {
	if leading(shape, 3, elementBytes) == nil {
		return frame.Sizes{}
	}
	rows, h, temps := shape[0]*shape[1], shape[2], layerTemps(elementBytes, isReuseSource)
	return sizesInFloats(temps*inBlocks(rows*h)+2*inBlocks(rows), temps*inBlocks(h)+2*inBlocks(rows))
}

// TileLayerNorm is GetLayerNormNDTilingInfo, for [B, S, H, the original H]. The tiling is zero if no row fits.
func TileLayerNorm(shape tensor.Shape, scratchBytes, elementBytes int, isReuseSource bool) LayerNormTiling {
	if leading(shape, 4, elementBytes) == nil {
		return LayerNormTiling{}
	}
	return tileLayer(shape, scratchBytes, elementBytes, isReuseSource, 1)
}

// tileLayer gives a pass a multiple of unit rows, if that many fit.
func tileLayer(shape tensor.Shape, scratchBytes, elementBytes int, isReuseSource bool, unit int) LayerNormTiling {
	total, h, temps, room := shape[0]*shape[1], shape[2], layerTemps(elementBytes, isReuseSource), scratchBytes/floatBytes
	start := 0
	if elementBytes != floatBytes {
		start = 2 * inBlocks(total)
	}
	rows := min(total, (room-start)/temps/h)
	if rows < 1 {
		return LayerNormTiling{}
	}
	if rows > unit {
		rows -= rows % unit
	}
	size, tail := rows*h, total%rows
	return LayerNormTiling{
		BLength: shape[0], SLength: shape[1], HLength: h, OriginalHLength: shape[3],
		InputXSize: total * h, MeanVarSize: total, NumberOfTmpBuf: temps,
		MeanTmpTensorSize: inBlocks(total), VarianceTmpTensorPos: inBlocks(total), VarianceTmpTensorSize: inBlocks(total),
		TmpBufSize: room, OneTmpSize: size,
		FirstTmpStartPos: start, SecondTmpStartPos: start + size, ThirdTmpStartPos: start + 2*size,
		LoopRound: total / rows, InputRoundSize: size, InputTailSize: tail * h, InputTailPos: (total - tail) * h,
		MeanVarRoundSize: rows, MeanVarTailSize: tail, MeanVarTailPos: total - tail,
		BshCurLength: size, BsCurLength: rows, LastDimValueBack: 1 / float32(shape[3]),
	}
}

// DeepNormSizes is the scratch of [DeepNorm] for the shape [B, S, H]. It is zero if that cannot be a basic block.
func DeepNormSizes(shape tensor.Shape, elementBytes int, isReuseSource, isBasicBlock bool) frame.Sizes {
	if len(shape) != 3 || isBasicBlock && (shape[0]*shape[1]%floatsPerBlock != 0 || shape[2]%floatsPerRepeat != 0) {
		return frame.Sizes{}
	}
	return LayerNormSizes(shape, elementBytes, isReuseSource)
}

// TileDeepNorm is GetDeepNormTilingInfo. The tiling is zero if the shapes or the scratch allow none.
func TileDeepNorm(shape, original tensor.Shape, scratchBytes, elementBytes int, isReuseSource, isBasicBlock bool) LayerNormTiling {
	least := DeepNormSizes(shape, elementBytes, isReuseSource, isBasicBlock).MinBytes
	if least == 0 || scratchBytes < least || !isPadded(shape, original, elementBytes) ||
		shape[2] > isa.MaxRepeat*floatsPerBlock || isBasicBlock && shape[2] != original[2] {
		return LayerNormTiling{}
	}
	unit := 1
	if isBasicBlock {
		unit = floatsPerBlock
	}
	return tileLayer(tensor.Shape{shape[0], shape[1], shape[2], original[2]}, scratchBytes, elementBytes, isReuseSource, unit)
}
