// Package record is what the listeners of package traces keep of a launch, and what every view reads.
//
// A [Timeline] has a [Track] for each core, with a [Slice] for each instruction. A [Profile] has only totals: a
// [Sample] for each kernel stack. Which part of a launch to keep is the listeners' decision, not this package's.
package record

import (
	"cmp"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// Forever is later than any moment of a launch, and can still be added to.
const Forever = pipeline.Time(math.MaxInt64 / 2)

// FlowOrder lists the pipes as data passes through them.
var FlowOrder = [...]isa.Pipe{isa.S, isa.MTE2, isa.MTE1, isa.M, isa.FIX, isa.V, isa.MTE3}

// A Timeline is all that some cores did over one span of a launch.
type Timeline struct {
	// Chip is nil if nothing was launched.
	Chip *chip.Chip
	// Cores has all of the launch's, indexed as in events.
	Cores []Track
	// From and To bound the span.
	From, To pipeline.Time
	// Omitted says in a sentence what is left out, if anything.
	Omitted string
}

// A Track is one core's part of a timeline.
type Track struct {
	isa.Core
	// Shown is false for a core that is left out, which has no slices.
	Shown  bool
	Slices []Slice
}

// Keeps reports whether an event lies within the timeline's cores and span.
func (t *Timeline) Keeps(e *pipeline.Event) bool {
	from, to := spanOf(e.Instr, e.IssueStart, e.Start, e.Done)
	return e.Core < len(t.Cores) && t.Cores[e.Core].Shown && to >= t.From && from < t.To
}

// Sort puts each core's slices in program order, as [Timeline.Find] needs them. Pipes settle out of that order.
func (t *Timeline) Sort() {
	for _, core := range t.Cores {
		slices.SortFunc(core.Slices, func(a, b Slice) int { return cmp.Compare(a.Index, b.Index) })
	}
}

// Find returns the place in its core's slices of the event that a moment belongs to, if that was kept.
func (t *Timeline) Find(m pipeline.Moment) (at int, ok bool) {
	if m.Phase == pipeline.Never {
		return 0, false
	}
	return slices.BinarySearchFunc(t.Cores[m.Core].Slices, m.Index, func(s Slice, index int64) int {
		return cmp.Compare(s.Index, index)
	})
}
