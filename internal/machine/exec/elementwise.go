package exec

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A laneRule gives each lane of the result from the same lane of the sources. A scalar stands for a second source.
type laneRule struct {
	// floats are the routines for floats. Any after the first work on the result in place.
	floats []num.Op
	// integer is the rule for integers. old is what the destination held.
	integer func(a, b, old int64, t num.Type) int64
	// overflows says that its result may leave the type's range, where some chips clamp it and others wrap.
	overflows bool
}

func floats(ops ...num.Op) []num.Op { return ops }

func ofTwo(rule func(a, b int64) int64) func(int64, int64, int64, num.Type) int64 {
	return func(a, b, _ int64, _ num.Type) int64 { return rule(a, b) }
}

var (
	sum     = laneRule{floats(num.Add), ofTwo(func(a, b int64) int64 { return a + b }), true}
	product = laneRule{floats(num.Mul), ofTwo(func(a, b int64) int64 { return a * b }), true}
	larger  = laneRule{floats(num.Max), ofTwo(func(a, b int64) int64 { return max(a, b) }), false}
	smaller = laneRule{floats(num.Min), ofTwo(func(a, b int64) int64 { return min(a, b) }), false}
	// unchanged serves every type.
	unchanged = laneRule{floats: floats(num.Move)}
)

func elementwiseEffects() map[isa.Op]effect {
	all := map[isa.Op]effect{
		isa.Cast:           {compute: (*Unit).cast},
		isa.CreateVecIndex: {compute: (*Unit).createVecIndex},
		isa.MulAddRelu:     {compute: (*Unit).mulAddRelu},
	}
	for op, rule := range map[isa.Op]laneRule{
		isa.Add: sum, isa.Adds: sum,
		isa.Mul: product, isa.Muls: product,
		isa.Max: larger, isa.Maxs: larger,
		isa.Min: smaller, isa.Mins: smaller,
		isa.Duplicate: unchanged, isa.Copy: unchanged,

		isa.Sub:             {floats(num.Sub), ofTwo(func(a, b int64) int64 { return a - b }), true},
		isa.Abs:             {floats(num.Abs), ofTwo(func(a, _ int64) int64 { return max(a, -a) }), true},
		isa.Relu:            {floats(num.Relu), ofTwo(func(a, _ int64) int64 { return max(a, 0) }), false},
		isa.AddRelu:         {floats(num.Add, num.Relu), ofTwo(func(a, b int64) int64 { return max(a+b, 0) }), true},
		isa.SubRelu:         {floats(num.Sub, num.Relu), ofTwo(func(a, b int64) int64 { return max(a-b, 0) }), true},
		isa.MulAddDst:       {floats(num.MulAddDst), multiplyAdd, true},
		isa.Axpy:            {floats: floats(num.MulAddDst)},
		isa.FusedMulAdd:     {floats: floats(num.FusedMulAdd)},
		isa.Div:             {floats: floats(num.Div)},
		isa.LeakyRelu:       {floats: floats(num.LeakyRelu)},
		isa.Exp:             {floats: floats(num.Exp)},
		isa.Ln:              {floats: floats(num.Ln)},
		isa.Sqrt:            {floats: floats(num.Sqrt)},
		isa.Reciprocal:      {floats: floats(num.Reciprocal)},
		isa.Rsqrt:           {floats: floats(num.Rsqrt)},
		isa.And:             {integer: ofTwo(func(a, b int64) int64 { return a & b })},
		isa.Or:              {integer: ofTwo(func(a, b int64) int64 { return a | b })},
		isa.Not:             {integer: ofTwo(func(a, _ int64) int64 { return ^a })},
		isa.ShiftRight:      {integer: ofTwo(func(a, b int64) int64 { return a >> uint64(b) })},
		isa.ShiftRightRound: {integer: ofTwo(func(a, b int64) int64 { return (2*a>>uint64(b) + 1) >> 1 })},
		isa.ShiftLeft:       {integer: shiftLeft},
	} {
		all[op] = effect{compute: rule.apply}
	}
	all[isa.Copy] = effect{compute: unchanged.apply, moves: laneMoves}
	return all
}

