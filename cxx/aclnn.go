package cxx

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/host"
	"github.com/aicoresim/aicoresim/cxx/internal/opdef"
	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/internal/once"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// callees are the operator projects that a program calls through their aclnn functions.
type callees struct {
	ctx    context.Context
	chip   *chip.Chip
	caller Source
	// named are the folders that the user gave.
	named    []string
	projects once.Map[*operatorProject]
	byType   sync.Map
}

func newCallees(ctx context.Context, source Source, c *chip.Chip) *callees {
	called := &callees{ctx: ctx, chip: c, caller: source}
	called.caller.Paths = nil
	for i, path := range source.Paths {
		if i > 0 && project.IsOperator(path) {
			called.named = append(called.named, path)
		} else {
			called.caller.Paths = append(called.caller.Paths, path)
		}
	}
	return called
}

// header builds the host code of the operator whose header a file includes.
func (c *callees) header(name, includer string) (string, error) {
	dir, err := project.Callee(name, includer, c.named)
	if dir == "" {
		return "", err
	}
	p, err := c.projects.Get(name, func() (*operatorProject, error) {
		source := OperatorSource{Source: c.caller, Chip: c.chip, Kernel: name}
		source.Paths = []string{dir}
		return openProject(c.ctx, source)
	})
	if err != nil {
		return "", err
	}
	c.byType.Store(p.def.Type, p)
	return p.def.AclnnHeader(), nil
}

func (c *callees) folders() (dirs []string) {
	for _, p := range c.byType.Range {
		dirs = append(dirs, p.(*operatorProject).folder.Dir) // nothing else is stored
	}
	slices.Sort(dirs)
	return dirs
}

// An aclnnCall is a program's call of an operator. It is the [launchGM] of its launch, in the program's own memory.
type aclnnCall struct {
	*server
	ctx     context.Context
	device  *sim.Device
	options Options

	call sim.Call
	// addresses lacks the tensors that the program passes as numbers.
	addresses map[string]int64
	stream    int64
	frees     []func()
}

// plan stops the program on an error that is no refusal, such as a kernel that does not compile.
func (a *aclnnCall) plan(called *callees, request []byte) (plan host.Plan, err error) {
	var asked opdef.AclnnCall
	if err := json.Unmarshal(request, &asked); err != nil {
		return plan, err
	}
	found, _ := called.byType.Load(asked.Type)
	p := *found.(*operatorProject) // its header was generated
	plan.Name, p.ctx = "aclnn"+asked.Type, a.ctx
	if err := a.takeArguments(&p, asked.Arguments); err != nil {
		return plan, err
	}
	var planned sim.Plan
	call, err := p.newCall(&sim.TilingContext{Call: &a.call, Chip: a.device.Chip(), Log: a.device.Log})
	if err == nil {
		planned, err = call.plan(0, 0)
	}
	if _, isRefusal := errors.AsType[*sim.Refusal](err); !isRefusal {
		a.launcher.Err = err
	}
	plan.WorkspaceBytes = planned.WorkspaceBytes
	plan.Run = func(workspace, stream int64) {
		if a.addresses[workspaceName], a.stream = workspace, stream; call.entry != nil {
			a.fail(a.launch(call, planned))
		}
	}
	return plan, err
}

func (a *aclnnCall) fail(err error) { a.launcher.Err = errors.Join(a.launcher.Err, err) }

// takeArguments makes the call, and gives the project the lengths of its lists.
func (a *aclnnCall) takeArguments(p *operatorProject, arguments []opdef.AclnnArgument) error {
	a.call = sim.Call{Tensors: map[string]*tensor.Tensor{}, Attrs: map[string]any{}}
	inputs, attrs := len(p.def.Inputs), len(p.def.Attrs)
	for i, attr := range p.def.Attrs {
		if a.call.Attrs[attr.Name] = attr.Default(); arguments[inputs+i].Text != nil {
			a.call.Attrs[attr.Name] = *arguments[inputs+i].Text
		}
	}
	parameters, arguments := slices.Concat(p.def.Inputs, p.def.OwnOutputs()), slices.Delete(arguments, inputs, inputs+attrs)
	p.source.ListLengths, p.formats = map[string]int{}, map[string]opdef.Format{}
	types := map[string]tensor.DType{}
	for i, parameter := range parameters {
		p.source.ListLengths[parameter.Name] = len(arguments[i].Tensors)
		for j, t := range arguments[i].Tensors {
			if name := p.namesOf(parameter)[j]; t != nil {
				if err := a.takeTensor(name, t, parameter.ValueDepends); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				if types[name] = t.Type.DType(); t.Format != opdef.FormatND {
					p.formats[parameter.Name] = t.Format
				}
			}
		}
	}
	inputTypes := p.inputTypes(types, 0)
	for i, parameter := range parameters {
		if dtype := inputTypes[parameter.Name]; dtype != 0 {
			if values, err := arguments[i].Values(dtype); err != nil {
				return fmt.Errorf("%s: %w", parameter.Name, err)
			} else if values != nil {
				a.call.Tensors[parameter.Name] = values
			}
		}
		// Where no types fit, that is the refusal.
		if a.call.Tensors[parameter.Name] == nil && parameter.Option == opdef.Required && inputTypes != nil {
			return sim.Refuse(sim.StatusParamNull, "%s is required, and is null", parameter.Name)
		}
	}
	return nil
}

func (a *aclnnCall) takeTensor(name string, given *opdef.AclnnTensor, withValues bool) error {
	t, err := given.Placeholder()
	if err == nil && withValues {
		var data []byte
		if data, err = a.runtime.Peek(given.Address, t.SizeBytes()); err == nil {
			t, err = tensor.New(t.DType(), t.Shape()...)
		}
		if err == nil {
			copy(t.Bytes(), data)
		}
	}
	a.call.Tensors[name], a.addresses[name] = t, given.Address
	return err
}

func (a *aclnnCall) launch(call *projectCall, plan sim.Plan) error {
	input := call.launch.input(a)
	l := host.Launch{Kernel: plan.Kernel, Stream: a.stream, Tiling: plan.Tiling}
	l.Kernel.NoAutoSync = l.Kernel.NoAutoSync || a.options.NoAutoSync
	for _, name := range slices.Sorted(maps.Keys(a.addresses)) {
		l.Pointers = append(l.Pointers, host.Pointer{Name: name, Address: a.addresses[name]})
	}
	defer func() {
		for _, free := range a.frees {
			free()
		}
	}()
	if a.launcher.Err != nil {
		return nil
	}
	return call.entry.start(a.ctx, call.Chip, a.runtime.Lend(a.ctx, l), sim.Options{Print: a.options.Stdout}, input)
}

func (a *aclnnCall) addressOf(name string) int64 {
	if _, isPlaced := a.addresses[name]; !isPlaced && a.call.Tensors[name] != nil {
		a.add(name, a.call.Tensors[name].Bytes())
	}
	return a.addresses[name]
}

func (a *aclnnCall) add(name string, data []byte) int64 {
	address, free, err := a.runtime.Constant(name, data)
	if a.fail(err); err == nil {
		a.addresses[name], a.frees = address, append(a.frees, free)
	}
	return address
}

func (a *aclnnCall) zero(name string) {
	if t := a.call.Tensors[name]; t != nil && t.Elements() > 0 {
		bytes := uint64(t.SizeBytes())
		a.runtime.Calls().FillMemory("the clearing of "+name, host.CopySide{Address: a.addresses[name], PitchBytes: bytes},
			host.CopyOrder{WidthBytes: bytes, Height: 1, Queued: true, Stream: a.stream}, 0)
	}
}
