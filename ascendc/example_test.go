package ascendc_test

import (
	"context"
	"fmt"
	"log"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Two cores square 32 floats, in tiles of 8 that pass through double-buffered queues.
func Example() {
	const tile, perCore = 8, 16
	square := func(k *Core) {
		x, y := Global[float32](k, "x"), Global[float32](k, "y")
		pipe := NewTPipe(k)
		inQueue := NewTQue[float32](pipe, "in", VECIN, 2, tile*SizeOf[float32]())
		outQueue := NewTQue[float32](pipe, "out", VECOUT, 2, tile*SizeOf[float32]())

		for i := range perCore / tile {
			offset := k.GetBlockIdx()*perCore + i*tile
			in := inQueue.AllocTensor()
			DataCopy(in, x.At(offset), tile)
			inQueue.EnQue(in)

			in, out := inQueue.DeQue(), outQueue.AllocTensor()
			Mul(out, in, in, tile)
			outQueue.EnQue(out)
			inQueue.FreeTensor(in)

			out = outQueue.DeQue()
			DataCopy(y.At(offset), out, tile)
			outQueue.FreeTensor(out)
		}
	}

	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	values := make([]float32, 2*perCore)
	for i := range values {
		values[i] = float32(i)
	}
	x, y := tensor.Must(tensor.Of(values)), tensor.Must(tensor.New(tensor.Float32, len(values)))
	result, err := device.Launch(context.Background(), sim.Kernel{BlockDim: 2, Main: square},
		[]sim.Arg{sim.In("x", x), sim.Out("y", y)}, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Floats()[29:], result.Memory["ub"].PeakBytes, "B of UB")
	// Output: [841 900 961] 128 B of UB
}
