package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/summary"
	"github.com/aicoresim/aicoresim/cli/internal/views"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

// An execution is the flags and the state of the exec command.
type execution struct {
	*app
	source     cxx.Source
	args       []string // the program's own
	chip       chipFlags
	l2         l2Flag
	checks     checkFlags
	views      views.Flags
	choice     launches.Choice
	logLevel   string
	gdb, json  bool
	noAutoSync bool

	device *sim.Device
	// options are what every launch starts from.
	options sim.Options
	// launched counts those that have ended.
	launched int
	// watch follows the launch that is under way, if that may be shown.
	watch        *views.Watch
	series       *views.Series
	explanations map[*sim.Report]*traces.Explanation
}

func (a *app) execCommand() *cobra.Command {
	e := &execution{app: a, explanations: map[*sim.Report]*traces.Explanation{}}
	cmd := &cobra.Command{
		Use:   "exec [flags] SOURCE... [-- ARGUMENTS]",
		Short: "Compile and run a program in Ascend C, and simulate its launches",
		Long: `Compile a program in Ascend C with g++ or clang++, run its main, and simulate every launch: values, faults and time.
SOURCE is a .asc or .cpp file, or a folder that holds one program. Operator projects that it calls through aclnn may
follow, and are otherwise looked for around it. CXX names the compiler.
The program runs in the current folder, with your rights.

--html and --trace have all launches. --explain and the other files show the first that fails, or else the longest; --launch picks
another.

Exit status: 0 passed, with warnings at most; 1 an error finding, or the program itself failed; 2 it did not compile,
or a bad flag.`,
		Example: a.examples(`
			$ exec add_custom.asc
			$ exec add_custom.asc -D TILE=4096 --chip 310p --explain --html add.html
			$ exec src -I include --launch matmul_custom --trace matmul.json -- 1024 1024
			$ exec add_custom.asc --gdb`),
		Args: e.splitArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.execute(cmd.Context(), cmd.InOrStdin()) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&e.source.Defines, "define", "D", nil, "define the macro `NAME[=VALUE]`")
	flags.StringArrayVarP(&e.source.Includes, "include", "I", nil, "look for headers in `DIR` too")
	e.chip.register(flags)
	e.l2.register(flags)
	e.checks.register(flags)
	flags.BoolVar(&e.noAutoSync, "no-auto-sync", false, "add no barriers or flags, as with the vendor's --cce-auto-sync=off")
	flags.BoolVar(&e.gdb, "gdb", false, "run the program under gdb")
	flags.BoolVar(&e.json, "json", false, "print the reports as JSON; the program's own output goes to stderr")
	flags.Var(&e.choice, "launch", "show the launch of this number, counted from 1, or one of this kernel")
	e.views.Register(flags)
	registerLogLevel(flags, &e.logLevel)
	a.complete(cmd)
	cmd.ValidArgsFunction = completeSources
	_ = cmd.MarkFlagDirname("include") // it fails only for a flag that does not exist
	return cmd
}

func (e *execution) splitArguments(cmd *cobra.Command, args []string) error {
	e.source.Paths = args
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		e.source.Paths, e.args = args[:dash], args[dash:]
	}
	if len(e.source.Paths) == 0 || slices.Contains(e.source.Paths, "") {
		return fmt.Errorf("exec needs a .asc or .cpp file, or a folder; `%s new --cpp DIR` starts one", e.name)
	}
	return nil
}

func (e *execution) execute(ctx context.Context, stdin io.Reader) error {
	if err := e.prepare(); err != nil {
		return err
	}
	options := cxx.Options{Args: e.args, Stdin: stdin, Checks: e.options.Checks, NoAutoSync: e.noAutoSync,
		Launch: e.begin, Launched: e.end}
	if e.gdb {
		var err error
		if options.Debugger, err = gdbCommand(); err != nil {
			return err
		}
	}
	program, err := e.build(ctx)
	if err != nil {
		return err
	}
	output := e.connect(&options)
	if e.gdb {
		var stop func()
		ctx, stop = withoutCtrlC(ctx)
		defer stop()
	}
	files := outfile.NewSet(ctx, append(program.Sources(), e.chip.name))
	defer files.Discard()
	if err := e.views.Open(files); err != nil {
		return err
	}

	outcome, err := program.Run(ctx, e.device, options)
	e.stderr.Clear()
	if err != nil {
		return verbatimIfCompiler(err)
	}
	if !e.json {
		output.setApart()
	}
	// The report comes first, so that a full disk does not cost it too.
	err = errors.Join(e.present(outcome), e.writeViews(outcome, files))
	if err == nil && outcome.Err() != nil {
		return errFailed
	}
	return err
}

