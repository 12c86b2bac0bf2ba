package machine

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// floatOps gives the routine behind each instruction that has one. A scalar form is its two-source routine.
var floatOps = [isa.NumOps]struct {
	op num.Op
	ok bool
}{
	isa.Add: {num.Add, true}, isa.Sub: {num.Sub, true}, isa.Mul: {num.Mul, true}, isa.Div: {num.Div, true},
	isa.Max: {num.Max, true}, isa.Min: {num.Min, true},
	isa.Adds: {num.Add, true}, isa.Muls: {num.Mul, true}, isa.Maxs: {num.Max, true}, isa.Mins: {num.Min, true},
	isa.MulAddDst: {num.MulAddDst, true}, isa.Axpy: {num.MulAddDst, true}, isa.FusedMulAdd: {num.FusedMulAdd, true},
	isa.LeakyRelu: {num.LeakyRelu, true}, isa.Exp: {num.Exp, true}, isa.Ln: {num.Ln, true}, isa.Sqrt: {num.Sqrt, true},
	isa.Reciprocal: {num.Reciprocal, true}, isa.Rsqrt: {num.Rsqrt, true}, isa.Abs: {num.Abs, true}, isa.Relu: {num.Relu, true},
	isa.Copy: {num.Move, true}, isa.Duplicate: {num.Move, true},
}

var roundModes = [...]num.Round{isa.CastNone: num.Rint, isa.CastRint: num.Rint, isa.CastRound: num.Away,
	isa.CastFloor: num.Floor, isa.CastCeil: num.Ceil, isa.CastTrunc: num.Trunc, isa.CastOdd: num.Odd}

// walk returns a vector operand from one of its repeats on.
func (c *Core) walk(o *isa.Operand, repeat int) num.Operand {
	return num.Operand{Mem: c.bytes(o)[repeat*o.RepStride*isa.BlockBytes:],
		BlkStride: o.BlkStride * isa.BlockBytes, RepStride: o.RepStride * isa.BlockBytes}
}

// passes returns the instruction's passes. When every operand is contiguous, they are one long repeat.
func passes(in *isa.Instr) [2]isa.Pass {
	p, lanes := in.Passes(), in.Lanes()
	dense := func(o *isa.Operand) bool {
		return o.Buffer == nil || o.BlkStride == 1 && o.RepStride*isa.BlockBytes == lanes*o.Type.Size()
	}
	if in.Mask.Form != isa.MaskBitwise && p[0].Lanes == lanes && dense(&in.Dst) && dense(&in.Src0) && dense(&in.Src1) {
		return [2]isa.Pass{{Repeats: 1, Lanes: p[0].Repeats*lanes + p[1].Lanes}}
	}
	return p
}

func eachLane(in *isa.Instr, visit func(repeat, lane int)) {
	for _, p := range in.Passes() {
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			for lane := range p.Lanes {
				if in.Mask.On(lane) {
					visit(repeat, lane)
				}
			}
		}
	}
}

// lane returns the bytes of one element of a vector operand. For an operand that is absent, they are the scalar's.
func (c *Core) lane(in *isa.Instr, o *isa.Operand, repeat, lane int) []byte {
	if o.Buffer == nil {
		return in.Scalar[:]
	}
	return c.local[isa.UB].Bytes()[o.LaneAddr(repeat, lane):]
}

