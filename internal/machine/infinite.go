package machine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// A result gets a mark when it overflows or is no number, and loses it when it is finite again, as x / Inf is.
// Mostly the values tell. They do not on a chip that saturates, nor where an input holds Inf or NaN of its own. There
// the instruction is first tried in IEEE arithmetic, with Inf in place of what saturated and 1 in place of what was given.

// lookAtGiven notes whether an instruction meets values of an input that are not finite. It looks at a load's
// destination, which is in the host's cache.
func (c *Core) lookAtGiven(in *isa.Instr, from *isa.Buffer) {
	given := c.GM.Tensors[from.Index]
	t := num.Type(given.Type)
	if c.startsUnwritten(from) || !t.IsFloat() {
		return
	}
	if in.Op == isa.GetValue {
		c.givenInfinite = !num.AllFinite(t, in.Scalar[:in.Src0.Type.Size()])
	}
	for _, a := range c.writes() {
		c.eachBurst(&a, func(_ int, bytes []byte) { c.givenInfinite = c.givenInfinite || !num.AllFinite(t, bytes) })
	}
}

// computeWatched is compute, and keeps the marks of Inf and NaN up to date. doubt is that of the scalar operand.
func (c *Core) computeWatched(in *isa.Instr, doubt Doubt) (finite bool) {
	if in.Atomic != isa.AtomicNone && !c.givenInfinite {
		c.lookAtGiven(in, in.Dst.Buffer)
	}
	if (c.givenInfinite || !c.Chip.InfNaN) && calculates(in) && c.needsTrial(in, doubt) {
		c.try(in, doubt)
		return c.compute(in)
	}
	c.clamped = false
	finite = c.compute(in)
	switch from := in.Src0.Buffer; {
	case from != nil && from.Space == isa.GM:
		if !c.givenInfinite {
			c.lookAtGiven(in, from)
		}
	case c.clamped && finite:
		c.markClamped(in)
	case !finite:
		c.markInfinite(in, false, doubt)
	case c.givenInfinite && in.Op == isa.Mmad:
		c.markInfinite(in, c.resultsFinite(in), doubt)
	case doubt.fromData && (in.Op == isa.Duplicate || in.Op == isa.SetValue):
		c.markScalar(in, doubt)
	case c.marked[infinitePlane] > 0 && c.Chip.InfNaN || in.Atomic != isa.AtomicNone:
		c.markInfinite(in, true, doubt)
	}
	return finite
}

// calculates reports whether an instruction can make a value that is not finite.
func calculates(in *isa.Instr) bool {
	switch in.Op.Form() {
	case isa.FormElementwise:
		return in.Op != isa.Copy && in.Op != isa.Duplicate && in.Dst.Type.IsFloat()
	case isa.FormReduce, isa.FormMmad, isa.FormFixpipe:
		return true
	}
	return in.Op == isa.DataCopyMatrix || in.Atomic != isa.AtomicNone
}

// needsTrial reports whether an operand has values that are not what they seem.
func (c *Core) needsTrial(in *isa.Instr, doubt Doubt) (needed bool) {
	if !c.Chip.InfNaN && (len(c.markedSources) > 0 || doubt.infinite != 0) {
		return true
	}
	if !c.givenInfinite {
		return false
	}
	c.footprint = in.Footprint(c.footprint[:0])
	for _, a := range c.footprint {
		if a.Mode != isa.Write {
			c.eachBurst(&a, func(_ int, bytes []byte) { needed = needed || !num.AllFinite(num.Type(a.Operand.Type), bytes) })
		}
	}
	return needed || !scalarFinite(in)
}

// scalarType is that of the elements that an instruction's scalar meets.
func scalarType(in *isa.Instr) num.Type {
	if in.Src0.Buffer != nil {
		return num.Type(in.Src0.Type)
	}
	return num.Type(in.Dst.Type)
}

func scalarFinite(in *isa.Instr) bool {
	t := scalarType(in)
	return num.AllFinite(t, in.Scalar[:t.Size()])
}

// try runs an instruction for its marks alone, and leaves all values as they were.
func (c *Core) try(in *isa.Instr, doubt Doubt) {
	c.footprint, c.saved = in.Footprint(c.footprint[:0]), c.saved[:0]
	for _, a := range c.footprint {
		c.eachBurst(&a, func(_ int, bytes []byte) { c.saved = append(c.saved, bytes...) })
	}
	scalar, real := in.Scalar, c.Chip
	c.substitute(in, doubt)

	c.Chip = c.ieee
	finite := c.compute(in)
	c.markInfinite(in, finite && (in.Op != isa.Mmad || c.resultsFinite(in)), doubt)
	in.Scalar, c.Chip = scalar, real

	rest := c.saved
	for _, a := range c.footprint {
		c.eachBurst(&a, func(_ int, bytes []byte) { rest = rest[copy(bytes, rest):] })
	}
}

