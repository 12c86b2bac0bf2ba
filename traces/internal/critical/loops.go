package critical

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// serialisers are what keeps an instruction in a loop from overlapping with the round before it.
type serialisers struct {
	// barrier is a full barrier since the same line last ran.
	barrier *diag.Site
	// buffer is where a copy's buffer was reserved, if the same line used the same one in the round before.
	buffer *diag.Site
}

// A loopWatch finds the serialisers of one core's instructions.
type loopWatch struct {
	barriers    int
	lastBarrier *diag.Site
	// A pipe starts a new round with each wait.
	rounds [isa.NumPipes]int
	lines  map[loopLine]*lastRun
}

type loopLine struct {
	site *diag.Site
	pipe isa.Pipe
}

type lastRun struct {
	barriers, round, addr int
	serialisers
}

func (w *loopWatch) see(in *isa.Instr) serialisers {
	switch {
	case in.Op == isa.PipeBarrier && in.Flag.Src == isa.All:
		w.barriers, w.lastBarrier = w.barriers+1, in.Site
	case in.Op == isa.WaitFlag:
		w.rounds[in.Pipe]++
	}
	if in.Pipe == isa.S || record.RoleOf(in) != record.Working {
		return serialisers{}
	}
	staged := stagingOperand(in)
	now := lastRun{barriers: w.barriers, round: w.rounds[in.Pipe], addr: staged.Addr}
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
		now.buffer = staged.Buffer.Site
		if now.buffer == nil {
			now.buffer = in.Site
		}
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