func (c *Core) elementwise(in *isa.Instr) (finite bool) {
	if in.Op == isa.Cast {
		return c.cast(in)
	}
	routine := floatOps[in.Op]
	if in.Dst.Type == tensor.Float16 && (routine.op == num.MulAddDst || routine.op == num.FusedMulAdd) {
		return c.halfMultiplyAdd(in)
	}
	if in.Op == isa.Or && in.Src0 == in.Src1 { // how chips without Copy move blocks
		routine = floatOps[isa.Copy]
	}
	widens := in.Src0.Buffer != nil && in.Src0.Type != in.Dst.Type
	if !routine.ok || widens || !in.Dst.Type.IsFloat() && routine.op != num.Move {
		finite = true
		eachLane(in, func(repeat, lane int) { finite = c.oneLane(in, repeat, lane) && finite })
		return finite
	}

	t, size := num.Type(in.Dst.Type), in.Dst.Type.Size()
	if in.Src1.Buffer == nil {
		num.FillBlocks(size, c.filled[:], 0, in.Scalar[:], 0, 1)
	}
	source := func(o *isa.Operand, repeat int) num.Operand {
		if o.Buffer == nil {
			return num.Operand{Mem: c.filled[:]}
		}
		return c.walk(o, repeat)
	}
	finite = true
	for _, p := range passes(in) {
		if p.Repeats > 0 && in.Mask.Form != isa.MaskBitwise {
			w := num.Walk{Repeats: p.Repeats, Lanes: p.Lanes}
			finite = num.Apply(routine.op, t, w, c.walk(&in.Dst, p.First), source(&in.Src0, p.First), source(&in.Src1, p.First)) && finite
			continue
		}
		// A bitwise mask: compute whole repeats aside, and keep the lanes that are on.
		for repeat := range p.Repeats {
			aside, w := num.Operand{Mem: c.aside[:], BlkStride: isa.BlockBytes}, num.Walk{Repeats: 1, Lanes: p.Lanes}
			num.Apply(num.Move, t, w, aside, c.walk(&in.Dst, repeat), num.Operand{})
			num.Apply(routine.op, t, w, aside, source(&in.Src0, repeat), source(&in.Src1, repeat))
			for lane := range p.Lanes {
				if result := c.aside[lane*size:][:size]; in.Mask.On(lane) {
					copy(c.lane(in, &in.Dst, repeat, lane), result)
					finite = finite && (routine.op == num.Move || num.AllFinite(t, result))
				}
			}
		}
	}
	return finite
}

// halfMultiplyAdd takes two steps, since the product is a half: it overflows, or saturates, before the sum can undo that.
func (c *Core) halfMultiplyAdd(in *isa.Instr) (finite bool) {
	const size = 2
	factor, addend := &in.Src1, &in.Dst
	if in.Op == isa.FusedMulAdd {
		factor, addend = addend, factor
	}
	num.FillBlocks(size, c.filled[:], 0, in.Scalar[:], 0, 1)
	aside := num.Operand{Mem: c.aside[:], BlkStride: isa.BlockBytes}
	finite = true
	for _, p := range in.Passes() {
		w := num.Walk{Repeats: 1, Lanes: p.Lanes}
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			by := num.Operand{Mem: c.filled[:]}
			if factor.Buffer != nil {
				by = c.walk(factor, repeat)
			}
			inRange := num.Apply(num.Mul, num.F16, w, aside, c.walk(&in.Src0, repeat), by)
			if inRange && in.Mask.Form != isa.MaskBitwise {
				finite = num.Apply(num.Add, num.F16, w, c.walk(&in.Dst, repeat), aside, c.walk(addend, repeat)) && finite
				continue
			}
			for lane := range p.Lanes {
				if product := c.aside[lane*size:]; in.Mask.On(lane) {
					c.storeFloat(num.F16, product, num.LoadFloat(num.F16, product))
					sum := num.LoadFloat(num.F16, product) + num.LoadFloat(num.F16, c.lane(in, addend, repeat, lane))
					finite = c.storeFloat(num.F16, c.lane(in, &in.Dst, repeat, lane), sum) && finite
				}
			}
		}
	}
	return finite
}

