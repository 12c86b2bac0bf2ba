package page

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A traceJSON is a page's timeline; viewer/types.js describes the fields. It is in columns, with times as differences,
// because a kernel's loops then repeat numbers, which gzip removes.
type traceJSON struct {
	TicksPerCycle int         `json:"ticksPerCycle"`
	LeftOut       string      `json:"leftOut"`
	Cores         []string    `json:"cores"`
	Lanes         []laneJSON  `json:"lanes"`
	Queues        []queueJSON `json:"queues"`
	Texts         []string    `json:"texts"`
	Columns       columnsJSON `json:"columns"`

	source    *sourceJSON
	textIndex map[string]int
}

type laneJSON struct {
	Core     int      `json:"core"`
	Pipe     isa.Pipe `json:"pipe"`
	Slices   int      `json:"slices"`
	Critical []int    `json:"critical"`
}

type columnsJSON struct {
	Gap      []int `json:"gap"`
	Length   []int `json:"length"`
	Latency  []int `json:"latency"`
	Kind     []int `json:"kind"`
	Name     []int `json:"name"`
	Operands []int `json:"operands"`
	Stack    []int `json:"stack"`
	Awaited  []int `json:"awaited"`
}

// tick is the resolution of a page's times.
const tick = pipeline.Cycle / 4

func ticksIn(from, to pipeline.Time) int { return int(to/tick - from/tick) }

// tickGaps gives ascending times as differences, the first from 0.
func tickGaps(times []pipeline.Time) []int {
	gaps, previous := make([]int, len(times)), pipeline.Time(0)
	for i, t := range times {
		gaps[i], previous = ticksIn(previous, t), t
	}
	return gaps
}

func newTraceJSON(timeline *record.Timeline, path []critical.Step, source *sourceJSON) *traceJSON {
	none := []int{}
	t := &traceJSON{
		TicksPerCycle: ticksIn(0, pipeline.Cycle),
		Cores:         []string{},
		Lanes:         []laneJSON{},
		Queues:        []queueJSON{},
		Columns:       columnsJSON{none, none, none, none, none, none, none, none},
		source:        source,
		textIndex:     map[string]int{},
	}
	if timeline == nil {
		return t
	}
	t.LeftOut = timeline.Omitted
	cores := layOutLanes(timeline)
	edges := criticalEdges(timeline, path)
	var bars [][]*bar
	for c, lanes := range cores {
		t.Cores, t.Queues = append(t.Cores, timeline.Cores[c].String()), append(t.Queues, queuesOf(c, timeline.Cores[c].Slices)...)
		for _, pipe := range record.FlowOrder {
			if lane := lanes[pipe]; len(lane) > 0 {
				t.Lanes = append(t.Lanes, laneJSON{c, pipe, len(lane), tickGaps(edges[c][pipe])})
				bars = append(bars, lane)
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

func (t *traceJSON) addLane(lane []*bar) {
	c := &t.Columns
	var previousEnd pipeline.Time
	for _, b := range lane {
		c.Gap, c.Length = append(c.Gap, ticksIn(previousEnd, b.start)), append(c.Length, ticksIn(b.start, b.end))
		c.Latency = append(c.Latency, ticksIn(b.end, b.done))
		previousEnd = b.end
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

func (b *bar) describe() (r record.Role, name, operands string, site *diag.Site) {
	if b.Slice == nil {
		return record.Working, "Issue", fmt.Sprintf("calls=%d", b.calls), nil
	}
	return record.RoleOf(b.Shape), b.Shape.Name(), b.Instr().Detail(), b.Shape.Site
}

func (t *traceJSON) textOf(text string) int {
	return indexIn(t.textIndex, text, func() { t.Texts = append(t.Texts, text) })
}

// criticalEdges gives, by core and pipe, the times at which the critical path enters and leaves a lane, in turn.
func criticalEdges(timeline *record.Timeline, path []critical.Step) [][isa.NumPipes][]pipeline.Time {
	edges := make([][isa.NumPipes][]pipeline.Time, len(timeline.Cores))
	for _, s := range path {
		at, ok := timeline.Find(pipeline.Moment{
			Core:  s.Core,
			Index: s.Index,
			Phase: pipeline.Start,
		})
		if !ok || s.To <= s.From {
			continue
		}
		lane := &edges[s.Core][timeline.Cores[s.Core].Slices[at].Shape.Pipe]
		if s.Issue {
			lane = &edges[s.Core][isa.S]
		}
		if n := len(*lane); n > 0 && (*lane)[n-1] == s.From {
			(*lane)[n-1] = s.To
		} else {
			*lane = append(*lane, s.From, s.To)
		}
	}
	return edges
}
