package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// elementwiseForm computes each lane of the destination from the same lane of the sources.
type elementwiseForm struct{}

// The instructions of [FormElementwise].
const (
	Add = Op(FormElementwise)*opsPerForm + iota
	Sub
	Mul
	Div
	Max
	Min
	And
	Or
	MulAddDst
	FusedMulAdd
	AddRelu
	SubRelu
	MulAddRelu
	AddReluCast
	SubReluCast
	MulCast
	AddDeqRelu
	Adds
	Muls
	Maxs
	Mins
	LeakyRelu
	Axpy
	ShiftLeft
	ShiftRight
	ShiftRightRound
	Exp
	Ln
	Sqrt
	Reciprocal
	Rsqrt
	Abs
	Relu
	Not
	Copy
	Duplicate
	CreateVecIndex
	Cast
)

func (elementwiseForm) rows() []row {
	multiplyAdd, transcendental := vectorCost{StartupPlain, 6, 6}, vectorCost{StartupSlow, 4, 2}
	converting := vectorCost{StartupSlow, 1, 1}
	return []row{
		{op: Add, name: "Add", effect: "sets dst to src0 + src1", sources: 2, cost: fullRate},
		{op: Sub, name: "Sub", effect: "sets dst to src0 - src1", sources: 2, cost: fullRate},
		{op: Mul, name: "Mul", effect: "sets dst to src0 * src1", sources: 2, cost: fullRate},
		{op: Div, name: "Div", effect: "sets dst to src0 / src1", sources: 2, cost: vectorCost{StartupSlow, 4, 4}},
		{op: Max, name: "Max", effect: "sets dst to the larger of src0 and src1, or NaN if either is", sources: 2, cost: fullRate},
		{op: Min, name: "Min", effect: "sets dst to the smaller of src0 and src1, or NaN if either is", sources: 2, cost: fullRate},
		{op: And, name: "And", effect: "sets dst to src0 & src1", sources: 2, cost: fullRate},
		{op: Or, name: "Or", effect: "sets dst to the bitwise or of src0 and src1", sources: 2, cost: fullRate},
		{op: MulAddDst, name: "MulAddDst", effect: "adds src0 * src1 to dst, which may be float32 for half sources", sources: 2, accumulates: true, ownCall: true, cost: multiplyAdd},
		{op: FusedMulAdd, name: "FusedMulAdd", effect: "sets dst to src0 * dst + src1", sources: 2, accumulates: true, cost: multiplyAdd},
		{op: AddRelu, name: "AddRelu", effect: "sets dst to the larger of src0 + src1 and 0", sources: 2, cost: fullRate},
		{op: SubRelu, name: "SubRelu", effect: "sets dst to the larger of src0 - src1 and 0", sources: 2, cost: fullRate},
		{op: MulAddRelu, name: "MulAddRelu", effect: "sets dst to the larger of src0 * dst + src1 and 0", sources: 2, accumulates: true, cost: multiplyAdd},
		{op: AddReluCast, name: "AddReluCast", effect: "is AddRelu into float16 from float32, or into int8 from 16 bits", sources: 2, ownCall: true, cost: converting},
		{op: SubReluCast, name: "SubReluCast", effect: "is SubRelu into float16 from float32, or into int8 from 16 bits", sources: 2, ownCall: true, cost: converting},
		{op: MulCast, name: "MulCast", effect: "is Mul into int8 or uint8", sources: 2, ownCall: true, cost: converting},
		{op: AddDeqRelu, name: "AddDeqRelu", effect: "is AddRelu, scaled into float16. A2 and A3 have it as a library sequence", sources: 2, ownCall: true, cost: converting},

		{op: Adds, name: "Adds", effect: "sets dst to src + scalar", sources: 1, scalar: true, cost: fullRate},
		{op: Muls, name: "Muls", effect: "sets dst to src * scalar. The scalar is rounded to the element type first", sources: 1, scalar: true, cost: fullRate},
		{op: Maxs, name: "Maxs", effect: "sets dst to the larger of src and scalar", sources: 1, scalar: true, cost: fullRate},
		{op: Mins, name: "Mins", effect: "sets dst to the smaller of src and scalar", sources: 1, scalar: true, cost: fullRate},
		{op: LeakyRelu, name: "LeakyRelu", effect: "sets dst to src * scalar where src is negative or -0, and to src elsewhere", sources: 1, scalar: true, cost: fullRate},
		{op: Axpy, name: "Axpy", effect: "adds src * scalar to dst, which may be float32 for a half source", sources: 1, scalar: true, accumulates: true, ownCall: true, cost: fullRate},
		{op: ShiftLeft, name: "ShiftLeft", effect: "sets dst to src << scalar, which is 0 to the bits of an element. A signed element keeps its sign bit", sources: 1, scalar: true, cost: fullRate},
		{op: ShiftRight, name: "ShiftRight", effect: "sets dst to src >> scalar, which is 0 to the bits of an element", sources: 1, scalar: true, cost: fullRate},
		{op: ShiftRightRound, name: "ShiftRightRound", effect: "is ShiftRight with roundEn, which adds the last bit that was shifted out", sources: 1, scalar: true, ownCall: true, cost: fullRate},

		{op: Exp, name: "Exp", effect: "sets dst to e to the power of src", sources: 1, cost: transcendental},
		{op: Ln, name: "Ln", effect: "sets dst to the natural logarithm of src", sources: 1, cost: transcendental},
		{op: Sqrt, name: "Sqrt", effect: "sets dst to the square root of src", sources: 1, cost: transcendental},
		{op: Reciprocal, name: "Reciprocal", effect: "sets dst to 1 / src, but only to 9 bits, in float32 too. Div is exact", sources: 1, cost: fullRate},
		{op: Rsqrt, name: "Rsqrt", effect: "sets dst to 1 / sqrt(src), but only to 9 bits, in float32 too", sources: 1, cost: fullRate},
		{op: Abs, name: "Abs", effect: "sets dst to the absolute value of src", sources: 1, cost: fullRate},
		{op: Relu, name: "Relu", effect: "sets dst to the larger of src and 0", sources: 1, cost: fullRate},
		{op: Not, name: "Not", effect: "sets dst to ^src", sources: 1, cost: fullRate},

		{op: Copy, name: "Copy", effect: "moves elements within UB, with repeat strides of up to 4095", sources: 1, ownCall: true, cost: fullRate},
		{op: Duplicate, name: "Duplicate", effect: "fills dst with a scalar", sources: 0, scalar: true, ownCall: true, cost: fullRate},
		{op: CreateVecIndex, name: "CreateVecIndex", effect: "sets dst to scalar + position", sources: 0, scalar: true, ownCall: true, cost: fullRate},
		{op: Cast, name: "Cast", effect: "converts src to the type of dst", sources: 1, ownCall: true, cost: converting},
	}
}

