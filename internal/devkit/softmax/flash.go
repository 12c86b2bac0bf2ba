package softmax

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Flash is what an online softmax carries from one stretch of its rows to the next.
type Flash struct {
	// IsUpdate is false for the first stretch, which has no use for ExpMax and the inputs.
	IsUpdate        bool
	ExpSum, Max     devkit.View
	InExpSum, InMax devkit.View
	// ExpMax is exp(InMax - Max), by which earlier results must be scaled.
	ExpMax devkit.View
}

func (s *call) withFlash(f Flash) {
	s.IsReuseSource, s.sizing.IsUpdate = false, f.IsUpdate
	s.withDst()
	s.withStats(frame.Out, "expSum", f.ExpSum)
	s.withStats(frame.Out, "max", f.Max)
	if f.IsUpdate {
		s.withStats(frame.In, "inExpSum", f.InExpSum)
		s.withStats(frame.In, "inMax", f.InMax)
		s.core.Operands(frame.Out("expMax", f.ExpMax, s.ShapeInfo.SrcM*s.perRow(s.src)))
	}
}

// FlashV2 is SoftmaxFlashV2: dst = exp(src - Max), not yet divided. withoutBrc is SOFTMAX_OUTPUT_WITHOUT_BRC, in which
// an update also gives the stretch's own maxima if reduceMax is set.
func FlashV2(dst, src devkit.View, f Flash, withoutBrc bool, reduceMax devkit.View, tiling Tiling, p Params) {
	s := begin("SoftmaxFlashV2", dst, src, tiling, p)
	s.withoutBrc = withoutBrc && !s.IsDataFormatNZ
	s.sizing.Call, s.sizing.IsFlashOutputBrc = OfFlashV2, s.withoutBrc
	if s.withoutBrc {
		s.core.Needs("SOFTMAX_OUTPUT_WITHOUT_BRC", func(c *chip.Chip) bool { return variantOf(c).brcb })
	} else if reduceMax.IsSet() {
		s.core.Refuse("choose SOFTMAX_OUTPUT_WITHOUT_BRC, in ND", "with outReduceMax it does nothing in this mode")
	}
	s.withFlash(f)
	if s.withoutBrc && !f.IsUpdate && !s.IsBasicBlock && f.Max.DType() != src.DType() {
		s.core.Refuse("take this step as a basic block, or as an update of sums of 0 and the lowest maxima",
			"in a first step without broadcast, from float16 to float32 statistics, a chip's temporaries overlap")
	}
	if f.IsUpdate && reduceMax.IsSet() {
		s.withStats(frame.Out, "outReduceMax", reduceMax)
	}
	if s.IsDataFormatNZ { // it always tiles on the core, and turns to the free UB if it must
		tiling = Tiling{}
		if scratch := s.core.Scratch(s.Tmp); scratch.Bytes() < s.rowBytes() {
			s.Tmp = frame.Tmp{}
		}
	}
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		p.flashV2(f, reduceMax)
	}
}

func (p *pass) flashV2(f Flash, reduceMax devkit.View) {
	x, exps, _ := p.start()
	largest := p.rowResults(rowMax, x)
	var scaledSum devkit.View
	if f.IsUpdate {
		p.store(reduceMax, largest)
		scaledSum = p.rescale(f, largest)
	}
	p.store(f.Max, largest)
	if p.withoutBrc {
		p.spread(1)
	}
	lowered := exps
	if p.IsBasicBlock && !f.IsUpdate { // the vendor's overwrites a float32 source
		lowered = x
	}
	p.exponentials(exps, lowered, x, p.lanes)
	p.finish(exps)

	sum := p.rowResults(rowSum, exps)
	switch {
	case !f.IsUpdate:
		p.store(f.ExpSum, sum)
	case f.ExpSum.DType() == tensor.Float32:
		p.onStats(isa.Add, p.statsOf(f.ExpSum), scaledSum, sum)
	default:
		p.onStats(isa.Add, sum, scaledSum, sum)
		p.store(f.ExpSum, sum)
	}
}

