package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
)

const bankCalls = 1000

// banksLadder repeats one fp32 Add of 64 repeats at various places in UB. Its times are cycles per call.
// Measured by Huawei: asc-devkit, best practices, bank_conflict_ub.
func banksLadder() []step {
	k := func(name, what string, add placedAdd, cycles float64) step {
		return step{name: name, what: what, design: add, calls: bankCalls, measured: times{task: cycles}}
	}
	return on("910B2", []step{
		k("banks-1", "no conflict", placedAdd{src1: 0x10100, dst: 0x20000}, 86),
		k("banks-2", "sources in one bank", placedAdd{src1: 0x4000, dst: 0x10000}, 150),
		k("banks-3", "sources in one group", placedAdd{src1: 0x10000, dst: 0x14100}, 150),
		k("banks-4", "writes a repeat's own banks", placedAdd{src1: 0x10100, dst: 0x4000}, 86),
		k("banks-5", "writes the next repeat's", placedAdd{src1: 0x10100, dst: 0x4020}, 135),
		k("banks-6", "in place", placedAdd{src1: 0x10100, dst: 0x10100}, 86),
		k("banks-7", "broadcast, next block", placedAdd{src1: 0x10100, dst: 0x10100, src0Strides: Stride(0, 1)}, 129),
		k("banks-8", "broadcast, every 8th block", placedAdd{src1: 0x10100, dst: 0x10100, src0Strides: Stride(0, 8)}, 86),
	})
}

// A placedAdd has its first source at address 0.
type placedAdd struct {
	src1, dst   int
	src0Strides Strides
}

func (a placedAdd) build(shrink int) launch {
	const lanes, repeats = 64, 64
	return launch{unsafe: true, Kernel: sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		ub := NewLocalTensor[float32](k, "ub", VECCALC, 0, max(a.src1, a.dst)/SizeOf[float32]()+lanes*repeats)
		src1, dst := ub.At(a.src1/SizeOf[float32]()), ub.At(a.dst/SizeOf[float32]())
		for range bankCalls / shrink {
			Add(dst, ub, src1, Repeat{Mask: lanes, Times: repeats, Src0: a.src0Strides})
		}
	}}}
}
