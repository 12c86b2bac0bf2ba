package cxx

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/opdef"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/toolchain"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// hostCode is a project's op_host, built with driver/driver.cpp as its main.
type hostCode struct {
	*Program
	opdef.Description
	// layouts has the structs that the tiling data may be, by name.
	layouts map[string]symbols.Layout
}

var namedStruct = regexp.MustCompile(`(?:REGISTER_TILING_DEFAULT|GET_TILING_DATA_\w*STRUCT|GET_TILING_DATA_MEMBER)\s*\(\s*(?:\w*::)*(\w+)`)

func (p *operatorProject) hostFor(c *chip.Chip) (*hostCode, error) {
	return p.hosts.Get(fmt.Sprint(c.Arch, c.Family), func() (*hostCode, error) {
		r := p.source.request(c)
		r.Operator = p.folder
		executable, err := toolchain.BuildHost(p.ctx, r)
		if err != nil {
			return nil, err
		}
		h := &hostCode{Program: newProgram(executable, c)}
		if _, err := h.ask(p.ctx, c, Options{Args: []string{"describe"}}, &h.Description); err != nil {
			return nil, fmt.Errorf("reading the operator's definition: %w", err)
		}
		var names []string
		for _, class := range h.Classes {
			if slices.ContainsFunc(h.Operators, func(op *opdef.Operator) bool { return class.IsFor(op.Type) }) {
				names = append(names, opdef.TypeName(class.Mangled))
			}
		}
		for _, m := range namedStruct.FindAllStringSubmatch(p.kernelText, -1) {
			names = append(names, m[1])
		}
		table, err := h.symbols()
		if err != nil {
			return nil, err
		}
		h.layouts = table.Structs(func(name string) bool { return slices.Contains(names, name) })
		return h, nil
	})
}

// hostPatience ends host code that never would. A real tiling function takes milliseconds.
const hostPatience = 30 * time.Second

// ask returns what the host code has logged. If it gives no answer, the error is a [*sim.Refusal] that says why.
func (h *hostCode) ask(ctx context.Context, c *chip.Chip, o Options, answer any) (logged string, err error) {
	device, err := sim.NewDevice(c)
	if err != nil {
		return "", err
	}
	var stdout, stderr bytes.Buffer
	o.Stdout, o.Stderr = &stdout, &stderr
	patient, cancel := context.WithTimeout(ctx, hostPatience)
	defer cancel()
	outcome, err := h.Run(patient, device, o)
	logged = strings.TrimSpace(stderr.String())
	switch {
	case ctx.Err() == nil && patient.Err() != nil:
		return logged, refusal(fmt.Sprintf("the host code has not returned after %s", hostPatience), logged)
	case err != nil:
		return logged, err
	case len(outcome.Diagnostics) > 0 && outcome.Err() != nil:
		return logged, refusal(outcome.Err().Error(), logged)
	case stdout.Len() == 0:
		return logged, refusal("the host code has stopped", logged)
	}
	if err := json.Unmarshal(stdout.Bytes(), answer); err != nil {
		return logged, refusal("the host code gives a number that is negative or too large: "+err.Error(), logged)
	}
	return logged, nil
}

// refusal keeps the end of a long log, where its cause is.
func refusal(what, logged string) error {
	const mostLines = 12
	if lines := strings.Split(logged, "\n"); logged != "" {
		what += ": " + strings.Join(lines[max(0, len(lines)-mostLines):], "; ")
	}
	return sim.Refuse(sim.StatusTilingError, "%s", what)
}

