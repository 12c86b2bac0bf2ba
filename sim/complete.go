package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/tensor"
)

// InputType is the type in which a job generates an input.
func (op *Operator) InputType(job *Job, in Input) tensor.DType {
	var chosen tensor.DType
	if op.Types != nil {
		given := map[string]tensor.DType{}
		maps.Copy(given, job.DTypes)
		for name, t := range job.Tensors {
			if t != nil {
				given[name] = t.DType()
			}
		}
		chosen = op.Types(given, job.DType)[in.Name]
	}
	return cmp.Or(job.DTypes[in.Name], chosen, in.DType, op.floatType(job))
}

// floatType is the job's, or that of its first float input.
func (op *Operator) floatType(job *Job) tensor.DType {
	for _, in := range op.Inputs {
		t := job.Tensors[in.Name]
		if job.DType == 0 && t != nil && in.DType == 0 && t.DType().IsFloat() && !slices.Contains(job.Omit, in.Name) {
			return t.DType()
		}
	}
	return cmp.Or(job.DType, tensor.Float16)
}

// complete adds placeholders for the tensors that are missing, and contents for the inputs that Tiling may read.
func (r *runner) complete() (err error) {
	defer r.op.survive("Shapes, Like or Generate", &err)
	for _, name := range r.job.Omit {
		delete(r.call.Tensors, name)
	}
	if whole, err := r.completeInputs(); err != nil || !whole {
		return err // a call that is not whole will be refused
	}
	everything := func(*tensor.Tensor) bool { return true }
	if err := r.device.checkGM(r.bytes(everything)); err != nil {
		return err
	}
	isRead := func(t *tensor.Tensor) bool {
		return slices.ContainsFunc(r.op.Inputs, func(in Input) bool {
			return r.call.Tensors[in.Name] == t && (in.ValueDepend || !in.Opaque && !t.DType().IsFloat())
		})
	}
	if err := r.fill(isRead, false); err != nil {
		return err
	}
	if err := r.completeOutputs(); err != nil {
		return err
	}
	return r.device.checkGM(r.bytes(everything))
}

func (r *runner) completeInputs() (whole bool, err error) {
	var shapes map[string]tensor.Shape
	whole = true
	for _, in := range r.op.Inputs {
		omitted := slices.Contains(r.job.Omit, in.Name)
		if r.call.Tensors[in.Name] != nil || in.Optional || in.Nullable && omitted {
			continue
		}
		if shapes == nil && r.op.Shapes != nil {
			shapes = r.op.Shapes(r.call)
		}
		shape, ok := shapes[in.Name]
		switch {
		case !ok && in.Nullable:
			return false, r.op.refuseNull(in.Name)
		case !ok || omitted:
			whole = false
		default:
			if err := r.place(in.Name, r.op.InputType(&r.job, in), shape); err != nil {
				return false, err
			}
		}
	}
	return whole, nil
}

func (r *runner) completeOutputs() (err error) {
	var inferred map[string]*tensor.Tensor
	if r.op.Infer != nil {
		if !r.op.Supports(r.device.chip) {
			return nil
		}
		if err := r.op.checkRequiredAttrs(r.call); err != nil {
			return err
		}
		if inferred, err = r.op.Infer(r.call, r.op.floatType(&r.job)); err != nil {
			return err
		}
	}
	for _, out := range r.op.Outputs {
		switch model := inferred[out.Name]; {
		case r.call.Tensors[out.Name] != nil || slices.Contains(r.job.Omit, out.Name):
		case model != nil:
			err = r.place(out.Name, model.DType(), model.Shape())
		case r.op.Infer == nil:
			dtype, shape := r.op.like(out, r.call)
			err = r.place(out.Name, dtype, shape)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) place(name string, dtype tensor.DType, shape tensor.Shape) (err error) {
	if r.call.Tensors[name], err = tensor.Placeholder(cmp.Or(r.job.DTypes[name], dtype), shape...); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
