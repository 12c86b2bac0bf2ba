package machine

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

func verb(mode isa.AccessMode) string {
	if mode == isa.Read {
		return "reads"
	}
	return "writes"
}

// span names bytes by the author's buffer, as in `"x"[0,1024)`.
func span(b *isa.Buffer, r isa.Region) string {
	return fmt.Sprintf("%q[%d,%d)", b.Name, r.Addr-b.Addr, r.End()-b.Addr)
}

// adjustFootprint adds what depends on the chip, and takes off what only a worst case would touch.
func (c *Core) adjustFootprint(in *isa.Instr) {
	if len(c.accesses) == 0 {
		return
	}
	switch last := &c.accesses[len(c.accesses)-1]; {
	case in.Op == isa.GatherMask && in.Src1.Buffer != nil:
		last.Region = isa.Span(last.Addr, max(1, min(last.Bytes, last.Buffer.Addr+last.Buffer.Bytes-last.Addr)))
	case in.Op == isa.Gather:
		c.narrowGather(in)
	case c.writesEmptyGroups(in):
		_, _, unitBytes := in.Reduction()
		passes := in.Passes()
		whole := isa.Strided(in.Dst.Addr, unitBytes, passes[0].Repeats+passes[1].Repeats, in.Dst.RepStride*unitBytes)
		c.accesses = append(c.accesses, isa.Access{Region: whole, Operand: &in.Dst, Buffer: in.Dst.Buffer, Mode: isa.Write})
	}
}

func (c *Core) writesEmptyGroups(in *isa.Instr) bool {
	switch in.Op {
	case isa.BlockReduceSum, isa.BlockReduceMax, isa.BlockReduceMin, isa.PairReduceSum:
		return isa.Has(c.Chip, isa.EmptyGroupsWritten)
	}
	return false
}

func (c *Core) checkBounds(in *isa.Instr) {
	strayed := false // once an instruction is enough
	c.overrun = false
	for i := range c.accesses {
		a := &c.accesses[i]
		b := a.Buffer
		reach := a.End() - b.Addr
		outside := a.Addr < b.Addr || reach > b.Bytes
		switch {
		case b.Space == isa.GM:
			if c.touched[b.Index] = true; outside || a.Mode != isa.Read || reach > 1<<31 {
				c.checkGlobal(in, a, outside)
			}
		case outside:
			if !strayed || a.End() > memory.Capacity(c.Chip, b.Space) {
				c.reportOutside(in, a)
			}
			strayed = true
		case b.FreedAt != nil:
			c.Report(about(in, diag.NotOwned), func(f *diag.Finding) {
				f.Message = fmt.Sprintf("%s %s %s, which has been freed", in.Op, verb(a.Mode), span(b, a.Region))
				f.Related = []diag.Related{{Message: "freed here", Site: b.FreedAt}}
				f.Remedy = "call FreeTensor after the last use"
			})
		}
	}
}

func (c *Core) reportOutside(in *isa.Instr, a *isa.Access) {
	b := a.Buffer
	f := about(in, diag.LocalBounds)
	describe := func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s %s %s, but the buffer has %d B", in.Op, verb(a.Mode), span(b, a.Region), b.Bytes)
		f.Related = []diag.Related{{Message: "reserved here", Site: b.Site}}
		f.Remedy = "check the count, mask, repeats and strides against the buffer's size"
	}
	if capacity := memory.Capacity(c.Chip, b.Space); a.End() > capacity {
		describe(&f)
		f.Kind, f.Memory, f.NeedBytes, f.LimitBytes = diag.Capacity, b.Space.String(), a.End(), capacity
		f.Message += fmt.Sprintf("; that takes %s to %d of %d B, %d B over", b.Space, a.End(), capacity, a.End()-capacity)
		f.Buffers = slices.Clone(c.local[b.Space].Buffers())
		c.Fail(f)
	}
	c.Report(f, describe)
}

