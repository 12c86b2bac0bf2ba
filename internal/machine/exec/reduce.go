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
	finite = true
	if !u.hasReduceRoutine(in) {
		u.eachSource(in, func(r *repeat) {
			finite = (u.reduceIfFinite(in, r) || u.reduceRepeat(in, r.index, r.lanes)) && finite
		})
		return finite
	}
	op, t := ReduceOp(in.Op), num.Type(in.Src0.Type)
	groupLanes, _, unitBytes := in.Reduction()
	on := u.bitsOf(&in.Mask)
	for _, p := range in.Passes() {
		if w, stride := (num.Walk{Repeats: p.Repeats, Lanes: p.Lanes}), in.Dst.RepStride*unitBytes; p.Repeats > 0 {
			finite = num.Reduce(op, t, w, on, groupLanes, u.Bytes(&in.Dst)[p.First*stride:], stride, u.walk(&in.Src0, p.First)) && finite
		}
	}
	return finite
}

// reduceIfFinite does a repeat with the routines of package num, unless a result is not finite, or a group has no
// lane on. A finite result shows that nothing has saturated on the way to it.
func (u *Unit) reduceIfFinite(in *isa.Instr, r *repeat) (done bool) {
	op, t := ReduceOp(in.Op), num.Type(in.Src0.Type)
	groupLanes, _, unitBytes := in.Reduction()
	whole, src, results := groupLanes*t.Size() == isa.RepeatBytes, r.src0, u.old[:]
	if !whole && (r.hasEmptyGroup(groupLanes) || r.lanes < in.Lanes() && WritesEmptyGroups(u.Chip, in)) {
		return false
	}
	if r.on != nil && op != num.Add {
		num.StoreFloat(t, u.filled[:], [...]float64{num.Max: math.Inf(-1), num.Min: math.Inf(1)}[op])
		num.FillBlocks(t.Size(), u.dst[:], isa.BlockBytes, u.filled[:], 0, isa.RepeatBytes/isa.BlockBytes)
		r.blend(t.Size(), src, src, u.dst[:])
	}
	if in.Op == isa.PairReduceSum {
		done = num.AddPairs(t, results, src, r.lanes)
	} else {
		done = num.Reduce(op, t, num.Walk{Repeats: 1, Lanes: r.lanes}, nil, groupLanes, results, 0, num.Operand{Mem: src, BlkStride: isa.BlockBytes})
	}
	switch {
	case !done:
		return false
	case in.Op == isa.ReduceSum:
		before := in.Scalar
		if done = u.addToScalar(in, r.index, num.LoadFloat(t, results)); !done {
			in.Scalar = before
		}
		return done
	}
	dst := u.Bytes(&in.Dst)[r.index*in.Dst.RepStride*unitBytes:]
	if whole && op != num.Add {
		return u.storeReduced(in, dst, num.LoadFloat(t, results), num.IndexOf(t, src, results, r.lanes))
	}
	copy(dst, results[:(r.lanes+groupLanes-1)/groupLanes*t.Size()])
	return true
}

func (r *repeat) hasEmptyGroup(groupLanes int) bool {
	for first := 0; r.on != nil && first < r.lanes; first += groupLanes {
		if !num.AnyBit(r.on, first, first+groupLanes) {
			return true
		}
	}
	return false
}

// addToScalar is how ReduceSum takes the sums of its repeats in turn.
func (u *Unit) addToScalar(in *isa.Instr, repeat int, sum float64) (finite bool) {
	t := num.Type(in.Src0.Type)
	if repeat > 0 {
		sum += num.LoadFloat(t, in.Scalar[:])
	}
	return u.storeFloat(t, in.Scalar[:], sum)
}

// hasReduceRoutine reports whether package num can do a whole reduction: one plain value per repeat or per block.
func (u *Unit) hasReduceRoutine(in *isa.Instr) bool {
	switch {
	case in.Op == isa.PairReduceSum, in.Op == isa.ReduceSum, WritesEmptyGroups(u.Chip, in):
		return false
	case in.Mask.Form == isa.MaskBitwise && u.Saturates(num.Type(in.Src0.Type)):
		return false // these saturate as they go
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
			return u.addToScalar(in, repeat, value)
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
