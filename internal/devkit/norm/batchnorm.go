package norm

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A BatchNormTiling takes OriginalBLength rows of MeanVarSize, ShCurLength columns at a time. Places and sizes in the
// scratch count floats.
type BatchNormTiling struct {
	OriginalBLength, MeanVarSize                                 int
	MeanTmpTensorPos, VarianceTmpTensorPos                       int
	TmpBufSize, OneTmpSize                                       int
	FirstTmpStartPos, SecondTmpStartPos, ThirdTmpStartPos        int
	LoopRound, InputTailSize, InputTailPos                       int
	MeanVarTailSize, MeanVarTailPos, BshCurLength, ShCurLength   int
	FirstDimValueBack                                            float32
	CastHalfRepStride, ShCurLengthBlockNum, CastHalfOutRepStride int
}

// A band is some columns of every row.
type band struct {
	pass
	width int
}

// BatchNorm normalises each column, and gives its Mean and Variance. Gamma and Beta have a value for each row.
func BatchNorm(l Layer, epsilon devkit.Scalar, t BatchNormTiling, params Params) {
	rows, columns := t.OriginalBLength, t.MeanVarSize
	c := begin("BatchNorm", l.Dst, l.Src, matrix{rows: rows, pitch: columns, length: columns, rowsAtOnce: rows}, params)
	c.Operands(frame.Out("dst", l.Dst, c.elements()).InPlace(true), frame.In("src", l.Src, c.elements()),
		frame.Out("mean", l.Mean, columns), frame.Out("variance", l.Variance, columns),
		frame.In("gamma", l.Gamma, rows), frame.In("beta", l.Beta, rows))
	c.NeedsWholeBlocks("shCurLength", l.Src, c.Elements(t.ShCurLength))
	if c.IsBasicBlock && (t.ShCurLength%floatsPerRepeat != 0 || columns > isa.MaxRepeat*floatsPerBlock) {
		c.Refuse("tile with isBasicBlock, or leave it off", "a pass takes %d of %d columns; a basic block takes a multiple of 64, of fewer than 2048",
			t.ShCurLength, columns)
	}
	means, variances := l.Mean, l.Variance
	if c.isHalf {
		means, variances = c.floats(columns), c.floats(columns)
	}
	for first, width := range frame.Pieces(columns, t.ShCurLength) {
		b, scratch := band{pass{call: c, rows: rows, all: c.Over(rows * width), each: c.Over(width)}, width}, c.scratch
		temp := func() frame.Rows { return frame.Rows{View: scratch.Take(tensor.Float32, rows*width), Pitch: width} }
		wide, work, centred := temp(), temp(), temp()
		x, y := b.of(l.Src).From(0, first), b.of(l.Dst).From(0, first)
		mean, variance, share := means.At(first), variances.At(first), float64(t.FirstDimValueBack)
		if c.isHalf {
			b.convert(wide, x)
			x = wide
		}
		b.apply(work, x, x, func(dst, x, _ devkit.View, e devkit.Extent) {
			devkit.WithScalar(isa.Muls, dst, x, devkit.Float(share), e)
		})
		b.sumDown(mean, work)
		b.combine(isa.Sub, centred, x, frame.Rows{View: mean})
		b.all.Mul(work.View, centred.View, centred.View)
		b.all.Muls(work.View, work.View, share)
		b.sumDown(variance, work)

		b.each.WithScalar(isa.Adds, work.View, variance, epsilon)
		invertRootByLn(b.each, work.View)
		b.combine(isa.Mul, centred, centred, frame.Rows{View: work.View})
		b.spread(work, c.weights(l.Gamma, wide.View, rows).View)
		b.all.Mul(centred.View, work.View, centred.View)
		b.spread(work, c.weights(l.Beta, wide.View, rows).View)
		if !c.isHalf {
			b.combine(isa.Add, y, work, centred)
			continue
		}
		b.combine(isa.Add, work, work, centred)
		b.convert(y, work)
		b.each.Convert(l.Mean.At(first), mean)
		b.each.Convert(l.Variance.At(first), variance)
	}
	c.End()
}

// apply issues an instruction for each row or, in a basic block, for each strip of 64 columns.
func (b band) apply(dst, x, y frame.Rows, issue func(dst, x, y devkit.View, e devkit.Extent)) {
	if !b.IsBasicBlock {
		for row := range b.rows {
			issue(dst.Element(row, 0), x.Element(row, 0), y.Element(row, 0), devkit.Count(b.width))
		}
		b.Barrier()
		return
	}
	down := func(m frame.Rows) devkit.Strides { return devkit.Stride(1, m.RowBlocks()) }
	for column := 0; column < b.width; column += floatsPerRepeat {
		for row, times := range frame.Pieces(b.rows, isa.MaxRepeat) {
			r := devkit.Repeat{Mask: floatsPerRepeat, Times: times, Dst: down(dst), Src0: down(x), Src1: down(y)}
			issue(dst.Element(row, column), x.Element(row, column), y.Element(row, column), devkit.Repeats(&r))
		}
	}
	b.Barrier()
}

