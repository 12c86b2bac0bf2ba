package sweep

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Subject is what a sweep runs.
type Subject struct {
	// Operator describes it. For a program that is only a name.
	Operator *sim.Operator
	// SharesWork says that a tiling function shares the work among any number of cores, so a search may try fewer. A bare
	// kernel would leave work out.
	SharesWork bool
	// Run is like an operator's, with some more macros for its source.
	Run func(ctx context.Context, macros []string, d *sim.Device, job sim.Job) (*sim.Report, error)
}

// A Sweep is a subject and the grid of choices to run it under.
type Sweep struct {
	op   *sim.Operator
	run  func(context.Context, []string, *sim.Device, sim.Job) (*sim.Report, error)
	grid Grid
	axes []axis
	id   string
	// trustTimes leaves the winner unverified.
	trustTimes bool
	sharesWork bool
}

// New checks the grid. Unless trustTimes is set, a job that compares no values is run once more for the winner, against
// the reference.
func New(s Subject, grid Grid, trustTimes bool) (*Sweep, error) {
	if err := grid.check(); err != nil {
		return nil, err
	}
	return &Sweep{s.Operator, s.Run, grid, grid.axes(), digest(s.Operator, &grid, trustTimes), trustTimes, s.SharesWork}, nil
}

// digest covers all that decides the results but the program itself. It has no file name, which may differ by host.
func digest(op *sim.Operator, grid *Grid, trustTimes bool) string {
	h := sha256.New()
	fmt.Fprintf(h, "%s %s %v %v %v %q %d %t\n", sim.Version, op.Name, grid.Set, grid.Cores, grid.Tune, grid.Macros, grid.Budget, trustTimes)
	for _, c := range grid.Chips {
		base, figures := c.Changes()
		fmt.Fprintln(h, c.Name, base, figures)
	}
	for i := range grid.Calls {
		describeJob(h, &grid.Calls[i].Job)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

func describeJob(h hash.Hash, job *sim.Job) {
	fmt.Fprintln(h, job.Attrs, job.PastLimits, job.LikeVendor, job.DType, job.DTypes, job.Omit, job.Seed, job.Verify,
		job.TimingOnly, job.WarmL2, job.Checks, job.MaxInstructions)
	for _, tolerance := range []*float64{job.Rtol, job.Atol} {
		fmt.Fprintln(h, tolerance == nil)
		if tolerance != nil {
			fmt.Fprintln(h, *tolerance)
		}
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
}

// ID is equal for sweeps of the same call, data and grid.
func (s *Sweep) ID() string { return s.id }

// Size is the number of points in a shard, or the most in a search.
func (s *Sweep) Size(shard Shard) int {
	if s.grid.Budget > 0 {
		return s.grid.Budget
	}
	return len(s.numbers(shard))
}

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
