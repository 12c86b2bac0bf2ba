package check

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
)

func worksByLane(form isa.Form) bool {
	return form == isa.FormElementwise || form == isa.FormCompare || form == isa.FormSelect || form == isa.FormReduce
}

// A laneSet has a bit for each lane of one repeat.
type laneSet [2]uint64

func (l *laneSet) has(lane int) bool { return l[lane/64]>>(lane%64)&1 == 1 }
func (l *laneSet) drop(lane int)     { l[lane/64] &^= 1 << (lane % 64) }

// hasAny is for a group of lanes: a power of two of them, from a multiple of that on.
func (l *laneSet) hasAny(first, lanes int) bool {
	return l[first/64]>>(first%64)&(1<<lanes-1) != 0 || lanes > 64 && l[1] != 0
}

// eachRun visits the runs of lanes in the set. None crosses a multiple of 64.
func (l laneSet) eachRun(visit func(from, to int)) {
	for half, word := range l {
		for word != 0 {
			from := bits.TrailingZeros64(word)
			length := bits.TrailingZeros64(^(word >> from))
			word &^= (1<<length - 1) << from
			visit(64*half+from, 64*half+from+length)
		}
	}
}

func (l laneSet) each(visit func(lane int)) {
	l.eachRun(func(from, to int) {
		for lane := from; lane < to; lane++ {
			visit(lane)
		}
	})
}

// markedLanes returns the lanes of one repeat of an operand that are on and marked.
func (s *spreader) markedLanes(o *isa.Operand, repeat, lanes int) (set laneSet, origin shadow.Origin) {
	if o.Buffer == nil {
		return set, 0
	}
	plane, first := s.plane(o), o.LaneAddr(repeat, 0)
	if !plane.Near(first, o.LaneAddr(repeat, lanes-1)+1) {
		return set, 0
	}
	shift := bits.TrailingZeros(uint(o.Type.Bytes(8))) // from bits to lanes
	for lane, addr := 0, first; lane < lanes; lane, addr = lane+8*isa.BlockBytes>>shift, addr+o.BlkStride*isa.BlockBytes {
		marks, n := plane.Block(addr)
		for rest := uint64(marks); rest != 0; {
			start := bits.TrailingZeros64(rest)
			length := bits.TrailingZeros64(^(rest >> start))
			rest &^= (1<<length - 1) << start
			if from, to := lane+8*start>>shift, min(lanes, lane+(8*(start+length)-1)>>shift+1); from < to {
				set[from/64] |= (1<<(to-from) - 1) << (from % 64)
				origin = n
			}
		}
	}
	if m := &s.in.Mask; m.Form == isa.MaskBitwise {
		set[0], set[1] = set[0]&m.Bits[0], set[1]&m.Bits[1]
	}
	return set, origin
}

// lanes follows the instructions that work lane by lane.
func (s *spreader) lanes() {
	in := s.in
	sources := [...]*isa.Operand{&in.Src0, &in.Src1, {}}
	if in.Op.Accumulates() {
		sources[2] = &in.Dst
	}
	for _, o := range sources {
		if o.Buffer == nil {
			continue
		}
		for _, p := range in.Passes() {
			for repeat := p.First + s.cleanRepeats(o, p); repeat < p.First+p.Repeats; repeat++ {
				if set, n := s.markedLanes(o, repeat, p.Lanes); set != (laneSet{}) {
					s.markResults(o, repeat, p.Lanes, set, n)
				}
			}
		}
	}
	if in.Op == isa.Select && in.Src2.Buffer != nil {
		in.EachLane(func(repeat, lane int) {
			addr := in.Src2.Addr + in.SelectBit(repeat, lane)/8
			if marks, n := s.plane(&in.Src2).Block(addr); marks>>(addr%isa.BlockBytes)&1 == 1 {
				s.add(isa.Span(in.Dst.LaneAddr(repeat, lane), in.Dst.Type.Size()), n)
			}
		})
	}
}

// cleanRepeats counts those of a pass that end before an operand's first mark. Often only the last rows have any.
func (s *spreader) cleanRepeats(o *isa.Operand, p isa.Pass) int {
	if p.Repeats < 2 || o.RepStride == 0 {
		return 0
	}
	stride, last := o.RepStride*isa.BlockBytes, o.LaneAddr(p.First, p.Lanes-1)
	until := s.plane(o).CleanUntil(o.LaneAddr(p.First, 0), last+(p.Repeats-1)*stride+1)
	return max(0, until-last+stride-1) / stride
}

