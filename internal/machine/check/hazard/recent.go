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
	number        uint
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
	p := &Pattern{number: l.patterns, op: in.Op, pipe: in.Pipe, orderedByCube: orderedByCube(in)}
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

// AmongRecent is [Core.Unordered] for a pattern, without GM. It is not sure if the answer needs the logs.
func (c *Core) AmongRecent(p *Pattern) (pipes uint8, sure bool) {
	pipes, sure, unknown := c.walk(p)
	for ; unknown != nil; pipes, sure, unknown = c.walk(p) {
		p.verdicts = append(p.verdicts, make([]verdict, max(0, int(unknown.number)+1-len(p.verdicts)))...)
		p.verdicts[unknown.number] = c.launch.judge(unknown, p)
	}
	return pipes, sure
}

// walk stops at a pattern on which there is no verdict yet, and so needs to call nothing.
func (c *Core) walk(p *Pattern) (pipes uint8, sure bool, unknown *Pattern) {
	clock := &c.clocks[p.pipe&isa.All]
	for left := uint(c.active); left != 0; left &= left - 1 {
		q := uint(bits.TrailingZeros(left)) & uint(isa.All)
		list, awaited := &c.recent[q], clock[q]
		switch {
		case list.touches&p.fears == 0:
			continue
		case list.logged > awaited:
			return 0, false, nil
		}
		for u, steps := list.last, 0; u != nil && u.epoch > awaited; u, steps = u.earlier, steps+1 {
			n := u.Pattern.number
			if steps == longestWalk {
				return 0, false, nil
			} else if n >= uint(len(p.verdicts)) || p.verdicts[n] == unjudged {
				return 0, false, u.Pattern
			} else if p.verdicts[n] == clashing {
				pipes |= 1 << q
				break
			}
		}
	}
	return pipes, true, nil
}

// judge says whether an instruction must be ordered after an earlier one.
func (l *Launch) judge(earlier, later *Pattern) verdict {
	if earlier.pipe == isa.M && later.orderedByCube {
		return apart
	}
	for _, a := range earlier.parts {
		for _, b := range later.parts {
			if a.space != b.space || l.rivals[b.kind]>>a.kind&1 == 0 {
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
	if u.later == nil { // it is in no list
		list.touches, c.active = list.touches|u.Pattern.touches, c.active|1<<pipe
	} else if u.later.earlier = u.earlier; u.earlier != nil {
		u.earlier.later = u.later
	}
	if u.earlier, u.later = list.last, nil; list.last != nil {
		list.last.later = u
	}
	list.last = u
}

// logRecent empties the lists into the logs.
func (c *Core) logRecent() {
	for left := c.active; left != 0; left &= left - 1 {
		for u := c.recent[bits.TrailingZeros8(left)].takeAll(); u != nil; u = u.unlink() {
			for i := range u.Pattern.parts {
				p := &u.Pattern.parts[i]
				c.logOnChip(p.kind, &entry{Region: p.Region, epoch: u.epoch, site: u.site, buffer: u.Buffers[p.operand], op: u.Pattern.op})
			}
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
