package traces

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
	"github.com/aicoresim/aicoresim/traces/internal/sites"
)

// causesOf merges the stacks of each line, and rounds to whole cycles. What the path does not cover is the time before
// its first instruction, which is the launch's.
func causesOf(times critical.Split, cycles int64) []Cause {
	headings := slices.SortedFunc(maps.Keys(times), func(a, b critical.Heading) int {
		return cmp.Or(cmp.Compare(a.Cause, b.Cause), sites.CompareLines(a.Site, b.Site))
	})
	causes := []Cause{}
	var exact pipeline.Time
	var booked int64
	book := func(h critical.Heading, upTo int64) {
		if upTo <= booked {
			return
		}
		if n := len(causes); n == 0 || causes[n-1].Name != h.Cause.String() {
			causes = append(causes, Cause{Name: h.Cause.String()})
		}
		causes[len(causes)-1].add(h.Site, upTo-booked)
		booked = upTo
	}
	for i, h := range headings {
		exact += times[h]
		if i+1 == len(headings) || headings[i+1].Cause != h.Cause || sites.CompareLines(headings[i+1].Site, h.Site) != 0 {
			book(h, min(int64(math.Round(exact.Cycles())), cycles))
		}
	}
	book(critical.Heading{Cause: critical.Launch}, cycles)

	for _, c := range causes {
		slices.SortStableFunc(c.Lines, func(a, b Line) int { return cmp.Compare(b.Cycles, a.Cycles) })
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return causes
}

func (c *Cause) add(site *diag.Site, cycles int64) {
	if site != nil {
		site = &diag.Site{Frame: diag.Frame{File: site.File, Line: site.Line}} // it stands for all stacks of its line
	}
	c.Cycles, c.Lines = c.Cycles+cycles, append(c.Lines, Line{At: site.String(), Site: site, Cycles: cycles})
}
