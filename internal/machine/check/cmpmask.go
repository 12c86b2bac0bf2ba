package check

import (
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// cmpMaskMarks are the bits of the compare register that come from bytes that were never written. Most kernels load more
// of it than they use, so each bit is followed.
type cmpMaskMarks struct {
	bits   laneSet
	origin shadow.Origin
}

func (m *cmpMaskMarks) markByte(index int, bits uint8, n shadow.Origin) {
	m.bits[index/8] |= uint64(bits) << (index % 8 * 8)
	m.origin = n
}

// originOf is that of the first mark on some bytes, which this instruction may be the first to read.
func (c *uninit) originOf(in *Step, b *isa.Buffer, r isa.Region) (n shadow.Origin, marked bool) {
	run, n, marked := firstRun(c.planeOf(b), r)
	if marked && n == 0 {
		n = c.tracker.number(in, b, run)
	}
	return n, marked
}

func (c *uninit) loadCmpMask(in *Step) {
	c.cmpMask = cmpMaskMarks{}
	src := &in.Src0
	if n, marked := c.originOf(in, src.Buffer, in.Accesses[0].Region); marked {
		c.planeOf(src.Buffer).Runs(src.Addr, src.Addr+isa.CmpMaskBytes, func(addr, bytes int, _ shadow.Origin) {
			for i := range bytes {
				c.cmpMask.markByte(addr-src.Addr+i, 0xff, n)
			}
		})
	}
	for _, m := range c.partlyMarked {
		if index := m.addr - src.Addr; index >= 0 && index < isa.CmpMaskBytes {
			c.cmpMask.markByte(index, m.lanes, m.origin)
		}
	}
}

func (c *uninit) compareToCmpMask(in *Step) {
	c.cmpMask = cmpMaskMarks{}
	repeats, _ := in.Repeats()
	in.EachLane(func(repeat, lane int) {
		for _, o := range [...]*isa.Operand{&in.Src0, &in.Src1} {
			if n, marked := c.originOf(in, o.Buffer, isa.Span(o.LaneAddr(repeat, lane), o.Type.Size())); marked && repeat == repeats-1 {
				c.cmpMask.markByte(lane/8, 1<<(lane%8), n)
			}
		}
	})
}

func (c *uninit) storeCmpMask(in *Step) {
	for i := range isa.CmpMaskBytes {
		switch bits := uint8(c.cmpMask.bits[i/8] >> (i % 8 * 8)); bits {
		case 0:
		case 0xff:
			c.undecidedLanes = append(c.undecidedLanes, spreadMark{isa.Span(in.Dst.Addr+i, 1), c.cmpMask.origin})
		default:
			c.partlyMarked = append(c.partlyMarked, markedBits{in.Dst.Addr + i, bits, c.cmpMask.origin})
		}
	}
}

// selectByCmpMask finds the lanes that such bits decide, or that take a scalar made of them.
func (c *uninit) selectByCmpMask(in *Step) {
	size := in.Dst.Type.Size()
	if in.Sel == isa.SelTensorScalar && (!in.Computed || c.cmpMask.bits[0]<<(64-8*size) == 0) {
		return
	}
	in.EachLane(func(repeat, lane int) {
		if in.Sel == isa.SelCmpMask && c.cmpMask.bits.has(lane) || in.Sel == isa.SelTensorScalar && c.unit.Chosen(in.Instr, repeat, lane) != &in.Src0 {
			c.undecidedLanes = append(c.undecidedLanes, spreadMark{isa.Span(in.Dst.LaneAddr(repeat, lane), size), c.cmpMask.origin})
		}
	})
}
