package cxx

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/opdef"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// typings are those on a chip, or the definition's own if it is not for that chip.
func (p *operatorProject) typings(c *chip.Chip) []opdef.Typing {
	if config, ok := p.configFor(c); ok {
		return config.Typings()
	}
	return p.def.Typings()
}

// floatTypeOf is that of the first input which has one.
func floatTypeOf(typing opdef.Typing) tensor.DType {
	for _, in := range typing.Inputs {
		if dtype := in.Type.DType(); dtype != 0 && dtype.IsFloat() {
			return dtype
		}
	}
	return 0
}

// fitting keeps the typings that give some tensors their types.
func (p *operatorProject) fitting(typings []opdef.Typing, given map[string]tensor.DType) []opdef.Typing {
	return slices.DeleteFunc(slices.Clone(typings), func(typing opdef.Typing) bool {
		typed := slices.Concat(typing.Inputs, typing.Outputs)
		for i, parameter := range slices.Concat(p.def.Inputs, p.def.Outputs) {
			for _, name := range p.namesOf(parameter) {
				if dtype := given[name]; dtype != 0 && dtype != typed[i].Type.DType() {
					return true
				}
			}
		}
		return false
	})
}

// inputTypes takes the first typing that fits, of the wanted float type or else of float16. If the wanted type is in
// none, the first input gets it all the same, so that the call is refused.
func (p *operatorProject) inputTypes(given map[string]tensor.DType, wanted tensor.DType) map[string]tensor.DType {
	typings := p.fitting(p.typings(p.source.Chip), given)
	if len(typings) == 0 {
		return nil
	}
	has := func(dtype tensor.DType) int {
		return slices.IndexFunc(typings, func(t opdef.Typing) bool {
			return floatTypeOf(t) == dtype || len(t.Inputs) > 0 && t.Inputs[0].Type.DType() == dtype
		})
	}
	chosen := max(0, has(tensor.Float16))
	if wanted != 0 {
		if chosen = has(wanted); chosen < 0 && len(given) == 0 {
			return nil
		}
	}
	types := map[string]tensor.DType{}
	for i, in := range p.def.Inputs {
		for _, name := range p.namesOf(in) {
			types[name] = typings[max(0, chosen)].Inputs[i].Type.DType()
		}
	}
	return types
}

func typesOf(call *sim.Call) map[string]tensor.DType {
	types := map[string]tensor.DType{}
	for name, t := range call.Tensors {
		types[name] = t.DType()
	}
	return types
}

// takes reports whether the definition allows an output a type. Many keep the inference that msopgen wrote, which is
// only right where the output has the first input's type.
func (p *operatorProject) takes(call *sim.Call, output string, dtype tensor.DType) bool {
	types := typesOf(call)
	types[output] = dtype
	return dtype != 0 && len(p.fitting(p.typings(p.source.Chip), types)) > 0
}

// typingOf refuses a call whose types the definition does not list.
func (p *operatorProject) typingOf(call *sim.Call, c *chip.Chip) (opdef.Typing, error) {
	given, typings := typesOf(call), p.typings(c)
	if fitting := p.fitting(typings, given); len(fitting) > 0 {
		return p.withFormats(fitting, call), nil
	}
	var names, have, takes []string
	var columns []int
	for i, parameter := range slices.Concat(p.def.Inputs, p.def.Outputs) {
		if dtype := given[p.namesOf(parameter)[0]]; dtype != 0 {
			names, have, columns = append(names, parameter.Name), append(have, dtype.String()), append(columns, i)
		}
	}
	for _, typing := range typings {
		var row []string
		for _, i := range columns {
			row = append(row, slices.Concat(typing.Inputs, typing.Outputs)[i].Type.String())
		}
		if text := fmt.Sprintf("(%s)", strings.Join(row, ", ")); !slices.Contains(takes, text) {
			takes = append(takes, text)
		}
	}
	if takes == nil {
		takes = []string{"only types or formats that aicoresim's tensors lack"}
	}
	return opdef.Typing{}, sim.Refuse(sim.StatusParamInvalid, "(%s) are (%s), and on %s the definition takes %s",
		strings.Join(names, ", "), strings.Join(have, ", "), c.Name, strings.Join(takes, ", "))
}

// withFormats takes the first typing whose formats suit the call's inputs best, and gives it those that the call names.
func (p *operatorProject) withFormats(typings []opdef.Typing, call *sim.Call) opdef.Typing {
	misfits := func(typing opdef.Typing) (count int) {
		for i, in := range p.def.Inputs {
			t, format := call.Tensors[p.namesOf(in)[0]], typing.Inputs[i].Format
			if named, ok := p.formats[in.Name]; ok && named != format || !ok && t != nil && !format.Suits(t.Rank()) {
				count++
			}
		}
		return count
	}
	typing := slices.MinFunc(typings, func(a, b opdef.Typing) int { return misfits(a) - misfits(b) })
	named := func(parameters []opdef.Parameter, typed []opdef.Typed) []opdef.Typed {
		typed = slices.Clone(typed)
		for i, parameter := range parameters {
			if format, ok := p.formats[parameter.Name]; ok {
				typed[i].Format = format
			}
		}
		return typed
	}
	return opdef.Typing{Inputs: named(p.def.Inputs, typing.Inputs), Outputs: named(p.def.Outputs, typing.Outputs)}
}

func (p *operatorProject) parseFormats() (err error) {
	p.formats = map[string]opdef.Format{}
	for _, name := range slices.Sorted(maps.Keys(p.source.Formats)) {
		if !slices.ContainsFunc(slices.Concat(p.def.Inputs, p.def.Outputs), func(t opdef.Parameter) bool { return t.Name == name }) {
			return fmt.Errorf("%s has no tensor %q to give a format", p.def.Type, name)
		}
		if p.formats[name], err = opdef.ParseFormat(p.source.Formats[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
