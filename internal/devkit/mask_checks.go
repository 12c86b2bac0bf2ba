package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// CheckMask warns of a mask that turns on no lane, or lanes that a repeat does not have.
func (k *Core) CheckMask(call string, r *Repeat, lanes int) {
	switch {
	case !r.isBitwise() && r.Mask == 0:
		k.warnOfZero(call, "Repeat.Mask", "does nothing",
			fmt.Sprintf("Ascend C has no default for it, and a whole repeat is %d", lanes))
	case k.InCounterMode(): // any count will do
	case !r.isBitwise() && r.Mask > lanes:
		k.warnOfLongMask(call, r.Mask, lanes)
	case lanes <= 64 && (r.MaskBits[1] != 0 || r.MaskBits[0]>>lanes != 0):
		k.warnOfMask(call, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s: the mask has bits past the %d lanes of a repeat; "+
				"the chip ignores them, and a debug build fails", call, lanes)
			f.Remedy = "clear them: for elements of 32 bits or more, the mask's high word must be 0"
		})
	}
}

func (k *Core) warnOfLongMask(call string, mask, lanes int) {
	k.warnOfMask(call, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s: the mask is %d; it must be 0 to %d. "+
			"The chip takes it as %d, and a debug build fails", call, mask, lanes, lanes)
		f.Remedy = "give the lanes of one repeat; for a count of elements, pass a count or call SetMaskCount first"
	})
}

func (k *Core) warnOfMask(call string, describe func(*diag.Finding)) {
	finding := diag.Finding{Kind: diag.Parameter, Severity: diag.Warning, Site: k.Here(), Instruction: call}
	k.machine.Report(finding, describe)
}

// WarnOfNoTimes reports a [Repeat] whose Times is 0.
func (k *Core) WarnOfNoTimes(call string) {
	k.warnOfZero(call, "Repeat.Times", "does nothing", "Ascend C has no default for it, and one repeat is 1")
}

func (k *Core) reportInheritedMask() {
	k.machine.Report(diag.Finding{
		Kind:        diag.StateLeak,
		Site:        k.instr.Site,
		Instruction: k.instr.Op.String(),
		Message:     "this call uses a mask that its kernel never set, so it gets whatever an earlier kernel left",
		Remedy:      "call SetMaskNorm and SetVectorMask first",
	}, nil)
}

// NeedsNormalMask is for a library call that sets lanes without setting the mode. Counter mode would take those bits
// for a count.
func (k *Core) NeedsNormalMask(call string) {
	if !k.InCounterMode() || isa.Has(k.Chip(), isa.RegisterLoops) {
		return
	}
	finding := diag.Finding{
		Kind:        diag.Parameter,
		Site:        k.Here(),
		Instruction: call,
		Message:     call + " needs the mask in normal mode: in counter mode, the lanes that it sets act as a count",
		Remedy:      "call SetMaskNorm first",
	}
	if k.machine.MaskAt != nil {
		finding.Related = []diag.Related{{Message: "counter mode began here", Site: k.machine.MaskAt}}
	}
	k.machine.Fail(finding)
}
