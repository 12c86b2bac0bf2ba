package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// checkMask warns of a mask that turns on no lane, or lanes that a repeat does not have.
func (k *Core) checkMask(call string, r *Repeat, lanes int) {
	bitwise := r.MaskBits != [2]uint64{}
	switch {
	case !bitwise && r.Mask == 0:
		k.warnOfZero(call, "Repeat.Mask", "does nothing", fmt.Sprintf("Ascend C has no default for it, and a whole repeat is %d", lanes))
	case k.core.Mask.Counter:
	case !bitwise && r.Mask > lanes:
		k.warnOfLongMask(call, r.Mask, lanes)
	case lanes <= 64 && (r.MaskBits[1] != 0 || r.MaskBits[0]>>lanes != 0):
		k.warnOfMask(call, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s: the mask has bits past the %d lanes of a repeat; the chip ignores them, and a debug build fails", call, lanes)
			f.Remedy = "clear them: for elements of 32 bits or more, the mask's high word must be 0"
		})
	}
}

func (k *Core) warnOfLongMask(call string, mask, lanes int) {
	k.warnOfMask(call, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s: the mask is %d; it must be 0 to %d. The chip takes it as %d, and a debug build fails", call, mask, lanes, lanes)
		f.Remedy = "give the lanes of one repeat; for a count of elements, pass a count or call SetMaskCount first"
	})
}

func (k *Core) warnOfMask(call string, describe func(*diag.Finding)) {
	k.core.Report(diag.Finding{Kind: diag.Parameter, Severity: diag.Warning, Site: k.core.Here(), Instruction: call}, describe)
}

func (k *Core) warnOfNoTimes(call string) {
	k.warnOfZero(call, "Repeat.Times", "does nothing", "Ascend C has no default for it, and one repeat is 1")
}

// warnOfZero reports a field of a vector call that is 0, perhaps because it was left out.
func (k *Core) warnOfZero(call, field, effect, inAscendC string) {
	k.core.Report(diag.Finding{Kind: diag.ZeroField, Site: k.core.Here(), Instruction: call}, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s is 0, so %s %s; %s", field, call, effect, inAscendC)
		f.Remedy = "set the field: in Go, one that is left out is 0"
	})
}

// needsNormalMask is for a library call that sets lanes without setting the mode. Counter mode would take those bits
// for a count.
func (k *Core) needsNormalMask(call string) {
	if !k.core.Mask.Counter || isa.Has(k.Chip(), isa.RegisterLoops) {
		return
	}
	f := diag.Finding{Kind: diag.Parameter, Site: k.core.Here(), Instruction: call, Remedy: "call SetMaskNorm first",
		Message: call + " needs the mask in normal mode: in counter mode, the lanes that it sets act as a count"}
	if k.core.MaskAt != nil {
		f.Related = []diag.Related{{Message: "counter mode began here", Site: k.core.MaskAt}}
	}
	k.core.Fail(f)
}
