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
	"github.com/aicoresim/aicoresim/traces/internal/record"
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
	options  RecordOptions
	timeline record.Timeline
	// end is that of the whole launch.
	end pipeline.Time
	// kept and seen count events, and most bounds the former.
	kept, seen, most int
	// overflowed says that the maximum, and not only the options, left something out.
	overflowed bool
	shapes     *record.Shapes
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
	return &Recorder{options: o, most: o.MaxEvents}, nil
}

// Begin forgets any earlier launch.
func (r *Recorder) Begin(c *chip.Chip, cores []isa.Core) {
	at := func(us float64) pipeline.Time {
		return pipeline.Time(min(us*float64(c.FreqMHz)*float64(pipeline.Cycle), float64(record.Forever)))
	}
	o := r.options
	*r = Recorder{options: o, most: o.MaxEvents, shapes: record.NewShapes()}
	r.timeline = record.Timeline{Chip: c, From: at(o.FromUs), To: at(cmp.Or(o.ToUs, math.Inf(1)))}
	for _, core := range cores {
		shown := len(o.Cores) == 0 || slices.ContainsFunc(o.Cores, func(name string) bool { return isNamed(core, name) })
		r.timeline.Cores = append(r.timeline.Cores, record.Track{Core: core, Shown: shown})
	}
}

func isNamed(core isa.Core, name string) bool {
	return strings.EqualFold(name, core.String()) || name == strconv.Itoa(core.Index)
}

// Event keeps e if it is within the cores and the span.
func (r *Recorder) Event(e *pipeline.Event) {
	r.seen++
	r.end = max(r.end, e.Done)
	if !r.timeline.Keeps(e) {
		return
	}
	core := &r.timeline.Cores[e.Core]
	core.Slices = append(core.Slices, record.NewSlice(e, r.shapes))
	r.kept++
	r.fit()
}

// Events counts those that are kept.
func (r *Recorder) Events() int { return r.kept }

// Shrink gives up events after a launch, as a lower maximum would have during it.
func (r *Recorder) Shrink(maxEvents int) {
	r.most = max(min(maxEvents, r.most), 0)
	r.fit()
	for i := range r.timeline.Cores {
		c := &r.timeline.Cores[i]
		c.Slices = slices.Clone(c.Slices) // which frees the room of the others
	}
}

func (r *Recorder) fit() {
	for r.kept > r.most {
		r.overflowed = true
		if !r.dropGroup() {
			r.shorten()
		}
	}
}

// dropGroup gives up the last group of cores but one, unless that is the first. The last is launched last, so it is
// the likeliest to end the run.
func (r *Recorder) dropGroup() bool {
	var groups []int
	for _, c := range r.timeline.Cores {
		if c.Shown {
			groups = append(groups, c.Group)
		}
	}
	groups = slices.Compact(groups)
	if len(groups) <= 2 {
		return false
	}
	for i := range r.timeline.Cores {
		if c := &r.timeline.Cores[i]; c.Group == groups[len(groups)-2] {
			r.kept -= len(c.Slices)
			c.Shown, c.Slices = false, nil
		}
	}
	return true
}

// shorten ends the span before the latest tenth of the slices.
func (r *Recorder) shorten() {
	starts := make([]pipeline.Time, 0, r.kept)
	for _, c := range r.timeline.Cores {
		for i := range c.Slices {
			from, _ := c.Slices[i].Span()
			starts = append(starts, from)
		}
	}
	slices.Sort(starts)
	r.timeline.To, r.kept = starts[len(starts)*9/10], 0
	for i := range r.timeline.Cores {
		c := &r.timeline.Cores[i]
		c.Slices = slices.DeleteFunc(c.Slices, func(s record.Slice) bool {
			from, _ := s.Span()
			return from >= r.timeline.To
		})
		r.kept += len(c.Slices)
	}
}

func (r *Recorder) microseconds(t pipeline.Time) float64 {
	return t.Microseconds(r.timeline.Chip.FreqMHz)
}

// Omitted says in a sentence what the timeline leaves out. It is empty if that is nothing.
func (r *Recorder) Omitted() string {
	if r.timeline.Chip == nil {
		return ""
	}
	var reasons []string
	if r.overflowed {
		reasons = append(reasons, fmt.Sprintf("the most it may hold is %d", r.most))
	}
	for _, name := range r.options.Cores {
		if !slices.ContainsFunc(r.timeline.Cores, func(c record.Track) bool { return isNamed(c.Core, name) }) {
			reasons = append(reasons, fmt.Sprintf("the launch has no core %q", name))
		}
	}
	if r.kept == r.seen && len(reasons) == 0 {
		return ""
	}
	kept := fmt.Sprintf("the timeline has %d of %d events: %s, from %.2f to %.2f of %.2f us", r.kept, r.seen,
		r.shownCores(), r.microseconds(min(r.timeline.From, r.end)), r.microseconds(min(r.timeline.To, r.end)), r.microseconds(r.end))
	return strings.Join(append([]string{kept}, reasons...), "; ")
}

func (r *Recorder) shownCores() string {
	const mostNames = 6
	var names []string
	for _, c := range r.timeline.Cores {
		if c.Shown {
			names = append(names, c.String())
		}
	}
	count := fmt.Sprintf("%d of %d cores", len(names), len(r.timeline.Cores))
	if len(names) == 0 || len(names) > mostNames || len(names) == len(r.timeline.Cores) {
		return count
	}
	return fmt.Sprintf("%s (%s)", count, strings.Join(names, ", "))
}

// Timeline hands what was kept to the views in this package's folder. Its type is theirs alone, and may change.
func (r *Recorder) Timeline() *record.Timeline {
	r.timeline.Sort()
	r.timeline.Omitted = r.Omitted()
	return &r.timeline
}
