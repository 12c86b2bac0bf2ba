package fit

import (
	"math"
	"slices"
)

const (
	// reach is how far a figure may go from its start, as a logarithm.
	reach = 4.0
	// longMove is the change of a figure after which a sketch is made anew.
	longMove = 0.15
	// worthwhile is the least gain in score for which a point is simulated.
	worthwhile = 0.2
)

// A search is one fit, to some of the rows.
type search struct {
	*Fitter
	rows   []int
	before []float64
	best   trial
	sketch *sketch
}

func (f *Fitter) newSearch(uses func(Row) bool) *search {
	s := &search{Fitter: f}
	for i, row := range f.problem.Rows {
		if uses(row) {
			s.rows = append(s.rows, i)
		}
	}
	return s
}

func (s *search) run() (err error) {
	start := make(point, len(s.knobs))
	if s.before, err = s.predict(start); err != nil {
		return err
	}
	s.best = trial{start, s.before}
	for range s.problem.Surveys {
		surveyed := s.best.at
		if s.sketch, err = s.survey(s.best, s.sketch); err != nil {
			return err
		}
		const steps = 3
		for range steps {
			improved, err := s.step()
			if err != nil {
				return err
			}
			if !improved {
				break
			}
		}
		if distance(surveyed, s.best.at) < longMove {
			break
		}
	}
	return s.prune()
}

// prune puts back each figure that the rows do as well without. A sketch cannot see that of a limit which has come to
// lie just behind another, since it only probes figures on their slower side.
func (s *search) prune() error {
	if s.problem.MoveAll || len(movedIn(s.best.at)) < 2 {
		return nil
	}
	for _, j := range movedIn(s.best.at) {
		at := slices.Clone(s.best.at)
		at[j] = 0
		if _, invalid := s.chipAt(at); invalid != nil {
			continue
		}
		times, err := s.predict(at)
		if err != nil {
			return err
		}
		if next := (trial{at, times}); s.score(at, next.time) < s.score(s.best.at, s.best.time) {
			s.best = next
			if s.sketch, err = s.survey(next, s.sketch); err != nil {
				return err
			}
		}
	}
	return nil
}

// step simulates the point that the sketch likes best, and then ones that are less far, until one is an improvement.
func (s *search) step() (improved bool, err error) {
	goal, toBeat := s.propose(), s.score(s.best.at, s.best.time)
	if s.sketchedScore(goal) > toBeat-worthwhile {
		return false, nil
	}
	for _, share := range []float64{1, 0.5, 0.25} {
		at := make(point, len(goal))
		for _, j := range movedIn(goal) {
			at[j] = s.knobs[j].snap(s.best.at[j] + share*(goal[j]-s.best.at[j]))
		}
		if _, invalid := s.chipAt(at); invalid != nil {
			continue
		}
		times, err := s.predict(at)
		if err != nil {
			return false, err
		}
		if next := (trial{at, times}); s.score(at, next.time) < toBeat {
			s.best, s.sketch.trial = next, next
			return true, nil
		}
	}
	return false, nil
}

func (t trial) time(row int) float64 { return t.times[row] }

// propose chooses the knobs to move, by adding or dropping the one that gains most, and places them on the sketch.
func (s *search) propose() point {
	if s.problem.MoveAll {
		return s.place(s.best.at, s.sketch.felt())
	}
	best := make(point, len(s.knobs))
	for score := s.sketchedScore(best); ; {
		var next point
		for j := range s.knobs {
			free, from := movedIn(best), slices.Clone(best)
			switch {
			case best[j] != 0:
				free, from[j] = without(free, j), 0
			case s.sketch.parts[j] != nil && 2*len(free)+2 <= len(s.rows):
				free = append(free, j)
			default:
				continue
			}
			at := s.place(from, free)
			if its := s.sketchedScore(at); its < score-worthwhile && s.determines(at) {
				next, score = at, its
			}
		}
		if next == nil {
			return best
		}
		best = next
	}
}

// place moves the free knobs to the sketch's least score: Gauss-Newton steps, with the rows weighed anew for each.
func (s *search) place(at point, free []int) point {
	score := s.sketchedScore(at)
	for n := range 30 {
		step := s.newtonStep(at, free)
		next, its := slices.Clone(at), math.Inf(1)
		for share := 1 / max(1, distance(step, make(point, len(step)))); share > 0.01 && its >= score; share /= 2 {
			for k, j := range free {
				next[j] = min(max(at[j]+share*step[k], -reach), reach)
			}
			// The first step pays for the knob that it frees, which the later ones may yet earn.
			if its = s.sketchedScore(next); n == 0 {
				break
			}
		}
		if n > 0 && its > score-1e-3 {
			break
		}
		at, score = next, its
	}
	return at
}

func (s *search) newtonStep(at point, free []int) []float64 {
	sketched := func(row int) float64 { return s.sketch.time(row, at) }
	errs, spread := s.errors(sketched)
	slopes := s.slopes(at, free)
	normal, down := make([][]float64, len(free)), make([]float64, len(free))
	for a, j := range free {
		normal[a] = make([]float64, len(free))
		doubt := s.knobs[j].doubt
		normal[a][a], down[a] = 1/(doubt*doubt), -at[j]/(doubt*doubt)
	}
	for i, e := range errs {
		weight := 1 / (spread * math.Hypot(e, s.problem.Noise))
		for a := range free {
			down[a] -= weight * slopes[a][i] * e
			for b := range free {
				normal[a][b] += weight * slopes[a][i] * slopes[b][i]
			}
		}
	}
	return solve(normal, down)
}

// slopes has, by knob and row, the relative change of the time for a relative change of the figure.
func (s *search) slopes(at point, knobs []int) [][]float64 {
	slopes := make([][]float64, len(knobs))
	for _, row := range s.rows {
		time := s.sketch.time(row, at)
		for k, j := range knobs {
			_, slope := s.sketch.part(j, row, at[j])
			slopes[k] = append(slopes[k], slope/time)
		}
	}
	return slopes
}

// errors has the error of each of the search's rows. Their spread is their mean size, and never less than the noise.
func (s *search) errors(time func(row int) float64) (errs []float64, spread float64) {
	for _, row := range s.rows {
		e := math.Log(time(row) / s.problem.Rows[row].Measured)
		errs = append(errs, e)
		spread += math.Hypot(e, s.problem.Noise) / float64(len(s.rows))
	}
	return errs, spread
}

// score is Schwarz's criterion for errors with heavy tails and an unknown spread, with a pull towards the start.
// Less is better.
func (s *search) score(at point, time func(row int) float64) float64 {
	n := float64(len(s.rows))
	_, spread := s.errors(time)
	score := 2 * n * math.Log(spread)
	for _, j := range movedIn(at) {
		doubts := at[j] / s.knobs[j].doubt
		if score += doubts * doubts; !s.problem.MoveAll {
			score += max(2, math.Log(n))
		}
	}
	return score
}

func (s *search) sketchedScore(at point) float64 {
	return s.score(at, func(row int) float64 { return s.sketch.time(row, at) })
}

func movedIn(at point) (knobs []int) {
	for j, x := range at {
		if x != 0 {
			knobs = append(knobs, j)
		}
	}
	return knobs
}

func without(knobs []int, knob int) []int {
	return slices.DeleteFunc(slices.Clone(knobs), func(j int) bool { return j == knob })
}

// distance is the largest difference in a knob.
func distance(a, b point) (most float64) {
	for j := range a {
		most = max(most, math.Abs(a[j]-b[j]))
	}
	return most
}