// rowResults reduces each row, and returns the results as the call's tensors have them: adjacent, or a block each.
func (p *pass) rowResults(r rowReduction, x slabs) devkit.View {
	pitch := p.reduce(r, x)
	if p.withoutBrc {
		p.barrier()
		return p.values
	}
	p.spread(pitch)
	return p.lanes
}

// rescale raises largest to the earlier maxima, writes ExpMax, and returns where the earlier sums are, scaled by it.
func (p *pass) rescale(f Flash, largest devkit.View) (scaledSum devkit.View) {
	earlier := p.load(f.InMax, p.slot(0))
	if p.withoutBrc {
		p.barrier() // largest has just been stored
	}
	p.onStats(isa.Max, largest, earlier, largest)
	p.onStats(isa.Sub, p.slot(0), earlier, largest)
	factor := p.slot(0)
	if f.ExpMax.DType() == tensor.Float32 {
		factor = p.statsOf(f.ExpMax)
	}
	p.onStats(isa.Exp, factor, p.slot(0), devkit.View{})
	if f.ExpMax.DType() == tensor.Float16 {
		p.store(f.ExpMax, factor)
	}

	switch {
	case f.ExpSum.DType() == tensor.Float16:
		scaledSum = p.lastingSlot()
	case p.IsBasicBlock && (p.withoutBrc || p.src.DType() == tensor.Float32): // the vendor's scales them in place
		scaledSum = p.statsOf(f.InExpSum)
	default:
		scaledSum = p.statsOf(f.ExpSum)
	}
	p.onStats(isa.Mul, scaledSum, factor, p.load(f.InExpSum, p.slot(1)))
	return scaledSum
}

// A Shift is what SoftmaxFlashV3 adds to a Flash: it moves each eighth of a row by Alpha / (1 - Alpha) times the
// distance of its mean from the row's.
type Shift struct {
	Mean, InMean devkit.View
	// LoopCnt is the number of this stretch, from 1.
	LoopCnt, SplitMeanCnt int
	Alpha                 float32
}

// FlashV3 is SoftmaxFlashV3, of halves with float32 statistics.
func FlashV3(dst, src devkit.View, f Flash, shift Shift, tiling Tiling, p Params) {
	const leastK = floatsPerBlock * floatsPerRepeat
	s := begin("SoftmaxFlashV3", dst, src, tiling, Params{ShapeInfo: p.ShapeInfo, Tmp: p.Tmp})
	s.sizing.Call = OfFlashV3
	s.withFlash(f)
	s.withStats(frame.Out, "mean", shift.Mean)
	if f.IsUpdate {
		s.withStats(frame.In, "inMean", shift.InMean)
	}
	switch shape := s.ShapeInfo; {
	case f.Max.DType() != tensor.Float32:
		s.core.Refuse("", "the statistics must be float32")
	case shape.OriSrcK < leastK || shape.OriSrcK%floatsPerRepeat != 0 || shape.SrcK != shape.OriSrcK:
		s.core.Refuse("", "a row has %d elements of %d; it must have no padding, "+
			"and a multiple of %d from %d on", shape.OriSrcK, shape.SrcK, floatsPerRepeat, leastK)
	case shift.SplitMeanCnt != floatsPerBlock || f.IsUpdate && shift.LoopCnt < 1:
		s.core.Refuse("", "SplitMeanCnt is %d and LoopCnt %d; they must be 8, and 1 or more",
			shift.SplitMeanCnt, shift.LoopCnt)
	}
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		p.flashV3(f, shift)
	}
}

// v3Spares is the blocks that SoftmaxFlashV3 keeps for each row, after the pass's copy of them.
func v3Spares(isUpdate bool) int {
	if isUpdate {
		return 3
	}
	return 2
}

