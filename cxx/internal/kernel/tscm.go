package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/isa"
)

// isRemote gives numbers to the buffers that a vector core has in its cube core's L1.
func (b *Block) isRemote(first, count int, name string, position devkit.Position, bytes int) bool {
	if position != devkit.TSCM || b.core.IsAIC() || !b.core.Machine().Mixed {
		return false
	}
	for i := range max(1, min(count, devkit.MaxBuffers)) {
		*b.buffer(first + i) = buffer{Buffer: b.matmuls.remoteL1.Reserve(b.core, name, bytes), remote: true}
	}
	return true
}

// isTSCM needs no more than this, since calls on a vector core's other tensors in L1 are dropped.
func (b *Block) isTSCM(v devkit.View) bool {
	return !b.core.IsAIC() && v.IsSet() && v.Buffer().Space == isa.L1
}

// copyToTSCM is dropped too if no cube core serves this one: that core then runs the same source, and makes its own copy.
func (b *Block) copyToTSCM(dst, src devkit.View, copyIn func(dst, src devkit.View)) {
	if c := b.matmuls.connection; c != nil {
		c.CopyToL1(dst, matmul.InputOf(src), copyIn)
	}
}
