package ascendc

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// SoftMaxShapeInfo is the source as rows. Sizes that are 0 are the tiling's, with no padding.
type SoftMaxShapeInfo struct {
	// SrcM and SrcK are as stored. A row is a multiple of 32 B, and in NZ of 16 elements.
	SrcM, SrcK int
	// OriSrcM and OriSrcK leave out the padding. It takes no part in a row's maximum or sum, but is computed on like
	// the rest, so that dst's padding is overwritten with values of no use.
	OriSrcM, OriSrcK int
}

// SoftMaxParams stand for what Ascend C's overloads and template flags add to a call. Each may be left out.
type SoftMaxParams struct {
	ShapeInfo SoftMaxShapeInfo
	// SharedTmpBuffer is the scratch. Without it, the call takes the UB that the kernel has left free.
	SharedTmpBuffer LocalTensor[uint8]
	// IsReuseSource lets [SoftMaxDstOnly] overwrite a float32 source. Elsewhere it has no effect.
	IsReuseSource bool
	// IsBasicBlock takes a faster path, for a multiple of 8 rows whose length is a multiple of 64, at least 256 B and
	// below 2048. It has no effect in NZ, or on 310B.
	IsBasicBlock bool
	// IsDataFormatNZ says that src and dst are slabs of 16 columns: element (i, j) is at (j/16*SrcM + i)*16 + j%16.
	// A row then takes 4 * (SrcK + 16) B of scratch.
	IsDataFormatNZ bool
}

// SoftMax sets each row of dst to exp(src - max) / sum, computed in float32. dst may be src. sum and max get one block
// for each row, filled with its value. T is half or float32, and U is T or float32.
//
// A tiling that was made for another shape, such as the zero one, is made afresh on the core. The call begins with a
// barrier on pipe V, and does not end with one.
func SoftMax[T, U Element](dst LocalTensor[T], sum, max LocalTensor[U], src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	s := softMax{SoftMaxParams: p, k: dst.v.k, dst: dst.v, src: src.v, sum: sum.v, max: max.v, hasStats: true}
	s.run(tiling)
}

// SoftMaxDstOnly is the overload of [SoftMax] without sum and max. It has no NZ form.
func SoftMaxDstOnly[T Element](dst, src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	s := softMax{SoftMaxParams: p, k: dst.v.k, dst: dst.v, src: src.v}
	s.run(tiling)
}

// A softMaxVariant is how one architecture's library does it.
type softMaxVariant struct {
	exists, nz, basicBlock bool
	// brcb spreads a row's value over a block on the vector unit. Otherwise the scalar unit passes it to Duplicate.
	brcb bool
	// inverts multiplies by 1 / sum.
	inverts bool
	toHalf  isa.RoundMode
}

func softMaxVariantOf(c *chip.Chip) softMaxVariant {
	switch c.Arch {
	case chip.Arch2201:
		return softMaxVariant{exists: true, nz: true, basicBlock: true, brcb: true, toHalf: CAST_ROUND}
	case chip.Arch2002:
		return softMaxVariant{exists: true, nz: true, basicBlock: true, inverts: true, toHalf: CAST_NONE}
	case chip.Arch3002:
		return softMaxVariant{exists: true, toHalf: CAST_ROUND}
	default:
		return softMaxVariant{}
	}
}

// A softMax is one call.
type softMax struct {
	SoftMaxParams
	softMaxVariant
	k                  *Core
	dst, src, sum, max view
	hasStats           bool
}

func (s *softMax) run(tiling SoftMaxTiling) {
	k := s.k
	k.needs("SoftMax", func(c *chip.Chip) bool { return softMaxVariantOf(c).exists })
	s.softMaxVariant = softMaxVariantOf(k.Chip())
	s.checkOverload()
	s.checkShape(tiling)
	rows, scratch := s.tile(tiling)
	s.checkOperands(scratch, rows*s.rowBytes())

	if k.core.Mask.Counter {
		k.SetMaskNorm()
	}
	for first := 0; first < s.ShapeInfo.SrcM; first += rows {
		pass := s.newPass(first, min(rows, s.ShapeInfo.SrcM-first), scratch)
		pass.run()
	}
	k.ResetMask()
}

