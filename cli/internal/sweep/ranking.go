package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/format"
)

// This file has the words of one call's ranking, which the terminal and the page share.

// Tally counts the points by how they ended.
func Tally(points []Point) string {
	text := format.Counted(len(points), "point")
	if s := points[0].Shard; s.Count > 0 {
		text += " of shard " + s.String()
	}
	text += fmt.Sprintf(": %s passed, %s failed", format.Grouped(len(Passed(points))), format.Grouped(len(Failed(points))))
	if notRun := NotRun(points); len(notRun) > 0 {
		text += fmt.Sprintf(", %s not run", format.Grouped(len(notRun)))
	}
	return text
}

// Columns names the axes that a table of some points needs. It leaves out those that the heading has. A search has many,
// so it also leaves out those on which the points agree.
func Columns(points []Point) (names []string) {
	for _, p := range points {
		for _, c := range p.Choices {
			differs := func(other Point) bool { return other.Choice(c.Name) != c.Value }
			if !slices.Contains(names, c.Name) && !c.IsOfCall() && (p.Search == 0 || len(points) == 1 || slices.ContainsFunc(points, differs)) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// Marks are the words at the end of a ranked point's row. incomplete says that some points were not run.
func (p Point) Marks(incomplete bool) (marks []string) {
	for _, mark := range []struct {
		word    string
		applies bool
	}{
		{"best", p.Rank == 1 && !incomplete},
		{"best so far", p.Rank == 1 && incomplete},
		{"tie", p.Rank > 1 && p.Tie},
		{"front", p.Front},
		{"default", p.Default},
		{"unverified", p.Rank == 1 && !p.Verified},
		{"uncalibrated", !p.Calibrated},
	} {
		if mark.applies {
			marks = append(marks, mark.word)
		}
	}
	return marks
}

// Busiest gives the busiest pipe and its use, such as "mte2 83%".
func (p Point) Busiest() string { return p.Bound + " " + format.Percent(p.Pipes[p.Bound].Ratio) }

// A BestDesign is what one search found: a sentence, and the flags that it ends with, for a shell.
type BestDesign struct{ Text, Flags string }

// BestDesigns has one for each search among the ranked points.
func BestDesigns(passed []Point) (designs []BestDesign) {
	var shown []int
	for _, best := range passed {
		if best.Search == 0 || slices.Contains(shown, best.Search) {
			continue
		}
		shown = append(shown, best.Search)
		text := "The best design"
		if slices.ContainsFunc(passed, func(p Point) bool { return p.Search != best.Search }) {
			text += " on " + strings.Join(append([]string{best.Chip}, format.Assignments(best.Call.Set)...), ", ")
		}
		text += " takes " + format.Microseconds(best.DurationUs)
		switch i := slices.IndexFunc(passed, func(p Point) bool { return p.Default && p.Search == best.Search }); {
		case i >= 0 && passed[i].DurationUs < 1.001*best.DurationUs:
			text += ", as the default does"
		case i >= 0:
			text += fmt.Sprintf(", %s less than the default", format.Share(1-best.DurationUs/passed[i].DurationUs))
		}
		if flags := best.DesignFlags(); len(flags) > 0 {
			designs = append(designs, BestDesign{text + ". Its flags:", format.ShellJoin(flags)})
		} else {
			designs = append(designs, BestDesign{Text: text + ", and needs no flags."})
		}
	}
	return designs
}
