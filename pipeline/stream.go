package pipeline

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A Stream takes one core's instructions in program order, and keeps of each only what its time depends on.
type Stream struct {
	model *model
	// tracer is nil unless somebody listens.
	tracer *tracer
	// batch is what the kernel has added since it was last resumed. How long it lets that become changes no time.
	batch []record
	// scalar is work of pipe S that no listener wants to see. It is folded into the next record's issue.
	scalar Time
	work   Work
	// fetched says that the core has fetched the tiling. queued says that a queue call follows the last vector call.
	fetched, queued bool
	operands        operands
	prologues       Time
	// These follow copies into L1 beside loads from it, and conflicting vector writes beside copies into UB.
	l1Writes, ubWrites overlap
	// signalled is the id that ends, or ended, the latest cross-core wait.
	signalled int

	// pipes has a spare one, so that three bits are always a valid index.
	pipes [isa.All + 1]pipe
}

// Work counts what a core executed.
type Work struct {
	// Instructions are those of all pipes, flags and barriers included.
	Instructions int64
	// CubeOps counts two for each multiply-add of an Mmad, and VectorOps one for each lane of a vector instruction.
	CubeOps, VectorOps int64
	// CubeAtPeak and VectorAtPeak are how long those would take with no start-up, and every lane of the unit in use.
	CubeAtPeak, VectorAtPeak Time
}

// Now is the scalar unit's time. It holds when the program has just been resumed, and all it added has been issued.
func (s *Stream) Now() Time { return s.pipes[isa.S].free + s.scalar }

// Events is the index of the next instruction's [Event]. It stays 0 if nothing listens.
func (s *Stream) Events() int64 {
	if s.tracer == nil {
		return 0
	}
	return s.tracer.kept
}

// Signalled is the id of the signal that ended the last cross-core wait. Only a wait for one of several need ask.
func (s *Stream) Signalled() int { return s.signalled }

// Add takes the next instruction, which has passed [isa.Instr.Validate] and lies within the chip's memories.
func (s *Stream) Add(in *isa.Instr) {
	switch form := in.Op.Form(); {
	case form == isa.FormSync:
		s.addSync(in)
	case in.Op == isa.QueueCall:
		s.AddQueueCall(in.Call, in.Dst.Buffer, in.Site)
	case form == isa.FormScalar:
		s.addScalar(in)
	default:
		var p Plan
		s.Plan(&p, in, in.Footprint(nil))
		s.AddPlanned(in, &p)
	}
}

func (s *Stream) addScalar(in *isa.Instr) {
	if s.scalar += s.scalarTime(in); s.tracer != nil {
		s.add(classOf(local, isa.S, 0), 0, 0)
		s.keep(in)
	}
}

// AddPlanned is a faster [Stream.Add], for an instruction with operands whose plan is known.
func (s *Stream) AddPlanned(in *isa.Instr, p *Plan) {
	s.work.Instructions++
	switch {
	case in.Pipe == isa.S:
		s.addScalar(in)
		return
	case p.shape == nil:
		s.addLocal(in, p)
		return
	case p.shape.bursts.Count == 0: // an empty copy is only issued
		s.add(classOf(local, in.Pipe, 0), p.issue[s.operands&1], 0)
	default:
		s.add(classOf(global, in.Pipe, 0), p.issue[s.operands&1], 0)
		gm, t := gmOperand(in), s.pipes[in.Pipe&isa.All].transfers.push()
		t.shape, t.tensor, t.addr, t.conflict, t.arrival = p.shape, gm.Buffer, gm.Addr+p.offset, 0, nil
		if t.path&cubeSide != 0 {
			s.l1Writes.issued += t.filling
		} else {
			t.conflict = s.ubWrites.delay(t.filling, s.model.UBSharedFactor)
		}
	}
	if s.tracer != nil {
		s.keep(in)
	}
}

// AddQueueCall is a faster [Stream.Add], for a queue's bookkeeping for one of its buffers.
func (s *Stream) AddQueueCall(call string, buffer *isa.Buffer, at *diag.Site) {
	s.scalar, s.queued = s.scalar+s.model.queueCall, true
	if s.tracer != nil {
		s.keepQueueCall(call, buffer, at)
	}
}