func (u *Unit) mulAddRelu(in *isa.Instr) (finite bool) {
	step := *in
	step.Op = isa.FusedMulAdd
	laneRule{floats: floats(num.FusedMulAdd)}.apply(u, &step)
	step.Src0, step.Src1 = step.Dst, isa.Operand{}
	return u.runRoutines(floats(num.Relu), &step)
}

func multiplyAdd(a, b, old int64, t num.Type) int64 {
	result := old + a*b
	if t == num.U32 && result < 0 {
		return result&math.MaxUint32 | 1<<32 // past int64, so keep the low bits and stay above the range
	}
	return result
}

func shiftLeft(a, b, _ int64, t num.Type) int64 {
	belowSign := int64(num.MaxFinite(t)) // every bit of an unsigned type
	return a&^belowSign | a<<uint64(b)&belowSign
}

func laneMoves(_ *Unit, in *isa.Instr, move Mover) {
	in.EachLane(func(repeat, lane int) {
		move(in.Dst.LaneAddr(repeat, lane), in.Src0.LaneAddr(repeat, lane), in.Src0.Type.Size())
	})
}

func (r laneRule) apply(u *Unit, in *isa.Instr) (finite bool) {
	switch {
	case in.Op == isa.Or && in.Src0 == in.Src1: // how chips without Copy move blocks
		return u.runRoutines(unchanged.floats, in)
	case !in.Dst.Type.IsFloat() && r.integer != nil:
		t := num.Type(in.Dst.Type)
		in.EachLane(func(repeat, lane int) {
			u.storeInteger(&r, t, u.Lane(in, &in.Dst, repeat, lane), u.Lane(in, &in.Src0, repeat, lane), u.Lane(in, &in.Src1, repeat, lane))
		})
		return true
	case in.Src0.Buffer != nil && in.Src0.Type != in.Dst.Type:
		return u.wideningMultiplyAdd(in)
	case in.Dst.Type == tensor.Float16 && in.Op.Accumulates():
		return u.halfMultiplyAdd(in)
	}
	return u.runRoutines(r.floats, in)
}

func (u *Unit) storeInteger(r *laneRule, t num.Type, dst, a, b []byte) {
	result := r.integer(num.LoadInt(t, a), num.LoadInt(t, b), num.LoadInt(t, dst), t)
	if r.overflows {
		result = u.clamp(t, result)
	}
	num.StoreInt(t, dst, result)
}

// clamp keeps an integer within its type, on the chips that saturate.
func (u *Unit) clamp(t num.Type, v int64) int64 {
	if !u.Saturates(t) {
		return v
	}
	highest := int64(num.MaxFinite(t))
	return max(-highest-1, min(highest, v))
}

// runRoutines computes many lanes at a time.
func (u *Unit) runRoutines(routines []num.Op, in *isa.Instr) (finite bool) {
	t, size := num.Type(in.Dst.Type), in.Dst.Type.Size()
	if in.Src1.Buffer == nil {
		num.FillBlocks(size, u.filled[:], 0, in.Scalar[:], 0, 1)
	}
	run := func(w num.Walk, dst num.Operand, repeat int) bool {
		inRange := num.Apply(routines[0], t, w, dst, u.source(&in.Src0, repeat), u.source(&in.Src1, repeat))
		for _, next := range routines[1:] {
			inRange = num.Apply(next, t, w, dst, dst, num.Operand{})
		}
		return inRange
	}
	finite = true
	for _, p := range in.Joined() {
		if p.Repeats > 0 && in.Mask.Form != isa.MaskBitwise {
			finite = run(num.Walk{Repeats: p.Repeats, Lanes: p.Lanes}, u.walk(&in.Dst, p.First), p.First) && finite
			continue
		}
		// A bitwise mask: compute whole repeats aside, and keep the lanes that are on.
		aside, one := num.Operand{Mem: u.aside[:], BlkStride: isa.BlockBytes}, num.Walk{Repeats: 1, Lanes: p.Lanes}
		for repeat := range p.Repeats {
			num.Apply(num.Move, t, one, aside, u.walk(&in.Dst, repeat), num.Operand{})
			run(one, aside, repeat)
			for lane := range p.Lanes {
				if !in.Mask.On(lane) {
					continue
				}
				result := u.aside[lane*size:][:size]
				copy(u.Lane(in, &in.Dst, repeat, lane), result)
				finite = finite && (routines[0] == num.Move || num.AllFinite(t, result))
			}
		}
	}
	return finite
}

