// Package sweep runs one call under every combination of some design choices, and ranks the results.
//
// The points of a [Sweep] are numbered, and a point's result depends on nothing else. So a [Shard] can run anywhere,
// a [Checkpoint] can bring back those that finished, and [Merge] gives the ranking that one process would have given.
package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// MaxPoints is the most combinations in a sweep. Their reports take a few hundred MiB.
const MaxPoints = 100_000

// A Grid lists the values to combine. Calls and Chips are not empty, and no other list is empty unless it is absent.
type Grid struct {
	Calls []Call
	Chips []*chip.Chip
	// Set has figures of the chips, by key.
	Set   map[string][]string
	Cores []int
	Tune  map[string][]int
	// Macros has values for the source's, by name.
	Macros map[string][]string
	// Budget, if above 0, asks for a search of at most so many points, and not for every combination.
	Budget int
}

// A Call is one of those whose designs are ranked. The grid replaces its Tune and MaxCores.
type Call struct {
	Job sim.Job
	// Choices tell it from the others.
	Choices []Choice
}

// ShapeAxis names the axis of a tensor's shapes.
func ShapeAxis(tensor string) string { return "shape." + tensor }

// TypeAxis names that of its types, or for no tensor that of the float type.
func TypeAxis(tensor string) string { return strings.TrimSuffix("dtype."+tensor, ".") }

// A Choice is a point's value on one of the axes that vary.
type Choice struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// IsOfCall reports whether the choice is of a shape or a type, and so no design's.
func (c Choice) IsOfCall() bool {
	return c.Name == TypeAxis("") || strings.HasPrefix(c.Name, ShapeAxis("")) || strings.HasPrefix(c.Name, TypeAxis("")+".")
}

// A design is one combination.
type design struct {
	// number is the point's. call is an index into the grid's, and search counts the calls and chips from 1.
	number, call, search int
	// mostCalls, if above 0, lowers the job's MaxInstructions.
	mostCalls int64
	isDefault bool
	base      *chip.Chip
	set       map[string]string
	cores     int
	tune      map[string]int
	// macros are as for -D.
	macros  []string
	choices []Choice
}

func (d *design) clone() *design {
	own := *d
	own.tune, own.macros = maps.Clone(d.tune), slices.Clone(d.macros)
	return &own
}

func (d *design) chip() (*chip.Chip, error) { return d.base.With(d.set) }

func (d *design) device() (*sim.Device, error) {
	c, err := d.chip()
	if err != nil {
		return nil, err
	}
	return sim.NewDevice(c)
}

type axis struct {
	name   string
	values []string
	apply  func(d *design, i int)
}

// fixedAxes are those that a search goes through whole. They come first, so that points on one chip are neighbours.
func (g *Grid) fixedAxes() []axis {
	calls := axis{values: make([]string, len(g.Calls)), apply: func(d *design, i int) {
		d.call, d.choices = i, slices.Insert(d.choices, 0, g.Calls[i].Choices...)
	}}
	return append([]axis{calls}, g.chipAxes()...)
}

// Searches is the number of calls on all chips.
func (g *Grid) Searches() int { return int(min(count(g.fixedAxes()), MaxPoints)) }

func (g *Grid) chipAxes() []axis {
	chips := axis{name: "chip", apply: func(d *design, i int) { d.base = g.Chips[i] }}
	for _, c := range g.Chips {
		chips.values = append(chips.values, c.Name)
	}
	axes := []axis{chips}
	for _, key := range slices.Sorted(maps.Keys(g.Set)) {
		axes = append(axes, axis{key, g.Set[key], func(d *design, i int) { d.set[key] = g.Set[key][i] }})
	}
	return axes
}

func (g *Grid) macroAxes() (axes []axis) {
	for _, name := range slices.Sorted(maps.Keys(g.Macros)) {
		axes = append(axes, axis{name, g.Macros[name], func(d *design, i int) {
			d.macros = slices.Insert(d.macros, 0, name+"="+g.Macros[name][i])
		}})
	}
	return axes
}

// Builds yields each combination of the macros, as for -D.
func (g *Grid) Builds(yield func(macros []string) bool) {
	axes := g.macroAxes()
	for i := 0; i < int(min(count(axes), MaxPoints)) && yield(designAt(axes, i).macros); i++ {
	}
}

func (g *Grid) designAxes() []axis {
	axes := g.macroAxes()
	if len(g.Cores) > 0 {
		axes = append(axes, coresAxis(g.Cores))
	}
	for _, name := range slices.Sorted(maps.Keys(g.Tune)) {
		axes = append(axes, tuningAxis(name, g.Tune[name]))
	}
	return axes
}

func (g *Grid) axes() []axis { return append(g.fixedAxes(), g.designAxes()...) }

func coresAxis(values []int) axis {
	return axis{"cores", decimals(values), func(d *design, i int) { d.cores = values[i] }}
}

func tuningAxis(name string, values []int) axis {
	return axis{name, decimals(values), func(d *design, i int) { d.tune[name] = values[i] }}
}

func decimals(values []int) (list []string) {
	for _, v := range values {
		list = append(list, strconv.Itoa(v))
	}
	return list
}

// count is a float, which cannot overflow.
func count(axes []axis) float64 {
	n := 1.0
	for _, a := range axes {
		n *= float64(len(a.values))
	}
	return n
}

// check refuses a grid that is too large, or that has an impossible chip.
func (g *Grid) check() error {
	switch n, searches := count(g.axes()), count(g.fixedAxes()); {
	case g.Budget == 0 && n > MaxPoints:
		return fmt.Errorf("the sweep has %.0f points, and the most is %d: shorten a list, or add --search", n, MaxPoints)
	case g.Budget > 0 && float64(g.Budget) < searches:
		return fmt.Errorf("a budget of %d points is too few for %.0f calls and chips", g.Budget, searches)
	}
	axes := g.chipAxes()
	for i := range int(count(axes)) {
		if _, err := designAt(axes, i).chip(); err != nil {
			return err
		}
	}
	return nil
}

// designAt counts with the last axis as the fastest digit.
func designAt(axes []axis, index int) *design {
	d := &design{number: index + 1, search: index + 1, set: map[string]string{}, tune: map[string]int{}, choices: []Choice{}}
	for _, a := range slices.Backward(axes) {
		i := index % len(a.values)
		index /= len(a.values)
		a.apply(d, i)
		if len(a.values) > 1 && a.name != "" {
			d.choices = slices.Insert(d.choices, 0, Choice{a.name, a.values[i]})
		}
	}
	return d
}

// A Shard is every Count-th point from the Index-th on, counted from 1. The zero Shard is the whole sweep.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	i, errI := strconv.Atoi(first)
	n, errN := strconv.Atoi(second)
	if errI != nil || errN != nil || i < 1 || i > n || n > MaxPoints {
		return Shard{}, fmt.Errorf("a shard is I/N, with I from 1 to N and N at most %d", MaxPoints)
	}
	return Shard{i, n}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalText writes "I/N".
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "I/N".
func (s *Shard) UnmarshalText(text []byte) (err error) {
	*s, err = ParseShard(string(text))
	return err
}

func (s Shard) has(point int) bool { return s.Count == 0 || (point-1)%s.Count == s.Index-1 }
