package traces

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A pageTrace is a page's timeline; viewer/types.js describes the fields. It is in columns, with times as differences,
// because a kernel's loops then repeat numbers, which gzip removes.
type pageTrace struct {
	TicksPerCycle int         `json:"ticksPerCycle"`
	LeftOut       string      `json:"leftOut"`
	Cores         []string    `json:"cores"`
	Lanes         []pageLane  `json:"lanes"`
	Queues        []pageQueue `json:"queues"`
	Texts         []string    `json:"texts"`
	Columns       pageColumns `json:"columns"`

	source    *pageSource
	textIndex map[string]int
}

type pageLane struct {
	Core     int      `json:"core"`
	Pipe     isa.Pipe `json:"pipe"`
	Slices   int      `json:"slices"`
	Critical []int    `json:"critical"`
}

type pageColumns struct {
	Gap      []int `json:"gap"`
	Length   []int `json:"length"`
	Latency  []int `json:"latency"`
	Kind     []int `json:"kind"`
	Name     []int `json:"name"`
	Operands []int `json:"operands"`
	Stack    []int `json:"stack"`
	Awaited  []int `json:"awaited"`
}

// pageTick is the resolution of a page's times.
const pageTick = pipeline.Cycle / 4

func ticksIn(from, to pipeline.Time) int { return int(to/pageTick - from/pageTick) }

// tickGaps gives ascending times as differences, the first from 0.
func tickGaps(times []pipeline.Time) []int {
	gaps, previous := make([]int, len(times)), pipeline.Time(0)
	for i, t := range times {
		gaps[i], previous = ticksIn(previous, t), t
	}
	return gaps
}

func newPageTrace(r *Recorder, x *Explanation, source *pageSource) *pageTrace {
	none := []int{}
	t := &pageTrace{TicksPerCycle: ticksIn(0, pipeline.Cycle), Cores: []string{}, Lanes: []pageLane{}, Queues: []pageQueue{},
		Columns: pageColumns{none, none, none, none, none, none, none, none}, source: source, textIndex: map[string]int{}}
	if r == nil {
		return t
	}
	t.LeftOut = r.Omitted()
	cores := layOutLanes(r)
	critical := criticalEdges(r, x)
	var bars [][]*pageBar
	for c, lanes := range cores {
		t.Cores, t.Queues = append(t.Cores, r.cores[c].String()), append(t.Queues, queuesOf(c, r.cores[c].slices)...)
		for _, pipe := range flowOrder {
			if lane := lanes[pipe]; len(lane) > 0 {
				t.Lanes, bars = append(t.Lanes, pageLane{c, pipe, len(lane), tickGaps(critical[c][pipe])}), append(bars, lane)
			}
		}
	}
	for place, b := range slices.Concat(bars...) {
		b.place = place
	}
	for _, lane := range bars {
		t.addLane(lane)
	}
	return t
}

func (t *pageTrace) addLane(lane []*pageBar) {
	c := &t.Columns
	var previousEnd pipeline.Time
	for _, b := range lane {
		c.Gap, c.Length = append(c.Gap, ticksIn(previousEnd, b.start)), append(c.Length, ticksIn(b.start, b.end))
		c.Latency, previousEnd = append(c.Latency, ticksIn(b.end, b.done)), b.end
		role, name, operands, site := b.describe()
		c.Kind, c.Stack = append(c.Kind, int(role)), append(c.Stack, t.source.stackOf(site))
		c.Name, c.Operands = append(c.Name, t.textOf(name)), append(c.Operands, t.textOf(operands))
		distance := 0
		if b.cause != nil {
			distance = b.cause.place - b.place
		}
		c.Awaited = append(c.Awaited, distance)
	}
}

func (b *pageBar) describe() (r role, name, operands string, site *diag.Site) {
	if b.slice == nil {
		return working, "Issue", fmt.Sprintf("calls=%d", b.calls), nil
	}
	return roleOf(b.shape), b.shape.Name(), b.instr().Detail(), b.shape.Site
}

func (t *pageTrace) textOf(text string) int {
	return indexIn(t.textIndex, text, func() { t.Texts = append(t.Texts, text) })
}

// criticalEdges gives, by core and pipe, the times at which the critical path enters and leaves a lane, in turn.
func criticalEdges(r *Recorder, x *Explanation) [][isa.NumPipes][]pipeline.Time {
	edges := make([][isa.NumPipes][]pipeline.Time, len(r.cores))
	if x == nil {
		return edges
	}
	for _, s := range x.path {
		at, ok := r.find(pipeline.Moment{Core: s.core, Index: s.index, Phase: pipeline.Start})
		if !ok || s.to <= s.from {
			continue
		}
		lane := &edges[s.core][r.cores[s.core].slices[at].shape.Pipe]
		if s.issue {
			lane = &edges[s.core][isa.S]
		}
		if n := len(*lane); n > 0 && (*lane)[n-1] == s.from {
			(*lane)[n-1] = s.to
		} else {
			*lane = append(*lane, s.from, s.to)
		}
	}
	return edges
}
