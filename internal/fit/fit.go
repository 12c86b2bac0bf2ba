// Package fit finds the figures of a chip that best explain measured times.
//
// A row's error is the logarithm of predicted over measured. Small errors count by their square and large ones by
// their size, so a stray row pulls little. A figure moves only if the rows determine it, and if it explains more than
// a free number would by chance; one that is merely assumed moves more readily. All others keep their values exactly.
//
// Simulations are what a fit costs. So each figure is probed once, which tells how much of each row's time it
// accounts for, and the search runs on that sketch. Only its proposals are simulated, and the figures are probed
// again only after a long move. The same problem always gives the same result.
package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
)

// A Row is a measured time, in any unit.
type Row struct {
	Measured float64
	// Group names the rows that are held out together.
	Group string
}

// A Problem is what to fit, and to what.
type Problem struct {
	// Chip has the values to start from.
	Chip *chip.Chip
	// Keys are the figures that may move. Each must be a number above 0.
	Keys []string
	Rows []Row
	// Predict gives a time for each row. It is called from one goroutine, and once for each different chip.
	Predict func(*chip.Chip) ([]float64, error)

	// Noise is the relative error that a row may have by chance; 0 means 0.03. A larger one moves fewer figures, and
	// heeds the worst rows more.
	Noise float64
	// Witnesses is the least number of rows that a figure may rest on; 0 means 1.
	Witnesses int
	// Surveys limits how often a fit probes the figures; 0 means 3. With 1, which suits a start that is nearly right,
	// each held-out group costs only a few predictions.
	Surveys int
	// MoveAll moves every figure that a row depends on, determined or not. It suits a start that is only a guess.
	MoveAll bool
}

// A Verdict says what the rows tell of a figure.
type Verdict string

const (
	Moved     Verdict = "moved"
	Confirmed Verdict = "confirmed" // the rows determine it, and no other value is clearly better
	Tied      Verdict = "tied"      // the rows cannot tell it from other figures
	Weak      Verdict = "weak"      // the rows depend on it too little, or too few of them do
	Unfelt    Verdict = "unfelt"    // no row depends on it
)

// A Figure is the outcome for one key.
type Figure struct {
	Key     string  `json:"key"`
	Verdict Verdict `json:"verdict"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
	// Uncertainty is the relative standard error of a figure that is moved or confirmed, if the others are right.
	Uncertainty float64 `json:"uncertainty,omitempty"`
	// TiedTo is the figure whose effect is most like that of a tied one.
	TiedTo string `json:"tied_to,omitempty"`
}

// A Result is a fit to all the rows.
type Result struct {
	// Chip has the moved figures, to three significant digits.
	Chip *chip.Chip
	// Figures has one for each key, in their order.
	Figures []Figure
	// Before and After have each row's simulated time, on the problem's chip and on the result's.
	Before, After []float64
}

// Keys lists the figures that are open to a fit: the chip's timing parameters, less those that the vendor documents,
// that the user has set, or that are 0.
func Keys(c *chip.Chip) []string {
	timing := map[string]bool{}
	for field := range reflect.TypeFor[chip.Timing]().Fields() {
		timing[field.Tag.Get("key")] = true
	}
	var keys []string
	for _, f := range c.Figures() {
		if x, _ := f.Value.(float64); x > 0 && timing[f.Key] && f.Basis != chip.Documented && f.Basis != chip.SetByUser {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// A Fitter solves a problem, and keeps its predictions for all the fits that it makes.
type Fitter struct {
	problem Problem
	knobs   []knob
	known   map[string][]float64
}

// New checks the problem. It predicts nothing yet.
func New(p Problem) (*Fitter, error) {
	p.Noise, p.Witnesses, p.Surveys = cmp.Or(p.Noise, 0.03), cmp.Or(p.Witnesses, 1), cmp.Or(p.Surveys, 3)
	if len(p.Rows) == 0 {
		return nil, errors.New("there is no row to fit to")
	}
	for i, row := range p.Rows {
		if !isTime(row.Measured) {
			return nil, fmt.Errorf("row %d has the measured time %v", i, row.Measured)
		}
	}
	knobs, err := knobsOf(p.Chip, p.Keys, p.MoveAll)
	return &Fitter{p, knobs, map[string][]float64{}}, err
}

func isTime(x float64) bool { return x > 0 && !math.IsInf(x, 0) }

// Solve fits the figures to all the rows.
func (f *Fitter) Solve() (*Result, error) {
	s := f.newSearch(func(Row) bool { return true })
	if err := s.run(); err != nil {
		return nil, err
	}
	c, err := f.chipAt(s.best.at)
	if err != nil {
		return nil, err
	}
	return &Result{Chip: c, Figures: s.figures(), Before: s.before, After: s.best.times}, nil
}

// HeldOut gives each row's simulated time on a chip that was fitted without the row's group. Each of these fits starts
// from the problem's chip and chooses its own figures, so nothing of the group's measurements reaches it.
func (f *Fitter) HeldOut() ([]float64, error) {
	times := make([]float64, len(f.problem.Rows))
	for first, held := range f.problem.Rows {
		if times[first] != 0 {
			continue
		}
		s := f.newSearch(func(row Row) bool { return row.Group != held.Group })
		if len(s.rows) == 0 {
			return nil, errors.New("all rows are of one group, so none can be held out")
		}
		if err := s.run(); err != nil {
			return nil, err
		}
		for i, row := range f.problem.Rows {
			if row.Group == held.Group {
				times[i] = s.best.times[i]
			}
		}
	}
	return times, nil
}

// predict gives the rows' times at a point.
func (f *Fitter) predict(at point) ([]float64, error) {
	key := fmt.Sprint(f.settings(at))
	if times, ok := f.known[key]; ok {
		return times, nil
	}
	c, err := f.chipAt(at)
	if err != nil {
		return nil, err
	}
	times, err := f.problem.Predict(c)
	if err != nil {
		return nil, err
	}
	if len(times) != len(f.problem.Rows) {
		return nil, fmt.Errorf("%d times were predicted for %d rows", len(times), len(f.problem.Rows))
	}
	if i := slices.IndexFunc(times, func(t float64) bool { return !isTime(t) }); i >= 0 {
		return nil, fmt.Errorf("row %d has the predicted time %v with %v", i, times[i], f.settings(at))
	}
	f.known[key] = slices.Clone(times)
	return f.known[key], nil
}
