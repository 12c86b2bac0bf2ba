package pipeline_test

import (
	"context"
	"fmt"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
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
	// Duplicate: 23 cycles of start-up
	// Add: 16 cycles of arithmetic
	// Add: 23 cycles of start-up
	// Add: 16 cycles of bank conflicts
}
