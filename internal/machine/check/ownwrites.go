package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// checkOwnWrites reports a copy that writes some bytes twice, which the chip does in no fixed order. The copy must be
// valid. Those that count gaps between their bursts cannot do so.
func (c *overlap) checkOwnWrites(in *isa.Instr) (harmless bool) {
	if !c.on {
		return true
	}
	writes, remedy := writesOf(in)
	twice, ok := writes.overlap()
	if ok {
		twice.Addr += in.Dst.Addr
		c.Report(diag.Finding{Kind: diag.OperandOverlap, Site: in.Site, Instruction: in.Op.String()}, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s writes %s twice, and the chip keeps no order between the two", in.Op, span(in.Dst.Buffer, twice))
			f.Remedy = remedy
		})
	}
	return !ok
}

// A lattice is a run of bytes, repeated along some axes.
type lattice struct {
	bytes int
	axes  [3]axis
}

// An axis has a stride in bytes. The zero axis stands for a single place.
type axis struct{ count, stride int }

// writesOf gives the writes of a copy with strides from start to start, and the way to keep them apart.
func writesOf(in *isa.Instr) (writes lattice, remedy string) {
	size := in.Dst.Type.Size()
	switch fix, nz, load := &in.Fixpipe, &in.Nd2Nz, &in.Load; {
	case in.Op == isa.Fixpipe && fix.MSize*fix.NSize == 0:
	case in.Op == isa.Fixpipe && fix.NZ:
		width := in.StripColumns()
		return lattice{fix.MSize * width * size, [3]axis{{(fix.NSize + width - 1) / width, fix.DstStride * isa.BlockBytes}}},
			fmt.Sprintf("make DstStride at least the blocks of one strip, which has MSize rows of %d elements", width)
	case in.Op == isa.Fixpipe:
		return lattice{fix.NSize * size, [3]axis{{fix.MSize, fix.DstStride * size}, {fix.Matrices(), fix.DstNdStride * size}}},
			"make DstStride at least NSize, and let DstNdStride keep the matrices apart"
	case in.Op == isa.DataCopyND2NZ && nz.NdNum*nz.NValue*nz.DValue > 0:
		strips := axis{(nz.DValue*size + isa.BlockBytes - 1) / isa.BlockBytes, nz.DstNzC0Stride * isa.BlockBytes}
		return lattice{isa.BlockBytes, [3]axis{{nz.NValue, nz.DstNzNStride * isa.BlockBytes}, strips, {nz.NdNum, nz.DstNzMatrixStride * size}}},
			"make DstNzC0Stride at least NValue times DstNzNStride, and let DstNzMatrixStride keep the matrices apart"
	case in.Op == isa.LoadDataWithTranspose && load.RepeatTimes > 0:
		parts := axis{in.LoadFractals(), (1 + load.DstFracGap) * isa.FractalBytes}
		return lattice{isa.FractalBytes, [3]axis{parts, {load.RepeatTimes, (1 + load.DstGap) * isa.FractalBytes}}},
			"a square is two fractals, or four of int4: set DstGap to one less, or DstFracGap to RepeatTimes - 1"
	}
	return lattice{}, ""
}

// overlap returns the first bytes that two of the runs share.
func (l lattice) overlap() (shared isa.Region, ok bool) {
	if l.bytes == 0 || l.nests() {
		return isa.Region{}, false
	}
	starts := []int{0}
	for _, a := range l.axes {
		before := starts
		for i := 1; i < a.count; i++ {
			for _, start := range before {
				starts = append(starts, start+i*a.stride)
			}
		}
	}
	slices.Sort(starts)
	for i, start := range starts[1:] {
		if end := starts[i] + l.bytes; start < end {
			return isa.Span(start, end-start), true
		}
	}
	return isa.Region{}, false
}

// nests reports whether each axis steps over all that the finer ones cover, as in nearly every copy.
func (l lattice) nests() bool {
	slices.SortFunc(l.axes[:], func(a, b axis) int { return cmp.Compare(a.stride, b.stride) })
	covered := l.bytes
	for _, a := range l.axes {
		if a.count <= 1 {
			continue
		}
		if a.stride < covered {
			return false
		}
		covered += (a.count - 1) * a.stride
	}
	return true
}
