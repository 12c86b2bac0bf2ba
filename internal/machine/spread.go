package machine

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// A spreadMark is a mark on its way to the destination. All are found before any is set, since the destination may be
// a source.
type spreadMark struct {
	isa.Region
	origin shadow.Origin
}

// A spreader takes one kind of mark through one instruction.
type spreader struct {
	*Core
	t  *tracker
	in *isa.Instr
	// first is the first access that reads a mark.
	first *isa.Access
	// fresh is the origin for bytes that nothing has touched yet, once it is needed.
	fresh shadow.Origin
}

// spreadMarks gives each result the marks of the bytes that it is computed from, and reports whether there were any.
func (c *Core) spreadMarks(t *tracker, in *isa.Instr, computed bool) (met bool) {
	planes := &c.marks[t.plane]
	s := spreader{Core: c, t: t, in: in}
	inPlace := true
	for i := range c.accesses {
		a := &c.accesses[i]
		if a.Mode != isa.Read {
			break
		}
		if space := a.Buffer.Space; space != isa.GM && planes[space].Any(a.Region) || space == isa.GM && c.hasMarksInGM(t, a) {
			if s.first == nil {
				s.first = a
			}
			inPlace = inPlace && a.Region == c.accesses[len(c.accesses)-1].Region
		}
	}

	c.spread = c.spread[:0]
	if met = s.first != nil; met {
		if inPlace && s.keepsMarks() || s.tryCarryPadding() {
			return met
		}
		s.collect(computed)
	}
	if in.Dst.Buffer == nil {
		return met
	}
	if accumulates := in.Op == isa.Mmad && !in.Mmad.CmatrixInitVal && in.Src2.Buffer == nil; !accumulates && in.Atomic == isa.AtomicNone {
		c.clearResults(t, in)
	}
	for _, m := range c.spread {
		c.markIn(t, in, m.Region, m.origin)
	}
	return met
}

func (c *Core) hasMarksInGM(t *tracker, a *isa.Access) bool {
	return c.writable(a.Buffer) && (t.gm.Any(a.Region) || t.plane == uninitPlane && c.startsUnwritten(a.Buffer) && c.unstored.Any(a.Region))
}

// marksOf is the plane of a source. In GM, bytes are also marked by never having been stored.
func (s *spreader) marksOf(b *isa.Buffer) plane {
	if b.Space == isa.GM && s.t.plane == uninitPlane && s.startsUnwritten(b) {
		return plane{global: &s.t.gm, unstored: &s.unstored}
	}
	return s.planeOf(s.t, b)
}

// keepsMarks reports whether an instruction whose only marked source is its destination leaves the marks as they are.
func (s *spreader) keepsMarks() bool {
	return s.t.plane != uninitPlane && s.in.Op.Form() == isa.FormElementwise && s.in.Op != isa.Cast && !s.folds()
}

// folds reports whether the instruction may be a step of a reduction, which neutral padding does not disturb.
func (s *spreader) folds() bool {
	return s.t.plane == paddingPlane && (s.in.Op == isa.Add || s.in.Op == isa.Max || s.in.Op == isa.Min)
}

func (s *spreader) plane(o *isa.Operand) *shadow.Plane { return &s.marks[s.t.plane][o.Buffer.Space] }

// named turns origin 0 into one that names this instruction as the first to read the bytes.
func (s *spreader) named(n shadow.Origin) shadow.Origin {
	if n == 0 && s.fresh == 0 {
		if s.fresh = s.t.numbers[s.in.Site]; s.fresh == 0 {
			run, _, _ := firstRun(s.marksOf(s.first.Buffer), s.first.Region)
			s.fresh = s.t.number(s.in, s.first.Buffer, run)
		}
	}
	if n == 0 {
		return s.fresh
	}
	return n
}

func (s *spreader) add(r isa.Region, n shadow.Origin) {
	switch n = s.named(n); {
	case s.in.Dst.Buffer != nil:
		s.spread = append(s.spread, spreadMark{r, n})
	case s.t.plane == uninitPlane:
		s.Doubt.uninit = n
	case s.t.plane == infinitePlane:
		s.Doubt.infinite = n
	}
}

func (s *spreader) collect(computed bool) {
	in := s.in
	if s.t.plane == uninitPlane && s.checks.uninitRead {
		s.reportRead()
	}
	switch form := in.Op.Form(); {
	case form == isa.FormValue:
		_, n, _ := firstRun(s.marksOf(in.Src0.Buffer), s.first.Region)
		s.add(s.first.Region, n)
	case form == isa.FormCopy, form == isa.FormND2NZ, form == isa.FormFixpipe:
		eachTransfer(in, s.moved)
	case form == isa.FormMmad:
		s.product()
	case form == isa.FormBrcb:
		size := in.Src0.Type.Size()
		s.plane(&in.Src0).Runs(s.first.Addr, s.first.End(), func(addr, bytes int, n shadow.Origin) {
			for i := (addr - in.Src0.Addr) / size; i*size < addr-in.Src0.Addr+bytes; i++ {
				s.add(isa.Span(in.Dst.Addr+(i/8*in.Dst.RepStride+i%8*in.Dst.BlkStride)*isa.BlockBytes, isa.BlockBytes), n)
			}
		})
	case form == isa.FormLoad && transposes(in) && in.LoadFractals() == 1:
		eachFractal(in, s.transposed)
	case worksByLane(form) && in.Mask.Form != isa.MaskPerRepeat:
		s.lanes(computed)
	case form == isa.FormGather || form == isa.FormGatherMask:
		s.checkIndices()
		if computed || in.Pattern != 0 {
			s.eachMove(in, s.moved)
		} else {
			s.lostTrack()
		}
	default:
		s.eachMove(in, s.moved)
	}
}

