package tracetest

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// Events is the plain listener that a recorder is held against.
type Events []pipeline.Event

// Begin forgets any earlier launch.
func (a *Events) Begin(*chip.Chip, []isa.Core) { *a = nil }

// Event keeps a copy of e.
func (a *Events) Event(e *pipeline.Event) { *a = append(*a, *e) }

// CountWaits counts the waits for a flag.
func CountWaits(events Events) (n int) {
	for _, e := range events {
		if e.Instr.Op == isa.WaitFlag || e.Instr.Op == isa.CrossCoreWaitFlag {
			n++
		}
	}
	return n
}
