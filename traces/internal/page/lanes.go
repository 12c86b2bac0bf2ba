package page

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A bar is a slice as the page draws it. The bars of a lane never overlap.
type bar struct {
	// slice is nil for the scalar unit's time in issuing calls to pipes.
	*record.Slice
	start, end, done pipeline.Time
	// cause is the bar that this one waited for, if any.
	cause *bar
	// calls is how many calls a bar without a slice stands for.
	calls int
	// place is the bar's index in the page's columns.
	place int
}

// coreLanes are the bars of one core, by pipe.
type coreLanes [isa.NumPipes][]*bar

// layOutLanes turns a timeline's slices into bars, for each of its cores.
func layOutLanes(timeline *record.Timeline) []coreLanes {
	cores := timeline.Cores
	bars := make([][]bar, len(cores))
	for c := range cores {
		bars[c] = make([]bar, len(cores[c].Slices))
	}
	lanes := make([]coreLanes, len(cores))
	for c := range cores {
		for i := range cores[c].Slices {
			b := &bars[c][i]
			b.Slice = &cores[c].Slices[i]
			if at, ok := timeline.Find(b.Awaited); ok {
				b.cause = &bars[b.Awaited.Core][at]
			}
			lanes[c].add(b, timeline.From)
		}
	}
	return lanes
}

// add places a core's next instruction, and the call that issued it if that lies within the recorded time.
func (l *coreLanes) add(b *bar, recordedFrom pipeline.Time) {
	pipe, role := b.Shape.Pipe, record.RoleOf(b.Shape)
	b.start, b.done = b.Span()
	b.end = b.End

	var call *bar
	if b.start >= b.Issued && b.Issued > max(b.IssueStart, recordedFrom) {
		call = l.addCall(b.IssueStart, b.Issued)
	}
	if role != record.Waiting && pipe != isa.S && b.cause == nil {
		b.cause = l.holdUp(pipe, b.start)
		if b.cause == nil && b.start == b.Issued {
			b.cause = call
		}
	}
	l.push(pipe, b)
}

// addCall puts the time of a call on the scalar lane, where calls that follow each other make one bar.
func (l *coreLanes) addCall(from, to pipeline.Time) *bar {
	if n := len(l[isa.S]); n == 0 || l[isa.S][n-1].Slice != nil || l[isa.S][n-1].end != from {
		l.push(isa.S, &bar{start: from})
	}
	b := l[isa.S][len(l[isa.S])-1]
	b.end, b.done, b.calls = max(b.end, to), max(b.end, to), b.calls+1
	return b
}

// holdUp gives what kept a pipe from going on before some time: what its last wait was for, or its last work.
func (l *coreLanes) holdUp(pipe isa.Pipe, start pipeline.Time) *bar {
	for _, b := range slices.Backward(l[pipe]) {
		switch {
		case b.end < start:
			return nil
		case b.start == b.end: // it took no time
		case record.RoleOf(b.Shape) == record.Waiting && b.cause != nil:
			return b.cause
		case b.Shape.Op == isa.PipeBarrier: // it only followed the work before it
			start = b.start
		default:
			return b
		}
	}
	return nil
}

func (l *coreLanes) push(pipe isa.Pipe, b *bar) {
	if n := len(l[pipe]); n > 0 {
		b.start = max(b.start, l[pipe][n-1].end) // a unit flag fires during the work before it
	}
	b.end = max(b.end, b.start)
	b.done = max(b.done, b.end)
	l[pipe] = append(l[pipe], b)
}
