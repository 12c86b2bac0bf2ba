package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// What the forms of the vector unit have in common.

// vectorOperands checks the sources, their type, the mask and the count of repeats, which has a field of so many bits.
// It reports whether there are operands to check further.
func (v *validator) vectorOperands(repeatBits uint) bool {
	in, sources := v.in, v.in.Op.row().sources
	in.Pipe = V
	if sources > 0 && in.Src0.Buffer == nil || sources > 1 && in.Src1.Buffer == nil {
		v.unassigned()
	}
	if v.finding != nil {
		return false
	}
	if in.Src0.Buffer == nil {
		v.typed(in.Dst.Type)
	} else {
		v.typed(in.Src0.Type)
	}
	v.mask()
	if in.Mask.Form == MaskBitwise && in.Mask.Bits[1] != 0 && in.Lanes() <= 64 {
		v.fail(diag.Parameter, "", "%s: the mask's high word must be 0 for elements of 32 bits or more", in.Op)
	}
	if in.Mask.Form != MaskCounter {
		v.field("repeat count", in.Repeat, repeatBits)
	}
	return true
}

func (v *validator) mask() {
	m := &v.in.Mask
	if m.Form == MaskContinuous {
		v.within("the mask", m.Count, 0, RepeatBytes/2)
	} else {
		// Only strides of 0 let a count pass the size of UB, and then never by much.
		v.within("the count", m.Count, 0, 16*v.chip.UBBytes)
	}
	if m.Form == MaskCounter {
		v.needs(CounterMask)
	}
}

// blockStrideBits is the usual width of that field: a second source takes half of it.
func (v *validator) blockStrideBits() uint {
	if v.in.Src1.Buffer != nil {
		return 8
	}
	return 16
}

func (v *validator) strides(blockBits, repeatBits uint) {
	in := v.in
	if uint(in.Dst.BlkStride|in.Src0.BlkStride|in.Src1.BlkStride)>>blockBits == 0 &&
		uint(in.Dst.RepStride|in.Src0.RepStride|in.Src1.RepStride)>>repeatBits == 0 {
		return
	}
	for i, o := range [...]*Operand{&in.Dst, &in.Src0, &in.Src1} {
		role := [...]string{"destination", "source", "second source"}[i]
		v.field(role+" block stride", o.BlkStride, blockBits)
		if passes := in.Passes(); passes[0].Repeats+passes[1].Repeats != 1 { // a lone repeat takes no stride
			v.field(role+" repeat stride", o.RepStride, repeatBits)
		}
	}
}

// inUB checks where the operands lie. The sources start on a block.
func (v *validator) inUB(dstAlignBytes int) {
	v.placed("destination", &v.in.Dst, UB, dstAlignBytes)
	v.placed("source", &v.in.Src0, UB, BlockBytes)
	v.placed("second source", &v.in.Src1, UB, BlockBytes)
	v.placed("selection", &v.in.Src2, UB, BlockBytes)
}

// destinationMoves refuses a block stride of 0 where a repeat writes several blocks.
func (v *validator) destinationMoves() {
	in := v.in
	if in.Dst.BlkStride == 0 && v.finding == nil && in.Dst.Type.Bytes(in.Passes()[0].Lanes) > BlockBytes {
		v.destinationStands()
	}
}

func (v *validator) destinationStands() {
	v.fail(diag.Parameter, "", "%s: a destination block stride of 0 is undefined", v.in.Op)
}

func (f *footprint) maskedSources(passes *[2]Pass) {
	f.masked(&f.in.Src0, Read, passes)
	f.masked(&f.in.Src1, Read, passes)
}

// masked adds the lanes of an operand that the mask has on.
func (f *footprint) masked(o *Operand, mode AccessMode, passes *[2]Pass) {
	if o.Buffer == nil {
		return
	}
	m := &f.in.Mask
	if m.Form == MaskCounter && o.BlkStride == 1 && o.RepStride*BlockBytes == o.Type.Bytes(passes[0].Lanes) {
		f.add(o, mode, 0, o.Type.Bytes(m.Count), 1, 0)
		return
	}
	for _, p := range passes {
		if m.Form != MaskBitwise {
			f.lanes(o, mode, p, 0, p.Lanes)
			continue
		}
		for from := 0; from < p.Lanes; from++ {
			to := from
			for to < p.Lanes && m.On(to) {
				to++
			}
			f.lanes(o, mode, p, from, to)
			from = to
		}
	}
}

// lanes adds the lanes [from, to) of each repeat of a pass.
func (f *footprint) lanes(o *Operand, mode AccessMode, p Pass, from, to int) {
	repBytes := o.RepStride * BlockBytes
	base, lo, hi := p.First*repBytes, o.Type.Bytes(from), o.Type.Bytes(to)
	switch blocks := hi / BlockBytes; {
	case p.Repeats == 0:
	case o.BlkStride == 1:
		f.add(o, mode, base+lo, hi-lo, p.Repeats, repBytes)
	case o.BlkStride == 0 && lo == 0:
		f.add(o, mode, base, min(hi, BlockBytes), p.Repeats, repBytes)
	case lo == 0 && hi%BlockBytes == 0 && (p.Repeats == 1 || o.RepStride == blocks*o.BlkStride):
		f.add(o, mode, base, BlockBytes, blocks*p.Repeats, o.BlkStride*BlockBytes)
	default:
		for lo < hi {
			block, within := lo/BlockBytes, lo%BlockBytes
			bytes := min(hi-lo, BlockBytes-within)
			f.add(o, mode, base+block*o.BlkStride*BlockBytes+within, bytes, p.Repeats, repBytes)
			lo += bytes
		}
	}
}

func (in *Instr) maskedRepeats() int {
	passes := in.Passes()
	repeats := passes[0].Repeats + passes[1].Repeats
	if in.Mask.Form == MaskPerRepeat {
		return repeats * ceilDiv(in.Mask.Count, in.Lanes())
	}
	return repeats
}

func (in *Instr) maskedSizes() string {
	switch m := in.Mask; m.Form {
	case MaskCounter:
		return fmt.Sprintf("count=%d", m.Count)
	case MaskBitwise:
		return fmt.Sprintf("mask=%#x,%#x repeat=%d", m.Bits[0], m.Bits[1], in.Repeat)
	default:
		return fmt.Sprintf("mask=%d repeat=%d", m.Count, in.Repeat)
	}
}
