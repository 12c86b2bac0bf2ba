package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// gatherForm moves elements or blocks between their places in order, and those that the byte offsets in Src1 name.
type gatherForm struct{}

// The instructions of [FormGather].
const (
	Gather = Op(FormGather)*opsPerForm + iota
	Gatherb
	Scatter
)

// The rates of the gathers were measured. Scatter's is assumed to be Gather's.
func (gatherForm) rows() []row {
	byElement := vectorCost{StartupPlain, 24, 12}
	return []row{
		{op: Gather, name: "Gather", effect: "takes the elements at byte offsets", sources: 2, cost: byElement},
		{op: Gatherb, name: "Gatherb", effect: "takes the blocks at byte offsets", sources: 2, cost: vectorCost{StartupPlain, 2, 2}},
		{op: Scatter, name: "Scatter", effect: "puts elements at byte offsets", sources: 2, cost: byElement},
	}
}

// OffsetBytes is the size of one offset.
const OffsetBytes = 4

// Indexed gives the operand that the offsets point into, and the bytes that each stands for.
func (in *Instr) Indexed() (o *Operand, bytes int) {
	switch in.Op {
	case Gatherb:
		return &in.Src0, BlockBytes
	case Scatter:
		return &in.Dst, in.Dst.Type.Size()
	}
	return &in.Src0, in.Src0.Type.Size()
}

// inOrder is the other operand.
func (in *Instr) inOrder() *Operand {
	if in.Op == Scatter {
		return &in.Src0
	}
	return &in.Dst
}

// EachOffset visits the number of each offset that is used, with the address of its place in order.
func (in *Instr) EachOffset(visit func(number, addr int)) {
	o, lanes := in.inOrder(), in.Lanes()
	if in.Op != Gatherb {
		in.EachLane(func(repeat, lane int) { visit(repeat*lanes+lane, o.LaneAddr(repeat, lane)) })
		return
	}
	for i := range in.Repeat * blocksPerRepeat {
		visit(i, o.LaneAddr(i/blocksPerRepeat, i%blocksPerRepeat*lanes/blocksPerRepeat))
	}
}

func (gatherForm) validate(v validator) *diag.Finding {
	in := v.in
	if !v.vectorOperands(8) {
		return v.finding
	}
	v.field("base address", in.BaseBytes, 32)
	count, lanes := in.Mask.Count, in.Lanes()
	if repeats := count / lanes; repeats > MaxRepeat && !Has(v.chip, RegisterLoops) {
		v.fail(diag.FieldOverflow, fmt.Sprintf("move at most %d elements a call", MaxRepeat*lanes),
			"%s: a count of %d is %d whole repeats, which exceeds %d and would act as %d", in.Op, count, repeats, MaxRepeat, repeats&MaxRepeat)
	}
	if stride := in.inOrder().BlkStride; in.Op != Gatherb && stride != 1 {
		v.fail(diag.Parameter, "", "%s has no block stride, and is given %d", in.Op, stride)
	}
	if in.Op == Scatter {
		v.strides(8, 8)
	} else {
		v.strides(8, 16)
	}
	v.inUB(BlockBytes)
	return v.finding
}

// footprint has the worst case of what the offsets point into: the rest of its buffer. The offsets are one access.
func (gatherForm) footprint(f footprint) []Access {
	in, passes := f.in, f.in.Passes()
	if in.maskedRepeats() == 0 {
		return f.list
	}
	indexed, bytes := in.Indexed()
	rest := max(bytes, indexed.Buffer.Addr+indexed.Buffer.Bytes-indexed.Addr-in.BaseBytes)
	if in.Op == Scatter {
		f.masked(&in.Src0, Read, &passes)
		f.offsets(passes[0])
		f.add(indexed, Write, in.BaseBytes, rest, 1, 0)
	} else {
		f.add(indexed, Read, in.BaseBytes, rest, 1, 0)
		f.offsets(passes[0])
		f.masked(&in.Dst, Write, &passes)
	}
	return f.list
}

func (f *footprint) offsets(p Pass) {
	switch in := f.in; {
	case in.Op == Gatherb:
		f.add(&in.Src1, Read, 0, in.Repeat*blocksPerRepeat*OffsetBytes, 1, 0)
	case in.Mask.Form == MaskCounter:
		f.add(&in.Src1, Read, 0, in.Mask.Count*OffsetBytes, 1, 0)
	default:
		f.add(&in.Src1, Read, 0, p.Lanes*OffsetBytes, p.Repeats, in.Lanes()*OffsetBytes)
	}
}

func (gatherForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (gatherForm) sizes(in *Instr) string { return in.maskedSizes() }
