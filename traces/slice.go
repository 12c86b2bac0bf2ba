package traces

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A slice is what a [Recorder] keeps of an event. The times and moments are those of [pipeline.Event].
type slice struct {
	// shape is the instruction with its first three operands at the start of their buffers. All slices that differ
	// only in those addresses share it, whatever their core.
	shape *isa.Instr
	addrs [3]int

	index                                int64
	issueStart, issued, start, end, done pipeline.Time
	awaited, signal                      pipeline.Moment
}

// instr is the instruction as it was executed, but for the value of its scalar operand.
func (s *slice) instr() *isa.Instr {
	in := *s.shape
	in.Dst.Addr, in.Src0.Addr, in.Src1.Addr = s.addrs[0], s.addrs[1], s.addrs[2]
	return &in
}

// span is what the slice takes of its pipe's lane. The scalar unit's own work includes the call.
func (s *slice) span() (from, to pipeline.Time) {
	return spanOf(s.shape, s.issueStart, s.start, s.done)
}

func spanOf(in *isa.Instr, issueStart, start, done pipeline.Time) (from, to pipeline.Time) {
	if in.Pipe == isa.S && roleOf(in) == working {
		return issueStart, done
	}
	return start, done
}

// A role says what an instruction does with its pipe's time.
type role uint8

const (
	working role = iota
	waiting      // for a flag, or at a barrier
	setting      // a flag, which takes none of it
)

func roleOf(in *isa.Instr) role {
	switch in.Op {
	case isa.WaitFlag, isa.CrossCoreWaitFlag, isa.PipeBarrier:
		return waiting
	case isa.SetFlag, isa.CrossCoreSetFlag:
		return setting
	}
	return working
}

// shapes stores each distinct instruction once. One is several times the size of a slice, and a kernel repeats a few.
type shapes struct {
	instrs  map[isa.Instr]*isa.Instr
	buffers map[isa.Buffer]*isa.Buffer
}

func (t *shapes) of(instr *isa.Instr) *isa.Instr {
	in := *instr
	in.Scalar, in.Trans = [8]byte{}, nil
	for _, o := range [...]*isa.Operand{&in.Dst, &in.Src0, &in.Src1, &in.Src2} {
		if o.Buffer == nil {
			*o = isa.Operand{}
			continue
		}
		buffer := *o.Buffer
		buffer.FreedAt = nil
		if o.Buffer = intern(t.buffers, &buffer); o != &in.Src2 {
			o.Addr = buffer.Addr
		}
	}
	return intern(t.instrs, &in)
}

func intern[T comparable](table map[T]*T, value *T) *T {
	kept := table[*value]
	if kept == nil {
		kept = new(*value)
		table[*value] = kept
	}
	return kept
}
