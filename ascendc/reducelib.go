package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// ReduceSum sets dst[0] to the sum of any number of elements. A [Repeat] may have more than 255 repeats. work needs one
// element for each repeat, rounded up to a block, and may be src. The call stalls the scalar unit until the vector unit
// has drained, unless a Repeat has more repeats than lanes.
//
// On A2 and A3 a count adds the repeats' sums in turn, and leaves work unused. Otherwise the whole repeats are summed as
// a tree and a count's tail is added last, for which the mask must be in normal mode.
func ReduceSum[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	runReduction(newReduction("ReduceSum", isa.WholeReduceSum, dst.v, work.v, false), src.v, e)
}

// ReduceMax sets dst[0] to the largest of any number of elements. A [Repeat] may have more than 255 repeats. work needs
// two elements for each repeat, rounded up to a block. The mask must be in normal mode, and is not restored.
//
// The call stalls the scalar unit until the vector unit has drained.
func ReduceMax[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	runReduction(newReduction("ReduceMax", isa.WholeReduceMax, dst.v, work.v, false), src.v, e)
}

// ReduceMin is [ReduceMax] for the smallest element.
func ReduceMin[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	runReduction(newReduction("ReduceMin", isa.WholeReduceMin, dst.v, work.v, false), src.v, e)
}

// ReduceMaxWithIndex is [ReduceMax] with Ascend C's calIndex: dst[1] gets the element's lowest index in src as integer
// bits, which for half end at 65535. work needs as much again for every further round.
//
// A single repeat is one vector instruction, which needs no work and sets no flag.
func ReduceMaxWithIndex[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	runReduction(newReduction("ReduceMax", isa.WholeReduceMax, dst.v, work.v, true), src.v, e)
}

// ReduceMinWithIndex is [ReduceMaxWithIndex] for the smallest element.
func ReduceMinWithIndex[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	runReduction(newReduction("ReduceMin", isa.WholeReduceMin, dst.v, work.v, true), src.v, e)
}

// A reduction goes in rounds. Each leaves one result for each of its repeats, until one is left.
type reduction struct {
	k         *Core
	call      string
	op        isa.Op
	dst, work view
	indexed   bool
	// A repeat has so many lanes, and its result is width elements: a sum, or a value and its lane.
	lanes, width int
}

func newReduction(call string, op isa.Op, dst, work view, indexed bool) reduction {
	r := reduction{k: dst.k, call: call, op: op, dst: dst, work: work, indexed: indexed, lanes: isa.RepeatBytes / dst.dtype.Size(), width: 2}
	if op == isa.WholeReduceSum {
		r.width = 1
	}
	return r
}

func runReduction[E Extent](r reduction, src view, e E) {
	switch e := any(e).(type) {
	case int:
		r.byCount(src, e)
	case Repeat:
		r.byRepeat(src, e)
	}
}

func (r reduction) byCount(src view, count int) {
	r.checkNotNegative(count)
	if count == 0 {
		return
	}
	if r.op == isa.WholeReduceSum && isa.Supports(r.k.Chip(), isa.ReduceSum, r.dst.dtype) {
		r.accumulate(src, count)
		return
	}
	r.k.needsNormalMask(r.call)
	r.k.restoreMask(r.k.core.Here())
	r.checkIndexFits(count)
	body := Repeat{Mask: min(count, r.lanes), Times: max(1, count/r.lanes)}
	r.reduce(src, body)
	done := body.Mask * body.Times
	if done < count || r.op == isa.WholeReduceSum {
		r.await(isa.V, isa.S)
	}
	if done < count {
		r.joinTail(src.at(done), count-done, done)
	}
}

func (r reduction) byRepeat(src view, all Repeat) {
	if r.k.core.Mask.Counter {
		r.k.fail(diag.Parameter, "call SetMaskNorm first", "%s takes no Repeat while the mask is in counter mode", r.call)
	}
	r.checkNotNegative(all.Times)
	switch {
	case all.Times == 0:
		r.k.warnOfNoTimes(r.call)
	case all.Mask == 0 && all.MaskBits == [2]uint64{} && !all.KeepMask:
		r.k.checkMask(r.call, &all, r.lanes)
	default:
		r.checkIndexFits((all.Times-1)*r.pitch(all) + 1)
		r.reduce(src, all)
	}
}

func (r reduction) checkNotNegative(n int) {
	if n < 0 {
		r.k.fail(diag.Parameter, "", "%s: the count is %d; it must not be negative", r.call, n)
	}
}

func (r reduction) checkIndexFits(elements int) {
	if r.indexed && r.dst.dtype.Size() == 2 && elements > 1<<16 {
		r.k.core.Report(diag.Finding{Kind: diag.FieldOverflow, Severity: diag.Warning, Site: r.k.core.Here(), Instruction: r.call,
			Message: r.call + ": an index of float16 has 16 bits, and wraps for the elements from 65536 on",
			Remedy:  "reduce at most 65536 elements a call"}, nil)
	}
}

// accumulate sums in the accumulator register.
func (r reduction) accumulate(src view, count int) {
	r.k.instr(isa.ReduceSum).Src0 = src.operand()
	r.k.runCount(count)
	sum := r.k.result(r.dst.dtype)
	r.onScalarUnit(func() { r.dst.set(sum) })
}