// markResults passes on the marked lanes of one repeat of a source.
func (s *spreader) markResults(o *isa.Operand, repeat, lanes int, set laneSet, n shadow.Origin) {
	in := s.in
	switch form := in.Op.Form(); {
	case form == isa.FormReduce:
		s.reduced(repeat, lanes, set, n)
		return
	case form == isa.FormCompare:
		// Lanes share bytes here. A byte is marked only if all its lanes are, so that padding spoils no neighbour.
		for i := 0; i < lanes && s.kind == uninitMark; i += 8 {
			addr := in.Dst.Addr + (repeat*in.Lanes()+i)/8
			if marked := uint8(set[i/64] >> (i % 64)); marked == 0xff {
				s.add(isa.Span(addr, 1), n)
			} else if marked != 0 {
				*s.partlyMarked = append(*s.partlyMarked, markedBits{addr, marked, s.named(n)})
			}
		}
		return
	case form == isa.FormSelect && !in.Computed:
		s.skip(diag.UninitEscapes) // only values tell which lanes are taken
		return
	case form == isa.FormSelect:
		set.each(func(lane int) {
			if s.unit.Chosen(in.Instr, repeat, lane) != o {
				set.drop(lane)
			}
		})
	case s.kind == uninitMark && (in.Op == isa.And || in.Op == isa.Or || in.Op == isa.Not):
		set.each(func(lane int) {
			if s.markBytesOf(o, repeat, lane, n) {
				set.drop(lane)
			}
		})
	case s.folds():
		op, _ := s.foldOp()
		set.eachRun(func(from, to int) {
			for lane := from; lane < to && s.isNeutral(op, o, repeat, lane, n); lane++ {
				set.drop(lane)
			}
		})
	}
	t := in.Dst.Type
	set.eachRun(func(from, to int) {
		for from < to {
			end := to
			if in.Dst.BlkStride != 1 {
				perBlock := t.Elements(isa.BlockBytes)
				end = min(to, (from/perBlock+1)*perBlock)
			}
			s.add(isa.Span(in.Dst.LaneAddr(repeat, from), t.Bytes(end-1)+t.Size()-t.Bytes(from)), n)
			from = end
		}
	})
}

// markBytesOf follows a lane that is marked only in part, as at the end of a mask from Compare. Bitwise work mixes no bytes.
func (s *spreader) markBytesOf(o *isa.Operand, repeat, lane int, n shadow.Origin) (inPart bool) {
	addr, size := o.LaneAddr(repeat, lane), o.Type.Size()
	block, _ := s.plane(o).Block(addr)
	marks := uint(block>>(addr%isa.BlockBytes)) & (1<<size - 1)
	if marks == 1<<size-1 {
		return false
	}
	for ; marks != 0; marks &= marks - 1 {
		s.add(isa.Span(s.in.Dst.LaneAddr(repeat, lane)+bits.TrailingZeros(marks), 1), n)
	}
	return true
}

func (s *spreader) reduced(repeat, lanes int, set laneSet, n shadow.Origin) {
	in := s.in
	groupLanes, resultBytes, unitBytes := in.Reduction()
	for first := 0; first < lanes; first += groupLanes {
		if !set.hasAny(first, groupLanes) {
			continue
		}
		var on, marked, harmful int
		for lane := first; lane < min(lanes, first+groupLanes); lane++ {
			if in.Mask.On(lane) {
				on++
			}
			if set.has(lane) {
				marked++
				if s.kind == paddingMark && !s.isNeutral(exec.ReduceOp(in.Op), &in.Src0, repeat, lane, n) {
					harmful++
				}
			}
		}
		switch {
		case s.kind != paddingMark || marked == on && in.Dst.Buffer != nil: // a group of padding alone gives padding
			s.add(isa.Span(in.Dst.Addr+repeat*in.Dst.RepStride*unitBytes+first/groupLanes*resultBytes, resultBytes), n)
		case harmful > 0:
			s.reportPaddingReduced(harmful, n)
		}
	}
}
