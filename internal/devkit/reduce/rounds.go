package reduce

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// reduce takes all the repeats to one result in dst.
func (r reduction) reduce(src devkit.View, all devkit.Repeat) {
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
func (r reduction) inPlace(src devkit.View, all devkit.Repeat) {
	r.needsWork(all.Times, r.room(all.Times))
	r.inPieces(r.work, src, all)
	for results := all.Times; results > 1; results = r.after(results) {
		if r.width == 1 && all.Times > r.lanes && r.after(results) == 1 {
			r.nextRound(r.dst, r.work, results)
			return
		}
		r.nextRound(r.work, r.work, results)
	}
	r.onScalarUnit(func() { r.dst.SetValue(r.work.GetValue()) })
}

// withIndex keeps every round's results, so that the scalar unit can follow the winning lane back to the source.
func (r reduction) withIndex(src devkit.View, all devkit.Repeat) {
	need := r.room(all.Times)
	for results := all.Times; results > 1; results = r.after(results) {
		need += r.room(r.after(results))
	}
	r.needsWork(all.Times, need)

	last, rounds := r.work, []devkit.View{r.work}
	r.inPieces(last, src, all)
	for results := all.Times; results > 1; results = r.after(results) {
		next := last.At(r.room(results))
		r.nextRound(next, last, results)
		rounds, last = append(rounds, next), next
	}

	r.onScalarUnit(func() {
		value, repeat := last.GetValue(), constant(0)
		// A repeat that timing-only runs do not know is 0 here, which takes as long as any other.
		laneIn := func(round devkit.View) devkit.Scalar {
			winner := int(repeat.Bits(tensor.Int64))
			return indexIn(round.At(r.width * winner)).GetValue()
		}
		for i := len(rounds) - 1; i > 0; i-- {
			repeat = repeat.Mul(constant(r.lanes)).Add(laneIn(rounds[i])).Div(constant(r.width))
		}
		index := repeat.Mul(constant(r.pitch(all))).Add(laneIn(rounds[0]))
		r.dst.SetValue(value)
		indexIn(r.dst).SetValue(index)
	})
}

// pitch is the elements from one repeat of the source to the next.
func (r reduction) pitch(all devkit.Repeat) int {
	return all.Src0RepeatBytes() / r.dst.DType().Size()
}

// after is the number of results that a round makes of the previous round's.
func (r reduction) after(results int) int { return devkit.CeilDiv(results*r.width, r.lanes) }

// room is the elements that a round's results take, in whole blocks.
func (r reduction) room(results int) int {
	return devkit.AlignUp(results*r.width, isa.BlockBytes/r.dst.DType().Size())
}

func (r reduction) needsWork(repeats, elements int) {
	size := r.work.DType().Size()
	if r.work.Size() < elements {
		r.core.Fail(diag.TmpTooSmall, "pass a larger work tensor",
			"%s over %d repeats needs %d B of work, and %q has %d B",
			r.call, repeats, elements*size, r.work.Buffer().Name, r.work.Size()*size)
	}
}

func (r reduction) nextRound(dst, src devkit.View, results int) {
	r.core.VectorBarrier(r.call)
	if r.width == 1 {
		devkit.Unary(r.op, dst, src, devkit.Count(results))
		return
	}
	whole, rest := results*r.width/r.lanes, results*r.width%r.lanes
	r.inPieces(dst, src, devkit.Repeat{MaskBits: evenLanes(r.lanes), Times: whole})
	if rest > 0 {
		r.inPieces(dst.At(whole*r.width), src.At(whole*r.lanes), devkit.Repeat{MaskBits: evenLanes(rest), Times: 1})
	}
}

// inPieces splits repeats that would overflow their field. Their results are adjacent.
func (r reduction) inPieces(dst, src devkit.View, all devkit.Repeat) {
	for done := 0; done < all.Times; done += isa.MaxRepeat {
		piece := all
		piece.Times, piece.Dst = min(all.Times-done, isa.MaxRepeat), devkit.Strides{}
		from := src.At(done * r.pitch(all))
		devkit.Unary(r.op, dst.At(done*r.width), from, devkit.Repeats(&piece))
	}
}

// evenLanes masks the values among the first lanes, and leaves out their indices.
func evenLanes(lanes int) [2]uint64 {
	const even uint64 = 0x5555_5555_5555_5555
	return [2]uint64{even >> max(0, 64-lanes), even >> min(64, 128-lanes)}
}
