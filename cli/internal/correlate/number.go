package correlate

import (
	"regexp"
	"strconv"
	"strings"
)

// A notation is how one file writes numbers. It matters for such as 1,892 and 48.680, which read in two ways.
type notation struct {
	// points and commas say that some number can only be read with that decimal mark.
	points, commas bool
	// usual is the decimal mark that goes with the file's separator.
	usual string
}

func notationOf(records []record, separator rune) notation {
	n := notation{usual: "."}
	if separator == ';' {
		n.usual = ","
	}
	for i := range records {
		for _, cell := range records[i].cells[colDuration:] {
			_, point := withDecimalPoint(cell)
			_, comma := withDecimalComma(cell)
			n.points = n.points || point && !comma
			n.commas = n.commas || comma && !point
		}
	}
	return n
}

// read gives a cell's number, or says why it cannot.
func (n notation) read(c column, cell string) (float64, *Skip) {
	byPoint, point := withDecimalPoint(cell)
	byComma, comma := withDecimalComma(cell)
	if point && comma && byPoint != byComma {
		point, comma = n.points, n.commas
		if !point && !comma && strings.Contains(cell, n.usual) {
			return min(byPoint, byComma), nil
		}
		if point == comma {
			return 0, skip(ambiguous, "%s %q may be %g or %g; save with one decimal mark and no thousands separators",
				headings[c][0], cell, min(byPoint, byComma), max(byPoint, byComma))
		}
	}
	switch {
	case point:
		return byPoint, nil
	case comma:
		return byComma, nil
	}
	return 0, skip(unreadable, "%s %q is not a number", headings[c][0], cell)
}

var (
	pointNumber = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([,'’ ]\d{3})+)(\.\d*)?([eE][-+]?\d+)?$`)
	ungrouped   = strings.NewReplacer(",", "", "'", "", "’", "", " ", "")
	swapMarks   = strings.NewReplacer(",", ".", ".", ",")
)

func withDecimalPoint(cell string) (float64, bool) {
	if !pointNumber.MatchString(cell) {
		return 0, false
	}
	value, err := strconv.ParseFloat(ungrouped.Replace(cell), 64)
	return value, err == nil
}

func withDecimalComma(cell string) (float64, bool) { return withDecimalPoint(swapMarks.Replace(cell)) }
