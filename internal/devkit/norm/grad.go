package norm

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A LayerNormGradTiling takes B x S rows of H in LoopNum passes of NohCalSize, and a last one of NohTailSize. Places and
// sizes in the scratch count floats. The last two fields are the bits of 1 / H and 2 / H as float32.
type LayerNormGradTiling struct {
	StackBufferSize                            int
	BLength, SLength, HLength, OriginalHLength int
	OneCalSize, NohCalSize                     int
	LoopNum, TailSize, NohTailSize             int
	TmpTensorBSHPos, TmpTensorBSHSize          int
	PdVarTensorPos, PdVarTensorSize            int
	PdMeanTensorPos, PdMeanTensorSize          int
	X1TensorPos, X1TensorSize                  int
	X2TensorPos, X2TensorSize                  int
	X3TensorPos, X3TensorSize                  int
	TmpTensorPos, TmpTensorSize                int
	TmpTensor1Pos, TmpTensor1Size              int
	TmpTensor2Pos, TmpTensor2Size              int
	LastDimValueBack, LastDimValueBackMulTwo   int
}

// A Gradient is the tensors of LayerNormGrad. Variance and Mean have a value for each row.
type Gradient struct{ PdX, ResForGamma, Dy, X, Variance, Mean, Gamma devkit.View }

// LayerNormGrad gives the gradient by X, and in ResForGamma the normalised X.
func LayerNormGrad(g Gradient, epsilon devkit.Scalar, t LayerNormGradTiling, params Params) {
	c := begin("LayerNormGrad", g.PdX, g.X, matrix{rows: t.LoopNum*t.NohCalSize + t.NohTailSize, rowsAtOnce: t.NohCalSize,
		pitch: t.HLength, length: t.OriginalHLength}, params)
	n := c.elements()
	c.Operands(frame.Out("outputPdX", g.PdX, n).InPlace(true), frame.Out("resForGamma", g.ResForGamma, n).InPlace(true),
		c.source("inputDy", g.Dy), c.source("inputX", g.X), frame.In("inputVariance", g.Variance, c.rows),
		frame.In("inputMean", g.Mean, c.rows), frame.In("inputGamma", g.Gamma, c.pitch))
	share := float64(math.Float32frombits(uint32(t.LastDimValueBack)))
	c.scratch.Need(gradTemps(g.X.DType().Size(), c.IsReuseSource) * c.rowsAtOnce * c.pitch * floatBytes)
	// The vendor's gives even these the room of a whole pass.
	byVariance, byMean := c.temp().View, c.temp().View
	work, direct := c.temp(), c.temp()
	var scaled, centred, wide frame.Rows
	if !c.IsReuseSource {
		scaled, centred = c.temp(), c.temp()
	}
	if c.isHalf {
		wide = c.temp()
	}
	// stat has a value for each row as float32.
	stat := func(p pass, v devkit.View) devkit.View { return c.weights(v.At(p.first), wide.View, p.rows).View }

	for p := range c.passes() {
		if c.IsReuseSource {
			scaled, centred = p.of(g.Dy), p.of(g.X)
		}
		p.byColumn(isa.Mul, scaled, p.widened(g.Dy, wide), c.weights(g.Gamma, work.View, c.pitch), c.pitch)
		p.spreadRows(work, stat(p, g.Mean))
		p.all.Sub(centred.View, p.widened(g.X, wide).View, work.View)

		// By the variance: the sum of -1/2 * scaled * centred / deviation^3.
		variance, cube := byMean, direct.View
		p.each.WithScalar(isa.Adds, variance, stat(p, g.Variance), epsilon)
		p.each.Mul(cube, variance, variance)
		p.each.Mul(cube, cube, variance)
		invertRoot(p.each, cube, work.View)
		p.spreadRows(work, cube)
		p.all.Mul(work.View, centred.View, work.View)
		p.all.Mul(work.View, scaled.View, work.View)
		p.all.Muls(work.View, work.View, -0.5)
		p.sumAsTrees(work, c.pitch, byVariance)

		// By the mean: the sum of -scaled / deviation, and what comes by way of the variance.
		invertRoot(p.each, variance, work.View)
		p.spreadRows(work, variance)
		p.all.Mul(direct.View, scaled.View, work.View)
		p.all.Mul(scaled.View, centred.View, work.View) // kept here, since resForGamma may be an input
		p.all.Muls(work.View, direct.View, -1)
		p.sumAsTrees(work, c.pitch, byMean)
		p.all.Muls(work.View, centred.View, -2)
		p.sumAsTrees(work, c.pitch, work.View)
		p.each.Muls(work.View, work.View, share)
		p.each.Mul(work.View, byVariance, work.View)
		p.each.Add(byMean, byMean, work.View)

		p.each.Muls(byVariance, byVariance, 2*share)
		p.spreadRows(work, byVariance)
		p.all.Mul(centred.View, work.View, centred.View)
		p.each.Muls(byMean, byMean, share)
		p.spreadRows(work, byMean)
		p.all.Add(work.View, centred.View, work.View)
		p.all.Add(work.View, work.View, direct.View)
		p.copyAsFloats(p.of(g.ResForGamma).View, scaled.View)
		p.copyAsFloats(p.of(g.PdX).View, work.View)
	}
	c.End()
}

