package search

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// Values are those to try for a tuning, in rising order: its own, or else all of a short range, or else the powers of two
// and the steps halfway between them.
func Values(t sim.Tuning) (values []int) {
	const few = 8
	switch {
	case t.Raw:
		return nil
	case len(t.Values) > 0:
		values = slices.Clone(t.Values)
	case t.Min+few > t.Max:
		for v := t.Min; v <= t.Max; v++ {
			values = append(values, v)
		}
	default:
		values = []int{t.Min}
		for power := 1; power > 0 && power <= t.Max; power *= 2 {
			values = append(values, power, power+power/2)
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(v int) bool { return v < t.Min || v > t.Max })
}

// Cores is how many the chip has of the kind that a launch takes.
func Cores(c *chip.Chip, launch *sim.Report) int {
	if launch.CubeOps > 0 {
		return sim.CubeKernel.Cores(c)
	}
	return sim.VectorKernel.Cores(c)
}

// MostCalls is where another design of a run is given up: it would hardly be faster, and would take long to tell.
func MostCalls(run *sim.Report) int64 { return 4*run.Instructions + 1<<18 }

// With returns rising values, with one more.
func With(values []int, value int) []int {
	if i, found := slices.BinarySearch(values, value); !found {
		return slices.Insert(slices.Clone(values), i, value)
	}
	return values
}

// Nearest is the index of the closest of some rising values.
func Nearest(values []int, value int) int {
	i, _ := slices.BinarySearch(values, value)
	if i == len(values) || i > 0 && value-values[i-1] < values[i]-value {
		return i - 1
	}
	return i
}
