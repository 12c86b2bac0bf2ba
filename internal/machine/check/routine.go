package check

import (
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// Without values, most instructions of a loop leave the checks nothing to do: they meet no mark and no fill, and what
// they would clear is clear since the round before. Such an instruction is routine on its core. Only its order, its
// buffers and its place in GM are then judged again.
//
// That holds while the core gains nothing that the instruction could meet or clear. So each state that a check keeps
// without values must raise [Core.version] when it grows, or be tested in [Core.mayBeRoutine], or belong to
// instructions that are [Step.NeverRoutine].

// A Memo is what the checks remember of one decoded instruction on one core.
type Memo struct {
	hazard.Use
	// clean holds, for two kinds of mark, the [trail.gained] at which none was met. None is met again until that changes.
	clean [infiniteMark]uint32
	// routineAt is the [Core.version] at which it was routine, if ever.
	routineAt int
	// reach is how far it reads from the address of a source in GM.
	reach int
}

// A routine is one core's memos, which pass from block to block.
type routine struct {
	// pages are by the numbers of patterns. A loop's lie in a row, which suits the host's cache.
	pages []*[pageMemos]Memo
	// upsets counts its blocks, findings, fills and known values.
	upsets int
}

const pageMemos = 16

// MemoOf returns the core's memo for the instructions of a pattern.
func (c *Core) MemoOf(p *hazard.Pattern) *Memo {
	r := c.routine
	for p.Number/pageMemos >= uint(len(r.pages)) {
		r.pages = append(r.pages, new([pageMemos]Memo))
	}
	return &r.pages[p.Number/pageMemos][p.Number%pageMemos]
}

func (c *Core) version() int { return c.routine.upsets + int(c.marks.uninit.gained) }

func (c *Core) mayBeRoutine() bool {
	return !c.marks.unread.on && len(c.marks.uninit.partlyMarked) == 0
}

// Done runs after an instruction has met all the checks.
func (c *Core) Done(in *Step) {
	if in.Computed || in.filled {
		c.routine.upsets++ // which outdates every memo, its own too
		return
	}
	memo, uninit := in.Memo, &c.marks.uninit
	if memo == nil {
		return
	}
	memo.routineAt = 0
	if in.NeverRoutine || in.InSharedGM || !c.mayBeRoutine() || uninit.on && memo.clean[uninitMark] != uninit.gained {
		return
	}
	memo.reach = 0
	for i := range in.Accesses {
		if a := &in.Accesses[i]; a.Buffer.Space == isa.GM {
			if a.Buffer != in.Src0.Buffer || a.Addr < in.Src0.Addr {
				return
			}
			memo.reach = max(memo.reach, a.End()-in.Src0.Addr)
		}
	}
	memo.routineAt = in.versionBefore
}

// IsRoutine reports whether only the order of an instruction is left to judge.
func (c *Core) IsRoutine(in *isa.Instr, scalar *Taint, memo *Memo) bool {
	was := &memo.Buffers
	if memo.routineAt != c.version() || !c.mayBeRoutine() || scalar.uninit != 0 ||
		!isHeld(in.Dst.Buffer, was[0]) || !isHeld(in.Src0.Buffer, was[1]) || !isHeld(in.Src1.Buffer, was[2]) || !isHeld(in.Src2.Buffer, was[3]) {
		return false
	}
	if memo.reach == 0 {
		return true
	}
	from := in.Src0.Addr - in.Src0.Buffer.Addr
	return from >= 0 && from+memo.reach <= min(in.Src0.Buffer.Bytes, narrowOffsetBytes)
}

func isHeld(b, was *isa.Buffer) bool { return b == was && (b == nil || b.FreedAt == nil) }

// Repeat stands for all the checks of a routine instruction that races with nothing.
func (c *Core) Repeat(in *isa.Instr, memo *Memo) {
	c.Flags.issued[in.Pipe&isa.All]++
	c.order.Repeat(&memo.Use, in.Site)
}

// NewPattern is for an instruction whose footprint has just been worked out. It returns nil if that can have no memos.
func (l *Launch) NewPattern(in *isa.Instr, footprint []isa.Access) *hazard.Pattern {
	return l.hazards.NewPattern(in, footprint)
}