// spreadRows fills each row with its value: by a Brcb for each block of the rows that come in eights.
func (p pass) spreadRows(dst frame.Rows, values devkit.View) {
	eights := 0
	if p.hasBrcb() && p.pitch <= isa.MaxRepeat*floatsPerBlock {
		eights = p.rows / floatsPerBlock
	}
	for first, times := range frame.Pieces(eights, isa.MaxRepeat) {
		for column := 0; column < p.pitch; column += floatsPerBlock {
			row := first * floatsPerBlock
			devkit.Brcb(dst.Element(row, column), values.At(row), times, devkit.Stride(dst.RowBlocks(), p.pitch))
			p.Barrier()
		}
	}
	if done := eights * floatsPerBlock; done < p.rows {
		p.fillRows(dst, values, done, p.pitch)
	}
}

// gradTemps is the copies of a row that the vendor's scratch holds.
func gradTemps(elementBytes int, isReuseSource bool) int {
	switch {
	case elementBytes != floatBytes:
		return 9
	case isReuseSource:
		return 4
	}
	return 6
}

// LayerNormGradSizes is the vendor's figure for [B, S, H, the original H]. It counts halves where a call keeps floats,
// and a pass takes whole blocks of statistics, so it can be too little.
func LayerNormGradSizes(shape tensor.Shape, elementBytes int, isReuseSource bool) frame.Sizes {
	if leading(shape, 4, elementBytes) == nil {
		return frame.Sizes{}
	}
	rows, h := shape[0]*shape[1], shape[2]
	rowBytes := gradTemps(elementBytes, isReuseSource) * h * elementBytes
	return frame.Sizes{MaxBytes: max(rows, h) * rowBytes, MinBytes: min(rows, h) * rowBytes}
}

// TileLayerNormGrad is GetLayerNormGradNDTilingInfo. As the vendor's does, it rounds the rows of a pass up to a block
// of statistics, which the scratch may not hold.
func TileLayerNormGrad(shape tensor.Shape, scratchBytes, elementBytes int, isReuseSource bool) LayerNormGradTiling {
	if leading(shape, 4, elementBytes) == nil {
		return LayerNormGradTiling{}
	}
	total, h, temps := shape[0]*shape[1], shape[2], gradTemps(elementBytes, isReuseSource)
	rows := devkit.AlignUp(scratchBytes/floatBytes/temps/h, isa.BlockBytes/elementBytes)
	if rows < 1 {
		return LayerNormGradTiling{}
	}
	size, bitsOf := rows*h, func(n float32) int { return int(math.Float32bits(n / float32(shape[3]))) }
	t := LayerNormGradTiling{
		StackBufferSize: scratchBytes, BLength: shape[0], SLength: shape[1], HLength: h, OriginalHLength: shape[3],
		OneCalSize: size, NohCalSize: rows, LoopNum: total / rows, TailSize: total % rows * h, NohTailSize: total % rows,
		PdVarTensorPos: size, PdMeanTensorPos: 2 * size, X3TensorPos: 3 * size,
		TmpTensorBSHSize: size, PdVarTensorSize: size, PdMeanTensorSize: size, X1TensorSize: size, X2TensorSize: size,
		X3TensorSize: size, TmpTensorSize: size, TmpTensor1Size: size, TmpTensor2Size: size,
		LastDimValueBack: bitsOf(1), LastDimValueBackMulTwo: bitsOf(2),
	}
	if temps > 4 {
		t.X1TensorPos, t.X2TensorPos, t.X3TensorPos = 3*size, 4*size, 5*size
	}
	if temps > 6 {
		t.TmpTensorPos, t.TmpTensor1Pos, t.TmpTensor2Pos = 6*size, 7*size, 8*size
	}
	return t
}

