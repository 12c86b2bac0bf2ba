package isa

import "github.com/aicoresim/aicoresim/diag"

// selectForm takes each lane from one of two sources, by the bits in Src2 or in the compare register.
type selectForm struct{}

// Select is the instruction of [FormSelect].
const Select = Op(FormSelect) * opsPerForm

func (selectForm) rows() []row {
	return []row{
		{op: Select, name: "Select", effect: "takes src0 where the bit is 1, else src1 or a scalar", sources: 1, cost: fullRate},
	}
}

// SelMode is where Select finds its bits and its second choice.
type SelMode uint8

// The modes of Select.
const (
	SelCmpMask      SelMode = iota // two tensors; every repeat uses the first bits
	SelTensorScalar                // a tensor and a scalar; the bits run on
	SelTensorTensor                // two tensors; the bits run on
)

func (m SelMode) String() string {
	return name(m, "VSEL_CMPMASK_SPR", "VSEL_TENSOR_SCALAR_MODE", "VSEL_TENSOR_TENSOR_MODE")
}

func (selectForm) validate(v validator) *diag.Finding {
	in := v.in
	hasBits := in.Src2.Buffer != nil || in.FromRegister && in.Sel == SelCmpMask
	if !hasBits || in.Sel != SelTensorScalar && in.Src1.Buffer == nil {
		v.unassigned()
	}
	if !v.vectorOperands(8) {
		return v.finding
	}
	v.within("the mode", int(in.Sel), 0, int(SelTensorTensor))
	if in.Sel != SelCmpMask {
		v.needs(SelectStreams)
	}
	v.destinationMoves()
	v.strides(v.blockStrideBits(), 8)
	v.inUB(BlockBytes)
	return v.finding
}

func (selectForm) footprint(f footprint) []Access {
	in, passes := f.in, f.in.Passes()
	repeats, last := passes[0].Repeats+passes[1].Repeats, passes[min(1, passes[1].Repeats)]
	if repeats == 0 {
		return f.list
	}
	if in.Sel == SelCmpMask {
		repeats, last = 1, passes[1-min(1, passes[0].Repeats)]
	}
	f.maskedSources(&passes)
	if in.Src2.Buffer != nil {
		f.add(&in.Src2, Read, 0, ceilDiv((repeats-1)*in.Lanes()+last.Lanes, 8), 1, 0)
	}
	f.masked(&in.Dst, Write, &passes)
	return f.list
}

// SelectBit gives the position of Select's bit for a lane.
func (in *Instr) SelectBit(repeat, lane int) int {
	if in.Sel == SelCmpMask {
		return lane
	}
	return repeat*in.Lanes() + lane
}

func (selectForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (selectForm) sizes(in *Instr) string { return in.maskedSizes() }
