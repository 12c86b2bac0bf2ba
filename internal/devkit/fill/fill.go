// Package fill sets GM to a value. It fills the UB that the kernel's buffers leave free, and stores that again and again.
package fill

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

const mostRepeats = 255

// InitOutput goes in pieces of 255 blocks. Its stores may be under way when it returns.
func InitOutput(dst devkit.View, count int, value devkit.Scalar) {
	if dst.Core().IsAIV() {
		inPieces(frame.Begin("InitOutput", dst, dst.DType()), dst, count, value, mostRepeats*isa.BlockBytes)
	}
}

// InitGlobalMemory goes in pieces of 255 repeats, and ends with a barrier on MTE3.
func InitGlobalMemory(dst devkit.View, count int, value devkit.Scalar) {
	if dst.Core().IsAIV() {
		c := frame.Begin("InitGlobalMemory", dst, dst.DType())
		inPieces(c, dst, count, value, mostRepeats*isa.RepeatBytes)
		c.Machine().PipeBarrier(isa.MTE3, c.Name, c.Here())
	}
}

func inPieces(c *frame.Call, dst devkit.View, count int, value devkit.Scalar, mostBytes int) {
	if count < 0 {
		c.Refuse("", "the size is %d", count)
	}
	src, piece := c.FillStack(value, dst.DType(), mostBytes)
	if piece == 0 {
		c.Fail(diag.TmpTooSmall, "call it before InitBuffer", "%s needs free UB, and the kernel's buffers leave none", c.Name)
	}
	c.Handshake(isa.V, isa.MTE3, c.Name)
	for first := 0; first < count; first += piece {
		store(dst.At(first), src, min(piece, count-first), value)
	}
}

// store leaves what is short of a block to the scalar unit, on a chip that copies only whole ones.
func store(dst, src devkit.View, count int, value devkit.Scalar) {
	size := dst.DType().Size()
	if dst.Core().Chip().DataCopyPad {
		devkit.DataCopyPad(dst, src, devkit.DataCopyExtParams{BlockCount: 1, BlockLen: count * size}, devkit.Padding{})
		return
	}
	copied := count - count%(isa.BlockBytes/size)
	if copied > 0 {
		devkit.DataCopyCount(dst, src, copied)
	}
	for i := copied; i < count; i++ {
		dst.At(i).SetValue(value)
	}
}
