package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Options say how to run a sweep. None of them changes a point's report.
type Options struct {
	Shard Shard
	// Build identifies the program, for [Merge] to compare between shards.
	Build string
	// Workers is the most points to run at a time, 1 or more. Fewer run if memory is short.
	Workers int
	Log     *zap.Logger
	// Done are points that need not run again.
	Done []Point
	// Finished is called with each new point, one at a time, and again once a point has been run as the winner.
	// Its error stops the sweep.
	Finished func(Point) error
	// Verifying, if set, is called before a point is run as the winner.
	Verifying func(Point)
}

// A runner is one run of a sweep.
type runner struct {
	*Sweep
	Options
	gate *memoryGate
	// of is the number of points in the whole sweep, as far as that is known.
	of int
	// searched has a search's designs, by number.
	searched map[int]*design
}

// Run returns the points, ranked. When it is stopped, it returns at once with those that finished, beside the error.
func (s *Sweep) Run(ctx context.Context, o Options) ([]Point, error) {
	r := &runner{s, o, newMemoryGate(tensor.CheckHostMemory), s.Size(Shard{}), map[int]*design{}}
	run := r.runAll
	if s.grid.Budget > 0 {
		run = r.searchAll
	}
	points, err := run(ctx)
	rank(points)
	for _, call := range rankedCalls(points) {
		if err == nil {
			err = r.verifyWinner(ctx, call)
		}
	}
	rank(points)
	forgetFormerWinners(points)
	if o.Shard != (Shard{}) {
		for i := range points {
			points[i].Shard, points[i].Build = o.Shard, o.Build
		}
	}
	return points, err
}

// runAll gives each point of the shard its report.
func (r *runner) runAll(ctx context.Context) ([]Point, error) {
	done := map[int]Point{}
	for _, p := range r.Done {
		done[p.Number] = p
	}
	points, todo := []Point{}, []*design{}
	for _, n := range r.numbers(r.Shard) {
		if p, ok := done[n]; ok {
			points = append(points, p)
		} else {
			todo = append(todo, r.design(n))
		}
	}
	err := r.runDesigns(ctx, todo, func(p Point) error {
		points = append(points, p)
		return r.Finished(p)
	})
	return points, err
}

func (r *runner) design(number int) *design {
	if d := r.searched[number]; d != nil {
		return d
	}
	return designAt(r.axes, number-1)
}

// runDesigns hands the points of some designs to use, in no order.
func (r *runner) runDesigns(ctx context.Context, designs []*design, use func(Point) error) error {
	// The gate cannot foresee every need, so a point that lacked memory in company gets a turn alone.
	crowdedOut := map[int]bool{}
	err := r.each(ctx, designs, timed, r.Workers, func(p Point) error {
		if p.NotRun && r.Workers > 1 {
			crowdedOut[p.Number] = true
			return nil
		}
		return use(p)
	})
	if err != nil {
		return err
	}
	return r.each(ctx, slices.DeleteFunc(designs, func(d *design) bool { return !crowdedOut[d.number] }), timed, 1, use)
}

// A purpose says why a design is run.
type purpose bool

const timed, verified purpose = false, true

