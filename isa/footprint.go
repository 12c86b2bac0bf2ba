package isa

// An AccessMode says what an instruction does to some bytes.
type AccessMode uint8

// The modes.
const (
	Read AccessMode = iota
	Write
	// Atomic is a store that combines with what is there, in any order.
	Atomic
)

// An Access is part of an instruction's footprint.
type Access struct {
	Region
	// Operand is the one of the instruction that it belongs to, and Buffer that one's.
	Operand *Operand
	Buffer  *Buffer
	Mode    AccessMode
}

// Footprint appends exactly the bytes that a valid instruction touches, reads first. What depends on values is given
// as the most it can be: offsets reach the rest of their buffer, GatherMask keeps every element, and a merge takes all.
func (in *Instr) Footprint(accesses []Access) []Access {
	return forms[in.Op.Form()].footprint(footprint{in: in, list: accesses})
}

type footprint struct {
	in   *Instr
	list []Access
}

func (f *footprint) add(o *Operand, mode AccessMode, offset, bytes, count, stride int) {
	if bytes > 0 && count > 0 {
		f.list = append(f.list, Access{})
		a := &f.list[len(f.list)-1] // filled in place, which is much faster than a copy
		a.Region, a.Operand, a.Buffer, a.Mode = Strided(o.Addr+offset, bytes, count, stride), o, o.Buffer, mode
	}
}