// substitute gives the marked operands values that are not finite, and all others finite ones.
func (c *Core) substitute(in *isa.Instr, doubt Doubt) {
	for _, a := range c.footprint {
		if t := num.Type(a.Operand.Type); c.givenInfinite && a.Mode != isa.Write {
			c.eachBurst(&a, func(_ int, bytes []byte) { makeFinite(t, bytes) })
		}
	}
	for _, run := range c.markedSources {
		bytes := c.at(run.buffer, run.Addr)
		makeInfinite(run.dtype, bytes[:min(len(bytes), run.Bytes)], c.savedAt(run))
	}
	switch t := scalarType(in); {
	case doubt.infinite != 0:
		makeInfinite(t, in.Scalar[:t.Size()], in.Scalar[:])
	case c.givenInfinite:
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

func (c *Core) savedAt(run markedSource) []byte { return c.saved[min(len(c.saved), run.offset):] }

// findMarkedSources runs before the marks move, since the destination may be a source.
func (c *Core) findMarkedSources(in *isa.Instr) {
	c.footprint = in.Footprint(c.footprint[:0])
	offset := 0
	for _, a := range c.footprint {
		t, plane := num.Type(a.Operand.Type), c.planeOf(&c.infinite, a.Buffer)
		marked := a.Mode != isa.Write && t.IsFloat() && plane.Any(a.Region)
		c.eachBurst(&a, func(start int, bytes []byte) {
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

func (c *Core) resultsFinite(in *isa.Instr) (finite bool) {
	finite = true
	for _, a := range c.writes() {
		c.eachBurst(&a, func(_ int, bytes []byte) { finite = finite && num.AllFinite(num.Type(in.Dst.Type), bytes) })
	}
	return finite
}

// markInfinite runs after the values have changed. It keeps the marks of the results that are not finite, and gives
// a new one to those that have none.
func (c *Core) markInfinite(in *isa.Instr, finite bool, doubt Doubt) {
	switch {
	case in.Dst.Buffer == nil:
		if in.Op == isa.ReduceSum && !finite && c.Doubt.infinite == 0 {
			c.Doubt.infinite = c.infinite.number(in, in.Src0.Buffer, c.accesses[0].Region)
		}
	case !in.Dst.Type.IsFloat():
	case finite:
		if calculates(in) && in.Op != isa.Mmad {
			c.clearResults(&c.infinite, in)
		}
	default:
		t := num.Type(in.Dst.Type)
		c.markResults(in, doubt, func(element []byte) bool { return !num.AllFinite(t, element[:t.Size()]) })
	}
}

// markClamped is for the instructions that saturate as they go. A sum may have come back down since.
func (c *Core) markClamped(in *isa.Instr) {
	t, found := num.Type(in.Dst.Type), false
	c.markResults(in, Doubt{}, func(element []byte) bool {
		largest := math.Abs(num.LoadFloat(t, element)) == num.MaxFinite(t)
		found = found || largest
		return largest
	})
	if !found {
		c.markResults(in, Doubt{}, func([]byte) bool { return true })
	}
}

// markScalar follows a value that comes back from the scalar unit.
func (c *Core) markScalar(in *isa.Instr, doubt Doubt) {
	made := doubt.infinite != 0 || !c.givenInfinite
	if in.Dst.Type.IsFloat() && (made && !scalarFinite(in) || doubt.infinite != 0 && !c.Chip.InfNaN) {
		c.markResults(in, doubt, func([]byte) bool { return true })
	}
}

// markResults leaves marks on exactly the results that are picked.
func (c *Core) markResults(in *isa.Instr, doubt Doubt, picks func(element []byte) bool) {
	plane, size := c.planeOf(&c.infinite, in.Dst.Buffer), in.Dst.Type.Size()
	settle := func(run isa.Region, picked bool) {
		if !picked {
			plane.Clear(run)
			return
		}
		for addr := run.Addr; addr < run.End(); addr += size {
			if element := isa.Span(addr, size); !plane.Any(element) {
				c.markIn(&c.infinite, in, element, cmp.Or(doubt.infinite, c.infinite.number(in, in.Dst.Buffer, element)))
			}
		}
	}
	for _, a := range c.writes() {
		c.eachBurst(&a, func(addr int, bytes []byte) {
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

func (l *Launch) describeInfinite(f *diag.Finding, element string, made *origin) {
	f.Message = fmt.Sprintf("%s makes Inf or NaN from finite inputs, and it reaches %s", made.op, element)
	if made.op == isa.Fixpipe || made.op == isa.DataCopyMatrix {
		f.Message = fmt.Sprintf("Inf or NaN from finite inputs, made by the Mmads before or by this %s, reaches %s", made.op, element)
	}
	if !l.Chip.InfNaN {
		f.Message += "; this chip saturates, so it arrives as a finite value that is wrong"
	}
	f.Related = []diag.Related{{Message: "stored here", Site: made.stored.at}}
	f.Remedy = "compute in float32, subtract the maximum before Exp, or keep divisors from 0"
}
