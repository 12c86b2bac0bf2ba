package sweeppage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
)

// An axis is what a plot has time against. Places along it are percentages of the plot's width.
type axis struct {
	Name, Remark, Title, Caption string
	Ticks                        []tick
	// effect is the factor in time that a wrong value of a choice can cost.
	effect float64
	at     func(sweep.Point) float64
	// line has the points that a line joins, from left to right. With steps it keeps each one's height up to the next.
	line  []sweep.Point
	steps bool
}

// axesOf has the choices, the one that matters most first; then the limiting memory; and for a search, its course.
// passed are in order of rank.
func axesOf(passed []sweep.Point, memory string) (axes []axis) {
	if len(passed) == 0 {
		return nil
	}
	for _, name := range sweep.Columns(passed) {
		if a := choiceAxis(passed, name); len(a.line) > 1 {
			axes = append(axes, a)
		}
	}
	slices.SortStableFunc(axes, func(a, b axis) int { return cmp.Compare(b.effect, a.effect) })
	if slices.ContainsFunc(passed, func(p sweep.Point) bool { return p.LimitingBytes() > 0 }) {
		axes = append(axes, memoryAxis(passed, memory))
	}
	if passed[0].Search > 0 {
		axes = append(axes, searchAxis(passed))
	}
	return axes
}

// choiceAxis spaces the values evenly, since they are often powers of two, or no numbers at all.
func choiceAxis(passed []sweep.Point, name string) axis {
	var fastest []sweep.Point
	places := map[string]float64{}
	firstTried := map[string]int{}
	for _, p := range passed {
		value := p.Choice(name)
		if firstTried[value] == 0 {
			fastest = append(fastest, p)
		}
		firstTried[value] = min(cmp.Or(firstTried[value], p.Number), p.Number)
	}
	worst := fastest[len(fastest)-1]
	slices.SortFunc(fastest, func(a, b sweep.Point) int {
		x, y := a.Choice(name), b.Choice(name)
		return cmp.Or(cmp.Compare(numberIn(x), numberIn(y)), cmp.Compare(firstTried[x], firstTried[y]))
	})
	var ticks []tick
	for i, p := range fastest {
		places[p.Choice(name)] = rounded(100 * (float64(i) + 0.5) / float64(len(fastest)))
		ticks = append(ticks, tick{At: places[p.Choice(name)], Label: p.Choice(name)})
	}
	a := axis{Name: name, Title: name, Ticks: thinned(ticks), line: fastest}
	a.at = func(p sweep.Point) float64 { return places[p.Choice(name)] }
	faster, slower, against := passed[0], worst, "the best"
	if faster.Search > 0 {
		faster, slower = widestPair(passed, name)
		against = fmt.Sprintf("one that differs only in %s=%s", name, faster.Choice(name))
	}
	a.Caption = "The line joins the fastest point of each value."
	if lag := slower.Behind(faster); lag != "" {
		a.effect, a.Remark = slower.DurationUs/faster.DurationUs, "up to "+lag
		a.Caption += fmt.Sprintf(" Rank %d, with %s=%s, is %s behind %s.", slower.Rank, name, slower.Choice(name), lag, against)
	}
	return a
}

// widestPair gives the two points that are furthest apart of those which differ in one choice alone, or else the best
// twice. A search may have tried a value only beside a bad one of another choice, which is then no fault of its own.
func widestPair(passed []sweep.Point, name string) (faster, slower sweep.Point) {
	faster, slower = passed[0], passed[0]
	fastestWith := map[string]sweep.Point{}
	for _, p := range passed {
		others := fmt.Sprint(slices.DeleteFunc(slices.Clone(p.Choices), func(c sweep.Choice) bool { return c.Name == name }))
		if first, ok := fastestWith[others]; !ok {
			fastestWith[others] = p
		} else if first.Choice(name) != p.Choice(name) && p.DurationUs/first.DurationUs >= slower.DurationUs/faster.DurationUs {
			faster, slower = first, p
		}
	}
	return faster, slower
}

// numberIn is 0 for a value that is no plain number. Those keep the order in which they were listed.
func numberIn(value string) int {
	n, _ := strconv.Atoi(value)
	return n
}

func memoryAxis(passed []sweep.Point, memory string) axis {
	mostKiB := 1.0
	var front []sweep.Point
	for _, p := range slices.Backward(passed) {
		mostKiB = max(mostKiB, float64(max(p.LimitingBytes(), p.Memory[cmp.Or(p.Limiting, "ub")].CapacityBytes))/1024)
		if p.Front {
			front = append(front, p)
		}
	}
	x := scale{hi: mostKiB * 1.02, to: 100}
	return axis{
		Name:    memory,
		Remark:  "reserved",
		Title:   memory + " reserved, KiB",
		Caption: "The line joins the front.",
		Ticks:   thinned(x.ticks()),
		at:      func(p sweep.Point) float64 { return x.at(float64(p.LimitingBytes()) / 1024) },
		line:    front,
		steps:   true,
	}
}

func searchAxis(passed []sweep.Point) axis {
	var records []sweep.Point
	last := 0
	for _, p := range passed {
		if last = max(last, p.Number); len(records) == 0 || p.Number < records[0].Number {
			records = slices.Insert(records, 0, p)
		}
	}
	before := records[0].Number - 1 // the points of other calls
	x := scale{hi: float64(last-before) + 1, to: 100}
	return axis{
		Name:    "search",
		Remark:  "in order",
		Title:   "points, in the order in which they were tried",
		Caption: "The line is the best so far.",
		Ticks:   thinned(slices.DeleteFunc(x.ticks(), func(t tick) bool { return numberIn(t.Label) == 0 })),
		at:      func(p sweep.Point) float64 { return x.at(float64(p.Number - before)) },
		line:    records,
		steps:   true,
	}
}

// thinned keeps as many of some evenly spaced ticks as have room for their labels, and marks those that a narrow window
// has none for.
func thinned(ticks []tick) (kept []tick) {
	const wideLetters, narrowLetters = 80, 32
	letters := 0
	for _, t := range ticks {
		letters = max(letters, (len(t.Label)+1)*len(ticks))
	}
	step := 1 + letters/wideLetters
	for i := 0; i < len(ticks); i += step {
		ticks[i].Minor = len(kept)%(1+letters/step/narrowLetters) > 0
		kept = append(kept, ticks[i])
	}
	return kept
}