// each runs some designs, and hands their points to use one at a time. It returns as soon as the context ends,
// even while a reference is computed.
func (r *runner) each(ctx context.Context, designs []*design, why purpose, workers int, use func(Point) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := r.start(ctx, designs, why, workers)
	for range designs {
		select {
		case p := <-results:
			if err := use(p); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// start runs the points on goroutines that end with the context.
func (r *runner) start(ctx context.Context, designs []*design, why purpose, workers int) <-chan Point {
	todo, results := make(chan *design, len(designs)), make(chan Point)
	for _, d := range designs {
		todo <- d
	}
	close(todo)
	for range min(workers, len(designs)) {
		go func() {
			for d := range todo {
				p := r.point(ctx, d, why)
				if ctx.Err() != nil {
					return
				}
				select {
				case results <- p:
				case <-ctx.Done():
					return
				}
			}
		}()
	}
	return results
}

func (r *runner) placeFor(d *design) Place {
	p := Place{Format: Format, ID: r.id, Number: d.number, Of: r.of, Choices: d.choices, Default: d.isDefault}
	if len(r.grid.Calls) > 1 {
		p.CallNumber = d.call + 1
	}
	if r.grid.Budget > 0 {
		p.Search, p.Flags = d.search, d.flags()
	}
	return p
}

func (r *runner) point(ctx context.Context, d *design, why purpose) Point {
	job, place := r.grid.Calls[d.call].Job, r.placeFor(d)
	if job.Tune, job.MaxCores = d.tune, d.cores; why == verified {
		job.TimingOnly, job.Verify = false, true
	}
	usualCalls := cmp.Or(job.MaxInstructions, sim.DefaultMaxInstructions)
	job.MaxInstructions = min(usualCalls, cmp.Or(d.mostCalls, usualCalls))
	report, err := r.report(ctx, job, d, r.Log.With(zap.Int("point", d.number)))
	if err != nil {
		report = r.unlaunched(d)
	} else if err = report.Err(); err == nil && job.MaxInstructions < usualCalls { // the report is that of a plain run
		if report.Call.MaxInstructions = usualCalls; usualCalls == sim.DefaultMaxInstructions {
			report.Call.MaxInstructions = 0
		}
	}
	p := Point{report, place}
	if err != nil {
		p.Failure = err.Error()
	}
	p.Verified, p.NotRun = p.comparedWell(), p.lackedMemory()
	return p
}

// report runs a job once the host has room for it.
func (r *runner) report(ctx context.Context, job sim.Job, d *design, log *zap.Logger) (*sim.Report, error) {
	if !job.TimingOnly {
		planner, err := d.device() // of its own, as a device keeps state from launch to launch
		if err != nil {
			return nil, err
		}
		bytes := r.hostBytes(ctx, d.macros, planner, job)
		if err := r.gate.enter(bytes); err != nil {
			return nil, err
		}
		defer r.gate.leave(bytes)
	}
	device, err := d.device()
	if err != nil {
		return nil, err
	}
	device.Log = log
	return r.launch(ctx, job, d.macros, device)
}

func (r *runner) launch(ctx context.Context, job sim.Job, macros []string, device *sim.Device) (*sim.Report, error) {
	if err := ctx.Err(); err != nil { // it may have ended during the wait for memory
		return nil, err
	}
	report, err := r.run(ctx, macros, device, OnCopies(r.op, job))
	if err != nil {
		return nil, err
	}
	// As stored, a report lets go of its tensors, and equals one that comes from a checkpoint or a shard.
	text, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	stored := &sim.Report{}
	return stored, json.Unmarshal(text, stored)
}

// OnCopies gives a job its own copies of the tensors that its run would update in place.
func OnCopies(op *sim.Operator, job sim.Job) sim.Job {
	job.Tensors = maps.Clone(job.Tensors)
	for _, out := range op.Outputs {
		if t := job.Tensors[out.Name]; t != nil && !job.TimingOnly {
			job.Tensors[out.Name] = t.Clone()
		}
	}
	return job
}

// unlaunched stands in for the report of a job that made no sense, such as one too large for its chip's GM.
func (s *Sweep) unlaunched(d *design) *sim.Report {
	base, set := d.base.Changes()
	call := sim.CallRecord{
		Base:   base,
		Set:    map[string]string{},
		Cores:  d.cores,
		Inputs: map[string]sim.TensorRecord{},
		Attrs:  map[string]any{},
	}
	maps.Copy(call.Set, set)
	maps.Copy(call.Set, d.set)
	return &sim.Report{
		Schema:      sim.Schema,
		Version:     sim.Version,
		Op:          s.op.Name,
		Chip:        d.base.Name,
		Call:        call,
		Tune:        d.tune,
		Comparisons: []sim.Comparison{},
		Result: sim.Result{
			Pipes:         map[string]sim.PipeUse{},
			Memory:        map[string]memory.Usage{},
			Diagnostics:   []diag.Finding{},
			SkippedChecks: []diag.Kind{},
			Notes:         []string{},
		},
	}
}
