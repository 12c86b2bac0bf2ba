// Package softmax is the SoftMax library call, and its tiling.
//
// A call goes through the rows in passes of as many as its scratch holds. A pass finds each row's maximum, subtracts
// it, takes Exp, finds the sum and divides, all in float32 and with the instructions that the chip's own library uses.
package softmax

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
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
	ShapeInfo       ShapeInfo
	SharedTmpBuffer devkit.View
	IsReuseSource   bool
	IsBasicBlock    bool
	IsDataFormatNZ  bool
}

// Run is SoftMax. sum and max get one block for each row, filled with its value.
func Run(dst, sum, max, src devkit.View, tiling Tiling, p Params) {
	s := call{Params: p, core: dst.Core(), dst: dst, src: src, sum: sum, max: max, hasStats: true}
	s.run(tiling)
}

// RunDstOnly is the overload without sum and max.
func RunDstOnly(dst, src devkit.View, tiling Tiling, p Params) {
	s := call{Params: p, core: dst.Core(), dst: dst, src: src}
	s.run(tiling)
}

// A variant is how one architecture's library does it.
type variant struct {
	exists, nz, basicBlock bool
	// brcb spreads a row's value over a block on the vector unit. Otherwise the scalar unit passes it to Duplicate.
	brcb bool
	// inverts multiplies by 1 / sum.
	inverts bool
	toHalf  isa.RoundMode
}

func variantOf(c *chip.Chip) variant {
	switch c.Arch {
	case chip.Arch2201:
		return variant{exists: true, nz: true, basicBlock: true, brcb: true, toHalf: isa.CastRound}
	case chip.Arch2002:
		return variant{exists: true, nz: true, basicBlock: true, inverts: true, toHalf: isa.CastNone}
	case chip.Arch3002:
		return variant{exists: true, toHalf: isa.CastRound}
	default:
		return variant{}
	}
}

// A call is one use of SoftMax, with its operands.
type call struct {
	Params
	variant
	core               *devkit.Core
	dst, src, sum, max devkit.View
	hasStats           bool
}

func (s *call) run(tiling Tiling) {
	k := s.core
	k.Needs("SoftMax", func(c *chip.Chip) bool { return variantOf(c).exists })
	s.variant = variantOf(k.Chip())
	s.checkOverload()
	s.checkShape(tiling)
	rows, scratch := s.tile(tiling)
	s.checkOperands(scratch, rows*s.rowBytes())

	if k.InCounterMode() {
		k.SetMaskNorm()
	}
	for first := 0; first < s.ShapeInfo.SrcM; first += rows {
		p := s.newPass(first, min(rows, s.ShapeInfo.SrcM-first), scratch)
		p.run()
	}
	k.ResetMask()
}

func (s *call) statsPerRow() int {
	return isa.BlockBytes / cmp.Or(s.sum.DType(), s.src.DType()).Size()
}

func (s *call) rowBytes() int { return s.bytesOfRow(s.statsPerRow(), s.src.DType().Size()) }

func (p *Params) bytesOfRow(statsPerRow, srcTypeSize int) int {
	if p.IsDataFormatNZ {
		return floatBytes * (p.ShapeInfo.SrcK + slabColumns)
	}
	return ndRowBytes(p.ShapeInfo.SrcK, statsPerRow, srcTypeSize)
}

// TileOnCore is the kernel's own SoftMaxTilingFunc, for elements of the source and of sum and max of those sizes.
// SplitM is 0 if the scratch holds no row.
func TileOnCore(k *devkit.Core, p Params, srcTypeSize, statTypeSize, scratchBytes int) Tiling {
	if statTypeSize != 2 && statTypeSize != floatBytes {
		k.Fail(diag.Parameter, "", "SoftMaxTilingFunc: sum and max have elements of %d B; they must have 2 or 4", statTypeSize)
	}
	statsPerRow := isa.BlockBytes / statTypeSize
	rows := p.retile(k, scratchBytes/p.bytesOfRow(statsPerRow, srcTypeSize))
	return tilingOf(p.ShapeInfo.SrcM, p.ShapeInfo.SrcK, statsPerRow, rows)
}

// retile has the scalar unit work out the rows of a pass.
func (p *Params) retile(k *devkit.Core, rowsThatFit int) int {
	const fields = 16
	k.ChargeScalar(fields)
	rows := rowsOfPass(p.ShapeInfo.SrcM, rowsThatFit)
	if p.IsBasicBlock {
		return rowsOfBasicPass(p.ShapeInfo.SrcM, p.ShapeInfo.SrcK, rows)
	}
	return rows
}

// tile returns the rows of a pass, and a scratch that holds them.
func (s *call) tile(t Tiling) (rows int, scratch devkit.View) {
	scratch = s.SharedTmpBuffer
	if !scratch.IsSet() {
		scratch = s.core.PopStackBuffer(tensor.Uint8)
	}
	scratch = scratch.As(tensor.Uint8)
	m, k := s.ShapeInfo.SrcM, s.ShapeInfo.SrcK
	fit := scratch.Size() / s.rowBytes()
	if fit == 0 {
		s.failScratch(scratch, s.rowBytes(), fmt.Sprintf("a row of %d", k),
			"pass a SharedTmpBuffer of at least that size")
	}
	if t.SrcM != m || t.SrcK != k || t.OutMaxK != s.statsPerRow() || t.SplitM < 0 || t.SplitM > m {
		return s.retile(s.core, fit), scratch
	}
	if t.SplitM == 0 {
		const remedy = "give SoftMaxTilingFunc at least GetSoftMaxMinTmpSize, " +
			"or pass the zero tiling to have one made on the core"
		s.core.Fail(diag.TmpTooSmall, remedy,
			"SoftMax's tiling has no row in a pass: "+
				"it was made for less than the %d B that SoftMaxTilingFunc allows a row of %d",
			MinTmpSize(tensor.Shape{k}, s.src.DType().Size()), k)
	}
	if t.SplitM > fit {
		s.failScratch(scratch, t.SplitM*s.rowBytes(), fmt.Sprintf("its tiling's %d rows a pass", t.SplitM),
			"give SoftMaxTilingFunc the size that the scratch really has")
	}
	return t.SplitM, scratch
}
