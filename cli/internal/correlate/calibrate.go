package correlate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/fit"
)

const (
	// leastCalls leaves, in every fit, two calls for a figure to rest on and one to judge it by.
	leastCalls = 4
	// mostCalls bounds the time of a fit, which simulates each of them about a hundred times.
	mostCalls = 60
	folds     = 5

	// A chip becomes calibrated by so many different calls, with some on each of the cube and the vector unit, if the
	// errors of those held out are about as small as those of the vendor's operators on Atlas A2.
	calibratingCalls, callsPerUnit         = 12, 2
	calibratedMedianPercent, calibratedP90 = 10, 33
)

// FitOptions say what to fit, beside the options of the comparison.
type FitOptions struct {
	// Profile is the name by which the chip will know its profile.
	Profile string
	// Keep has keys of figures that must not move.
	Keep []string
	// Progress, if set, is called after each chip that was tried.
	Progress func(chips int)
}

// A Calibration is a chip that was fitted to a profile. It counts equal calls once, with the median of their times.
type Calibration struct {
	Chip       *chip.Chip `json:"-"`
	Calibrated bool       `json:"calibrated"`
	// Shortfalls say why the chip is not calibrated.
	Shortfalls []string `json:"shortfalls"`
	// Rejected says that the fit made the held-out calls no better, so that the chip keeps its figures.
	Rejected bool         `json:"rejected"`
	Figures  []fit.Figure `json:"figures"`
	// Before has the errors on the chip as given, and Fitted those after a fit to all the calls. HeldOut has each
	// call's after a fit to four fifths of the calls, which do not include it.
	Before  Summary      `json:"before"`
	Fitted  Summary      `json:"fitted"`
	HeldOut Summary      `json:"held_out"`
	Calls   []FittedCall `json:"calls"`
}

// A FittedCall has the times of one different call.
type FittedCall struct {
	// Lines are those of its rows.
	Lines      []int   `json:"lines"`
	MeasuredUs float64 `json:"measured_us"`
	BeforeUs   float64 `json:"before_us"`
	FittedUs   float64 `json:"fitted_us"`
	HeldOutUs  float64 `json:"held_out_us"`
}

// A specimen is a different call with its rows.
type specimen struct {
	*prediction
	lines    []int
	medianUs float64
}

// Calibrate fits the timing of the chip of a comparison to its rows.
func (r *Result) Calibrate(ctx context.Context, o FitOptions) (*Calibration, error) {
	specimens := spread(r.specimens(), mostCalls)
	if len(specimens) < leastCalls {
		return nil, fmt.Errorf("a fit needs at least %d different calls, and the profile has %d that can be compared",
			leastCalls, len(specimens))
	}
	fitter, err := fit.New(r.problem(ctx, specimens, o))
	if err != nil {
		return nil, err
	}
	solved, err := fitter.Solve()
	if err != nil {
		return nil, err
	}
	heldOut, err := fitter.HeldOut()
	if err != nil {
		return nil, err
	}
	c := &Calibration{
		Figures: solved.Figures,
		Before:  errorsOf(specimens, solved.Before),
		Fitted:  errorsOf(specimens, solved.After),
		HeldOut: errorsOf(specimens, heldOut),
	}
	for i, s := range specimens {
		c.Calls = append(c.Calls, FittedCall{s.lines, s.medianUs, solved.Before[i], solved.After[i], heldOut[i]})
	}
	slices.SortFunc(c.Calls, func(a, b FittedCall) int { return a.Lines[0] - b.Lines[0] })

	fitted, moved, expected := solved.Chip, c.moved(), c.HeldOut
	if c.Rejected = len(moved) > 0 && misfit(specimens, heldOut) >= misfit(specimens, solved.Before); c.Rejected {
		fitted, moved, expected = r.on, nil, c.Before
	}
	c.Shortfalls = r.shortfalls(specimens, expected)
	c.Calibrated = len(c.Shortfalls) == 0
	c.Chip = fitted.WithFit(chip.Fit{
		Profile: o.Profile, Calls: len(specimens), Moved: strings.Join(moved, " "), Calibrates: c.Calibrated,
		HeldOutPercent: math.Round(10*expected.MedianPercent) / 10,
	})
	return c, nil
}

