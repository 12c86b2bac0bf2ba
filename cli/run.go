package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/internal/safefile"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

type runFlags struct {
	jobFlags
	chip   chipFlags
	tune   pairs
	cores  string
	output pairs
	print  []string
	json   bool
}

func (a *app) runCommand() *cobra.Command {
	f := &runFlags{}
	cmd := &cobra.Command{
		Use:   "run OP",
		Short: "Simulate one call: its values, its faults and its time",
		Args:  a.oneOperator,
		RunE:  func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args[0], f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.chip.register(flags)
	flags.StringVar(&f.cores, "cores", "", "launch at most `N` blocks (default: all cores)")
	f.tune.register(flags, "tune", "NAME=VALUE", "a design choice of the kernel, used as given")
	f.register(flags)
	f.output.register(flags, "output", "NAME=FILE", "write an output as .npy, .safetensors or .bin")
	flags.StringSliceVar(&f.print, "print", nil, "show the tensor `NAME`, abridged")
	flags.BoolVar(&f.json, "json", false, "print the report as JSON")
	return cmd
}

func (a *app) run(ctx context.Context, name string, f *runFlags) error {
	op, err := a.operator(name)
	if err != nil {
		return err
	}
	device, job, err := a.prepare(ctx, op, f)
	if err != nil {
		return err
	}
	files := &outputs{inputs: append(f.tensors.paths(), f.chip.name)}
	defer files.discard()
	results := map[string]*safefile.File{}
	for _, name := range sortedKeys(f.output.values) {
		if results[name], err = files.create("output", f.output.values[name]); err != nil {
			return err
		}
	}
	job.Print = a.stderr
	report, err := op.Run(ctx, device, job)
	if err != nil {
		return err
	}
	f.tensors.record(report)
	if report.Completed {
		for name, file := range results {
			err := tensor.Write(file, f.output.values[name], report.Tensors[name], tensor.SaveOptions{Name: name})
			if err := commit(file, err); err != nil {
				return err
			}
		}
	}
	if f.json {
		err = writeJSON(a.stdout, report)
	} else {
		fmt.Fprintln(a.stdout, report.DurationUs, "us", report.Bound, report.Pipes, report.Tune, report.Comparisons, report.Refusal)
		for _, d := range report.Diagnostics {
			fmt.Fprint(a.stdout, d.Render())
		}
	}
	if err == nil && report.Err() != nil {
		return errFailed
	}
	return err
}

// prepare turns the flags into a device and a job.
func (a *app) prepare(ctx context.Context, op *sim.Operator, f *runFlags) (d *sim.Device, job sim.Job, err error) {
	if err := f.check(op); err != nil {
		return nil, job, err
	}
	c, err := f.chip.open()
	if err != nil {
		return nil, job, err
	}
	if d, err = sim.NewDevice(c); err != nil {
		return nil, job, err
	}
	if job, err = f.newJob(op); err != nil {
		return nil, job, err
	}
	if err := cmp.Or(f.addDesign(op, &job), f.tensors.addExpected(ctx, op, d, &job)); err != nil {
		return nil, job, err
	}
	d.Log, err = a.logger(f.logLevel)
	return d, job, err
}

func (f *runFlags) check(op *sim.Operator) error {
	if f.job.TimingOnly && len(f.output.values)+len(f.print) > 0 {
		return errors.New("--timing-only computes no values for --output or --print")
	}
	for _, name := range sortedKeys(f.output.values) {
		if err := tensor.CheckFileName(f.output.values[name]); err != nil {
			return fmt.Errorf("--output %s: %w", name, err)
		}
	}
	return cmp.Or(
		checkNames(op, "output", "output", sortedKeys(f.output.values), outputNames(op)),
		checkNames(op, "print", "tensor", f.print, append(inputNames(op), outputNames(op)...)))
}

func (f *runFlags) addDesign(op *sim.Operator, job *sim.Job) (err error) {
	job.Tune = map[string]int{}
	for _, name := range sortedKeys(f.tune.values) {
		if job.Tune[name], err = parseTuning(op, name, f.tune.values[name]); err != nil {
			return err
		}
	}
	if f.cores != "" {
		job.MaxCores, err = parseCores(f.cores)
	}
	return err
}
