package pipeline

import "github.com/aicoresim/aicoresim/isa"

// batchRecords is how far a kernel runs before the engine catches up. It bounds memory, and changes no time.
const batchRecords = 128

// A Stream takes one core's instructions in program order, and keeps of each only what its time depends on.
type Stream struct {
	model  *model
	traced bool
	batch  []record
	// scalar is work of pipe S that no listener wants to see. It is folded into the next record's issue.
	scalar Time
	index  int64
	work   Work
	// fetched says that the core has run a TPipe's code before, and queued that a queue call has come since the last
	// vector call.
	fetched, queued bool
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
	work kind = iota
	transfer
	set
	wait
	barrier
	barrierAll
	crossSet
	crossWait
)

type record struct {
	kind kind
	pipe isa.Pipe
	mode isa.CrossMode
	path path
	// unit marks a set or wait of the unit flag.
	unit bool
	// flag is a slot of core.flags, or a cross-core id.
	flag int32

	issue, busy, latency Time
	region               isa.Region // of GM

	// The engine fills in issued. Only listeners and reports of hangs need detail.
	issued Time
	detail *Event
}

// Full reports whether the kernel should now yield to the engine.
func (s *Stream) Full() bool { return len(s.batch) >= batchRecords }

// Add takes the next instruction, with its footprint.
func (s *Stream) Add(in *isa.Instr, footprint []isa.Access) {
	form := in.Op.Form()
	if form != isa.FormScalar && !in.Flag.Unit {
		s.work.Instructions++
	}
	if in.Pipe == isa.S && form != isa.FormSync {
		if s.scalar += s.scalarTime(in); s.traced {
			s.add(in, 0)
		}
		return
	}

	switch form {
	case isa.FormSync:
		s.addSync(in)
	case isa.FormCopy, isa.FormND2NZ, isa.FormLoad, isa.FormFixpipe:
		if in.Src0.Buffer.Space == isa.GM || in.Dst.Buffer.Space == isa.GM {
			s.model.describeTransfer(s.add(in, s.model.issueTime(in)), in, footprint)
			return
		}
		fallthrough
	default:
		r := s.add(in, s.model.issueTime(in))
		c := s.model.localCost(in, &s.work)
		if s.queued && in.Pipe == isa.V && form != isa.FormRegister {
			c.fixed, s.queued = c.fixed+cycles(s.model.VecQueueCycles), false
		}
		r.busy, r.latency = c.fixed+c.rate+c.conflict, c.latency
		if r.detail != nil {
			c.split(in, &r.detail.Cost)
		}
	}
}

func (s *Stream) scalarTime(in *isa.Instr) Time {
	switch m := s.model; in.Op {
	case isa.QueueCall:
		s.queued = true
		return m.queueCall
	case isa.InitPipe:
		if s.fetched {
			return m.prologue
		}
		s.fetched = true
		return m.prologue + m.firstFetch
	case isa.Scalar:
		return Time(in.Ops) * m.scalarOp
	default:
		return m.scalarOp
	}
}

// AddCacheMiss stalls the scalar unit for the GM line that its next access needs.
func (s *Stream) AddCacheMiss(in *isa.Instr, line isa.Region) {
	r := s.add(in, 0)
	r.kind, r.region, r.busy = transfer, line, 0
}

func (s *Stream) add(in *isa.Instr, issue Time) *record {
	s.batch = append(s.batch, record{pipe: in.Pipe, issue: s.scalar + issue})
	s.scalar = 0
	r := &s.batch[len(s.batch)-1]
	if s.traced {
		kept := *in
		r.detail = &Event{Index: s.index, Instr: &kept}
		s.index++
	}
	return r
}

func (s *Stream) addSync(in *isa.Instr) {
	f, issue := &in.Flag, s.model.issue
	if f.Unit {
		issue = 0
	}
	r := s.add(in, issue)
	r.unit, r.mode, r.flag = f.Unit, f.Mode, int32(f.ID)
	switch in.Op {
	case isa.SetFlag:
		r.kind, r.flag = set, flagSlot(f)
	case isa.WaitFlag:
		r.kind, r.flag = wait, flagSlot(f)
	case isa.CrossCoreSetFlag:
		r.kind = crossSet
	case isa.CrossCoreWaitFlag:
		r.kind = crossWait
	default:
		if r.kind = barrier; f.Src == isa.All {
			r.kind, r.pipe = barrierAll, isa.S
		}
	}
}

func flagSlot(f *isa.Flag) int32 {
	id := 2 * f.ID
	if f.Unit {
		id++
	}
	return int32((id*isa.NumPipes+int(f.Src))*isa.NumPipes + int(f.Dst))
}
