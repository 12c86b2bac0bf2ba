package exec

import (
	"cmp"
	"encoding/binary"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// A repeat has the operands of one repeat of a vector instruction, each with its lanes side by side. So a routine that
// works on it need know of no stride, scalar or mask.
type repeat struct {
	index, lanes    int
	dst, src0, src1 []byte
	// on has the bits of a bitwise mask, and is nil for the other forms. Lanes that are off read as 0.
	on []byte
}

// repeatScratch holds a repeat's operands where UB does not have them in that form.
type repeatScratch struct {
	current                    repeat
	dst, old, src0, src1, zero [isa.RepeatBytes]byte
	scalars                    [isa.RepeatBytes]byte
	on                         [isa.RepeatBytes / 8]byte
	ints                       [3][isa.RepeatBytes]int64
	wide                       [2][2 * isa.RepeatBytes]byte // a repeat of 16-bit lanes, as float32
}

// bitsOf gives the bits of a bitwise mask, and nil for the other forms.
func (u *Unit) bitsOf(m *isa.Mask) []byte {
	if m.Form != isa.MaskBitwise {
		return nil
	}
	binary.LittleEndian.PutUint64(u.on[:], m.Bits[0])
	binary.LittleEndian.PutUint64(u.on[8:], m.Bits[1])
	return u.on[:]
}

func eachPassRepeat(in *isa.Instr, visit func(index, lanes int)) {
	for _, p := range in.Passes() {
		for index := p.First; index < p.First+p.Repeats; index++ {
			visit(index, p.Lanes)
		}
	}
}

// eachSource visits the repeats of an instruction, without a destination.
func (u *Unit) eachSource(in *isa.Instr, visit func(*repeat)) {
	r := &u.current
	r.on = u.bitsOf(&in.Mask)
	if size := cmp.Or(in.Src0.Type, in.Dst.Type).Size(); in.Src1.Buffer == nil {
		num.FillBlocks(size, u.scalars[:], isa.BlockBytes, in.Scalar[:], 0, isa.RepeatBytes/isa.BlockBytes)
	}
	for _, p := range in.Passes() {
		for r.index, r.lanes = p.First, p.Lanes; r.index < p.First+p.Repeats; r.index++ {
			r.src0, r.src1 = u.lanesOf(&in.Src0, r, &u.src0), u.lanesOf(&in.Src1, r, &u.src1)
			visit(r)
		}
	}
}

// eachRepeat lets compute write each repeat of the destination, and reports whether it always gave true.
func (u *Unit) eachRepeat(in *isa.Instr, compute func(*repeat) (finite bool)) (finite bool) {
	finite = true
	u.eachSource(in, func(r *repeat) {
		r.dst = u.lanesOf(&in.Dst, r, &u.dst)
		finite = compute(r) && finite
		if r.on != nil {
			r.blend(in.Dst.Type.Size(), r.dst, r.dst, u.blocksOf(&in.Dst, r, &u.old))
		}
		if r.on != nil || in.Dst.BlkStride != 1 {
			u.putLanes(&in.Dst, r.index, r.dst[:in.Dst.Type.Bytes(r.lanes)])
		}
	})
	return finite
}

func (u *Unit) lanesOf(o *isa.Operand, r *repeat, aside *[isa.RepeatBytes]byte) []byte {
	if o.Buffer == nil {
		return u.scalars[:]
	}
	all := u.blocksOf(o, r, aside)
	if r.on == nil {
		return all
	}
	r.blend(o.Type.Size(), aside[:], all, u.zero[:])
	return aside[:]
}

// blocksOf gives the blocks of a repeat side by side: in UB if they lie so, and else copied aside.
func (u *Unit) blocksOf(o *isa.Operand, r *repeat, aside *[isa.RepeatBytes]byte) []byte {
	first := u.Local[isa.UB].Bytes()[o.Addr+r.index*o.RepStride*isa.BlockBytes:]
	if o.BlkStride == 1 {
		return first
	}
	num.ScatterBlocks(aside[:], isa.BlockBytes, first, o.BlkStride*isa.BlockBytes, (o.Type.Bytes(r.lanes)+isa.BlockBytes-1)/isa.BlockBytes)
	return aside[:]
}

// putLanes writes the first lanes of a repeat.
func (u *Unit) putLanes(o *isa.Operand, index int, lanes []byte) {
	to := u.Local[isa.UB].Bytes()[o.Addr+index*o.RepStride*isa.BlockBytes:]
	if o.BlkStride == 1 {
		copy(to, lanes)
		return
	}
	for block := 0; block*isa.BlockBytes < len(lanes); block++ {
		copy(to[block*o.BlkStride*isa.BlockBytes:][:isa.BlockBytes], lanes[block*isa.BlockBytes:])
	}
}

// apply is [num.Apply] on the lanes of a repeat.
func (r *repeat) apply(op num.Op, t num.Type, dst, a, b []byte) (finite bool) {
	dense := func(b []byte) num.Operand { return num.Operand{Mem: b, BlkStride: isa.BlockBytes} }
	return num.Apply(op, t, num.Walk{Repeats: 1, Lanes: r.lanes}, dense(dst), dense(a), dense(b))
}

// blend is [num.Blend] by the mask, for a dst that lies aside.
func (r *repeat) blend(size int, dst, on, off []byte) {
	lanes := r.lanes
	if 8*size <= isa.BlockBytes {
		lanes += -lanes & 7 // whole bytes of bits are faster, and reach no further block
	}
	num.Blend(size, dst, on, off, r.on, lanes)
}

// settle is for the instructions that saturate as they store. It mends a repeat's results unless they are finite.
func (u *Unit) settle(t num.Type, r *repeat, finite bool) bool {
	if finite {
		return true
	}
	finite = true
	for lane := range r.lanes {
		if element := r.dst[lane*t.Size():]; r.isOn(lane) {
			finite = u.storeFloat(t, element, num.LoadFloat(t, element)) && finite
		}
	}
	return finite
}

func (r *repeat) isOn(lane int) bool { return r.on == nil || r.on[lane/8]>>(lane%8)&1 == 1 }
