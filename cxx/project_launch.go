package cxx

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/cxx/internal/host"
	"github.com/aicoresim/aicoresim/cxx/internal/opdef"
	"github.com/aicoresim/aicoresim/cxx/internal/project"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/toolchain"
	"github.com/aicoresim/aicoresim/sim"
)

// A projectCall is one call of a project's operator, on its way to a launch.
type projectCall struct {
	*operatorProject
	*sim.TilingContext
	host    *hostCode
	config  opdef.Config
	options project.KernelOptions
	typing  opdef.Typing
	tiled   opdef.Tiled
	// entry and launch are set unless there is nothing to launch.
	entry  *entry
	launch entryCall
}

func (p *operatorProject) newCall(c *sim.TilingContext) (call *projectCall, err error) {
	call = &projectCall{operatorProject: p, TilingContext: c, options: p.folder.KernelOptions(p.def.Type, c.Chip)}
	var isForChip bool
	if call.config, isForChip = p.configFor(c.Chip); !isForChip {
		return nil, sim.Refuse(sim.StatusNoKernel, "the definition of %s has no AddConfig(%q)", p.def.Type, project.SocName(c.Chip))
	}
	if call.typing, err = p.typingOf(c.Call, c.Chip); err != nil {
		return nil, err
	}
	call.host, err = p.hostFor(c.Chip)
	return call, err
}

func (p *operatorProject) tiling(c *sim.TilingContext) (plan sim.Plan, err error) {
	call, err := p.newCall(c)
	if err != nil {
		return plan, err
	}
	plan, err = call.plan(0, 0)
	n := c.MaxCores
	if err != nil || n == 0 || plan.Kernel.BlockDim <= n {
		return plan, err
	}
	// Only the kernel tells which cores a block takes, so a limit needs a second tiling, on a smaller chip.
	if vectorsInGroup := c.Chip.VectorCores() / c.Chip.AICores; plan.Kernel.Type == sim.VectorKernel {
		plan, err = call.plan((n+vectorsInGroup-1)/vectorsInGroup, n)
	} else {
		plan, err = call.plan(n, n*vectorsInGroup)
	}
	if err == nil && plan.Kernel.BlockDim > n {
		err = sim.Refuse(sim.StatusTilingError, "the tiling launches %d blocks even on a chip of %d cores; --tune %s overrides that",
			plan.Kernel.BlockDim, n, blocksTuning)
	}
	return plan, err
}

func (c *projectCall) plan(maxCubeCores, maxVectorCores int) (plan sim.Plan, err error) {
	if !slices.ContainsFunc(c.host.Operators, func(op *opdef.Operator) bool { return op.Type == c.def.Type && op.HasTiling }) {
		return plan, sim.Refuse(sim.StatusNoKernel, "no source of %s for %s registers a tiling function", c.def.Type, c.Chip.Name)
	}
	for _, out := range c.def.Outputs {
		if out.InitValue != "" && out.InitValue != "0" {
			return plan, sim.Refuse(sim.StatusParamInvalid, "%s has the InitValue %s, and aicoresim fills outputs only with 0", out.Name, out.InitValue)
		}
	}
	question, err := c.question("tile", c.Call, c.typing, false)
	if err != nil {
		return plan, err
	}
	question.maxCubeCores, question.maxVectorCores, c.tiled = maxCubeCores, maxVectorCores, opdef.Tiled{}
	logged, err := c.host.ask(c.ctx, c.Chip, question, &c.tiled)
	switch {
	case err != nil:
		return plan, err
	case !c.tiled.Done:
		return plan, refusal("the tiling function fails", logged)
	case logged != "":
		c.Log.Info(logged)
	}
	layout := c.layout()
	if err := c.tune(layout); err != nil {
		return plan, err
	}
	plan.Tiling, plan.WorkspaceBytes = c.record(layout), c.tiled.WorkspaceBytes
	if c.tiled.Blocks > 0 {
		plan.Kernel, err = c.kernel()
	}
	return plan, err
}

// layout is that of the tiling data: the struct that the host code has saved, or the only one of its size.
func (c *projectCall) layout() symbols.Layout {
	var fitting []symbols.Layout
	for _, name := range slices.Sorted(maps.Keys(c.host.layouts)) {
		l := c.host.layouts[name]
		if c.tiled.Mangled != "" && name == opdef.TypeName(c.tiled.Mangled) && l.Bytes <= len(c.tiled.Data) {
			return l
		}
		if l.Bytes == len(c.tiled.Data) {
			fitting = append(fitting, l)
		}
	}
	if len(fitting) != 1 {
		return symbols.Layout{}
	}
	return fitting[0]
}

func (c *projectCall) tune(layout symbols.Layout) error {
	if _, tuned := c.Tune[keyTuning]; tuned {
		c.tiled.Key = uint64(c.Tuning(keyTuning, 0))
	}
	if _, tuned := c.Tune[blocksTuning]; tuned {
		c.tiled.Blocks = c.Tuning(blocksTuning, 0)
	}
	for _, field := range layout.Numbers() {
		if _, tuned := c.Tune[field.Name]; tuned {
			if err := opdef.Put(c.tiled.Data, field, strconv.Itoa(c.Tuning(field.Name, 0))); err != nil {
				return fmt.Errorf("tuning %w", err)
			}
		}
	}
	return nil
}

