package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/isa"
)

// Fail ends the launch with a finding at the line of the call in progress.
func (k *Core) Fail(kind diag.Kind, remedy, format string, args ...any) {
	k.machine.Fail(diag.Finding{Kind: kind, Site: k.Here(), Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

// Needs ends the launch if the chip lacks something. The finding names the chips that have it.
func (k *Core) Needs(what string, has func(*chip.Chip) bool) {
	if has(k.Chip()) {
		return
	}
	finding := findings.Lacks(k.Chip(), what, has)
	finding.Site = k.Here()
	k.machine.Fail(*finding)
}

func (k *Core) needsFeature(feature isa.Feature) {
	k.Needs(feature.String(), func(c *chip.Chip) bool { return isa.Has(c, feature) })
}

// reportZeroField is the one way to a zero-field warning, so that no front end gets one unasked.
func (k *Core) reportZeroField(call string, at *diag.Site, describe func(*diag.Finding)) {
	if k.options.WarnOfZeroFields {
		k.machine.Report(diag.Finding{Kind: diag.ZeroField, Site: at, Instruction: call}, describe)
	}
}

// warnOfZero reports a field of a vector call that is 0, perhaps because it was left out.
func (k *Core) warnOfZero(call, field, effect, inAscendC string) {
	k.reportZeroField(call, k.Here(), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s is 0, so %s %s; %s", field, call, effect, inAscendC)
		f.Remedy = "set the field: in Go, one that is left out is 0"
	})
}
