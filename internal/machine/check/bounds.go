package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// bounds finds accesses that leave their buffer, or touch one that the kernel has given back.
type bounds struct {
	*scope
	tensors *tensorUse
	scratch scratch
}

// narrowOffsetBytes is how far an offset of 32 bits reaches, whatever the element.
const narrowOffsetBytes = 1 << 31

func (c *bounds) check(in *Step) {
	strayed := false // once an instruction is enough
	in.pastTensorEnd = false
	for i := range in.Accesses {
		a := &in.Accesses[i]
		b := a.Buffer
		reach := a.End() - b.Addr
		outside := a.Addr < b.Addr || reach > b.Bytes
		switch {
		case b.Space == isa.GM:
			c.tensors.touched[b.Index] = true
			if outside || a.Mode != isa.Read || reach > narrowOffsetBytes {
				c.checkGlobal(in, a, outside)
			}
		case outside:
			if !strayed || a.End() > memory.Capacity(c.Chip, b.Space) {
				c.reportOutside(in, a)
			}
			strayed = true
		case b.FreedAt != nil:
			c.Report(about(in.Instr, diag.NotOwned), func(f *diag.Finding) {
				f.Message = fmt.Sprintf("%s %s %s, which has been freed", in.Op, verb(a.Mode), span(b, a.Region))
				f.Related = []diag.Related{{Message: "freed here", Site: b.FreedAt}}
				f.Remedy = "call FreeTensor after the last use"
			})
		case b.Addr+reach > c.Chip.UBScratchOffset && b.Space == isa.UB:
			c.scratch.use(a, in.Site)
		}
	}
}

func (c *bounds) reportOutside(in *Step, a *isa.Access) {
	b := a.Buffer
	f := about(in.Instr, diag.LocalBounds)
	describe := func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s %s %s, but the buffer has %d B", in.Op, verb(a.Mode), span(b, a.Region), b.Bytes)
		f.Related = []diag.Related{{Message: "reserved here", Site: b.Site}}
		f.Remedy = "check the count, mask, repeats and strides against the buffer's size"
	}
	if capacity := memory.Capacity(c.Chip, b.Space); a.End() > capacity {
		describe(&f)
		f.Kind, f.Memory, f.NeedBytes, f.LimitBytes = diag.Capacity, b.Space.String(), a.End(), capacity
		f.Message += fmt.Sprintf("; that takes %s to %d of %d B, %d B over", b.Space, a.End(), capacity, a.End()-capacity)
		f.Buffers = slices.Clone(c.unit.Local[b.Space].Buffers())
		c.fail(f)
	}
	c.Report(f, describe)
}

func (c *bounds) checkGlobal(in *Step, a *isa.Access, outside bool) {
	b := a.Buffer
	t := c.GM.Tensors[b.Index]
	if outside {
		in.pastTensorEnd = true
		c.checkOverrun(in, a)
	}
	element := in.Src0.Type.Size()
	if a.Mode != isa.Read {
		element = in.Dst.Type.Size()
		if t.Role == memory.Input {
			f := about(in.Instr, diag.Parameter)
			f.Message = fmt.Sprintf("%s writes %s, but that tensor is only an input", in.Op, span(b, a.Region))
			f.Remedy = "declare it as updated in place"
			c.fail(f)
		}
	}
	if a.End()-b.Addr > element<<31 && t.Role != memory.Resident { // C++ that gets this far has not wrapped
		c.Report(about(in.Instr, diag.OffsetWidth), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reaches element %d of %q, which 32 bits cannot count", in.Op, (a.End()-b.Addr)/element-1, b.Name)
			f.Remedy = "nothing wraps in Go; a port to Ascend C needs 64-bit offsets here"
		})
	}
}

// checkOverrun lets a copy of whole blocks pass a tensor's end by part of a block, as shipping kernels do.
func (c *bounds) checkOverrun(in *Step, a *isa.Access) {
	b, slack := a.Buffer, 0
	if in.Op == isa.DataCopy {
		slack = isa.BlockBytes - 1
		if a.Mode != isa.Read {
			slack = -b.Bytes & (isa.BlockBytes - 1)
		}
	}
	over := a.End() - b.Addr - b.Bytes
	if a.Addr >= b.Addr && over <= slack {
		return
	}
	f := about(in.Instr, diag.GMBounds)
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
	c.fail(f)
}
