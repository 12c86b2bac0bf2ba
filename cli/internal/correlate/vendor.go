package correlate

import (
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A vendorKernel is what must be known of the vendor's kernel to read its rows as calls of one of our operators.
type vendorKernel struct {
	// types are its names in a profile, other than the operator's.
	types []string
	// weights says that inside a model most of what it reads comes from DRAM, not from the previous operator.
	weights bool
	// adapt infers attributes from the shapes, and passes over the forms that our operator lacks.
	adapt func(*call) *Skip
}

var vendorKernels = map[string]vendorKernel{
	"add":     {adapt: refuseBroadcast},
	"swiglu":  {adapt: inferDim},
	"softmax": {types: []string{"SoftmaxV2"}, adapt: halfForBFloat16},
	"matmul": {
		types:   []string{"MatMulV2", "MatMulV3"},
		weights: true,
		adapt:   inferTransposes,
	},
	"grouped-matmul-add": {weights: true},
}

// operatorFor finds the operator of a profile's type, or nil. An operator's own names come first.
func operatorFor(operators []*sim.Operator, kind string) *sim.Operator {
	for _, op := range operators {
		if op.Is(kind) || op.Is("aclnn"+kind) {
			return op
		}
	}
	for _, op := range operators {
		if slices.ContainsFunc(vendorKernels[op.Name].types, func(t string) bool { return strings.EqualFold(t, kind) }) {
			return op
		}
	}
	return nil
}

func refuseBroadcast(c *call) *Skip {
	for i, in := range c.inputs {
		if !slices.Equal(withoutLeadingOnes(in.shape), withoutLeadingOnes(c.inputs[0].shape)) {
			return skip(broadcast, "the inputs are %s", c.shapes())
		}
		c.inputs[i].shape = c.inputs[0].shape
	}
	return nil
}

func withoutLeadingOnes(s tensor.Shape) tensor.Shape {
	for len(s) > 0 && s[0] == 1 {
		s = s[1:]
	}
	return s
}

// inferDim finds the axis that was halved, unless that is the default, the last.
func inferDim(c *call) *Skip {
	if len(c.inputs) != 1 || len(c.inputs[0].shape) != len(c.output) {
		return nil
	}
	for axis := range len(c.output) - 1 {
		if c.inputs[0].shape[axis] != c.output[axis] {
			c.readings = []map[string]any{{"dim": axis}}
		}
	}
	return nil
}

// halfForBFloat16 stands in for a form that the SoftMax API lacks. Float16 moves the same bytes, with the same casts.
func halfForBFloat16(c *call) *Skip {
	for i, in := range c.inputs {
		if in.dtype == tensor.BFloat16 && !slices.Contains(c.op.DTypes, in.dtype) {
			c.inputs[i].dtype, c.note = tensor.Float16, "for bfloat16"
		}
	}
	return nil
}

// inferTransposes keeps each way to read the two matrices that gives the output. A square one allows two.
func inferTransposes(c *call) *Skip {
	if len(c.inputs) < 2 || len(c.inputs[0].shape) != 2 || len(c.inputs[1].shape) != 2 {
		return skip(otherShape, "%s are not two matrices", c.shapes())
	}
	a, b := c.inputs[0].shape, c.inputs[1].shape
	c.readings = nil
	for ta := range 2 {
		for tb := range 2 {
			m, ka, kb, n := a[ta], a[1-ta], b[tb], b[1-tb]
			if ka == kb && (c.output == nil || slices.Equal(c.output, tensor.Shape{m, n})) {
				c.readings = append(c.readings, map[string]any{
					"transpose-a": ta == 1,
					"transpose-b": tb == 1,
				})
			}
		}
	}
	if len(c.readings) == 0 {
		return skip(otherShape, "no product of %s fits the output", c.shapes())
	}
	return nil
}
