package sweep

import (
	"context"
	"encoding/json"
	"maps"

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
}

// Run returns the points, ranked. When it is stopped, it returns at once with those that finished, beside the error.
func (s *Sweep) Run(ctx context.Context, o Options) ([]Point, error) {
	r := &runner{s, o, newMemoryGate(tensor.CheckHostMemory)}
	points, err := r.runAll(ctx)
	rank(points)
	if err == nil {
		err = r.verifyWinner(ctx, points)
		rank(points)
	}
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
	points, todo := []Point{}, []int{}
	for _, n := range r.numbers(r.Shard) {
		if p, ok := done[n]; ok {
			points = append(points, p)
		} else {
			todo = append(todo, n)
		}
	}
	keep := func(p Point) error {
		points = append(points, p)
		return r.Finished(p)
	}

	// The gate cannot foresee every need, so a point that lacked memory in company gets a turn alone.
	var crowdedOut []int
	err := r.each(ctx, r.job, todo, r.Workers, func(p Point) error {
		if p.NotRun && r.Workers > 1 {
			crowdedOut = append(crowdedOut, p.Number)
			return nil
		}
		return keep(p)
	})
	if err == nil {
		err = r.each(ctx, r.job, crowdedOut, 1, keep)
	}
	return points, err
}

// each runs a job at the numbered points, and hands them to use one at a time. It returns as soon as the context ends,
// even while a reference is computed.
func (r *runner) each(ctx context.Context, job sim.Job, numbers []int, workers int, use func(Point) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := r.start(ctx, job, numbers, workers)
	for range numbers {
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
func (r *runner) start(ctx context.Context, job sim.Job, numbers []int, workers int) <-chan Point {
	todo, results := make(chan int, len(numbers)), make(chan Point)
	for _, n := range numbers {
		todo <- n
	}
	close(todo)
	for range min(workers, len(numbers)) {
		go func() {
			for n := range todo {
				p := r.point(ctx, job, n)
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

func (r *runner) point(ctx context.Context, job sim.Job, number int) Point {
	d := designAt(r.axes, number-1)
	job.Tune, job.MaxCores = d.tune, d.cores
	report, err := r.report(ctx, job, d, r.Log.With(zap.Int("point", number)))
	if err != nil {
		report = r.unlaunched(d)
	} else {
		err = report.Err()
	}
	p := Point{report, Place{
		Format:  Format,
		ID:      r.id,
		Number:  number,
		Of:      int(count(r.axes)),
		Choices: d.choices,
	}}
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
	job.Tensors = maps.Clone(job.Tensors)
	for _, out := range r.op.Outputs {
		if t := job.Tensors[out.Name]; t != nil && !job.TimingOnly {
			job.Tensors[out.Name] = t.Clone() // it is updated in place
		}
	}
	report, err := r.run(ctx, macros, device, job)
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
