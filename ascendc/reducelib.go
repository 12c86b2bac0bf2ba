package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// ReduceSum sets dst[0] to the sum of any number of elements. A [Repeat] may have more than 255 repeats. work needs one
// element for each repeat, rounded up to a block, and may be src.
//
// The sum is a tree throughout, except for a count on A2 and A3. There it adds the repeats' sums in turn, leaves work
// unused, and stalls the scalar unit until the vector unit has drained.
func ReduceSum[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	r := newReduction("ReduceSum", isa.WholeReduceSum, src.v, e)
	switch {
	case r.repeats == 0:
	case r.strided == nil && r.hasAccumulator():
		vec := r.k.instr(isa.ReduceSum)
		vec.Src0 = src.v.operand()
		r.k.runCount(r.count)
		sum := r.k.result(src.v.dtype)
		r.onScalarUnit(func() { dst.v.set(sum) })
	default:
		r.inPlace(dst.v, work.v)
	}
}

// ReduceMax sets dst[0] to the largest of any number of elements. A [Repeat] may have more than 255 repeats. work needs
// two elements for each repeat, rounded up to a block.
//
// A2 and A3 stall the scalar unit until the vector unit has drained. The other chips overwrite dst[1] too.
func ReduceMax[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	newReduction("ReduceMax", isa.WholeReduceMax, src.v, e).extreme(dst.v, work.v)
}

// ReduceMin is [ReduceMax] for the smallest element.
func ReduceMin[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	newReduction("ReduceMin", isa.WholeReduceMin, src.v, e).extreme(dst.v, work.v)
}

// ReduceMaxWithIndex is [ReduceMax] with Ascend C's calIndex: dst[1] gets the element's lowest index as integer bits,
// counted as if the repeats were contiguous. work needs as much again for every further round. On every chip, it
// stalls the scalar unit until the vector unit has drained.
func ReduceMaxWithIndex[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	newReduction("ReduceMax", isa.WholeReduceMax, src.v, e).withIndex(dst.v, work.v)
}

// ReduceMinWithIndex is [ReduceMaxWithIndex] for the smallest element.
func ReduceMinWithIndex[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	newReduction("ReduceMin", isa.WholeReduceMin, src.v, e).withIndex(dst.v, work.v)
}

// A reduction goes in rounds. Each leaves one result for each of its repeats, until one is left.
type reduction struct {
	k    *Core
	call string
	op   isa.Op
	src  view
	// The first round has this many repeats, over a count of elements unless it is strided.
	repeats, count int
	strided        *Repeat
	// A repeat has so many lanes, and its result is width elements: a sum, or a value and its lane.
	lanes, width int
}

func newReduction[E Extent](call string, op isa.Op, src view, e E) reduction {
	r := reduction{k: src.k, call: call, op: op, src: src, lanes: isa.RepeatBytes / src.dtype.Size(), width: 2}
	if op == isa.WholeReduceSum {
		r.width = 1
	}
	switch e := any(e).(type) {
	case int:
		r.count, r.repeats = e, CeilDiv(e, r.lanes)
	case Repeat:
		if r.k.core.Mask.Counter {
			r.k.fail(diag.Parameter, "pass a count, or call SetMaskNorm",
				"%s takes no Repeat while the mask is in counter mode", call)
		}
		r.strided, r.repeats = new(e), e.Times
	}
	if n := min(r.count, r.repeats); n < 0 {
		r.k.fail(diag.Parameter, "", "%s: the count is %d; it must not be negative", call, n)
	}
	return r
}

func (r reduction) hasAccumulator() bool { return isa.Supports(r.k.Chip(), isa.ReduceSum, r.src.dtype) }

// onScalarUnit runs the end of a reduction, which reads what the vector unit made and stores the result.
func (r reduction) onScalarUnit(finish func()) {
	c := r.k.core
	c.Handshake(isa.V, isa.S, r.call, c.Here())
	finish()
	c.Handshake(isa.S, isa.V, r.call, c.Here())
	c.Handshake(isa.S, isa.MTE3, r.call, c.Here())
}

func (r reduction) extreme(dst, work view) {
	switch {
	case r.repeats == 0:
	case r.hasAccumulator():
		r.needsWork(work, r.room(r.repeats))
		r.inPlace(work, work)
		r.onScalarUnit(func() { dst.set(work.get()) })
	default:
		r.inPlace(dst, work)
	}
}

