package norm

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A GroupNormTiling takes N x G groups in passes of MeanVarRoundSize. A group is D of the C channels, whose Hw elements
// are stored as HwAlignSize. Places and sizes in the scratch count floats.
type GroupNormTiling struct {
	N, C, Hw, G, D, HwAlignSize, DhwAlignSize              int
	InputXSize, MeanVarSize, NumberOfTmpBuf                int
	MeanTmpTensorPos, MeanTmpTensorSize                    int
	VarianceTmpTensorPos, VarianceTmpTensorSize            int
	TmpBufSize, OneTmpSize                                 int
	FirstTmpStartPos, SecondTmpStartPos, ThirdTmpStartPos  int
	LoopRound, InputRoundSize, InputTailSize, InputTailPos int
	MeanVarRoundSize, MeanVarTailSize, MeanVarTailPos      int
	BshCurLength, BsCurLength                              int
	Factor                                                 float32
	SmallShape                                             bool
}

// A groupPass has a group in each row.
type groupPass struct {
	pass
	*GroupNormTiling
}

// GroupNorm normalises each group, and gives its Mean and Variance. Gamma and Beta have a value for each channel. The
// padding of a channel counts in the sums, so it must be 0.
func GroupNorm(l Layer, epsilon devkit.Scalar, t GroupNormTiling, params Params) {
	pitch := t.D * t.HwAlignSize
	c := begin("GroupNorm", l.Dst, l.Src, matrix{rows: t.N * t.G, pitch: pitch, length: pitch, rowsAtOnce: t.MeanVarRoundSize},
		Params{Tmp: params.Tmp, IsReuseSource: params.IsReuseSource})
	c.NeedsWholeBlocks("hwAlignSize", l.Src, t.HwAlignSize)
	c.checkGroups(&t)
	written := c.elements()
	if c.isHalf { // the vendor's narrows a whole pass, even as its last
		written = devkit.AlignUp(c.rows, c.rowsAtOnce) * pitch
	}
	c.Operands(frame.Out("dst", l.Dst, written), c.source("src", l.Src),
		frame.Out("mean", l.Mean, c.rows), frame.Out("variance", l.Variance, c.rows),
		frame.In("gamma", l.Gamma, t.C), frame.In("beta", l.Beta, t.C))
	means, variances, wide := l.Mean, l.Variance, frame.Rows{}
	if c.isHalf {
		means, variances, wide = c.floats(c.rows), c.floats(c.rows), c.temp()
	}
	if !c.isHalf {
		c.scratch.Need(layerTemps(floatBytes, c.IsReuseSource) * c.rowsAtOnce * pitch * floatBytes)
	}
	work, spare := c.temp(), frame.Rows{View: l.Src, Pitch: pitch}
	if !c.IsReuseSource {
		spare = c.temp()
	}
	for rows := range c.passes() {
		p, x, y := groupPass{rows, &t}, rows.widened(l.Src, wide), wide
		if !c.isHalf {
			y = p.of(l.Dst)
			if !t.SmallShape || p.rows == c.rowsAtOnce { // otherwise the vendor's counts what dst's padding holds
				p.all.Fill(y.View, 0)
			}
		}
		p.average(means, x, work)
		p.centre(y, x, means)
		p.all.Mul(work.View, y.View, y.View)
		p.average(variances, work, spare)
		p.divideByDeviation(y, variances, epsilon, work.View, spare.View)
		p.byChannel(isa.Muls, y, c.weights(l.Gamma, work.View, t.C).View)
		p.byChannel(isa.Adds, y, c.weights(l.Beta, spare.View, t.C).View)
		if c.isHalf {
			p.all.Convert(p.of(l.Dst).View, y.View)
		}
	}
	if c.isHalf {
		c.Over(c.rows).Convert(l.Mean, means)
		c.Over(c.rows).Convert(l.Variance, variances)
	}
	c.End()
}

// checkGroups also refuses what the vendor's steps get wrong. Those keep each group's statistic in a lane of one repeat.
func (c *call) checkGroups(t *GroupNormTiling) {
	passElements, together := c.rowsAtOnce*c.pitch, c.rows
	if t.SmallShape {
		together = c.rowsAtOnce
	}
	switch {
	case t.C != c.Elements(t.G, t.D) || t.Hw < 1 || t.Hw > t.HwAlignSize ||
		c.isHalf && max(t.C, min(c.rows, floatsPerRepeat)) > passElements:
		c.Refuse("make it with GetGroupNormNDTilingInfo, for more scratch",
			"the tiling has %d channels of %d in %d groups of %d, and %d elements a pass", t.C, t.Hw, t.G, t.D, passElements)
	case together > floatsPerRepeat:
		c.Refuse("call it for fewer groups at a time", "a chip keeps the statistics of %d groups apart, and here are %d",
			floatsPerRepeat, together)
	}
}

// lane is the block that has a row's statistic, and the mask for that alone.
func (p groupPass) lane(stats devkit.View, row int) (block devkit.View, only devkit.Extent) {
	i := p.first + row
	return stats.AtBlock(i / floatsPerBlock), devkit.Repeats(&devkit.Repeat{MaskBits: [2]uint64{1 << (i % floatsPerBlock)}, Times: 1})
}

// average overwrites work.
func (p groupPass) average(stats devkit.View, x, work frame.Rows) {
	if p.SmallShape {
		p.all.Adds(work.View, x.View, 0)
		sumByFolding(p.Call, stats.At(p.first), work, p.rows)
	}
	for row := range p.rows {
		if !p.SmallShape {
			reduce.Sum(stats.At(p.first+row), x.Element(row, 0), work.Element(row, 0), devkit.Count(p.pitch))
			p.Barrier()
		}
		block, only := p.lane(stats, row)
		devkit.WithScalar(isa.Muls, block, block, devkit.Float(float64(p.Factor)), only)
		p.Barrier()
		p.Handshake(isa.V, isa.S, p.Name)
	}
}

