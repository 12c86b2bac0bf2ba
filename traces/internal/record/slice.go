package record

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Slice is what a [Timeline] keeps of an event. The times and moments are those of [pipeline.Event].
type Slice struct {
	// Shape is the instruction with its first three operands at the start of their buffers. All slices that differ
	// only in those addresses share it, whatever their core.
	Shape *isa.Instr
	addrs [3]int

	Index                                int64
	IssueStart, Issued, Start, End, Done pipeline.Time
	Awaited, Signal                      pipeline.Moment
}

// NewSlice keeps an event, which its listener may not hold on to.
func NewSlice(e *pipeline.Event, known *Shapes) Slice {
	in := e.Instr
	return Slice{
		Shape:      known.of(in),
		addrs:      [...]int{in.Dst.Addr, in.Src0.Addr, in.Src1.Addr},
		Index:      e.Index,
		IssueStart: e.IssueStart,
		Issued:     e.Issued,
		Start:      e.Start,
		End:        e.End,
		Done:       e.Done,
		Awaited:    e.Awaited,
		Signal:     e.Signal,
	}
}

// Instr is the instruction as it was executed, but for the value of its scalar operand.
func (s *Slice) Instr() *isa.Instr {
	in := *s.Shape
	in.Dst.Addr, in.Src0.Addr, in.Src1.Addr = s.addrs[0], s.addrs[1], s.addrs[2]
	return &in
}

// Span is what the slice takes of its pipe's lane. The scalar unit's own work includes the call.
func (s *Slice) Span() (from, to pipeline.Time) {
	return spanOf(s.Shape, s.IssueStart, s.Start, s.Done)
}

func spanOf(in *isa.Instr, issueStart, start, done pipeline.Time) (from, to pipeline.Time) {
	if in.Pipe == isa.S && RoleOf(in) == Working {
		return issueStart, done
	}
	return start, done
}