// specimens are sorted by operator and time, so that dealing them out gives each fold some of every kind.
func (r *Result) specimens() (specimens []specimen) {
	rows := map[*prediction][]Row{}
	for _, row := range r.Rows {
		rows[row.prediction] = append(rows[row.prediction], row)
	}
	for p, equal := range rows {
		s, times := specimen{prediction: p}, []float64(nil)
		for _, row := range equal {
			s.lines, times = append(s.lines, row.Line), append(times, row.MeasuredUs)
		}
		slices.Sort(times)
		s.medianUs = quantile(times, 0.5)
		specimens = append(specimens, s)
	}
	slices.SortFunc(specimens, func(a, b specimen) int {
		return cmp.Or(cmp.Compare(a.op.Name, b.op.Name), cmp.Compare(a.us, b.us), cmp.Compare(a.key(), b.key()))
	})
	return specimens
}

// spread keeps at most so many specimens, with equal shares for the operators that have enough, evenly over their times.
func spread(specimens []specimen, most int) (kept []specimen) {
	var groups [][]specimen
	for i, s := range specimens {
		if i == 0 || s.op != specimens[i-1].op {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], s)
	}
	slices.SortStableFunc(groups, func(a, b []specimen) int { return len(a) - len(b) })
	for g, group := range groups {
		share := min(len(group), (most-len(kept))/(len(groups)-g))
		for i := range share {
			kept = append(kept, group[(2*i+1)*len(group)/(2*share)])
		}
	}
	return kept
}

func (r *Result) problem(ctx context.Context, specimens []specimen, o FitOptions) fit.Problem {
	p := fit.Problem{
		Chip:      r.on,
		Keys:      slices.DeleteFunc(fit.Keys(r.on), func(key string) bool { return slices.Contains(o.Keep, key) }),
		Witnesses: 2,
	}
	for i, s := range specimens {
		p.Rows = append(p.Rows, fit.Row{Measured: s.medianUs, Group: strconv.Itoa(i % folds)})
	}
	chips := 0
	p.Predict = func(c *chip.Chip) ([]float64, error) {
		times, errs := make([]float64, len(specimens)), make([]error, len(specimens))
		stopped := inParallel(ctx, len(specimens), func(i int) {
			s := specimens[i]
			if report, err := s.simulate(ctx, c, s.readings[0]); err != nil {
				errs[i] = fmt.Errorf("line %d: %w", s.lines[0], err)
			} else {
				times[i] = report.DurationUs
			}
		})
		if chips++; o.Progress != nil {
			o.Progress(chips)
		}
		return times, cmp.Or(stopped, cmp.Or(errs...))
	}
	return p
}

func (c *Calibration) moved() (keys []string) {
	for _, f := range c.Figures {
		if f.Verdict == fit.Moved {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

func errorsOf(specimens []specimen, times []float64) Summary {
	rows := make([]Row, len(specimens))
	for i, s := range specimens {
		rows[i] = Row{MeasuredUs: s.medianUs, PredictedUs: times[i], ErrorPercent: 100 * (times[i]/s.medianUs - 1)}
	}
	return summarise("", rows)
}

// misfit counts too fast and too slow alike, which percentages do not.
func misfit(specimens []specimen, times []float64) (sum float64) {
	for i, s := range specimens {
		sum += math.Abs(math.Log(times[i] / s.medianUs))
	}
	return sum
}

func (r *Result) shortfalls(specimens []specimen, errors Summary) []string {
	onCube := 0
	for _, s := range specimens {
		if s.usesCube {
			onCube++
		}
	}
	list := []string{}
	unless := func(good bool, format string, args ...any) {
		if !good {
			list = append(list, fmt.Sprintf(format, args...))
		}
	}
	unless(len(r.Warnings) == 0, "the profile contradicts the chip")
	if !r.on.Calibrated {
		unless(len(specimens) >= calibratingCalls, "it takes %d different calls, and there are %d", calibratingCalls, len(specimens))
		unless(onCube >= callsPerUnit, "it takes %d different calls that use the cube", callsPerUnit)
		unless(len(specimens)-onCube >= callsPerUnit, "it takes %d different calls that do not use the cube", callsPerUnit)
	}
	unless(errors.MedianPercent <= calibratedMedianPercent, "the median error is over %d%%", calibratedMedianPercent)
	unless(errors.P90Percent <= calibratedP90, "the 90th percentile is over %d%%", calibratedP90)
	return list
}
