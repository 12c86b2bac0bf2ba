package cxx

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/opdef"
	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/internal/once"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// An operatorProject is one operator of a project's folder. Its host code is built for each kind of chip, and its kernel
// for each combination of types too.
type operatorProject struct {
	ctx        context.Context
	source     OperatorSource
	folder     *project.Operator
	kernelText string
	def        *opdef.Operator
	formats    map[string]opdef.Format
	hosts      *once.Map[*hostCode]
	entries    *once.Map[*entry]
}

// The tunings that every project has, beside the fields of its tiling data.
const (
	keyTuning    = "tiling-key"
	blocksTuning = "block-dim"
)

func openProject(ctx context.Context, source OperatorSource) (*operatorProject, error) {
	folder, err := project.OpenOperator(source.Paths[0])
	if err != nil {
		return nil, err
	}
	p := &operatorProject{
		ctx: ctx, source: source, folder: folder, kernelText: folder.KernelText(), hosts: &once.Map[*hostCode]{}, entries: &once.Map[*entry]{},
	}
	h, err := p.hostFor(source.Chip)
	if err != nil {
		return nil, err
	}
	if p.def, err = p.choose(h.Operators); err != nil {
		return nil, err
	}
	return p, p.parseFormats()
}

func loadProject(ctx context.Context, source OperatorSource) (*sim.Operator, error) {
	p, err := openProject(ctx, source)
	if err != nil {
		return nil, err
	}
	h, err := p.hostFor(source.Chip)
	if err != nil {
		return nil, err
	}
	op := &sim.Operator{
		Name: p.def.Type, Summary: "the operator project in " + project.Shorten(p.folder.Dir), Tunings: tuningsOf(h),
		Types: p.inputTypes, Shapes: p.shapes, Infer: p.infer, Tiling: p.tiling,
	}
	for _, c := range append([]*chip.Chip{source.Chip}, chip.All()...) {
		if _, ok := p.configFor(c); ok && !slices.Contains(op.Families, c.Family) {
			op.Families = append(op.Families, c.Family)
		}
	}
	if op.Families == nil {
		return nil, fmt.Errorf("the definition of %s adds no chip that aicoresim has; the 950 is left out", p.def.Type)
	}
	for _, attr := range p.def.Attrs {
		op.Attrs = append(op.Attrs, sim.Attr{Name: attr.Name, Doc: strings.ToLower(attr.Kind), Default: attr.Default(),
			Required: attr.Option != opdef.Optional && !attr.HasPreset})
	}
	return op, p.addTensors(op)
}

// choose prefers the operator that the folder is named for, since host code may bring in its neighbours'.
func (p *operatorProject) choose(defined []*opdef.Operator) (*opdef.Operator, error) {
	var types []string
	for _, def := range defined {
		if project.SameName(def.Type, p.source.Kernel) || p.source.Kernel == "" && (len(defined) == 1 || p.folder.IsNamed(def.Type)) {
			return def, nil
		}
		types = append(types, def.Type)
	}
	if types == nil {
		return nil, fmt.Errorf("no source in the op_host of %s defines an operator with OP_ADD", p.source.Paths[0])
	}
	return nil, fmt.Errorf("%s defines %s; choose one with --kernel", p.source.Paths[0], strings.Join(types, ", "))
}

// configFor lets an A3 run what is defined for an A2, whose cores it has.
func (p *operatorProject) configFor(c *chip.Chip) (opdef.Config, bool) {
	config, ok := p.def.On(project.SocName(c))
	if !ok && c.Family == chip.FamilyA3 {
		return p.def.On(chip.FamilyA2.ShortSocVersion())
	}
	return config, ok
}

// namesOf are the names of a parameter's tensors.
func (p *operatorProject) namesOf(parameter opdef.Parameter) []string {
	length, given := p.source.ListLengths[parameter.Name]
	if !given {
		length = slices.Max(append(slices.Collect(maps.Values(p.source.ListLengths)), 0))
	}
	if parameter.Option != opdef.List || length <= 0 {
		return []string{parameter.Name}
	}
	names := make([]string, length)
	for i := range names {
		names[i] = parameter.Name + "." + strconv.Itoa(i)
	}
	return names
}

