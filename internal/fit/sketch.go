package fit

import (
	"math"
	"slices"
)

// A trial is a point and the rows' simulated times there.
type trial struct {
	at    point
	times []float64
}

// A sketch stands in for the simulator near a trial. It takes a row's time for a sum of parts, each of which grows as
// one figure does, like a latency, or as its inverse, like the time of a transfer. That holds over a far longer way
// than a slope would.
type sketch struct {
	trial
	// parts has, by knob and row, the part of the time at the knob's start; below 0 if it grows as the inverse.
	// It is nil for a knob that no row feels.
	parts [][]float64
}

// part is the time that a knob at x accounts for in a row, and its derivative.
func (s *sketch) part(knob, row int, x float64) (time, slope float64) {
	if s.parts[knob] == nil {
		return 0, 0
	}
	p := s.parts[knob][row]
	if p < 0 {
		time = -p * math.Exp(-x)
		return time, -time
	}
	time = p * math.Exp(x)
	return time, time
}

// felt lists the knobs that some row depends on.
func (s *sketch) felt() (knobs []int) {
	for j, parts := range s.parts {
		if parts != nil {
			knobs = append(knobs, j)
		}
	}
	return knobs
}

// time is the sketch's guess at a row's time.
func (s *sketch) time(row int, at point) float64 {
	t := s.times[row]
	for j, x := range at {
		if x != s.at[j] {
			now, _ := s.part(j, row, x)
			then, _ := s.part(j, row, s.at[j])
			t += now - then
		}
	}
	return max(t, s.times[row]/20) // parts that overlap may add up to more than the whole
}

const (
	// faint is the share of a row's time below which a knob is not worth a probe of its own in a later survey.
	faint = 0.05
	// surprise is the relative error of a sketch at which its faint knobs are probed after all.
	surprise = 0.02
)

// survey sketches the times near a trial. The knobs that an earlier sketch found faint are probed all at once, since
// most of them belong to units that the rows hardly use.
func (f *Fitter) survey(near trial, earlier *sketch) (*sketch, error) {
	s := &sketch{near, make([][]float64, len(f.knobs))}
	var together []int
	for j := range f.knobs {
		if earlier != nil && earlier.isFaint(j) {
			together, s.parts[j] = append(together, j), earlier.parts[j]
		} else if err := f.probe(s, []int{j}); err != nil {
			return nil, err
		}
	}
	return s, f.probe(s, together)
}

func (s *sketch) isFaint(knob int) bool {
	for row, time := range s.times {
		if part, _ := s.part(knob, row, s.at[knob]); part > faint*time {
			return false
		}
	}
	return true
}

func (s *sketch) foresees(t trial) bool {
	for row, time := range t.times {
		if math.Abs(s.time(row, t.at)/time-1) > surprise {
			return false
		}
	}
	return true
}

// probe finds the parts of one knob. Of several it finds, by halving, those that the sketch has wrong.
func (f *Fitter) probe(s *sketch, knobs []int) error {
	at := slices.Clone(s.at)
	for _, j := range knobs {
		at[j] = f.knobs[j].slower(at[j])
	}
	times, err := f.predict(at)
	if err != nil || len(knobs) != 1 && s.foresees(trial{at, times}) {
		return err
	}
	if half := len(knobs) / 2; half > 0 {
		if err := f.probe(s, knobs[:half]); err != nil {
			return err
		}
		return f.probe(s, knobs[half:])
	}
	j := knobs[0]
	if s.parts[j] = nil; slices.Equal(times, s.times) {
		return nil
	}
	s.parts[j] = make([]float64, len(times))
	for i, t := range times {
		change := t - s.times[i]
		if s.parts[j][i] = change / (math.Exp(at[j]) - math.Exp(s.at[j])); s.parts[j][i] < 0 {
			s.parts[j][i] = -change / (math.Exp(-at[j]) - math.Exp(-s.at[j]))
		}
	}
	return nil
}
