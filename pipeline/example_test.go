package pipeline_test

import (
	"context"
	"fmt"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A costPrinter says where the time of each instruction goes.
type costPrinter struct{}

func (costPrinter) Begin(*chip.Chip, []isa.Core) {}

func (costPrinter) Event(e *pipeline.Event) {
	for cause, t := range e.Cost {
		if t > 0 {
			fmt.Printf("%s: %.0f cycles of %s\n", e.Instr.Op, t.Cycles(), pipeline.Cause(cause))
		}
	}
}

func ExampleRun() {
	c, ub := chip.Default(), &isa.Buffer{Name: "x", Space: isa.UB, Bytes: 8192}
	x := isa.Operand{Buffer: ub, BlkStride: 1, RepStride: 8, Type: tensor.Float32}
	fill := isa.Instr{Op: isa.Duplicate, Dst: x, Mask: isa.Mask{Count: 64}, Repeat: 32}
	if fault := fill.Validate(c, isa.AIV); fault != nil {
		fmt.Println(fault)
	}
	stats, err := pipeline.Run(context.Background(), pipeline.Launch{Chip: c, Cores: []isa.Core{{Kind: isa.AIV}}, Blocks: 1,
		Start: func(_, _ int, s *pipeline.Stream) pipeline.Program {
			return func() (more bool, err error) {
				s.Add(&fill)
				s.Add(&fill)
				return false, nil
			}
		}})
	fmt.Println(stats.Cores[0].Busy[isa.V].Cycles(), err) // twice 22 cycles of start-up and 32 repeats
	// Output: 108 <nil>
}

func ExampleListener() {
	kernel := sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		x := NewLocalTensor[float32](k, "x", VECCALC, 0, 2048)
		Duplicate(x, 1, 2048)
		Add(x, x, x.At(1024), 1024) // sources a multiple of 512 B apart
	}}
	d, _ := sim.NewDevice(chip.Default())
	if _, err := d.Launch(context.Background(), kernel, nil, sim.Options{Listeners: []sim.Listener{costPrinter{}}}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Duplicate: 32 cycles of arithmetic
	// Duplicate: 22 cycles of start-up
	// Add: 16 cycles of arithmetic
	// Add: 22 cycles of start-up
	// Add: 16 cycles of bank conflicts
}
