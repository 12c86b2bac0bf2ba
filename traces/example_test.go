package traces_test

import (
	"context"
	"fmt"
	"log"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

// Two sources that lie a multiple of 512 B apart meet in the same UB banks, which doubles the time of each repeat.
func Example() {
	const n = 4096
	kernel := sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		x := NewLocalTensor[float32](k, "x", VECCALC, 0, n)
		y := NewLocalTensor[float32](k, "y", VECCALC, 0x4000, n)
		z := NewLocalTensor[float32](k, "z", VECCALC, 0x10000, n)
		for range 1000 {
			Add(z, x, y, n)
		}
	}}

	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	explainer := traces.NewExplainer(nil)
	result, err := device.Launch(context.Background(), kernel, nil, sim.Options{Listeners: []sim.Listener{explainer}})
	if err != nil {
		log.Fatal(err)
	}
	for _, cause := range explainer.Explain(result).Causes[:2] {
		fmt.Println(cause.Name, cause.Cycles, cause.Lines[0].At)
	}
	// Output:
	// arithmetic 64000 example_test.go:22
	// bank conflicts 64000 example_test.go:22
}
