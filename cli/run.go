package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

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
		Long: `Simulate one call of an operator. With no flags it is a layer of a real model, on all cores.
Tensors that are not named are generated to fit those that are, unless an input comes from a file.

Exit status: 0 passed, with warnings at most; 1 a refusal, an error finding or a mismatch; 2 a bad flag or file.`,
		Example: a.examples(`
			$ run OP --verify
			$ run OP --chip 310p --dtype float32 --shape IN=64x2048 --explain
			$ run OP --tune buffers=1 --timing-only --html run.html
			$ run OP --input IN=in.npy --output OUT=out.npy --json`),
		Args: a.oneOperator,
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args[0], f) },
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
	a.complete(cmd)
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
	results := map[string]*outputFlag{}
	for _, name := range sortedKeys(f.output.values) {
		results[name] = &outputFlag{flag: "output", path: f.output.values[name]}
		if err := files.open(results[name]); err != nil {
			return err
		}
	}

	report, err := promptly(ctx, func() (*sim.Report, error) { return op.Run(ctx, device, job) })
	a.stderr.clear()
	if err != nil {
		return err
	}
	f.tensors.record(report)
	// The report comes first, so that a full disk does not cost it too.
	if err := cmp.Or(a.present(op, report, f), saveTensors(report, results)); err != nil {
		return err
	}
	if report.Err() != nil {
		return errFailed
	}
	return nil
}

// promptly returns soon after a cancellation even while work cannot notice it, as when a reference is computed.
func promptly[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(200 * time.Millisecond):
	}
	return none, ctx.Err()
}

// plan stops a job at its first instruction. The report has its tensors' types and shapes, and its tiling.
func plan(ctx context.Context, op *sim.Operator, d *sim.Device, job sim.Job) (*sim.Report, error) {
	job.Verify, job.Expect, job.Options = false, nil, sim.Options{TimingOnly: true, MaxInstructions: 1}
	return op.Run(ctx, d, job)
}

// asides is where tensors are printed: out of the way of JSON.
func (a *app) asides(f *runFlags) io.Writer {
	if f.json {
		return a.stderr
	}
	return a.stdout
}

func (a *app) present(op *sim.Operator, r *sim.Report, f *runFlags) (err error) {
	if f.json {
		err = writeJSON(a.stdout, r)
	} else {
		summary{r, a.palette, op, a.stdout}.write()
		a.hintAtMissing(op, r, f)
	}
	for _, name := range f.print {
		if t := r.Tensors[name]; r.Completed && t != nil {
			fmt.Fprintf(a.asides(f), "\n%s (%s %s):\n%s\n", name, t.DType(), t.Shape(), t)
		}
	}
	return err
}

func (a *app) hintAtMissing(op *sim.Operator, r *sim.Report, f *runFlags) {
	if r.Status != sim.StatusParamNull || len(f.tensors.files.values) == 0 {
		return
	}
	for _, in := range op.Inputs {
		if _, ok := r.Call.Inputs[in.Name]; !ok && !in.Optional && !slices.Contains(f.tensors.omit, in.Name) {
			fmt.Fprintf(a.stdout, "\nBeside an input file, no tensor is generated unasked: give %s by --input, --values or --shape.\n", in.Name)
			return
		}
	}
}

// saveTensors writes the outputs of a kernel that ran to its end.
func saveTensors(r *sim.Report, files map[string]*outputFlag) error {
	if !r.Completed {
		return nil
	}
	for _, name := range sortedKeys(files) {
		if err := files[name].write(func(w io.Writer) error {
			return tensor.Write(w, files[name].path, r.Tensors[name], tensor.SaveOptions{Name: name})
		}); err != nil {
			return err
		}
	}
	return nil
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
	job.Print = a.asides(f)
	job.Progress = func(calls int64) {
		a.stderr.progress(func() string { return fmt.Sprintf("%s: %s", op.Name, counted(calls, "instruction")) })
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
