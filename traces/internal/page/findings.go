package page

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
)

// A findingJSON is a finding with its places on the page; viewer/types.js describes the fields.
type findingJSON struct {
	diag.Finding
	Lines   []int  `json:"lines"`
	Slices  []int  `json:"slices"`
	Race    bool   `json:"race"`
	Launch  int    `json:"launch"`
	LeftOut string `json:"leftOut"`
}

func newFindingJSON(f *diag.Finding, launches []laidOut, source *sourceJSON) findingJSON {
	found := findingJSON{Finding: *f, Lines: []int{source.lineOf(f.Site)}, Slices: []int{}, Race: isRace(f)}
	for _, related := range f.Related {
		found.Lines = append(found.Lines, source.lineOf(related.Site))
	}
	found.Launch = slices.IndexFunc(launches, func(l laidOut) bool {
		return slices.ContainsFunc(l.Report.Diagnostics, func(own diag.Finding) bool { return isCopy(f, &own) })
	})
	if found.Launch < 0 { // it is the host code's
		return found
	}
	l := launches[found.Launch]
	for _, b := range l.barsOf(f) {
		found.Slices = append(found.Slices, b.place)
	}
	switch {
	case len(found.Slices) > 0 || len(f.Parties) == 0:
	case l.Timeline == nil && len(launches) > 1:
		found.LeftOut = fmt.Sprintf("The timeline lacks this launch: --launch %d records it.", found.Launch+1)
	case l.Timeline != nil && l.Timeline.Omitted != "":
		found.LeftOut = "The timeline lacks this part of the run: try --trace-cores " + coresOf(f) + "."
	}
	return found
}

// isCopy tells apart the findings of two launches of one kernel, which may read the same.
func isCopy(f, of *diag.Finding) bool {
	if len(f.Parties) > 0 && len(of.Parties) > 0 {
		return &f.Parties[0] == &of.Parties[0]
	}
	return f.Error() == of.Error()
}

func coresOf(f *diag.Finding) string {
	if cores := f.Parties[0].Core; !isRace(f) || f.Parties[1].Core == cores {
		return cores
	}
	return f.Parties[0].Core + "," + f.Parties[1].Core
}
