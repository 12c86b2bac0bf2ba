package kit_test

import (
	"context"
	"fmt"
	"log"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const tileElements = 32

// squarePlusOne computes y = x*x + 1 in float32, whatever T is.
func squarePlusOne[T Element](k *Core) {
	x, y := Global[T](k, "x"), Global[T](k, "y")
	pipe := NewTPipe(k)
	inQueue := NewTQue[T](pipe, "in", VECIN, 2, tileElements*SizeOf[T]())
	outQueue := NewTQue[T](pipe, "out", VECOUT, 2, tileElements*SizeOf[T]())
	spare := NewTBuf[float32](pipe, "spare", VECCALC, tileElements*SizeOf[float32]()).Get()

	from, to := kit.Share(k, x.GetSize(), tileElements)
	for offset, n := range kit.Steps(from, to, tileElements) {
		in := inQueue.AllocTensor()
		kit.Load(k, in, x, kit.Span(offset, n))
		inQueue.EnQue(in)

		in, out := inQueue.DeQue(), outQueue.AllocTensor()
		source, result := kit.Widen(spare, in, n), kit.Wide(out, spare)
		Mul(result, source, source, n)
		Adds(result, result, 1, n)
		kit.Narrow(k, out, result, n)
		outQueue.EnQue(out)
		inQueue.FreeTensor(in)

		out = outQueue.DeQue()
		kit.Store(k, y, out, kit.Span(offset, n))
		outQueue.FreeTensor(out)
	}
}

// 99 elements of float16 end within a block, and 310P has no DataCopyPad.
func Example() {
	const elements = 99
	soc, err := chip.Open("310P3")
	if err != nil {
		log.Fatal(err)
	}
	device, err := sim.NewDevice(soc)
	if err != nil {
		log.Fatal(err)
	}
	values := make([]float64, elements)
	for i := range values {
		values[i] = float64(i % 10)
	}
	x := tensor.Must(tensor.FromFloats(tensor.Float16, values, elements))
	y := tensor.Must(tensor.New(tensor.Float16, elements))

	kernel := sim.Kernel{BlockDim: kit.Blocks(elements, tileElements, soc.VectorCores()), Main: squarePlusOne[Half]}
	result, err := device.Launch(context.Background(), kernel, []sim.Arg{sim.In("x", x), sim.Out("y", y)}, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Blocks, "blocks,", len(result.Diagnostics), "findings, ending in", y.Floats()[elements-3:])
	// Output: 4 blocks, 0 findings, ending in [37 50 65]
}
