package check

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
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
	*trail
	in *Step
	// first is the first access that reads a mark.
	first *isa.Access
	// fresh is the origin for bytes that nothing has touched yet, once it is needed.
	fresh shadow.Origin
	found []spreadMark
	// reported says that a mark of this instruction has raised its finding.
	reported bool
	// partlyMarked is where never-written lanes that share a byte of Compare's result are noted.
	partlyMarked *[]markedBits
	move         exec.Mover
	marked       []isa.Region
}

func (t *trail) spreadUnlessKnownClean(in *Step) {
	// Marks in GM come and go with no count of them.
	if in.Memo == nil || in.InSharedGM && (in.Src0.Buffer == nil || in.Src0.Buffer.Space == isa.GM || !t.tracker.gm.Empty()) {
		t.spread(in)
	} else if in.Memo.clean[t.kind] != t.gained && !t.spread(in) {
		in.Memo.clean[t.kind] = t.gained
	}
}

// spread gives each result the marks of the bytes that it is computed from, and reports whether there were any.
func (t *trail) spread(in *Step) (met bool) {
	var first *isa.Access
	inPlace := true
	for i := 0; i < len(in.Accesses) && in.Accesses[i].Mode == isa.Read; i++ {
		if a := &in.Accesses[i]; t.hasMarks(a) {
			first = cmp.Or(first, a)
			inPlace = inPlace && a.Region == in.Accesses[len(in.Accesses)-1].Region
		}
	}
	s := &t.spreader
	s.found = s.found[:0]
	if first != nil {
		s.trail, s.in, s.first, s.fresh, s.reported = t, in, first, 0, false
		if inPlace && s.keepsMarks() || s.tryCarryPadding() {
			return true
		}
		s.collect()
	}
	accumulates := in.Atomic != isa.AtomicNone || in.Op == isa.Mmad && !in.Mmad.CmatrixInitVal && in.Src2.Buffer == nil
	if in.Dst.Buffer != nil && !accumulates {
		t.clearResults(in)
	}
	for _, m := range s.found {
		t.markResult(in, m.Region, m.origin)
	}
	return first != nil
}

func (t *trail) hasMarks(a *isa.Access) bool {
	if a.Buffer.Space != isa.GM {
		return t.local[a.Buffer.Space].Any(a.Region)
	}
	return t.Writable(a.Buffer) && (t.tracker.gm.Any(a.Region) || t.kind == uninitMark && t.startsUnwritten(a.Buffer) && t.unstored.Any(a.Region))
}

func (s *spreader) collect() {
	in := s.in
	if s.kind == uninitMark {
		s.reportRead()
		s.checkIndices()
	}
	switch form := in.Op.Form(); {
	case in.Op.WritesCmpMask(): // see cmpmask.go
	case form == isa.FormValue:
		_, n, _ := firstRun(s.marksOf(in.Src0.Buffer), s.first.Region)
		s.add(s.first.Region, n)
	case form == isa.FormMmad:
		s.product()
	case form == isa.FormFixpipe && in.Src1.Buffer != nil:
		s.unit.EachMove(in.Instr, s.mover())
		s.scales()
	case in.Op == isa.DataCopyMatrix && in.Src1.Buffer != nil:
		s.unit.EachMove(in.Instr, s.mover())
		s.burstScales()
	case form == isa.FormImage:
		s.image()
	case form == isa.FormBrcb:
		s.broadcast()
	case form == isa.FormLoad && in.Transposes() && in.LoadFractals() == 1:
		exec.EachFractal(in.Instr, s.transposed)
	case worksByLane(form) && in.Mask.Form != isa.MaskPerRepeat:
		s.lanes()
	case !in.Computed && (form == isa.FormGather || form == isa.FormGatherMask && in.Pattern == 0):
		s.skip(diag.UninitEscapes) // only values tell where the marks go
	case form == isa.FormGatherMask && !s.unit.MayKeep(in.Instr, s.markedInSource): // it mostly drops the padding
	case form == isa.FormMerge || in.Op == isa.RpSort16:
		s.sorted()
	case s.unit.EachMove(in.Instr, s.mover()), exec.EachMix(in.Instr, s.mixed):
	default:
		panic("check: nothing says how marks pass through " + in.Op.String())
	}
}

func (s *spreader) markedInSource(from, to int) []isa.Region {
	s.marked = s.plane(&s.in.Src0).AppendMarked(s.marked[:0], from, to)
	return s.marked
}

// mover is moved as a function, which is made only once since it lives on the heap.
func (s *spreader) mover() exec.Mover {
	if s.move == nil {
		s.move = s.moved
	}
	return s.move
}

// mixed follows never-written bytes, which spoil all that they are mixed with. Padding and Inf have their place in the mix.
func (s *spreader) mixed(dst, src isa.Region) {
	if _, n, ok := firstRun(s.marksOf(s.in.Src0.Buffer), src); ok && s.kind == uninitMark {
		s.add(dst, n)
	}
}