func (s *softMax) checkOverload() {
	k, t := s.k, s.dst.dtype
	switch {
	case s.src.k == nil || s.hasStats && (s.sum.k == nil || s.max.k == nil):
		k.fail(diag.Parameter, "", "SoftMax: a tensor is not set")
	case t != tensor.Float16 && t != tensor.Float32:
		k.fail(diag.Parameter, "cast to float32 first", "SoftMax takes float16 or float32, not %s", t)
	case s.hasStats && s.sum.dtype != t && s.sum.dtype != tensor.Float32:
		k.fail(diag.Parameter, "", "SoftMax of %s cannot give sum and max as %s", t, s.sum.dtype)
	case s.IsDataFormatNZ && !s.hasStats:
		k.fail(diag.Parameter, "call SoftMax, with sum and max", "SoftMaxDstOnly has no NZ form")
	case s.IsDataFormatNZ:
		k.needs("SoftMax in NZ", func(c *chip.Chip) bool { return softMaxVariantOf(c).nz })
	}
	s.IsBasicBlock = s.IsBasicBlock && s.basicBlock && !s.IsDataFormatNZ
	s.IsReuseSource = s.IsReuseSource && !s.hasStats
}

// checkShape also fills in the sizes that were left out.
func (s *softMax) checkShape(tiling SoftMaxTiling) {
	shape, size := &s.ShapeInfo, s.src.dtype.Size()
	if shape.SrcM == 0 || shape.SrcK == 0 {
		shape.SrcM, shape.SrcK = tiling.SrcM, tiling.SrcK
	}
	m, k := shape.SrcM, shape.SrcK
	shape.OriSrcM, shape.OriSrcK = cmp.Or(shape.OriSrcM, m), cmp.Or(shape.OriSrcK, k)
	unit := isa.BlockBytes / size
	if s.IsDataFormatNZ {
		unit = slabColumns
	}
	switch {
	case m <= 0 || k <= 0:
		s.k.fail(diag.Parameter, "give the shape in ShapeInfo or in the tiling",
			"SoftMax has %d rows of %d; both must be 1 or more", m, k)
	case k%unit != 0:
		s.k.fail(diag.Parameter, fmt.Sprintf("pad the rows to %d, and give their length as OriSrcK", AlignUp(k, unit)),
			"SoftMax: SrcK is %d; it must be a multiple of %d", k, unit)
	case shape.OriSrcM < 0 || shape.OriSrcM > m || shape.OriSrcK < 0 || shape.OriSrcK > k:
		s.k.fail(diag.Parameter, "", "SoftMax: the shape without padding, %d x %d, is not within the stored %d x %d",
			shape.OriSrcM, shape.OriSrcK, m, k)
	case s.IsBasicBlock && (m%basicBlockRows != 0 || !isBasicBlockK(k, isa.RepeatBytes/size)):
		s.k.fail(diag.Parameter, "leave IsBasicBlock off",
			"SoftMax: %d x %d is no basic block, which is a multiple of %d rows, of a multiple of %d elements from %d to below %d",
			m, k, basicBlockRows, floatsPerRepeat, isa.RepeatBytes/size, basicBlockEndK)
	}
	s.checkHolds("src", s.src, k)
	s.checkHolds("dst", s.dst, k)
	if s.hasStats {
		s.checkHolds("sum", s.sum, s.statsPerRow())
		s.checkHolds("max", s.max, s.statsPerRow())
	}
}

func (s *softMax) checkHolds(role string, v view, perRow int) {
	if rows := s.ShapeInfo.SrcM; v.size()/rows < perRow {
		s.k.fail(diag.LocalBounds, "check the shape, or reserve more",
			"SoftMax: %s must hold %d rows of %d elements, and %q has %d elements", role, rows, perRow, v.buffer.Name, v.size())
	}
}

func (s *softMax) statsPerRow() int {
	return isa.BlockBytes / cmp.Or(s.sum.dtype, s.src.dtype).Size()
}

func (s *softMax) rowBytes() int {
	if s.IsDataFormatNZ {
		return floatBytes * (s.ShapeInfo.SrcK + slabColumns)
	}
	return softMaxRowBytes(s.ShapeInfo.SrcK, s.statsPerRow(), s.src.dtype.Size())
}

