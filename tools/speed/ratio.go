package main

import "fmt"

const mib = 1 << 20

// A ratio is one row of the table.
type ratio struct {
	what   string
	of, to float64
	unit   unit
	target target
}

// A unit is the format of a ratio's two sides.
type unit string

const (
	seconds   unit = "%.3f s"
	mebibytes unit = "%.0f MiB"
)

type target struct {
	bound   float64
	isFloor bool
}

func atMost(bound float64) target  { return target{bound, false} }
func atLeast(bound float64) target { return target{bound, true} }

func times(what string, of, to sample, t target) ratio {
	return ratio{what, of.seconds, to.seconds, seconds, t}
}

func memories(what string, of, to sample, t target) ratio {
	return ratio{what, of.peakMiB, to.peakMiB, mebibytes, t}
}

func (r ratio) known() bool { return r.of > 0 && r.to > 0 }

func (r ratio) met() bool {
	if r.target.isFloor {
		return r.of/r.to >= r.target.bound
	}
	return r.of/r.to <= r.target.bound
}

func (r ratio) cells() string {
	side, verdict := "most", "**no**"
	if r.target.isFloor {
		side = "least"
	}
	goal := fmt.Sprintf("at %s %g", side, r.target.bound)
	if !r.known() {
		return fmt.Sprintf("%s | | | not on this host | %s |", r.what, goal)
	}
	if r.met() {
		verdict = "yes"
	}
	format := "%s | " + string(r.unit) + " | " + string(r.unit) + " | %.2f | %s | %s"
	return fmt.Sprintf(format, r.what, r.of, r.to, r.of/r.to, goal, verdict)
}
