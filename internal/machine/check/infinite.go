package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// A result gets a mark when it overflows or is no number, and loses it when it is finite again, as x / Inf is.
// Mostly the values tell. They do not on a chip that saturates, nor where an input holds Inf or NaN of its own. There
// the instruction is first tried in IEEE arithmetic, with Inf in place of what saturated and 1 in place of what was given.

// infinite finds Inf and NaN that are made from finite inputs, and reach an output.
type infinite struct {
	trail
	// given says that Inf or NaN has been loaded from an input, by any core.
	given *bool
	// The rest is working memory for trials.
	footprint     []isa.Access
	saved         []byte
	markedSources []markedSource
}

// move runs before the values change.
func (c *infinite) move(in *Step) {
	c.markedSources = c.markedSources[:0]
	if c.gained == 0 && c.tracker.gm.Empty() {
		return
	}
	if (*c.given || !c.unit.HasInfNaN() || in.Atomic != isa.AtomicNone) && calculates(in) {
		c.findMarkedSources(in)
	}
	c.spread(in)
}

// lookAtGiven notes whether an instruction meets values of an input that are not finite. It looks at a load's
// destination, which is in the host's cache.
func (c *infinite) lookAtGiven(in *Step, from *isa.Buffer) {
	given := c.GM.Tensors[from.Index]
	t := num.Type(given.Type)
	if given.Role == memory.Resident {
		t = typeInResident(in)
	} else if c.startsUnwritten(from) || !t.IsFloat() {
		return
	}
	if in.Op == isa.GetValue {
		*c.given = !num.AllFinite(t, in.Scalar[:in.Src0.Type.Size()])
	}
	for _, a := range in.Writes() {
		c.unit.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) { *c.given = *c.given || !num.AllFinite(t, bytes) })
	}
}

// typeInResident is the type in which to look at bytes that have none. Those that move as integers may yet be floats, and
// whatever is not finite in a wider float has a half that is not finite as a float16.
func typeInResident(in *Step) num.Type {
	moved := in.Src0.Type
	if in.Atomic != isa.AtomicNone {
		moved = in.Dst.Type
	}
	switch {
	case moved.IsFloat() || in.Op == isa.GetValue:
		return num.Type(moved)
	case moved.Size() >= tensor.Float32.Size():
		return num.Type(tensor.Float32)
	}
	return num.Type(tensor.Float16)
}

// compute has the unit compute an instruction, and keeps the marks up to date.
func (c *infinite) compute(in *Step) (finite bool) {
	if !c.on || c.unit.Overflow == exec.OverflowSaturates && c.saturatesByChoice(in) {
		return c.unit.Compute(in.Instr)
	}
	if in.Atomic != isa.AtomicNone && !*c.given {
		c.lookAtGiven(in, in.Dst.Buffer)
	}
	if (*c.given || !c.unit.HasInfNaN()) && calculates(in) && c.needsTrial(in) {
		c.try(in)
		return c.unit.Compute(in.Instr)
	}
	c.unit.Clamped = false
	finite = c.unit.Compute(in.Instr)
	switch from := in.Src0.Buffer; {
	case from != nil && from.Space == isa.GM:
		if !*c.given {
			c.lookAtGiven(in, from)
		}
	case c.unit.Clamped && in.Dst.Buffer == nil:
		c.markInfinite(in, false)
	case c.unit.Clamped && finite:
		c.markClamped(in)
	case !finite:
		c.markInfinite(in, false)
	case *c.given && in.Op == isa.Mmad:
		c.markInfinite(in, c.resultsFinite(in))
	case in.Operand.fromData && (in.Op == isa.Duplicate || in.Op == isa.SetValue):
		c.markScalar(in)
	case c.gained > 0 && c.unit.HasInfNaN() || in.Atomic != isa.AtomicNone:
		c.markInfinite(in, true)
	}
	return finite
}

// saturatesByChoice picks the results that a kernel has asked to saturate, on a chip that need not.
func (c *infinite) saturatesByChoice(in *Step) bool {
	return c.unit.HasInfNaN() && calculates(in) && c.unit.Saturates(num.Type(cmp.Or(in.Dst.Type, in.Src0.Type)))
}