func (s *Stream) keepQueueCall(call string, buffer *isa.Buffer, at *diag.Site) {
	s.add(classOf(local, isa.S, 0), 0, 0)
	s.keep(&isa.Instr{Op: isa.QueueCall, Site: at, Call: call, Dst: isa.Operand{Buffer: buffer, Addr: buffer.Addr}})
}

// AddCacheMiss stalls the scalar unit for the GM line that its next access needs, or for a store past its cache.
func (s *Stream) AddCacheMiss(in *isa.Instr, tensor *isa.Buffer, line isa.Region) {
	s.add(classOf(global, isa.S, 0), 0, 0)
	trip := shape{bursts: isa.Span(0, line.Bytes)}
	if in.Op == isa.WriteGmByPassDCache {
		trip.path = store
	}
	*s.pipes[isa.S].transfers.push() = transfer{shape: s.model.shared(&trip), tensor: tensor, addr: line.Addr}
	if s.tracer != nil {
		s.keep(in)
	}
}

// OnArrival asks for the time at which the copy that was just added to a pipe is over. It is set once that is known.
func (s *Stream) OnArrival(p isa.Pipe, t *Time) {
	transfers := &s.pipes[p].transfers
	transfers.at(transfers.tail - 1).arrival = t
}

func (s *Stream) add(c class, issue, busy Time) {
	s.batch, s.scalar = append(s.batch, record{s.scalar + issue, busy, c}), 0
}

// keep makes the event of the last record. It is apart so that the far commoner paths have small frames.
//
//go:noinline
func (s *Stream) keep(in *isa.Instr) *Event { return s.tracer.keep(s.batch[len(s.batch)-1].pipe(), in) }

func (s *Stream) scalarTime(in *isa.Instr) Time {
	switch m := s.model; in.Op {
	case isa.InitPipe:
		s.operands, s.prologues = computedOperands, s.prologues+m.prologue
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
	s.work.CubeAtPeak += p.work.CubeAtPeak
	s.work.VectorAtPeak += p.work.VectorAtPeak
	fixed, shared := p.cost.fixed, Time(0)
	if in.Pipe == isa.MTE1 {
		shared = s.l1Writes.delay(p.cost.rate, s.model.L1SharedFactor)
	}
	s.ubWrites.issued += p.cost.writeConflict
	if s.queued && p.vector {
		fixed, s.queued = fixed+cycles(s.model.VecQueueCycles), false
	}
	s.add(classOf(local, in.Pipe, int(p.cost.latency)), p.issue[s.operands&1], fixed+p.cost.rate+p.cost.conflict+shared)
	if s.tracer != nil {
		cost := &s.keep(in).Cost
		p.cost.split(in, cost)
		cost[Startup] = fixed
		cost[CopyRate] += shared
	}
}

func (s *Stream) addSync(in *isa.Instr) {
	f, c, issue := &in.Flag, classOf(barrier, in.Pipe, 0), s.model.issue
	switch {
	case f.Unit && in.Op == isa.SetFlag:
		c, issue = classOf(unitSet, in.Pipe, flagSlot(f.Src, f.Dst, 2*f.ID+1)), 0
	case f.Unit:
		c, issue = classOf(wait, in.Pipe, flagSlot(f.Src, f.Dst, 2*f.ID+1)), 0
	case in.Op == isa.SetFlag, in.Op == isa.WaitFlag:
		s.AddFlag(in.Op, f.Src, f.Dst, f.ID, in.Call, in.Site)
		return
	case in.Op == isa.CrossCoreSetFlag:
		c = classOf(crossSet, in.Pipe, crossSlot(f))
	case in.Op == isa.CrossCoreWaitFlag:
		c = classOf(crossWait, in.Pipe, f.ID)
	case f.Src == isa.All:
		c = classOf(barrierAll, isa.S, 0)
	}
	if !f.Unit {
		s.work.Instructions++
	}
	if s.add(c, issue, 0); s.tracer != nil {
		s.keep(in)
	}
}