// scales marks the columns of Fixpipe's result whose scale was never written.
func (s *spreader) scales() {
	in, p := s.in, &s.in.Fixpipe
	if s.kind != uninitMark {
		return
	}
	s.plane(&in.Src1).Runs(in.Src1.Addr, in.Src1.Addr+p.NSize*isa.ScaleBytes, func(addr, bytes int, n shadow.Origin) {
		for column := (addr - in.Src1.Addr) / isa.ScaleBytes; column*isa.ScaleBytes < addr-in.Src1.Addr+bytes; column++ {
			for matrix := range p.Matrices() {
				first, second := in.FixpipePlace(matrix, 0, column), in.FixpipePlace(matrix, 1, column)
				s.add(isa.Strided(in.Dst.Addr+first, in.Dst.Type.Size(), p.MSize, second-first), n)
			}
		}
	})
}

// sorted follows records, whose marks go with them. Only a score that was never written spoils the others.
func (s *spreader) sorted() {
	exec.EachMix(s.in.Instr, s.mixed)
	if s.in.Computed {
		s.unit.EachMove(s.in.Instr, s.mover())
	} else {
		s.skip(diag.UninitEscapes)
	}
}

// burstScales marks the columns of a DataCopyMatrix whose scale was never written.
func (s *spreader) burstScales() {
	in, b, size := s.in, s.in.Bursts(), s.in.Dst.Type.Size()
	if s.kind != uninitMark {
		return
	}
	rowBytes := isa.FractalRows * size
	s.plane(&in.Src1).Runs(in.Src1.Addr, in.Src1.Addr+b.Count*isa.BurstScalesBytes, func(addr, bytes int, n shadow.Origin) {
		for i := (addr - in.Src1.Addr) / isa.ScaleBytes; i*isa.ScaleBytes < addr-in.Src1.Addr+bytes; i++ {
			s.add(isa.Strided(in.Dst.Addr+i/isa.FractalRows*b.DstStride+i%isa.FractalRows*size, size, b.DstBytes/rowBytes, rowBytes), n)
		}
	})
}

func (s *spreader) broadcast() {
	in, size := s.in, s.in.Src0.Type.Size()
	s.plane(&in.Src0).Runs(s.first.Addr, s.first.End(), func(addr, bytes int, n shadow.Origin) {
		for i := (addr - in.Src0.Addr) / size; i*size < addr-in.Src0.Addr+bytes; i++ {
			s.add(isa.Span(in.Dst.Addr+(i/8*in.Dst.RepStride+i%8*in.Dst.BlkStride)*isa.BlockBytes, isa.BlockBytes), n)
		}
	})
}

// marksOf is the plane of a source. In GM, bytes are also marked by never having been stored.
func (s *spreader) marksOf(b *isa.Buffer) plane {
	if b.Space == isa.GM && s.kind == uninitMark && s.startsUnwritten(b) {
		return plane{global: &s.tracker.gm, unstored: &s.unstored}
	}
	return s.planeOf(b)
}

// keepsMarks reports whether an instruction whose only marked source is its destination leaves the marks as they are.
func (s *spreader) keepsMarks() bool {
	return s.kind != uninitMark && s.in.Op.Form() == isa.FormElementwise && s.in.Op != isa.Cast && !s.folds()
}

func (s *spreader) plane(o *isa.Operand) *shadow.Plane { return &s.local[o.Buffer.Space] }

// named turns origin 0 into one that names this instruction as the first to read the bytes.
func (s *spreader) named(n shadow.Origin) shadow.Origin {
	if n == 0 && s.fresh == 0 {
		s.fresh = s.tracker.numbers[s.in.Site]
		if s.fresh == 0 {
			run, _, _ := firstRun(s.marksOf(s.first.Buffer), s.first.Region)
			s.fresh = s.tracker.number(s.in, s.first.Buffer, run)
		}
	}
	if n == 0 {
		return s.fresh
	}
	return n
}

// add marks part of the result. What an instruction leaves in a register has the marks of all its parts.
func (s *spreader) add(r isa.Region, n shadow.Origin) {
	n = s.named(n)
	if s.in.Dst.Buffer != nil {
		s.found = append(s.found, spreadMark{r, n})
	}
	switch s.kind {
	case uninitMark:
		s.in.Result.uninit = n
	case infiniteMark:
		s.in.Result.infinite = n
	}
}

func (s *spreader) reportRead() {
	if !s.Log.On(diag.Uninit) {
		return
	}
	if run, n, _ := firstRun(s.marksOf(s.first.Buffer), s.first.Region); n == 0 {
		s.Report(about(s.in.Instr, diag.Uninit), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reads %s, which was never written", s.in.Op, span(s.first.Buffer, run))
			f.Remedy = "write it first, unless it is padding that reaches no output"
		})
	}
}

