package softmax

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// ShapeInfo is SoftMaxShapeInfo: the source as stored, and without its padding. Sizes that are 0 are the tiling's.
type ShapeInfo struct {
	SrcM, SrcK       int
	OriSrcM, OriSrcK int
}

// Params are what Ascend C's overloads and template flags add to a call. Each may be left out.
type Params struct {
	ShapeInfo      ShapeInfo
	Tmp            frame.Tmp
	IsReuseSource  bool
	IsBasicBlock   bool
	IsDataFormatNZ bool
}

// A variant is how one architecture's library does it.
type variant struct {
	nz, basicBlock bool
	// brcb spreads a row's value over a block on the vector unit. Otherwise the scalar unit passes it to Duplicate.
	brcb bool
	// inverts multiplies by 1 / sum.
	inverts bool
	toHalf  isa.RoundMode
}

func variantOf(c *chip.Chip) variant {
	switch c.Arch {
	case chip.Arch2201:
		return variant{nz: true, basicBlock: true, brcb: true, toHalf: isa.CastRound}
	case chip.Arch2002:
		return variant{nz: true, basicBlock: true, inverts: true, toHalf: isa.CastNone}
	default:
		return variant{toHalf: isa.CastRound}
	}
}

// A call is one use of SoftMax or a relative, with its operands.
type call struct {
	Params
	variant
	core     *frame.Call
	dst, src devkit.View
	sizing   Sizing
	// withoutBrc has one element for each row's sum or maximum, and not a block.
	withoutBrc     bool
	needsNoScratch bool
	// hasStats says that the call has tensors of sums or maxima, and readsStats that it writes none of them.
	hasStats, readsStats bool
}

// begin checks all but dst, whose shape differs among the calls.
func begin(name string, dst, src devkit.View, tiling Tiling, p Params) call {
	s := call{Params: p, core: frame.Begin(name, dst, src.DType()), dst: dst, src: src}
	s.variant = variantOf(s.core.Chip())
	if s.IsDataFormatNZ {
		s.core.Needs(name+" in NZ", func(c *chip.Chip) bool { return variantOf(c).nz })
	}
	s.IsBasicBlock = s.IsBasicBlock && s.basicBlock && !s.IsDataFormatNZ
	s.checkShape(tiling)
	s.core.Operands(frame.In("src", src, s.elements()))
	size := src.DType().Size()
	s.sizing = Sizing{ElementBytes: size, StatBytes: size, IsBasicBlock: p.IsBasicBlock && !p.IsDataFormatNZ}
	return s
}

// checkShape also fills in the sizes that were left out.
func (s *call) checkShape(tiling Tiling) {
	shape := &s.ShapeInfo
	if shape.SrcM == 0 || shape.SrcK == 0 {
		shape.SrcM, shape.SrcK = tiling.SrcM, tiling.SrcK
	}
	m, k := shape.SrcM, shape.SrcK
	shape.OriSrcM, shape.OriSrcK = cmp.Or(shape.OriSrcM, m), cmp.Or(shape.OriSrcK, k)
	unit, lanes := frame.PerBlock(s.src), frame.PerRepeat(s.src)
	if s.IsDataFormatNZ {
		unit = slabColumns
	}
	switch {
	case m <= 0 || k <= 0:
		s.core.Refuse("give the shape in ShapeInfo or in the tiling", "there are %d rows of %d; both must be 1 or more", m, k)
	case k%unit != 0:
		remedy := fmt.Sprintf("pad the rows to %d, and give their length as OriSrcK", devkit.AlignUp(k, unit))
		s.core.Refuse(remedy, "SrcK is %d; it must be a multiple of %d", k, unit)
	case shape.OriSrcM < 0 || shape.OriSrcM > m || shape.OriSrcK < 0 || shape.OriSrcK > k:
		s.core.Refuse("", "the shape without padding, %d x %d, is not within the stored %d x %d",
			shape.OriSrcM, shape.OriSrcK, m, k)
	case s.IsBasicBlock && !IsBasicShape(m, k, s.src.DType()):
		s.core.Refuse("leave IsBasicBlock off", "%d x %d is no basic block, which is a multiple of %d rows, "+
			"of a multiple of %d elements from %d to below %d", m, k, basicBlockRows, floatsPerRepeat, lanes, basicBlockEndK)
	}
}

func (s *call) elements() int { return s.core.Elements(s.ShapeInfo.SrcM, s.ShapeInfo.SrcK) }

// withDst has dst in the shape of the source, which it may be.
func (s *call) withDst() { s.core.Operands(frame.Out("dst", s.dst, s.elements()).InPlace(true)) }

// withStats checks a tensor of sums or maxima, which has the source's type or float32. operand is frame.In or frame.Out.
func (s *call) withStats(operand func(string, devkit.View, int) frame.Operand, role string, stats devkit.View) {
	if !stats.IsSet() {
		s.core.Refuse("", "%s is not set", role)
	}
	if dtype := s.src.DType(); stats.DType() != dtype && stats.DType() != tensor.Float32 {
		s.core.Refuse("", "a source of %s cannot give sum and max as %s", dtype, stats.DType())
	}
	s.core.Operands(operand(role, stats, s.ShapeInfo.SrcM*s.perRow(stats)).InPlace(s.sizing.IsUpdate))
	s.sizing.StatBytes, s.hasStats = stats.DType().Size(), true
}

