package sweep

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

//go:embed page.html
var pageSource string

// The plot's area, in the units of its SVG.
const plotLeft, plotRight, plotTop, plotBottom = 70.0, 880.0, 20.0, 380.0

type page struct {
	Op, Call, Verdict      string
	Passed, Failed, NotRun []row
	Axes                   []Choice
	Uncalibrated           bool
	TiePercent             int
	Plot                   plot
}

type row struct {
	Point
	Lag, Command string
	X, Y         float64
}

type plot struct {
	XTicks, YTicks []tick
	Log            bool
	// FrontPath is the staircase of the best time for each size of UB, and TieY the height at which ties end.
	FrontPath                string
	TieY                     float64
	Left, Right, Top, Bottom float64
}

type tick struct {
	At    float64
	Label string
}

// WriteHTML writes a page that needs no other file: a plot of time against UB, and the table. call describes what was
// swept, and command gives the command line that repeats a point.
func WriteHTML(w io.Writer, points []Point, call string, command func(Point) string) error {
	t, err := template.New("page").Funcs(template.FuncMap{"backward": backward}).Parse(pageSource)
	if err != nil {
		return err
	}
	view := page{Call: call, Verdict: Verdict(points), TiePercent: TiePercent}
	for _, p := range points {
		view.Op, view.Axes = p.Op, p.Choices
		r := row{Point: p, Lag: p.Behind(points[0]), Command: command(p)}
		switch {
		case p.NotRun:
			view.NotRun = append(view.NotRun, r)
		case p.Rank == 0:
			view.Failed = append(view.Failed, r)
		default:
			view.Passed = append(view.Passed, r)
			view.Uncalibrated = view.Uncalibrated || !p.Calibrated
		}
	}
	if len(view.Passed) > 0 {
		view.Plot = layOut(view.Passed)
	}
	return t.Execute(w, view)
}

// backward lets the best points be drawn last, on top.
func backward(rows []row) []row {
	rows = slices.Clone(rows)
	slices.Reverse(rows)
	return rows
}

// layOut gives the ranked rows their places.
func layOut(rows []row) plot {
	mostKiB := 1.0
	for _, r := range rows {
		mostKiB = max(mostKiB, float64(max(r.UBBytes(), r.Memory["ub"].CapacityBytes))/1024)
	}
	best, worst := rows[0].DurationUs, rows[len(rows)-1].DurationUs
	x := scale{lo: 0, hi: mostKiB * 1.02, from: plotLeft, to: plotRight}
	y := scale{lo: 0, hi: max(worst*1.08, 0.001), from: plotBottom, to: plotTop}
	if best > 0 && worst > 8*best { // or the points that matter would lie on the axis
		y.lo, y.hi, y.log = best/1.25, worst*1.25, true
	}
	p := plot{
		XTicks: x.ticks(),
		YTicks: y.ticks(),
		Log:    y.log,
		TieY:   y.at(best * (100 + TiePercent) / 100),
		Left:   plotLeft,
		Right:  plotRight,
		Top:    plotTop,
		Bottom: plotBottom,
	}
	var path strings.Builder
	for i := range rows {
		r := &rows[i]
		r.X, r.Y = x.at(float64(r.UBBytes())/1024), y.at(r.DurationUs)
		if i == 0 {
			fmt.Fprintf(&path, "M%g %g", r.X, r.Y)
		} else if r.Front {
			fmt.Fprintf(&path, "V%gH%g", r.Y, r.X)
		}
	}
	p.FrontPath = path.String()
	return p
}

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
	return math.Round(10*(s.from+share*(s.to-s.from))) / 10
}

// ticks are at round values.
func (s scale) ticks() (ticks []tick) {
	add := func(v float64) {
		v, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", v), 64)
		if v >= s.lo && v <= s.hi {
			ticks = append(ticks, tick{s.at(v), number(v)})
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
	step := math.Pow(10, math.Floor(math.Log10(s.hi/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if s.hi/step > most {
			step *= factor
		}
	}
	for i := range most + 1 {
		add(float64(i) * step)
	}
	return ticks
}