// RoundMode is how Cast rounds.
type RoundMode uint8

// The rounding modes.
const (
	CastNone  RoundMode = iota // as CastRint where the conversion is inexact
	CastRint                   // to nearest, ties to even
	CastRound                  // to nearest, ties away from zero
	CastFloor
	CastCeil
	CastTrunc
	CastOdd // truncates, then sets the last bit if inexact
)

func (m RoundMode) String() string {
	return name(m, "CAST_NONE", "CAST_RINT", "CAST_ROUND", "CAST_FLOOR", "CAST_CEIL", "CAST_TRUNC", "CAST_ODD")
}

func (elementwiseForm) validate(v validator) *diag.Finding {
	if !v.vectorOperands(8) {
		return v.finding
	}
	v.conversion()
	v.destinationMoves()
	repeatStrideBits := uint(8)
	if v.in.Op == Copy {
		repeatStrideBits = 12
	}
	v.strides(v.blockStrideBits(), repeatStrideBits)
	v.inUB(BlockBytes)
	return v.finding
}

func (v *validator) conversion() {
	in := v.in
	to, from, mode := in.Dst.Type, in.Src0.Type, in.Round
	switch {
	case in.Op == Cast:
		if !SupportsCast(v.chip, to, from, mode) {
			v.lacksCast(to, from, mode)
		}
		if (to == tensor.Int4 || from == tensor.Int4) && !in.Mask.takesPairs() {
			v.fail(diag.Parameter, "make the count or mask even, and the mask's bits equal in pairs",
				"Cast takes int4 in whole bytes, and this call has half of one")
		}
	case in.Op.Narrows():
		v.narrowing()
	case in.Src0.Buffer == nil || to == from:
	case to != tensor.Float32 || from != tensor.Float16:
		v.fail(diag.Parameter, "", "%s cannot add %s to %s", in.Op, from, to)
	case in.Op == MulAddDst:
		v.needs(WideningMulAddDst)
	}
}

// Narrows reports whether an instruction with two sources rounds its result to a type of half their width.
func (op Op) Narrows() bool { return op >= AddReluCast && op <= AddDeqRelu }

func (v *validator) narrowing() {
	in, want := v.in, tensor.Int8
	switch {
	case in.Src0.Type.Size() == 4:
		want = tensor.Float16
	case in.Op == MulCast && in.Dst.Type == tensor.Uint8:
		return
	}
	if in.Dst.Type != want {
		v.fail(diag.Parameter, "", "%s takes %s to %s, not to %s", in.Op, in.Src0.Type, want, in.Dst.Type)
	}
}

func (v *validator) lacksCast(to, from tensor.DType, mode RoundMode) {
	if v.finding != nil {
		return
	}
	v.lacks(fmt.Sprintf("Cast from %s to %s with %s", from, to, mode),
		func(c *chip.Chip) bool { return SupportsCast(c, to, from, mode) })
	var modes []RoundMode
	for m := range CastOdd + 1 {
		if SupportsCast(v.chip, to, from, m) {
			modes = append(modes, m)
		}
	}
	if len(modes) > 0 {
		v.finding.Remedy = fmt.Sprintf("here that conversion takes %v", modes)
	}
}

func (elementwiseForm) footprint(f footprint) []Access {
	passes := f.in.Passes()
	f.maskedSources(&passes)
	if f.in.Op.Accumulates() {
		f.masked(&f.in.Dst, Read, &passes)
	}
	f.masked(&f.in.Dst, Write, &passes)
	return f.list
}

func (elementwiseForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (elementwiseForm) sizes(in *Instr) string { return in.maskedSizes() }
