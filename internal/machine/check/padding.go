package check

import (
	"encoding/binary"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// padding finds what DataCopyPad fills in entering a reduction that its value changes.
type padding struct{ trail }

func (c *padding) move(in *Step) {
	c.spreadUnlessKnownClean(in)
	if in.Op == isa.DataCopyPad && (in.Copy.IsPad || in.Copy.LeftPad|in.Copy.RightPad == 0) {
		c.markPadding(in)
	}
}

// markPadding marks what a DataCopyPad loads around its data.
func (t *trail) markPadding(in *Step) {
	if in.Dst.Buffer.Space != isa.UB {
		return
	}
	b, left := in.Bursts(), in.Copy.LeftPad*in.Dst.Type.Size()
	for _, pad := range [...]isa.Region{isa.Span(0, left), isa.Span(left+b.SrcBytes, b.DstBytes-left-b.SrcBytes)} {
		pad.Addr += in.Dst.Addr
		if pad.Bytes > 0 {
			rows := isa.Region{Addr: pad.Addr, Bytes: pad.Bytes, Count: b.Count, Stride: b.DstStride} // even one has a stride
			t.mark(isa.UB, rows, t.tracker.number(in, in.Dst.Buffer, pad))
		}
	}
}

// foldOp is the operation of an instruction that may be a step of a reduction, which neutral padding does not disturb.
func (s *spreader) foldOp() (op num.Op, folds bool) {
	switch s.in.Op {
	case isa.Add:
		return num.Add, s.kind == paddingMark
	case isa.Max:
		return num.Max, s.kind == paddingMark
	case isa.Min:
		return num.Min, s.kind == paddingMark
	}
	return 0, false
}

func (s *spreader) folds() bool {
	_, folds := s.foldOp()
	return folds
}

// isNeutral reports whether a lane of padding leaves a sum, a maximum or a minimum as it is.
func (s *spreader) isNeutral(op num.Op, o *isa.Operand, repeat, lane int, n shadow.Origin) bool {
	t := num.Type(o.Type)
	switch v := num.LoadFloat(t, s.unit.Lane(s.in.Instr, o, repeat, lane)); {
	case op == num.Add:
		return v == 0
	case s.tracker.origin(n).repeatsData:
		return true
	case op == num.Min:
		return v >= min(num.MaxFinite(t), num.MaxFinite(num.F16))
	default:
		return v <= -min(num.MaxFinite(t), num.MaxFinite(num.F16))
	}
}

func (s *spreader) reportPaddingReduced(lanes int, n shadow.Origin) {
	if s.reported {
		return // once an instruction is enough
	}
	s.reported = true
	s.Report(about(s.in.Instr, diag.PaddingReduced), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%d lanes of padding in %q enter %s, and their value is not neutral for it", lanes, s.in.Src0.Buffer.Name, s.in.Op)
		f.Related = []diag.Related{{Message: "padded here", Site: s.tracker.origin(n).at}}
		f.Remedy = "mask the padding off, or pad with 0 for a sum, -Inf for a maximum and +Inf for a minimum"
	})
}

// tryCarryPadding takes padding through an element-wise instruction on contiguous operands all at once, which is
// many times as fast as lane by lane. It reports false, and changes nothing, for any other instruction.
func (s *spreader) tryCarryPadding() bool {
	in := s.in
	if s.kind != paddingMark || in.Op.Form() != isa.FormElementwise || in.Mask.Form != isa.MaskCounter {
		return false
	}
	plane, written, n := s.plane(&in.Dst), s.in.Accesses[len(s.in.Accesses)-1], in.Mask.Count
	sources := s.in.Accesses[:len(s.in.Accesses)-1]
	size, inPlace := in.Src0.Type.Size(), false
	if p := in.Joined(); p[0].Repeats != 1 || p[0].Lanes != n || written.Bytes != n*in.Dst.Type.Size() ||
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
	s.gained++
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
	ub := s.unit.Local[isa.UB].Bytes()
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
