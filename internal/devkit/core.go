// Package devkit is Ascend C without a language's types: what each call of the kernel API does.
//
// A front end gives [Run] one block of its kernel, and turns each of the kernel's calls into one call here. Tensors are
// a [View], scalars a [Scalar], and the elements that a vector call works on an [Extent]. Element types are values, so
// nothing here is generic. A call expands to instructions, which the machine checks, applies and times at once.
//
//	devkit.Run(c, devkit.Options{}, func(k *devkit.Core) {
//		x := devkit.NewPipe(k).NewBuffer("x", devkit.VECCALC, 256, tensor.Float32)
//		devkit.Duplicate(x, devkit.Int(1), devkit.Count(64))
//		devkit.Unary(isa.Exp, x, x, devkit.Count(64))
//	})
//
// What the vendor's library keeps in software lives here: TPipe's memory and event ids, the queues, and the rules by
// which calls set the mask. Longer sequences are the subpackages, which stand on this one's exported names.
//
// No call returns an error. A fault is a finding at the line that [machine.Core.Here] gives, and a fatal one does not
// return. Package ascendc documents each call and parameter as a kernel's author sees it.
package devkit

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
)

// Options are what differs between front ends.
type Options struct {
	// WarnOfZeroFields reports a parameter whose 0 is legal but seldom meant. It is for a language in which a field
	// that is left out is 0, and not Ascend C's default.
	WarnOfZeroFields bool
}

// A Core is the AI Core that runs one block of a kernel.
type Core struct {
	// SpareCall is a library call that has ended, which package frame uses again, so that a loop allocates nothing.
	SpareCall any
	machine   *machine.Core
	options   Options
	cube      cubeModes
	fixpipe   fixpipeRegisters
	image     imageRegisters
	instr     isa.Instr // the one in progress; reused, so that a call allocates nothing
	pipe      *Pipe
	// scratch and stack are the parts of UB that library calls take without asking.
	scratch, stack *isa.Buffer
	registers      registers
	filled         filledStack
	tags           *map[*isa.Buffer]int // a pointer, since a Core has always been comparable
	atomic         isa.AtomicMode       // the last that was switched on
}

// Run runs one block of a kernel, and then the destructor of a pipe that the kernel has left alive.
func Run(c *machine.Core, options Options, main func(*Core)) {
	k := &Core{machine: c, options: options}
	main(k)
	if k.pipe != nil {
		k.pipe.Destruct()
	}
}

// Machine is the core that executes the instructions.
func (k *Core) Machine() *machine.Core { return k.machine }

// Chip is the chip that the kernel runs on.
func (k *Core) Chip() *chip.Chip { return k.machine.Chip }

// Here is the source line of the call in progress.
func (k *Core) Here() *diag.Site { return k.machine.Here() }

// BlockIdx is the number of this block. In a mixed kernel, cube and vector cores are numbered apart.
func (k *Core) BlockIdx() int {
	if k.machine.Mixed {
		return k.machine.ID.Group*k.TaskRation() + k.SubBlockIdx()
	}
	return k.machine.Block
}

// BlockNum is the launch's number of blocks, which in a mixed kernel are groups.
func (k *Core) BlockNum() int { return k.machine.BlockDim }

// SubBlockIdx tells the two vector cores of a mixed kernel's group apart. Elsewhere it is 0.
func (k *Core) SubBlockIdx() int { return k.machine.ID.Index % k.TaskRation() }

// TaskRation is the number of cores of this kind that share a block.
func (k *Core) TaskRation() int {
	if k.machine.Mixed && k.machine.ID.Kind == isa.AIV {
		return k.machine.VectorsInGroup()
	}
	return 1
}

// IsAIC reports whether this core has a cube unit.
func (k *Core) IsAIC() bool { return k.machine.ID.Kind != isa.AIV }

// IsAIV reports whether this core has a vector unit.
func (k *Core) IsAIV() bool { return k.machine.ID.Kind != isa.AIC }

// SystemCycle reads the system counter at the scalar unit's time.
func (k *Core) SystemCycle() int {
	const counterMHz = 50
	k.needsFeature(isa.SystemCounter)
	k.ChargeScalar(1)
	return int(k.machine.Now().Microseconds(k.Chip().FreqMHz) * counterMHz)
}

// ChargeScalar spends the scalar unit's time on some operations.
func (k *Core) ChargeScalar(operations int) { k.machine.Scalar(isa.Scalar, operations, k.Here()) }

// GetTilingData spends the time of GET_TILING_DATA. The data is the front end's to deliver.
func (k *Core) GetTilingData() { k.machine.Scalar(isa.GetTilingData, 0, k.Here()) }

// CeilDiv is a / b, rounded up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// AlignUp rounds a up to a multiple of b.
func AlignUp(a, b int) int { return CeilDiv(a, b) * b }
