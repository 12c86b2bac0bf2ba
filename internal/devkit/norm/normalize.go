package norm

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Para is LayerNormPara and NormalizePara: ALength rows of RLength elements, stored as RLengthWithPadding.
type Para struct{ ALength, RLength, RLengthWithPadding int }

// A LayerNormSeparateTiling takes A rows in passes of MeanVarRoundSize. The four fields after RLength, and
// ThirdTmpStartPos, are the 950's.
type LayerNormSeparateTiling struct {
	ALength, RLength                                       int
	HalfAddRepeatTimes, RHeadLength                        int
	K2Rec, K2RRec                                          float32
	InputXSize, MeanVarSize, NumberOfTmpBuf                int
	VarianceTmpTensorPos, VarianceTmpTensorSize            int
	TmpBufSize, OneTmpSize                                 int
	FirstTmpStartPos, SecondTmpStartPos, ThirdTmpStartPos  int
	LoopRound, InputRoundSize, InputTailSize, InputTailPos int
	MeanVarRoundSize, MeanVarTailSize, MeanVarTailPos      int
	ArCurLength, ACurLength                                int
	RValueBack                                             float32
}

// beginRstd checks a Layer whose statistics are float32, and whose Gamma and Beta may each be left out.
func beginRstd(name string, l Layer, rstd devkit.View, para Para, rowsAtOnce int, tmp frame.Tmp) *call {
	c := begin(name, l.Dst, l.Src, matrix{para.ALength, para.RLengthWithPadding, para.RLength, rowsAtOnce}, Params{Tmp: tmp})
	c.Operands(frame.Out("dst", l.Dst, c.elements()), frame.In("src", l.Src, c.elements()),
		frame.Out("rstd", rstd, c.rows).InPlace(true))
	for role, weights := range []devkit.View{l.Gamma, l.Beta} {
		if !weights.IsSet() {
			continue
		}
		if dtype := weights.DType(); dtype != tensor.Float32 && dtype != l.Src.DType() {
			c.Refuse("", "gamma and beta are %s; they must be float32, or of the source's type", dtype)
		}
		c.Operands(frame.In([]string{"gamma", "beta"}[role], weights, c.length))
	}
	return c
}

// Normalize is the second half of LayerNorm, which is given Mean and Variance. It also gives 1 / sqrt(Variance + epsilon).
func Normalize(l Layer, rstd devkit.View, epsilon devkit.Scalar, para Para, tmp frame.Tmp) {
	c := beginRstd("Normalize", l, rstd, para, 1, tmp)
	c.Operands(frame.In("mean", l.Mean, c.rows), frame.In("variance", l.Variance, c.rows))
	c.normalize(l, rstd, epsilon)
	c.End()
}

// normalize takes as many rows a pass as the scratch holds.
func (c *call) normalize(l Layer, rstd devkit.View, epsilon devkit.Scalar) {
	whole := c.scratch
	whole.Need(c.rows * floatBytes) // the vendor's has a 1 for each row
	c.Over(c.rows).WithScalar(isa.Adds, rstd, l.Variance, epsilon)
	invertRoot(c.Over(c.rows), rstd, whole.Take(tensor.Float32, floatsPerBlock))

	weights := [2]frame.Rows{{View: l.Gamma}, {View: l.Beta}}
	for i, w := range weights {
		if w.IsSet() && w.DType() == tensor.Float16 {
			weights[i] = c.weights(w.View, c.floats(c.pitch), c.length)
		}
	}
	c.scratch.Need(2 * c.pitch * floatBytes)
	c.rowsAtOnce = min(c.rows, c.scratch.Bytes()/(2*c.pitch*floatBytes))
	x, spread := c.temp(), c.temp()
	for p := range c.passes() {
		p.copyAsFloats(x.View, p.of(l.Src).View)
		p.fillRows(spread, l.Mean.At(p.first), 0, c.pitch)
		p.all.Sub(x.View, x.View, spread.View)
		p.fillRows(spread, rstd.At(p.first), 0, c.pitch)
		p.all.Mul(x.View, x.View, spread.View)
		for row := range p.rows {
			for i, op := range []isa.Op{isa.Mul, isa.Add} {
				if weights[i].IsSet() {
					c.Over(c.length).Binary(op, x.Element(row, 0), x.Element(row, 0), weights[i].View)
				}
			}
		}
		p.copyAsFloats(p.of(l.Dst).View, x.View)
	}
}

// copyAsFloats copies the pass's elements between an operand and a temporary.
func (p pass) copyAsFloats(dst, src devkit.View) {
	if p.isHalf {
		p.all.Convert(dst, src)
	} else {
		p.all.Adds(dst, src, 0)
	}
}

