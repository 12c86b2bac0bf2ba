package sim

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Job is a call that may leave tensors to be generated, and what to do with it.
type Job struct {
	// Call names some tensors, or none. Inputs that are placeholders get seeded contents. Required tensors that are
	// absent are made to fit the others. Tensors that are updated in place do change.
	Call
	Options
	// DType is the type of generated float tensors: by default that of the first float input, or else float16.
	// DTypes has exceptions by name.
	DType  tensor.DType
	DTypes map[string]tensor.DType
	// Omit lists tensors that stay null.
	Omit []string
	Seed uint64

	// PlanOnly launches nothing. The report has the plan, and the types and shapes of all tensors.
	PlanOnly bool

	// Verify compares the outputs with the operator's reference, and Expect with the given tensors.
	Verify bool
	Expect map[string]*tensor.Tensor
	// Rtol and Atol, if set, replace the tolerances of those comparisons.
	Rtol, Atol *float64

	// StepListeners follow single calls of a [Sequence], by name.
	StepListeners map[string][]Listener
}

// Run completes a job's call, and takes it through both phases. What is wrong with the call or the kernel is in the
// report, whose [Report.Err] is then not nil. An error means that the job made no sense, or was cancelled.
func (op *Operator) Run(ctx context.Context, d *Device, job Job) (*Report, error) {
	r := runner{op: op, device: d, job: job}
	if err := r.check(); err != nil {
		return nil, err
	}
	var err error
	if r.call, err = op.normalised(job.Call); err != nil {
		return nil, err
	}
	if op.sequence != nil {
		return r.runSequence(ctx)
	}
	// Tiling sees placeholders first, so that a refusal comes before anything large is allocated.
	var executor *Executor
	if err = r.complete(); err == nil {
		_, executor, err = op.GetWorkspaceSize(d, *r.call)
	}
	report := newReport(op, d.chip, r.call, &job)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		report.refuse(refusal)
		return report, nil
	} else if err != nil {
		return nil, err
	}
	report.Tune, report.WorkspaceBytes, report.Tiling = executor.Tuning(), executor.plan.WorkspaceBytes, executor.plan.Tiling
	if job.PlanOnly {
		report.Tensors, report.Blocks = r.call.Tensors, executor.plan.Kernel.BlockDim
		return report, nil
	}

	err = r.execute(ctx, report, executor, !job.TimingOnly)
	if errors.Is(err, ErrNeedsValues) {
		err = r.execute(ctx, report, executor, true)
	} else if err == nil && report.lacksInputs && r.fitsHost() {
		err = r.execute(ctx, report, executor, true)
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok { // of contents that Tiling could not see before
		report.refuse(refusal)
	} else if err != nil {
		return nil, err
	}
	return report, nil
}

type runner struct {
	op     *Operator
	device *Device
	job    Job
	call   *Call
}

func (r *runner) check() error {
	job := &r.job
	switch {
	case job.TimingOnly && (job.Verify || len(job.Expect) > 0):
		return errors.New("a timing-only run has no values to compare")
	case job.Verify && !r.op.CanVerify():
		return fmt.Errorf("%s has no reference to verify against", r.op.Name)
	}
	for _, name := range slices.Concat(job.Omit, slices.Sorted(maps.Keys(job.DTypes))) {
		if err := r.op.checkTensorName(name); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(job.Expect)) {
		if _, err := find(r.op, "output", r.op.Outputs, name, func(out Output) string { return out.Name }); err != nil {
			return err
		}
		if job.Expect[name] == nil {
			return fmt.Errorf("the expected %s is nil", name)
		}
	}
	return job.validate()
}

func (r *runner) bytes(counts func(*tensor.Tensor) bool) (total int) {
	for _, t := range r.call.Tensors {
		if counts(t) {
			total += t.SizeBytes()
		}
	}
	return total
}

// fitsHost reports whether a timing-only job could compute values, for which it copies what the kernel writes.
func (r *runner) fitsHost() bool {
	return tensor.CheckHostMemory(2*r.bytes(func(*tensor.Tensor) bool { return true })) == nil
}

// fill gives contents to the chosen placeholders among the inputs, and among the outputs if asked.
func (r *runner) fill(chosen func(*tensor.Tensor) bool, outputs bool) (err error) {
	defer r.op.survive("Generate", &err)
	wanted := func(t *tensor.Tensor) bool { return t != nil && !t.HasData() && chosen(t) }
	if err := tensor.CheckHostMemory(r.bytes(wanted)); err != nil {
		return err
	}
	for i, name := range r.op.tensorNames() {
		t := r.call.Tensors[name]
		switch {
		case !wanted(t):
		case i < len(r.op.Inputs) && r.op.Inputs[i].Generate != nil:
			t, err = r.op.Inputs[i].Generate(r.call, t, r.seed(name))
		case i < len(r.op.Inputs):
			t, err = tensor.Random(t.DType(), r.seed(name), lowest(t.DType()), 2, t.Shape()...)
		case outputs:
			t, err = fresh(t.DType(), t.Shape()...)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if t != nil {
			r.call.Tensors[name] = t
		}
	}
	return nil
}

func lowest(t tensor.DType) float64 {
	if t.IsFloat() {
		return -2
	}
	return 0
}

// seed gives each tensor a stream of its own.
func (r *runner) seed(name string) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, r.job.Seed, " ", name)
	return hash.Sum64()
}

// execute runs the executor; or, with values, a new one for the filled tensors.
func (r *runner) execute(ctx context.Context, report *Report, executor *Executor, withValues bool) (err error) {
	if withValues {
		if err := r.fill(func(*tensor.Tensor) bool { return true }, !r.job.TimingOnly); err != nil {
			return err
		}
		if _, executor, err = r.op.GetWorkspaceSize(r.device, *r.call); err != nil {
			return err
		}
	}
	newWorkspace := fresh
	if r.job.TimingOnly {
		newWorkspace = tensor.Placeholder
	}
	var workspace *tensor.Tensor
	if workspaceBytes := executor.plan.WorkspaceBytes; workspaceBytes > 0 {
		if workspace, err = newWorkspace(tensor.Uint8, workspaceBytes); err != nil {
			return fmt.Errorf("workspace: %w", err)
		}
	}
	expected, err := r.reference() // before the inputs are updated in place
	if err != nil {
		return err
	}

	result, err := executor.Execute(ctx, workspace, r.job.Options)
	if _, isFinding := errors.AsType[*diag.Finding](err); err != nil && !isFinding {
		return err
	}
	report.Result, report.Tensors = *result, r.call.Tensors
	if !result.Completed {
		return nil
	}
	report.Comparisons, err = r.compare(expected)
	return err
}
