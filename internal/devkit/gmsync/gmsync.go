// Package gmsync has the libraries that order vector cores through flags in GM. Each stores and polls as the vendor's
// does, so the checks see the order that it gives as they see that of a kernel's own flags. A cube core does nothing.
package gmsync

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// flagWords is the distance from one flag to the next: each has a block to itself.
const flagWords = isa.BlockBytes / 4

// A call is one use of such a library.
type call struct {
	*devkit.Core
	name string
}

// begin checks that the chip has the library, and that the cores which are waited for can run.
func begin(library, name string, gm devkit.View) call {
	c := call{gm.Core(), name}
	c.Needs(name, func(target *chip.Chip) bool { return isa.SupportsLibrary(target, library, tensor.Int32) })
	c.Machine().NeedsAllBlocks(name, c.Here())
	return c
}

// needs checks the length of a workspace.
func (c call) needs(role string, workspace devkit.View, blocks int) {
	if !workspace.IsSet() {
		c.Fail(diag.Parameter, "", "%s: %s is not set", c.name, role)
	}
	if have := workspace.As(tensor.Uint8).Size(); have < blocks*isa.BlockBytes {
		c.Fail(diag.TmpTooSmall, "", "%s needs %d B of %s, and has %d", c.name, blocks*isa.BlockBytes, role, have)
	}
}

func (c call) drain() { c.Machine().PipeBarrier(isa.All, c.name, c.Here()) }

// poll loads some flags again and again, until the scalar unit finds them ready.
func (c call) poll(ub, gm devkit.View, flags int, ready func() bool) {
	c.Machine().Awaits(isa.Span(gm.Addr(), flags*isa.BlockBytes), c.Here())
	for done := false; !done; {
		devkit.DataCopyCount(ub, gm, flags*flagWords)
		c.Handshake(isa.MTE2, isa.S, c.name)
		done = ready()
	}
}

// signal stores some flags, which a pipe has made.
func (c call) signal(gm, ub devkit.View, flags int, madeBy isa.Pipe) {
	c.Handshake(madeBy, isa.MTE3, c.name)
	c.Machine().Signal(func() { devkit.DataCopyCount(gm, ub, flags*flagWords) })
}