// passes stands before the first. A loop over [pass.next] takes no closure, so that a call allocates nothing.
func (s *call) passes(tiling Tiling) pass {
	rows, scratch := s.tile(tiling)
	if unit := frame.PerBlock(s.src); s.withoutBrc && rows < s.ShapeInfo.SrcM && rows%unit != 0 {
		s.core.Fail(diag.TmpTooSmall, "tile with isFlashOutputBrc, for at least GetSoftMaxFlashV2MinTmpSize",
			"%s without broadcast has %d rows a pass; it needs a multiple of %d, or all", s.core.Name, rows, unit)
	}
	if s.IsBasicBlock && s.hasStats {
		s.checkBasicPasses(rows)
	}
	return pass{call: *s, mostRows: rows, values: scratch}
}

// checkBasicPasses wants passes that the vendor's basic-block path gets right. But for SoftmaxGradFront, that has no
// last pass of fewer rows. It writes statistics in whole repeats.
func (s *call) checkBasicPasses(rows int) {
	const remedy = "tile for a multiple of 8 rows a pass that divides the rows, or leave IsBasicBlock off"
	switch m, unit := s.ShapeInfo.SrcM, floatsPerRepeat/s.sizing.statsPerRow(); {
	case m%rows != 0 && s.sizing.Call != OfGradFront:
		s.core.Refuse(remedy, "a basic block of %d rows goes in passes of %d, so a chip leaves out the last %d", m, rows, m%rows)
	case rows%unit != 0 && !s.readsStats:
		s.core.Refuse(remedy, "a basic block goes in passes of %d rows, for which a chip writes the statistics of %d",
			rows, devkit.AlignUp(rows, unit))
	}
}

// perRow is the elements that a tensor of sums or maxima has for each row.
func (s *call) perRow(stats devkit.View) int {
	if s.withoutBrc {
		return 1
	}
	return frame.PerBlock(stats)
}

// rowBytes is the scratch that a row of a pass takes.
func (s *call) rowBytes() int {
	if s.needsNoScratch {
		return 0
	}
	return floatBytes * s.sizing.floatsOnCore(s.ShapeInfo.SrcK, s.IsDataFormatNZ)
}

// TileOnCore is a kernel's own SoftMaxTilingFunc or SoftMaxFlashV2TilingFunc. SplitM is 0 if the scratch holds no row.
func TileOnCore(k *devkit.Core, shape ShapeInfo, z Sizing, isDataFormatNZ bool, scratchBytes int) Tiling {
	if !z.HasFloatSizes() || shape.SrcM < 0 || shape.SrcK < 0 {
		k.Fail(diag.Parameter, "", "%d x %d cannot be tiled in elements of %d and %d B; they must have 2 or 4",
			shape.SrcM, shape.SrcK, z.ElementBytes, z.StatBytes)
	}
	const fields = 16
	k.ChargeScalar(fields)
	rows := rowsOfPass(shape.SrcM, scratchBytes/floatBytes/z.floatsOnCore(shape.SrcK, isDataFormatNZ))
	if z.IsBasicBlock && !isDataFormatNZ {
		rows = rowsOfBasicPass(shape.SrcM, shape.SrcK, rows)
	}
	return z.passesOf(shape.SrcM, shape.SrcK, rows)
}

// tile returns the rows of a pass, and a scratch that holds them.
func (s *call) tile(t Tiling) (rows int, floats devkit.View) {
	scratch := s.core.Scratch(s.Tmp)
	m, k := s.ShapeInfo.SrcM, s.ShapeInfo.SrcK
	isForShape, perRow := t.SrcM == m && t.SrcK == k, s.sizing.statsPerRow()
	switch matches := isForShape && t.OutMaxK == perRow && t.SplitM >= 0 && t.SplitM <= m; {
	case isForShape && s.hasStats && !s.withoutBrc && t.ReduceK != 0 && t.ReduceK != perRow:
		s.core.Refuse("give the tiling function the size of an element of sum and max",
			"the tiling has %d elements for a row's sum or maximum, which a chip goes by, and a block holds %d", t.ReduceK, perRow)
	case !matches:
		s.needsNoScratch = false
		scratch.Need(s.rowBytes())
		t = TileOnCore(s.core.Core, s.ShapeInfo, s.sizing, s.IsDataFormatNZ, scratch.Bytes())
	case t.SplitM == 0:
		const remedy = "give the tiling function at least the call's least scratch, " +
			"or pass the zero tiling to have one made on the core"
		s.core.Fail(diag.TmpTooSmall, remedy,
			"%s's tiling has no row in a pass: it was made for less than the %d B that it allows a row of %d",
			s.core.Name, floatBytes*s.sizing.floatsOnHost(k), k)
	case s.sizing.Call == OfFlashV3: // the host allows each row a second copy, of which a pass uses one
		rowFloats := k + floatsPerRepeat + (1+v3Spares(s.sizing.IsUpdate))*floatsPerBlock
		return t.SplitM, scratch.Take(tensor.Float32, t.SplitM*rowFloats+k)
	case s.sizing.Call == OfGradFront && s.IsDataFormatNZ && s.sizing.ElementBytes == floatBytes:
		return t.SplitM, scratch.Take(tensor.Float32, t.SplitM*(slabColumns+k)) // less than a core would allow
	case s.sizing.Call == OfFlashV2 && !s.sizing.IsUpdate:
		s.sizing.Call = OfSoftMax // a first step takes no more than SoftMax does, so that one's tiling serves too
	}
	if s.withoutBrc && s.IsBasicBlock && s.sizing.IsUpdate && s.sizing.ElementBytes != s.sizing.StatBytes {
		scratch.Need(t.SplitM * (s.rowBytes() + floatBytes)) // the vendor's keeps ExpMax there, which no tiling allows for
	}
	return t.SplitM, scratch.Take(tensor.Float32, t.SplitM*s.rowBytes()/floatBytes)
}
