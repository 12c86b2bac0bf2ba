package ascendc_test

import (
	"context"
	"fmt"
	"log"
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// The vendor's example: 320 rows of 64 halves on one core, with the scratch taken from the UB that four queues leave.
func ExampleSoftMax() {
	const m, k, dataBytes, statsBytes = 320, 64, 320 * 64 * 2, 320 * 32
	a2 := chip.Default()
	tiling := SoftMaxTilingFunc(tensor.Shape{m, k}, 2, a2.UBTilingBytes-2*dataBytes-2*statsBytes)

	kernel := func(core *Core) {
		pipe := NewTPipe(core)
		srcQueue := NewTQue[Half](pipe, "src", VECIN, 1, dataBytes)
		maxQueue := NewTQue[Half](pipe, "max", VECIN, 1, statsBytes)
		sumQueue := NewTQue[Half](pipe, "sum", VECIN, 1, statsBytes)
		dstQueue := NewTQue[Half](pipe, "dst", VECOUT, 1, dataBytes)

		src := srcQueue.AllocTensor()
		DataCopy(src, Global[Half](core, "src"), m*k)
		srcQueue.EnQue(src)

		src = srcQueue.DeQue()
		max, sum, dst := maxQueue.AllocTensor(), sumQueue.AllocTensor(), dstQueue.AllocTensor()
		SoftMax(dst, sum, max, src, tiling, SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: m, SrcK: k, OriSrcM: m, OriSrcK: k}})
		dstQueue.EnQue(dst)
		maxQueue.FreeTensor(max)
		sumQueue.FreeTensor(sum)
		srcQueue.FreeTensor(src)

		dst = dstQueue.DeQue()
		DataCopy(Global[Half](core, "dst"), dst, m*k)
		dstQueue.FreeTensor(dst)
	}

	// The first row's first element weighs as much as its other 63 together.
	values := make([]float64, m*k)
	values[0] = math.Log(63)
	src := tensor.Must(tensor.FromFloats(tensor.Float16, values, m, k))
	dst := tensor.Must(tensor.New(tensor.Float16, m, k))
	device, err := sim.NewDevice(a2)
	if err != nil {
		log.Fatal(err)
	}
	result, err := device.Launch(context.Background(), sim.Kernel{BlockDim: 1, Main: kernel},
		[]sim.Arg{sim.In("src", src), sim.Out("dst", dst)}, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	out := dst.Floats()
	fmt.Printf("%d passes of %d rows, %d findings\n", tiling.RangeM, tiling.SplitM, len(result.Diagnostics))
	fmt.Printf("%.2f %.4f %.6f\n", out[0], out[1], out[k])
	// Output:
	// 2 passes of 160 rows, 0 findings
	// 0.50 0.0079 0.015625
}
