package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
)

// sumLadder sums fp32 elements 100 times. Measured by Huawei: the Ascend C guide, on choosing instructions of low
// latency. It names no chip, and gives sum-4 and sum-5 in ticks of a counter, so only the order counts.
func sumLadder() []step {
	r := func(name, what, race string, sum summation, time float64) step {
		return step{name: name, what: what, design: sum, race: race, orderOnly: true, measured: times{task: time}}
	}
	return on("910B2", []step{
		r("sum-1", "256: by block, then whole", "short", summation{256, []reducer{byBlock, whole}}, 8.44),
		r("sum-2", "256: whole, twice", "short", summation{256, []reducer{whole, whole}}, 13),
		r("sum-3", "256: by block, three times", "short", summation{256, []reducer{byBlock, byBlock, byBlock}}, 13.94),
		r("sum-4", "30000: halve, then whole", "long", summation{30000, []reducer{halve, whole}}, 172),
		r("sum-5", "30000: whole, three times", "long", summation{30000, []reducer{whole, whole, whole}}, 242),
	})
}

const floatsPerBlock, floatsPerRepeat = 8, 64

// A reducer leaves partial sums of n elements of src in dst, and returns their number.
type reducer func(k *Core, dst, src LocalTensor[float32], n int) int

func byBlock(_ *Core, dst, src LocalTensor[float32], n int) int {
	BlockReduceSum(dst, src, n)
	return CeilDiv(n, floatsPerBlock)
}

func whole(_ *Core, dst, src LocalTensor[float32], n int) int {
	WholeReduceSum(dst, src, n)
	return CeilDiv(n, floatsPerRepeat)
}

// halve adds one half onto the other, until one repeat holds what is left.
func halve(k *Core, dst, src LocalTensor[float32], n int) int {
	for n > floatsPerRepeat {
		half := AlignUp(CeilDiv(n, 2), floatsPerBlock)
		Add(dst, src, src.At(half), n-half)
		k.PipeBarrier(PIPE_V)
		src, n = dst, half
	}
	return n
}

type summation struct {
	elements int
	stages   []reducer
}

func (s summation) build(shrink int) launch {
	return launch{unsafe: true, Kernel: sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		x := NewLocalTensor[float32](k, "x", VECCALC, 0, s.elements)
		for range 100 / shrink {
			n := s.elements
			for _, reduce := range s.stages {
				n = reduce(k, x, x, n)
				k.PipeBarrier(PIPE_V)
			}
		}
	}}}
}
