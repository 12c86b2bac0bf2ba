package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// Callbacks are a kernel's own copies, each of which may be nil. They run on the cube core, between the library's flags.
type Callbacks struct {
	// CopyA and CopyB fill a buffer of L1 with a part of the stored matrix, as zN, on pipe MTE2.
	CopyA, CopyB func(Part)
	// CopyOut takes a tile out of L0C, on pipe FIX.
	CopyOut func(Result)
}

// A Part is what a callback is to load.
type Part struct {
	L1 devkit.View
	// Across counts base blocks along M or N, and Along those along K.
	Across, Along int
	// Width and Depth are in elements.
	Width, Depth int
}

// A Result is what a callback is to store.
type Result struct {
	// C is at the tile's place.
	C, L0C devkit.View
	// Row and Column count base blocks.
	Row, Column int
	// Params are those of the library's own Fixpipe.
	Params isa.FixpipeParams
}

// SetCallbacks holds from the next product on, or for CopyOut from the next tile.
func (mm *Matmul) SetCallbacks(c Callbacks) {
	needsFixpipe(mm.core, "callbacks")
	mm.setup.copyA, mm.setup.copyB, mm.setup.to.copyOut = c.CopyA, c.CopyB, c.CopyOut
}

func (p *product) callsBack() bool { return p.copyA != nil || p.copyB != nil || p.to.copyOut != nil }
