package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/cli/internal/advice"
	"github.com/aicoresim/aicoresim/cli/internal/views"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

// A sight is what the views have of a run: of its one launch, or of each call of a sequence.
type sight struct {
	// watches has nil for a call that --launch leaves out.
	watches []*views.Watch
	series  *views.Series
}

// watch gives a job its listeners.
func (r *run) watch(job *sim.Job) (*sight, error) {
	s, steps := &sight{series: r.views.Series()}, r.op.Steps()
	if len(steps) == 0 {
		if r.choice.String() != "" {
			return nil, errors.New("--launch is for a sequence")
		}
		s.watches = []*views.Watch{r.views.Watch(&job.Options)}
		return s, nil
	}
	job.StepListeners, s.watches = map[string][]sim.Listener{}, make([]*views.Watch, len(steps))
	for i, step := range steps {
		if r.choice.Allows(i+1, step) {
			var own sim.Options
			s.watches[i] = r.views.Watch(&own)
			job.StepListeners[step] = own.Listeners
		}
	}
	if len(job.StepListeners) == 0 {
		return nil, fmt.Errorf("--launch %s: the calls are 1 to %d, or %s", &r.choice, len(steps), format.ListOrNone(steps))
	}
	return s, nil
}

func launchesOf(report *sim.Report) []*sim.Report {
	if report.Launches == nil {
		return []*sim.Report{report}
	}
	return report.Launches
}

func (s *sight) add(report *sim.Report) {
	for i, launch := range launchesOf(report) {
		s.series.Add(launch, s.watches[i])
	}
}

// explanation is nil for a launch that was not watched for one.
func (s *sight) explanation(report, launch *sim.Report) *traces.Explanation {
	if i := slices.Index(launchesOf(report), launch); i >= 0 && s.watches[i] != nil {
		return s.watches[i].Explanation(launch)
	}
	return nil
}

// tryTunings completes the advice for the launch that is shown.
func (r *run) tryTunings(ctx context.Context, s *sight, job sim.Job, report *sim.Report) error {
	shown, _ := s.series.Shown()
	x := s.explanation(report, shown)
	if x == nil {
		return nil
	}
	r.stderr.ProgressNow("trying advice")
	defer r.stderr.Clear()
	advice.Add(x, advice.Call{
		Op: r.op, Chip: r.device.Chip(), Job: job, Report: report, Launch: shown,
		TriesCores: r.subject.source == nil && r.subject.sequence == nil,
		Run:        func(d *sim.Device, job sim.Job) (*sim.Report, error) { return r.op.Run(ctx, d, job) },
	})
	return ctx.Err()
}

func (r *run) writeViews(s *sight, report *sim.Report) error {
	shown, watch := s.series.Shown()
	if shown == nil {
		return nil
	}
	beside := views.Context{
		Operator: r.op, Chip: r.device.Chip(), Explanation: s.explanation(report, shown), Command: r.repeatCommand(r.op, report),
	}
	if report.Launches != nil {
		return s.series.Write(verdict.Of(report, format.OutputNames(r.op)), report, beside)
	}
	if r.op.Limits != nil {
		beside.Limits = r.op.Limits(beside.Chip)
	}
	return watch.Write(report, beside)
}
