package machine

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Counter mode that was left on shows as something else: a tile that is mostly not computed, or a count that is far
// too large. So those findings name it.

const counterRemedy = "call SetMaskNorm first"

// counterNote points to the line that put the mask in counter mode.
func (c *Core) counterNote() diag.Related {
	if c.MaskAt == nil {
		return diag.Related{Message: "an earlier kernel left the mask in counter mode, which it began here", Site: c.Mask.counterAt}
	}
	return diag.Related{Message: "the mask is still in counter mode, which begins here", Site: c.MaskAt}
}

// checkCounterMode finds a call that has the mask and the repeats of normal mode.
func (c *Core) checkCounterMode(in *isa.Instr) {
	m := &in.Mask
	if m.Form != isa.MaskCounter || in.Repeat < 2 || m.Count > isa.RepeatBytes/2 || m.Count > (in.Repeat-1)*in.Lanes() {
		return
	}
	c.counterSlip = new(c.counterNote())
	c.Report(about(in, diag.StateLeak), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s runs in counter mode, so it works on %d elements in all and ignores its %d repeats", in.Op, m.Count, in.Repeat)
		f.Remedy = counterRemedy
	})
}

// blameCounterMode adds to a finding about the vector instruction in progress.
func (c *Core) blameCounterMode(f *diag.Finding) {
	ofExtent := []diag.Kind{diag.LocalBounds, diag.Capacity, diag.Parameter, diag.OperandOverlap, diag.StateLeak}
	if in := c.executing; in == nil || in.Site != f.Site || !slices.Contains(ofExtent, f.Kind) ||
		in.Mask.Form != isa.MaskCounter && in.Mask.Form != isa.MaskPerRepeat || in.Op.Form() == isa.FormRegister {
		return
	}
	f.Related = append(f.Related, c.counterNote())
	if f.Kind != diag.StateLeak {
		f.Message += fmt.Sprintf("; the mask is in counter mode, and counts %d elements", c.executing.Mask.Count)
		f.Remedy = "if that is not meant, " + counterRemedy
	}
}
