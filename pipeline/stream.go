package pipeline

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A Stream takes one core's instructions in program order, and keeps of each only what its time depends on.
type Stream struct {
	model  *model
	traced bool
	// batch is what the kernel has added since it was last resumed. How long it lets that become changes no time.
	batch []record
	// scalar is work of pipe S that no listener wants to see. It is folded into the next record's issue.
	scalar Time
	kept   int64 // the events so far
	work   Work
	// fetched says that the core has fetched the tiling. queued says that a queue call follows the last vector call.
	fetched, queued bool

	pipes [isa.NumPipes]pipe
	// flags has the signals that are set and not yet consumed, for each pair of pipes and id.
	flags [1 << pairBits][]ring[signal]
}

// Work counts what a core executed.
type Work struct {
	// Instructions are those of all pipes, flags and barriers included.
	Instructions int64
	// CubeOps counts two for each multiply-add of an Mmad, and VectorOps one for each lane of a vector instruction.
	CubeOps, VectorOps int64
}

type kind uint8

const (
	local kind = iota
	global
	moved // a global record whose transfer is over
	set
	wait
	barrier
	unitSet
	barrierAll
	crossSet
	crossWait
	crossed // a crossWait whose signal has come
)

// A record is what the engine keeps of an instruction. The host's cache holds thousands, so it is small.
type record struct {
	// time is at first the scalar time that the call takes, then when it was issued, and at last when it started.
	time Time
	busy Time
	class
}

type class struct {
	kind kind
	pipe isa.Pipe
	// variant is the latencyClass of local work, and the isa.CrossMode of a cross-core set.
	variant uint8
	// flag is a [flagSlot], or a cross-core id.
	flag int32
}

// Now is the scalar unit's time. It holds when the program has just been resumed, and all it added has been issued.
func (s *Stream) Now() Time { return s.pipes[isa.S].free.time + s.scalar }

// Add takes the next instruction, with its plan. Those of [isa.FormScalar] need none.
func (s *Stream) Add(in *isa.Instr, p *Plan) {
	if p != nil {
		s.work.Instructions++
	}
	switch {
	case in.Pipe == isa.S:
		if s.scalar += s.scalarTime(in); !s.traced {
			return
		}
		s.add(class{pipe: isa.S}, 0, 0)
	case !p.global:
		s.addLocal(in, p)
		return
	case p.transfer.region.Count == 0: // an empty copy is only issued
		s.add(class{pipe: in.Pipe}, p.issue, 0)
	default:
		s.add(class{kind: global, pipe: in.Pipe}, p.issue, 0)
		t := s.pipes[in.Pipe].transfers.push()
		*t = p.transfer
		gm := gmOperand(in)
		t.tensor, t.region.Addr = gm.Buffer, t.region.Addr+gm.Addr
	}
	if s.traced {
		s.keep(in)
	}
}

// AddQueueCall takes a queue's bookkeeping for one of its buffers, which only a listener needs as an instruction.
func (s *Stream) AddQueueCall(call string, buffer *isa.Buffer, at *diag.Site) {
	s.scalar, s.queued = s.scalar+s.model.queueCall, true
	if s.traced {
		s.keepQueueCall(call, buffer, at)
	}
}

func (s *Stream) keepQueueCall(call string, buffer *isa.Buffer, at *diag.Site) {
	s.add(class{pipe: isa.S}, 0, 0)
	s.keep(&isa.Instr{Op: isa.QueueCall, Site: at, Call: call, Dst: isa.Operand{Buffer: buffer, Addr: buffer.Addr}})
}

// AddCacheMiss stalls the scalar unit for the GM line that its next access needs.
func (s *Stream) AddCacheMiss(in *isa.Instr, tensor *isa.Buffer, line isa.Region) {
	s.add(class{kind: global, pipe: isa.S}, 0, 0)
	if *s.pipes[isa.S].transfers.push() = (transfer{tensor: tensor, region: line}); s.traced {
		s.keep(in)
	}
}

func (s *Stream) add(c class, issue, busy Time) {
	s.batch, s.scalar = append(s.batch, record{s.scalar + issue, busy, c}), 0
}

// keep makes the event of the last record. It is apart so that the far commoner paths have small frames.
//
//go:noinline
func (s *Stream) keep(in *isa.Instr) *Event {
	e := s.pipes[s.batch[len(s.batch)-1].pipe].events.push()
	*e = Event{Index: s.kept, Instr: new(*in)}
	s.kept++
	return e
}

func (s *Stream) scalarTime(in *isa.Instr) Time {
	switch m := s.model; in.Op {
	case isa.InitPipe:
		return m.prologue
	case isa.GetTilingData:
		if s.fetched {
			return m.scalarOp
		}
		s.fetched = true
		return m.tilingData
	case isa.Scalar:
		return Time(in.Ops) * m.scalarOp
	default:
		return m.scalarOp
	}
}

func (s *Stream) addLocal(in *isa.Instr, p *Plan) {
	s.work.CubeOps += p.work.CubeOps
	s.work.VectorOps += p.work.VectorOps
	fixed := p.cost.fixed
	if s.queued && p.vector {
		fixed, s.queued = fixed+cycles(s.model.VecQueueCycles), false
	}
	s.add(class{pipe: in.Pipe, variant: uint8(p.cost.latency)}, p.issue, fixed+p.cost.rate+p.cost.conflict)
	if s.traced {
		cost := &s.keep(in).Cost
		p.cost.split(in, cost)
		cost[Startup] = fixed
	}
}

// AddSync takes a flag or a barrier, which most instructions are.
func (s *Stream) AddSync(in *isa.Instr) {
	f, to, issue := &in.Flag, in.Pipe, s.model.issue
	if f.Unit {
		issue = 0
	} else {
		s.work.Instructions++
	}
	kind, flag := barrier, int32(f.ID)
	switch in.Op {
	case isa.SetFlag, isa.WaitFlag:
		if kind, flag = set, flagSlot(f); in.Op == isa.WaitFlag {
			kind = wait
		} else if f.Unit {
			kind = unitSet
		}
		for ids := &s.flags[flag&(1<<pairBits-1)]; int(flag>>pairBits) >= len(*ids); {
			*ids = append(*ids, ring[signal]{})
		}
	case isa.CrossCoreSetFlag:
		kind = crossSet
	case isa.CrossCoreWaitFlag:
		kind = crossWait
	default:
		if f.Src == isa.All {
			kind, to = barrierAll, isa.S
		}
	}
	if s.add(class{kind, to, uint8(f.Mode), flag}, issue, 0); s.traced {
		s.keep(in)
	}
}

const pipeBits, pairBits = 3, 6

func (s *Stream) signals(slot int32) *ring[signal] {
	return &s.flags[slot&(1<<pairBits-1)][slot>>pairBits]
}

// flagSlot numbers the flags. The lowest bits are the pipe that waits.
func flagSlot(f *isa.Flag) int32 {
	id := 2 * f.ID
	if f.Unit {
		id++
	}
	return int32((id<<pipeBits|int(f.Src))<<pipeBits | int(f.Dst))
}
