package sweep

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/aicoresim/aicoresim/cli/internal/search"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// PointsPerSearch is the default budget for each call on each chip.
const PointsPerSearch = 200

const (
	// batch is how many designs are chosen at a time. It is no host's number of cores, so that all find the same.
	batch = 8
	// triesPerPoint bounds the designs that are tried, most of which are skipped at once if any are. runsPerPoint bounds
	// those that take the host's time.
	triesPerPoint, runsPerPoint = 5, 1.25
)

// searchAll searches for each call on each chip. What one leaves of the budget goes to those after it.
func (r *runner) searchAll(ctx context.Context) (points []Point, err error) {
	done := map[string]Point{}
	for _, p := range r.Done {
		done[p.identity()] = p
	}
	fixed := r.grid.fixedAxes()
	for i, searches := 0, int(count(fixed)); i < searches && err == nil; i++ {
		s := &searcher{runner: r, base: designAt(fixed, i), done: done, before: len(points)}
		s.seen, s.planned = map[string]bool{}, map[string]Point{}
		err = s.search(ctx, (r.grid.Budget-len(points))/(searches-i))
		points = append(points, s.points...)
	}
	for i := range points {
		points[i].Of = len(points)
	}
	if err == nil { // or else a point may still be under way
		r.of = len(points)
	}
	return points, err
}

// identity is the same for the same design of a search, whenever it is tried.
func (p Place) identity() string { return fmt.Sprintf("%d %q", p.Search, p.Flags) }

// A searcher is the search for one call on one chip.
type searcher struct {
	*runner
	base *design
	done map[string]Point
	// before counts the points of earlier searches.
	before int

	knobs  []knob
	points []Point
	// seen has what each point turned out to be, since two designs may come to the same.
	seen map[string]bool
	// planned has the points by their plans, and runs counts those that were run to their end or given up.
	planned map[string]Point
	runs    float64
}

// A knob is an axis along which a search moves. A macro's values are its indices.
type knob struct {
	axis
	numbers []int
	// isListed says that the user gave the values, so the tiling function has no say.
	isListed bool
	// used tells what a run really chose, if it chose.
	used func(*sim.Report) (int, bool)
}

func (s *searcher) search(ctx context.Context, budget int) error {
	// The tiling function's own choice tells where to start, and which kind of core it takes.
	tried, err := s.try(ctx, []*design{s.start()})
	if err != nil {
		return err
	}
	first := tried[0]
	s.knobs = s.knobsFor(first.Report)
	start, sizes := make(search.Design, len(s.knobs)), make([]int, len(s.knobs))
	for i, k := range s.knobs {
		if start[i], sizes[i] = search.Open, len(k.values); k.isListed {
			start[i] = max(0, s.placeOf(k, first))
		}
	}

	walk, isDefault := search.New(sizes), !slices.ContainsFunc(s.knobs, func(k knob) bool { return k.isListed && len(k.values) > 1 })
	var skipped []Point
	for next, tries := []search.Design{start}, 0; len(next) > 0; tries += len(next) {
		if tries > 0 || !isDefault {
			if tried, err = s.try(ctx, s.designsOf(next)); err != nil {
				return err
			}
		}
		for i, p := range tried {
			p.Default = isDefault && tries == 0
			if s.base.mostCalls == 0 && p.Failure == "" {
				s.base.mostCalls = search.MostCalls(p.Report)
			}
			if s.learn(walk, next[i], p); isHopeless(p) {
				skipped = append(skipped, p)
			} else if err := s.keep(p, next[i]); err != nil {
				return err
			}
		}
		isSpent := len(s.points) == budget || tries >= triesPerPoint*budget || s.runs >= runsPerPoint*float64(budget)
		// A refusal that is not for want of room is the call's own.
		if isSpent || tries == 0 && isDefault && first.refusesTheCall() {
			break
		}
		next = walk.Next(min(batch, budget-len(s.points)))
	}
	if len(s.points) == 0 {
		return s.keep(skipped[0], start) // which says why
	}
	return nil
}

