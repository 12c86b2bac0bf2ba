package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// A stream is one pass over a sequence.
type stream struct {
	*runner
	// options are those of each launch.
	options Options
	// tensors have the sequence's names. One that was computed without values is a placeholder.
	tensors  map[string]*tensor.Tensor
	computed map[string]bool
	l2       *memory.L2
	launches []*Report
}

// A handover is what a launch takes over from those before it on its stream.
type handover struct {
	// l2 is not changed: each pass over the kernel works on a copy.
	l2 *memory.L2
	// names has the stream's for each argument.
	names map[string]string
}

func (h *handover) cacheFor(args []Arg) *memory.L2 {
	l2, tensors := h.l2.Clone(), make([]memory.Shared, len(args))
	for i, a := range args {
		tensors[i] = memory.Shared{Name: h.names[a.name], Bytes: a.tensor.SizeBytes()}
	}
	l2.Share(tensors)
	return l2
}

var errNeedsEarlierValues = errors.New("a call goes by the values that an earlier one computes")

func (r *runner) runSequence(ctx context.Context) (*Report, error) {
	if len(r.job.Omit) > 0 {
		return nil, fmt.Errorf("%s needs its tensor %s; only a call can omit one", r.op.Name, r.job.Omit[0])
	}
	for _, out := range r.op.Outputs {
		if !r.op.isInput(out.Name) && (r.call.Tensors[out.Name] != nil || r.job.DTypes[out.Name] != 0) {
			return nil, fmt.Errorf("%s is made by its call, so a job gives it neither memory nor a type", out.Name)
		}
	}
	if _, err := r.completeInputs(); err != nil {
		return nil, err
	}
	l2 := memory.NewL2(r.device.chip.L2Bytes)
	if r.job.WarmL2 {
		quiet := *r
		quiet.job.Options = Options{TimingOnly: true, Checks: diag.Checks{Off: true}, MaxInstructions: r.job.MaxInstructions}
		quiet.job.Verify, quiet.job.Expect, quiet.job.StepListeners = false, nil, nil
		first, err := quiet.pass(ctx, l2)
		if err != nil {
			return nil, err
		}
		l2 = first.l2
	}
	s, err := r.pass(ctx, l2)
	if err != nil {
		return nil, err
	}
	return s.report(), nil
}

// pass starts again with values if it must.
func (r *runner) pass(ctx context.Context, l2 *memory.L2) (*stream, error) {
	s, err := r.runStream(ctx, l2, r.job.TimingOnly)
	if errors.Is(err, errNeedsEarlierValues) {
		return r.runStream(ctx, l2, false)
	}
	return s, err
}

// runStream stops after a call that is refused, or that a fault ends.
func (r *runner) runStream(ctx context.Context, l2 *memory.L2, timingOnly bool) (*stream, error) {
	s := &stream{runner: r, options: r.job.Options, tensors: maps.Clone(r.call.Tensors), computed: map[string]bool{}, l2: l2}
	s.options.TimingOnly, s.options.WarmL2 = timingOnly, false
	for name, t := range s.tensors {
		if r.job.TimingOnly && !timingOnly && r.op.isOutput(name) && t.HasData() { // a timing-only job changes no tensor
			s.tensors[name] = t.Clone()
		}
	}
	for i := range r.op.sequence.Steps {
		step := &r.op.sequence.Steps[i]
		report, err := s.launch(ctx, step)
		if err != nil {
			return nil, fmt.Errorf("call %s: %w", step.Name, err)
		}
		if s.launches = append(s.launches, report); !s.goesOnAfter(report) {
			break
		}
	}
	return s, nil
}

func (s *stream) goesOnAfter(r *Report) bool {
	return r.Completed || s.job.PlanOnly && r.Status == StatusSuccess
}

func (s *stream) launch(ctx context.Context, step *Step) (*Report, error) {
	job, err := s.jobFor(step)
	if err != nil {
		return nil, err
	}
	op := *step.Op
	op.Inputs = slices.Clone(op.Inputs)
	for i, in := range op.Inputs {
		op.Inputs[i].Generate = s.generator(step.Tensors[in.Name], in)
	}
	report, err := op.Run(ctx, s.device, job)
	if err != nil {
		return nil, err
	}
	report.Step, s.l2, report.l2 = step.Name, cmp.Or(report.l2, s.l2), nil
	if s.goesOnAfter(report) {
		err = s.takeTensors(step, report)
	}
	return report, err
}

