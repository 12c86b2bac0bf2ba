package sim

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"go.uber.org/zap"

	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Executor holds the plan of one call. It runs once.
type Executor struct {
	op     *Operator
	device *Device
	call   *Call
	plan   Plan
	tuning map[string]int
	used   atomic.Bool
}

// GetWorkspaceSize is aclnn's first phase. It validates and tiles a call, and returns the bytes of GM scratch that the
// kernel needs and an executor for it. A call that the operator does not take gets a [*Refusal].
func (op *Operator) GetWorkspaceSize(d *Device, call Call) (workspaceBytes int, e *Executor, err error) {
	c, err := op.normalised(call)
	if err != nil {
		return 0, nil, err
	}
	e = &Executor{op: op, device: d, call: c, tuning: map[string]int{}}
	if err = e.tile(); err != nil {
		if r, ok := errors.AsType[*Refusal](err); ok && r.Finding != nil {
			findings.Complete(r.Finding, d.chip.Name)
		}
		d.Log.Info("refused", zap.String("op", op.Name), zap.Error(err))
		return 0, nil, err
	}
	d.Log.Info("tiled", zap.String("op", op.Name), zap.Int("blocks", e.plan.Kernel.BlockDim), zap.Any("tuning", e.tuning),
		zap.Int("workspace_bytes", e.plan.WorkspaceBytes))
	return e.plan.WorkspaceBytes, e, nil
}

func (e *Executor) tile() (err error) {
	op, c, chip := e.op, e.call, e.device.chip
	defer op.survive("Tiling", &err)
	switch {
	case !chip.HasAscendC():
		return noAscendC(chip)
	case op.sequence != nil:
		return fmt.Errorf("%s is a sequence, which has no two phases: use Run", op.Name)
	case op.Tiling == nil || len(op.Inputs) == 0 && op.Infer == nil:
		return fmt.Errorf("%s needs a Tiling function and at least one input", op.Name)
	case !op.Supports(chip):
		return Refuse(StatusNoKernel, "%s is for the %s; %s is a %s", op.Name, op.describeChips(), chip.Name, chip.Family)
	}
	for _, name := range op.tensorNames() {
		if t := c.Tensors[name]; t != nil {
			e.device.Log.Debug("tensor", zap.String("name", name), zap.Stringer("dtype", t.DType()), zap.Stringer("shape", t.Shape()))
		} else if !op.mayBeNull(name) {
			return op.refuseNull(name)
		}
	}
	if err := op.checkRequiredAttrs(c); err != nil {
		return err
	}
	if e.plan, err = op.Tiling(&TilingContext{Call: c, Chip: chip, Log: e.device.Log, op: op, chosen: e.tuning}); err != nil {
		return err
	}
	for _, out := range op.Outputs {
		got := c.Tensors[out.Name]
		if got == nil {
			continue
		}
		if op.Infer == nil {
			if dtype, shape := op.like(out, c); got.DType() != dtype || !slices.Equal(got.Shape(), shape) {
				return Refuse(StatusTilingError, "%s must be %s %s, and is %s %s", out.Name, dtype, shape, got.DType(), got.Shape())
			}
		}
		if e.plan.Kernel.BlockDim == 0 && got.Elements() > 0 && !op.isInput(out.Name) {
			return fmt.Errorf("the Tiling of %s gives its kernel a BlockDim of 0, so nothing would write %s", op.Name, out.Name)
		}
	}
	return nil
}

func (op *Operator) mayBeNull(name string) bool {
	return slices.ContainsFunc(op.Inputs, func(in Input) bool { return in.Name == name && (in.Optional || in.Nullable) }) ||
		slices.ContainsFunc(op.Outputs, func(out Output) bool { return out.Name == name && out.Optional })
}

func (op *Operator) refuseNull(name string) error {
	return Refuse(StatusParamNull, "%s is required, and is null%s", name, op.usage())
}

func (op *Operator) checkRequiredAttrs(c *Call) error {
	for _, attr := range op.Attrs {
		if _, set := c.Attrs[attr.Name]; !set {
			return Refuse(StatusParamNull, "the attribute %s is required%s", attr.Name, op.usage())
		}
	}
	return nil
}

func (op *Operator) like(out Output, c *Call) (tensor.DType, tensor.Shape) {
	model := c.Tensors[out.Name]
	switch {
	case op.isInput(out.Name):
	case out.Like != nil:
		return out.Like(c)
	default:
		model = c.Tensors[op.Inputs[0].Name]
	}
	return model.DType(), model.Shape()
}

// survive turns a panic in one of the operator's own functions into an error with its line.
func (op *Operator) survive(function string, err *error) {
	switch r := recover().(type) {
	case nil:
	case misuse:
		*err = fmt.Errorf("%s: %w", goPackages.Current(), r.error)
	default:
		*err = fmt.Errorf("%s: %s of %s panicked: %v", goPackages.Current(), function, op.Name, r)
	}
}

// Tuning returns the design choices of the plan, defaults included.
func (e *Executor) Tuning() map[string]int { return maps.Clone(e.tuning) }

// Execute is aclnn's second phase: it runs the call as [Device.Launch] does. The workspace is a tensor of at least the
// bytes that phase one asked for, and may be nil if that was 0.
func (e *Executor) Execute(ctx context.Context, workspace *tensor.Tensor, o Options) (*Result, error) {
	var args []Arg
	for _, name := range e.op.tensorNames() {
		switch t := e.call.Tensors[name]; {
		case t == nil:
		case !e.op.isOutput(name):
			args = append(args, In(name, t))
		case e.op.isInput(name):
			args = append(args, InOut(name, t))
		default:
			args = append(args, Out(name, t))
		}
	}
	have := 0
	if workspace != nil {
		have, args = workspace.SizeBytes(), append(args, Workspace(workspace))
	}
	switch {
	case have < e.plan.WorkspaceBytes:
		return nil, fmt.Errorf("the workspace has %d B, and %s needs %d B", have, e.op.Name, e.plan.WorkspaceBytes)
	case e.used.Swap(true):
		return nil, errors.New("this executor has run already; get a new one from GetWorkspaceSize")
	}
	if e.plan.Kernel.BlockDim == 0 {
		r := newResult(e.device.chip)
		r.Completed, r.Notes = true, append(r.Notes, "there is nothing to compute, so no kernel was launched")
		return r, nil
	}
	result, err := e.device.Launch(ctx, e.plan.Kernel, args, o)
	for _, name := range slices.Sorted(maps.Keys(e.call.Tune)) {
		if _, read := e.tuning[name]; !read && result != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("the tuning %s has no effect: Tiling did not ask for it", name))
		}
	}
	return result, err
}
