package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
)

// A knob is a figure that may move.
type knob struct {
	key   string
	start float64
	// doubt is how far the figure is expected to be from its start, as a logarithm.
	doubt float64
	// whole is set for a count, and rate for a figure that makes the chip slower as it falls.
	whole, rate bool
}

// A point has, for each knob, the logarithm of its value over its start.
type point []float64

func knobsOf(c *chip.Chip, keys []string, guessed bool) ([]knob, error) {
	figures := c.Figures()
	var knobs []knob
	for n, key := range keys {
		i := slices.IndexFunc(figures, func(f chip.Figure) bool { return f.Key == key })
		if i < 0 {
			return nil, fmt.Errorf("%s has no figure %q", c.Name, key)
		}
		if slices.Contains(keys[:n], key) {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		k := knob{key: key, doubt: 0.5, rate: strings.Contains(figures[i].Unit, "/")}
		if guessed || figures[i].Basis == chip.Assumed {
			k.doubt = 1.5
		}
		switch value := figures[i].Value.(type) {
		case float64:
			k.start = value
		case int:
			k.start, k.whole = float64(value), true
		}
		if k.start <= 0 {
			return nil, fmt.Errorf("%s is %v, and only a number above 0 can be fitted", key, figures[i].Value)
		}
		knobs = append(knobs, k)
	}
	return knobs, nil
}

// value is rounded as a person would write it, which also hides the last bits in which hosts differ.
func (k knob) value(x float64) float64 {
	if x == 0 {
		return k.start
	}
	value := k.start * math.Exp(x)
	if k.whole {
		return max(1, math.Round(value))
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64) // it reads what it wrote
	return value
}

// snap gives the place of the rounded value.
func (k knob) snap(x float64) float64 { return math.Log(k.value(x) / k.start) }

// slower is the place at which a knob is probed: a quarter slower, so that a limit that is nearly reached shows too.
func (k knob) slower(x float64) float64 {
	step := math.Log(1.25)
	if k.whole {
		step = max(step, math.Log1p(1/k.value(x)))
	}
	if k.rate {
		step = -step
	}
	return k.snap(x + step)
}

func (f *Fitter) settings(at point) map[string]string {
	settings := map[string]string{}
	for j, k := range f.knobs {
		if at[j] != 0 {
			settings[k.key] = strconv.FormatFloat(k.value(at[j]), 'f', -1, 64)
		}
	}
	return settings
}

func (f *Fitter) chipAt(at point) (*chip.Chip, error) { return f.problem.Chip.With(f.settings(at)) }
