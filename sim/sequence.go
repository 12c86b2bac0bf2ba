package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/tensor"
)

// A Sequence is calls on one stream. They share tensors and L2: a call finds there what earlier ones read or wrote, and
// pays for the dirty lines of theirs that it pushes out.
type Sequence struct {
	Name string
	// Inputs are the tensors that no step computes.
	Inputs []SequenceInput
	Steps  []Step
}

// A SequenceInput is a tensor that a job may give. Otherwise it is generated.
type SequenceInput struct {
	Name  string
	Shape tensor.Shape
	// DType, if it is 0, is the job's float type.
	DType tensor.DType
	// Generated values are uniform in [Low, High). If both are 0, the first operator that reads them chooses.
	Low, High float64
}

// A Step is one call of a sequence.
type Step struct {
	// Name is by default the operator's.
	Name string
	Op   *Operator
	// Tensors gives the sequence's name for each input of the operator, and for each output that is wanted.
	Tensors map[string]string
	// Shapes has other shapes for some of those inputs, of as many elements.
	Shapes map[string]tensor.Shape

	// The rest is as in a [Job].
	Attrs    map[string]any
	Tune     map[string]int
	MaxCores int
	Omit     []string
	DTypes   map[string]tensor.DType
}

// Operator returns the whole as one operator, for [Operator.Run] and every command. Its tensors have the sequence's names,
// and the attributes and tunings of a step are named as in "step.tile". Its report is the [Sum] of its Launches.
func (s Sequence) Operator() (*Operator, error) {
	if len(s.Steps) == 0 {
		return nil, errors.New("a sequence needs a call")
	}
	s.Inputs, s.Steps = slices.Clone(s.Inputs), slices.Clone(s.Steps)
	op, shapes := &Operator{Name: s.Name, sequence: &s}, map[string]tensor.Shape{}
	op.Shapes = func(*Call) map[string]tensor.Shape { return shapes }
	for _, in := range s.Inputs {
		switch {
		case op.isInput(in.Name):
			return nil, fmt.Errorf("two tensors are named %q", in.Name)
		case !(in.Low < in.High) && (in.Low != 0 || in.High != 0):
			return nil, fmt.Errorf("the range of %s is from %g to %g; it must rise", in.Name, in.Low, in.High)
		}
		op.Inputs, shapes[in.Name] = append(op.Inputs, Input{Name: in.Name, DType: in.DType}), in.Shape
	}
	for i := range s.Steps {
		step := &s.Steps[i]
		if step.Op == nil || step.Op.sequence != nil {
			return nil, fmt.Errorf("call %d needs an operator that is no sequence", i+1)
		}
		step.Name = cmp.Or(step.Name, step.Op.Name)
		if slices.Contains(op.Steps()[:i], step.Name) {
			return nil, fmt.Errorf("two calls are named %q; give each a name of its own", step.Name)
		}
		if err := cmp.Or(step.check(), op.connect(step)); err != nil {
			return nil, fmt.Errorf("call %s: %w", step.Name, err)
		}
		op.adoptChoices(step)
	}
	op.Summary = strings.Join(op.Steps(), ", then ")
	return op, nil
}

// Steps names the calls of a sequence. Any other operator has none.
func (op *Operator) Steps() (names []string) {
	if op.sequence != nil {
		for _, step := range op.sequence.Steps {
			names = append(names, step.Name)
		}
	}
	return names
}

// CanVerify reports whether there is a reference: for a sequence, for some call.
func (op *Operator) CanVerify() bool {
	return op.Reference != nil ||
		op.sequence != nil && slices.ContainsFunc(op.sequence.Steps, func(s Step) bool { return s.Op.Reference != nil })
}

func (s *Step) check() error {
	if strings.ContainsAny(s.Name, ".= ") {
		return errors.New("a name cannot have a dot, a space or an equals sign")
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.Tensors)), s.Omit, slices.Sorted(maps.Keys(s.DTypes))) {
		if err := s.Op.checkTensorName(name); err != nil {
			return err
		}
		if _, isGiven := s.Tensors[name]; isGiven && slices.Contains(s.Omit, name) {
			return fmt.Errorf("%s is given, and also omitted", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.DTypes)) {
		if s.Op.isInput(name) {
			return fmt.Errorf("the input %s has the type of the tensor that it is given, so give the type to that", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Shapes)) {
		if _, isGiven := s.Tensors[name]; !isGiven || !s.Op.isInput(name) {
			return fmt.Errorf("%s cannot take another shape: only an input that is given can", name)
		}
	}
	_, err := s.Op.normalised(Call{Attrs: s.Attrs, Tune: s.Tune, MaxCores: s.MaxCores})
	return err
}

// connect checks that a step reads what is there by then, and adds what it writes to the outputs.
func (op *Operator) connect(s *Step) error {
	known := op.tensorNames()
	for _, in := range s.Op.Inputs {
		switch name, isGiven := s.Tensors[in.Name]; {
		case !isGiven && !in.Optional && !slices.Contains(s.Omit, in.Name):
			return fmt.Errorf("its input %s is given no tensor", in.Name)
		case isGiven && !slices.Contains(known, name):
			return fmt.Errorf("%q is no input, and no earlier call writes it; there are %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	for _, out := range s.Op.Outputs {
		switch name, isWanted := s.Tensors[out.Name]; {
		case !isWanted:
		case name == "" || !s.Op.isInput(out.Name) && slices.Contains(op.tensorNames(), name):
			return fmt.Errorf("its output %s needs a new name, not %q", out.Name, name)
		case !op.isOutput(name):
			op.Outputs = append(op.Outputs, Output{Name: name, Doc: out.Name + " of " + s.Name})
		}
	}
	return nil
}

func (op *Operator) adoptChoices(s *Step) {
	for _, attr := range s.Op.Attrs {
		if value, isSet := s.Attrs[attr.Name]; isSet {
			call, _ := s.Op.normalised(Call{Attrs: map[string]any{attr.Name: value}}) // check has tried it
			attr.Default, attr.Required = call.Attrs[attr.Name], false
		}
		attr.Name = s.Name + "." + attr.Name
		op.Attrs = append(op.Attrs, attr)
	}
	for _, t := range s.Op.Tunings {
		if value, isSet := s.Tune[t.Name]; isSet {
			t.DefaultDoc = fmt.Sprint(value)
		}
		t.Name = s.Name + "." + t.Name
		op.Tunings = append(op.Tunings, t)
	}
}

// ownOf adds a step's part of some choices of the whole to its own.
func ownOf[V any](s *Step, own, ofAll map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, own)
	for name, value := range ofAll {
		if name, isOwn := strings.CutPrefix(name, s.Name+"."); isOwn {
			merged[name] = value
		}
	}
	return merged
}