// joinTail reduces the elements from first on, and then that result with the one that dst holds.
func (r reduction) joinTail(tail view, count, first int) {
	value, index := r.result()
	r.reduce(tail, Repeat{Mask: count, Times: 1})
	r.await(isa.V, isa.S)
	tailValue, tailIndex := r.result()

	r.needsWork(1, r.room(1))
	r.work.set(value)
	r.work.at(1).set(tailValue)
	r.await(isa.S, isa.V)
	r.reduce(r.work, Repeat{Mask: 2, Times: 1})
	if r.indexed {
		r.onScalarUnit(func() {
			inTail := indexIn(r.dst).get()
			indexIn(r.dst).set(index.Add(inTail.Mul(tailIndex.Add(Int(first)).Sub(index))))
		})
	}
}

// result reads what dst holds.
func (r reduction) result() (value, index Scalar) {
	if r.indexed {
		index = indexIn(r.dst).get()
	}
	return r.dst.get(), index
}

// indexIn is the integer that follows a value.
func indexIn(pair view) view {
	if pair.dtype.Size() == 2 {
		return pair.at(1).as(tensor.Uint16)
	}
	return pair.at(1).as(tensor.Uint32)
}

func (r reduction) await(from, to isa.Pipe) { r.k.core.Handshake(from, to, r.call, r.k.core.Here()) }

// onScalarUnit runs the end of a reduction, which reads what the vector unit made and stores the result.
func (r reduction) onScalarUnit(finish func()) {
	r.await(isa.V, isa.S)
	finish()
	r.await(isa.S, isa.V)
	r.await(isa.S, isa.MTE3)
}

func (r reduction) reduce(src view, all Repeat) {
	switch {
	case !r.indexed:
		r.inPlace(src, all)
	case all.Times == 1:
		r.inPieces(r.dst, src, all)
	default:
		r.withIndex(src, all)
	}
}

// inPlace runs every round in the same part of work. Only the third round of a sum writes to dst itself.
func (r reduction) inPlace(src view, all Repeat) {
	r.needsWork(all.Times, r.room(all.Times))
	r.inPieces(r.work, src, all)
	for results := all.Times; results > 1; results = r.after(results) {
		if r.width == 1 && all.Times > r.lanes && r.after(results) == 1 {
			r.nextRound(r.dst, r.work, results)
			return
		}
		r.nextRound(r.work, r.work, results)
	}
	r.onScalarUnit(func() { r.dst.set(r.work.get()) })
}

// withIndex keeps every round's results, so that the scalar unit can follow the winning lane back to the source.
func (r reduction) withIndex(src view, all Repeat) {
	need := r.room(all.Times)
	for results := all.Times; results > 1; results = r.after(results) {
		need += r.room(r.after(results))
	}
	r.needsWork(all.Times, need)

	last, rounds := r.work, []view{r.work}
	r.inPieces(last, src, all)
	for results := all.Times; results > 1; results = r.after(results) {
		next := last.at(r.room(results))
		r.nextRound(next, last, results)
		rounds, last = append(rounds, next), next
	}

	r.onScalarUnit(func() {
		value, repeat := last.get(), Int(0)
		// A repeat that timing-only runs do not know is 0 here, which takes as long as any other.
		laneIn := func(round view) Scalar { return indexIn(round.at(r.width * int(repeat.integer))).get() }
		for i := len(rounds) - 1; i > 0; i-- {
			repeat = repeat.Mul(Int(r.lanes)).Add(laneIn(rounds[i])).Div(Int(r.width))
		}
		index := repeat.Mul(Int(r.pitch(all))).Add(laneIn(rounds[0]))
		r.dst.set(value)
		indexIn(r.dst).set(index)
	})
}

// pitch is the elements from one repeat of the source to the next.
func (r reduction) pitch(all Repeat) int {
	var steps isa.Operand
	all.Src0.apply(&steps, isa.RepeatBytes/isa.BlockBytes)
	return steps.RepStride * isa.BlockBytes / r.dst.dtype.Size()
}

// after is the number of results that a round makes of the previous round's.
func (r reduction) after(results int) int { return CeilDiv(results*r.width, r.lanes) }

// room is the elements that a round's results take, in whole blocks.
func (r reduction) room(results int) int {
	return AlignUp(results*r.width, isa.BlockBytes/r.dst.dtype.Size())
}

func (r reduction) needsWork(repeats, elements int) {
	if size := r.work.dtype.Size(); r.work.size() < elements {
		r.k.fail(diag.TmpTooSmall, "pass a larger work tensor", "%s over %d repeats needs %d B of work, and %q has %d B",
			r.call, repeats, elements*size, r.work.buffer.Name, r.work.size()*size)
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
	for done := 0; done < all.Times; done += isa.MaxRepeat {
		piece := all
		piece.Times, piece.Dst = min(all.Times-done, isa.MaxRepeat), Strides{}
		from := src.at(done * r.pitch(all))
		vector(r.op, dst.at(done*r.width), from, view{}).runRepeat(&piece)
	}
}

// evenLanes masks the values among the first lanes, and leaves out their indices.
func evenLanes(lanes int) [2]uint64 {
	const even uint64 = 0x5555_5555_5555_5555
	return [2]uint64{even >> max(0, 64-lanes), even >> min(64, 128-lanes)}
}
