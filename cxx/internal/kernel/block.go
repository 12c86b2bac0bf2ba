// Package kernel runs the kernels of a C++ program on the devkit.
//
// Each exported method of [Block] is a call that a kernel can make, and each of [Launcher] one that host code can.
// "go generate ./cxx" writes their C++ declarations, and the code between the two.
package kernel

import (
	"github.com/aicoresim/aicoresim/cxx/internal/wire"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/gmsync"
	"github.com/aicoresim/aicoresim/internal/machine"
)

// A Block is one block of a kernel, on one core.
type Block struct {
	core     *devkit.Core
	launcher *Launcher
	stream   *wire.Stream
	pipe     *devkit.Pipe
	buffers  []buffer // by the numbers that the child gives them
	// missing is a buffer that the call in progress names, in a memory that this core lacks.
	missing *buffer
	// unassigned says that it names a tensor without a buffer.
	unassigned bool
	ended      bool
	overflow   overflow
	// lastRead stands for the data that the block's own arithmetic works on.
	lastRead machine.Doubt
	// places are those so far of the queue whose buffers are being given their addresses.
	places   []devkit.Place
	barriers []*gmsync.GroupBarrier
	matmuls  matmuls
}

// run first tells the fiber its Identity, of include/aicoresim/core.h, so that it need not ask.
func (b *Block) run() {
	k, s := b.core, b.stream
	for _, number := range []int{k.BlockIdx(), k.BlockNum(), k.SubBlockIdx(), k.TaskRation()} {
		s.PutInt(int64(number))
	}
	s.PutBool(k.IsAIC())
	s.PutBool(k.IsAIV())
	if k.IsAIC() {
		s.PutInt(int64(b.launcher.cubeBuild))
	} else {
		s.PutInt(0)
	}
	for !b.ended {
		b.serveCall()
	}
}

func (b *Block) serveCall() {
	k, s := b.core, b.stream
	call, err := s.Next()
	if err != nil {
		k.Fail(diag.Panic, "", "the program was ended from within the kernel, or from outside, after this call")
	}
	if !b.launcher.serveKernel(b, s, call) {
		k.Fail(diag.Parameter, "make the call in host code, and pass its result to the kernel",
			"a kernel makes a call that only the host has")
	}
}

// EndBlock says that the kernel has returned. Its answer is the identity of the fiber's next block, so it has no parts.
func (b *Block) EndBlock() Nothing {
	b.ended = true
	return Nothing{}
}

// Nothing is the answer to a call that the child must wait for.
type Nothing struct{}

// FailKernel ends the launch, for a call that a header can see to be wrong.
func (b *Block) FailKernel(message, remedy string) {
	b.core.Fail(diag.Parameter, remedy, "%s", message)
}

// SystemCycle is GetSystemCycle.
func (b *Block) SystemCycle() int { return b.core.SystemCycle() }
