package instructions

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
)

// Similar instructions share their inputs, so that the table shows how their results differ.
var (
	a, b         = list{6, -3, 1}, list{2, 4, -8}
	bitsA, bitsB = list{0b1100, 0xff00}, list{0b1010, 0x0ff0}
	twoBlocks    = list{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, -9, 7, 12, 3}
)

// The third lane is off.
var comparesToRegister = inUB(values{x: a, y: b, want: append(list{0b1}, make(list, 15)...)}, func(_ *Core, z u8, x, y f32) {
	CompareToRegister(x, y, GT, Repeat{Mask: 2})
	GetCmpMask(z)
})

// proposals lists region proposals by their scores. The other elements of each are 10 times its score, and more.
func proposals(scores ...int) list {
	return grid(len(scores), 8, func(p, i int) int {
		if i == 4 {
			return scores[p]
		}
		return 10*scores[p] + i
	})
}

var vectorCases = table{
	isa.Add: inUB(values{x: a, y: b, want: list{8, 1, -7}}, func(_ *Core, z, x, y f32) { Add(z, x, y, 3) }),
	isa.Sub: inUB(values{x: a, y: b, want: list{4, -7, 9}}, func(_ *Core, z, x, y f32) { Sub(z, x, y, 3) }),
	isa.Mul: inUB(values{x: a, y: b, want: list{12, -12, -8}}, func(_ *Core, z, x, y f32) { Mul(z, x, y, 3) }),
	isa.Div: inUB(values{x: a, y: b, want: list{3, -0.75, -0.125}}, func(_ *Core, z, x, y f32) { Div(z, x, y, 3) }),
	isa.Max: inUB(values{x: a, y: b, want: list{6, 4, 1}}, func(_ *Core, z, x, y f32) { Max(z, x, y, 3) }),
	isa.Min: inUB(values{x: a, y: b, want: list{2, -3, -8}}, func(_ *Core, z, x, y f32) { Min(z, x, y, 3) }),

	isa.Adds:      inUB(values{x: a, want: list{8, -1, 3}}, func(_ *Core, z, x, _ f32) { Adds(z, x, 2, 3) }),
	isa.Muls:      inUB(values{x: a, want: list{12, -6, 2}}, func(_ *Core, z, x, _ f32) { Muls(z, x, 2, 3) }),
	isa.Maxs:      inUB(values{x: a, want: list{6, 2, 2}}, func(_ *Core, z, x, _ f32) { Maxs(z, x, 2, 3) }),
	isa.Mins:      inUB(values{x: a, want: list{2, -3, 1}}, func(_ *Core, z, x, _ f32) { Mins(z, x, 2, 3) }),
	isa.LeakyRelu: inUB(values{x: a, want: list{6, -6, 1}}, func(_ *Core, z, x, _ f32) { LeakyRelu(z, x, 2, 3) }),
	isa.Relu:      inUB(values{x: a, want: list{6, 0, 1}}, func(_ *Core, z, x, _ f32) { Relu(z, x, 3) }),
	isa.AddRelu:   inUB(values{x: a, y: b, want: list{8, 1, 0}}, func(_ *Core, z, x, y f32) { AddRelu(z, x, y, 3) }),
	isa.SubRelu:   inUB(values{x: a, y: b, want: list{4, 0, 9}}, func(_ *Core, z, x, y f32) { SubRelu(z, x, y, 3) }),
	isa.Abs:       inUB(values{x: a, want: list{6, 3, 1}}, func(_ *Core, z, x, _ f32) { Abs(z, x, 3) }),
	isa.Copy:      inUB(values{x: a, want: a}, func(_ *Core, z, x, _ f32) { Copy(z, x, Repeat{Mask: 3, Times: 1}) }),

	isa.MulAddDst: inUB(values{z: list{10, 20, 30}, x: a, y: b, want: list{22, 8, 22}},
		func(_ *Core, z, x, y f32) { MulAddDst(z, x, y, 3) }),
	isa.FusedMulAdd: inUB(values{z: list{10, 20, 30}, x: a, y: b, want: list{62, -56, 22}},
		func(_ *Core, z, x, y f32) { FusedMulAdd(z, x, y, 3) }),
	isa.MulAddRelu: inUB(values{z: list{10, 20, 30}, x: a, y: b, want: list{62, 0, 22}},
		func(_ *Core, z, x, y f16) { MulAddRelu(z, x, y, 3) }),
	isa.Axpy: inUB(values{z: list{10, 20, 30}, x: a, want: list{22, 14, 32}},
		func(_ *Core, z, x, _ f32) { Axpy(z, x, 2, 3) }),

	isa.And:        inUB(values{x: bitsA, y: bitsB, want: list{0b1000, 0x0f00}}, func(_ *Core, z, x, y u16) { And(z, x, y, 2) }),
	isa.Or:         inUB(values{x: bitsA, y: bitsB, want: list{0b1110, 0xfff0}}, func(_ *Core, z, x, y u16) { Or(z, x, y, 2) }),
	isa.Not:        inUB(values{x: bitsA, want: list{0xfff3, 0x00ff}}, func(_ *Core, z, x, _ u16) { Not(z, x, 2) }),
	isa.ShiftLeft:  inUB(values{x: bitsA, want: list{0b110000, 0xfc00}}, func(_ *Core, z, x, _ u16) { ShiftLeft(z, x, 2, 2) }),
	isa.ShiftRight: inUB(values{x: bitsA, want: list{0b11, 0x3fc0}}, func(_ *Core, z, x, _ u16) { ShiftRight(z, x, 2, 2) }),
	isa.ShiftRightRound: inUB(values{x: list{5, 6, -6, -7, 32767}, want: list{1, 2, -1, -2, 8192}},
		func(_ *Core, z, x, _ LocalTensor[int16]) { ShiftRightRound(z, x, 2, 5) }),

	isa.Exp:  inUB(values{x: list{1, -3}, want: list{math.E, math.Exp(-3)}}, func(_ *Core, z, x, _ f32) { Exp(z, x, 2) }),
	isa.Ln:   inUB(values{x: list{2, 10}, want: list{math.Ln2, math.Ln10}}, func(_ *Core, z, x, _ f32) { Ln(z, x, 2) }),
	isa.Sqrt: inUB(values{x: list{2, 9}, want: list{math.Sqrt2, 3}}, func(_ *Core, z, x, _ f32) { Sqrt(z, x, 2) }),
	// These two are the vendor's examples, which an exact quotient would miss.
	isa.Reciprocal: inUB(values{x: list{-7.152, 1.771, 4.473}, want: list{-0.1396, 0.5645, 0.2231}},
		func(_ *Core, z, x, _ f16) { Reciprocal(z, x, 3) }),
	isa.Rsqrt: inUB(values{x: list{0.8335, 2.2, 5.36}, want: list{1.094, 0.676, 0.4316}},
		func(_ *Core, z, x, _ f16) { Rsqrt(z, x, 3) }),

	isa.Duplicate:      inUB(values{want: list{5, 5, 5}}, func(_ *Core, z, _, _ f32) { Duplicate(z, 5, 3) }),
	isa.CreateVecIndex: inUB(values{want: counting(5, 20)}, func(_ *Core, z, _, _ f32) { CreateVecIndex(z, 5, 20) }).on("310b"),
	isa.Cast: inUB(values{x: list{2.5, -2.5, 1.25}, want: list{3, -3, 1}},
		func(_ *Core, z s32, x, _ f32) { Cast(z, x, CAST_ROUND, 3) }),
	isa.AddReluCast: inUB(values{x: list{1, 2, 100, -3}, y: list{0.5, 0.5, 100, 1}, want: list{2, 2, 127, 0}},
		func(_ *Core, z LocalTensor[int8], x, y f16) { AddReluCast(z, x, y, 4) }),
	isa.SubReluCast: inUB(values{x: list{2050, 2052, 1}, y: list{1, 1, 2}, want: list{2048, 2052, 0}},
		func(_ *Core, z f16, x, y f32) { SubReluCast(z, x, y, 3) }),
	isa.MulCast: inUB(values{x: list{6, -3, 20}, y: list{1.25, 4, 20}, want: list{8, 0, 255}},
		func(_ *Core, z u8, x, y f16) { MulCast(z, x, y, 3) }),
	isa.AddDeqRelu: inUB(values{x: a, y: b, want: list{2, 0.25, 0}}, func(k *Core, z f16, x, y s32) {
		SetDeqScale(k, 0.25)
		AddDeqRelu(z, x, y, 3)
	}).on("310p"),
	isa.CastDequant: inUB(values{x: list{6, -3, 1000}, want: list{4, 0, 127}},
		func(k *Core, z LocalTensor[int8], x, _ LocalTensor[int16]) {
			SetDeqScaleOffset(k, 0.5, 1, true)
			CastDequant(z, x, false, false, 3)
		}),

	// A comparison takes a whole repeat, in which the lanes after the third are old on both sides.
	isa.Compare: inUB(values{x: a, y: b, want: list{0b101, 0, 0, 0, 0, 0, 0, 0}},
		func(_ *Core, z u8, x, y f32) { Compare(z, x, y, GT, 64) }),
	isa.CompareScalar: inUB(values{x: a, want: list{0b110, 0, 0, 0, 0, 0, 0, 0}},
		func(_ *Core, z u8, x, _ f32) { CompareScalar(z, x, 2, LT, 64) }),
	isa.Select: inUB(values{x: a, y: list{0b110}, want: list{7, -3, 1}},
		func(_ *Core, z, x f32, bits u8) { SelectScalar(z, bits, x, 7, 3) }),
	isa.SetCmpMask: inUB(values{z: b, x: a, y: list{0b110}, want: list{2, -3, 1}}, func(k *Core, z, x f32, bits u8) {
		SetCmpMask(bits)
		k.SetVectorMask(3)
		SelectByRegister(z, x, z, VSEL_CMPMASK_SPR, Repeat{Times: 1})
	}),
	isa.CompareToRegister: comparesToRegister,
	isa.GetCmpMask:        comparesToRegister,
	isa.SetVectorMask: inUB(values{want: list{5, old, 5}}, func(k *Core, z, _, _ f32) {
		k.SetVectorMaskBits(0, 0b101)
		Duplicate(z, 5, Repeat{KeepMask: true, Times: 1})
		k.ResetMask()
	}),

	isa.WholeReduceSum: inUB(values{x: twoBlocks, want: list{65}}, func(_ *Core, z, x, _ f32) { WholeReduceSum(z, x, 16) }),
	// The lane is stored as integer bits, which as a float32 count its smallest step.
	isa.WholeReduceMax: inUB(values{x: twoBlocks, want: list{12, 14 * math.SmallestNonzeroFloat32}},
		func(_ *Core, z, x, _ f32) { WholeReduceMax(z, x, 16, ORDER_VALUE_INDEX) }),
	isa.WholeReduceMin: inUB(values{x: twoBlocks, want: list{-9, 12 * math.SmallestNonzeroFloat32}},
		func(_ *Core, z, x, _ f32) { WholeReduceMin(z, x, 16, ORDER_VALUE_INDEX) }),
	isa.BlockReduceSum: inUB(values{x: twoBlocks, want: list{31, 34}}, func(_ *Core, z, x, _ f32) { BlockReduceSum(z, x, 16) }),
	isa.BlockReduceMax: inUB(values{x: twoBlocks, want: list{9, 12}}, func(_ *Core, z, x, _ f32) { BlockReduceMax(z, x, 16) }),
	isa.BlockReduceMin: inUB(values{x: twoBlocks, want: list{1, -9}}, func(_ *Core, z, x, _ f32) { BlockReduceMin(z, x, 16) }),
	isa.PairReduceSum:  inUB(values{x: twoBlocks, want: list{4, 5, 14}}, func(_ *Core, z, x, _ f32) { PairReduceSum(z, x, 6) }),
	isa.ReduceSum: inUB(values{x: counting(1, 100), want: list{5050}},
		func(_ *Core, z, x, work f32) { ReduceSum(z, x, work, 100) }),

	isa.Brcb: inUB(values{x: counting(1, 8), want: grid(8, 8, func(block, _ int) int { return 1 + block })},
		func(_ *Core, z, x, _ f32) { Brcb(z, x, 1, Stride(1, 8)) }),
	// Scores 0, 0, 1, 1 ... 15, 15, with the floats 100 to 131 as their indices' bits.
	isa.Sort32: inUB(values{x: grid(16, 2, func(score, _ int) int { return score }), y: counting(100, 32),
		want: grid(16, 4, func(rank, i int) int { return []int{15 - rank, 130 - 2*rank, 15 - rank, 131 - 2*rank}[i] })},
		func(_ *Core, z, x, y f32) { Sort32(z, x, ReinterpretCast[uint32](y), 1) }),
	// The floats after the scores stand for their indices.
	isa.MrgSort: inUB(values{x: list{9, 1, 5, 2, 3, 3}, y: list{7, 4, 5, 5}, want: list{9, 1, 7, 4, 5, 2, 5, 5, 3, 3}},
		func(_ *Core, z, x, y f32) {
			MrgSort(z, MrgSortSrcList[float32]{x, y}, MrgSort4Info{ElementLengths: [4]int{3, 2}, ValidBit: 3, RepeatTimes: 1})
		}),
	isa.MrgSort4: inUB(values{x: proposals(9, 5, 3), y: proposals(7, 4), want: proposals(9, 7, 5, 4, 3)}, func(_ *Core, z, x, y f16) {
		MrgSort4(z, MrgSortSrcList[Half]{x, y}, MrgSort4Info{ElementLengths: [4]int{3, 2}, ValidBit: 3, RepeatTimes: 1})
	}).on("310p"),
	isa.RpSort16: inUB(values{x: proposals(3, 1, 4, 15, 5, 9, 2, 6, 0, 13, 8, 7, 12, 10, 14, 11),
		want: proposals(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)}, func(_ *Core, z, x, _ f32) { RpSort16(z, x, 1) }).on("310p"),
	isa.ProposalConcat: inUB(values{x: counting(0, 16), want: grid(16, 8, func(p, i int) int { return []int{old, old, p, old, old, old, old, old}[i] })},
		func(_ *Core, z, x, _ f16) { ProposalConcat(z, x, 1, 2) }).on("310p"),
	isa.ProposalExtract: inUB(values{x: counting(0, 128), want: grid(1, 16, func(_, p int) int { return 8*p + 5 })},
		func(_ *Core, z, x, _ f32) { ProposalExtract(z, x, 1, 5) }).on("310p"),
	isa.Gatherb: inUB(values{x: counting(0, 64), y: list{224, 192, 160, 128, 96, 64, 32, 0}, want: grid(8, 8, func(b, i int) int { return 56 - 8*b + i })},
		func(_ *Core, z, x, offsets u32) { Gatherb(z, x, offsets, 1, Stride(1, 8)) }),
	isa.Scatter: inUB(values{x: a, y: list{12, 0, 4}, want: list{old, -3, 1, old, 6}},
		func(_ *Core, z, x f32, offsets u32) { Scatter(z, x, offsets, 4, 3) }).on("310p"),
	isa.Gather: inUB(values{x: a, y: list{8, 0, 4}, want: list{1, 6, -3}},
		func(_ *Core, z, x f32, offsets u32) { Gather(z, x, offsets, 0, 3) }),
	isa.GatherMask: inUB(values{x: counting(0, 64), want: grid(1, 32, func(_, i int) int { return 2*i + 1 })},
		func(k *Core, z, x, _ f32) {
			const oddLanes = 2
			GatherMask(z, x, oddLanes, false, 0, GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1, Src0RepeatStride: 8})
			k.ResetMask()
		}),
	isa.Transpose: inUB(values{x: counting(100, 256), want: transposed}, func(_ *Core, z, x, _ f16) { Transpose(z, x) }),
	// The source's rows are listed last to first, which a plain Transpose would not heed.
	isa.TransDataTo5HD: inUB(values{x: counting(100, 256), want: grid(16, 16, func(r, c int) int { return 100 + 16*(15-c) + r })},
		func(_ *Core, z, x, _ f16) {
			var dst, src [16]f16
			for i := range 16 {
				dst[i], src[i] = z.At(16*i), x.At(16*(15-i))
			}
			TransDataTo5HD(dst, src, TransDataTo5HDParams{RepeatTimes: 1})
		}),
}
