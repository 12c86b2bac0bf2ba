// Ladders compares the timing model with real chips.
//
// A ladder is one computation built several ways, each of which the vendor has timed. The kernels here follow the
// vendor's descriptions, so they are also a course in optimisation: read add.go first. The built-in operators are
// compared with the published times of the vendor's in kernels.csv. docs/accuracy.md has the results and the sources.
//
//	go run ./examples/ladders flag-add-3 flag-add-4 read   # two steps and a ladder
//	go run ./examples/ladders rmsnorm                      # an operator's rows; "operators" gives all
//	go run ./examples/ladders -set dram_budget_gbps=1040 queue-add
//	go run ./examples/ladders -fit                         # each ladder, left out of a fit to the others
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
)

func main() {
	o := options{figures: map[string]string{}}
	flag.Func("set", "change a figure of every chip, as `KEY=VALUE`", func(arg string) error {
		key, value, _ := strings.Cut(arg, "=")
		o.figures[key] = value
		return nil
	})
	flag.BoolVar(&o.checks, "checks", false, "also check the kernels for faults, which changes no time")
	flag.BoolVar(&o.fit, "fit", false, "fit figures to the ladders, and time each ladder on those fitted without it")
	flag.StringVar(&o.plotFile, "plot", "", "draw predicted against measured into `FILE`, as SVG")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: ladders [flags] [STEP | LADDER | OPERATOR | operators]...\nWith no name, all run.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := report(context.Background(), os.Stdout, flag.Args(), o); err != nil {
		fmt.Fprintln(os.Stderr, "ladders:", err)
		os.Exit(1)
	}
}

func report(ctx context.Context, w io.Writer, names []string, o options) error {
	subjects, err := choose(names)
	if err != nil {
		return err
	}
	if o.fit {
		var steps []step
		for _, s := range subjects {
			if s, ok := s.(step); ok && !s.orderOnly {
				steps = append(steps, s)
			}
		}
		if len(laddersOf(steps)) < 2 {
			return errors.New("-fit needs two ladders with times, so that one can be left out")
		}
		return printFit(ctx, w, steps, o)
	}
	all, err := compareAll(ctx, subjects, o)
	if err != nil {
		return err
	}
	if err := printComparisons(w, all); err != nil || o.plotFile == "" {
		return err
	}
	var svg bytes.Buffer
	if err := drawPlot(&svg, all); err != nil {
		return err
	}
	return os.WriteFile(o.plotFile, svg.Bytes(), 0o666)
}

// A subject is a step or a row.
type subject interface {
	compare(context.Context, options) (comparison, error)
}

func choose(names []string) (subjects []subject, err error) {
	rows, err := allRows()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = append(ladderNames(), "operators")
	}
	for _, name := range names {
		before := len(subjects)
		for _, s := range findSteps(name) {
			subjects = append(subjects, s)
		}
		for _, r := range rows {
			if name == r.op || name == "operators" {
				subjects = append(subjects, r)
			}
		}
		if len(subjects) == before {
			return nil, fmt.Errorf("%q is no step (flag-add-3), ladder (%s) or measured operator (add)",
				name, strings.Join(ladderNames(), ", "))
		}
	}
	return subjects, nil
}

// compareAll uses every core of the host, and returns the first error.
func compareAll[S subject](ctx context.Context, subjects []S, o options) ([]comparison, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	all, room := make([]comparison, len(subjects)), make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, s := range subjects {
		room <- struct{}{}
		running.Go(func() {
			var err error
			if all[i], err = s.compare(ctx, o); err != nil {
				cancel(err)
			}
			<-room
		})
	}
	running.Wait()
	return all, context.Cause(ctx)
}
