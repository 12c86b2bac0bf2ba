package critical

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// serialisers are what keeps an instruction in a loop from overlapping with the round before it.
type serialisers struct {
	// barrier is a full barrier since the same line last ran.
	barrier *diag.Site
	// stall is the same for a wait of the scalar unit for another pipe.
	stall *diag.Site
	// buffer is where a copy's buffer was reserved, if the same line used the same one in the round before.
	buffer *diag.Site
}

// A loopWatch finds the serialisers of one core's instructions.
type loopWatch struct {
	barriers, stalls       int
	lastBarrier, lastStall *diag.Site
	singles                []Single
	// A pipe starts a new round with each wait.
	rounds [isa.NumPipes]int
	lines  map[loopLine]*lastRun
}

// A Single is a buffer that the copies of a pipe use in one round after another.
type Single struct {
	Copies      isa.Pipe
	Space       isa.Space
	Addr, Bytes int
	Site        *diag.Site
}

// withSingle knows a buffer by its place, which is the same in every block.
func withSingle(singles []Single, s Single) []Single {
	if slices.ContainsFunc(singles, func(known Single) bool { return known.Space == s.Space && known.Addr == s.Addr }) {
		return singles
	}
	return append(singles, s)
}

type loopLine struct {
	site *diag.Site
	pipe isa.Pipe
}

type lastRun struct {
	barriers, stalls, round, addr int
	serialisers
}

func (w *loopWatch) see(in *isa.Instr) serialisers {
	switch {
	case in.Op == isa.PipeBarrier && in.Flag.Src == isa.All:
		w.barriers, w.lastBarrier = w.barriers+1, in.Site
	case in.Op == isa.WaitFlag && in.Pipe == isa.S:
		w.stalls, w.lastStall = w.stalls+1, in.Site
	case in.Op == isa.WaitFlag:
		w.rounds[in.Pipe]++
	}
	if in.Pipe == isa.S || record.RoleOf(in) != record.Working {
		return serialisers{}
	}
	staged := stagingOperand(in)
	now := lastRun{barriers: w.barriers, stalls: w.stalls, round: w.rounds[in.Pipe], addr: staged.Addr}
	last := w.lines[loopLine{in.Site, in.Pipe}]
	switch {
	case last == nil:
		w.lines[loopLine{in.Site, in.Pipe}] = new(now)
		return serialisers{}
	case last.barriers != now.barriers:
		now.barrier = w.lastBarrier
	case last.round == now.round:
		return last.serialisers // it goes on with the same tile
	case isCopyPipe(in.Pipe) && last.addr == now.addr && staged.Buffer != nil:
		b := staged.Buffer
		now.buffer = cmp.Or(b.Site, in.Site)
		w.singles = withSingle(w.singles, Single{in.Pipe, b.Space, b.Addr, b.Bytes, now.buffer})
	}
	if last.stalls != now.stalls {
		now.stall = w.lastStall
	}
	*last = now
	return now.serialisers
}

// stagingOperand is the side of a copy that is nearer to the arithmetic.
func stagingOperand(in *isa.Instr) *isa.Operand {
	if in.Pipe == isa.MTE3 || in.Pipe == isa.FIX {
		return &in.Src0
	}
	return &in.Dst
}
