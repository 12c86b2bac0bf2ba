package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A workload is a call with values, in float16, that PyTorch computes too.
type workload struct {
	op     string
	shapes map[string]tensor.Shape
	// bytes is the size of all its tensors.
	bytes float64
	// launch and process are the most that ours may take, in times PyTorch's.
	launch, process float64
}

var workloads = []workload{
	{
		op:      "swiglu",
		shapes:  map[string]tensor.Shape{"x": {4096, 8192}},
		bytes:   2 * 4096 * (8192 + 4096),
		launch:  2,
		process: 4,
	},
	{
		op: "masked-softmax",
		shapes: map[string]tensor.Shape{
			"x":    {32, 64, 4, 49, 49},
			"mask": {64, 49, 49},
			"bias": {4, 49, 49},
		},
		bytes:   2 * (2*32*64*4 + 64 + 4) * 49 * 49,
		launch:  2,
		process: 4,
	},
	{
		op: "grouped-matmul-add",
		shapes: map[string]tensor.Shape{
			"x":          {4096, 2048},
			"weight":     {4096, 2048},
			"group-list": {1},
		},
		bytes:   2*2*4096*2048 + 4*2048*2048,
		launch:  1.5,
		process: 2,
	},
}

func (w workload) commandLine() string {
	line := "run " + w.op
	for name, shape := range w.shapes {
		line += fmt.Sprintf(" --shape %s=%s", name, shape)
	}
	return line
}

// launchRounds equals the peer's, which prints the best of five in one process.
const launchRounds = 5

// printLaunchTime times Execute alone, with the inputs and outputs ready. It needs a process of its own: on Linux, the
// peak memory of a parent counts towards that of every program that it starts afterwards.
func printLaunchTime(ctx context.Context, out io.Writer, name string) error {
	i := slices.IndexFunc(workloads, func(w workload) bool { return w.op == name })
	if i < 0 {
		return fmt.Errorf("-launch: there is no workload for %q", name)
	}
	operators := kernels.All()
	op := operators[slices.IndexFunc(operators, func(op *sim.Operator) bool { return op.Is(name) })]
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		return err
	}
	report, err := op.Run(ctx, device, workloads[i].job(op)) // makes the tensors
	if err != nil {
		return err
	}
	took := make([]time.Duration, launchRounds)
	for round := range took {
		took[round], err = timeLaunch(ctx, op, device, sim.Call{Tensors: report.Tensors})
		if err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(out, slices.Min(took).Seconds())
	return err
}

func (w workload) job(op *sim.Operator) sim.Job {
	tensors := map[string]*tensor.Tensor{}
	for _, in := range op.Inputs {
		if shape, ok := w.shapes[in.Name]; ok {
			tensors[in.Name] = tensor.Must(tensor.Placeholder(cmp.Or(in.DType, tensor.Float16), shape...))
		}
	}
	return sim.Job{Call: sim.Call{Tensors: tensors}, Seed: 1}
}

func timeLaunch(ctx context.Context, op *sim.Operator, d *sim.Device, call sim.Call) (time.Duration, error) {
	workspaceBytes, executor, err := op.GetWorkspaceSize(d, call)
	if err != nil {
		return 0, err
	}
	workspace, err := tensor.New(tensor.Uint8, workspaceBytes)
	if err != nil {
		return 0, err
	}
	began := time.Now()
	_, err = executor.Execute(ctx, workspace, sim.Options{})
	return time.Since(began), err
}
