package launches

import (
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/sim"
)

// Sum gives one report for all the launches of a program, of which there must be some.
func Sum(o *cxx.Outcome, name string) *sim.Report {
	sum := *o.Launches[0]
	sum.Op, sum.Result = name, sim.Sum(o.Launches)
	if sum.Diagnostics = append(sum.Diagnostics, Findings(o)...); len(o.Launches) > 1 {
		sum.Tiling = nil
	}
	return Alone(&cxx.Outcome{ExitCode: o.ExitCode}, &sum)
}
