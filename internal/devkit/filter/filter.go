// Package filter is the library calls that keep some elements by a mask: Select with a mask of bytes, and DropOut.
//
// The steps and the scratch follow the vendor's libraries, in github.com/cannmirror/asc-devkit.
package filter

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// ShapeInfo is FirstAxis rows of the source and of the mask, each with a length of its own.
type ShapeInfo struct{ FirstAxis, SrcLastAxis, MaskLastAxis int }

// A masked is a call whose mask may have longer rows than it needs.
type masked struct {
	*frame.Call
	ShapeInfo
	dst, src, mask devkit.View
	// usedBytes is what a row of the source needs of its mask.
	usedBytes int
}

// begin takes the bits of the mask that stand for one element.
func begin(name string, dst, src, mask devkit.View, info ShapeInfo, bits int) masked {
	c := frame.Begin(name, dst, src.DType())
	count := c.Elements(info.FirstAxis, info.SrcLastAxis)
	c.Operands(frame.Out("dst", dst, count).InPlace(true), frame.In("src", src, count),
		frame.In("mask", mask, c.Elements(info.FirstAxis, info.MaskLastAxis)))
	m := masked{Call: c, ShapeInfo: info, dst: dst, src: src, mask: mask, usedBytes: devkit.CeilDiv(info.SrcLastAxis*bits, 8)}
	if m.usedBytes > m.rowBytes() {
		c.Refuse("", "a row of the mask has %d B, and one of %d elements needs %d B", m.rowBytes(), m.SrcLastAxis, m.usedBytes)
	}
	return m
}

func (m *masked) rowBytes() int { return m.MaskLastAxis * m.mask.DType().Size() }

// hasGaps reports whether the mask's rows have bytes that no element uses.
func (m *masked) hasGaps() bool { return m.FirstAxis > 1 && m.usedBytes < m.rowBytes() }

// apply gives a step each run of elements whose mask has no gap. If the chip can, it closes the gaps first, in packed.
func (m *masked) apply(packed devkit.View, step func(dst, src, mask devkit.View, count int)) {
	if !m.hasGaps() {
		step(m.dst, m.src, m.mask, m.FirstAxis*m.SrcLastAxis)
		return
	}
	m.NeedsWholeBlocks("maskLastAxis", m.mask, m.MaskLastAxis)
	if !m.CanPackRows() {
		m.NeedsWholeBlocks("on this chip, srcLastAxis", m.src, m.SrcLastAxis)
		for row := range m.FirstAxis {
			step(m.dst.At(row*m.SrcLastAxis), m.src.At(row*m.SrcLastAxis), m.mask.At(row*m.MaskLastAxis), m.SrcLastAxis)
		}
		return
	}
	if m.usedBytes%2 != 0 {
		m.Refuse("", "a row uses %d B of its mask; if that has more, the number must be even", m.usedBytes)
	}
	pairs := frame.Rows{View: m.mask.As(tensor.Uint16), Pitch: m.rowBytes() / 2}
	m.PackRows(packed.As(tensor.Uint16), pairs, m.FirstAxis, m.usedBytes/2)
	m.Barrier()
	step(m.dst, m.src, packed, m.FirstAxis*m.SrcLastAxis)
}

// SelectParams are the rest of a call of [Select].
type SelectParams struct {
	Info ShapeInfo
	// IsScalarFirst takes the scalar where the mask is 0, and not where it is 1.
	IsScalarFirst bool
	// IsReuseMask lets the call close the gaps between the mask's rows in the mask itself.
	IsReuseMask bool
	Tmp         frame.Tmp
}

const (
	selectLeastBytes = 1024
	// A comparison reads whole repeats, so its last may reach this far beyond a chunk.
	selectSpareBytes = isa.RepeatBytes
)

