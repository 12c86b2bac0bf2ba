package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Counter mode that was left on shows as something else: a tile that is mostly not computed, or a count that is far
// too large. So those findings name it.

const counterRemedy = "call SetMaskNorm first"

// CounterMode is the last call that a core made in counter mode.
type CounterMode struct {
	callAt *diag.Site
	// count is that of a vector instruction that goes by it, or -1.
	count int
	began diag.Related
}

// Note says that the call at a line is in counter mode, which began at another: in this kernel, or in an earlier one.
func (m *CounterMode) Note(callAt, beganAt *diag.Site, inherited bool) {
	*m = CounterMode{callAt, -1, diag.Related{Message: "the mask is still in counter mode, which begins here", Site: beganAt}}
	if inherited {
		m.began.Message = "an earlier kernel left the mask in counter mode, which it began here"
	}
}

// InCounterMode checks an instruction that has been noted. It finds one that has the mask and the repeats of normal mode.
func (c *Core) InCounterMode(in *isa.Instr) {
	m := &in.Mask
	if in.Op.Form() == isa.FormRegister || m.Form != isa.MaskCounter && m.Form != isa.MaskPerRepeat {
		return
	}
	c.Mask.count = m.Count
	if m.Form != isa.MaskCounter || in.Repeat < 2 || m.Count > isa.RepeatBytes/2 || m.Count > (in.Repeat-1)*in.Lanes() {
		return
	}
	c.counterSlip = new(c.Mask.began)
	c.Report(about(in, diag.StateLeak), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s runs in counter mode, so it works on %d elements in all and ignores its %d repeats", in.Op, m.Count, in.Repeat)
		f.Remedy = counterRemedy
	})
}

// EndInCounterMode reports a kernel that leaves the mask so.
func (c *Core) EndInCounterMode(beganAt *diag.Site) {
	c.Mask = CounterMode{}
	c.Report(diag.Finding{Kind: diag.StateLeak, Site: beganAt,
		Message: "the mask, put in counter mode here, is still so when the kernel ends, and the next kernel inherits it",
		Remedy:  "call SetMaskNorm and ResetMask before returning"}, nil)
}

// blame adds to a finding about that call.
func (m *CounterMode) blame(f *diag.Finding) {
	ofExtent := []diag.Kind{diag.LocalBounds, diag.Capacity, diag.Parameter, diag.OperandOverlap}
	switch {
	case m.callAt == nil || m.callAt != f.Site:
	case f.Kind == diag.StateLeak:
		f.Related = append(f.Related, m.began)
	case m.count >= 0 && slices.Contains(ofExtent, f.Kind):
		f.Related = append(f.Related, m.began)
		f.Message += fmt.Sprintf("; the mask is in counter mode, and counts %d elements", m.count)
		f.Remedy = "if that is not meant, " + counterRemedy
	}
}
