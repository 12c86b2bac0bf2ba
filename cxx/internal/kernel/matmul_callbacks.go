package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/isa"
)

// A callback runs in the child while the library is in the middle of a call. That call has no answer, so the child has
// gone on to ask NextMatmulCallback; and the library serves the child's calls until EndMatmulCallback.

// MatmulCallbacks are pointers of the child's: three functions, of which any may be null, and what they are given.
type MatmulCallbacks struct {
	CopyOut, CopyA, CopyB    int64
	A, B, TilingPtr, DataPtr int64
}

// A MatmulCallback is one call of such a function, or none if that is null.
type MatmulCallback struct {
	Function, GM, TilingPtr, DataPtr int64
	LocalBytes                       int
	// Row and Column count base blocks, and Rows and Columns elements.
	Row, Column, Rows, Columns int
	// The rest is for a result.
	IsOut, IsNZ, UnitFlag bool
	DstStride             int
	Scale                 uint64
}

type pendingCallback struct {
	MatmulCallback
	local devkit.View
}

// SetMatmulCallbacks precedes each call that may call back.
func (b *Block) SetMatmulCallbacks(number int, given MatmulCallbacks) {
	call := func(local devkit.View, c MatmulCallback) {
		c.TilingPtr, c.DataPtr, c.LocalBytes = given.TilingPtr, given.DataPtr, local.Buffer().Bytes
		cube := b
		if local.Core() != b.core {
			cube = b.launcher.servers[local.Core()]
		}
		for cube.matmuls.callback = &(pendingCallback{c, local}); cube.matmuls.callback != nil && !cube.ended; {
			cube.serveCall()
		}
	}
	var callbacks matmul.Callbacks
	if given.CopyA != 0 {
		callbacks.CopyA = func(p matmul.Part) {
			call(p.L1, MatmulCallback{Function: given.CopyA, GM: given.A,
				Row: p.Across, Column: p.Along, Rows: p.Width, Columns: p.Depth})
		}
	}
	if given.CopyB != 0 {
		callbacks.CopyB = func(p matmul.Part) {
			call(p.L1, MatmulCallback{Function: given.CopyB, GM: given.B,
				Row: p.Along, Column: p.Across, Rows: p.Depth, Columns: p.Width})
		}
	}
	if given.CopyOut != 0 {
		callbacks.CopyOut = func(r matmul.Result) {
			p := &r.Params
			call(r.L0C, MatmulCallback{Function: given.CopyOut, GM: b.pointerAnywhere(r.C),
				Row: r.Row, Column: r.Column, Rows: p.MSize, Columns: p.NSize,
				IsOut: true, IsNZ: p.NZ, UnitFlag: p.UnitFlag != 0, DstStride: p.DstStride, Scale: uint64(p.DeqScalar)})
		}
	}
	b.matmul(number).SetCallbacks(callbacks)
}

// NextMatmulCallback gives a number to the callback's local tensor.
func (b *Block) NextMatmulCallback(number int) MatmulCallback {
	pending := b.matmuls.callback
	if pending == nil {
		return MatmulCallback{}
	}
	*b.buffer(number) = buffer{Buffer: pending.local.Buffer()}
	return pending.MatmulCallback
}

// EndMatmulCallback says that the function has returned.
func (b *Block) EndMatmulCallback() { b.matmuls.callback = nil }

func (b *Block) pointerAnywhere(v devkit.View) int64 {
	if gm := v.Buffer(); gm.Space == isa.GM {
		return b.launcher.host.AddressOf(gm.Index) + int64(v.Addr()-gm.Addr)
	}
	return b.PointerTo(v)
}
