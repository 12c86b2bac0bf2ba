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
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A Core is the AI Core that runs one block of a kernel. It must not be used from another goroutine.
type Core devkit.Core

// Chip is the chip that the kernel runs on. Do not change it.
func (k *Core) Chip() *chip.Chip { return k.kit().Chip() }

// GetBlockIdx is the number of this block. In a mixed kernel it is the group's number on the cube core, and on a
// vector core that times [Core.GetTaskRation], plus [Core.GetSubBlockIdx].
func (k *Core) GetBlockIdx() int { return k.kit().BlockIdx() }

// GetBlockNum is the launch's number of blocks, which in a mixed kernel are groups.
func (k *Core) GetBlockNum() int { return k.kit().BlockNum() }

// GetSubBlockIdx tells the two vector cores of a mixed kernel's group apart. Elsewhere it is 0.
func (k *Core) GetSubBlockIdx() int { return k.kit().SubBlockIdx() }

// GetTaskRation is 2 on the vector cores of a mixed kernel that has two in a group, and 1 elsewhere. GetBlockIdx over it
// is the group's number. The spelling is Ascend C's.
func (k *Core) GetTaskRation() int { return k.kit().TaskRation() }

// GetSystemCycle reads the 50 MHz system counter, which starts with the task. It tells the scalar unit's time, so put
// PipeBarrier(PIPE_ALL) before it to include the work of the other pipes.
func (k *Core) GetSystemCycle() int { return k.kit().SystemCycle() }

// IsAIC reports whether this core has a cube unit, as ASCEND_IS_AIC does.
func (k *Core) IsAIC() bool { return k.kit().IsAIC() }

// IsAIV reports whether this core has a vector unit, as ASCEND_IS_AIV does.
func (k *Core) IsAIV() bool { return k.kit().IsAIV() }

// Scalar charges the scalar unit for some operations that the kernel does in Go, such as address arithmetic.
func (k *Core) Scalar(operations int) { k.kit().ChargeScalar(operations) }

// The types of the modes that instructions take.
type (
	RoundMode   = isa.RoundMode
	CmpMode     = isa.CmpMode
	SelMode     = isa.SelMode
	ReduceOrder = isa.ReduceOrder
)

// GetTilingData is GET_TILING_DATA, with which a kernel that is compiled for any shape begins. The tiling itself
// reaches a Go kernel through its closure, so this only spends time, which grows with the number of cores.
// It stands for all of the start-up that the vendor's operators of this kind show, the fetching of their code included.
// A kernel whose sizes are constants leaves it out.
func (k *Core) GetTilingData() { k.kit().GetTilingData() }
