// Package advice adds to an explanation what other tunings gain. It runs the call again with each of them.
package advice

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/search"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

const (
	// leastGain is a share of the duration. The model cannot tell designs apart that are closer.
	leastGain = 0.03
	// Each choice gets leastTrials to mostTrials, as far as that stays within some instructions for all of them.
	leastTrials, mostTrials = 2, 12
	usualInstructions       = 10_000_000
	mostInstructions        = 200_000_000
)

// A Call is a run that has ended, and the way to run it again.
type Call struct {
	Op   *sim.Operator
	Chip *chip.Chip
	Job  sim.Job
	// Report is the job's, and Launch the one that was explained: the same, or a call of a sequence.
	Report, Launch *sim.Report
	// TriesCores says that the tiling function can share the work among any number of them.
	TriesCores bool
	Run        func(*sim.Device, sim.Job) (*sim.Report, error)

	comparing *sync.Mutex
}

// A choice is a tuning or the number of cores.
type choice struct {
	name, doc, flag string
	// cause names the advice whose place it takes.
	cause  string
	values []int
	now    int
	set    func(job *sim.Job, value int)
}

// causes has those that the usual tunings are for.
var causes = map[string]string{"buffers": "single buffer", "bypass-l2": "L2 bypass"}

// Add puts the flags that gain something before the explanation's own advice, and drops from that what they stand for.
func Add(x *traces.Explanation, c Call) {
	choices := c.choices()
	c.comparing = &sync.Mutex{}
	allOnce := max(1, c.Report.Instructions*int64(len(choices)))
	if !c.Report.Completed || leastTrials*allOnce > mostInstructions {
		return
	}
	trials := int(min(max(usualInstructions/allOnce, leastTrials), mostTrials))
	tried, turns := make([]traces.Advice, len(choices)), make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, ch := range choices {
		turns <- struct{}{}
		running.Go(func() {
			tried[i] = c.tryValues(ch, trials)
			<-turns
		})
	}
	running.Wait()

	for i, ch := range choices {
		if j := slices.IndexFunc(x.Advice, func(a traces.Advice) bool { return a.Cause == ch.cause }); j >= 0 {
			if tried[i].Cause == ch.cause {
				tried[i].At, tried[i].Site = x.Advice[j].At, x.Advice[j].Site
			}
			x.Advice = slices.Delete(x.Advice, j, j+1)
		}
	}
	tried = slices.DeleteFunc(tried, func(a traces.Advice) bool { return a.Flags == nil })
	slices.SortStableFunc(tried, func(a, b traces.Advice) int { return cmp.Compare(b.GainUs, a.GainUs) })
	x.Advice = append(tried, x.Advice...)
}

func (c Call) choices() (choices []choice) {
	for _, t := range c.Op.Tunings {
		own := strings.TrimPrefix(t.Name, c.Launch.Step+".")
		now, isUsed := c.Launch.Tune[own]
		if values := search.Values(t); isUsed && len(values) > 0 && (c.Launch.Step == "" || own != t.Name) {
			choices = append(choices, choice{
				name: own, doc: t.Doc, flag: "--tune=" + t.Name, cause: causes[own], values: values, now: now,
				set: func(job *sim.Job, value int) { job.Tune[t.Name] = value },
			})
		}
	}
	if all := search.Cores(c.Chip, c.Launch); c.TriesCores {
		choices = append(choices, choice{
			name: "the most blocks to launch", flag: "--cores", cause: "idle cores", now: c.Launch.Blocks,
			values: search.With(search.Values(sim.Tuning{Min: 1, Max: all}), all),
			set:    func(job *sim.Job, value int) { job.MaxCores = value },
		})
	}
	return choices
}

// tryValues walks up from the present value and then down, each way until two steps in a row have gained nothing. The advice
// has no flags if there is none to give.
func (c Call) tryValues(ch choice, trials int) traces.Advice {
	best, bestUs := ch.now, c.Report.DurationUs
	values := search.With(ch.values, ch.now)
	start := slices.Index(values, ch.now)
	for _, step := range []int{1, -1} {
		// Of a few trials, one is kept for the way down.
		for i, misses := start+step, 0; i >= 0 && i < len(values) && misses < 2 && trials > max(step, 0); i += step {
			us := c.durationOf(timed(c.with(ch, values[i])))
			if trials, misses = trials-1, misses+1; us < bestUs {
				best, bestUs, misses = values[i], us, 0
			}
		}
	}
	if c.Report.DurationUs-bestUs <= leastGain*c.Launch.DurationUs || !c.keepsValues(c.with(ch, best)) {
		return traces.Advice{}
	}
	cause := "tuning"
	if ch.cause == "L2 bypass" || ch.cause != "" && best > ch.now {
		cause = ch.cause
	}
	text := fmt.Sprintf("Change %s from %d to %d", ch.name, ch.now, best)
	if ch.doc != "" {
		text += " (" + ch.doc + ")"
	}
	return traces.Advice{
		Cause: cause, Text: text + ".",
		GainUs: math.Round(1e4*(c.Report.DurationUs-bestUs)) / 1e4, Flags: []string{fmt.Sprintf("%s=%d", ch.flag, best)},
	}
}

// with is the call's job under another choice, with nobody listening.
func (c Call) with(ch choice, value int) sim.Job {
	job := c.Job
	job.Tune = map[string]int{}
	maps.Copy(job.Tune, c.Job.Tune)
	ch.set(&job, value)
	job.StepListeners = nil
	job.Options = sim.Options{WarmL2: job.WarmL2, Checks: job.Checks, MaxInstructions: search.MostCalls(c.Report)}
	return job
}

func timed(job sim.Job) sim.Job {
	job.TimingOnly, job.Verify, job.Expect = true, false, nil
	return job
}

// keepsValues reports whether a job passes the comparisons that the call made, if any. They run one at a time, since each
// takes as much memory as the call did.
func (c Call) keepsValues(job sim.Job) bool {
	if !job.Verify && len(job.Expect) == 0 {
		return true
	}
	c.comparing.Lock()
	defer c.comparing.Unlock()
	return !math.IsInf(c.durationOf(sweep.OnCopies(c.Op, job)), 1)
}

// durationOf is infinite for a design that is refused, has a fault or gives wrong values.
func (c Call) durationOf(job sim.Job) float64 {
	device, err := sim.NewDevice(c.Chip)
	if err != nil {
		return math.Inf(1)
	}
	report, err := c.Run(device, job)
	if err != nil || report.Err() != nil {
		return math.Inf(1)
	}
	return report.DurationUs
}
