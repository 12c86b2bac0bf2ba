// Package ascendc is what a kernel is written against: Ascend C's pipes, queues, tensors and instructions, in Go.
//
// A kernel is a function that takes a [Core] and runs once per block. Each call takes effect at once on real bytes,
// is checked for faults, and is timed on its pipe. Go code between calls costs no simulated time; [Core.Scalar]
// declares some. No call returns an error: a fault is logged at the caller's line, and a fatal one ends the launch.
//
// Names, argument order and units are Ascend C's, so that a kernel ports line by line. Import the package with a dot.
// Where C++ overloads a call, its last argument chooses the form: a count of elements or a [Repeat] for the vector
// instructions, a count or a parameter struct for [DataCopy].
//
//	x := inQueue.DeQue()
//	y := outQueue.AllocTensor()
//	Exp(y, x, n)
//	Muls(y, y, 0.5, Repeat{Mask: 49, Times: rows, Dst: Stride(1, 7), Src0: Stride(1, 7)})
package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/site"
	"github.com/aicoresim/aicoresim/isa"
)

// A Core is the AI Core that runs one block of a kernel. It must not be used from another goroutine.
type Core struct {
	core *machine.Core
	in   isa.Instr // reused, so that a call allocates nothing
	pipe *TPipe
	// scratch and stack are the parts of UB that library calls take without asking.
	scratch, stack *isa.Buffer
	deqScale       *Scalar // nil until the kernel calls SetDeqScale
}

// EnterKernel runs one block of a kernel. It is for package sim, and is not part of the API.
func EnterKernel(c *machine.Core, kernel func(*Core)) {
	k := &Core{core: c}
	c.Source.(*site.Table).Enter()
	kernel(k)
	if k.pipe != nil {
		k.pipe.destroy(k.pipe.at)
	}
}

// Chip is the chip that the kernel runs on. Do not change it.
func (k *Core) Chip() *chip.Chip { return k.core.Chip }

// GetBlockIdx is the number of this block. In a mixed kernel it is the group's number on the cube core, and twice
// that plus [Core.GetSubBlockIdx] on a vector core.
func (k *Core) GetBlockIdx() int {
	if k.core.Mixed {
		return k.core.ID.Index
	}
	return k.core.Block
}

// GetBlockNum is the launch's number of blocks, which in a mixed kernel are groups.
func (k *Core) GetBlockNum() int { return k.core.BlockDim }

// GetSubBlockIdx tells the two vector cores of a mixed kernel's group apart. Elsewhere it is 0.
func (k *Core) GetSubBlockIdx() int {
	if k.core.Mixed && k.core.ID.Kind == isa.AIV {
		return k.core.ID.Index % 2
	}
	return 0
}

// GetTaskRation is 2 on the vector cores of a mixed kernel, and 1 elsewhere. GetBlockIdx over it is the group's number.
// The spelling is Ascend C's.
func (k *Core) GetTaskRation() int {
	if k.core.Mixed && k.core.ID.Kind == isa.AIV {
		return 2
	}
	return 1
}

// GetSystemCycle reads the 50 MHz system counter, which starts with the task. It tells the scalar unit's time, so put
// PipeBarrier(PIPE_ALL) before it to include the work of the other pipes.
func (k *Core) GetSystemCycle() int {
	const counterMHz = 50
	k.needs(isa.SystemCounter.String(), func(c *chip.Chip) bool { return isa.Has(c, isa.SystemCounter) })
	k.Scalar(1)
	return int(k.core.Now().Microseconds(k.Chip().FreqMHz) * counterMHz)
}

// IsAIC reports whether this core has a cube unit, as ASCEND_IS_AIC does.
func (k *Core) IsAIC() bool { return k.core.ID.Kind != isa.AIV }

// IsAIV reports whether this core has a vector unit, as ASCEND_IS_AIV does.
func (k *Core) IsAIV() bool { return k.core.ID.Kind != isa.AIC }

// Scalar charges the scalar unit for some operations that the kernel does in Go, such as address arithmetic.
func (k *Core) Scalar(operations int) { k.core.Scalar(isa.Scalar, operations, k.core.Here()) }

// The types of the modes that instructions take.
type (
	RoundMode   = isa.RoundMode
	CmpMode     = isa.CmpMode
	SelMode     = isa.SelMode
	ReduceOrder = isa.ReduceOrder
)

// instr starts the next instruction.
func (k *Core) instr(op isa.Op) *isa.Instr {
	if k == nil {
		panic("the tensor that " + op.String() + " works on was never assigned")
	}
	k.in = isa.Instr{}
	k.in.Op, k.in.Site, k.core.Doubt = op, k.core.Here(), machine.Doubt{}
	return &k.in
}

// fail ends the launch with a finding at the caller's line.
func (k *Core) fail(kind diag.Kind, remedy, format string, args ...any) {
	k.core.Fail(diag.Finding{Kind: kind, Site: k.core.Here(), Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

// needs ends the launch if the chip lacks something.
func (k *Core) needs(what string, has func(*chip.Chip) bool) {
	if !has(k.Chip()) {
		f := findings.Lacks(k.Chip(), what, has)
		f.Site = k.core.Here()
		k.core.Fail(*f)
	}
}
