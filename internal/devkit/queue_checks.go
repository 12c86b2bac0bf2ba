package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// slotOf finds the slot of a buffer that the kernel gives back, which must be one of the queue's.
func (q *Queue) slotOf(step isa.QueueStep, buffer *isa.Buffer) *slot {
	if buffer == nil {
		kind := diag.QueueMisuse
		if step == isa.FreeTensor {
			kind = diag.DoubleFree
		}
		q.fail(kind, "take the tensor from AllocTensor or DeQue",
			"%s on %q is given a tensor that was never allocated", step, q.name)
	}
	if buffer.Index >= len(q.slots) || &q.slots[buffer.Index].buffer != buffer {
		q.fail(diag.QueueMisuse, "give a tensor to the queue that it came from",
			"%s on %q is given %q, which is not one of its buffers", step, q.name, buffer.Name)
	}
	return &q.slots[buffer.Index]
}

// eventInUB checks an event that the kernel has chosen in place of the queue's.
func (q *Queue) eventInUB(event Event) Event {
	if event != MTE2_V && event != V_MTE3 && event != MTE2_MTE3 || q.slots[0].buffer.Space != isa.UB {
		q.fail(diag.Parameter, "only a queue in UB can choose, among MTE2_V, V_MTE3 and MTE2_MTE3",
			"%q cannot hand a buffer on by %s", q.name, event)
	}
	return event
}

// fail ends the launch, and says who holds the queue's buffers.
func (q *Queue) fail(kind diag.Kind, remedy, format string, args ...any) {
	k := q.pipe.core
	finding := diag.Finding{Kind: kind, Site: k.Here(), Message: fmt.Sprintf(format, args...), Remedy: remedy}
	for _, s := range q.slots {
		if s.state != free {
			message := fmt.Sprintf("%q was allocated here, and is still %s", s.buffer.Name, s.state)
			finding.Related = append(finding.Related, diag.Related{Site: s.allocatedAt, Message: message})
		}
	}
	k.machine.Fail(finding)
}

func (q *Queue) failDoubleFree(s *slot) {
	k := q.pipe.core
	k.machine.Fail(diag.Finding{
		Kind:    diag.DoubleFree,
		Site:    k.Here(),
		Message: fmt.Sprintf("FreeTensor of %q, which is free already", s.buffer.Name),
		Related: []diag.Related{{Message: "freed here", Site: s.buffer.FreedAt}},
		Remedy:  "free each tensor once",
	})
}

func (q *Queue) reportLeak(s *slot) {
	q.pipe.core.machine.Report(diag.Finding{
		Kind:    diag.Leak,
		Site:    s.allocatedAt,
		Message: fmt.Sprintf("%q, allocated here, is still %s when its TPipe ends", s.buffer.Name, s.state),
		Remedy:  "call DeQue and FreeTensor on every path",
	}, nil)
}
