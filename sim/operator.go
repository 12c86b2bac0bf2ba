package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Operator is a kernel with its host side. Name, Inputs, Outputs and Tiling are enough for the two phases; with
// Shapes and Reference, every command works for it.
type Operator struct {
	// Name is in lower case with hyphens. Aliases are other names that find it, such as aclnn's.
	Name    string
	Aliases []string
	// Summary is one line, such as the formula.
	Summary string
	// Usage, if set, follows each complaint about a name that a call lacks or has wrong.
	Usage string
	// Families are the chips that have the operator. None means all that have Ascend C.
	Families []chip.Family
	// DTypes are the types that its main inputs have on some chip. They only describe it: Tiling decides.
	DTypes []tensor.DType

	Inputs []Input
	// An output with the name of an input is updated in place.
	Outputs []Output
	Attrs   []Attr
	Tunings []Tuning

	// Tiling validates a call and plans its launch. Every required tensor is there, but floats may have no data.
	// It refuses with [Refuse].
	Tiling func(c *TilingContext) (Plan, error)
	// Shapes returns shapes for the required inputs that the call does not have yet, to fit those that it has. For a
	// call with none, they should be a layer of a real model. The call has not been validated.
	Shapes func(c *Call) map[string]tensor.Shape
	// Types, if set, chooses the types of the inputs, to go with those of some tensors and with the float type that a job
	// asks for, which may be 0.
	Types func(given map[string]tensor.DType, floatType tensor.DType) map[string]tensor.DType
	// Infer, if set, takes the place of the outputs' Like. It returns placeholders for those that a call lacks, and may
	// refuse. Outputs that the call has are then taken as they are.
	Infer func(c *Call, floatType tensor.DType) (map[string]*tensor.Tensor, error)
	// Reference computes the outputs in float64, from a valid call whose inputs have data.
	Reference func(c *Call) []Expected
	// Limits lists what UB bounds on a chip.
	Limits func(c *chip.Chip) []Limit

	// sequence takes the place of Tiling and Reference.
	sequence *Sequence
}

// An Input is a tensor that an operator reads.
type Input struct {
	Name, Doc string
	// An Optional input is null unless a call names it. A Nullable one is null only if a job omits it.
	Optional, Nullable bool
	// ValueDepend says that Infer or Tiling reads its contents, even if they are floats.
	ValueDepend bool
	// Opaque says that neither does, even if they are integers. They are then generated only for a run with values.
	Opaque bool
	// DType is the type that is generated for it, if that is not the call's float type.
	DType tensor.DType
	// Generate makes seeded contents like those of the placeholder t. Without it they are uniform in [-2, 2).
	// The call has not been validated.
	Generate func(c *Call, t *tensor.Tensor, seed uint64) (*tensor.Tensor, error)
}

// An Output is a tensor that an operator writes.
type Output struct {
	Name, Doc string
	// An Optional output may be omitted.
	Optional bool
	// Like gives its type and shape, for a call that has its required inputs but has not been validated. Without it,
	// they are those of the first input.
	Like func(c *Call) (tensor.DType, tensor.Shape)
}

// An Attr is a host value that a call may set. Its Default is a bool, an int, a float64 or a string, and fixes its type.
type Attr struct {
	Name, Doc string
	Default   any
	// Required says that a call must set it, so the Default only gives its type.
	Required bool
}

// A Tuning is a design choice of the kernel. A tuned value is used as given, so it can overflow.
type Tuning struct {
	Name, Doc string
	// DefaultDoc says in words what Tiling chooses.
	DefaultDoc string
	Min, Max   int
	// Values are those that a search tries, in rising order. Without them it spreads its own from Min to Max.
	Values []int
	// Raw says that nothing which depends on it is recomputed, so that search and advice do not try it unasked.
	Raw bool
}

// A Plan is what Tiling decides. A Kernel with no blocks launches nothing, as for an empty tensor.
type Plan struct {
	Kernel         Kernel
	WorkspaceBytes int
	// Tiling, if set, goes into the report.
	Tiling *TilingRecord
}