// lostTrack notes that only values, which the run lacks, would tell where a mark goes.
func (s *spreader) lostTrack() {
	if s.Log.On(diag.UninitEscapes) && !slices.Contains(s.partlyChecked, diag.UninitEscapes) {
		s.partlyChecked = append(s.partlyChecked, diag.UninitEscapes)
	}
}

func (s *spreader) reportRead() {
	if run, n, _ := firstRun(s.marksOf(s.first.Buffer), s.first.Region); n == 0 {
		s.Report(about(s.in, diag.Uninit), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reads %s, which was never written", s.in.Op, span(s.first.Buffer, run))
			f.Remedy = "write it first, unless it is padding that reaches no output"
		})
	}
}

func (s *spreader) checkIndices() {
	if in := s.in; in.Op == isa.Gather && s.t.plane == uninitPlane {
		if _, n, ok := firstRun(s.marksOf(in.Src1.Buffer), s.accesses[1].Region); ok {
			s.reportEscape(about(in, ""), "an address", s.named(n))
		}
	}
}

func (s *spreader) moved(dst, src, bytes int) {
	to, from := s.in.Dst.Type.Size(), s.in.Src0.Type.Size()
	s.marksOf(s.in.Src0.Buffer).Runs(src, src+bytes, func(addr, bytes int, n shadow.Origin) {
		s.add(isa.Span(dst+(addr-src)*to/from, max(1, bytes*to/from)), n)
	})
}

// transposed follows a fractal of 16-bit elements. Its marks are nearly always whole rows, which become columns.
func (s *spreader) transposed(dst, src, bytes int) {
	const size = 2
	s.plane(&s.in.Src0).Runs(src, src+bytes, func(addr, bytes int, n shadow.Origin) {
		if offset := addr - src; (offset|bytes)%isa.BlockBytes == 0 {
			s.add(isa.Strided(dst+offset/isa.BlockBytes*size, bytes/isa.BlockBytes*size, isa.FractalRows, isa.BlockBytes), n)
			return
		}
		for i := (addr - src) / size; i*size < addr-src+bytes; i++ {
			s.add(isa.Span(dst+i%isa.FractalRows*isa.BlockBytes+i/isa.FractalRows*size, size), n)
		}
	})
}

// product marks the rows of C whose row of A has a mark, and the columns whose column of B has.
func (s *spreader) product() {
	in, p := s.in, &s.in.Mmad
	rows, columns, depth := in.Fractals()
	size, accSize := in.Src0.Type.Size(), in.Dst.Type.Size()
	rowBytes := isa.FractalRows * accSize
	stripBytes := rows * isa.FractalRows * rowBytes

	// eachBlock visits the marked blocks of an operand: their fractal, their row in it, and their first marked element.
	eachBlock := func(o *isa.Operand, a *isa.Access, visit func(fractal, row, element int, n shadow.Origin)) {
		s.plane(o).Runs(a.Addr, a.End(), func(addr, bytes int, n shadow.Origin) {
			for offset := addr - o.Addr; offset < addr-o.Addr+bytes; offset = offset&^(isa.BlockBytes-1) + isa.BlockBytes {
				visit(offset/isa.FractalBytes, offset%isa.FractalBytes/isa.BlockBytes, offset%isa.BlockBytes/size, n)
			}
		})
	}
	perBlock := isa.BlockBytes / size
	eachBlock(&in.Src0, &s.accesses[0], func(fractal, row, element int, n shadow.Origin) {
		i, k := fractal/depth*isa.FractalRows+row, fractal%depth*perBlock+element
		if p.M == 1 {
			i, k = 0, 0
		}
		if i < p.M && k < p.K {
			s.add(isa.Strided(in.Dst.Addr+i*rowBytes, rowBytes, columns, stripBytes), n)
		}
	})
	eachBlock(&in.Src1, &s.accesses[1], func(fractal, row, element int, n shadow.Origin) {
		if strip := fractal % columns; strip*isa.FractalRows+row < p.N && fractal/columns*perBlock+element < p.K {
			s.add(isa.Strided(in.Dst.Addr+strip*stripBytes+row*accSize, accSize, p.M, rowBytes), n)
		}
	})
	if in.Src2.Buffer != nil && !p.CmatrixInitVal {
		if _, n, ok := firstRun(s.marksOf(in.Src2.Buffer), s.accesses[2].Region); ok {
			s.add(s.accesses[3].Region, n)
		}
	} else if c := s.accesses[2]; !p.CmatrixInitVal {
		s.plane(&in.Dst).Runs(c.Addr, c.End(), func(addr, bytes int, n shadow.Origin) {
			if n == 0 { // other marks stay as they are
				s.add(isa.Span(addr, bytes), n)
			}
		})
	}
}
