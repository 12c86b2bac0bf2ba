package cxx

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx/internal/host"
	"github.com/aicoresim/aicoresim/cxx/internal/symbols"
	"github.com/aicoresim/aicoresim/cxx/internal/toolchain"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// An entry is a kernel that has been built to run as an operator, with runtime/offer.cpp as its main.
type entry struct {
	*Program
	name       string
	parameters []symbols.Field
}

func buildEntry(ctx context.Context, r toolchain.Request) (*entry, error) {
	executable, err := toolchain.BuildEntry(ctx, r)
	if err != nil {
		return nil, err
	}
	e := &entry{Program: newProgram(executable, r.Chip)}
	announced, err := e.announce(ctx, r.Chip, 0)
	if err != nil {
		return nil, err
	}
	table, err := e.symbols()
	if err != nil {
		return nil, err
	}
	e.name, e.parameters = announced.Name, table.Parameters(announced.Code)
	return e, nil
}

// announce takes the kernel as far as its launch, where it says what it is.
func (e *entry) announce(ctx context.Context, c *chip.Chip, tilingKey uint64) (announced host.Launch, err error) {
	given := &host.Given{Launch: func(l host.Launch) error {
		announced = l
		return nil
	}}
	err = e.start(ctx, c, given, sim.Options{}, words(1, int64(tilingKey)))
	return announced, err
}

// start runs the child up to the end of its launch.
func (e *entry) start(ctx context.Context, c *chip.Chip, given *host.Given, o sim.Options, input []byte) error {
	device, err := sim.NewDevice(c)
	if err != nil {
		return err
	}
	launch, launched := given.Launch, false
	given.Launch = func(l host.Launch) error {
		launched = true
		return launch(l)
	}
	outcome, err := e.Run(ctx, device, Options{
		Stdin: bytes.NewReader(input), Stdout: o.Print, Stderr: o.Print, Launch: func(string) sim.Options { return o }, given: given,
	})
	if err == nil && !launched {
		return fmt.Errorf("the kernel's source fails before its launch: %w", outcome.Err())
	}
	return err
}

func words(values ...int64) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(value))
	}
	return data
}

// An entryCall is one launch of an entry.
type entryCall struct {
	blocks     int
	tilingKey  uint64
	noAutoSync bool
	// arguments returns the bytes of each parameter in turn.
	arguments func(gm launchGM) []byte
}

// A launchGM is where a launch's tensors lie.
type launchGM interface {
	// addressOf is 0 for a tensor that the call does not have.
	addressOf(name string) int64
	// add makes an input of some bytes, and returns its address.
	add(name string, data []byte) int64
	// zero fills an output before the kernel runs.
	zero(name string)
}

// input is what runtime/offer.cpp reads.
func (call entryCall) input(gm launchGM) []byte {
	return slices.Concat(words(int64(call.blocks), int64(call.tilingKey), gm.addressOf(workspaceName)), call.arguments(gm))
}

// kernel returns a call as the simulator launches it. Each pass over it starts a child of its own.
func (e *entry) kernel(ctx context.Context, c *chip.Chip, call entryCall) (sim.Kernel, error) {
	announced, err := e.announce(ctx, c, call.tilingKey)
	kernel := announced.Kernel
	kernel.BlockDim, kernel.NoAutoSync = call.blocks, call.noAutoSync
	kernel.Foreign = func(ctx context.Context, job machine.Job, o sim.Options, execute sim.Execution) (result *sim.Result, err error) {
		var ended error
		gm := &placedGM{Global: job.GM, given: &host.Given{Launch: func(l host.Launch) error {
			job.Main, job.Source = l.Main, l.Source
			result, ended = execute(job)
			return nil
		}}}
		gm.given.Variable = gm.addVariable
		input := call.input(gm)
		if gm.err != nil {
			return nil, gm.err
		}
		if err := e.start(ctx, c, gm.given, o, input); err != nil {
			return result, err
		}
		respell(result.Diagnostics)
		return result, ended
	}
	return kernel, err
}

// workspaceName is that of [sim.Workspace].
const workspaceName = "workspace"

// A placedGM gives the tensors of an operator's launch their addresses in the child.
type placedGM struct {
	*memory.Global
	given     *host.Given
	addresses map[string]int64
	err       error
}

func (g *placedGM) find(name string) *memory.Tensor {
	if i := slices.IndexFunc(g.Tensors, func(t *memory.Tensor) bool { return t.Name == name }); i >= 0 {
		return g.Tensors[i]
	}
	return nil
}

func (g *placedGM) addressOf(name string) int64 {
	if t := g.find(name); t != nil && g.addresses[name] == 0 {
		address, err := g.given.Place(t)
		if g.addresses == nil {
			g.addresses = map[string]int64{}
		}
		g.addresses[name], g.err = address, errors.Join(g.err, err)
	}
	return g.addresses[name]
}

func (g *placedGM) add(name string, data []byte) int64 {
	g.Allocate(name, tensor.Uint8, memory.Input, len(data), data)
	return g.addressOf(name)
}

func (g *placedGM) addVariable(name string, data []byte) *memory.Tensor {
	g.Allocate(name, tensor.Uint8, memory.InOut, len(data), data)
	return g.Tensors[len(g.Tensors)-1]
}

func (g *placedGM) zero(name string) {
	if t := g.find(name); t != nil && t.Role == memory.Output {
		t.Role = memory.InOut
		clear(t.Data)
	}
}
