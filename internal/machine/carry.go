package machine

import (
	"encoding/binary"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// tryCarryPadding takes padding through an element-wise instruction on contiguous operands all at once, which is
// many times as fast as lane by lane. It reports false, and changes nothing, for any other instruction.
func (s *spreader) tryCarryPadding() bool {
	in := s.in
	if s.t.plane != paddingPlane || in.Op.Form() != isa.FormElementwise || in.Mask.Form != isa.MaskCounter {
		return false
	}
	plane, written, n := s.plane(&in.Dst), s.accesses[len(s.accesses)-1], in.Mask.Count
	sources := s.accesses[:len(s.accesses)-1]
	size, inPlace := in.Src0.Type.Size(), false
	if p := passes(in); p[0].Repeats != 1 || p[0].Lanes != n || written.Bytes != n*in.Dst.Type.Size() ||
		written.Bytes > 2*n*size || 2*written.Bytes < n*size {
		return false
	}
	for _, a := range sources {
		same := a.Region == written.Region
		if a.Bytes != n*size || !same && a.Addr < written.End() && written.Addr < a.End() || s.mayBeNeutral(a.Region) {
			return false
		}
		inPlace = inPlace || same
	}
	s.marked[paddingPlane]++
	if !inPlace {
		plane.Clear(written.Region)
	}
	for _, a := range sources {
		if a.Addr != written.Addr {
			plane.Carry(written.Addr, in.Dst.Type.Size(), a.Addr, size, n)
		}
	}
	return true
}

// mayBeNeutral reports whether the instruction may be folding padding that loses its mark by that.
func (s *spreader) mayBeNeutral(r isa.Region) bool {
	if s.in.Op != isa.Add || num.Type(s.in.Dst.Type) != num.F32 {
		return s.folds()
	}
	ub := s.local[isa.UB].Bytes()
	return s.plane(&s.in.Dst).AnyFirst(r.Addr, r.End(), isa.RepeatBytes, func(firsts isa.Region) bool {
		return anyZero(ub, firsts)
	})
}

// anyZero reports whether one of the float32 in which the bursts of a region begin is either zero.
func anyZero(mem []byte, r isa.Region) bool {
	for addr, end := r.Addr&^3, r.Addr&^3+r.Count*r.Stride; addr < end; addr += r.Stride {
		if binary.LittleEndian.Uint32(mem[addr:addr+4])<<1 == 0 {
			return true
		}
	}
	return false
}