// question returns the options that ask about a call. An output that the call lacks is a scalar, if it is wanted.
func (p *operatorProject) question(about string, call *sim.Call, typing opdef.Typing, wantsOutputs bool) (Options, error) {
	asked := opdef.Call{Operator: p.def}
	side := func(parameters []opdef.Parameter, typed []opdef.Typed, wanted bool) (tensors [][]opdef.Tensor) {
		for i, parameter := range parameters {
			var instances []opdef.Tensor
			for _, name := range p.namesOf(parameter) {
				instance, t := opdef.Tensor{Typed: typed[i]}, call.Tensors[name]
				if t != nil {
					instance.Shape = t.Shape()
				}
				if t != nil && parameter.ValueDepends && t.HasData() {
					instance.Data = t.Contiguous().Bytes()
				}
				if t != nil || wanted {
					instances = append(instances, instance)
				}
			}
			tensors = append(tensors, instances)
		}
		return tensors
	}
	asked.Inputs, asked.Outputs = side(p.def.Inputs, typing.Inputs, false), side(p.def.Outputs, typing.Outputs, wantsOutputs)
	for _, attr := range p.def.Attrs {
		asked.Attrs = append(asked.Attrs, call.Attrs[attr.Name])
	}
	input, err := asked.Encode()
	if err != nil {
		return Options{}, sim.Refuse(sim.StatusParamInvalid, "%v", err)
	}
	return Options{Args: []string{about}, Stdin: bytes.NewReader(input)}, nil
}

// infer gives the outputs that a call lacks. Their shapes are the source's Outs, or else what the host code infers.
func (p *operatorProject) infer(call *sim.Call, _ tensor.DType) (map[string]*tensor.Tensor, error) {
	typing, err := p.typingOf(call, p.source.Chip)
	if err != nil {
		return nil, err
	}
	inferred, failure := p.askInference(call, typing)
	outputs, n := map[string]*tensor.Tensor{}, -1
	for i, parameter := range p.def.Outputs {
		for _, name := range p.namesOf(parameter) {
			if n++; call.Tensors[name] != nil || p.isInput(name) {
				continue
			}
			shape, given := p.source.Outs[name]
			dtype := typing.Outputs[i].Type.DType()
			switch {
			case failure == nil && p.takes(call, name, inferred.Outputs[n].Type.DType()):
				dtype = inferred.Outputs[n].Type.DType()
			case failure != nil && !given:
				return nil, failure
			}
			if !given {
				if shape, err = p.shapeOf(parameter, name, inferred.Outputs[n].Shape, call); err != nil {
					return nil, err
				}
			}
			if outputs[name], err = tensor.Placeholder(dtype, shape...); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return outputs, nil
}

func (p *operatorProject) isInput(name string) bool {
	return slices.ContainsFunc(p.def.Inputs, func(in opdef.Parameter) bool { return slices.Contains(p.namesOf(in), name) })
}

func (p *operatorProject) askInference(call *sim.Call, typing opdef.Typing) (inferred opdef.Inferred, err error) {
	h, err := p.hostFor(p.source.Chip)
	if err != nil {
		return inferred, err
	}
	question, err := p.question("infer", call, typing, true)
	if err != nil {
		return inferred, err
	}
	logged, err := h.ask(p.ctx, p.source.Chip, question, &inferred)
	if err == nil && !inferred.Done {
		err = refusal("the inference of the outputs fails", logged)
	}
	return inferred, err
}

// shapeOf gives an output of a project without inference the shape of the input that it follows. An only output gets that
// of the first.
func (p *operatorProject) shapeOf(out opdef.Parameter, name string, inferred tensor.Shape, call *sim.Call) (tensor.Shape, error) {
	if !p.def.HasInference && len(p.def.Inputs) > 0 {
		isTheOnly := !slices.ContainsFunc(p.def.OwnOutputs(), func(other opdef.Parameter) bool {
			return other.Name != out.Name && p.source.Outs[other.Name] == nil
		})
		if model := call.Tensors[out.ShapeFrom]; model != nil {
			return model.Shape(), nil
		}
		if shape, ok := p.shapes(call)[p.def.Inputs[0].Name+strings.TrimPrefix(name, out.Name)]; ok && isTheOnly {
			return shape, nil
		}
	}
	if !p.def.HasInference || slices.ContainsFunc(inferred, func(size int) bool { return size < 0 }) {
		return nil, sim.Refuse(sim.StatusParamNull, "the shape of %s is not inferred; give it with --out %[1]s=AxB", name)
	}
	return inferred, nil
}
