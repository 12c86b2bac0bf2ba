package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Scratch checks that no buffer of the kernel's lies in a part of UB that a library call is about to write.
func (c *Core) Scratch(scratch isa.Region, call string, at *diag.Site) {
	for _, b := range c.unit.Local[isa.UB].Buffers() {
		shared, clobbered := scratch.Overlap(isa.Span(b.OffsetBytes, b.Count*b.Bytes))
		if !clobbered || b.Position == diag.PoolPosition {
			continue
		}
		c.Report(diag.Finding{Kind: diag.ScratchClobber, Site: at, Instruction: call}, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s writes to the library's scratch, UB[%d,%d), and %d B of %q lie there",
				call, scratch.Addr, scratch.End(), shared.Bytes, b.Name)
			f.Related = []diag.Related{{Message: "reserved here", Site: b.Site}}
			f.Remedy = fmt.Sprintf("keep the kernel's buffers below byte %d", scratch.Addr)
		})
		return
	}
}