func (b band) combine(op isa.Op, dst, x, y frame.Rows) {
	b.apply(dst, x, y, func(dst, x, y devkit.View, e devkit.Extent) { devkit.Binary(op, dst, x, y, e) })
}

func (b band) convert(dst, src frame.Rows) {
	b.apply(dst, src, src, func(dst, src, _ devkit.View, e devkit.Extent) { devkit.Cast(dst, src, isa.CastNone, e) })
}

// sumDown adds the rows, one after another.
func (b band) sumDown(sums devkit.View, terms frame.Rows) {
	devkit.DataCopyCount(sums, terms.View, b.width)
	b.Barrier()
	if !b.IsBasicBlock {
		for row := 1; row < b.rows; row++ {
			b.each.Add(sums, sums, terms.Element(row, 0))
		}
		return
	}
	b.rows--
	b.combine(isa.Add, frame.Rows{View: sums}, terms.From(1, 0), frame.Rows{View: sums})
}

// spread fills each row with its value.
func (b band) spread(dst frame.Rows, values devkit.View) {
	if !b.IsBasicBlock || !b.hasBrcb() || b.rows > isa.MaxRepeat {
		b.fillRows(dst, values, 0, b.width)
		return
	}
	b.fillFirstStrip(dst, values)
	for column := floatsPerRepeat; column < b.width; column += floatsPerRepeat {
		frame.DownRows(isa.Max, dst.From(0, column), dst, dst, b.rows, floatsPerRepeat) // a copy
	}
	b.Barrier()
}

// batchUnit is the columns of which a pass takes a multiple.
func batchUnit(elementBytes int, isBasicBlock bool) int {
	if isBasicBlock {
		return floatsPerRepeat
	}
	return isa.BlockBytes / elementBytes
}

// BatchNormSizes is the scratch of [BatchNorm] for [B, S, H], of which only the original B rows count. It is zero if
// that cannot be a basic block.
func BatchNormSizes(shape, original tensor.Shape, elementBytes int, isBasicBlock bool) frame.Sizes {
	if leading(shape, 3, elementBytes) == nil || leading(original, 3, elementBytes) == nil {
		return frame.Sizes{}
	}
	rows, columns := original[0], shape[1]*shape[2]
	if isBasicBlock && (rows%floatsPerBlock != 0 || columns%floatsPerRepeat != 0) {
		return frame.Sizes{}
	}
	return sizesInFloats(3*inBlocks(rows*columns)+2*inBlocks(columns), 3*rows*batchUnit(elementBytes, isBasicBlock)+2*inBlocks(columns))
}

// TileBatchNorm is GetBatchNormNDTilingInfo. The tiling is zero if the shapes or the scratch allow none.
func TileBatchNorm(shape, original tensor.Shape, scratchBytes, elementBytes int, isBasicBlock bool) BatchNormTiling {
	least := BatchNormSizes(shape, original, elementBytes, isBasicBlock).MinBytes
	if least == 0 || scratchBytes < least || shape[1]*shape[2]*elementBytes%isa.BlockBytes != 0 {
		return BatchNormTiling{}
	}
	rows, columns, room, start := original[0], shape[1]*shape[2], scratchBytes/floatBytes, 0
	if elementBytes != floatBytes {
		start = 2 * columns
	}
	unit := batchUnit(elementBytes, isBasicBlock)
	width := min(columns, (room-start)/3/rows/unit*unit)
	size, tail := rows*width, columns%width
	return BatchNormTiling{
		OriginalBLength: rows, MeanVarSize: columns, VarianceTmpTensorPos: columns, TmpBufSize: room, OneTmpSize: size,
		FirstTmpStartPos: start, SecondTmpStartPos: start + size, ThirdTmpStartPos: start + 2*size,
		LoopRound: columns / width, InputTailSize: rows * tail, InputTailPos: columns - tail,
		MeanVarTailSize: tail, MeanVarTailPos: columns - tail, BshCurLength: size, ShCurLength: width,
		FirstDimValueBack: 1 / float32(rows), CastHalfRepStride: floatsPerBlock / 2,
		ShCurLengthBlockNum: width / floatsPerBlock, CastHalfOutRepStride: columns / (2 * floatsPerBlock),
	}
}