func (s *spreader) checkIndices() {
	in := s.in
	if in.Op.Form() != isa.FormGather || !s.plane(&in.Src1).Any(in.Offsets()) {
		return
	}
	in.EachOffset(func(number, _ int) {
		offset := isa.Span(in.Src1.Addr+number*isa.OffsetBytes, isa.OffsetBytes)
		if _, n, ok := firstRun(s.marksOf(in.Src1.Buffer), offset); ok && !s.reported {
			s.reported = true
			s.reportEscape(about(in.Instr, ""), "an address", s.named(n))
		}
	})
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

// image follows the pixels that a load in 3D unfolds.
func (s *spreader) image() {
	in, l, size := s.in, s.in.ImageLayout(), s.in.Src0.Type.Size()
	// mark takes some bytes of one row of the matrix, which lie within a block.
	mark := func(row, column, bytes int, n shadow.Origin) {
		width := l.Blocks * isa.BlockBytes
		fractal := in.Dst.Addr + row/l.Rows*l.DownStride + column/width*l.AcrossStride
		if row, column = row%l.Rows, column%width; in.ImageTransposes() {
			elements := (column+bytes-1)/size - column/size + 1
			s.add(isa.Strided(fractal+column/size*isa.BlockBytes+row*size, size, elements, isa.BlockBytes), n)
		} else {
			s.add(isa.Span(fractal+row*isa.BlockBytes+column, bytes), n)
		}
	}
	in.EachImageRun(func(r isa.ImageRun) {
		s.plane(&in.Src0).Runs(r.Addr, r.Addr+(r.Rows-1)*r.Stride+r.Bytes, func(addr, bytes int, n shadow.Origin) {
			for i := (addr - r.Addr) / r.Stride; r.Addr+i*r.Stride < addr+bytes; i++ {
				pixel := r.Addr + i*r.Stride
				if from, to := max(addr, pixel), min(addr+bytes, pixel+r.Bytes); from < to {
					mark(r.Row+i, r.Column+from-pixel, to-from, n)
				}
			}
		})
	})
}

// product marks the rows of C whose row of A has a mark, and the columns whose column of B or bias has.
func (s *spreader) product() {
	in, p := s.in, &s.in.Mmad
	rows, columns, _ := in.Fractals()
	t, accSize, depth := in.Src0.Type, in.Dst.Type.Size(), in.FractalsAcrossA()
	rowBytes := isa.FractalRows * accSize
	stripBytes := rows * isa.FractalRows * rowBytes

	// eachBlock visits the marked blocks of an operand: their fractal, their row in it, and their first marked element.
	eachBlock := func(o *isa.Operand, a *isa.Access, visit func(fractal, row, element int, n shadow.Origin)) {
		s.plane(o).Runs(a.Addr, a.End(), func(addr, bytes int, n shadow.Origin) {
			for offset := addr - o.Addr; offset < addr-o.Addr+bytes; offset = offset&^(isa.BlockBytes-1) + isa.BlockBytes {
				visit(offset/isa.FractalBytes, offset%isa.FractalBytes/isa.BlockBytes, t.Elements(offset%isa.BlockBytes), n)
			}
		})
	}
	perBlock := t.Elements(isa.BlockBytes)
	eachBlock(&in.Src0, &s.in.Accesses[0], func(fractal, row, element int, n shadow.Origin) {
		i, k := fractal/depth*isa.FractalRows+row, fractal%depth*perBlock+element
		if p.M == 1 {
			i, k = 0, 0
		}
		if i < p.M && k < p.K {
			s.add(isa.Strided(in.Dst.Addr+i*rowBytes, rowBytes, columns, stripBytes), n)
		}
	})
	eachBlock(&in.Src1, &s.in.Accesses[1], func(fractal, row, element int, n shadow.Origin) {
		if strip := fractal % columns; strip*isa.FractalRows+row < p.N && fractal/columns*perBlock+element < p.K {
			s.add(isa.Strided(in.Dst.Addr+strip*stripBytes+row*accSize, accSize, p.M, rowBytes), n)
		}
	})
	if in.Src2.Buffer != nil && !p.CmatrixInitVal {
		s.plane(&in.Src2).Runs(in.Src2.Addr, in.Accesses[2].End(), func(addr, bytes int, n shadow.Origin) {
			for j := (addr - in.Src2.Addr) / accSize; j*accSize < addr-in.Src2.Addr+bytes; j++ {
				s.add(isa.Strided(in.Dst.Addr+j/isa.FractalRows*stripBytes+j%isa.FractalRows*accSize, accSize, p.M, rowBytes), n)
			}
		})
	} else if c := s.in.Accesses[2]; !p.CmatrixInitVal {
		s.plane(&in.Dst).Runs(c.Addr, c.End(), func(addr, bytes int, n shadow.Origin) {
			if n == 0 { // other marks stay as they are
				s.add(isa.Span(addr, bytes), n)
			}
		})
	}
}
