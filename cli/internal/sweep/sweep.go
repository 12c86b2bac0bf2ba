package sweep

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Subject is what a sweep runs.
type Subject struct {
	// Operator describes it. For a program that is only a name.
	Operator *sim.Operator
	// Run is like an operator's, with some more macros for its source.
	Run func(ctx context.Context, macros []string, d *sim.Device, job sim.Job) (*sim.Report, error)
}

// A Sweep is a job and the grid of choices to run it under.
type Sweep struct {
	op   *sim.Operator
	run  func(context.Context, []string, *sim.Device, sim.Job) (*sim.Report, error)
	job  sim.Job
	axes []axis
	id   string
	// trustTimes leaves the winner unverified.
	trustTimes bool
}

// New checks the grid. Its choices replace the job's Tune and MaxCores. Unless trustTimes is set, a job that compares
// no values is run once more for the winner, against the reference.
func New(s Subject, job sim.Job, grid Grid, trustTimes bool) (*Sweep, error) {
	if err := grid.check(); err != nil {
		return nil, err
	}
	return &Sweep{s.Operator, s.Run, job, grid.axes(), digest(s.Operator, &job, &grid, trustTimes), trustTimes}, nil
}

// digest covers all that decides the results but the program itself. It has no file name, which may differ by host.
func digest(op *sim.Operator, job *sim.Job, grid *Grid, trustTimes bool) string {
	h := sha256.New()
	fmt.Fprintln(h, sim.Version, op.Name, job.Attrs, job.PastLimits, job.DType, job.DTypes, job.Omit, job.Seed, job.Verify,
		job.TimingOnly, job.WarmL2, job.Checks, job.MaxInstructions, grid.Set, grid.Cores, grid.Tune)
	if len(grid.Macros) > 0 {
		fmt.Fprintf(h, "%q\n", grid.Macros)
	}
	if trustTimes {
		fmt.Fprintln(h, "unverified")
	}
	for _, tolerance := range []*float64{job.Rtol, job.Atol} {
		fmt.Fprintln(h, tolerance == nil)
		if tolerance != nil {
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
			fmt.Fprintln(h, i, name, t.DType(), t.Shape())
			if t.HasData() {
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

// Digest is short, and differs if any of some values does.
func Digest(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return fmt.Sprintf("%x", sum[:8])
}
