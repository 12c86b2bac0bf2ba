package page

import (
	"errors"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// A verdict sums a run up. Its Level is "good", "warning" or "error".
type verdict struct{ Level, Text string }

func verdictOf(r *sim.Report) verdict {
	var finding *diag.Finding
	err := r.Err()
	switch {
	case r.Status != sim.StatusSuccess:
		return verdict{"error", fmt.Sprint("Refused: ", r.Status)}
	case errors.As(err, &finding):
		return verdict{"error", fmt.Sprint("Failed: ", finding.Kind)}
	case err != nil:
		return verdict{"error", "Failed: wrong values"}
	}
	values := ", values not compared"
	if len(r.Comparisons) > 0 {
		values = ", values verified"
	}
	switch {
	case len(r.Diagnostics) > 0:
		return verdict{"warning", "Passed with warnings" + values}
	case r.Call.ChecksOff:
		return verdict{"good", "Ran with checks off" + values}
	}
	return verdict{"good", "No findings" + values}
}
