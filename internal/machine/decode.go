package machine

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A decoded instruction holds what follows from the instruction alone: that it is valid, its footprint and its plan.
// Kernels are loops, and every core runs the same ones, so that is worked out once for all that differ only in their
// line, their buffers' names, a vector scalar, or a GM address by whole blocks.
type decoded struct {
	// in is the one that was decoded, on a core of that kind. Its operands were at those places.
	in     isa.Instr
	kind   isa.CoreKind
	places places

	// accesses get their buffers and addresses anew from origins. Their operands are stale.
	accesses []isa.Access
	origins  []accessOrigin
	plan     pipeline.Plan
	// complete says that it has its plan, and has passed the check for overlap. Both need operands within bounds.
	complete bool
	// pattern, if it has one, names its memos. It is then kept for good, and next has the same hash.
	pattern *hazard.Pattern
	next    *decoded
}

// An accessOrigin ties an access to its operand, by that one's index in [operandsOf].
type accessOrigin struct{ operand, offset int }

func operandsOf(in *isa.Instr) [4]*isa.Operand {
	return [...]*isa.Operand{&in.Dst, &in.Src0, &in.Src1, &in.Src2}
}

// places has each operand's memory and address in one word. Of an address in GM, only the part within a block counts.
type places struct{ dst, src0, src1, src2 int }

func placeOf(o *isa.Operand) int {
	switch {
	case o.Buffer == nil:
		return -1
	case o.Buffer.Space == isa.GM:
		return o.Addr & (isa.BlockBytes - 1) << 3
	}
	return o.Addr<<3 | int(o.Buffer.Space)
}

const decodedBits = 12

// decodedSet is a cache with a short list for each hash.
type decodedSet struct {
	slots [1 << decodedBits]*decoded
	// once serves the instructions that are not kept.
	once decoded
}

// keptForms are those whose footprint depends on no values, and takes longer to work out than to look up.
const keptForms = 1<<isa.FormElementwise | 1<<isa.FormCompare | 1<<isa.FormSelect | 1<<isa.FormReduce | 1<<isa.FormBrcb |
	1<<isa.FormCopy | 1<<isa.FormND2NZ | 1<<isa.FormLoad | 1<<isa.FormImage | 1<<isa.FormMmad | 1<<isa.FormFixpipe

// narrow takes a footprint that depends on values from its worst case to what it is.
func (c *Core) narrow(step *check.Step) {
	switch {
	case step.Op.Form() == isa.FormGather:
		if c.canRead(step, step.Offsets()) {
			c.checks.NarrowGather(step)
		}
	case step.Merge != nil && step.Merge.Suspends:
		if !slices.ContainsFunc(step.Accesses[:len(step.Accesses)-1], func(a isa.Access) bool { return !c.canRead(step, a.Region) }) {
			step.Merge.Taken = c.unit.Taken(step.Instr)
			step.Accesses = step.Footprint(step.Accesses[:0])
		}
	}
}

// canRead is false for bytes past the end of UB, which are about to be reported.
func (c *Core) canRead(step *check.Step, r isa.Region) bool {
	if r.End() > c.Chip.UBBytes {
		return false
	}
	if !c.Values && !c.known.ub.All(r) {
		c.Abort(&NeedsValues{step.Site}) // order, and so time, depends on them
	}
	return true
}

// decode validates an instruction.
func (c *Core) decode(in *isa.Instr) *decoded {
	form := in.Op.Form()
	if keptForms>>form&1 == 0 {
		c.workOut(&c.decoded.once, in)
		return &c.decoded.once
	}
	p := places{placeOf(&in.Dst), placeOf(&in.Src0), placeOf(&in.Src1), placeOf(&in.Src2)}
	extent := in.Mask.Count + in.Repeat<<16 + in.Copy.BlockLen<<8 + in.Copy.BlockCount + in.Mmad.UnitFlag
	if image := in.Image; image != nil {
		extent += image.MStartPt<<16 + image.KStartPt
	}
	hash := uint64(((p.dst*8191+p.src0)*8191+p.src1)*8191+extent<<8+int(in.Op)) * 0x9e3779b97f4a7c15
	slot := &c.decoded.slots[hash>>(64-decodedBits)]
	for d := *slot; d != nil; d = d.next {
		if d.places == p && d.kind == c.ID.Kind && alike(&d.in, in, form) {
			in.Pipe = d.in.Pipe
			return d
		}
	}
	return c.decodeInto(slot, in, p)
}