func (p *pass) flashV3(f Flash, shift Shift) {
	gain := shift.Alpha / (1 - shift.Alpha)
	spare := func(i int) devkit.View { return p.matrix(1).At(i * p.rows * floatsPerBlock) }
	ownMean, move, other, earlierMove := spare(0), spare(1), spare(2), p.slot(0)
	mean, largest, sum := p.statsOf(shift.Mean), p.statsOf(f.Max), p.statsOf(f.ExpSum)
	// recentre takes maxima that were found about one mean to the mean of all stretches so far.
	recentre := func(dst, move, maxima, about devkit.View) {
		p.onStats(isa.Sub, move, about, mean)
		p.scaleStats(move, move, gain)
		p.onStats(isa.Add, dst, maxima, move)
	}

	x, _, _ := p.start()
	p.shiftEighths(x, ownMean, move, spare(v3Spares(f.IsUpdate)), gain)
	if f.IsUpdate {
		p.scaleStats(mean, p.statsOf(shift.InMean), float32(shift.LoopCnt-1))
		p.onStats(isa.Add, mean, mean, ownMean)
		p.scaleStats(mean, mean, 1/float32(shift.LoopCnt))
	} else {
		p.store(shift.Mean, ownMean)
	}
	p.spread(p.reduce(rowMax, x))
	recentre(largest, move, p.lanes, ownMean)
	if f.IsUpdate {
		inMax := p.statsOf(f.InMax)
		recentre(other, earlierMove, inMax, p.statsOf(shift.InMean))
		p.onStats(isa.Max, largest, largest, other)
		p.onStats(isa.Sub, other, inMax, largest)
		p.onStats(isa.Add, other, earlierMove, other)
		p.onStats(isa.Exp, other, other, devkit.View{})
		p.onStats(isa.Mul, sum, other, p.statsOf(f.InExpSum))
		p.store(f.ExpMax, other)
	}
	p.onStats(isa.Sub, move, largest, move)
	p.exponentials(x, x, x, move)
	p.finish(x)
	p.spread(p.reduce(rowSum, x))
	if f.IsUpdate {
		p.onStats(isa.Add, sum, sum, p.lanes)
	} else {
		p.store(f.ExpSum, p.lanes)
	}
}

// shiftEighths leaves each row's mean in mean. The mean of an eighth is what folding the row leaves in its block of
// lanes, which beyond 512 columns also takes in elements of other eighths, as the vendor's does.
func (p *pass) shiftEighths(x slabs, mean, moves, row devkit.View, gain float32) {
	k := p.ShapeInfo.SrcK
	eighth := k / floatsPerBlock
	p.fold(rowSum, slabs{View: p.lanes, width: floatsPerRepeat}, x)
	devkit.Unary(isa.BlockReduceSum, moves, p.lanes, devkit.Count(p.rows*floatsPerRepeat))
	p.barrier()
	p.scaleStats(moves, moves, 1/float32(eighth))
	devkit.Unary(isa.BlockReduceSum, p.values, moves, devkit.Count(p.rows*floatsPerBlock))
	p.spread(1)
	p.scaleStats(mean, p.lanes, 1.0/floatsPerBlock)
	p.onStats(isa.Sub, moves, mean, moves)
	p.scaleStats(moves, moves, gain)

	widen := devkit.Repeat{
		Mask: eighth, Times: floatsPerBlock, Dst: devkit.Stride(1, eighth/floatsPerBlock), Src0: devkit.Stride(0, 1),
	}
	for i := range p.rows {
		devkit.Brcb(p.lanes, moves.At(i*floatsPerBlock), 1, devkit.Strides{})
		p.barrier()
		p.core.Counted(widen, func(e devkit.Extent) { devkit.Unary(isa.Copy, row, p.lanes, e) })
		p.barrier()
		devkit.Binary(isa.Sub, x.element(i, 0), x.element(i, 0), row, devkit.Count(k))
		p.barrier()
	}
}