// tile returns the rows of a pass, and a scratch that holds them.
func (s *softMax) tile(t SoftMaxTiling) (rows int, scratch view) {
	if scratch = s.SharedTmpBuffer.v; scratch.k == nil {
		scratch = PopStackBuffer[uint8](s.k).v
	}
	m, k, fit := s.ShapeInfo.SrcM, s.ShapeInfo.SrcK, scratch.size()/s.rowBytes()
	if fit == 0 {
		s.failScratch(scratch, s.rowBytes(), fmt.Sprintf("a row of %d", k), "pass a SharedTmpBuffer of at least that size")
	}
	if t.SrcM != m || t.SrcK != k || t.OutMaxK != s.statsPerRow() || t.SplitM < 0 || t.SplitM > m {
		const fields = 16
		s.k.Scalar(fields)
		if s.IsBasicBlock {
			return rowsOfBasicPass(m, k, rowsOfPass(m, fit)), scratch
		}
		return rowsOfPass(m, fit), scratch
	}
	if t.SplitM == 0 {
		s.k.fail(diag.TmpTooSmall, "give SoftMaxTilingFunc at least GetSoftMaxMinTmpSize, or pass the zero tiling to have one made on the core",
			"SoftMax's tiling has no row in a pass: it was made for less than the %d B that SoftMaxTilingFunc allows a row of %d",
			GetSoftMaxMinTmpSize(tensor.Shape{k}, s.src.dtype.Size()), k)
	}
	if t.SplitM > fit {
		s.failScratch(scratch, t.SplitM*s.rowBytes(), fmt.Sprintf("its tiling's %d rows a pass", t.SplitM),
			"give SoftMaxTilingFunc the size that the scratch really has")
	}
	return t.SplitM, scratch
}

func (s *softMax) failScratch(scratch view, needBytes int, forWhat, remedy string) {
	f := diag.Finding{Kind: diag.TmpTooSmall, Site: s.k.core.Here(), Remedy: remedy,
		Memory: isa.UB.String(), NeedBytes: needBytes, LimitBytes: scratch.size()}
	f.Message = fmt.Sprintf("SoftMax needs at least %d B of scratch for %s, and ", needBytes, forWhat)
	if largest, ok := s.k.largestBuffer(); ok && s.SharedTmpBuffer.v.k == nil {
		holds := fmt.Sprintf("%q holds %d B", largest.Name, largest.Count*largest.Bytes)
		f.Message += fmt.Sprintf("%d B of UB are free; %s", scratch.size(), holds)
		f.Related, f.Buffers = []diag.Related{{Message: holds, Site: largest.Site}}, s.k.core.Local(isa.UB).Buffers()
	} else {
		f.Message += fmt.Sprintf("%q has %d B", scratch.buffer.Name, scratch.size())
	}
	s.k.core.Fail(f)
}

// checkOperands wants them in UB, and apart. Only dst and src may be the same bytes.
func (s *softMax) checkOperands(scratch view, scratchBytes int) {
	dataBytes, statsBytes := s.ShapeInfo.SrcM*s.ShapeInfo.SrcK*s.src.dtype.Size(), s.ShapeInfo.SrcM*isa.BlockBytes
	operands := []struct {
		role string
		view
		bytes int
	}{
		{"src", s.src, dataBytes}, {"dst", s.dst, dataBytes}, {"scratch", scratch, scratchBytes},
		{"sum", s.sum, statsBytes}, {"max", s.max, statsBytes},
	}
	if !s.hasStats {
		operands = operands[:3]
	}
	for i, a := range operands {
		if a.buffer.Space != isa.UB {
			s.k.fail(diag.Parameter, "", "SoftMax: %s %q is in %s; it must be in UB", a.role, a.buffer.Name, a.buffer.Space)
		}
		for _, b := range operands[:i] {
			inPlace := a.role == "dst" && a.addr == b.addr
			if shared := min(a.addr+a.bytes, b.addr+b.bytes) - max(a.addr, b.addr); shared > 0 && !inPlace {
				s.k.fail(diag.OperandOverlap, "give each its own bytes; only dst may be src, and then exactly",
					"SoftMax: %s in %q and %s in %q share %d B", a.role, a.buffer.Name, b.role, b.buffer.Name, shared)
			}
		}
	}
}
