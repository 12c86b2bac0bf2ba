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

var relations = [...]num.Relation{isa.LT: num.Below, isa.GT: num.Above, isa.LE: num.Below | num.Equal,
	isa.GE: num.Above | num.Equal, isa.EQ: num.Equal, isa.NE: num.Below | num.Above}

func (u *Unit) compare(in *isa.Instr) {
	t, lanes := num.Type(in.Src0.Type), in.Lanes()
	passes := in.Passes()
	bytes := (passes[0].Repeats + passes[1].Repeats) * lanes / 8
	u.row = slices.Grow(u.row[:0], bytes)[:bytes] // the destination may be a source
	result := u.row
	clear(result)
	u.eachSource(in, func(r *repeat) {
		bits := result[r.index*lanes/8:][:lanes/8]
		num.Compare(relations[in.Cmp], t, bits, r.src0, r.src1, r.lanes)
		for i := 0; r.on != nil && i < len(bits); i++ {
			bits[i] &= r.on[i]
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
	u.eachRepeat(in, func(r *repeat) bool {
		num.Blend(in.Dst.Type.Size(), r.dst, r.src0, r.src1, u.selection(in)[in.SelectBit(r.index, 0)/8:], r.lanes)
		return true
	})
}