func (p *operatorProject) addTensors(op *sim.Operator) error {
	isKnown := map[string]bool{}
	for _, in := range p.def.Inputs {
		for _, name := range p.namesOf(in) {
			op.Inputs = append(op.Inputs, sim.Input{Name: name, Optional: in.Option == opdef.Optional,
				Nullable: in.Option == opdef.List, ValueDepend: in.ValueDepends})
			// An operator without outputs can only work in place.
			if isKnown[name] = true; len(p.def.Outputs) == 0 || slices.Contains(p.source.InPlace, name) {
				op.Outputs = append(op.Outputs, sim.Output{Name: name, Optional: in.Option == opdef.Optional})
			}
		}
	}
	for _, out := range p.def.Outputs {
		for _, name := range p.namesOf(out) {
			if !slices.ContainsFunc(op.Outputs, func(other sim.Output) bool { return other.Name == name }) {
				op.Outputs = append(op.Outputs, sim.Output{Name: name, Optional: out.Option == opdef.Optional})
			}
			isKnown[name] = true
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(p.source.Outs)), p.source.InPlace) {
		if !isKnown[name] {
			return fmt.Errorf("%s has no tensor %q; it has %s", op.Name, name, strings.Join(slices.Sorted(maps.Keys(isKnown)), ", "))
		}
	}
	for _, typing := range p.typings(p.source.Chip) {
		if dtype := floatTypeOf(typing); dtype != 0 && !slices.Contains(op.DTypes, dtype) {
			op.DTypes = append(op.DTypes, dtype)
		}
	}
	return nil
}

// tuningsOf has the whole numbers of every struct that the tiling data may be.
func tuningsOf(h *hostCode) []sim.Tuning {
	tunings := []sim.Tuning{
		{Name: keyTuning, Doc: "the tiling key", Max: math.MaxInt, Raw: true},
		{Name: blocksTuning, Doc: "the blocks to launch", Min: 1, Max: sim.MaxBlockDim, Raw: true},
	}
	for _, name := range slices.Sorted(maps.Keys(h.layouts)) {
		for _, field := range h.layouts[name].Numbers() {
			known := slices.ContainsFunc(tunings, func(t sim.Tuning) bool { return t.Name == field.Name })
			if !known && !field.Type.DType.IsFloat() && field.Type.Dims == nil {
				least, most := rangeOf(field.Type.DType)
				tunings = append(tunings, sim.Tuning{Name: field.Name, Doc: field.Type.Name + " in " + name, Min: least, Max: most, Raw: true})
			}
		}
	}
	return tunings
}

// rangeOf an integer type, as far as an int holds it.
func rangeOf(dtype tensor.DType) (least, most int) {
	if num.Type(dtype).Row().Min == 0 {
		return 0, math.MaxInt >> max(0, 63-dtype.Bits())
	}
	return math.MinInt >> (64 - dtype.Bits()), math.MaxInt >> (64 - dtype.Bits())
}

// shapes gives the inputs that a call leaves out the shape of its first. A definition has nothing better to go by.
func (p *operatorProject) shapes(c *sim.Call) map[string]tensor.Shape {
	shapes := map[string]tensor.Shape{}
	var names []string
	for _, in := range p.def.Inputs {
		names = append(names, p.namesOf(in)...)
	}
	first := slices.IndexFunc(names, func(name string) bool { return c.Tensors[name] != nil })
	if first < 0 {
		return nil
	}
	for _, name := range names {
		// In lists, the nth tensors go together.
		list, _, _ := strings.Cut(names[first], ".")
		_, index, _ := strings.Cut(name, ".")
		if model := c.Tensors[list+"."+index]; model != nil {
			shapes[name] = model.Shape()
		} else {
			shapes[name] = c.Tensors[names[first]].Shape()
		}
	}
	return shapes
}
