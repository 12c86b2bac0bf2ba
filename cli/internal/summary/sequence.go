package summary

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
)

// calls gives the time of a sequence, and a row for each of its calls. detail, if it is one of them, gets its gauges.
func (s summary) calls(detail *sim.Report) {
	if s.Completed {
		s.time()
	}
	table := terminal.Table{Indent: "  ", Right: []int{0, 3, 4, 5, 6, 7}}
	table.Heading(s.Palette, "#", "call", "operator", "time", "share", "roofline", "L2 hits", "DRAM", "")
	for i, r := range s.Launches {
		row := []string{fmt.Sprint(i + 1), r.Step, r.Op}
		if t := r.Traffic; r.Completed && r.Blocks > 0 {
			row = append(row, format.Microseconds(r.DurationUs), format.Percent(r.DurationUs/s.DurationUs), format.Microseconds(r.RooflineUs),
				format.Percent(float64(t.L2HitBytes)/float64(max(t.ReadBytes, 1))), format.ByteSize(t.DRAMBytes), verdict.Limit(r))
		} else if !r.Completed {
			row = append(row, s.Bad("stopped"))
		}
		table.Add(row...)
	}
	fmt.Fprintln(s.out)
	table.Write(s.out)
	if i := slices.Index(s.Launches, detail); i >= 0 && detail.Blocks > 0 {
		one := s.nth(i, s.Launches)
		fmt.Fprintln(s.out)
		one.field("call", fmt.Sprintf("%d of %d: %s", i+1, len(s.Launches), detail.Step))
		one.tiling()
		one.figures()
	}
}

// nth is the summary of one of some launches that share L2.
func (s summary) nth(i int, launches []*sim.Report) summary {
	r := *launches[i]
	if i > 0 && r.Call.L2 == "cold" {
		r.Call.L2 = "as earlier launches left it"
	} else if s.Call.L2 == "warm" {
		r.Call.L2 = "warm"
	}
	s.Report = &r
	return s
}