// LayerNormRstd is the LayerNorm that gives Mean and rstd in float32, and no Variance. It multiplies the padding of Src
// by 0, so that must be finite.
func LayerNormRstd(l Layer, rstd devkit.View, epsilon devkit.Scalar, para Para, t LayerNormSeparateTiling, tmp frame.Tmp) {
	c, share := beginRstd("LayerNorm", l, rstd, para, t.MeanVarRoundSize, tmp), float64(t.RValueBack)
	c.Operands(frame.Out("mean", l.Mean, c.rows))
	if t.ALength != c.rows || t.RLength != c.length {
		c.Refuse("", "the tiling is for %d x %d, and the call for %d x %d", t.ALength, t.RLength, c.rows, c.length)
	}
	if c.length < c.pitch {
		c.clearPadding(l.Src)
	}
	l.Variance = c.floats(c.rows)
	rest := c.scratch
	work := c.temp()
	for p := range c.passes() {
		means := l.Mean.At(p.first)
		p.copyAsFloats(work.View, p.of(l.Src).View)
		p.all.Muls(work.View, work.View, share)
		sumByFolding(c.Call, means, work, p.rows)
		c.Handshake(isa.V, isa.S, c.Name)

		p.copyAsFloats(work.View, p.of(l.Src).View)
		for row := range p.rows {
			x, minusMean := work.Element(row, 0), means.At(row).GetValue().Mul(devkit.Int(-1))
			c.Over(c.length).NoBarrier().WithScalar(isa.Adds, x, x, minusMean)
		}
		c.Barrier()
		p.all.Mul(work.View, work.View, work.View)
		p.all.Muls(work.View, work.View, share)
		sumByFolding(c.Call, l.Variance.At(p.first), work, p.rows)
	}
	c.scratch = rest
	c.normalize(l, rstd, epsilon)
	c.End()
}

func (c *call) clearPadding(x devkit.View) {
	scratch := c.scratch
	kept, rows := scratch.Take(x.DType(), c.pitch), frame.Rows{View: x, Pitch: c.pitch}
	c.Over(c.pitch).Fill(kept, 0)
	c.Over(c.length).Adds(kept, kept, 1)
	frame.RowByRow(isa.Mul, rows, rows, frame.Rows{View: kept}, c.rows, c.pitch)
	c.Barrier()
}

// NormalizeSizes is the scratch of [Normalize] for the shape [A, R].
func NormalizeSizes(shape tensor.Shape, weightBytes, elementBytes int) frame.Sizes {
	if leading(shape, 2, elementBytes) == nil {
		return frame.Sizes{}
	}
	rows, pitch := inBlocks(shape[0]), devkit.AlignUp(shape[1], isa.BlockBytes/elementBytes)
	least := 2 * pitch
	if weightBytes != floatBytes {
		least *= 2
	}
	return sizesInFloats(2*pitch*(rows+1), max(least, rows))
}

// LayerNormRstdSizes is the scratch of [LayerNormRstd] for the shape [A, R].
func LayerNormRstdSizes(shape tensor.Shape, elementBytes int) frame.Sizes {
	sizes := NormalizeSizes(shape, elementBytes, elementBytes)
	if sizes.MinBytes > 0 {
		sizes.MaxBytes += floatBytes * inBlocks(shape[0])
		sizes.MinBytes += floatBytes * inBlocks(shape[0])
	}
	return sizes
}

// TileLayerNormRstd is GetLayerNormNDTilingInfo for [A, R]. The tiling is zero if no row fits.
func TileLayerNormRstd(shape tensor.Shape, scratchBytes, elementBytes int) LayerNormSeparateTiling {
	if leading(shape, 2, elementBytes) == nil {
		return LayerNormSeparateTiling{}
	}
	total, pitch, room := shape[0], devkit.AlignUp(shape[1], isa.BlockBytes/elementBytes), scratchBytes/floatBytes
	start := inBlocks(total)
	rows := min(total, (room-start)/2/pitch)
	if rows < 1 {
		return LayerNormSeparateTiling{}
	}
	size, tail := rows*pitch, total%rows
	return LayerNormSeparateTiling{
		ALength: total, RLength: shape[1], InputXSize: total * pitch, MeanVarSize: total, NumberOfTmpBuf: 2,
		VarianceTmpTensorSize: start, TmpBufSize: room, OneTmpSize: size,
		FirstTmpStartPos: start, SecondTmpStartPos: start + size,
		LoopRound: total / rows, InputRoundSize: size, InputTailSize: tail * pitch, InputTailPos: (total - tail) * pitch,
		MeanVarRoundSize: rows, MeanVarTailSize: tail, MeanVarTailPos: total - tail,
		ArCurLength: size, ACurLength: rows, RValueBack: 1 / float32(shape[1]),
	}
}