// start has the lists of one value, the first of each macro's, and nothing else.
func (s *searcher) start() *design {
	d := s.base.clone()
	for _, a := range slices.Backward(s.grid.designAxes()) {
		if len(a.values) == 1 || s.grid.Macros[a.name] != nil {
			a.apply(d, 0)
		}
	}
	return d
}

// knobsFor has the user's lists, and all else that the operator declares.
func (s *searcher) knobsFor(first *sim.Report) (knobs []knob) {
	for _, a := range s.grid.macroAxes() {
		knobs = append(knobs, knob{axis: a, isListed: true})
	}
	add := func(listed, declared []int, newAxis func([]int) axis, used func(*sim.Report) (int, bool)) {
		values := slices.Sorted(slices.Values(listed))
		if len(listed) == 0 {
			values = declared
			if own, ok := used(first); ok && len(declared) > 0 {
				values = search.With(declared, own)
			}
		}
		if len(values) > 0 {
			knobs = append(knobs, knob{newAxis(values), values, len(listed) > 0, used})
		}
	}
	add(s.grid.Cores, s.coreCounts(first), coresAxis, func(r *sim.Report) (int, bool) { return r.Blocks, r.Blocks > 0 })
	for _, t := range s.op.Tunings {
		add(s.grid.Tune[t.Name], search.Values(t), func(values []int) axis { return tuningAxis(t.Name, values) },
			func(r *sim.Report) (int, bool) {
				value, ok := r.Tune[t.Name]
				return value, ok
			})
	}
	return knobs
}

func (s *searcher) coreCounts(first *sim.Report) (counts []int) {
	c, err := s.base.chip()
	if err != nil || !s.sharesWork {
		return nil
	}
	for n := range search.Cores(c, first) {
		counts = append(counts, n+1)
	}
	return counts
}

func (s *searcher) designsOf(places []search.Design) (designs []*design) {
	for _, at := range places {
		d := s.base.clone()
		for i, k := range slices.Backward(s.knobs) {
			if at[i] != search.Open {
				k.apply(d, at[i])
			}
		}
		designs = append(designs, d)
	}
	return designs
}

// try returns the points of some designs, in their order. One whose plan has been run gets that run's report.
func (s *searcher) try(ctx context.Context, designs []*design) ([]Point, error) {
	plans, isNew := s.plansOf(ctx, designs), map[string]bool{}
	var todo []*design
	for i, d := range designs {
		d.number = i + 1
		if _, isKnown := s.planned[plans[i]]; isKnown || isNew[plans[i]] {
			continue
		}
		isNew[plans[i]] = true
		if s.planned[plans[i]] = s.done[s.placeFor(d).identity()]; s.planned[plans[i]].Report == nil {
			todo = append(todo, d)
		}
	}
	if err := s.runDesigns(ctx, todo, func(p Point) error {
		s.planned[plans[p.Number-1]] = p
		return nil
	}); err != nil {
		return nil, err
	}
	points := make([]Point, len(designs))
	for i, plan := range plans {
		if points[i] = s.planned[plan]; isNew[plan] && (points[i].Completed || hasFinding(points[i], diag.Runaway)) {
			s.runs++
		}
		delete(isNew, plan)
	}
	return points, nil
}

// plansOf shares the tiling function's work among the workers.
func (s *searcher) plansOf(ctx context.Context, designs []*design) []string {
	plans := make([]string, len(designs))
	var planning sync.WaitGroup
	for first := range min(s.Workers, len(designs)) {
		planning.Go(func() {
			for i := first; i < len(designs); i += s.Workers {
				plans[i] = s.planOf(ctx, designs[i])
			}
		})
	}
	planning.Wait()
	return plans
}

