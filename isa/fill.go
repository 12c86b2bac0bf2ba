package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// fillForm sets bursts of L1, L0A or L0B to a scalar. Its lengths and gaps count blocks in L1, and fractals in L0.
type fillForm struct{}

// InitConstValue is the instruction of [FormFill].
const InitConstValue = Op(FormFill) * opsPerForm

func (fillForm) rows() []row {
	return []row{{op: InitConstValue, name: "InitConstValue", effect: "fills L1 on MTE2, or L0A or L0B on MTE1"}}
}

// Filled is what a [FormFill] instruction writes, if that is anything.
func (in *Instr) Filled() Region {
	p, unit := &in.Copy, in.Dst.Buffer.Space.AlignBytes()
	return Region{in.Dst.Addr, p.BlockLen * unit, p.BlockCount, (p.BlockLen + p.DstGap) * unit}
}

func (fillForm) validate(v validator) *diag.Finding {
	in, space := v.in, v.in.Dst.Buffer.Space
	in.Pipe = MTE1
	if space != L0A && space != L0B {
		in.Pipe, space = MTE2, L1
	}
	v.typed(in.Dst.Type)
	v.placed("destination", &in.Dst, space, space.AlignBytes())
	if Has(v.chip, FillBursts) {
		v.field("RepeatTimes", in.Copy.BlockCount, 15)
	} else {
		v.field("RepeatTimes", in.Copy.BlockCount, 8)
	}
	v.field("BlockNum", in.Copy.BlockLen, 15)
	v.field("DstGap", in.Copy.DstGap, 15)
	return v.finding
}

func (fillForm) footprint(f footprint) []Access {
	r := f.in.Filled()
	f.add(&f.in.Dst, Write, 0, r.Bytes, r.Count, r.Stride)
	return f.list
}

func (fillForm) sizes(in *Instr) string {
	r := in.Filled()
	return fmt.Sprintf("%d x %d B", r.Count, r.Bytes)
}
