package format

import "github.com/aicoresim/aicoresim/sim"

// InputNames lists the names of an operator's inputs, in its order.
func InputNames(op *sim.Operator) (names []string) {
	for _, in := range op.Inputs {
		names = append(names, in.Name)
	}
	return names
}

// OutputNames lists the names of an operator's outputs, in its order.
func OutputNames(op *sim.Operator) (names []string) {
	for _, out := range op.Outputs {
		names = append(names, out.Name)
	}
	return names
}

// AttrNames lists the names of an operator's attributes, in its order.
func AttrNames(op *sim.Operator) (names []string) {
	for _, attr := range op.Attrs {
		names = append(names, attr.Name)
	}
	return names
}

// TuningNames lists the names of an operator's tunings, in its order.
func TuningNames(op *sim.Operator) (names []string) {
	for _, t := range op.Tunings {
		names = append(names, t.Name)
	}
	return names
}
