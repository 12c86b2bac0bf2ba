package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Sweep is a job and the grid of choices to run it under.
type Sweep struct {
	op   *sim.Operator
	job  sim.Job
	axes []axis
	id   string
}

// New checks the grid. Its choices replace the job's Tune and MaxCores.
func New(op *sim.Operator, job sim.Job, grid Grid) (*Sweep, error) {
	if err := grid.check(); err != nil {
		return nil, err
	}
	return &Sweep{op, job, grid.axes(), digest(op, &job, &grid)}, nil
}

// digest covers all that decides the results but the program itself. It has no file name, which may differ by host.
func digest(op *sim.Operator, job *sim.Job, grid *Grid) string {
	h := sha256.New()
	fmt.Fprintln(h, sim.Version, op.Name, job.Attrs, job.PastLimits, job.DType, job.DTypes, job.Omit, job.Seed, job.Verify,
		job.TimingOnly, job.WarmL2, job.Checks, job.MaxInstructions, grid.Set, grid.Cores, grid.Tune)
	for _, tolerance := range []*float64{job.Rtol, job.Atol} {
		if fmt.Fprintln(h, tolerance == nil); tolerance != nil {
			fmt.Fprintln(h, *tolerance)
		}
	}
	for _, c := range grid.Chips {
		base, figures := c.Changes()
		fmt.Fprintln(h, c.Name, base, figures)
	}
	for i, tensors := range []map[string]*tensor.Tensor{job.Tensors, job.Expect} {
		for _, name := range slices.Sorted(maps.Keys(tensors)) {
			t := tensors[name]
			if fmt.Fprintln(h, i, name, t.DType(), t.Shape()); t.HasData() {
				h.Write(t.Contiguous().Bytes())
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// ID is equal for sweeps of the same call, data and grid.
func (s *Sweep) ID() string { return s.id }

// Size is the number of points in a shard.
func (s *Sweep) Size(shard Shard) int { return len(s.numbers(shard)) }

func (s *Sweep) numbers(shard Shard) (numbers []int) {
	for i := range int(count(s.axes)) {
		if shard.has(i + 1) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// Options say how to run a sweep. None of them changes a point's report.
type Options struct {
	Shard Shard
	// Build identifies the program, for [Merge] to compare between shards.
	Build string
	// Workers is the number of points to run at a time, 1 or more.
	Workers int
	Log     *zap.Logger
	// Done are points that need not run again.
	Done []Point
	// Finished is called with each new point, one at a time. Its error stops the sweep.
	Finished func(Point) error
}

// Run returns the points, ranked. When it is stopped, it returns at once with those that finished, beside the error.
func (s *Sweep) Run(ctx context.Context, o Options) ([]Point, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := map[int]Point{}
	for _, p := range o.Done {
		done[p.Number] = p
	}
	points, todo := []Point{}, []int{}
	for _, n := range s.numbers(o.Shard) {
		if p, ok := done[n]; ok {
			points = append(points, p)
		} else {
			todo = append(todo, n)
		}
	}

	results := s.start(ctx, todo, o)
	var err error
	for left := len(todo); left > 0 && err == nil; left-- {
		select {
		case p := <-results:
			points, err = append(points, p), o.Finished(p)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if o.Shard != (Shard{}) {
		for i := range points {
			points[i].Shard, points[i].Build = o.Shard, o.Build
		}
	}
	rank(points)
	return points, err
}

// start runs the points on goroutines that end with the context.
func (s *Sweep) start(ctx context.Context, numbers []int, o Options) <-chan Point {
	todo, results := make(chan int, len(numbers)), make(chan Point)
	for _, n := range numbers {
		todo <- n
	}
	close(todo)
	for range min(o.Workers, len(numbers)) {
		go func() {
			for n := range todo {
				p := s.point(ctx, n, o.Log)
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

func (s *Sweep) point(ctx context.Context, number int, log *zap.Logger) Point {
	d := designAt(s.axes, number-1)
	place := Place{Format: Format, ID: s.id, Number: number, Of: int(count(s.axes)), Choices: d.choices}
	report, err := s.report(ctx, d, log.With(zap.Int("point", number)))
	if err != nil {
		report = s.unlaunched(d)
	} else {
		err = report.Err()
	}
	if err != nil {
		place.Failure = err.Error()
	}
	return Point{report, place}
}

func (s *Sweep) report(ctx context.Context, d *design, log *zap.Logger) (*sim.Report, error) {
	c, err := d.chip()
	if err != nil {
		return nil, err
	}
	device, err := sim.NewDevice(c)
	if err != nil {
		return nil, err
	}
	job := s.job
	device.Log, job.Tune, job.MaxCores, job.Tensors = log, d.tune, d.cores, maps.Clone(job.Tensors)
	for _, out := range s.op.Outputs {
		if t := job.Tensors[out.Name]; t != nil && !job.TimingOnly {
			job.Tensors[out.Name] = t.Clone() // it is updated in place
		}
	}
	report, err := s.op.Run(ctx, device, job)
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
	call := sim.CallRecord{Base: base, Set: map[string]string{}, Cores: d.cores,
		Inputs: map[string]sim.TensorRecord{}, Attrs: map[string]any{}}
	maps.Copy(call.Set, set)
	maps.Copy(call.Set, d.set)
	return &sim.Report{
		Schema: sim.Schema, Version: sim.Version, Op: s.op.Name, Chip: d.base.Name, Call: call, Tune: d.tune,
		Comparisons: []sim.Comparison{},
		Result: sim.Result{Pipes: map[string]sim.PipeUse{}, Memory: map[string]memory.Usage{},
			Diagnostics: []diag.Finding{}, SkippedChecks: []diag.Kind{}, Notes: []string{}},
	}
}

// Senseless reports whether a point's job could not be put to the operator at all.
func (p Point) Senseless() bool { return p.Failure != "" && p.Err() == nil }