// centre leaves the padding as it is.
func (p groupPass) centre(y, x frame.Rows, means devkit.View) {
	channels := devkit.Stride(1, p.HwAlignSize/floatsPerBlock)
	for row := range p.rows {
		minusMean := means.At(p.first + row).GetValue().Mul(devkit.Int(-1))
		if p.SmallShape {
			r := devkit.Repeat{Mask: p.Hw, Times: p.D, Dst: channels, Src0: channels}
			devkit.WithScalar(isa.Adds, y.Element(row, 0), x.Element(row, 0), minusMean, devkit.Repeats(&r))
			p.Barrier()
			continue
		}
		for at := 0; at < p.pitch; at += p.HwAlignSize {
			p.Over(p.Hw).WithScalar(isa.Adds, y.Element(row, at), x.Element(row, at), minusMean)
		}
	}
}

// divideByDeviation finds each row's factor in a block of its own.
func (p groupPass) divideByDeviation(y frame.Rows, variances devkit.View, epsilon devkit.Scalar, factors, ones devkit.View) {
	for row := range p.rows {
		variance, only := p.lane(variances, row)
		factor := factors.AtBlock(row)
		devkit.WithScalar(isa.Adds, factor, variance, epsilon, only)
		p.Barrier()
		devkit.Duplicate(ones, devkit.Int(1), only)
		p.Barrier()
		devkit.Unary(isa.Sqrt, factor, factor, only)
		p.Barrier()
		devkit.Binary(isa.Div, factor, ones, factor, only)
		p.Barrier()
	}
	p.Handshake(isa.V, isa.S, p.Name)
	for row := range p.rows {
		factor := factors.AtBlock(row).At((p.first + row) % floatsPerBlock).GetValue()
		p.Over(p.pitch).WithScalar(isa.Muls, y.Element(row, 0), y.Element(row, 0), factor)
	}
}

func (p groupPass) byChannel(op isa.Op, y frame.Rows, weights devkit.View) {
	p.Handshake(isa.V, isa.S, p.Name)
	for i := range p.rows * p.D {
		channel := y.At(i * p.HwAlignSize)
		p.Over(p.Hw).WithScalar(op, channel, channel, weights.At((p.first*p.D+i)%p.C).GetValue())
	}
}

// groupsOf is [N, C, H, W] as a shape of [TileLayerNorm] with a group in each row, or nil if it has no such groups.
func groupsOf(shape tensor.Shape, elementBytes, groups int) tensor.Shape {
	if leading(shape, 4, elementBytes) == nil || groups < 1 || shape[1]%groups != 0 {
		return nil
	}
	d, hw := shape[1]/groups, shape[2]*shape[3]
	return tensor.Shape{shape[0], groups, d * devkit.AlignUp(hw, isa.BlockBytes/elementBytes), d * hw}
}

// GroupNormSizes is the scratch of [GroupNorm] for [N, C, H, W].
func GroupNormSizes(shape tensor.Shape, elementBytes int, isReuseSource bool, groups int) frame.Sizes {
	return LayerNormSizes(groupsOf(shape, elementBytes, groups), elementBytes, isReuseSource)
}

// TileGroupNorm is GetGroupNormNDTilingInfo. The tiling is zero if no group fits or, for halves, a pass has fewer
// elements than there are channels.
func TileGroupNorm(shape tensor.Shape, scratchBytes, elementBytes int, isReuseSource bool, groups int) GroupNormTiling {
	rows := groupsOf(shape, elementBytes, groups)
	l := TileLayerNorm(rows, scratchBytes, elementBytes, isReuseSource)
	if l.OneTmpSize == 0 || elementBytes != floatBytes && l.OneTmpSize < shape[1] {
		return GroupNormTiling{}
	}
	// A small group is at most 8 equal repeats.
	d, repeatBlocks := shape[1]/groups, floatsPerBlock
	for l.HLength/floatsPerBlock%repeatBlocks != 0 {
		repeatBlocks--
	}
	return GroupNormTiling{
		N: shape[0], C: shape[1], Hw: shape[2] * shape[3], G: groups, D: d, HwAlignSize: l.HLength / d, DhwAlignSize: l.HLength,
		InputXSize: l.InputXSize, MeanVarSize: l.MeanVarSize, NumberOfTmpBuf: l.NumberOfTmpBuf,
		MeanTmpTensorSize: l.MeanTmpTensorSize, VarianceTmpTensorPos: l.VarianceTmpTensorPos,
		VarianceTmpTensorSize: l.VarianceTmpTensorSize, TmpBufSize: l.TmpBufSize, OneTmpSize: l.OneTmpSize,
		FirstTmpStartPos: l.FirstTmpStartPos, SecondTmpStartPos: l.SecondTmpStartPos, ThirdTmpStartPos: l.ThirdTmpStartPos,
		LoopRound: l.LoopRound, InputRoundSize: l.InputRoundSize, InputTailSize: l.InputTailSize, InputTailPos: l.InputTailPos,
		MeanVarRoundSize: l.MeanVarRoundSize, MeanVarTailSize: l.MeanVarTailSize, MeanVarTailPos: l.MeanVarTailPos,
		BshCurLength: l.BshCurLength, BsCurLength: l.BsCurLength, Factor: l.LastDimValueBack,
		SmallShape: l.HLength/d <= floatsPerRepeat && l.HLength <= floatsPerRepeat*repeatBlocks,
	}
}
