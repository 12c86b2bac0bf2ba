package machine

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

type atomicState struct {
	mode  isa.AtomicMode
	dtype tensor.DType
	at    *diag.Site
	// stores are the lines that the mode has applied to.
	stores []*diag.Site
}

// SetAtomic chooses how the following stores combine with GM, and the type in which they do.
func (c *Core) SetAtomic(mode isa.AtomicMode, t tensor.DType, at *diag.Site) {
	c.atomic = atomicState{mode, t, at, c.atomic.stores[:0]}
}

// store returns the mode for a store, and notes the store's line if it is atomic.
func (a *atomicState) store(in *isa.Instr) isa.AtomicMode {
	if a.mode != isa.AtomicNone && !slices.Contains(a.stores, in.Site) {
		a.stores = append(a.stores, in.Site)
	}
	return a.mode
}

func (c *Core) checkAtomicType(in *isa.Instr) {
	if in.Atomic != isa.AtomicNone && c.atomic.dtype != in.Dst.Type {
		f := about(in, diag.Parameter)
		f.Message = fmt.Sprintf("a store of %s while atomic %s is set for %s", in.Dst.Type, in.Atomic, c.atomic.dtype)
		f.Related = []diag.Related{{Message: "set here", Site: c.atomic.at}}
		c.Fail(f)
	}
}

func (c *Core) checkStateRestored() {
	if a := &c.atomic; a.mode != isa.AtomicNone {
		f := diag.Finding{Kind: diag.AtomicLeftOn, Site: a.at, Remedy: "call SetAtomicNone on every path",
			Message: fmt.Sprintf("atomic %s, switched on here, is still on when the kernel ends", a.mode)}
		for _, store := range a.stores {
			f.Related = append(f.Related, diag.Related{Message: "this store was atomic", Site: store})
		}
		c.Report(f, nil)
	}
	if c.Mask.Counter && c.MaskAt != nil {
		c.Report(diag.Finding{Kind: diag.StateLeak, Site: c.MaskAt,
			Message: "the mask, put in counter mode here, is still so when the kernel ends, and the next kernel inherits it",
			Remedy:  "call SetMaskNorm and ResetMask before returning"}, nil)
	}
}

// ScratchBytes is the size of the part of UB that some library calls write to without asking.
const ScratchBytes = 8 << 10

// UseScratch checks that no buffer of the kernel's lies in the library's scratch, which the call is about to write.
func (c *Core) UseScratch(call string, at *diag.Site) {
	scratch := isa.Span(c.Chip.UBScratchOffset, ScratchBytes)
	for _, b := range c.local[isa.UB].Buffers() {
		if shared, ok := scratch.Overlap(isa.Span(b.OffsetBytes, b.Count*b.Bytes)); ok {
			c.Report(diag.Finding{Kind: diag.ScratchClobber, Site: at, Instruction: call}, func(f *diag.Finding) {
				f.Message = fmt.Sprintf("%s writes to the library's scratch, UB[%d,%d), and %d B of %q lie there",
					call, scratch.Addr, scratch.End(), shared.Bytes, b.Name)
				f.Related = []diag.Related{{Message: "reserved here", Site: b.Site}}
				f.Remedy = fmt.Sprintf("keep the kernel's buffers below byte %d", scratch.Addr)
			})
			return
		}
	}
}
