package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A traceJSON is a page's timeline, with all launches end to end; viewer/types.js describes the fields. It is in columns,
// with times as differences, because a kernel's loops then repeat numbers, which gzip removes.
type traceJSON struct {
	TicksPerCycle int         `json:"ticksPerCycle"`
	FreqMHz       int         `json:"freqMHz"`
	LeftOut       string      `json:"leftOut"`
	Launches      []spanJSON  `json:"launches"`
	Cores         []string    `json:"cores"`
	Lanes         []laneJSON  `json:"lanes"`
	Queues        []queueJSON `json:"queues"`
	Texts         []string    `json:"texts"`
	Columns       columnsJSON `json:"columns"`

	source    *sourceJSON
	textIndex map[string]int
}

type spanJSON struct {
	Name  string `json:"name"`
	Ticks int    `json:"ticks"`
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
	Input    []int `json:"input"`
	Second   []int `json:"secondInput"`
}

// The kinds of slice that follow those of [record.Role].
const (
	hangKind = int(record.Setting) + 1 + iota
	faultKind
)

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

// A lane is one pipe of one core, through all launches.
type lane struct {
	bars []*bar
	// critical has the times at which the critical path enters and leaves, in turn.
	critical []pipeline.Time
}

// newTraceJSON also moves the launches' bars to their times on the page, and gives them their places.
func newTraceJSON(launches []laidOut, source *sourceJSON) *traceJSON {
	none := []int{}
	t := &traceJSON{
		TicksPerCycle: ticksIn(0, pipeline.Cycle),
		FreqMHz:       launches[0].Report.FreqMHz,
		LeftOut:       leftOutOf(launches),
		Lanes:         []laneJSON{},
		Queues:        []queueJSON{},
		Columns:       columnsJSON{none, none, none, none, none, none, none, none, none, none},
		source:        source,
		textIndex:     map[string]int{},
	}
	t.Cores = coreNames(launches)
	lanes := make([][isa.NumPipes]lane, len(t.Cores))
	var begins pipeline.Time
	for i, l := range launches {
		t.Launches = append(t.Launches, spanJSON{cmp.Or(l.Report.Step, l.Report.Op), ticksIn(0, l.end())})
		t.addLaunch(lanes, i, l, begins)
		begins += l.end()
	}

	var all [][]*bar
	for c := range lanes {
		for _, pipe := range record.FlowOrder {
			if lane := lanes[c][pipe]; len(lane.bars) > 0 {
				t.Lanes, all = append(t.Lanes, laneJSON{c, pipe, len(lane.bars), tickGaps(lane.critical)}), append(all, lane.bars)
			}
		}
	}
	for place, b := range slices.Concat(all...) {
		b.place = place
	}
	for _, bars := range all {
		t.addColumns(bars)
	}
	return t
}

func (t *traceJSON) addLaunch(lanes [][isa.NumPipes]lane, number int, l laidOut, begins pipeline.Time) {
	edges := criticalEdges(l)
	for i := range l.cores {
		track := &l.Timeline.Cores[i]
		c := slices.Index(t.Cores, track.String())
		for pipe, bars := range l.cores[i].pipes {
			for _, b := range bars {
				b.start, b.end, b.done = begins+b.start, begins+b.end, begins+b.done
			}
			lanes[c][pipe].bars = append(lanes[c][pipe].bars, bars...)
			for _, edge := range edges[i][pipe] {
				lanes[c][pipe].critical = append(lanes[c][pipe].critical, begins+edge)
			}
		}
		for _, q := range queuesOf(track.Slices, begins) {
			q.Core, q.Launch = c, number
			t.Queues = append(t.Queues, q)
		}
	}
}

// coreNames lists the cores of all launches, group by group.
func coreNames(launches []laidOut) []string {
	var cores []isa.Core
	for _, l := range launches {
		for i := range l.cores {
			core := l.Timeline.Cores[i].Core
			if !slices.ContainsFunc(cores, func(known isa.Core) bool { return known.Kind == core.Kind && known.Index == core.Index }) {
				cores = append(cores, core)
			}
		}
	}
	slices.SortFunc(cores, func(a, b isa.Core) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Index, b.Index))
	})
	return format.Texts(cores)
}

func leftOutOf(launches []laidOut) string {
	whole := 0
	for _, l := range launches {
		if l.Timeline != nil && l.Timeline.Omitted == "" {
			whole++
		}
	}
	switch {
	case whole == len(launches):
	case len(launches) > 1:
		return fmt.Sprintf("the timeline has all events of %s of the %s; --launch N records one alone",
			format.Grouped(whole), format.Counted(len(launches), "launch"))
	case launches[0].Timeline != nil:
		return launches[0].Timeline.Omitted
	}
	return ""
}

func (t *traceJSON) addColumns(lane []*bar) {
	c := &t.Columns
	var previousEnd pipeline.Time
	for _, b := range lane {
		c.Gap, c.Length = append(c.Gap, ticksIn(previousEnd, b.start)), append(c.Length, ticksIn(b.start, b.end))
		c.Latency = append(c.Latency, ticksIn(b.end, b.done))
		previousEnd = b.end
		kind, name, operands, site := b.describe()
		c.Kind, c.Stack = append(c.Kind, kind), append(c.Stack, t.source.stackOf(site))
		c.Name, c.Operands = append(c.Name, t.textOf(name)), append(c.Operands, t.textOf(operands))
		c.Awaited = append(c.Awaited, b.placesTo(b.cause))
		c.Input, c.Second = append(c.Input, b.placesTo(b.inputs[0])), append(c.Second, b.placesTo(b.inputs[1]))
	}
}

func (b *bar) placesTo(other *bar) int {
	if other == nil {
		return 0
	}
	return other.place - b.place
}

func (b *bar) describe() (kind int, name, operands string, site *diag.Site) {
	switch {
	case b.stop != nil && b.stop.hangs:
		return hangKind, cmp.Or(b.stop.Instruction, "Wait"), "", b.stop.Site
	case b.stop != nil:
		return faultKind, cmp.Or(b.stop.Instruction, "Fault"), "", b.stop.Site
	case b.Slice == nil:
		return int(record.Working), "Issue", fmt.Sprintf("calls=%d", b.calls), nil
	}
	return int(record.RoleOf(b.Shape)), b.Shape.Name(), b.Instr().Detail(), b.Shape.Site
}

func (t *traceJSON) textOf(text string) int {
	return indexIn(t.textIndex, text, func() { t.Texts = append(t.Texts, text) })
}

// criticalEdges gives, by core and pipe, the times at which a launch's critical path enters and leaves a lane, in turn.
func criticalEdges(l laidOut) [][isa.NumPipes][]pipeline.Time {
	if l.Timeline == nil {
		return nil
	}
	edges := make([][isa.NumPipes][]pipeline.Time, len(l.cores))
	for _, s := range l.Path {
		at, ok := l.Timeline.Find(pipeline.Moment{
			Core:  s.Core,
			Index: s.Index,
			Phase: pipeline.Start,
		})
		if !ok || s.To <= s.From {
			continue
		}
		lane := &edges[s.Core][l.Timeline.Cores[s.Core].Slices[at].Shape.Pipe]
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
