package traces

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
)

// An Explainer is a [sim.Listener] that follows the critical path, and then says what its time went to, and what
// would shorten it. Its memory is bounded, however long the run.
type Explainer struct {
	follower critical.Follower
	chip     *chip.Chip
	tape     pipeline.Tape
}

// NewExplainer returns an explainer. If it is given a recorder that listens to the same launch, the HTML page can
// show the critical path on that timeline; otherwise pass nil.
func NewExplainer(timeline *Recorder) *Explainer {
	if timeline == nil {
		return &Explainer{}
	}
	return &Explainer{follower: critical.Follower{Timeline: &timeline.timeline}}
}

// Begin forgets any earlier launch.
func (x *Explainer) Begin(c *chip.Chip, cores []isa.Core) {
	x.chip = c
	x.follower.Begin(c, cores)
}

// Event links e to the events that fixed its times.
func (x *Explainer) Event(e *pipeline.Event) { x.follower.Event(e) }

// Tape is for the timing engine, which fills it.
func (x *Explainer) Tape() *pipeline.Tape { return &x.tape }

// Explain splits the duration of the launch that the explainer has followed, whose result is r.
func (x *Explainer) Explain(r *sim.Result) *Explanation {
	explanation := &Explanation{Cycles: r.Cycles, DurationUs: r.DurationUs, Advice: []Advice{}}
	path := x.follower.Path(r)
	if path == nil {
		explanation.Causes = causesOf(nil, r.Cycles)
		return explanation
	}
	explanation.Core = path.Core.String()
	explanation.path = path.Steps
	explanation.Causes = causesOf(path.Times, r.Cycles)
	explanation.Advice = adviser{explanation, r, x.chip, &x.tape, path}.advise()
	return explanation
}
