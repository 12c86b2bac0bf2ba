// Speed measures how fast the simulator is, as ratios: against two peers, and against itself on more work.
//
// It builds the programs afresh and runs them with their checks on. The two sides of a ratio run in turn, several
// times, and each keeps its best. The result is a Markdown table. Rows whose peer is not given are left out.
//
//	go run ./tools/speed -perfsim 'DIR/{}' -torch 'python bench.py {}'
//	go run ./tools/speed -only 'swiglu|sweep' -best 5
//
// The exit status is 1 if a program fails or a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"slices"
)

const module = "github.com/aicoresim/aicoresim"

func main() {
	var s setup
	flag.StringVar(&s.perfSim, "perfsim", "", "the `COMMAND` that runs a ladder step in Perf-Sim; "+
		"{} is flag-add-1, flag-add-2, queue-add-1 or queue-add-2")
	flag.StringVar(&s.torch, "torch", "", "the `COMMAND` that times an operator in PyTorch, and prints the seconds last; "+
		"{} is swiglu, masked-softmax or grouped-matmul-add")
	only := new(regexp.Regexp)
	flag.TextVar(only, "only", regexp.MustCompile(""), "measure only the work whose name matches `REGEXP`")
	rounds := flag.Int("best", 3, "keep the best of `N` runs")
	launch := flag.String("launch", "", "only print the seconds of one `OPERATOR`'s launch, as the peer's command does")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var err error
	switch {
	case flag.NArg() > 0 || *rounds < 1:
		err = errors.New("it takes only flags, and -best must be 1 or more")
	case *launch != "":
		err = printLaunchTime(ctx, os.Stdout, *launch)
	default:
		err = s.run(ctx, only, *rounds)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

// A setup says where the programs are.
type setup struct {
	perfSim, torch string
	// self is this program, and dir holds ours and their files.
	self, dir string
}

func (s setup) run(ctx context.Context, only *regexp.Regexp, rounds int) (err error) {
	s.self, err = os.Executable()
	if err != nil {
		return err
	}
	s.dir, err = os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.dir)) }()

	chosen := slices.DeleteFunc(s.benchmarks(), func(b benchmark) bool { return !only.MatchString(b.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no work matches %q; work beside a peer needs -perfsim or -torch", only)
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", s.dir, module+"/cmd/aicoresim", module+"/examples/ladders")
	build.Stderr = os.Stderr
	if err := errors.Join(build.Run(), s.writeProfiles()); err != nil {
		return fmt.Errorf("building the programs: %w", err)
	}
	return tabulate(ctx, os.Stdout, chosen, rounds)
}

// tabulate prints each row as soon as it is measured, and goes on past a failure.
func tabulate(ctx context.Context, w io.Writer, benchmarks []benchmark, rounds int) error {
	fmt.Fprintln(w, "| Work | Ratio | Of | To | Measured | Target | Met |\n|---|---|--:|--:|--:|---|---|")
	var failures []error
	for _, b := range benchmarks {
		best, err := bestOf(ctx, rounds, b.commands)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", b.name, err))
			continue
		}
		for _, r := range b.ratios(best) {
			fmt.Fprintf(w, "| %s | %s |\n", b.name, r.cells())
			if r.known() && !r.met() {
				failures = append(failures, fmt.Errorf("%s: %s misses its target", b.name, r.what))
			}
		}
	}
	return errors.Join(failures...)
}