// calculates reports whether an instruction can make a value that is not finite.
func calculates(in *Step) bool {
	switch in.Op.Form() {
	case isa.FormElementwise:
		return in.Op != isa.Copy && in.Op != isa.Duplicate && in.Dst.Type.IsFloat()
	case isa.FormReduce, isa.FormMmad, isa.FormFixpipe:
		return true
	}
	return in.Op == isa.DataCopyMatrix || in.Atomic != isa.AtomicNone
}

// needsTrial reports whether an operand has values that are not what they seem.
func (c *infinite) needsTrial(in *Step) (needed bool) {
	if !c.unit.HasInfNaN() && (len(c.markedSources) > 0 || in.Operand.Overflowed()) {
		return true
	}
	if !*c.given {
		return false
	}
	c.footprint = in.Footprint(c.footprint[:0])
	for _, a := range c.footprint {
		if a.Mode != isa.Write {
			c.unit.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) { needed = needed || !num.AllFinite(num.Type(a.Operand.Type), bytes) })
		}
	}
	return needed || !scalarFinite(in)
}

// scalarType is that of the elements that an instruction's scalar meets.
func scalarType(in *Step) num.Type {
	if in.Src0.Buffer != nil {
		return num.Type(in.Src0.Type)
	}
	return num.Type(in.Dst.Type)
}

func scalarFinite(in *Step) bool {
	t := scalarType(in)
	return num.AllFinite(t, in.Scalar[:t.Size()])
}

// try runs an instruction for its marks alone, and leaves all values as they were.
func (c *infinite) try(in *Step) {
	c.footprint, c.saved = in.Footprint(c.footprint[:0]), c.saved[:0]
	for _, a := range c.footprint {
		c.unit.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) { c.saved = append(c.saved, bytes...) })
	}
	scalar := in.Scalar
	c.substitute(in)

	mode := c.unit.Overflow
	c.unit.Overflow = exec.OverflowInfNaN
	finite := c.unit.Compute(in.Instr)
	c.markInfinite(in, finite && (in.Op != isa.Mmad || c.resultsFinite(in)))
	in.Scalar, c.unit.Overflow = scalar, mode

	rest := c.saved
	for _, a := range c.footprint {
		c.unit.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) { rest = rest[copy(bytes, rest):] })
	}
}

// substitute gives the marked operands values that are not finite, and all others finite ones.
func (c *infinite) substitute(in *Step) {
	for _, a := range c.footprint {
		if t := num.Type(a.Operand.Type); *c.given && a.Mode != isa.Write {
			c.unit.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) { makeFinite(t, bytes) })
		}
	}
	for _, run := range c.markedSources {
		bytes := c.unit.At(run.buffer, run.Addr)
		makeInfinite(run.dtype, bytes[:min(len(bytes), run.Bytes)], c.savedAt(run))
	}
	switch t := scalarType(in); {
	case in.Operand.Overflowed():
		makeInfinite(t, in.Scalar[:t.Size()], in.Scalar[:])
	case *c.given:
		makeFinite(t, in.Scalar[:t.Size()])
	}
}

// A markedSource is some elements that an instruction reads, and that had marks before it.
type markedSource struct {
	isa.Region
	buffer *isa.Buffer
	dtype  num.Type
	// offset is their place among the bytes of the footprint.
	offset int
}

func (c *infinite) savedAt(run markedSource) []byte { return c.saved[min(len(c.saved), run.offset):] }

// findMarkedSources runs before the marks move, since the destination may be a source.
func (c *infinite) findMarkedSources(in *Step) {
	c.footprint = in.Footprint(c.footprint[:0])
	offset := 0
	for _, a := range c.footprint {
		t, plane := num.Type(a.Operand.Type), c.planeOf(a.Buffer)
		marked := a.Mode != isa.Write && t.IsFloat() && plane.Any(a.Region)
		c.unit.EachBurst(a.Buffer, a.Region, func(start int, bytes []byte) {
			if marked && len(bytes) > 0 {
				plane.Runs(start, start+len(bytes), func(addr, n int, _ shadow.Origin) {
					c.markedSources = append(c.markedSources, markedSource{isa.Span(addr, n), a.Buffer, t, offset + addr - start})
				})
			}
			offset += len(bytes)
		})
	}
}

func makeFinite(t num.Type, bytes []byte) {
	const stretch = 8 * isa.BlockBytes
	for part := range slices.Chunk(bytes, stretch) {
		if num.AllFinite(t, part) {
			continue
		}
		for element := range slices.Chunk(part, t.Size()) {
			if !num.AllFinite(t, element) {
				num.StoreFloat(t, element, 1)
			}
		}
	}
}

