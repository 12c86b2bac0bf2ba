package correlate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/tensor"
)

// A held is a tensor that a launch wrote.
type held struct {
	bytes float64
	// usedAt is the cache's clock once it was written, or at the start of the last launch that read it.
	usedAt float64
}

// A cache follows the tensors of one device's launches through L2, least recently used first out. A profile has no
// addresses, so tensors are told by their types and shapes, and in doubt a tensor is in L2.
type cache struct {
	chip *chip.Chip
	// clock counts the bytes that have come in.
	clock float64
	// unread has by size the outputs that no launch has read yet, and written by type and shape the latest few.
	unread  map[float64][]*held
	written map[string][]*held
}

// outOfL2 gives the rows for which the launches before them show that at least half of what they read has left L2,
// as the skip connection of a layer has. It gives none unless start times tell the order of the launches.
func (p *Profile) outOfL2(c *chip.Chip) map[*record]bool {
	out, caches := map[*record]bool{}, map[string]*cache{}
	for _, r := range p.inOrder() {
		device := r.cells[colDevice]
		if caches[device] == nil {
			caches[device] = &cache{chip: c, unread: map[float64][]*held{}, written: map[string][]*held{}}
		}
		inputs, outputs := p.operands(r, colInputShapes, colInputTypes), p.operands(r, colOutputShapes, colOutputTypes)
		out[r] = caches[device].launch(inputs, outputs, p.figure(r, colDuration))
	}
	return out
}

// inOrder sorts the rows by their start. It gives none if most starts are absent, or were rounded until they are equal.
func (p *Profile) inOrder() (ordered []*record) {
	starts, different := map[*record]float64{}, map[float64]bool{}
	for i := range p.records {
		r := &p.records[i]
		if us := p.figure(r, colStart); us > 0 {
			ordered, starts[r], different[us] = append(ordered, r), us, true
		}
	}
	if 2*len(different) <= len(p.records) {
		return nil
	}
	slices.SortStableFunc(ordered, func(a, b *record) int { return cmp.Compare(starts[a], starts[b]) })
	return ordered
}

// operands gives those of a row's inputs or outputs that can be read.
func (p *Profile) operands(r *record, shapesColumn, typesColumn column) (list []operand) {
	shapes, _ := p.shapes(r, shapesColumn)
	types := items(r.cells[typesColumn])
	for i, shape := range shapes[:min(len(shapes), len(types))] {
		if dtype, err := tensor.ParseDType(types[i]); err == nil && len(shape) > 0 {
			list = append(list, operand{dtype: dtype, shape: shape})
		}
	}
	return list
}

func (o operand) bytes() float64 { return float64(o.shape.Elements()) * float64(o.dtype.Size()) }

// likeness is equal for tensors that differ at most in axes of length 1.
func (o operand) likeness() string {
	return fmt.Sprint(o.dtype, slices.DeleteFunc(slices.Clone(o.shape), func(n int) bool { return n == 1 }))
}

// launch passes a launch's tensors through the cache, and reports whether at least half of what it read had left. That
// is never so for a launch that overruns L2 by itself, which misses in any state.
func (c *cache) launch(inputs, outputs []operand, us float64) bool {
	var read, left, unknown, wrote float64
	var sources []*held
	for _, in := range inputs {
		read += in.bytes()
		switch source := c.source(in, sources); {
		case source == nil:
			unknown += in.bytes()
		case !c.holds(source):
			left += in.bytes()
			fallthrough
		default:
			sources = append(sources, source)
		}
	}
	for _, source := range sources {
		source.usedAt = c.clock
	}
	// A launch may read only a little of a large table: no more than DRAM gives in its time.
	c.clock += left + min(unknown, us*c.chip.Timing.DRAMBudgetGBps*1e3)
	for _, out := range outputs {
		wrote += out.bytes()
		c.write(out)
	}
	return left > 0 && 2*left >= read && read+wrote <= float64(c.chip.L2Bytes)
}

func (c *cache) holds(t *held) bool { return c.clock-t.usedAt+t.bytes <= float64(c.chip.L2Bytes) }

// source takes an input for a view of an output in L2 that is yet unread, or else for the last used of its shape.
func (c *cache) source(in operand, taken []*held) (source *held) {
	if unread := c.unread[in.bytes()]; len(unread) > 0 && c.holds(unread[len(unread)-1]) {
		source, c.unread[in.bytes()] = unread[len(unread)-1], unread[:len(unread)-1]
		if !slices.Contains(taken, source) {
			return source
		}
		source = nil
	}
	for _, t := range c.written[in.likeness()] {
		if !slices.Contains(taken, t) && (source == nil || t.usedAt > source.usedAt) {
			source = t
		}
	}
	return source
}

func (c *cache) write(out operand) {
	const remembered = 8
	c.clock += out.bytes()
	t, alike := &held{out.bytes(), c.clock}, c.written[out.likeness()]
	c.unread[t.bytes] = append(c.unread[t.bytes], t)
	c.written[out.likeness()] = append(alike[max(0, len(alike)+1-remembered):], t)
}