// Select takes src where an element of the mask is 0, and the scalar elsewhere.
func Select(dst, src devkit.View, scalar devkit.Scalar, mask devkit.View, p SelectParams) {
	const mostElements = isa.MaxRepeat * isa.RepeatBytes / 2
	maskBytes := mask.DType().Size()
	m := begin("Select", dst, src, mask, p.Info, 8*maskBytes)
	// Any bits but zeros must come out of the cast as something else than 0.
	as, rounding := tensor.Uint8, isa.CastNone
	switch {
	case mask.DType().IsFloat() || maskBytes > 4:
		m.Refuse("", "the mask is %s; it must be of integers of 8, 16 or 32 bits", mask.DType())
	case maskBytes == 2:
		as = tensor.Int16
	case maskBytes == 4:
		as, rounding = tensor.Float32, isa.CastOdd
	}
	keeps := isa.EQ
	if p.IsScalarFirst {
		keeps = isa.NE
	}

	scratch, packed := m.Scratch(p.Tmp), mask
	if m.hasGaps() && !p.IsReuseMask {
		packed = scratch.Take(mask.DType(), m.FirstAxis*m.SrcLastAxis)
	}
	scratch.Need(selectLeastBytes)
	room := min((scratch.Bytes()-selectSpareBytes)/2/isa.BlockBytes*isa.BlockBytes, mostElements)
	halves := scratch.Take(tensor.Float16, min(room, m.FirstAxis*m.SrcLastAxis))
	m.Barrier()
	m.apply(packed, func(dst, src, mask devkit.View, count int) {
		for first, n := range frame.Pieces(count, room) {
			v, bits := m.Over(n), halves.As(tensor.Uint8)
			v.Cast(halves, mask.At(first).As(as), rounding)
			v.CompareScalar(bits, halves, keeps, 0)
			v.SelectWith(dst.At(first), bits, src.At(first), scalar)
		}
	})
	m.End()
}

// SelectSizes is the scratch of [Select].
func SelectSizes(srcShape, maskShape tensor.Shape, maskBytes int, isReuseMask bool) frame.Sizes {
	const leastChunk = 4096
	if !frame.IsShape(srcShape, 2, maskBytes) || !frame.IsShape(maskShape, 2, maskBytes) {
		return frame.Sizes{}
	}
	count, packedBytes := srcShape.Elements(), 0
	if maskShape[1] != srcShape[1] && maskShape[1] > 1 && !isReuseMask {
		packedBytes = devkit.AlignUp(count*maskBytes, isa.BlockBytes)
	}
	bytesFor := func(chunk int) int {
		return packedBytes + max(selectLeastBytes, 2*devkit.AlignUp(chunk, isa.BlockBytes)+2*selectSpareBytes)
	}
	return frame.Sizes{MaxBytes: bytesFor(count), MinBytes: bytesFor(min(count, leastChunk))}
}

// A DropOutMode says whether the mask has a byte or a bit for each element, and whether its rows have gaps.
type DropOutMode int

// With ByShape, the mask has bytes if its rows are at least as long as the source's.
const (
	ByShape DropOutMode = iota
	BytesWithGaps
	Bytes
	Bits
	BitsWithGaps
)

// DropOut sets dst to src / keepProb where the mask is 1, and to 0 elsewhere. It may close the gaps in the mask.
func DropOut(dst, src, mask devkit.View, keepProb float32, info ShapeInfo, mode DropOutMode, tmp frame.Tmp) {
	bits := 8
	if mode >= Bits || mode == ByShape && info.MaskLastAxis < info.SrcLastAxis {
		bits = 1
	}
	if mode == Bytes || mode == Bits { // these take the mask as one run, whatever its rows are said to be
		count := info.FirstAxis * info.SrcLastAxis
		info = ShapeInfo{FirstAxis: 1, SrcLastAxis: count, MaskLastAxis: devkit.CeilDiv(count*bits, 8)}
	}
	m := begin("DropOut", dst, src, mask, info, bits)
	switch {
	case mode < ByShape || mode > BitsWithGaps:
		m.Refuse("", "dropOutMode is %d; it must be 0 to 4", mode)
	case !(keepProb > 0 && keepProb <= 1):
		m.Refuse("", "keepProb is %g; it must be above 0, and at most 1", keepProb)
	case bits == 1 && m.FirstAxis > 1 && m.SrcLastAxis%8 != 0:
		m.Refuse("", "srcLastAxis is %d; with a mask of bits it must be a multiple of 8", m.SrcLastAxis)
	}
	scale, factorBytes := float64(1/keepProb), tensor.Float16.Size()
	if src.DType() == tensor.Float32 {
		factorBytes += tensor.Float32.Size()
	}
	m.apply(mask, func(dst, src, mask devkit.View, count int) {
		if bits == 1 {
			m.Over(count).SelectWith(dst, mask, src, devkit.Int(0))
			m.Over(count).Muls(dst, dst, scale)
			return
		}
		m.Chunks(count, tmp, factorBytes, func(v frame.Vector, first int) {
			factors := v.Temp(tensor.Float16)
			v.Convert(factors, mask.At(first))
			if halves := factors; src.DType() == tensor.Float32 {
				factors = v.Temp(tensor.Float32)
				v.Convert(factors, halves)
			}
			v.Mul(dst.At(first), factors, src.At(first))
			v.Muls(dst.At(first), dst.At(first), scale)
		})
	})
	m.End()
}

// DropOutSizes is the scratch of [DropOut].
func DropOutSizes(elements int) frame.Sizes { return frame.SizesOf(2, elements*tensor.Float32.Size()) }
