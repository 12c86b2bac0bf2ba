package softmax

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

func (s *call) checkOverload() {
	k, dtype := s.core, s.dst.DType()
	switch {
	case !s.src.IsSet() || s.hasStats && (!s.sum.IsSet() || !s.max.IsSet()):
		k.Fail(diag.Parameter, "", "SoftMax: a tensor is not set")
	case dtype != tensor.Float16 && dtype != tensor.Float32:
		k.Fail(diag.Parameter, "cast to float32 first", "SoftMax takes float16 or float32, not %s", dtype)
	case s.hasStats && s.sum.DType() != dtype && s.sum.DType() != tensor.Float32:
		k.Fail(diag.Parameter, "", "SoftMax of %s cannot give sum and max as %s", dtype, s.sum.DType())
	case s.IsDataFormatNZ && !s.hasStats:
		k.Fail(diag.Parameter, "call SoftMax, with sum and max", "SoftMaxDstOnly has no NZ form")
	case s.IsDataFormatNZ:
		k.Needs("SoftMax in NZ", func(c *chip.Chip) bool { return variantOf(c).nz })
	}
	s.IsBasicBlock = s.IsBasicBlock && s.basicBlock && !s.IsDataFormatNZ
	s.IsReuseSource = s.IsReuseSource && !s.hasStats
}

// checkShape also fills in the sizes that were left out.
func (s *call) checkShape(tiling Tiling) {
	shape, size := &s.ShapeInfo, s.src.DType().Size()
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
		s.core.Fail(diag.Parameter, "give the shape in ShapeInfo or in the tiling",
			"SoftMax has %d rows of %d; both must be 1 or more", m, k)
	case k%unit != 0:
		remedy := fmt.Sprintf("pad the rows to %d, and give their length as OriSrcK", devkit.AlignUp(k, unit))
		s.core.Fail(diag.Parameter, remedy, "SoftMax: SrcK is %d; it must be a multiple of %d", k, unit)
	case shape.OriSrcM < 0 || shape.OriSrcM > m || shape.OriSrcK < 0 || shape.OriSrcK > k:
		s.core.Fail(diag.Parameter, "", "SoftMax: the shape without padding, %d x %d, is not within the stored %d x %d",
			shape.OriSrcM, shape.OriSrcK, m, k)
	case s.IsBasicBlock && (m%basicBlockRows != 0 || !isBasicBlockK(k, isa.RepeatBytes/size)):
		s.core.Fail(diag.Parameter, "leave IsBasicBlock off",
			"SoftMax: %d x %d is no basic block, which is a multiple of %d rows, "+
				"of a multiple of %d elements from %d to below %d",
			m, k, basicBlockRows, floatsPerRepeat, isa.RepeatBytes/size, basicBlockEndK)
	}
	s.checkHolds("src", s.src, k)
	s.checkHolds("dst", s.dst, k)
	if s.hasStats {
		s.checkHolds("sum", s.sum, s.statsPerRow())
		s.checkHolds("max", s.max, s.statsPerRow())
	}
}

func (s *call) checkHolds(role string, v devkit.View, perRow int) {
	rows := s.ShapeInfo.SrcM
	if v.Size()/rows < perRow {
		s.core.Fail(diag.LocalBounds, "check the shape, or reserve more",
			"SoftMax: %s must hold %d rows of %d elements, and %q has %d elements",
			role, rows, perRow, v.Buffer().Name, v.Size())
	}
}

func (s *call) failScratch(scratch devkit.View, needBytes int, forWhat, remedy string) {
	f := diag.Finding{Kind: diag.TmpTooSmall, Site: s.core.Here(), Remedy: remedy,
		Memory: isa.UB.String(), NeedBytes: needBytes, LimitBytes: scratch.Size()}
	f.Message = fmt.Sprintf("SoftMax needs at least %d B of scratch for %s, and ", needBytes, forWhat)
	buffers := s.core.Machine().Local(isa.UB).Buffers()
	if len(buffers) > 0 && !s.SharedTmpBuffer.IsSet() {
		largest := slices.MaxFunc(buffers, func(a, b diag.Buffer) int { return a.Count*a.Bytes - b.Count*b.Bytes })
		holds := fmt.Sprintf("%q holds %d B", largest.Name, largest.Count*largest.Bytes)
		f.Message += fmt.Sprintf("%d B of UB are free; %s", scratch.Size(), holds)
		f.Related = []diag.Related{{Message: holds, Site: largest.Site}}
		f.Buffers = buffers
	} else {
		f.Message += fmt.Sprintf("%q has %d B", scratch.Buffer().Name, scratch.Size())
	}
	s.core.Machine().Fail(f)
}

// checkOperands wants them in UB, and apart. Only dst and src may be the same bytes.
func (s *call) checkOperands(scratch devkit.View, scratchBytes int) {
	dataBytes := s.ShapeInfo.SrcM * s.ShapeInfo.SrcK * s.src.DType().Size()
	statsBytes := s.ShapeInfo.SrcM * isa.BlockBytes
	operands := []struct {
		role string
		devkit.View
		bytes int
	}{
		{"src", s.src, dataBytes}, {"dst", s.dst, dataBytes}, {"scratch", scratch, scratchBytes},
		{"sum", s.sum, statsBytes}, {"max", s.max, statsBytes},
	}
	if !s.hasStats {
		operands = operands[:3]
	}
	for i, a := range operands {
		if a.Buffer().Space != isa.UB {
			s.core.Fail(diag.Parameter, "",
				"SoftMax: %s %q is in %s; it must be in UB", a.role, a.Buffer().Name, a.Buffer().Space)
		}
		for _, b := range operands[:i] {
			inPlace := a.role == "dst" && a.Addr() == b.Addr()
			shared := min(a.Addr()+a.bytes, b.Addr()+b.bytes) - max(a.Addr(), b.Addr())
			if shared > 0 && !inPlace {
				s.core.Fail(diag.OperandOverlap, "give each its own bytes; only dst may be src, and then exactly",
					"SoftMax: %s in %q and %s in %q share %d B",
					a.role, a.Buffer().Name, b.role, b.Buffer().Name, shared)
			}
		}
	}
}
