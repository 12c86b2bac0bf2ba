package page

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// Content is what a page shows. Only Command may be left out.
type Content struct {
	Headline verdict.Headline
	// Whole has the findings, checks and notes of all the launches. If there is one, it may be that one's report.
	Whole *sim.Report
	// Launches are in order, and the page opens on the one with the index Shown.
	Launches []Launch
	Shown    int
	// Command is the command line that repeats the run.
	Command string
	// ReadSource gives the text of a file on a kernel's stack.
	ReadSource func(file string) ([]byte, error)
}

// A Launch needs its Report. Without another field, the page lacks that part.
type Launch struct {
	Report *sim.Report
	// Chip gives the roofline, and Limits the bounds in the map of UB.
	Chip     *chip.Chip
	Limits   []sim.Limit
	Timeline *record.Timeline
	Profile  *record.Profile
	// Causes, Advice and Path are those of the critical path.
	Causes []Cause
	Advice []Advice
	Path   []critical.Step
}

// A Cause is one reason for time on the critical path.
type Cause struct {
	Name   string
	Cycles int64
	Shares []Share
}

// A Share is the part of a cause that falls to one line, or to none if Site is nil.
type Share struct {
	Site   *diag.Site
	Cycles int64
}

// Advice is a change to try, at a line if Site is not nil.
type Advice struct {
	// Saving is the gain in words. Flags apply the change, if any can.
	Saving, Text string
	Flags        []string
	Site         *diag.Site
}