// makeInfinite undoes saturation, which turns NaN into 0.
func makeInfinite(t num.Type, bytes, values []byte) {
	for i := 0; t.IsFloat() && i+t.Size() <= len(bytes); i += t.Size() {
		num.StoreFloat(t, bytes[i:], num.LoadFloat(t, values[i:])*math.Inf(1))
	}
}

func (c *infinite) resultsFinite(in *Step) (finite bool) {
	finite = true
	for _, a := range in.Writes() {
		c.unit.EachBurst(a.Buffer, a.Region, func(_ int, bytes []byte) { finite = finite && num.AllFinite(num.Type(in.Dst.Type), bytes) })
	}
	return finite
}

// markInfinite runs after the values have changed. It keeps the marks of the results that are not finite, and gives
// a new one to those that have none.
func (c *infinite) markInfinite(in *Step, finite bool) {
	switch {
	case in.Dst.Buffer == nil:
		if in.Op == isa.ReduceSum && !finite && in.Result.infinite == 0 {
			in.Result.infinite = c.tracker.number(in, in.Src0.Buffer, in.Accesses[0].Region)
		}
	case !in.Dst.Type.IsFloat():
	case finite:
		if calculates(in) && in.Op != isa.Mmad {
			c.clearResults(in)
		}
	default:
		t := num.Type(in.Dst.Type)
		c.markResults(in, func(element []byte) bool { return !num.AllFinite(t, element[:t.Size()]) })
	}
}

// markClamped is for the instructions that saturate as they go. A sum may have come back down since.
func (c *infinite) markClamped(in *Step) {
	t, found := num.Type(in.Dst.Type), false
	c.markResults(in, func(element []byte) bool {
		largest := math.Abs(num.LoadFloat(t, element)) == num.MaxFinite(t)
		found = found || largest
		return largest
	})
	if !found {
		c.markResults(in, func([]byte) bool { return true })
	}
}

// markScalar follows a value that comes back from the scalar unit.
func (c *infinite) markScalar(in *Step) {
	made := in.Operand.Overflowed() || !*c.given
	if in.Dst.Type.IsFloat() && (made && !scalarFinite(in) || in.Operand.Overflowed() && !c.unit.HasInfNaN()) {
		c.markResults(in, func([]byte) bool { return true })
	}
}

// markResults leaves marks on exactly the results that are picked.
func (c *infinite) markResults(in *Step, picks func(element []byte) bool) {
	plane, size := c.planeOf(in.Dst.Buffer), in.Dst.Type.Size()
	settle := func(run isa.Region, picked bool) {
		if !picked {
			plane.Clear(run)
			return
		}
		for addr := run.Addr; addr < run.End(); addr += size {
			if element := isa.Span(addr, size); !plane.Any(element) {
				c.markResult(in, element, cmp.Or(in.Operand.infinite, c.tracker.number(in, in.Dst.Buffer, element)))
			}
		}
	}
	for _, a := range in.Writes() {
		c.unit.EachBurst(a.Buffer, a.Region, func(addr int, bytes []byte) {
			for from, to := 0, 0; from+size <= len(bytes); from = to {
				picked := picks(bytes[from:])
				for to = from + size; to+size <= len(bytes) && picks(bytes[to:]) == picked; {
					to += size
				}
				settle(isa.Span(addr+from, to-from), picked)
			}
		})
	}
}

func reportInfiniteOutput(e *env, element func() string, made *origin) {
	e.Log.Add(diag.Finding{Kind: diag.NotFinite, Site: made.at, Instruction: made.op.String(), Core: made.stored.core}, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s makes Inf or NaN from finite inputs, and it reaches %s", made.op, element())
		if made.op == isa.Fixpipe || made.op == isa.DataCopyMatrix {
			f.Message = fmt.Sprintf("Inf or NaN from finite inputs, made by the Mmads before or by this %s, reaches %s", made.op, element())
		}
		if !e.Chip.InfNaN {
			f.Message += "; this chip saturates, so it arrives as a finite value that is wrong"
		}
		f.Related = []diag.Related{{Message: "stored here", Site: made.stored.at}}
		f.Remedy = "compute in float32, subtract the maximum before Exp, or keep divisors from 0"
	})
}
