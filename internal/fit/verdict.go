package fit

import (
	"cmp"
	"slices"
)

// vaguest is the largest uncertainty of a figure that counts as determined.
const vaguest = 0.4

// determines reports whether the rows fix every knob that has moved at a point.
func (s *search) determines(at point) bool {
	moved := movedIn(at)
	return !slices.ContainsFunc(moved, func(j int) bool {
		_, determined := s.uncertainty(at, j, without(moved, j))
		return !determined
	})
}

// uncertainty is a knob's standard error while the others are free too, so it counts only the effect that they cannot
// imitate. To be determined, the knob must be certain enough even without its best witnesses but one.
func (s *search) uncertainty(at point, knob int, others []int) (relative float64, determined bool) {
	_, spread := s.errors(func(row int) float64 { return s.sketch.time(row, at) })
	slopes := s.slopes(at, append(slices.Clone(others), knob))
	own := remainder(slopes[len(others)], slopes[:len(others)])
	relative = spread / norm(own)
	for range s.problem.Witnesses - 1 {
		witness := slices.Index(own, slices.MaxFunc(own, func(a, b float64) int { return cmp.Compare(a*a, b*b) }))
		for _, column := range slopes {
			column[witness] = 0
		}
		own = remainder(slopes[len(others)], slopes[:len(others)])
	}
	return relative, spread <= vaguest*norm(own)
}

// figures judges each knob. One that stayed is confirmed only if no others that the rows feel well could stand for it.
func (s *search) figures() []Figure {
	at := s.best.at
	moved := movedIn(at)
	var strong []int
	for j := range s.knobs {
		if _, alone := s.uncertainty(at, j, nil); alone || at[j] != 0 {
			strong = append(strong, j)
		}
	}
	figures := make([]Figure, len(s.knobs))
	for j, k := range s.knobs {
		f := Figure{Key: k.key, From: k.start, To: k.value(at[j])}
		besideMoved, apart := s.uncertainty(at, j, without(moved, j))
		besideStrong, determined := s.uncertainty(at, j, without(strong, j))
		switch {
		case at[j] != 0:
			f.Verdict, f.Uncertainty = Moved, min(besideMoved, reach)
		case s.sketch.parts[j] == nil:
			f.Verdict = Unfelt
		case !slices.Contains(strong, j):
			f.Verdict = Weak
		case determined:
			f.Verdict, f.Uncertainty = Confirmed, besideStrong
		case apart:
			f.Verdict, f.TiedTo = Tied, s.knobs[s.likest(j, without(strong, j))].key
		default:
			f.Verdict, f.TiedTo = Tied, s.knobs[s.likest(j, moved)].key
		}
		figures[j] = f
	}
	return figures
}

// likest is the one of the others that best imitates a knob.
func (s *search) likest(knob int, others []int) int {
	unlike := func(other int) float64 {
		slopes := s.slopes(s.best.at, []int{knob, other})
		return norm(remainder(slopes[0], slopes[1:]))
	}
	return slices.MinFunc(others, func(a, b int) int { return cmp.Compare(unlike(a), unlike(b)) })
}
