package exec

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

func selectEffects() map[isa.Op]effect {
	return map[isa.Op]effect{
		isa.Compare:       {compute: exact((*Unit).compare)},
		isa.CompareScalar: {compute: exact((*Unit).compare)},
		isa.Select:        {compute: exact((*Unit).choose)},

		isa.CompareToRegister: {compute: exact((*Unit).compare)},
		isa.SetCmpMask:        {compute: exact((*Unit).setCmpMask)},
		isa.GetCmpMask:        {compute: exact(func(u *Unit, in *isa.Instr) { copy(u.Bytes(&in.Dst), u.cmpMask[:]) })},
	}
}

func (u *Unit) compare(in *isa.Instr) {
	t, lanes := num.Type(in.Src0.Type), in.Lanes()
	passes := in.Passes()
	bytes := (passes[0].Repeats + passes[1].Repeats) * lanes / 8
	u.row = slices.Grow(u.row[:0], bytes)[:bytes] // the destination may be a source
	result := u.row
	clear(result)
	in.EachLane(func(repeat, lane int) {
		a, b := num.LoadFloat(t, u.Lane(in, &in.Src0, repeat, lane)), num.LoadFloat(t, u.Lane(in, &in.Src1, repeat, lane))
		if [...]bool{isa.LT: a < b, isa.GT: a > b, isa.LE: a <= b, isa.GE: a >= b, isa.EQ: a == b, isa.NE: a < b || a > b}[in.Cmp] {
			result[(repeat*lanes+lane)/8] |= 1 << (lane % 8)
		}
	})
	if in.Op != isa.CompareToRegister {
		copy(u.Bytes(&in.Dst), result)
		return
	}
	clear(u.cmpMask[:])
	copy(u.cmpMask[:], result[bytes-lanes/8:])
	copy(in.Scalar[:], u.cmpMask[:])
}

// setCmpMask gives the register's first bytes as its scalar result, since they may be an address.
func (u *Unit) setCmpMask(in *isa.Instr) {
	copy(u.cmpMask[:], u.Bytes(&in.Src0))
	copy(in.Scalar[:], u.cmpMask[:])
}

// selection is the bits that Select goes by.
func (u *Unit) selection(in *isa.Instr) []byte {
	if in.Src2.Buffer == nil {
		return u.cmpMask[:]
	}
	return u.Bytes(&in.Src2)
}

// Chosen returns the operand that Select takes a lane from.
func (u *Unit) Chosen(in *isa.Instr, repeat, lane int) *isa.Operand {
	if bit := in.SelectBit(repeat, lane); u.selection(in)[bit/8]>>(bit%8)&1 == 1 {
		return &in.Src0
	}
	return &in.Src1
}

func (u *Unit) choose(in *isa.Instr) {
	if in.FromRegister {
		copy(in.Scalar[:], u.cmpMask[:])
	}
	size := in.Dst.Type.Size()
	for _, p := range in.Passes() {
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			if u.chooseWhole(in, repeat, p.Lanes) {
				continue
			}
			for lane := range p.Lanes {
				if in.Mask.On(lane) {
					copy(u.Lane(in, &in.Dst, repeat, lane)[:size], u.Lane(in, u.Chosen(in, repeat, lane), repeat, lane))
				}
			}
		}
	}
}

// chooseWhole moves a repeat at once if all its lanes come from one tensor, as they do under most masks of a model.
func (u *Unit) chooseWhole(in *isa.Instr, repeat, lanes int) bool {
	from := u.Chosen(in, repeat, 0)
	if in.Mask.Form == isa.MaskBitwise || lanes%8 != 0 || from.Buffer == nil {
		return false
	}
	bits := u.selection(in)[in.SelectBit(repeat, 0)/8:][:lanes/8]
	same := -(bits[0] & 1)
	if slices.ContainsFunc(bits, func(b byte) bool { return b != same }) {
		return false
	}
	num.Apply(num.Move, num.Type(in.Dst.Type), num.Walk{Repeats: 1, Lanes: lanes}, u.walk(&in.Dst, repeat), u.walk(from, repeat), num.Operand{})
	return true
}
