package machine

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

func worksByLane(form isa.Form) bool {
	return form == isa.FormElementwise || form == isa.FormCompare || form == isa.FormSelect || form == isa.FormReduce
}

// A laneSet has a bit for each lane of one repeat.
type laneSet [2]uint64

func (l *laneSet) has(lane int) bool { return l[lane/64]>>(lane%64)&1 == 1 }
func (l *laneSet) drop(lane int)     { l[lane/64] &^= 1 << (lane % 64) }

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
	shift := bits.TrailingZeros(uint(o.Type.Size()))
	for lane, addr := 0, first; lane < lanes; lane, addr = lane+isa.BlockBytes>>shift, addr+o.BlkStride*isa.BlockBytes {
		marks, n := plane.Block(addr)
		for rest := uint64(marks); rest != 0; {
			start := bits.TrailingZeros64(rest)
			length := bits.TrailingZeros64(^(rest >> start))
			rest &^= (1<<length - 1) << start
			if from, to := lane+start>>shift, min(lanes, lane+(start+length-1)>>shift+1); from < to {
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
func (s *spreader) lanes(computed bool) {
	in := s.in
	sources := [...]*isa.Operand{&in.Src0, &in.Src1, {}}
	if in.Op == isa.MulAddDst || in.Op == isa.FusedMulAdd || in.Op == isa.Axpy {
		sources[2] = &in.Dst
	}
	for _, o := range sources {
		if o.Buffer == nil {
			continue
		}
		for _, p := range in.Passes() {
			for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
				if set, n := s.markedLanes(o, repeat, p.Lanes); set != (laneSet{}) {
					s.markResults(o, repeat, p.Lanes, set, n, computed)
				}
			}
		}
	}
	if in.Op == isa.Select {
		eachLane(in, func(repeat, lane int) {
			addr := in.Src2.Addr + selectBit(in, repeat, lane)/8
			if marks, n := s.plane(&in.Src2).Block(addr); marks>>(addr%isa.BlockBytes)&1 == 1 {
				s.add(isa.Span(in.Dst.LaneAddr(repeat, lane), in.Dst.Type.Size()), n)
			}
		})
	}
}

// markResults passes on the marked lanes of one repeat of a source.
func (s *spreader) markResults(o *isa.Operand, repeat, lanes int, set laneSet, n shadow.Origin, computed bool) {
	in := s.in
	switch form := in.Op.Form(); {
	case form == isa.FormReduce:
		s.reduced(repeat, lanes, set, n)
		return
	case form == isa.FormCompare:
		// Lanes share bytes here. A byte is marked only if all its lanes are, so that padding spoils no neighbour.
		for i := 0; i < lanes && s.t.plane == uninitPlane; i += 8 {
			addr := in.Dst.Addr + (repeat*in.Lanes()+i)/8
			if marked := uint8(set[i/64] >> (i % 64)); marked == 0xff {
				s.add(isa.Span(addr, 1), n)
			} else if marked != 0 {
				s.partlyMarked = append(s.partlyMarked, markedBits{addr, marked, s.named(n)})
			}
		}
		return
	case form == isa.FormSelect && !computed:
		s.lostTrack()
		return
	case form == isa.FormSelect:
		set.each(func(lane int) {
			if s.chosen(in, repeat, lane) != o {
				set.drop(lane)
			}
		})
	case s.folds():
		set.eachRun(func(from, to int) {
			for lane := from; lane < to && s.isNeutral(floatOps[in.Op].op, o, repeat, lane, n); lane++ {
				set.drop(lane)
			}
		})
	}
	size := in.Dst.Type.Size()
	set.eachRun(func(from, to int) {
		for from < to {
			end := to
			if perBlock := isa.BlockBytes / size; in.Dst.BlkStride != 1 {
				end = min(to, (from/perBlock+1)*perBlock)
			}
			s.add(isa.Span(in.Dst.LaneAddr(repeat, from), (end-from)*size), n)
			from = end
		}
	})
}

// isNeutral reports whether a lane of padding leaves a sum, a maximum or a minimum as it is.
func (s *spreader) isNeutral(op num.Op, o *isa.Operand, repeat, lane int, n shadow.Origin) bool {
	t := num.Type(o.Type)
	switch v := num.LoadFloat(t, s.lane(s.in, o, repeat, lane)); {
	case op == num.Add:
		return v == 0
	case s.t.origin(n).repeatsData:
		return true
	case op == num.Min:
		return v >= min(num.MaxFinite(t), num.MaxFinite(num.F16))
	default:
		return v <= -min(num.MaxFinite(t), num.MaxFinite(num.F16))
	}
}

func (s *spreader) reduced(repeat, lanes int, set laneSet, n shadow.Origin) {
	in := s.in
	groupLanes, resultBytes, unitBytes := in.Reduction()
	for first := 0; first < lanes; first += groupLanes {
		var on, marked, harmful int
		for lane := first; lane < min(lanes, first+groupLanes); lane++ {
			if in.Mask.On(lane) {
				on++
			}
			if set.has(lane) {
				if marked++; s.t.plane == paddingPlane && !s.isNeutral(reduceOp(in.Op), &in.Src0, repeat, lane, n) {
					harmful++
				}
			}
		}
		switch {
		case marked == 0:
		case s.t.plane != paddingPlane || marked == on && in.Dst.Buffer != nil: // a group of padding alone gives padding
			s.add(isa.Span(in.Dst.Addr+repeat*in.Dst.RepStride*unitBytes+first/groupLanes*resultBytes, resultBytes), n)
		case harmful > 0 && !s.reported:
			s.reported = true
			s.Report(about(in, diag.PaddingReduced), func(f *diag.Finding) {
				f.Message = fmt.Sprintf("%d lanes of padding in %q enter %s, and their value is not neutral for it", harmful, in.Src0.Buffer.Name, in.Op)
				f.Related = []diag.Related{{Message: "padded here", Site: s.t.origin(n).at}}
				f.Remedy = "mask the padding off, or pad with 0 for a sum, -Inf for a maximum and +Inf for a minimum"
			})
		}
	}
}

// markedBits are the lanes in one byte of Compare's result that have a mark. Only Select looks at single bits.
type markedBits struct {
	addr   int
	lanes  uint8
	origin shadow.Origin
}

// takePartlyMarked runs before the marks move. It finds the lanes of a Select that such bits decide, and forgets the
// bits that are overwritten.
func (c *Core) takePartlyMarked(in *isa.Instr) {
	if in.Op == isa.Select {
		decides := map[int]markedBits{}
		for _, m := range c.partlyMarked {
			decides[m.addr] = markedBits{m.addr, m.lanes | decides[m.addr].lanes, m.origin}
		}
		eachLane(in, func(repeat, lane int) {
			bit := selectBit(in, repeat, lane)
			if m := decides[in.Src2.Addr+bit/8]; m.lanes>>(bit%8)&1 == 1 {
				c.undecidedLanes = append(c.undecidedLanes, spreadMark{isa.Span(in.Dst.LaneAddr(repeat, lane), in.Dst.Type.Size()), m.origin})
			}
		})
	}
	for _, a := range c.writes() {
		c.partlyMarked = slices.DeleteFunc(c.partlyMarked, func(m markedBits) bool {
			_, overwritten := a.Overlap(isa.Span(m.addr, 1))
			return overwritten && a.Buffer.Space == isa.UB
		})
	}
}

func (c *Core) markUndecidedLanes(in *isa.Instr) {
	for _, m := range c.undecidedLanes {
		c.markIn(&c.uninit, in, m.Region, m.origin)
	}
	c.undecidedLanes = c.undecidedLanes[:0]
}
