package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/aicoresim/aicoresim/internal/plot"
)

func newTable(w io.Writer, heads ...string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(heads, "\t"))
	return table
}

func printComparisons(w io.Writer, all []comparison) error {
	return errors.Join(printTimes(w, all), printSummary(w, all))
}

// printTimes prints each time that was published, with the model's before it.
func printTimes(w io.Writer, all []comparison) error {
	fmt.Fprintln(w, "Predicted/measured, in microseconds. The banks ladder is in cycles per call, and sum shows only an order.")
	table := newTable(w, "", "error", "task", "core", "vector", "cube", "scalar", "MTE1", "MTE2", "MTE3", "Fixpipe", "vector's scalar")
	for _, c := range all {
		fmt.Fprintf(table, "%s %s\t", c.name, c.what)
		if !c.orderOnly {
			fmt.Fprintf(table, "%+.1f%%", errorPercent(c.predicted.task, c.measured.task))
		}
		predicted := c.predicted.columns()
		for i, measured := range c.measured.columns() {
			if fmt.Fprint(table, "\t"); *measured > 0 {
				fmt.Fprintf(table, "%s/%s", short(*predicted[i]), short(*measured))
			}
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

// short keeps three digits, and all of a whole number's.
func short(v float64) string {
	if v >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

func where(all []comparison, keep func(comparison) bool) []comparison {
	return slices.DeleteFunc(slices.Clone(all), func(c comparison) bool { return !keep(c) })
}

func printSummary(w io.Writer, all []comparison) error {
	table := newTable(w, "\nError of", "count", "median", "mean", "90th percentile", "worst")
	line := func(name string, s spread) {
		if len(s) > 0 {
			fmt.Fprintf(table, "%s\t%d\t%.1f%%\t%.1f%%\t%.1f%%\t%.1f%%\n", name, len(s), s.median(), s.mean(), s.p90(), s.worst())
		}
	}
	var groups []string
	for _, c := range all {
		if !slices.Contains(groups, c.group) {
			groups = append(groups, c.group)
			line(c.group, errorsOf(where(all, func(other comparison) bool { return other.group == c.group }), taskTime))
		}
	}
	operators := where(all, func(c comparison) bool { return c.calibrated && c.race == "" })
	line("all A2 and A3 operators", errorsOf(operators, taskTime))
	line("their vector and cube busy time", errorsOf(operators, vecTime, cubeTime))
	for _, p := range pipes {
		line(p.name+" busy time, steps not bound by DRAM", errorsOf(where(all, func(c comparison) bool { return c.race != "" && !c.dramBound }), p.of))
	}

	if pairs, wrong := checkOrder(all); pairs > 0 {
		fmt.Fprintf(table, "\n%d of %d pairs of steps more than 3%% apart come in the chip's order\n", pairs-len(wrong), pairs)
		for _, pair := range wrong {
			fmt.Fprintln(table, pair)
		}
	}
	return table.Flush()
}

func drawPlot(w io.Writer, all []comparison) error {
	const longestUs = 100_000 // the few beyond it would squeeze the others, and so hide their errors
	var points []plot.Point
	for _, c := range all {
		if c.calibrated && !c.orderOnly && !c.perCall && c.measured.task < longestUs {
			points = append(points, plot.Point{Measured: c.measured.task, Predicted: c.predicted.task, Series: c.group, Label: c.name})
		}
	}
	return plot.Scatter(w, "Task time on Atlas A2 and A3", points)
}
