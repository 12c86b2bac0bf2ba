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
	// integer is the rule for the lanes of a repeat of integers.
	integer func(t num.Type, result, a, b []int64)
	// overflows says that its result may leave the type's range, where some chips clamp it and others wrap.
	overflows bool
}

func floats(ops ...num.Op) []num.Op { return ops }

func ofTwo(rule func(a, b int64) int64) func(num.Type, []int64, []int64, []int64) {
	return func(_ num.Type, result, a, b []int64) {
		a, b = a[:len(result)], b[:len(result)]
		for i := range result {
			result[i] = rule(a[i], b[i])
		}
	}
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

// multiplyAdd finds the destination's old values in result.
func multiplyAdd(t num.Type, result, a, b []int64) {
	for i := range result {
		if result[i] += a[i] * b[i]; t == num.U32 && result[i] < 0 {
			result[i] = result[i]&math.MaxUint32 | 1<<32 // past int64, so keep the low bits and stay above the range
		}
	}
}

func shiftLeft(t num.Type, result, a, b []int64) {
	belowSign := int64(num.MaxFinite(t)) // every bit of an unsigned type
	for i := range result {
		result[i] = a[i]&^belowSign | a[i]<<uint64(b[i])&belowSign
	}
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
		return r.applyToIntegers(u, in)
	case in.Src0.Buffer != nil && in.Src0.Type != in.Dst.Type:
		return u.wideningMultiplyAdd(in)
	case in.Dst.Type == tensor.Float16 && in.Op.Accumulates():
		return u.halfMultiplyAdd(in)
	}
	return u.runRoutines(r.floats, in)
}

func (r laneRule) applyToIntegers(u *Unit, in *isa.Instr) bool {
	t := num.Type(in.Dst.Type)
	return u.eachRepeat(in, func(rep *repeat) bool {
		result, a, b := u.ints[0][:rep.lanes], u.ints[1][:rep.lanes], u.ints[2][:rep.lanes]
		num.LoadInts(t, a, rep.src0)
		if in.Src1.Buffer != nil || rep.index == 0 {
			num.LoadInts(t, b, rep.src1)
		}
		if in.Op.Accumulates() {
			num.LoadInts(t, result, rep.dst)
		}
		if r.integer(t, result, a, b); r.overflows {
			u.clamp(t, result)
		}
		num.StoreInts(t, rep.dst, result)
		return true
	})
}

// clamp keeps integers within their type, on the chips that saturate.
func (u *Unit) clamp(t num.Type, values []int64) {
	if !u.Saturates(t) {
		return
	}
	highest := int64(num.MaxFinite(t))
	for i, v := range values {
		values[i] = max(-highest-1, min(highest, v))
	}
}

// runRoutines computes many lanes at a time.
func (u *Unit) runRoutines(routines []num.Op, in *isa.Instr) (finite bool) {
	if in.Mask.Form == isa.MaskBitwise {
		return u.runRoutinesByBits(routines, in)
	}
	t := num.Type(in.Dst.Type)
	if in.Src1.Buffer == nil {
		num.FillBlocks(t.Size(), u.filled[:], 0, in.Scalar[:], 0, 1)
	}
	finite = true
	for _, p := range in.Joined() {
		if p.Repeats == 0 {
			continue
		}
		w, dst := num.Walk{Repeats: p.Repeats, Lanes: p.Lanes}, u.walk(&in.Dst, p.First)
		inRange := num.Apply(routines[0], t, w, dst, u.source(&in.Src0, p.First), u.source(&in.Src1, p.First))
		for _, next := range routines[1:] {
			inRange = num.Apply(next, t, w, dst, dst, num.Operand{})
		}
		finite = finite && inRange
	}
	return finite
}

func (u *Unit) runRoutinesByBits(routines []num.Op, in *isa.Instr) (finite bool) {
	t := num.Type(in.Dst.Type)
	return u.eachRepeat(in, func(r *repeat) bool {
		inRange := r.apply(routines[0], t, r.dst, r.src0, r.src1)
		for _, next := range routines[1:] {
			inRange = r.apply(next, t, r.dst, r.dst, nil)
		}
		if inRange {
			return true
		}
		r.blend(t.Size(), r.dst, r.dst, u.zero[:]) // only the lanes that are on count
		return num.AllFinite(t, r.dst[:t.Bytes(r.lanes)])
	})
}

// source is walk, or for an operand that is absent the block that holds the scalar.
func (u *Unit) source(o *isa.Operand, repeat int) num.Operand {
	if o.Buffer == nil {
		return num.Operand{Mem: u.filled[:]}
	}
	return u.walk(o, repeat)
}

func (u *Unit) wideningMultiplyAdd(in *isa.Instr) (finite bool) {
	return u.eachRepeat(in, func(r *repeat) bool {
		a, b := u.wide[0][:], u.wide[1][:]
		num.Cast(a, num.F32, r.src0, num.F16, r.lanes, num.Rint)
		num.Cast(b, num.F32, r.src1, num.F16, r.lanes, num.Rint)
		return u.settle(num.F32, r, r.apply(num.MulAddDst, num.F32, r.dst, a, b))
	})
}

func (u *Unit) createVecIndex(in *isa.Instr) (finite bool) {
	t := num.Type(in.Dst.Type)
	return u.eachRepeat(in, func(r *repeat) bool {
		first := r.index * in.Lanes()
		if t.IsFloat() {
			return u.settle(t, r, num.CountUp(t, r.dst, num.LoadFloat(t, in.Scalar[:]), first, r.lanes))
		}
		values, start := u.ints[0][:r.lanes], num.LoadInt(t, in.Scalar[:])
		for lane := range values {
			values[lane] = start + int64(first+lane)
		}
		num.StoreInts(t, r.dst, values)
		return true
	})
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
