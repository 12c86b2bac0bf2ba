package hazard

import (
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// Kernels are loops, and every core runs the same ones. So the latest accesses to a core's memories are not in its logs,
// but in a list for each pipe, of whole instructions. Whether two of those touch the same bytes is worked out once for
// the launch, and an instruction that comes round again only moves to the end of its list. For whatever the lists cannot
// answer, they are emptied into the logs.

// mostPatterns bounds the square of verdicts, and longestWalk a search of a list.
const mostPatterns, longestWalk = 1 << 10, 24

// A Pattern is all that instructions with the same footprint in the core's memories have in common.
type Pattern struct {
	// Number counts the launch's patterns, from 0.
	Number        uint
	op            isa.Op
	pipe          isa.Pipe
	orderedByCube bool
	parts         []part
	// touches has a bit for each memory that it reads, and one for each that it writes. fears has those that it may race with.
	touches, fears uint16
	// verdicts are on earlier patterns, by their numbers.
	verdicts []verdict
}

type part struct {
	isa.Region
	space   isa.Space
	kind    kind
	operand int
}

type verdict uint8

const (
	unjudged verdict = iota
	apart
	clashing
)

func touchOf(space isa.Space, mode isa.AccessMode) (touches, fears uint16) {
	read, written := uint16(1)<<space, uint16(1)<<isa.NumSpaces<<space
	if mode == isa.Read {
		return read, written
	}
	return written, read | written
}

// A Use is a core's latest instruction of some pattern.
type Use struct {
	Pattern *Pattern
	// Buffers are those of its operands.
	Buffers        [4]*isa.Buffer
	site           *diag.Site
	epoch          int64
	earlier, later *Use
}

// recent is the list of one pipe.
type recent struct {
	last *Use
	// touches are those of all that the pipe has ever done, and logged is the epoch of the last that is in the logs.
	touches uint16
	logged  int64
}

// NewPattern takes a footprint that has just been worked out. It returns nil once the launch has too many.
func (l *Launch) NewPattern(in *isa.Instr, footprint []isa.Access) *Pattern {
	if l.patterns == mostPatterns || in.Pipe == isa.S {
		return nil
	}
	p := &Pattern{Number: l.patterns, op: in.Op, pipe: in.Pipe, orderedByCube: orderedByCube(in), parts: make([]part, 0, len(footprint))}
	l.patterns++
	for _, a := range footprint {
		if space := a.Buffer.Space; space != isa.GM {
			operand := slices.Index([]*isa.Operand{&in.Dst, &in.Src0, &in.Src1, &in.Src2}, a.Operand)
			touches, fears := touchOf(space, a.Mode)
			p.parts = append(p.parts, part{a.Region, space, kindOf(in.Pipe, a.Mode), operand})
			p.touches, p.fears = p.touches|touches, p.fears|fears
		}
	}
	return p
}

// AmongRecent is [Core.Unordered] for a pattern, without GM. It is not sure if the logs may hold more.
func (c *Core) AmongRecent(p *Pattern) (pipes uint8, sure bool) {
	for {
		pipes, sure, stuck := c.walk(p)
		if stuck == nil {
			return pipes, sure
		}
		if n := int(stuck.Number); n < len(p.verdicts) && p.verdicts[n] != unjudged {
			c.logRecent(stuck.pipe)
		} else {
			p.verdicts = append(p.verdicts, make([]verdict, int(c.launch.patterns)-len(p.verdicts))...)
			p.verdicts[n] = c.launch.judge(stuck, p)
		}
	}
}

// walk calls nothing, which makes it fast. So it is stuck at a pattern that has no verdict yet, or lies too far back.
func (c *Core) walk(p *Pattern) (pipes uint8, sure bool, stuck *Pattern) {
	clock, sure := &c.clocks[p.pipe&isa.All], true
	for left := uint(c.active); left != 0; left &= left - 1 {
		q := uint(bits.TrailingZeros(left)) & uint(isa.All)
		list, awaited := &c.recent[q], clock[q]
		if list.touches&p.fears == 0 {
			continue
		}
		u := list.last
		for steps := 0; u != nil && u.epoch > awaited; u, steps = u.earlier, steps+1 {
			n := u.Pattern.Number
			if steps == longestWalk || n >= uint(len(p.verdicts)) || p.verdicts[n] == unjudged {
				return 0, false, u.Pattern
			}
			if p.verdicts[n] == clashing {
				pipes |= 1 << q
				break
			}
		}
		if u == nil && list.logged > awaited {
			sure = false
		}
	}
	return pipes, sure, nil
}

// judge says whether an instruction must be ordered after an earlier one.
func (l *Launch) judge(earlier, later *Pattern) verdict {
	if earlier.pipe == isa.M && later.orderedByCube {
		return apart
	}
	for i := range earlier.parts {
		for j := range later.parts {
			a, b := &earlier.parts[i], &later.parts[j]
			if a.Addr >= b.End() || b.Addr >= a.End() || a.space != b.space || l.rivals[b.kind]>>a.kind&1 == 0 {
				continue
			}
			if _, shared := a.Overlap(b.Region); shared {
				return clashing
			}
		}
	}
	return apart
}

// Repeat is [Core.Record] for a use whose pattern and buffers are set, without GM.
func (c *Core) Repeat(u *Use, at *diag.Site) {
	pipe := u.Pattern.pipe & isa.All
	list := &c.recent[pipe]
	u.site, u.epoch = at, c.epochs[pipe]
	if u == list.last {
		return
	}
	if u.later != nil {
		if u.later.earlier = u.earlier; u.earlier != nil {
			u.earlier.later = u.later
		}
	}
	if u.earlier, u.later = list.last, nil; list.last != nil {
		list.last.later = u
	}
	if list.last = u; u.Pattern.touches&^list.touches != 0 {
		for _, p := range u.Pattern.parts {
			c.touch(u.Buffers[p.operand], p.kind)
		}
	}
}

// touch notes a kind of access to a memory of the core, and returns its log. That is made now, even if it stays empty.
func (c *Core) touch(b *isa.Buffer, k kind) *log {
	touches, _ := touchOf(b.Space, k.mode())
	c.recent[k.pipe()].touches |= touches
	c.active |= 1 << k.pipe()
	return c.logFor(b, k)
}

// logUnordered empties the lists that an instruction may race with.
func (c *Core) logUnordered(p isa.Pipe, footprint []isa.Access) {
	var all uint16
	for i := range footprint {
		_, fears := touchOf(footprint[i].Buffer.Space, footprint[i].Mode)
		all |= fears
	}
	for left := uint(c.active); left != 0; left &= left - 1 {
		q := isa.Pipe(bits.TrailingZeros(left)) & isa.All
		if list := &c.recent[q]; list.last != nil && list.touches&all != 0 && list.last.epoch > c.clocks[p&isa.All][q] {
			c.logRecent(q)
		}
	}
}

// logRecent empties a pipe's list into its logs.
func (c *Core) logRecent(pipe isa.Pipe) {
	for u := c.recent[pipe&isa.All].takeAll(); u != nil; u = u.unlink() {
		for i := range u.Pattern.parts {
			p := &u.Pattern.parts[i]
			c.logOnChip(p.kind, &entry{Region: p.Region, epoch: u.epoch, site: u.site, buffer: u.Buffers[p.operand], op: u.Pattern.op})
		}
	}
}

// takeAll returns the first use. The caller unlinks each.
func (r *recent) takeAll() (first *Use) {
	for first, r.last = r.last, nil; first != nil && first.earlier != nil; {
		first = first.earlier
	}
	return first
}

// unlink takes the first use off its list, and returns the next.
func (u *Use) unlink() (next *Use) {
	next, u.earlier, u.later = u.later, nil, nil
	return next
}