func (c *Core) checkGlobal(in *isa.Instr, a *isa.Access, outside bool) {
	b := a.Buffer
	t := c.GM.Tensors[b.Index]
	if outside {
		c.overrun = true
		c.checkOverrun(in, a)
	}
	element := in.Src0.Type.Size()
	if a.Mode != isa.Read {
		element = in.Dst.Type.Size()
		c.checkAtomicType(in)
		if t.Role == memory.Input {
			f := about(in, diag.Parameter)
			f.Message = fmt.Sprintf("%s writes %s, but that tensor is only an input", in.Op, span(b, a.Region))
			f.Remedy = "declare it as updated in place"
			c.Fail(f)
		}
	}
	if c.checks.offsetWidth && a.End()-b.Addr > element<<31 {
		c.Report(about(in, diag.OffsetWidth), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reaches element %d of %q, which 32 bits cannot count", in.Op, (a.End()-b.Addr)/element-1, b.Name)
			f.Remedy = "nothing wraps in Go; a port to Ascend C needs 64-bit offsets here"
		})
	}
}

// checkOverrun lets a copy of whole blocks pass a tensor's end by part of a block, as shipping kernels do.
func (c *Core) checkOverrun(in *isa.Instr, a *isa.Access) {
	b, slack := a.Buffer, 0
	if in.Op == isa.DataCopy {
		if slack = isa.BlockBytes - 1; a.Mode != isa.Read {
			slack = -b.Bytes & (isa.BlockBytes - 1)
		}
	}
	over := a.End() - b.Addr - b.Bytes
	if a.Addr >= b.Addr && over <= slack {
		return
	}
	f := about(in, diag.GMBounds)
	where := fmt.Sprintf("%d B past its end", over)
	if a.Addr < b.Addr {
		where = fmt.Sprintf("%d B before its start", b.Addr-a.Addr)
	}
	f.Message = fmt.Sprintf("%s %s %s of a %d B tensor, %s", in.Op, verb(a.Mode), span(b, a.Region), b.Bytes, where)
	f.Remedy = "check the offset, and shorten the last tile to what is left"
	if a.Count > 1 {
		f.Message += fmt.Sprintf(", in %d bursts of %d B that start %d B apart", a.Count, a.Bytes, a.Stride)
		if in.Op.Form() == isa.FormCopy {
			f.Remedy += "; a copy's strides are gaps, from the end of one burst to the start of the next"
		}
	}
	c.Fail(f)
}

// checkTensors looks at each GM tensor once the launch is over.
func (l *Launch) checkTensors() {
	for i, t := range l.GM.Tensors {
		if !l.touched[i] && t.Bytes > 0 {
			l.Log.Add(diag.Finding{Kind: diag.Unused, Message: fmt.Sprintf("the kernel never touches %q", t.Name)}, nil)
		}
		if t.Role == memory.Output && l.Log.On(diag.OutputUnwritten) {
			l.checkWritten(t)
		}
	}
}

func (l *Launch) checkWritten(t *memory.Tensor) {
	var first isa.Region
	var gaps, bytes, step int
	regular := true
	writer := l.hazards.Unwritten(&t.Buffer, func(gap isa.Region) {
		switch gaps {
		case 0:
			first = gap
		case 1:
			step = gap.Addr - first.Addr
		}
		regular = regular && gap == isa.Span(first.Addr+gaps*step, first.Bytes)
		gaps, bytes = gaps+1, bytes+gap.Bytes
	})
	if gaps == 0 {
		return
	}
	from, size := first.Addr-t.Addr, t.Type.Size()
	message := fmt.Sprintf("no core wrote %s, which is elements %d to %d", span(&t.Buffer, first), from/size, (from+first.Bytes-1)/size)
	if gaps > 1 && regular {
		message += fmt.Sprintf("; likewise every %d elements, %d B in %d gaps", step/size, bytes, gaps)
	} else if gaps > 1 {
		message += fmt.Sprintf("; %d B in %d such gaps", bytes, gaps)
	}
	if twice, ok := l.hazards.Rewritten(&t.Buffer); ok {
		message += fmt.Sprintf("; %s was written twice", span(&t.Buffer, twice))
	}
	l.Log.Add(diag.Finding{Kind: diag.OutputUnwritten, Site: writer.Site, Message: message,
		Remedy: "check the last tile, the split between cores, and counts that are no multiple of 32 B"}, nil)
}
