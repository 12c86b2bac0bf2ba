package traces

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A pageBar is a slice as the page draws it. The bars of a lane never overlap.
type pageBar struct {
	// slice is nil for the scalar unit's time in issuing calls to pipes.
	*slice
	start, end, done pipeline.Time
	// cause is the bar that this one waited for, if any.
	cause *pageBar
	// calls is how many calls a bar without a slice stands for.
	calls int
	// place is the bar's index in the page's columns.
	place int
}

// pageLanes are the bars of one core, by pipe.
type pageLanes [isa.NumPipes][]*pageBar

// layOutLanes turns a recorder's slices into bars, for each of its cores.
func layOutLanes(r *Recorder) []pageLanes {
	cores := r.timeline()
	bars := make([][]pageBar, len(cores))
	for c := range cores {
		bars[c] = make([]pageBar, len(cores[c].slices))
	}
	lanes := make([]pageLanes, len(cores))
	for c := range cores {
		for i := range cores[c].slices {
			b := &bars[c][i]
			b.slice = &cores[c].slices[i]
			if at, ok := r.find(b.awaited); ok {
				b.cause = &bars[b.awaited.Core][at]
			}
			lanes[c].add(b, r.from)
		}
	}
	return lanes
}

// add places a core's next instruction, and the call that issued it if that lies within the recorded time.
func (l *pageLanes) add(b *pageBar, recordedFrom pipeline.Time) {
	pipe, role := b.shape.Pipe, roleOf(b.shape)
	b.start, b.done = b.span()
	b.end = b.slice.end

	var call *pageBar
	if b.start >= b.issued && b.issued > max(b.issueStart, recordedFrom) {
		call = l.addCall(b.issueStart, b.issued)
	}
	if role != waiting && pipe != isa.S && b.cause == nil {
		if b.cause = l.holdUp(pipe, b.start); b.cause == nil && b.start == b.issued {
			b.cause = call
		}
	}
	l.push(pipe, b)
}

// addCall puts the time of a call on the scalar lane, where calls that follow each other make one bar.
func (l *pageLanes) addCall(from, to pipeline.Time) *pageBar {
	if n := len(l[isa.S]); n == 0 || l[isa.S][n-1].slice != nil || l[isa.S][n-1].end != from {
		l.push(isa.S, &pageBar{start: from})
	}
	b := l[isa.S][len(l[isa.S])-1]
	b.end, b.done, b.calls = max(b.end, to), max(b.end, to), b.calls+1
	return b
}

// holdUp gives what kept a pipe from going on before some time: what its last wait was for, or its last work.
func (l *pageLanes) holdUp(pipe isa.Pipe, start pipeline.Time) *pageBar {
	for _, b := range slices.Backward(l[pipe]) {
		switch {
		case b.end < start:
			return nil
		case b.start == b.end: // it took no time
		case roleOf(b.shape) == waiting && b.cause != nil:
			return b.cause
		case b.shape.Op == isa.PipeBarrier: // it only followed the work before it
			start = b.start
		default:
			return b
		}
	}
	return nil
}

func (l *pageLanes) push(pipe isa.Pipe, b *pageBar) {
	if n := len(l[pipe]); n > 0 {
		b.start = max(b.start, l[pipe][n-1].end) // a unit flag fires during the work before it
	}
	b.end = max(b.end, b.start)
	b.done = max(b.done, b.end)
	l[pipe] = append(l[pipe], b)
}
