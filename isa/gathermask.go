package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// gatherMaskForm packs the lanes that a pattern picks: a built-in one, or the bits in Src1.
type gatherMaskForm struct{}

// GatherMask is the instruction of [FormGatherMask].
const GatherMask = Op(FormGatherMask) * opsPerForm

func (gatherMaskForm) rows() []row {
	return []row{
		{op: GatherMask, name: "GatherMask", effect: "packs the elements that a pattern picks", sources: 1, cost: vectorCost{StartupSlow, 14, 14}},
	}
}

func (gatherMaskForm) validate(v validator) *diag.Finding {
	repeatBits := uint(8)
	if Has(v.chip, LongGatherMask) {
		repeatBits = 16
	}
	if !v.vectorOperands(repeatBits) {
		return v.finding
	}
	v.pattern()
	v.strides(16, 16)
	v.inUB(BlockBytes)
	return v.finding
}

func (v *validator) pattern() {
	in := v.in
	v.field("source block stride", in.Src0.BlkStride, 8)
	v.field("pattern's repeat stride", in.Src1.RepStride, 8)
	if in.Pattern == 7 {
		v.needs(GatherMaskPerRepeat)
	}
	if in.Src1.Buffer == nil {
		v.within("the pattern", in.Pattern, 1, 7)
		return
	}
	want := tensor.Uint32
	if in.Src0.Type.Size() == 2 {
		want = tensor.Uint16
	}
	if in.Src1.Type != want {
		v.fail(diag.Parameter, fmt.Sprintf("pass ReinterpretCast[%s](pattern)", want),
			"GatherMask on %s takes a pattern of %s, not %s", in.Src0.Type, want, in.Src1.Type)
	}
}

// footprint has the worst case of the destination: a pattern tensor may keep every element.
func (gatherMaskForm) footprint(f footprint) []Access {
	in, passes, kept := f.in, f.in.Passes(), 0
	f.masked(&in.Src0, Read, &passes)
	for _, p := range passes {
		picks := p.Lanes
		switch {
		case in.Src1.Buffer != nil:
			stride := in.Src1.RepStride * BlockBytes
			f.add(&in.Src1, Read, p.First*stride, ceilDiv(p.Lanes, 8), p.Repeats, stride)
		case in.Pattern <= 2:
			picks = (p.Lanes + 2 - in.Pattern) / 2
		case in.Pattern < 7:
			picks = (p.Lanes + 6 - in.Pattern) / 4
		}
		kept += picks * p.Repeats
	}
	f.add(&in.Dst, Write, 0, kept*in.Dst.Type.Size(), 1, 0)
	return f.list
}

func (gatherMaskForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (gatherMaskForm) sizes(in *Instr) string { return in.maskedSizes() }
