package correlate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// An operand is an input of a call.
type operand struct {
	name  string
	dtype tensor.DType
	shape tensor.Shape
}

// A call is what a row says about its launch, in an operator's terms.
type call struct {
	op     *sim.Operator
	inputs []operand
	// output is the shape of the first output, or nil if the profile does not give it.
	output tensor.Shape
	// readings has the attributes that fit the shapes. A profile records none, so there may be several sets.
	readings []map[string]any
	warm     bool
	// note says what had to be assumed.
	note string
}

// key is equal for equal calls.
func (c *call) key() string {
	return fmt.Sprint(c.op.Name, c.inputs, c.output, c.readings, c.warm, c.note)
}

func (c *call) shapes() string {
	list := make([]string, len(c.inputs))
	for i, in := range c.inputs {
		list[i] = in.shape.String()
	}
	return strings.Join(list, ", ")
}

// plainFormats are the layouts that are row-major, whatever they call their axes.
var plainFormats = []string{"", "ND", "NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC"}

// call matches a row's tensors with the operator's, in order.
func (p *Profile) call(r *record, op *sim.Operator) (*call, *Skip) {
	if strings.Contains(strings.ToUpper(r.cells[colCore]), "CPU") {
		return nil, skip(otherCore, "it ran on %q", r.cells[colCore])
	}
	if r.cells[colInputShapes] == "" || r.cells[colInputTypes] == "" {
		return nil, skip(notRecorded, "it has no shapes or no types; profile with shapes recorded")
	}
	shapes, why := p.shapes(r, colInputShapes)
	if why != nil {
		return nil, why
	}
	c := &call{op: op, readings: []map[string]any{nil}}
	if why := c.addInputs(shapes, items(r.cells[colInputTypes]), items(r.cells[colInputFormats])); why != nil {
		return nil, why
	}
	// An output that may have been changed as a number is no evidence, and most calls need none.
	if outputs, _ := p.shapes(r, colOutputShapes); len(outputs) > 0 && len(outputs[0]) > 0 {
		c.output = outputs[0]
	}
	if adapt := vendorKernels[op.Name].adapt; adapt != nil {
		if why := adapt(c); why != nil {
			return nil, why
		}
	}
	return c, c.checkTypes()
}

func (c *call) addInputs(shapes []tensor.Shape, types, formats []string) *Skip {
	for i, shape := range shapes {
		switch spare := i >= len(c.op.Inputs); {
		case len(shape) == 0 && (spare || c.op.Inputs[i].Optional):
			continue
		case spare:
			return skip(extraInput, "it has an input %d (%s), which %s does not take", i+1, shape, c.op.Name)
		case i >= len(types):
			return skip(unreadable, "it has %d shapes, but the types %q", len(shapes), strings.Join(types, ";"))
		}
		name := c.op.Inputs[i].Name
		if i < len(formats) && !slices.Contains(plainFormats, strings.TrimPrefix(strings.ToUpper(formats[i]), "FORMAT_")) {
			return skip(otherFormat, "%s is laid out as %q", name, formats[i])
		}
		dtype, err := tensor.ParseDType(types[i])
		if err != nil {
			return skip(otherType, "%s is %q", name, types[i])
		}
		c.inputs = append(c.inputs, operand{name, dtype, shape})
	}
	for _, in := range c.op.Inputs[min(len(shapes), len(c.op.Inputs)):] {
		if !in.Optional {
			return skip(otherShape, "it has no shape for %s", in.Name)
		}
	}
	return nil
}

func (c *call) checkTypes() *Skip {
	for _, in := range c.inputs {
		i := slices.IndexFunc(c.op.Inputs, func(declared sim.Input) bool { return declared.Name == in.name })
		if c.op.Inputs[i].DType == 0 && len(c.op.DTypes) > 0 && !slices.Contains(c.op.DTypes, in.dtype) {
			return skip(otherType, "%s is %s, which %s does not take", in.name, in.dtype, c.op.Name)
		}
		if !in.dtype.IsFloat() {
			c.note = "random " + in.name
		}
	}
	return nil
}