// prepare turns the flags into a device and the options of its launches.
func (e *execution) prepare() (err error) {
	e.series = e.views.Series()
	if e.device, err = e.chip.newDevice(); err != nil {
		return err
	}
	if e.device.Log, err = e.logger(e.logLevel); err != nil {
		return err
	}
	if e.options.WarmL2, err = e.l2.isWarm(); err != nil {
		return err
	}
	return e.checks.apply(&e.options)
}

func (e *execution) build(ctx context.Context) (*cxx.Program, error) {
	e.stderr.ProgressNow("compiling " + e.programName())
	defer e.stderr.Clear()
	e.source.Warnings = e.stderr
	program, err := cxx.Build(ctx, e.source, e.device.Chip())
	if err != nil {
		return nil, verbatimError{err}
	}
	return program, nil
}

// programName is that of the first file or folder.
func (e *execution) programName() string { return nameOfPath(e.source.Paths[0]) }

// begin gives the options of the next launch.
func (e *execution) begin(kernel string) sim.Options {
	number, options := e.launched+1, e.options
	if e.watch = nil; e.choice.Allows(number, kernel) {
		e.watch = e.views.Watch(&options)
	}
	if !e.gdb {
		options.Progress = func(calls int64) {
			e.stderr.Progress(func() string {
				return fmt.Sprintf("launch %d, %s: %s", number, kernel, format.Counted(calls, "instruction"))
			})
		}
	}
	return options
}

// end keeps what the views need of a launch.
func (e *execution) end(report *sim.Report) {
	e.launched++
	e.series.Add(report, e.watch)
	if e.watch != nil && e.json && e.views.Explain {
		e.explanations[report] = e.watch.Explanation(report)
	}
}

func (e *execution) present(outcome *cxx.Outcome) error {
	if e.json {
		all := make([]explained, len(outcome.Launches))
		for i, report := range outcome.Launches {
			all[i] = explained{Report: report, Explanation: e.explanations[report]}
		}
		return format.WriteJSON(e.stdout, struct {
			*cxx.Outcome
			Launches []explained `json:"launches"`
		}{outcome, all})
	}
	p := e.summaryOf(outcome)
	shown, watch := e.series.Shown()
	if e.views.Explain || e.views.WantFiles() || e.choice.String() != "" {
		p.Detail = shown
	}
	summary.WriteProgram(e.stdout, e.Palette, p)
	if e.gdb && outcome.ExitCode == gdbUnfinished {
		fmt.Fprintf(e.stdout, "\nThe status is %d also if gdb was left before the program's end.\n", gdbUnfinished)
	}
	if e.views.Explain && shown != nil {
		e.writeExplanation(shown, watch.Explanation(shown))
	}
	return nil
}

func (e *execution) summaryOf(outcome *cxx.Outcome) summary.Program {
	return summary.Program{Outcome: outcome, Name: e.programName(), Chip: e.device.Chip(), Checks: e.options.Checks}
}

func (e *execution) writeViews(outcome *cxx.Outcome, files *outfile.Set) error {
	shown, watch := e.series.Shown()
	if shown == nil {
		switch chosen := e.choice.String() != ""; {
		case chosen && outcome.Err() == nil:
			return e.choice.Missed(outcome.Launches)
		case chosen: // the failure may be why, so it keeps the exit status
			fmt.Fprintf(e.asides(e.json), "\n%s\n", e.choice.Missed(outcome.Launches))
		case e.views.WantFiles():
			fmt.Fprintln(e.asides(e.json), "\nNo file was written, since there is no launch to show.")
		}
		return nil
	}
	if !e.views.WantFiles() {
		return nil
	}
	p := e.summaryOf(outcome)
	err := e.series.Write(p.Headline(), p.AsOne(), views.Context{
		Chip: e.device.Chip(), Explanation: watch.Explanation(shown), Command: e.repeatCommand(shown.Call),
	})
	e.listWritten(files, watch, e.json)
	return err
}
