package traces

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// DefaultMaxEvents is about as many events as a browser shows with ease.
const DefaultMaxEvents = 500_000

// RecordOptions choose the part of a launch to keep. The zero value keeps all of it, up to [DefaultMaxEvents].
type RecordOptions struct {
	// Cores are names such as "aiv3", or bare numbers, which pick that core of every kind. None means all.
	Cores []string
	// FromUs and ToUs bound the time, counted from the start of the task. A ToUs of 0 means the end.
	FromUs, ToUs float64
	// MaxEvents bounds the instructions kept. 0 means the default.
	MaxEvents int
}

// A Recorder is a [sim.Listener] that keeps a timeline.
//
// Past its maximum it gives up whole groups of cores, until only the first and the last are left, and then the end of
// the time. What remains has no holes: it is all that some cores did over one span.
type Recorder struct {
	options RecordOptions
	chip    *chip.Chip // nil if nothing was launched
	// cores has all of the launch's, indexed as in events.
	cores []coreTrack
	// from and to bound the span that is kept. end is that of the whole launch.
	from, to, end pipeline.Time
	kept, seen    int
	// overflowed says that the maximum, and not only the options, left something out.
	overflowed bool
	shapes     shapes
}

// A coreTrack is one core's part of the timeline.
type coreTrack struct {
	isa.Core
	shown  bool
	slices []slice
}

// NewRecorder returns a recorder, or an error if the options make no sense.
func NewRecorder(o RecordOptions) (*Recorder, error) {
	switch {
	case o.MaxEvents < 0:
		return nil, fmt.Errorf("a trace cannot hold %d events", o.MaxEvents)
	case !(o.FromUs >= 0 && (o.ToUs == 0 || o.ToUs > o.FromUs)):
		return nil, fmt.Errorf("a trace cannot run from %g to %g us: it must start at 0 or later, and end after that",
			o.FromUs, o.ToUs)
	}
	o.Cores, o.MaxEvents = slices.Clone(o.Cores), cmp.Or(o.MaxEvents, DefaultMaxEvents)
	return &Recorder{options: o}, nil
}

const forever = pipeline.Time(math.MaxInt64 / 2)

// Begin forgets any earlier launch.
func (r *Recorder) Begin(c *chip.Chip, cores []isa.Core) {
	at := func(us float64) pipeline.Time {
		return pipeline.Time(min(us*float64(c.FreqMHz)*float64(pipeline.Cycle), float64(forever)))
	}
	o := r.options
	*r = Recorder{options: o, chip: c, from: at(o.FromUs), to: at(cmp.Or(o.ToUs, math.Inf(1))),
		shapes: shapes{map[isa.Instr]*isa.Instr{}, map[isa.Buffer]*isa.Buffer{}}}
	for _, core := range cores {
		shown := len(o.Cores) == 0 || slices.ContainsFunc(o.Cores, func(name string) bool { return isNamed(core, name) })
		r.cores = append(r.cores, coreTrack{Core: core, shown: shown})
	}
}

func isNamed(core isa.Core, name string) bool {
	return strings.EqualFold(name, core.String()) || name == strconv.Itoa(core.Index)
}

// Event keeps e if it is within the cores and the span.
func (r *Recorder) Event(e *pipeline.Event) {
	r.seen, r.end = r.seen+1, max(r.end, e.Done)
	if !r.keeps(e) {
		return
	}
	in, core := e.Instr, &r.cores[e.Core]
	core.slices = append(core.slices, slice{
		shape: r.shapes.of(in), addrs: [...]int{in.Dst.Addr, in.Src0.Addr, in.Src1.Addr}, index: e.Index,
		issueStart: e.IssueStart, issued: e.Issued, start: e.Start, end: e.End, done: e.Done,
		awaited: e.Awaited, signal: e.Signal,
	})
	for r.kept++; r.kept > r.options.MaxEvents; r.overflowed = true {
		if !r.dropGroup() {
			r.shorten()
		}
	}
}

func (r *Recorder) keeps(e *pipeline.Event) bool {
	from, to := spanOf(e.Instr, e.IssueStart, e.Start, e.Done)
	return r.cores[e.Core].shown && to >= r.from && from < r.to
}

// dropGroup gives up the last group of cores but one, unless that is the first. The last is launched last, so it is
// the likeliest to end the run.
func (r *Recorder) dropGroup() bool {
	var groups []int
	for _, c := range r.cores {
		if c.shown {
			groups = append(groups, c.Group)
		}
	}
	if groups = slices.Compact(groups); len(groups) <= 2 {
		return false
	}
	for i := range r.cores {
		if c := &r.cores[i]; c.Group == groups[len(groups)-2] {
			r.kept -= len(c.slices)
			c.shown, c.slices = false, nil
		}
	}
	return true
}

// shorten ends the span before the latest tenth of the slices.
func (r *Recorder) shorten() {
	starts := make([]pipeline.Time, 0, r.kept)
	for _, c := range r.cores {
		for i := range c.slices {
			from, _ := c.slices[i].span()
			starts = append(starts, from)
		}
	}
	slices.Sort(starts)
	r.to, r.kept = starts[len(starts)*9/10], 0
	for i := range r.cores {
		c := &r.cores[i]
		c.slices = slices.DeleteFunc(c.slices, func(s slice) bool {
			from, _ := s.span()
			return from >= r.to
		})
		r.kept += len(c.slices)
	}
}

// timeline returns the cores with their slices in program order, as find needs them.
func (r *Recorder) timeline() []coreTrack {
	for _, c := range r.cores {
		slices.SortFunc(c.slices, func(a, b slice) int { return cmp.Compare(a.index, b.index) })
	}
	return r.cores
}

// find returns the place in its core's slices of the event that a moment belongs to, if that was kept.
func (r *Recorder) find(m pipeline.Moment) (at int, ok bool) {
	if m.Phase == pipeline.Never {
		return 0, false
	}
	return slices.BinarySearchFunc(r.cores[m.Core].slices, m.Index, func(s slice, index int64) int {
		return cmp.Compare(s.index, index)
	})
}

func (r *Recorder) microseconds(t pipeline.Time) float64 { return t.Microseconds(r.chip.FreqMHz) }

// Omitted says in a sentence what the timeline leaves out. It is empty if that is nothing.
func (r *Recorder) Omitted() string {
	if r.chip == nil {
		return ""
	}
	var reasons []string
	if r.overflowed {
		reasons = append(reasons, fmt.Sprintf("the most it may hold is %d", r.options.MaxEvents))
	}
	for _, name := range r.options.Cores {
		if !slices.ContainsFunc(r.cores, func(c coreTrack) bool { return isNamed(c.Core, name) }) {
			reasons = append(reasons, fmt.Sprintf("the launch has no core %q", name))
		}
	}
	if r.kept == r.seen && len(reasons) == 0 {
		return ""
	}
	kept := fmt.Sprintf("the timeline has %d of %d events: %s, from %.2f to %.2f of %.2f us", r.kept, r.seen,
		r.shownCores(), r.microseconds(min(r.from, r.end)), r.microseconds(min(r.to, r.end)), r.microseconds(r.end))
	return strings.Join(append([]string{kept}, reasons...), "; ")
}

func (r *Recorder) shownCores() string {
	const mostNames = 6
	var names []string
	for _, c := range r.cores {
		if c.shown {
			names = append(names, c.String())
		}
	}
	count := fmt.Sprintf("%d of %d cores", len(names), len(r.cores))
	if len(names) == 0 || len(names) > mostNames || len(names) == len(r.cores) {
		return count
	}
	return fmt.Sprintf("%s (%s)", count, strings.Join(names, ", "))
}
