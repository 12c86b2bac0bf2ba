package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Atomic follows the mode in which a core's stores combine with GM.
type Atomic struct {
	*scope
	mode  isa.AtomicMode
	dtype tensor.DType
	at    *diag.Site
	// stores are the lines that the mode has applied to.
	stores []*diag.Site
}

// Set chooses the mode, and the type in which it works.
func (c *Atomic) Set(mode isa.AtomicMode, t tensor.DType, at *diag.Site) {
	c.mode, c.dtype, c.at, c.stores = mode, t, at, c.stores[:0]
}

// Store returns the mode for a store, and notes the store's line if it is atomic.
func (c *Atomic) Store(at *diag.Site) isa.AtomicMode {
	if c.mode != isa.AtomicNone && !slices.Contains(c.stores, at) {
		c.stores = append(c.stores, at)
	}
	return c.mode
}

func (c *Atomic) checkType(in *Step) {
	if c.dtype != in.Dst.Type && len(in.Accesses) > 0 {
		f := about(in.Instr, diag.Parameter)
		f.Message = fmt.Sprintf("a store of %s while atomic %s is set for %s", in.Dst.Type, in.Atomic, c.dtype)
		f.Related = []diag.Related{{Message: "set here", Site: c.at}}
		c.fail(f)
	}
}

func (c *Atomic) checkOff() {
	if c.mode == isa.AtomicNone {
		return
	}
	f := diag.Finding{Kind: diag.AtomicLeftOn, Site: c.at, Remedy: "call SetAtomicNone on every path",
		Message: fmt.Sprintf("atomic %s, switched on here, is still on when the kernel ends", c.mode)}
	for _, store := range c.stores {
		f.Related = append(f.Related, diag.Related{Message: "this store was atomic", Site: store})
	}
	c.Report(f, nil)
}