// alike reports whether two instructions with their operands at the same places decode to the same.
func alike(a, b *isa.Instr, form isa.Form) bool {
	walksAlike := func(a, b *isa.Operand) bool {
		return a.BlkStride == b.BlkStride && a.RepStride == b.RepStride && a.Type == b.Type
	}
	if a.Op != b.Op || !walksAlike(&a.Dst, &b.Dst) || !walksAlike(&a.Src0, &b.Src0) ||
		a.Dst.BypassL2 != b.Dst.BypassL2 || a.Src0.BypassL2 != b.Src0.BypassL2 || a.Atomic != b.Atomic {
		return false
	}
	switch form {
	case isa.FormCopy:
		return copiesAlike(&a.Copy, &b.Copy) && a.Scalar == b.Scalar
	case isa.FormND2NZ:
		return a.Nd2Nz == b.Nd2Nz
	case isa.FormLoad:
		return a.Load == b.Load
	case isa.FormImage:
		return a.Image == b.Image || *a.Image == *b.Image
	case isa.FormMmad:
		return a.Mmad == b.Mmad && a.Src1.Type == b.Src1.Type && a.Round == b.Round
	case isa.FormFixpipe:
		return a.Fixpipe == b.Fixpipe
	}
	return walksAlike(&a.Src1, &b.Src1) && masksAlike(&a.Mask, &b.Mask) && a.Repeat == b.Repeat &&
		a.Round == b.Round && a.Cmp == b.Cmp && a.Sel == b.Sel && a.FromRegister == b.FromRegister && a.Order == b.Order
}

// These two are ==, which for structs of this size would be a call.

func copiesAlike(a, b *isa.CopyParams) bool {
	return a.BlockCount == b.BlockCount && a.BlockLen == b.BlockLen && a.SrcGap == b.SrcGap && a.DstGap == b.DstGap &&
		a.LeftPad == b.LeftPad && a.RightPad == b.RightPad &&
		a.IsPad == b.IsPad && a.Relu == b.Relu && a.FirstRows == b.FirstRows && a.Scaled == b.Scaled
}

func masksAlike(a, b *isa.Mask) bool {
	return a.Form == b.Form && a.Count == b.Count && a.Bits[0] == b.Bits[0] && a.Bits[1] == b.Bits[1]
}

func (c *Core) decodeInto(slot **decoded, in *isa.Instr, p places) *decoded {
	const mostKept, usualAccesses = 4, 3 // of one hash, and of one instruction
	kept := 0
	for ; *slot != nil && (*slot).pattern != nil; slot = &(*slot).next {
		kept++
	}
	if *slot == nil {
		*slot = &decoded{places: places{-1, -1, -1, -1}, accesses: make([]isa.Access, 0, usualAccesses)}
	}
	d := *slot
	c.workOut(d, in)
	d.in, d.kind, d.places, d.origins = *in, c.ID.Kind, p, slices.Grow(d.origins[:0], len(d.accesses))
	operands := operandsOf(in)
	for _, a := range d.accesses {
		d.origins = append(d.origins, accessOrigin{slices.Index(operands[:], a.Operand), a.Addr - a.Operand.Addr})
	}
	if kept < mostKept {
		d.pattern = c.Checks.NewPattern(in, d.accesses)
	}
	return d
}

// workOut leaves d as it is if the instruction is not valid.
func (c *Core) workOut(d *decoded, in *isa.Instr) {
	c.validate(in)
	d.accesses, d.complete = in.Footprint(d.accesses[:0]), false
	switch {
	case len(d.accesses) == 0:
	case in.Op == isa.GatherMask && in.Src1.Buffer != nil:
		// Only the worst case would leave the buffer.
		last := &d.accesses[len(d.accesses)-1]
		last.Region = isa.Span(last.Addr, max(1, min(last.Bytes, last.Buffer.Addr+last.Buffer.Bytes-last.Addr)))
	case exec.WritesEmptyGroups(c.Chip, in):
		_, _, unitBytes := in.Reduction()
		repeats, _ := in.Repeats()
		whole := isa.Strided(in.Dst.Addr, unitBytes, repeats, in.Dst.RepStride*unitBytes)
		d.accesses = append(d.accesses, isa.Access{Region: whole, Operand: &in.Dst, Buffer: in.Dst.Buffer, Mode: isa.Write})
	}
}
