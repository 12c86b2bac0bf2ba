package sweeppage

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/internal/format"
)

// A plot has all its places as percentages of its size, so that it fits any window and its text keeps its size.
type plot struct {
	axis
	TimeTicks []tick
	Log       bool
	// TieY is the height at which ties end.
	TieY  float64
	Lines []segment
	// Dots have the best last, and then a search's default, so that those are on top.
	Dots []dot
}

type tick struct {
	At    float64
	Label string
	Minor bool
}

type segment struct{ X1, Y1, X2, Y2 float64 }

type dot struct {
	X, Y           float64
	Number         int
	Title          string
	Front, Default bool
}

func newPlot(passed []sweep.Point, a axis) plot {
	best, worst := passed[0].DurationUs, passed[len(passed)-1].DurationUs
	margin := max(worst-best, best/10, 0.001) / 10
	y := scale{lo: max(best-margin, 0), hi: max(worst, best*1.1) + margin, from: 100}
	if best > 0 && worst > 8*best { // or the points that matter would lie on the axis
		y.lo, y.hi, y.log = best/1.25, worst*1.25, true
	}
	p := plot{axis: a, TimeTicks: y.ticks(), Log: y.log, TieY: y.at(best * (100 + sweep.TiePercent) / 100)}
	for i := 1; i < len(a.line); i++ {
		s := segment{a.at(a.line[i-1]), y.at(a.line[i-1].DurationUs), a.at(a.line[i]), y.at(a.line[i].DurationUs)}
		if s.X1 == s.X2 && s.Y1 == s.Y2 {
			continue
		}
		if a.steps {
			p.Lines = append(p.Lines, segment{s.X1, s.Y1, s.X2, s.Y1})
			s.X1 = s.X2
		}
		p.Lines = append(p.Lines, s)
	}

	// A dot that a better one would hide is left out, which bounds the size of a large sweep's plots.
	taken := map[dot]bool{}
	for _, point := range passed {
		d := dot{X: a.at(point), Y: y.at(point.DurationUs), Number: point.Number, Front: point.Front, Default: point.Default}
		if cell := (dot{X: math.Floor(2 * d.X), Y: math.Floor(d.Y), Front: d.Front, Default: d.Default}); !taken[cell] {
			d.Title = fmt.Sprintf("%d. %s: %s", point.Rank, point.Label(), format.Microseconds(point.DurationUs))
			taken[cell], p.Dots = true, append(p.Dots, d)
		}
	}
	slices.Reverse(p.Dots)
	if i := slices.IndexFunc(p.Dots, func(d dot) bool { return d.Default }); i >= 0 {
		p.Dots = slices.Concat(p.Dots[:i], p.Dots[i+1:], p.Dots[i:i+1])
	}
	return p
}

func rounded(percent float64) float64 { return math.Round(100*percent) / 100 }

// A scale maps the values from lo to hi onto the coordinates from from to to.
type scale struct {
	lo, hi, from, to float64
	log              bool
}

func (s scale) at(v float64) float64 {
	share := (v - s.lo) / (s.hi - s.lo)
	if s.log {
		share = math.Log(v/s.lo) / math.Log(s.hi/s.lo)
	}
	return rounded(s.from + share*(s.to-s.from))
}

// ticks are at round values.
func (s scale) ticks() (ticks []tick) {
	add := func(v float64) {
		v, _ = strconv.ParseFloat(fmt.Sprintf("%.9g", v), 64)
		if v >= s.lo && v <= s.hi {
			ticks = append(ticks, tick{At: s.at(v), Label: strconv.FormatFloat(v, 'f', -1, 64)})
		}
	}
	if s.log {
		for decade := math.Pow(10, math.Floor(math.Log10(s.lo))); decade < s.hi; decade *= 10 {
			add(decade)
			add(2 * decade)
			add(5 * decade)
		}
		return ticks
	}
	const most = 10
	step := math.Pow(10, math.Floor(math.Log10((s.hi-s.lo)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (s.hi-s.lo)/step > most {
			step *= factor
		}
	}
	for i := range most + 1 {
		add((math.Ceil(s.lo/step) + float64(i)) * step)
	}
	return ticks
}
