package page

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A bar is a slice as the page draws it. The bars of a lane never overlap.
type bar struct {
	// Slice is nil for the scalar unit's time in issuing calls to pipes, and for a stop.
	*record.Slice
	start, end, done pipeline.Time
	// cause is the bar that let this one start or, if it waits, end.
	cause *bar
	// inputs are the bars that wrote what this one reads, and load the newest copy from GM behind those bytes.
	inputs [2]*bar
	load   *bar
	// calls is how many calls an issue stands for.
	calls int
	stop  *stop
	// place is the bar's index in the page's columns.
	place int
}

// A coreLanes has the bars of one core in one launch.
type coreLanes struct {
	// program has one for each slice, in the same order.
	program []bar
	pipes   [isa.NumPipes][]*bar
	// lastWork is the last on each pipe. release is what the scalar unit last waited for, until a pipe has begun work.
	lastWork, release [isa.NumPipes]*bar
}

// layOutLanes turns a timeline's slices into bars, for each of its cores.
func layOutLanes(timeline *record.Timeline) []coreLanes {
	cores := make([]coreLanes, len(timeline.Cores))
	for c := range cores {
		cores[c].program = make([]bar, len(timeline.Cores[c].Slices))
	}
	barAt := func(m pipeline.Moment) *bar {
		if at, ok := timeline.Find(m); ok {
			return &cores[m.Core].program[at]
		}
		return nil
	}
	for c := range cores {
		for i := range cores[c].program {
			b := &cores[c].program[i]
			b.Slice = &timeline.Cores[c].Slices[i]
			if b.cause = barAt(b.Awaited); b.cause == nil {
				b.cause = barAt(b.Signal)
			}
			cores[c].add(b, timeline.From)
		}
		linkInputs(cores[c].program)
	}
	return cores
}

// add places a core's next instruction, and the call that issued it if that lies within the recorded time.
func (l *coreLanes) add(b *bar, recordedFrom pipeline.Time) {
	pipe := b.Shape.Pipe
	b.start, b.done = b.Span()
	b.end = b.End
	if b.start >= b.Issued && b.Issued > max(b.IssueStart, recordedFrom) {
		l.addCall(b.IssueStart, b.Issued)
	}

	switch role := record.RoleOf(b.Shape); {
	case role == record.Working:
		if pipe != isa.S {
			b.cause = l.holdUp(pipe, b.start)
		}
		if b.cause == nil {
			b.cause = l.release[pipe]
		}
		l.lastWork[pipe], l.release[pipe] = b, nil
	case role == record.Setting && b.cause == nil:
		b.cause = l.lastWork[pipe]
	case role == record.Waiting && pipe == isa.S && b.cause != nil:
		for p := range l.release {
			l.release[p] = b.cause
		}
	}
	l.push(pipe, b)
}

// addCall puts the time of a call on the scalar lane, where calls that follow each other make one bar.
func (l *coreLanes) addCall(from, to pipeline.Time) {
	b := l.last(isa.S)
	if b == nil || b.Slice != nil || b.end != from {
		b = &bar{start: from}
		l.push(isa.S, b)
	}
	b.end, b.done, b.calls = max(b.end, to), max(b.end, to), b.calls+1
}

// holdUp gives what kept a pipe from going on before some time: what its last wait was for, or its last work.
func (l *coreLanes) holdUp(pipe isa.Pipe, start pipeline.Time) *bar {
	for _, b := range slices.Backward(l.pipes[pipe]) {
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

func (l *coreLanes) last(pipe isa.Pipe) *bar {
	if n := len(l.pipes[pipe]); n > 0 {
		return l.pipes[pipe][n-1]
	}
	return nil
}

func (l *coreLanes) push(pipe isa.Pipe, b *bar) {
	if before := l.last(pipe); before != nil {
		b.start = max(b.start, before.end) // a unit flag fires during the work before it
	}
	b.end = max(b.end, b.start)
	b.done = max(b.done, b.end)
	l.pipes[pipe] = append(l.pipes[pipe], b)
}
