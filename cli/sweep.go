package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

type sweepFlags struct {
	jobFlags
	source        sourceFlags
	callees, args []string // a program's
	alsoRead      []string // a sequence's sources
	results       resultFlags
	chips         []string
	cores         []string
	set, tune     pairs
	withValues    bool
	search        bool
	budget        int
	shard         sweep.Shard
	jobs          int
	checkpoint    string
}

func (a *app) sweepCommand() *cobra.Command {
	f := &sweepFlags{}
	cmd := &cobra.Command{
		Use:   "sweep OP|PATH [-- ARGUMENTS]",
		Short: "Rank a call's tunings, core counts and chips, or search for the fastest design",
		Long: `Run a call under every combination of the comma lists of --tune, --cores, --chip and --set, and rank them by time.
A list may have ranges: 1024:8192:1024 by a step, and 512:32768:x2 by a factor. Lists for --shape and --dtype give several
calls, each with its own ranking. --search looks among all the operator's tunings and core counts, within any lists.

Points are timed without values. The fastest is then verified against the reference, and the next if that fails;
--verify does so for all, and --timing-only for none. After Ctrl-C, the same command goes on from the finished points.

PATH is Ascend C source, as for run, and then -D NAME=LIST is an axis too. With no flag for a tensor or an attribute,
it is a program, as for exec: its points are the sums of its launches, and fail if it does.

Exit status: 0 if a point of each call passed, or a shard ended; 1 if not; 2 a bad flag or file, or a point that the host
had no memory for.`,
		Example: a.examples(`
			$ sweep OP --search
			$ sweep OP --tune buffers=1,2 --cores 8:40:8 --dtype float16,float32
			$ sweep OP --chip a2,a3 --set ub_bytes=192KB,256KB --html sweep.html
			$ sweep OP --cores 1,2,4,8 --shard 1/2 --save shard-1.json`),
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash > 0 {
				args, f.args = args[:dash], args[dash:]
			}
			if len(args) > 1 && !slices.ContainsFunc(args[1:], func(path string) bool { return !cxx.IsProject(path) }) {
				args, f.callees = args[:1], args[1:]
			}
			return a.oneOperator(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.sweep(cmd.Context(), args[0], f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.chips, "chip", nil,
		"a comma `LIST` of SoCs, products or chip files (default "+chip.Default().Name+")")
	f.set.register(flags, "set", "KEY=LIST", "values for a figure of the chips")
	flags.StringSliceVar(&f.cores, "cores", nil, "a `LIST` of the most blocks to launch (default: all cores)")
	f.tune.register(flags, "tune", "NAME=LIST", "values for a design choice of the kernel")
	flags.BoolVar(&f.search, "search", false, "look for the fastest design, without trying every combination")
	flags.Func("budget", fmt.Sprintf("let the search run at most `N` points (default: %d for each call and chip)", sweep.PointsPerSearch), f.setBudget)
	f.register(flags)
	flags.BoolVar(&f.withValues, "with-values", false, "compute values, for the checks that need them")
	flags.IntVar(&f.jobs, "jobs", 0, "run at most `N` points at a time (default: one for each host core)")
	flags.Func("shard", "run only part `I/N` of the points, for merge to join", func(text string) error {
		return f.shard.UnmarshalText([]byte(text))
	})
	flags.StringVar(&f.checkpoint, "checkpoint", "",
		"keep finished points in `FILE`, and go on from it (default: in your cache folder)")
	f.results.register(flags)
	f.source.register(flags)
	cmd.MarkFlagsMutuallyExclusive("timing-only", "with-values")
	cmd.MarkFlagsMutuallyExclusive("search", "shard")
	a.complete(cmd)
	return cmd
}

func (a *app) sweep(ctx context.Context, name string, f *sweepFlags) error {
	log, err := a.logger(f.logLevel)
	if err != nil {
		return err
	}
	grid, err := f.grid()
	if err != nil {
		return err
	}
	subject, sourceID, err := a.sweepSubject(ctx, name, f, &grid)
	if err != nil {
		return err
	}
	s, err := promptly(ctx, func() (*sweep.Sweep, error) { return f.newSweep(ctx, subject, grid) })
	if err != nil {
		return err
	}
	files := outfile.NewSet(ctx, slices.Concat(f.tensors.paths(), splitChips(f.chips), f.alsoRead, []string{name}))
	defer files.Discard()
	if err := errors.Join(files.Claim("checkpoint", f.checkpoint), f.results.open(files)); err != nil {
		return err
	}
	saved, err := openCheckpoint(f.checkpoint, s.ID(), buildID()+sourceID, f.shard)
	if err != nil {
		return err
	}

	total, resumed := s.Size(f.shard), len(saved.done())
	if resumed > 0 {
		fmt.Fprintf(a.stderr, "going on from %s in %s\n", format.Counted(resumed, "finished point"), saved.path)
	}
	defer headroom(f.workers())()
	meter := sweepMeter{console: a.stderr, began: time.Now(), total: total, left: total - resumed}
	points, err := s.Run(ctx, sweep.Options{
		Shard:   f.shard,
		Build:   saved.build,
		Workers: f.workers(),
		Log:     log,
		Done:    saved.done(),
		Finished: func(p sweep.Point) error {
			meter.step()
			return saved.add(p)
		},
		Verifying: meter.verifying,
	})
	a.stderr.Clear()
	for _, p := range points {
		f.tensors.record(p.Report)
	}
	if err != nil {
		return errors.Join(err, saved.close(), a.showUnfinished(points, total, f, saved))
	}
	return a.conclude(points, f, saved)
}

// conclude gives the results of a sweep that ran to its end. A shard's verdict is left to merge.
func (a *app) conclude(points []sweep.Point, f *sweepFlags, saved *checkpoint) error {
	whole := f.shard == sweep.Shard{}
	hasOwnOutcome := func(p sweep.Point) bool { return p.NotRun || !p.Senseless() || p.Failure != points[0].Failure }
	if whole && !slices.ContainsFunc(points, hasOwnOutcome) { // then the fault is the command line's
		return errors.Join(errors.New(points[0].Failure), saved.finish())
	}
	if err := a.writeResults(points, &f.results); err != nil {
		return errors.Join(err, saved.close())
	}
	if err := checkComplete(points); err != nil { // the checkpoint stays, for a rerun with more memory
		return errors.Join(err, saved.close())
	}
	if err := saved.finish(); err != nil || !whole {
		return err
	}
	return anyPassed(points)
}

// checkComplete fails a result in which the best design may be among those that were never run.
func checkComplete(points []sweep.Point) error {
	notRun := sweep.NotRun(points)
	if len(notRun) == 0 {
		return nil
	}
	return fmt.Errorf("the sweep is incomplete, since the host could not run %s of %s: %s",
		format.Grouped(len(notRun)), format.Counted(len(points), "point"), notRun[0].Failure)
}

// anyPassed fails a result with a call for which no point passed.
func anyPassed(points []sweep.Point) error {
	if slices.ContainsFunc(sweep.ByCall(points), func(call []sweep.Point) bool { return len(sweep.Passed(call)) == 0 }) {
		return errFailed
	}
	return nil
}

// showUnfinished prints what there is of a sweep that was stopped. Files of results are left as they were.
func (a *app) showUnfinished(points []sweep.Point, total int, f *sweepFlags, saved *checkpoint) error {
	err := a.writeResults(points, &resultFlags{json: f.results.json, top: f.results.top})
	fmt.Fprintf(a.stderr, "%d of %d points finished", len(points), total)
	if saved.file != nil {
		fmt.Fprintf(a.stderr, "; they are kept in %s, and the same command goes on from them", saved.path)
	}
	fmt.Fprintln(a.stderr)
	return err
}

func (f *sweepFlags) workers() int {
	if f.jobs == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return f.jobs
}

func (f *sweepFlags) newSweep(ctx context.Context, subject sweep.Subject, grid sweep.Grid) (_ *sweep.Sweep, err error) {
	if f.jobs < 0 {
		return nil, fmt.Errorf("--jobs must be 1 or more, not %d", f.jobs)
	}
	if f.budget > 0 && !f.search {
		return nil, errors.New("--budget is for --search")
	}
	op := subject.Operator
	for _, name := range format.SortedKeys(f.tune.values) {
		grid.Tune[name], err = parseList(f.tune.values[name], func(text string) (int, error) { return parseTuning(op, name, text) })
		if err != nil {
			return nil, err
		}
	}
	if f.job.Verify && !op.CanVerify() {
		return nil, fmt.Errorf("%s has no reference to verify against", op.Name)
	}
	device, err := sim.NewDevice(grid.Chips[max(slices.IndexFunc(grid.Chips, op.Supports), 0)])
	if err != nil {
		return nil, err
	}
	if grid.Calls, err = f.calls(ctx, op, device); err != nil {
		return nil, err
	}
	if f.search {
		grid.Budget = cmp.Or(f.budget, min(sweep.PointsPerSearch*grid.Searches(), sweep.MaxPoints))
	}
	return sweep.New(subject, grid, f.job.TimingOnly)
}

func (f *sweepFlags) setBudget(text string) (err error) {
	if f.budget, err = strconv.Atoi(text); err != nil || f.budget < 1 || f.budget > sweep.MaxPoints {
		return fmt.Errorf("it must be a whole number from 1 to %d", sweep.MaxPoints)
	}
	return nil
}

// grid lacks the tunings and the macros, which depend on what is swept.
func (f *sweepFlags) grid() (sweep.Grid, error) {
	g := sweep.Grid{Set: map[string][]string{}, Tune: map[string][]int{}}
	for _, name := range splitChips(f.chips) {
		c, err := chip.Open(name)
		if err != nil {
			return g, err
		}
		if !slices.ContainsFunc(g.Chips, func(other *chip.Chip) bool { return reflect.DeepEqual(c, other) }) {
			g.Chips = append(g.Chips, c)
		}
	}
	if len(g.Chips) == 0 {
		g.Chips = []*chip.Chip{chip.Default()}
	}
	var err error
	for _, key := range format.SortedKeys(f.set.values) {
		if g.Set[key], err = spellOut(splitList(f.set.values[key])); err != nil {
			return g, err
		}
	}
	if len(f.cores) > 0 {
		g.Cores, err = parseList(strings.Join(f.cores, ","), parseCores)
	}
	return g, err
}

// A sweepMeter shows a sweep's progress.
type sweepMeter struct {
	console          *terminal.Console
	began            time.Time
	total, left, ran int
}

func (m *sweepMeter) verifying(p sweep.Point) {
	m.left = 0
	m.console.ProgressNow("verifying " + p.Label())
}

func (m *sweepMeter) step() {
	if m.left == 0 { // a winner has its verdict
		return
	}
	m.ran, m.left = m.ran+1, m.left-1
	m.console.Progress(func() string {
		full, empty := terminal.Bar(1 - float64(m.left)/float64(m.total))
		wait := time.Since(m.began) / time.Duration(m.ran) * time.Duration(m.left)
		return fmt.Sprintf("%s%s %d of %d points, about %s left", full, empty, m.total-m.left, m.total, wait.Round(time.Second))
	})
}