// planOf is the same for designs for which the tiling function chooses the same, as for many limits on the cores.
func (s *searcher) planOf(ctx context.Context, d *design) string {
	job := s.grid.Calls[d.call].Job
	job.Tune, job.MaxCores, job.PlanOnly = d.tune, d.cores, true
	if device, err := d.device(); err == nil && s.sharesWork {
		if plan, err := s.run(ctx, d.macros, device, job); err == nil && plan.Status == sim.StatusSuccess && plan.Tiling == nil {
			return fmt.Sprint(d.macros, plan.Blocks, plan.WorkspaceBytes, plan.Tune)
		}
	}
	return fmt.Sprintf("%q", d.flags())
}

// placeOf is the index of the value that is nearest to what a point really chose.
func (*searcher) placeOf(k knob, p Point) int {
	if k.used != nil {
		if value, ok := k.used(p.Report); ok {
			return search.Nearest(k.numbers, value)
		}
	}
	return search.Open
}

func (s *searcher) learn(walk *search.Search, asked search.Design, p Point) {
	at, isExact := slices.Clone(asked), true
	for i, k := range s.knobs {
		if asked[i] != search.Open {
			continue
		}
		if at[i] = s.placeOf(k, p); at[i] != search.Open {
			value, _ := k.used(p.Report)
			isExact = isExact && value == k.numbers[at[i]]
		} else if p.Failure != "" {
			at[i] = len(k.values) / 2 // it may have failed before it chose
		}
	}
	if p.Failure != "" {
		walk.Tell(asked, at, 0)
		return
	}
	if walk.Tell(asked, at, p.DurationUs); isExact {
		walk.Exclude(at)
	}
}

// keep gives a point its number and its choices, unless an earlier one came to the same.
func (s *searcher) keep(p Point, asked search.Design) error {
	d := s.designsOf([]search.Design{asked})[0]
	outcome := fmt.Sprint(d.macros, p.Blocks, p.Cycles, p.Failure, p.Tune)
	if s.seen[outcome] {
		return nil
	}
	s.seen[outcome] = true
	p.Choices = slices.Clone(s.base.choices)
	for i, k := range s.knobs {
		value := "-"
		if asked[i] != search.Open {
			value = k.values[asked[i]]
		} else if used, ok := k.used(p.Report); ok {
			value = strconv.Itoa(used)
		}
		if len(k.values) > 1 {
			p.Choices = append(p.Choices, Choice{k.name, value})
		}
	}
	p.Number = s.before + len(s.points) + 1
	d.number, d.choices, d.isDefault = p.Number, p.Choices, p.Default
	s.searched[p.Number], s.points = d, append(s.points, p)
	return s.Finished(p)
}

// isHopeless picks the designs that cannot fit, and those that were given up.
func isHopeless(p Point) bool {
	return p.Status != sim.StatusSuccess || hasFinding(p, diag.Capacity, diag.TmpTooSmall, diag.EventExhausted, diag.Runaway)
}

func hasFinding(p Point, kinds ...diag.Kind) bool {
	return slices.ContainsFunc(p.Diagnostics, func(f diag.Finding) bool { return slices.Contains(kinds, f.Kind) })
}

func (p Point) refusesTheCall() bool {
	return p.Senseless() || p.Status != sim.StatusSuccess && len(p.Diagnostics) == 0
}

// flags are those of run that give a design, beside those of its call and chip.
func (d *design) flags() (flags []string) {
	for _, macro := range d.macros {
		flags = append(flags, "--define="+macro)
	}
	if d.cores > 0 {
		flags = append(flags, fmt.Sprint("--cores=", d.cores))
	}
	for _, name := range slices.Sorted(maps.Keys(d.tune)) {
		flags = append(flags, fmt.Sprintf("--tune=%s=%d", name, d.tune[name]))
	}
	return flags
}

// DesignFlags give a searched point's design again. Those of the default are spelt out.
func (p Point) DesignFlags() []string {
	if len(p.Flags) > 0 {
		return p.Flags
	}
	return (&design{tune: p.Tune}).flags()
}
