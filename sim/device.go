// Package sim runs kernels on a simulated chip.
//
// There are three levels. [Device.Launch] runs a [Kernel] on tensors. An [Operator] adds what a host program needs:
// validation, tiling and a reference, behind aclnn's two phases, [Operator.GetWorkspaceSize] and [Executor.Execute].
// [Operator.Run] does all that for a call that names only some of its tensors, and gives the command line's [Report].
//
// A launch takes one goroutine and is deterministic. Launches on different devices may run side by side.
package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.uber.org/zap"

	"github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Device is one chip. As on a real one, each core's vector mask passes from one launch to the next. Launches from
// several goroutines take turns.
type Device struct {
	// Log receives validation, tiling decisions and launches. It is silent unless replaced.
	Log *zap.Logger

	chip  *chip.Chip
	masks map[isa.Core]machine.MaskRegister
	pool  memory.Pool
	// busy holds a token while a launch runs.
	busy chan struct{}
}

// NewDevice returns a device with a copy of the chip's figures.
func NewDevice(c *chip.Chip) (*Device, error) {
	if c == nil {
		return nil, errors.New("a device needs a chip")
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	return &Device{Log: zap.NewNop(), chip: new(*c), masks: map[isa.Core]machine.MaskRegister{}, busy: make(chan struct{}, 1)}, nil
}

// Chip returns the device's figures. Do not change them.
func (d *Device) Chip() *chip.Chip { return d.chip }

// A KernelType says which cores run a kernel. On a chip with coupled cores, they all mean those.
type KernelType uint8

// The kernel types.
const (
	VectorKernel KernelType = iota
	CubeKernel
	// MixedKernel runs each block on a group of one cube core and two vector cores.
	MixedKernel
	// Mixed1To1Kernel runs each block on a cube core and the first vector core of its group.
	Mixed1To1Kernel
)

func (t KernelType) isMixed() bool { return t == MixedKernel || t == Mixed1To1Kernel }

// Cores is the number of blocks that the chip can run at a time.
func (t KernelType) Cores(c *chip.Chip) int {
	if t == VectorKernel {
		return c.VectorCores()
	}
	return c.AICores
}

// MaxBlockDim is the most blocks that a launch can have.
const MaxBlockDim = 65535

// A Kernel is a function for the cores, and how to launch it.
type Kernel struct {
	Type KernelType
	// BlockDim is the number of blocks. Those beyond the chip's cores run in later rounds, which a mixed kernel's cannot.
	BlockDim int
	// NoAutoSync turns off the compiler pass that adds the barriers within pipe V, and the flags between the scalar unit
	// and V, MTE2 and MTE3.
	NoAutoSync bool
	// Main runs once for each block; in a mixed kernel, on each core of each group.
	Main func(k *ascendc.Core)
	// Foreign takes the place of Main for the simulator's other front ends, and is no part of the compatible API. It is
	// called for each pass over the kernel, and gives the job its Main and Source before it executes it.
	Foreign func(ctx context.Context, job machine.Job, o Options, execute Execution) (*Result, error)
}

// An Execution runs a job on the cores, for [Kernel.Foreign].
type Execution func(machine.Job) (*Result, error)

// DefaultMaxInstructions lets even a scalar kernel make a few calls for each element of a real model's layer.
const DefaultMaxInstructions = 400_000_000

// Options say how to run a launch. The zero value computes values, starts with L2 empty, and checks for faults.
type Options struct {
	// TimingOnly gives the same cycles without computing floats, and changes no tensor. Only integer inputs need data.
	TimingOnly bool
	// WarmL2 starts with L2 as an earlier run of the same launch leaves it.
	WarmL2 bool
	Checks diag.Checks
	// MaxInstructions ends a kernel that never would. It counts the calls of all cores; 0 means the default.
	MaxInstructions int64
	Listeners       []Listener
	// Print receives what the kernel prints. Nil discards it.
	Print io.Writer
	// Progress, if set, is called now and then with the number of calls so far.
	Progress func(instructions int64)

	// after is set for a launch of a sequence.
	after *handover
}

func (o *Options) validate() error {
	switch {
	case o.MaxInstructions < 0:
		return fmt.Errorf("the budget of instructions is %d; it must be 1 or more", o.MaxInstructions)
	case slices.Contains(o.Listeners, nil):
		return errors.New("a listener is nil")
	}
	return o.Checks.Validate()
}

// A Listener follows a launch instruction by instruction.
type Listener interface {
	// Begin comes before the first event. It comes again if a timing-only launch has to start afresh with values, and
	// the events so far are then void.
	Begin(c *chip.Chip, cores []isa.Core)
	pipeline.Listener
}

// ErrNeedsValues says that a timing-only launch branched on a computed value, and its inputs have no data to compute
// that from.
var ErrNeedsValues = errors.New("the kernel needs values")

// Launch runs a kernel to its end.
//
// If the kernel ran, there is a result, even beside an error. The error is then the context's, or the first
// [*diag.Finding] that fails the run.
func (d *Device) Launch(ctx context.Context, kernel Kernel, args []Arg, o Options) (*Result, error) {
	err := d.checkKernel(kernel)
	if kernel.Main == nil && kernel.Foreign == nil && d.chip.HasAscendC() {
		err = errors.New("the kernel has no Main")
	}
	if err := errors.Join(err, o.validate(), d.checkArgs(args, o.TimingOnly)); err != nil {
		return nil, err
	}
	if err := d.acquire(ctx); err != nil {
		return nil, err
	}
	defer func() { <-d.busy }()
	d.Log.Info("launch", zap.String("chip", d.chip.Name), zap.Int("blocks", kernel.BlockDim), zap.Bool("timing_only", o.TimingOnly))
	l := &launch{Device: d, kernel: kernel, args: args, options: o, cores: d.coresFor(kernel)}
	result, err := l.run(ctx)
	if err != nil {
		return result, err
	}
	d.Log.Info("finished", zap.Int64("cycles", result.Cycles), zap.Int("findings", len(result.Diagnostics)))
	for i := range result.Diagnostics {
		if f := &result.Diagnostics[i]; f.Severity == diag.Error || o.Checks.WarningsFail {
			return result, f
		}
	}
	return result, nil
}

// acquire waits for the device. One that is free is taken even if ctx has ended, so that the launch gives a result.
func (d *Device) acquire(ctx context.Context) error {
	select {
	case d.busy <- struct{}{}:
		return nil
	default:
	}
	select {
	case d.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *Device) checkKernel(k Kernel) error {
	switch {
	case !d.chip.HasAscendC():
		return noAscendC(d.chip)
	case k.Type > Mixed1To1Kernel:
		return fmt.Errorf("there is no kernel type %d", k.Type)
	case k.BlockDim < 1 || k.BlockDim > MaxBlockDim:
		return fmt.Errorf("BlockDim is %d; it must be 1 to %d", k.BlockDim, MaxBlockDim)
	case k.Type.isMixed() && d.chip.Split && k.BlockDim > d.chip.AICores:
		return fmt.Errorf("a mixed kernel has %d blocks, but %s has %d groups of cores", k.BlockDim, d.chip.Name, d.chip.AICores)
	}
	return nil
}

func noAscendC(c *chip.Chip) error {
	return Refuse(StatusNoKernel, "%s has no Ascend C, so no kernel can be launched on it", c.Name)
}

func (d *Device) coresFor(k Kernel) (cores []isa.Core) {
	for i := range min(k.BlockDim, k.Type.Cores(d.chip)) {
		switch {
		case !d.chip.Split:
			cores = append(cores, isa.Core{Kind: isa.Coupled, Index: i, Group: i})
		case k.Type == VectorKernel:
			cores = append(cores, isa.Core{Kind: isa.AIV, Index: i, Group: i / 2})
		case k.Type == CubeKernel:
			cores = append(cores, isa.Core{Kind: isa.AIC, Index: i, Group: i})
		default:
			cores = append(cores, isa.Core{Kind: isa.AIC, Index: i, Group: i}, isa.Core{Kind: isa.AIV, Index: 2 * i, Group: i})
			if k.Type == MixedKernel {
				cores = append(cores, isa.Core{Kind: isa.AIV, Index: 2*i + 1, Group: i})
			}
		}
	}
	return cores
}