// inPlace runs every round in the same part of work, but for the last, which writes to dst.
func (r reduction) inPlace(dst, work view) {
	if r.repeats == 1 {
		r.firstRound(dst)
		return
	}
	r.needsWork(work, r.room(r.repeats))
	r.firstRound(work)
	results := r.repeats
	for r.after(results) > 1 {
		r.nextRound(work, work, results)
		results = r.after(results)
	}
	r.nextRound(dst, work, results)
}

// withIndex keeps every round's results, so that the scalar unit can follow the winning lane back to the source.
func (r reduction) withIndex(dst, work view) {
	if r.repeats == 0 {
		return
	}
	need := r.room(r.repeats)
	for results := r.repeats; results > 1; results = r.after(results) {
		need += r.room(r.after(results))
	}
	r.needsWork(work, need)

	rounds := []view{work}
	r.firstRound(work)
	for results := r.repeats; results > 1; results = r.after(results) {
		next := work.at(r.room(results))
		r.nextRound(next, work, results)
		rounds, work = append(rounds, next), next
	}

	bits := tensor.Uint32
	if work.dtype.Size() == 2 {
		bits = tensor.Uint16
	}
	r.onScalarUnit(func() {
		value, index := work.get(), Int(0)
		for i := len(rounds) - 1; i >= 0; i-- {
			// An index that timing-only runs do not know is 0 here, which takes as long as any other.
			lane := rounds[i].as(bits).at(r.width*int(index.integer) + 1).get()
			if index = index.Mul(Int(r.lanes)).Add(lane); i > 0 {
				index = index.Div(Int(r.width))
			}
		}
		dst.set(value)
		dst.as(bits).at(1).set(index)
	})
}

// after is the number of results that a round makes of the previous round's.
func (r reduction) after(results int) int { return CeilDiv(results*r.width, r.lanes) }

// room is the elements that a round's results take, in whole blocks.
func (r reduction) room(results int) int {
	return AlignUp(results*r.width, isa.BlockBytes/r.src.dtype.Size())
}

func (r reduction) needsWork(work view, elements int) {
	if size := work.dtype.Size(); work.size() < elements {
		r.k.fail(diag.TmpTooSmall, "pass a larger work tensor", "%s over %d repeats needs %d B of work, and %q has %d B",
			r.call, r.repeats, elements*size, work.buffer.Name, work.size()*size)
	}
}

func (r reduction) firstRound(dst view) {
	if r.strided == nil {
		vector(r.op, dst, r.src, view{}).runCount(r.count)
	} else {
		r.inPieces(dst, r.src, *r.strided)
	}
}

func (r reduction) nextRound(dst, src view, results int) {
	r.k.core.PipeBarrier(isa.V, r.call, r.k.core.Here())
	if r.width == 1 {
		vector(r.op, dst, src, view{}).runCount(results)
		return
	}
	whole, rest := results*r.width/r.lanes, results*r.width%r.lanes
	r.inPieces(dst, src, Repeat{MaskBits: evenLanes(r.lanes), Times: whole})
	if rest > 0 {
		r.inPieces(dst.at(whole*r.width), src.at(whole*r.lanes), Repeat{MaskBits: evenLanes(rest), Times: 1})
	}
}

// inPieces splits repeats that would overflow their field. Their results are adjacent.
func (r reduction) inPieces(dst, src view, all Repeat) {
	var steps isa.Operand
	all.Src0.apply(&steps, isa.RepeatBytes/isa.BlockBytes)
	for done := 0; done < all.Times; done += isa.MaxRepeat {
		piece := all
		piece.Times, piece.Dst = min(all.Times-done, isa.MaxRepeat), Strides{}
		from := src.at(done * steps.RepStride * isa.BlockBytes / src.dtype.Size())
		vector(r.op, dst.at(done*r.width), from, view{}).runRepeat(&piece)
	}
}

// evenLanes masks the values among the first lanes, and leaves out their indices.
func evenLanes(lanes int) [2]uint64 {
	const even uint64 = 0x5555_5555_5555_5555
	return [2]uint64{even >> max(0, 64-lanes), even >> min(64, 128-lanes)}
}
