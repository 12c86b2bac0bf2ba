package cxx

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/opdef"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/toolchain"
	"github.com/aicoresim/aicoresim/internal/once"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A bareKernel's pointers are its tensors, and its numbers its attributes, as are the fields of a struct that it takes.
type bareKernel struct {
	ctx     context.Context
	source  OperatorSource
	entries once.Map[*entry]
}

func loadBareKernel(ctx context.Context, source OperatorSource) (*sim.Operator, error) {
	k := &bareKernel{ctx: ctx, source: source}
	e, err := k.entryFor(source.Chip)
	if err != nil {
		return nil, err
	}
	op := &sim.Operator{Name: e.name, Summary: e.signature(), Usage: "the kernel is " + e.signature(), Tiling: k.tiling, Infer: k.infer}
	for _, p := range e.parameters {
		_, isOut := source.Outs[p.Name]
		inPlace := slices.Contains(source.InPlace, p.Name)
		if isOut || inPlace {
			op.Outputs = append(op.Outputs, sim.Output{Name: p.Name, Doc: spelt(p)})
		}
		if p.Type.Pointer && (!isOut || inPlace) {
			op.Inputs = append(op.Inputs, sim.Input{Name: p.Name, Doc: spelt(p), DType: elementType(p), Nullable: true})
		}
		for _, number := range numbersOf(p) {
			op.Attrs = append(op.Attrs, sim.Attr{Name: number.Name, Doc: spelt(number), Default: zeroOf(number.Type), Required: true})
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(source.Outs)), source.InPlace) {
		if !slices.ContainsFunc(e.parameters, func(p symbols.Field) bool { return p.Name == name && p.Type.Pointer }) {
			return nil, fmt.Errorf("%s has no pointer %q; %s", e.name, name, op.Usage)
		}
	}
	return op, nil
}

func (k *bareKernel) entryFor(c *chip.Chip) (*entry, error) {
	return k.entries.Get(fmt.Sprint(c.Arch), func() (*entry, error) {
		name, arguments, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(k.source.Kernel), ">"), "<")
		r := k.source.request(c)
		r.Entry = &toolchain.Entry{Name: name, TemplateArguments: arguments}
		return buildEntry(k.ctx, r)
	})
}

func (e *entry) signature() string {
	var parameters []string
	for _, p := range e.parameters {
		parameters = append(parameters, spelt(p))
	}
	return fmt.Sprintf("%s(%s)", e.name, strings.Join(parameters, ", "))
}

func spelt(p symbols.Field) string {
	switch {
	case p.Type.Pointer && p.Type.Name == "uint8_t":
		return "GM_ADDR " + p.Name
	case p.Type.Pointer:
		return p.Type.Name + "* " + p.Name
	}
	return p.Type.Name + " " + p.Name
}

// elementType is 0 for a GM_ADDR, which may point at anything.
func elementType(p symbols.Field) tensor.DType {
	if p.Type.DType == tensor.Uint8 {
		return 0
	}
	return p.Type.DType
}

func numbersOf(p symbols.Field) []symbols.Field {
	return symbols.Layout{Fields: []symbols.Field{p}}.Numbers()
}

// zeroOf fixes the type of an attribute. An array is text, with commas.
func zeroOf(l symbols.Layout) any {
	switch {
	case l.Dims != nil:
		return ""
	case l.Name == "bool":
		return false
	case l.DType.IsFloat():
		return 0.0
	}
	return 0
}

func (k *bareKernel) infer(c *sim.Call, floatType tensor.DType) (map[string]*tensor.Tensor, error) {
	e, err := k.entryFor(k.source.Chip)
	if err != nil {
		return nil, err
	}
	outputs := map[string]*tensor.Tensor{}
	for _, p := range e.parameters {
		if shape, isOut := k.source.Outs[p.Name]; isOut && c.Tensors[p.Name] == nil {
			if outputs[p.Name], err = tensor.Placeholder(cmp.Or(elementType(p), floatType), shape...); err != nil {
				return nil, fmt.Errorf("%s: %w", p.Name, err)
			}
		}
	}
	return outputs, nil
}

func (k *bareKernel) tiling(c *sim.TilingContext) (plan sim.Plan, err error) {
	e, err := k.entryFor(c.Chip)
	if err != nil {
		return plan, err
	}
	values := make([][]byte, len(e.parameters))
	for i, p := range e.parameters {
		values[i] = make([]byte, p.Type.Bytes)
		for _, number := range numbersOf(p) {
			if err := opdef.Put(values[i], number, fmt.Sprint(c.Attrs[number.Name])); err != nil {
				return plan, sim.Refuse(sim.StatusParamInvalid, "%v", err)
			}
		}
	}
	call := entryCall{blocks: c.MaxCores, arguments: func(gm launchGM) (data []byte) {
		for i, p := range e.parameters {
			if p.Type.Pointer {
				data = append(data, words(gm.addressOf(p.Name))...)
			} else {
				data = append(data, values[i]...)
			}
		}
		return data
	}}
	if call.blocks == 0 {
		announced, err := e.announce(k.ctx, c.Chip, 0)
		if err != nil {
			return plan, err
		}
		call.blocks = announced.Kernel.Type.Cores(c.Chip)
	}
	plan.Kernel, err = e.kernel(k.ctx, c.Chip, call)
	return plan, err
}
