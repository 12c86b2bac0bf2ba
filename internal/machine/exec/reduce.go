package exec

import (
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

func reduceEffects() map[isa.Op]effect {
	reduces := effect{compute: (*Unit).reduce}
	competes := effect{compute: (*Unit).reduceToExtreme}
	return map[isa.Op]effect{
		isa.WholeReduceSum: reduces, isa.WholeReduceMax: competes, isa.WholeReduceMin: competes,
		isa.BlockReduceSum: reduces, isa.BlockReduceMax: reduces, isa.BlockReduceMin: reduces,
		isa.PairReduceSum: reduces, isa.ReduceSum: reduces,
	}
}

// WritesEmptyGroups reports whether a reduction writes a result for a group of lanes that are all off.
func WritesEmptyGroups(c *chip.Chip, in *isa.Instr) bool {
	switch in.Op {
	case isa.BlockReduceSum, isa.BlockReduceMax, isa.BlockReduceMin, isa.PairReduceSum:
		return isa.Has(c, isa.EmptyGroupsWritten)
	}
	return false
}

// ReduceOp is the operation that a reduction folds with.
func ReduceOp(op isa.Op) num.Op {
	switch op {
	case isa.WholeReduceMax, isa.BlockReduceMax:
		return num.Max
	case isa.WholeReduceMin, isa.BlockReduceMin:
		return num.Min
	}
	return num.Add
}

func (u *Unit) reduce(in *isa.Instr) (finite bool) {
	op, t := ReduceOp(in.Op), num.Type(in.Src0.Type)
	groupLanes, _, unitBytes := in.Reduction()
	plain := u.hasReduceRoutine(in)
	finite = true
	for _, p := range in.Passes() {
		if stride := in.Dst.RepStride * unitBytes; plain && p.Repeats > 0 {
			w := num.Walk{Repeats: p.Repeats, Lanes: p.Lanes}
			finite = num.Reduce(op, t, w, groupLanes, u.Bytes(&in.Dst)[p.First*stride:], stride, u.walk(&in.Src0, p.First)) && finite
			continue
		}
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			finite = u.reduceRepeat(in, repeat, p.Lanes) && finite
		}
	}
	return finite
}

// hasReduceRoutine reports whether package num can do a reduction: one plain value per repeat or per block.
func (u *Unit) hasReduceRoutine(in *isa.Instr) bool {
	switch {
	case in.Mask.Form == isa.MaskBitwise, in.Op == isa.PairReduceSum, in.Op == isa.ReduceSum, WritesEmptyGroups(u.Chip, in):
		return false
	case in.Op == isa.WholeReduceMax, in.Op == isa.WholeReduceMin:
		return in.Order == isa.OrderOnlyValue
	}
	// A float16 sum that saturates half way up its tree can come back down, so it cannot be mended afterwards.
	return num.Type(in.Src0.Type) == num.F32 || !u.Saturates(num.F16)
}

// reduceRepeat handles every form of reduction, one lane at a time.
func (u *Unit) reduceRepeat(in *isa.Instr, repeat, lanes int) (finite bool) {
	op, t := ReduceOp(in.Op), num.Type(in.Src0.Type)
	var values [isa.RepeatBytes / 2]float64
	var on [len(values)]bool
	for lane := range in.Lanes() {
		values[lane] = neutral(op, t)
		on[lane] = lane < lanes && in.Mask.On(lane)
		if on[lane] {
			values[lane] = num.LoadFloat(t, u.Lane(in, &in.Src0, repeat, lane))
		}
	}

	groupLanes, resultBytes, unitBytes := in.Reduction()
	finite = true
	for first := 0; first < in.Lanes(); first += groupLanes {
		group := values[first:][:groupLanes]
		value, index := extreme(op, group, on[first:][:groupLanes])
		if index < 0 && !WritesEmptyGroups(u.Chip, in) {
			continue
		}
		if op == num.Add {
			value = u.treeSum(t, group)
		}
		if in.Op == isa.ReduceSum {
			if repeat > 0 {
				value += num.LoadFloat(t, in.Scalar[:])
			}
			return u.storeFloat(t, in.Scalar[:], value)
		}
		result := u.Bytes(&in.Dst)[repeat*in.Dst.RepStride*unitBytes+first/groupLanes*resultBytes:]
		if index < 0 {
			num.StoreFloat(t, result, value)
		} else {
			finite = u.storeReduced(in, result, value, index) && finite
		}
	}
	return finite
}

// neutral is what a lane that is off counts as.
func neutral(op num.Op, t num.Type) float64 {
	furthest := math.Inf(1)
	if t == num.F16 {
		furthest = num.MaxFinite(t)
	}
	return [...]float64{num.Max: -furthest, num.Min: furthest}[op]
}

// extreme returns the largest or smallest value and its lowest lane. The lane is -1 if none is on.
func extreme(op num.Op, values []float64, on []bool) (value float64, index int) {
	value, index = values[0], -1
	for lane, v := range values {
		switch {
		case !on[lane] || index >= 0 && math.IsNaN(value):
		case index < 0, math.IsNaN(v), op == num.Max && v > value, op == num.Min && v < value:
			value, index = v, lane
		case op == num.Max:
			value = max(value, v) // +0 is above -0
		case op == num.Min:
			value = min(value, v)
		}
	}
	return value, index
}

func (u *Unit) treeSum(t num.Type, values []float64) float64 {
	for n := len(values) / 2; n > 0; n /= 2 {
		for i := range n {
			u.storeFloat(t, u.aside[:], values[2*i]+values[2*i+1])
			values[i] = num.LoadFloat(t, u.aside[:])
		}
	}
	return values[0]
}

func (u *Unit) storeReduced(in *isa.Instr, result []byte, value float64, index int) (finite bool) {
	t, indexType := num.Type(in.Src0.Type), num.U32
	if t == num.F16 {
		indexType = num.U16
	}
	switch {
	case in.Op != isa.WholeReduceMax && in.Op != isa.WholeReduceMin, in.Order == isa.OrderOnlyValue:
	case in.Order == isa.OrderOnlyIndex:
		num.StoreInt(num.U32, result, int64(index))
		return true
	case in.Order == isa.OrderValueIndex:
		num.StoreInt(indexType, result[t.Size():], int64(index))
	default:
		num.StoreInt(indexType, result, int64(index))
		result = result[t.Size():]
	}
	return u.storeFloat(t, result, value)
}
