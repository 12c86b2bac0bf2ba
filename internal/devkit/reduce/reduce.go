// Package reduce is ReduceSum, ReduceMax and ReduceMin, which take any number of elements to one.
//
// A reduction goes in rounds. Each leaves one result for each of its repeats in the work tensor, until one is left.
// The scalar unit then stores that, after following the winning lanes back to the source if an index is wanted.
package reduce

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Sum is ReduceSum: it sets dst[0] to the sum of any number of elements.
func Sum(dst, src, work devkit.View, e devkit.Extent) {
	r := reduction{call: "ReduceSum", op: isa.WholeReduceSum, dst: dst, work: work, width: 1}
	r.run(src, e)
}

// SumUnderMask is [Sum] by count with isSetMask off. A chip with an accumulator then sums what the core's mask picks,
// and leaves the mask alone. The others go by the count.
func SumUnderMask(dst, src, work devkit.View, count int) {
	r := reduction{core: dst.Core(), call: "ReduceSum"}
	if !isa.Supports(r.core.Chip(), isa.ReduceSum, dst.DType()) {
		Sum(dst, src, work, devkit.Count(count))
		return
	}
	sum := r.core.AccumulateUnderMask(src)
	r.onScalarUnit(func() { dst.SetValue(sum) })
}

// Max is ReduceMax: it sets dst[0] to the largest element, and with indexed dst[1] to its index.
func Max(dst, src, work devkit.View, indexed bool, e devkit.Extent) {
	r := reduction{call: "ReduceMax", op: isa.WholeReduceMax, dst: dst, work: work, width: 2, indexed: indexed}
	r.run(src, e)
}

// Min is [Max] for the smallest element.
func Min(dst, src, work devkit.View, indexed bool, e devkit.Extent) {
	r := reduction{call: "ReduceMin", op: isa.WholeReduceMin, dst: dst, work: work, width: 2, indexed: indexed}
	r.run(src, e)
}

// A reduction is one call.
type reduction struct {
	core      *devkit.Core
	call      string
	op        isa.Op
	dst, work devkit.View
	indexed   bool
	// A repeat has so many lanes, and its result is width elements: a sum, or a value and its lane.
	lanes, width int
}

func (r reduction) run(src devkit.View, e devkit.Extent) {
	r.core = r.dst.Core()
	r.lanes = isa.RepeatBytes / r.dst.DType().Size()
	count, repeat := e.Parts()
	if repeat == nil {
		r.byCount(src, count)
	} else {
		r.byRepeat(src, *repeat)
	}
}

func (r reduction) byCount(src devkit.View, count int) {
	r.checkNotNegative(count)
	if count == 0 {
		return
	}
	if r.op == isa.WholeReduceSum && isa.Supports(r.core.Chip(), isa.ReduceSum, r.dst.DType()) {
		r.accumulate(src, count)
		return
	}
	r.core.NeedsNormalMask(r.call)
	r.core.RestoreMask(r.core.Here())
	r.checkIndexFits(count)
	body := devkit.Repeat{Mask: min(count, r.lanes), Times: max(1, count/r.lanes)}
	r.reduce(src, body)
	done := body.Mask * body.Times
	if done < count || r.op == isa.WholeReduceSum {
		r.await(isa.V, isa.S)
	}
	if done < count {
		r.joinTail(src.At(done), count-done, done)
	}
}

func (r reduction) byRepeat(src devkit.View, all devkit.Repeat) {
	if r.core.InCounterMode() {
		r.core.Fail(diag.Parameter, "call SetMaskNorm first",
			"%s takes no Repeat while the mask is in counter mode", r.call)
	}
	r.checkNotNegative(all.Times)
	switch {
	case all.Times == 0:
		r.core.WarnOfNoTimes(r.call)
	case all.Mask == 0 && all.MaskBits == [2]uint64{} && !all.KeepMask:
		r.core.CheckMask(r.call, &all, r.lanes)
	default:
		r.checkIndexFits((all.Times-1)*r.pitch(all) + 1)
		r.reduce(src, all)
	}
}

func (r reduction) checkNotNegative(n int) {
	if n < 0 {
		r.core.Fail(diag.Parameter, "", "%s: the count is %d; it must not be negative", r.call, n)
	}
}

func (r reduction) checkIndexFits(elements int) {
	if r.indexed && r.dst.DType().Size() == 2 && elements > 1<<16 {
		r.core.Machine().Report(diag.Finding{
			Kind:        diag.FieldOverflow,
			Severity:    diag.Warning,
			Site:        r.core.Here(),
			Instruction: r.call,
			Message:     r.call + ": an index of float16 has 16 bits, and wraps for the elements from 65536 on",
			Remedy:      "reduce at most 65536 elements a call",
		}, nil)
	}
}

// accumulate sums in the accumulator register.
func (r reduction) accumulate(src devkit.View, count int) {
	sum := r.core.Accumulate(src, count)
	r.onScalarUnit(func() { r.dst.SetValue(sum) })
}

// joinTail reduces the elements from first on, and then that result with the one that dst holds.
func (r reduction) joinTail(tail devkit.View, count, first int) {
	value, index := r.result()
	r.reduce(tail, devkit.Repeat{Mask: count, Times: 1})
	r.await(isa.V, isa.S)
	tailValue, tailIndex := r.result()

	r.needsWork(1, r.room(1))
	r.work.SetValue(value)
	r.work.At(1).SetValue(tailValue)
	r.await(isa.S, isa.V)
	r.reduce(r.work, devkit.Repeat{Mask: 2, Times: 1})
	if r.indexed {
		r.onScalarUnit(func() {
			inTail := indexIn(r.dst).GetValue()
			// inTail is 0 or 1. Choosing by arithmetic needs no branch on a value.
			distance := tailIndex.Add(constant(first)).Sub(index)
			indexIn(r.dst).SetValue(index.Add(inTail.Mul(distance)))
		})
	}
}

// result reads what dst holds.
func (r reduction) result() (value, index devkit.Scalar) {
	if r.indexed {
		index = indexIn(r.dst).GetValue()
	}
	return r.dst.GetValue(), index
}

// indexIn is the integer that follows a value.
func indexIn(pair devkit.View) devkit.View {
	if pair.DType().Size() == 2 {
		return pair.At(1).As(tensor.Uint16)
	}
	return pair.At(1).As(tensor.Uint32)
}

func (r reduction) await(from, to isa.Pipe) { r.core.Handshake(from, to, r.call) }

// onScalarUnit runs the end of a reduction, which reads what the vector unit made and stores the result.
func (r reduction) onScalarUnit(finish func()) {
	r.await(isa.V, isa.S)
	finish()
	r.await(isa.S, isa.V)
	r.await(isa.S, isa.MTE3)
}

func constant(n int) devkit.Scalar { return devkit.Int(int64(n)) }
