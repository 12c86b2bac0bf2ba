package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/summary"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/cli/internal/views"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
	"github.com/aicoresim/aicoresim/traces"
)

// A run is the flags and the state of the run command.
type run struct {
	*app
	jobFlags
	source       sourceFlags
	views        views.Flags
	choice       launches.Choice
	chip         chipFlags
	cores        string
	tune, output pairs
	print        []string
	json         bool

	subject subject
	op      *sim.Operator
	device  *sim.Device
	results map[string]*outfile.Flag
}

func (a *app) runCommand() *cobra.Command {
	r := &run{app: a}
	cmd := &cobra.Command{
		Use:   "run OP|PATH",
		Short: "Simulate one call, or a sequence: its values, its faults and its time",
		Long: `Simulate one call of an operator. With no flags it is a layer of a real model, on all cores.
Tensors that are not named are generated to fit those that are, unless an input comes from a file.
PATH is Ascend C source: an operator project's folder, or a file with a kernel, whose pointers are then its tensors.
Or it is FILE.toml, a sequence of calls on one stream; a tuning or an attribute of a call is then CALL.NAME.

Exit status: 0 passed, with warnings at most; 1 a refusal, an error finding or a mismatch; 2 a bad flag or file.`,
		Example: a.examples(`
			$ run OP --verify
			$ run OP --chip 310p --dtype float32 --shape IN=64x2048 --explain
			$ run OP --tune buffers=1 --timing-only --html run.html
			$ run OP --input IN=in.npy --output OUT=out.npy --json`),
		Args: a.oneOperator,
		RunE: func(cmd *cobra.Command, args []string) error { return r.execute(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	r.chip.register(flags)
	flags.StringVar(&r.cores, "cores", "", "launch at most `N` blocks (default: all cores)")
	r.tune.register(flags, "tune", "NAME=VALUE", "a design choice of the kernel, used as given")
	r.tune.lastWins = true // so that the flags of advice can follow any others
	r.register(flags)
	r.output.register(flags, "output", "NAME=FILE", "write an output as .npy, .safetensors or .bin")
	flags.StringSliceVar(&r.print, "print", nil, "show the tensor `NAME`, abridged")
	flags.BoolVar(&r.json, "json", false, "print the report as JSON")
	flags.Var(&r.choice, "launch", "for a sequence: show the call of this number, counted from 1, or of this name")
	r.views.Register(flags)
	r.source.register(flags)
	a.complete(cmd)
	return cmd
}

func (r *run) execute(ctx context.Context, name string) (err error) {
	if r.device, err = r.chip.newDevice(); err != nil {
		return err
	}
	if r.subject, err = r.loadSubject(ctx, name, &r.source, r.device.Chip(), r.tensors.named()); err != nil {
		return err
	}
	r.op = r.subject.Operator
	r.subject.sequence.supply(&r.tensors)
	job, err := promptly(ctx, func() (sim.Job, error) { return r.prepare(ctx) })
	if err != nil {
		return err
	}
	files := outfile.NewSet(ctx, slices.Concat(r.tensors.paths(), r.subject.sequence.paths(), []string{r.chip.name, name}))
	defer files.Discard()
	if err := cmp.Or(r.views.Open(files), r.openTensors(files)); err != nil {
		return err
	}
	sight, err := r.watch(&job)
	if err != nil {
		return err
	}
	unchanged := job
	if r.views.WantExplanation() { // advice runs it again
		unchanged = sweep.OnCopies(r.op, job)
	}

	report, err := promptly(ctx, func() (*sim.Report, error) { return r.subject.run(ctx, r.device, job) })
	r.stderr.Clear()
	if err != nil {
		return err
	}
	r.tensors.record(report)
	sight.add(report)
	if err := r.tryTunings(ctx, sight, unchanged, report); err != nil {
		return err
	}
	// The report comes first, so that a full disk does not cost it too.
	err = errors.Join(r.present(report, sight), r.saveTensors(report), r.writeViews(sight, report))
	if _, watch := sight.series.Shown(); watch != nil {
		r.listWritten(files, watch, r.json)
	}
	if err == nil && report.Err() != nil {
		return errFailed
	}
	return err
}

// prepare turns the flags into a job.
func (r *run) prepare(ctx context.Context) (job sim.Job, err error) {
	if err := r.checkOutputs(); err != nil {
		return job, err
	}
	job, err = r.newJob(r.op)
	if err != nil {
		return job, err
	}
	if err := cmp.Or(r.addDesign(&job), r.tensors.addExpected(ctx, r.op, r.device, &job)); err != nil {
		return job, err
	}
	job.Print = r.asides(r.json)
	job.Progress = func(calls int64) {
		r.stderr.Progress(func() string { return fmt.Sprintf("%s: %s", r.op.Name, format.Counted(calls, "instruction")) })
	}
	r.device.Log, err = r.logger(r.logLevel)
	return job, err
}

func (r *run) checkOutputs() error {
	if r.job.TimingOnly && len(r.output.values)+len(r.print) > 0 {
		return errors.New("--timing-only computes no values for --output or --print")
	}
	for _, name := range format.SortedKeys(r.output.values) {
		if err := checkTensorFileName(r.output.values[name]); err != nil {
			return fmt.Errorf("--output %s: %w", name, err)
		}
	}
	names := slices.Compact(slices.Sorted(slices.Values(append(format.InputNames(r.op), format.OutputNames(r.op)...))))
	return cmp.Or(
		checkNames(r.op, "output", "output", format.SortedKeys(r.output.values), format.OutputNames(r.op)),
		checkNames(r.op, "print", "tensor", r.print, names))
}

// checkTensorFileName refuses, before a run, an extension that no tensor can be written under.
func checkTensorFileName(path string) error {
	trial := tensor.Must(tensor.New(tensor.Float32, 1))
	return tensor.Write(io.Discard, path, trial, tensor.SaveOptions{})
}

func (r *run) addDesign(job *sim.Job) (err error) {
	job.Tune = map[string]int{}
	for _, name := range format.SortedKeys(r.tune.values) {
		job.Tune[name], err = parseTuning(r.op, name, r.tune.values[name])
		if err != nil {
			return err
		}
	}
	if r.cores != "" {
		job.MaxCores, err = parseCores(r.cores)
	}
	return err
}

func (r *run) openTensors(files *outfile.Set) error {
	r.results = map[string]*outfile.Flag{}
	for _, name := range format.SortedKeys(r.output.values) {
		r.results[name] = &outfile.Flag{Name: "output", Path: r.output.values[name]}
		if err := files.Open(r.results[name]); err != nil {
			return err
		}
	}
	return nil
}

// saveTensors writes the outputs of a kernel that ran to its end.
func (r *run) saveTensors(report *sim.Report) (err error) {
	if !report.Completed {
		return nil
	}
	for _, name := range format.SortedKeys(r.results) {
		file := r.results[name]
		err = errors.Join(err, file.Write(func(w io.Writer) error {
			return tensor.Write(w, file.Path, report.Tensors[name], tensor.SaveOptions{Name: name})
		}))
	}
	return err
}

func (r *run) present(report *sim.Report, s *sight) (err error) {
	explain := func(launch *sim.Report) *traces.Explanation {
		if !r.views.Explain {
			return nil
		}
		return s.explanation(report, launch)
	}
	shown, _ := s.series.Shown()
	if r.json {
		whole := explained{Report: report, Explanation: explain(report)}
		for _, launch := range report.Launches {
			whole.Launches = append(whole.Launches, explained{Report: launch, Explanation: explain(launch)})
		}
		err = format.WriteJSON(r.stdout, whole)
	} else {
		if !r.views.Explain && !r.views.WantFiles() && r.choice.String() == "" {
			shown = nil
		}
		summary.Write(r.stdout, r.Palette, r.op, r.device.Chip(), report, shown)
		r.hintAtMissing(report)
		r.writeExplanation(shown, explain(shown))
	}
	for _, name := range r.print {
		if t := report.Tensors[name]; report.Completed && t != nil {
			fmt.Fprintf(r.asides(r.json), "\n%s (%s %s):\n%s\n", name, t.DType(), t.Shape(), t)
		}
	}
	return err
}

func (r *run) hintAtMissing(report *sim.Report) {
	if report.Status != sim.StatusParamNull || len(r.tensors.files.values) == 0 {
		return
	}
	for _, in := range r.op.Inputs {
		if _, ok := report.Call.Inputs[in.Name]; !ok && !in.Optional && !slices.Contains(r.tensors.omit, in.Name) {
			fmt.Fprintf(r.stdout, "\nBeside an input file nothing is generated unasked: give %s by --input, --values or --shape.\n",
				in.Name)
			return
		}
	}
}