// Expected is the reference's value of one output.
type Expected struct {
	Name string
	// Values are in C order.
	Values []float64
	// Each field of Tolerance that is not zero replaces the default for the output's type, also when a job expects a
	// given tensor.
	Tolerance tensor.Tolerance
}

// A Limit is how large one dimension of a call can be on a chip.
type Limit struct {
	DType tensor.DType
	// Case tells the limits of one type apart, such as "with mask".
	Case string
	// Dimension is at most Largest. If Largest is 0, UB does not bound it.
	Dimension string
	Largest   int
	// Formula gives the UB that is needed, which at that size is FormulaBytes.
	Formula      string
	FormulaBytes int
	// Documented says that the vendor states the limit, and it does not merely follow from this kernel.
	Documented bool
	// Call is a call at that size, or a large one where there is no bound. Placeholders for its inputs are enough.
	Call Call
}

// Is reports whether a name, in any letter case and with hyphens or underscores, is the operator's.
func (op *Operator) Is(name string) bool {
	return strings.EqualFold(op.Name, strings.ReplaceAll(name, "_", "-")) || strings.EqualFold(op.Name, name) ||
		slices.ContainsFunc(op.Aliases, func(a string) bool { return strings.EqualFold(a, name) })
}

// Supports reports whether the chip has the operator.
func (op *Operator) Supports(c *chip.Chip) bool {
	return c.HasAscendC() && (len(op.Families) == 0 || slices.Contains(op.Families, c.Family))
}

// describeChips gives each family with one of its SoCs, since a name such as Ascend910B is easily taken for an A2.
func (op *Operator) describeChips() string {
	var families []string
	all := append([]*chip.Chip{chip.Default()}, chip.All()...)
	for _, family := range op.Families {
		if i := slices.IndexFunc(all, func(c *chip.Chip) bool { return c.Family == family }); i >= 0 {
			families = append(families, fmt.Sprintf("%s (such as %s)", family, all[i].Name))
		}
	}
	return strings.Join(families, ", ")
}

// ParseAttr reads an attribute's value from text.
func (op *Operator) ParseAttr(name, text string) (any, error) {
	attr, err := find(op, "attribute", op.Attrs, name, func(a Attr) string { return a.Name })
	if err != nil {
		return nil, err
	}
	var value any
	var want string
	switch attr.Default.(type) {
	case string:
		value = text
	case bool:
		want = "true or false"
		value, err = strconv.ParseBool(text)
	case int:
		want = "a whole number"
		value, err = strconv.Atoi(text)
	default:
		want = "a number"
		value, err = strconv.ParseFloat(text, 64)
	}
	if err != nil {
		return nil, fmt.Errorf("attribute %s must be %s, not %q", name, want, text)
	}
	return value, nil
}

// find looks a name up, and lists the valid ones if it is not there.
func find[T any](op *Operator, what string, items []T, name string, nameOf func(T) string) (item T, err error) {
	var names []string
	for _, item := range items {
		if nameOf(item) == name {
			return item, nil
		}
		names = append(names, nameOf(item))
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return item, fmt.Errorf("%s has no %s %q; it has %s%s", op.Name, what, name, strings.Join(names, ", "), op.usage())
}

func (op *Operator) usage() string {
	if op.Usage == "" {
		return ""
	}
	return "; " + op.Usage
}

func (op *Operator) isInput(name string) bool {
	return slices.ContainsFunc(op.Inputs, func(in Input) bool { return in.Name == name })
}

func (op *Operator) isOutput(name string) bool {
	return slices.ContainsFunc(op.Outputs, func(out Output) bool { return out.Name == name })
}

// tensorNames lists the inputs, and then the outputs that are no inputs.
func (op *Operator) tensorNames() (names []string) {
	for _, in := range op.Inputs {
		names = append(names, in.Name)
	}
	for _, out := range op.Outputs {
		if !op.isInput(out.Name) {
			names = append(names, out.Name)
		}
	}
	return names
}