func (c *projectCall) record(layout symbols.Layout) *sim.TilingRecord {
	record := &sim.TilingRecord{
		Key: c.tiled.Key, Blocks: c.tiled.Blocks, Struct: layout.Name, Bytes: len(c.tiled.Data), Fields: []sim.TilingField{},
	}
	for _, field := range layout.Numbers() {
		items := make([]string, field.Type.Count())
		for i := range items {
			items[i] = opdef.NumberText(field.Type.DType, c.tiled.Data[field.OffsetBytes+i*field.Type.Bytes:])
		}
		value := strings.Join(items, ",")
		if field.Type.Dims != nil {
			value = "[" + value + "]"
		}
		record.Fields = append(record.Fields, sim.TilingField{Name: field.Name, Value: json.RawMessage(value)})
	}
	return record
}

var keyAsConstant = regexp.MustCompile(`constexpr\s*\(+\s*TILING_KEY_IS`)

// kernel builds for all tiling keys at once where it can, so that another shape needs no other build.
func (c *projectCall) kernel() (sim.Kernel, error) {
	has := func(word string) bool { return strings.Contains(c.kernelText, word) }
	kernel, err := c.kernelOfBuild(has("TILING_KEY_VAR") || keyAsConstant.MatchString(c.kernelText))
	// The kind of core goes by the calls that the kernel can reach, which its key may narrow.
	if err == nil && kernel.Type != sim.VectorKernel && has("TILING_KEY_IS") && !has("KERNEL_TASK_TYPE") {
		return c.kernelOfBuild(true)
	}
	return kernel, err
}

func (c *projectCall) kernelOfBuild(forOneKey bool) (sim.Kernel, error) {
	want := toolchain.Entry{Name: cmp.Or(c.config.Entry, c.def.Type)}
	want.Header = c.host.TypeMacros(c.config.Parameters, c.typing) + c.host.Structs(c.def.Type, c.tiled.Key, c.host.layouts)
	if forOneKey {
		want.Header += fmt.Sprintf("#define TILING_KEY_VAR %dUL\n", c.tiled.Key)
	}
	if template := c.host.TemplateOf(c.def.Type); template != nil && strings.Contains(c.kernelText, "ASCENDC_TPL_") {
		arguments, macros, err := template.Instance(c.tiled.Key)
		if err != nil {
			return sim.Kernel{}, sim.Refuse(sim.StatusNoKernel, "%v", err)
		}
		want.TemplateArguments, want.Header = arguments, want.Header+macros
	}
	e, err := c.entryFor(want)
	if err != nil {
		return sim.Kernel{}, err
	}
	if tensors := len(c.def.Inputs) + len(c.def.Outputs); len(e.parameters) != tensors+2 {
		return sim.Kernel{}, fmt.Errorf("the kernel must take the definition's %d tensors, a workspace and the tiling, and is %s",
			tensors, e.signature())
	}
	c.entry, c.launch = e, entryCall{
		blocks: c.tiled.Blocks, tilingKey: c.tiled.Key, noAutoSync: c.options.NoAutoSync, arguments: c.arguments,
	}
	return e.kernel(c.ctx, c.Chip, c.launch)
}

func (c *projectCall) entryFor(want toolchain.Entry) (*entry, error) {
	return c.entries.Get(fmt.Sprint(c.Chip.Arch, c.config.File, c.options, want), func() (*entry, error) {
		var others []string
		for _, op := range c.host.Operators {
			others = append(others, op.Type)
		}
		others = slices.DeleteFunc(others, func(other string) bool { return other == c.def.Type })
		path, err := c.folder.KernelFile(cmp.Or(c.config.File, c.def.Type), others)
		if err != nil {
			return nil, err
		}
		r := c.source.request(c.Chip)
		r.Defines, r.Includes = c.options.With(r.Defines), slices.Concat(r.Includes, c.options.Includes)
		r.Sources, r.Operator, r.Entry, r.Warnings = []string{path}, c.folder, &want, nil
		return buildEntry(c.ctx, r)
	})
}

// arguments are the tensors, the user's part of the workspace, and the tiling data.
func (c *projectCall) arguments(gm launchGM) (data []byte) {
	for i, parameter := range slices.Concat(c.def.Inputs, c.def.Outputs) {
		names := c.namesOf(parameter)
		for _, name := range names {
			if i >= len(c.def.Inputs) && !c.isInput(name) && (parameter.InitValue != "" || c.tiled.NeedsAtomic) {
				gm.zero(name)
			}
		}
		address := gm.addressOf(names[0])
		if parameter.Option == opdef.List {
			address = gm.add("the list "+parameter.Name, c.list(gm, names))
		}
		data = append(data, words(address)...)
	}
	userWorkspace := gm.addressOf(workspaceName)
	if userWorkspace != 0 {
		userWorkspace += int64(host.SystemWorkspaceBytes(c.Chip))
	}
	// The runtime pads the data, and kernels copy it in whole blocks.
	padded := append(slices.Clone(c.tiled.Data), make([]byte, 32-len(c.tiled.Data)%32)...)
	return append(data, words(userWorkspace, gm.add("tiling", padded))...)
}

// list is what include/kernel_operator_list_tensor_intf.h reads.
func (c *projectCall) list(gm launchGM, names []string) []byte {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return c.Tensors[name] == nil })
	if len(names) == 0 {
		return words(16, 0)
	}
	var entries, pointers []int64
	for i, name := range names {
		shape := c.Tensors[name].Shape()
		entries = append(entries, int64(i)<<32|int64(len(shape)))
		for _, size := range shape {
			entries = append(entries, int64(size))
		}
		if len(shape) == 0 {
			entries = append(entries, math.MaxUint32)
		}
		pointers = append(pointers, gm.addressOf(name))
	}
	entries[0] |= int64(len(names)) << 32
	return words(slices.Concat([]int64{8 * int64(1+len(entries))}, entries, pointers)...)
}