// A LayerNormGradBetaTiling takes B x S rows of H in LoopRound passes of BsCurLength, and a last one of BsTailSize.
// Places and sizes in the scratch count floats.
type LayerNormGradBetaTiling struct {
	StackBufferSize                                        int
	BLength, SLength, HLength, OriginalHLength             int
	BshLength, BsLength, OneCalSize, NumberOfTmpBuf        int
	LoopRound, InputTailSize, InputTailPos, BsTailSize     int
	BshCurLength, BsCurLength                              int
	GammaTempTensorPos, BetaTempTensorPos                  int
	InputDyTmpTensorPos, ResForGammaTmpTensorPos, Reserved int
}

// LayerNormGradBeta gives the gradients by gamma and beta: the sums of dy * resForGamma and of dy, down the columns.
func LayerNormGradBeta(pdGamma, pdBeta, resForGamma, dy devkit.View, t LayerNormGradBetaTiling, params Params) {
	c := begin("LayerNormGradBeta", pdGamma, dy, matrix{rows: t.LoopRound*t.BsCurLength + t.BsTailSize,
		rowsAtOnce: t.BsCurLength, pitch: t.HLength, length: t.OriginalHLength}, params)
	c.Operands(frame.In("resForGamma", resForGamma, c.elements()), frame.In("inputDy", dy, c.elements()))
	c.Operands(frame.Out("outputPdGamma", pdGamma, c.length).InPlace(!c.IsReuseSource),
		frame.Out("outputPdBeta", pdBeta, c.length).InPlace(!c.IsReuseSource))
	if c.length != c.pitch && c.rowsAtOnce > 1 {
		c.Refuse("pad the rows with zeros, and give the stored length as the original one",
			"rows of %d are stored as %d, but a chip takes them to have no padding", c.length, c.pitch)
	}
	sums, row := [2]devkit.View{pdGamma, pdBeta}, c.Over(c.length)
	var wide, products frame.Rows
	if c.isHalf {
		sums, wide = [2]devkit.View{c.floats(c.pitch), c.floats(c.pitch)}, c.temp()
	}
	if !c.IsReuseSource {
		products = c.temp()
	}
	for p := range c.passes() {
		if c.IsReuseSource {
			products = p.of(resForGamma)
		}
		gradients := p.widened(dy, wide)
		p.all.Mul(products.View, gradients.View, p.widened(resForGamma, products).View)
		for i, terms := range []frame.Rows{products, gradients} {
			for r := range p.rows {
				if p.first+r == 0 {
					row.Adds(sums[i], terms.View, 0)
				} else {
					row.Add(sums[i], terms.Element(r, 0), sums[i])
				}
			}
		}
		if c.isHalf {
			row.Convert(pdGamma, sums[0])
			row.Convert(pdBeta, sums[1])
		}
	}
	c.End()
}

// LayerNormGradBetaSizes is the scratch of [LayerNormGradBeta] for [B, S, H, the original H].
func LayerNormGradBetaSizes(shape tensor.Shape, elementBytes int) frame.Sizes {
	if leading(shape, 4, elementBytes) == nil {
		return frame.Sizes{}
	}
	row := 2 * floatBytes / elementBytes * shape[2]
	return sizesInFloats(shape[0]*shape[1]*row, row)
}

// TileLayerNormGradBeta is GetLayerNormGradBetaNDTilingInfo. The tiling is zero if no row fits.
func TileLayerNormGradBeta(shape tensor.Shape, scratchBytes, elementBytes int) LayerNormGradBetaTiling {
	if leading(shape, 4, elementBytes) == nil {
		return LayerNormGradBetaTiling{}
	}
	total, h, room, temps, start := shape[0]*shape[1], shape[2], scratchBytes/floatBytes, 1, 0
	if elementBytes != floatBytes {
		temps, start = 2, 2*h
	}
	rows := min(total, (room-start)/temps/h)
	if rows < 1 {
		return LayerNormGradBetaTiling{}
	}
	size, tail := rows*h, total%rows
	return LayerNormGradBetaTiling{
		StackBufferSize: room, BLength: shape[0], SLength: shape[1], HLength: h, OriginalHLength: shape[3],
		BshLength: total * h, BsLength: total, OneCalSize: size, NumberOfTmpBuf: temps,
		LoopRound: total / rows, InputTailSize: tail * h, InputTailPos: (total - tail) * h, BsTailSize: tail,
		BshCurLength: size, BsCurLength: rows,
		BetaTempTensorPos: start / 2, InputDyTmpTensorPos: start, ResForGammaTmpTensorPos: start + (temps-1)*size,
	}
}