// oneLane computes the instructions that are too rare to have a routine over many lanes.
func (c *Core) oneLane(in *isa.Instr, repeat, lane int) (finite bool) {
	t, dst := num.Type(in.Dst.Type), c.lane(in, &in.Dst, repeat, lane)
	a, b := c.lane(in, &in.Src0, repeat, lane), c.lane(in, &in.Src1, repeat, lane)
	position := repeat*in.Lanes() + lane
	switch {
	case !t.IsFloat():
		addend := int64(position)
		if in.Op == isa.MulAddDst {
			addend = num.LoadInt(t, dst)
		}
		num.StoreInt(t, dst, c.integer(in.Op, t, num.LoadInt(t, a), num.LoadInt(t, b), addend))
		return true
	case in.Op == isa.CreateVecIndex:
		return c.storeFloat(t, dst, num.LoadFloat(t, a)+float64(position))
	}
	product := float32(num.LoadFloat(num.F16, a) * num.LoadFloat(num.F16, b)) // exact
	return c.storeFloat(t, dst, float64(float32(num.LoadFloat(t, dst))+product))
}

// integer computes one lane. addend is the lane's position for CreateVecIndex, and its old value for MulAddDst.
func (c *Core) integer(op isa.Op, t num.Type, a, b, addend int64) int64 {
	var result int64
	switch op {
	case isa.Add, isa.Adds:
		result = a + b
	case isa.Sub:
		result = a - b
	case isa.Mul, isa.Muls:
		result = a * b
	case isa.MulAddDst:
		result = addend + a*b
		if t == num.U32 && result < 0 {
			result = result&math.MaxUint32 | 1<<32 // past int64, so keep the low bits and stay above the range
		}
	case isa.Abs:
		result = max(a, -a)
	case isa.Max, isa.Maxs:
		return max(a, b)
	case isa.Min, isa.Mins:
		return min(a, b)
	case isa.Relu:
		return max(a, 0)
	case isa.And:
		return a & b
	case isa.Or:
		return a | b
	case isa.Not:
		return ^a
	case isa.ShiftLeft:
		belowSign := int64(num.MaxFinite(t)) // every bit of an unsigned type
		return a&^belowSign | a<<uint64(b)&belowSign
	case isa.ShiftRight:
		return a >> uint64(b)
	default:
		return a + addend
	}
	if highest := int64(num.MaxFinite(t)); !c.Chip.InfNaN {
		return max(-highest-1, min(highest, result))
	}
	return result
}

// scaledCast converts int32 to half by way of float32, where it multiplies by the instruction's scalar.
func (c *Core) scaledCast(in *isa.Instr) (finite bool) {
	scale := float32(num.LoadFloat(num.F16, in.Scalar[:]))
	finite = true
	eachLane(in, func(repeat, lane int) {
		scaled := float32(num.LoadInt(num.S32, c.lane(in, &in.Src0, repeat, lane))) * scale
		finite = c.storeFloat(num.F16, c.lane(in, &in.Dst, repeat, lane), float64(scaled)) && finite
	})
	return finite
}

func (c *Core) cast(in *isa.Instr) (finite bool) {
	if in.Src0.Type == tensor.Int32 && in.Dst.Type == tensor.Float16 && isa.Has(c.Chip, isa.DeqScale) {
		return c.scaledCast(in)
	}
	to, from, ub := num.Type(in.Dst.Type), num.Type(in.Src0.Type), c.local[isa.UB].Bytes()
	finite = true
	for _, p := range passes(in) {
		run := p.Lanes // the lanes that are adjacent on both sides
		if in.Mask.Form == isa.MaskBitwise {
			run = 1
		} else if in.Dst.BlkStride != 1 || in.Src0.BlkStride != 1 {
			run = in.Lanes() * isa.BlockBytes / isa.RepeatBytes
		}
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			for lane := 0; lane < p.Lanes; lane += run {
				if in.Mask.On(lane) {
					dst, src := ub[in.Dst.LaneAddr(repeat, lane):], ub[in.Src0.LaneAddr(repeat, lane):]
					finite = num.Cast(dst, to, src, from, min(run, p.Lanes-lane), roundModes[in.Round]) && finite
				}
			}
		}
	}
	return finite
}
