package tensor

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tolerance admits a value if |got - want| <= Atol + Rtol*|want|, as NumPy's isclose does.
type Tolerance struct {
	Rtol float64 `json:"rtol"`
	Atol float64 `json:"atol"`
}

// DefaultTolerance suits a result of type t that was computed in float32 and rounded once, to nearest.
// For the 16-bit types that is just above half a unit in the last place. Integers must be equal.
func DefaultTolerance(t DType) Tolerance {
	switch t {
	case Float16:
		return Tolerance{Rtol: 6e-4, Atol: 4e-8}
	case BFloat16:
		return Tolerance{Rtol: 4.2e-3, Atol: 1e-12}
	case Float32, Float64:
		return Tolerance{Rtol: 2e-5, Atol: 1e-12}
	default:
		return Tolerance{}
	}
}

// Comparison is the result of [Compare].
type Comparison struct {
	Elements, Mismatches int
	// WorstIndex locates the element whose error is the largest multiple of what the tolerance allows, whether or not
	// it is a mismatch. It is nil if no element differs.
	WorstIndex []int
	// Got and Want are the values at WorstIndex.
	Got, Want float64
	Tolerance Tolerance
}

// Compare checks each element of got against want. The shapes must be equal; types and strides may differ.
//
// A NaN matches only a NaN, and an infinity the same infinity. An infinity in got also matches a finite value of its
// sign that is beyond the range of got's type. Integer tensors are compared without rounding.
func Compare(got, want *Tensor, tol Tolerance) (Comparison, error) {
	if err := checkComparable(got, want, tol); err != nil {
		return Comparison{}, err
	}
	c := Comparison{Elements: got.Elements(), Tolerance: tol}
	integers := !got.dtype.IsFloat() && !want.dtype.IsFloat()
	gots, wants := make([]float64, min(c.Elements, chunkElements)), make([]float64, min(c.Elements, chunkElements))
	var worst deviation
	for start := 0; start < c.Elements; start += chunkElements {
		got.ReadFloats(gots, start)
		for i, w := range wants[:want.ReadFloats(wants, start)] {
			g := gots[i]
			distance, allowed := math.Abs(g-w), tol.Atol+float64(tol.Rtol*math.Abs(w))
			switch {
			case !(distance <= math.MaxFloat64):
				distance, allowed = nonFiniteDistance(g, w, got.dtype), 0
			case integers && distance == 0 && math.Abs(w) >= 1<<53:
				distance = lowWordDistance(got.element(start+i), want.element(start+i))
			}
			if distance > allowed {
				c.Mismatches++
			}
			if d := (deviation{distance / allowed, distance}); d.exceeds(worst) {
				worst, c.WorstIndex, c.Got, c.Want = d, got.shape.index(start+i), g, w
			}
		}
	}
	return c, nil
}

func checkComparable(got, want *Tensor, tol Tolerance) error {
	switch {
	case got == nil || want == nil:
		return errors.New("cannot compare a nil tensor")
	case !slices.Equal(got.shape, want.shape):
		return fmt.Errorf("shapes differ: got %v, want %v", got.shape, want.shape)
	case !got.HasData() || !want.HasData():
		return errNoData
	case !(tol.Rtol >= 0 && tol.Atol >= 0) || math.IsInf(tol.Rtol+tol.Atol, 0):
		return fmt.Errorf("tolerances must be finite and not negative: rtol %g, atol %g", tol.Rtol, tol.Atol)
	}
	return nil
}

// deviation ranks errors: by their share of what is allowed, and by distance where nothing is.
type deviation struct{ share, distance float64 }

func (d deviation) exceeds(other deviation) bool {
	return d.share > other.share || d.share == other.share && d.distance > other.distance
}

// nonFiniteDistance is 0 if two values whose difference is not finite match all the same, and else infinite.
func nonFiniteDistance(got, want float64, t DType) float64 {
	overflowed := math.IsInf(got, 1) && want > t.row().Max || math.IsInf(got, -1) && want < t.row().Min
	if got == want || overflowed || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	return math.Inf(1)
}

// lowWordDistance returns the distance between two 64-bit integers that are too close for a float64 to tell apart.
func lowWordDistance(a, b []byte) float64 {
	return math.Abs(float64(wordsOf[int32](a)[0] - wordsOf[int32](b)[0]))
}

// OK reports whether every element matched.
func (c Comparison) OK() bool { return c.Mismatches == 0 }

// String gives the verdict in one line, with the worst mismatch if there is one.
func (c Comparison) String() string {
	tolerance := fmt.Sprintf("(rtol %.3g, atol %.3g)", c.Tolerance.Rtol, c.Tolerance.Atol)
	if c.OK() {
		return fmt.Sprintf("%d of %[1]d elements match %s", c.Elements, tolerance)
	}
	got, want := formatApart(c.Got, c.Want)
	return fmt.Sprintf("%d of %d elements differ %s; the worst is at [%s]: got %s, want %s",
		c.Mismatches, c.Elements, tolerance, joinInts(c.WorstIndex, ", "), got, want)
}

// formatApart prints two values to seven digits, or in full if they would then look equal.
func formatApart(a, b float64) (string, string) {
	x, y := strconv.FormatFloat(a, 'g', 7, 64), strconv.FormatFloat(b, 'g', 7, 64)
	if x == y {
		return fmt.Sprint(a), fmt.Sprint(b)
	}
	return x, y
}

type comparisonJSON struct {
	Elements   int       `json:"elements"`
	Mismatches int       `json:"mismatches"`
	WorstIndex []int     `json:"worst_index"`
	Got        jsonFloat `json:"got"`
	Want       jsonFloat `json:"want"`
	Tolerance
}

// MarshalJSON writes values that JSON has no number for as the strings "NaN", "+Inf" and "-Inf".
func (c Comparison) MarshalJSON() ([]byte, error) {
	index := append([]int{}, c.WorstIndex...)
	return json.Marshal(comparisonJSON{c.Elements, c.Mismatches, index, jsonFloat(c.Got), jsonFloat(c.Want), c.Tolerance})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Comparison) UnmarshalJSON(text []byte) error {
	var j comparisonJSON
	err := json.Unmarshal(text, &j)
	*c = Comparison{j.Elements, j.Mismatches, j.WorstIndex, float64(j.Got), float64(j.Want), j.Tolerance}
	return err
}

type jsonFloat float64

func (f jsonFloat) MarshalJSON() ([]byte, error) {
	if v := float64(f); math.IsNaN(v) || math.IsInf(v, 0) {
		return json.Marshal(fmt.Sprint(v))
	}
	return json.Marshal(float64(f))
}

func (f *jsonFloat) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*f = jsonFloat(v)
	return err
}