func (s *stream) jobFor(step *Step) (job Job, err error) {
	job = Job{
		Call: Call{
			Tensors: map[string]*tensor.Tensor{}, Attrs: ownOf(step, step.Attrs, s.job.Attrs), Tune: ownOf(step, step.Tune, s.job.Tune),
			MaxCores:   cmp.Or(min(step.MaxCores, s.job.MaxCores), step.MaxCores, s.job.MaxCores),
			PastLimits: s.job.PastLimits, LikeVendor: s.job.LikeVendor,
		},
		Options: s.options, DTypes: step.DTypes, Omit: step.Omit, Seed: s.job.Seed, PlanOnly: s.job.PlanOnly,
		Verify: s.job.Verify && step.Op.Reference != nil, Expect: map[string]*tensor.Tensor{}, Rtol: s.job.Rtol, Atol: s.job.Atol,
	}
	// A framework gives every call the same memory for its workspace.
	job.after = &handover{s.l2, map[string]string{"workspace": " workspace"}}
	maps.Copy(job.after.names, step.Tensors)
	for _, own := range slices.Sorted(maps.Keys(step.Tensors)) {
		name := step.Tensors[own]
		if step.Op.isInput(own) {
			job.Tensors[own] = s.tensors[name]
		}
		if shape, isView := step.Shapes[own]; isView {
			if job.Tensors[own], err = s.tensors[name].Reshape(shape...); err != nil {
				return job, fmt.Errorf("%s: %w", name, err)
			}
		}
		if want := s.job.Expect[name]; want != nil && s.op.sequence.lastToWrite(name) == step && step.Op.isOutput(own) {
			job.Expect[own] = want
		}
	}
	job.Listeners = slices.Concat(job.Listeners, s.job.StepListeners[step.Name])
	return job, nil
}

func (s *Sequence) lastToWrite(name string) *Step {
	for i, step := range slices.Backward(s.Steps) {
		if slices.ContainsFunc(step.Op.Outputs, func(out Output) bool { return step.Tensors[out.Name] == name }) {
			return &s.Steps[i]
		}
	}
	return nil
}

// generator seeds a tensor by the sequence's name for it, and makes up no values for one that was computed.
func (s *stream) generator(name string, in Input) func(*Call, *tensor.Tensor, uint64) (*tensor.Tensor, error) {
	return func(c *Call, t *tensor.Tensor, _ uint64) (*tensor.Tensor, error) {
		if s.computed[name] && s.job.PlanOnly {
			return tensor.New(t.DType(), t.Shape()...)
		} else if s.computed[name] {
			return nil, errNeedsEarlierValues
		}
		inputs := s.op.sequence.Inputs
		switch own := inputs[slices.IndexFunc(inputs, func(own SequenceInput) bool { return own.Name == name })]; {
		case own.Low < own.High:
			return tensor.Random(t.DType(), s.seed(name), own.Low, own.High, t.Shape()...)
		case in.Generate != nil:
			return in.Generate(c, t, s.seed(name))
		}
		return tensor.Random(t.DType(), s.seed(name), lowest(t.DType()), 2, t.Shape()...)
	}
}

// takeTensors keeps what a call has generated and computed, for those after it.
func (s *stream) takeTensors(step *Step, report *Report) (err error) {
	for _, own := range step.Op.tensorNames() {
		name, t := step.Tensors[own], report.Tensors[own]
		if name == "" || t == nil {
			continue
		}
		if _, isView := step.Shapes[own]; isView {
			t, err = t.Reshape(s.tensors[name].Shape()...)
		}
		if err == nil && step.Op.isOutput(own) && (s.options.TimingOnly || s.job.PlanOnly) {
			s.computed[name] = true
			t, err = tensor.Placeholder(t.DType(), t.Shape()...)
		}
		if err != nil {
			return err
		}
		s.tensors[name] = t
	}
	return nil
}

func (s *stream) report() *Report {
	call := *s.call
	call.Attrs = s.job.Attrs // each launch has all of its own
	whole := newReport(s.op, s.device.chip, &call, &s.job)
	whole.Result, whole.Launches, whole.Tensors = Sum(s.launches), s.launches, s.tensors
	if s.job.TimingOnly != s.options.TimingOnly {
		whole.Notes = append(whole.Notes, "values were computed after all: "+errNeedsEarlierValues.Error())
	}
	for i, r := range s.launches {
		step := &s.op.sequence.Steps[i]
		if whole.Status = r.Status; r.Status != StatusSuccess {
			whole.Refusal = "call " + step.Name + ": " + r.Refusal
		}
		whole.WorkspaceBytes = max(whole.WorkspaceBytes, r.WorkspaceBytes)
		for name, value := range r.Tune {
			whole.Tune[step.Name+"."+name] = value
		}
		for _, f := range r.Diagnostics {
			f.Related = append(slices.Clip(f.Related), diag.Related{Message: "in call " + step.Name})
			whole.Diagnostics = append(whole.Diagnostics, f)
		}
		for _, note := range r.Notes {
			whole.Notes = append(whole.Notes, "call "+step.Name+": "+note)
		}
		for _, c := range r.Comparisons {
			c.Output = cmp.Or(step.Tensors[c.Output], step.Name+"."+c.Output)
			whole.Comparisons = append(whole.Comparisons, c)
		}
	}
	// "error" sorts before "warning".
	slices.SortStableFunc(whole.Diagnostics, func(a, b diag.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return whole
}
