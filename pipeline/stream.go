package pipeline

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A Stream takes one core's instructions in program order, and keeps of each only what its time depends on.
type Stream struct {
	model  *model
	traced bool
	// batch has the pipe of each record that the kernel has added since it was last resumed.
	batch []isa.Pipe
	// scalar is work of pipe S that no listener wants to see. It is folded into the next record's issue.
	scalar Time
	id     moment
	work   Work
	// fetched says that the core has fetched the tiling. queued says that a queue call follows the last vector call.
	fetched, queued bool

	pipes [isa.NumPipes]pipe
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
	set
	wait
	barrier
	barrierAll
	crossSet
	crossWait
)

// A record is what the engine keeps of an instruction. The host's cache holds thousands, so it is small.
type record struct {
	id moment
	// issue is the scalar time that the call takes; once it is issued, the time at which that was over.
	issue Time
	busy  Time

	kind    kind
	latency latencyClass
	mode    isa.CrossMode
	// unit marks a set or wait of the unit flag.
	unit bool
	// flag is a slot of core.flags, or a cross-core id.
	flag int32
}

// Len is the number of records added since the program was last resumed. How many it lets that become changes no time.
func (s *Stream) Len() int { return len(s.batch) }

// Now is the scalar unit's time. It holds when the program has just been resumed, and all it added has been issued.
func (s *Stream) Now() Time { return s.pipes[isa.S].free.time + s.scalar }

// Add takes the next instruction, with its footprint.
func (s *Stream) Add(in *isa.Instr, footprint []isa.Access) {
	form := in.Op.Form()
	if form != isa.FormScalar && form != isa.FormSync {
		s.work.Instructions++
	}
	switch {
	case form == isa.FormSync:
		s.AddSync(in)
	case in.Pipe == isa.S:
		if s.scalar += s.scalarTime(in); s.traced {
			s.add(in, isa.S, 0)
		}
	case inGM(&in.Src0) || inGM(&in.Dst):
		s.addTransfer(in, footprint)
	default:
		s.addLocal(in)
	}
}

func inGM(o *isa.Operand) bool { return o.Buffer != nil && o.Buffer.Space == isa.GM }

// AddQueueCall takes a queue's bookkeeping for one of its buffers, which only a listener needs as an instruction.
func (s *Stream) AddQueueCall(call string, buffer *isa.Buffer, at *diag.Site) {
	s.scalar, s.queued = s.scalar+s.model.queueCall, true
	if s.traced {
		s.add(&isa.Instr{Op: isa.QueueCall, Site: at, Call: call, Dst: isa.Operand{Buffer: buffer, Addr: buffer.Addr}}, isa.S, 0)
	}
}

// AddCacheMiss stalls the scalar unit for the GM line that its next access needs.
func (s *Stream) AddCacheMiss(in *isa.Instr, line isa.Region) {
	s.add(in, isa.S, 0).kind = global
	*s.pipes[isa.S].transfers.push() = transfer{region: line}
}

func (s *Stream) add(in *isa.Instr, to isa.Pipe, issue Time) *record {
	p := &s.pipes[to]
	if s.traced {
		s.keep(in, p)
	}
	r := p.records.push()
	*r = record{id: s.id, issue: s.scalar + issue}
	s.batch, s.id, s.scalar = append(s.batch, to), s.id.next(), 0
	return r
}

// keep is apart so that the far commoner path has a small frame.
//
//go:noinline
func (s *Stream) keep(in *isa.Instr, p *pipe) {
	*p.events.push() = Event{Index: s.id.unpack().Index, Instr: new(*in)}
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

func (s *Stream) addLocal(in *isa.Instr) {
	c := s.model.localCost(in, &s.work)
	if s.queued && in.Pipe == isa.V && in.Op.Form() != isa.FormRegister {
		c.fixed, s.queued = c.fixed+cycles(s.model.VecQueueCycles), false
	}
	r := s.add(in, in.Pipe, s.model.issueTime(in))
	r.busy, r.latency = c.fixed+c.rate+c.conflict, c.latency
	if s.traced {
		c.split(in, &s.pipes[in.Pipe].events.back().Cost)
	}
}

func (s *Stream) addTransfer(in *isa.Instr, footprint []isa.Access) {
	r, transfers := s.add(in, in.Pipe, s.model.issueTime(in)), &s.pipes[in.Pipe].transfers
	if s.model.describe(transfers.push(), in, footprint) {
		r.kind = global
	} else {
		transfers.tail-- // an empty copy is only issued
	}
}

// AddSync is [Stream.Add] for a flag or a barrier, which most instructions are.
func (s *Stream) AddSync(in *isa.Instr) {
	f, to, issue := &in.Flag, in.Pipe, s.model.issue
	if f.Unit {
		issue = 0
	} else {
		s.work.Instructions++
	}
	kind, flag := barrier, int32(f.ID)
	switch {
	case in.Op == isa.SetFlag:
		kind, flag = set, flagSlot(f)
	case in.Op == isa.WaitFlag:
		kind, flag = wait, flagSlot(f)
	case in.Op == isa.CrossCoreSetFlag:
		kind = crossSet
	case in.Op == isa.CrossCoreWaitFlag:
		kind = crossWait
	case f.Src == isa.All:
		kind, to = barrierAll, isa.S
	}
	r := s.add(in, to, issue)
	r.kind, r.flag, r.unit, r.mode = kind, flag, f.Unit, f.Mode
}

const pipeBits = 3

// flagSlot numbers the flags. The lowest bits are the pipe that waits.
func flagSlot(f *isa.Flag) int32 {
	id := 2 * f.ID
	if f.Unit {
		id++
	}
	return int32((id<<pipeBits|int(f.Src))<<pipeBits | int(f.Dst))
}