// source is walk, or for an operand that is absent the block that holds the scalar.
func (u *Unit) source(o *isa.Operand, repeat int) num.Operand {
	if o.Buffer == nil {
		return num.Operand{Mem: u.filled[:]}
	}
	return u.walk(o, repeat)
}

func (u *Unit) wideningMultiplyAdd(in *isa.Instr) (finite bool) {
	finite = true
	in.EachLane(func(repeat, lane int) {
		a, b := num.LoadFloat(num.F16, u.Lane(in, &in.Src0, repeat, lane)), num.LoadFloat(num.F16, u.Lane(in, &in.Src1, repeat, lane))
		dst, exactProduct := u.Lane(in, &in.Dst, repeat, lane), float32(a*b)
		finite = u.storeFloat(num.F32, dst, float64(float32(num.LoadFloat(num.F32, dst))+exactProduct)) && finite
	})
	return finite
}

func (u *Unit) createVecIndex(in *isa.Instr) (finite bool) {
	t := num.Type(in.Dst.Type)
	finite = true
	in.EachLane(func(repeat, lane int) {
		dst, position := u.Lane(in, &in.Dst, repeat, lane), repeat*in.Lanes()+lane
		if t.IsFloat() {
			finite = u.storeFloat(t, dst, num.LoadFloat(t, in.Scalar[:])+float64(position)) && finite
		} else {
			num.StoreInt(t, dst, num.LoadInt(t, in.Scalar[:])+int64(position))
		}
	})
	return finite
}

// walk returns a vector operand from one of its repeats on.
func (u *Unit) walk(o *isa.Operand, repeat int) num.Operand {
	return num.Operand{Mem: u.Bytes(o)[repeat*o.RepStride*isa.BlockBytes:],
		BlkStride: o.BlkStride * isa.BlockBytes, RepStride: o.RepStride * isa.BlockBytes}
}

// Lane returns the bytes of one element of a vector operand. For an operand that is absent, they are the scalar's.
func (u *Unit) Lane(in *isa.Instr, o *isa.Operand, repeat, lane int) []byte {
	if o.Buffer == nil {
		return in.Scalar[:]
	}
	return u.Local[isa.UB].Bytes()[o.LaneAddr(repeat, lane):]
}

// halfMultiplyAdd takes two steps, since the product is a half: it overflows, or saturates, before the sum can undo that.
func (u *Unit) halfMultiplyAdd(in *isa.Instr) (finite bool) {
	const size = 2
	factor, addend := &in.Src1, &in.Dst
	if in.Op == isa.FusedMulAdd {
		factor, addend = addend, factor
	}
	num.FillBlocks(size, u.filled[:], 0, in.Scalar[:], 0, 1)
	aside := num.Operand{Mem: u.aside[:], BlkStride: isa.BlockBytes}
	finite = true
	for _, p := range in.Passes() {
		w := num.Walk{Repeats: 1, Lanes: p.Lanes}
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			by := num.Operand{Mem: u.filled[:]}
			if factor.Buffer != nil {
				by = u.walk(factor, repeat)
			}
			inRange := num.Apply(num.Mul, num.F16, w, aside, u.walk(&in.Src0, repeat), by)
			if inRange && in.Mask.Form != isa.MaskBitwise {
				finite = num.Apply(num.Add, num.F16, w, u.walk(&in.Dst, repeat), aside, u.walk(addend, repeat)) && finite
				continue
			}
			for lane := range p.Lanes {
				if in.Mask.On(lane) {
					product := u.aside[lane*size:]
					u.storeFloat(num.F16, product, num.LoadFloat(num.F16, product))
					sum := num.LoadFloat(num.F16, product) + num.LoadFloat(num.F16, u.Lane(in, addend, repeat, lane))
					finite = u.storeFloat(num.F16, u.Lane(in, &in.Dst, repeat, lane), sum) && finite
				}
			}
		}
	}
	return finite
}
