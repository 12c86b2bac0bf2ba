package tensor

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func compare(t *testing.T, got, want *Tensor, tol Tolerance) Comparison {
	t.Helper()
	c, err := Compare(got, want, tol)
	require.NoError(t, err)
	return c
}

func TestWhatMatches(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		got, want float64
		ok        bool
	}{
		{6, 4, true}, {6.5, 4, false}, {-6, -4, true}, {1, 0, true}, {1.5, 0, false},
		{nan, nan, true}, {nan, 1, false}, {1, nan, false}, {inf, nan, false},
		{inf, inf, true}, {-inf, inf, false}, {65504, inf, false},
		{inf, 65505, true}, {-inf, -1e9, true}, {inf, 65504, false}, {-inf, 1e9, false},
	} {
		got, want := Must(FromFloats(Float16, []float64{c.got})), Must(Of([]float64{c.want}))
		assert.Equal(t, c.ok, compare(t, got, want, Tolerance{Rtol: 0.25, Atol: 1}).OK(), c)
	}
}

func TestWorstMismatchIsRelativeToTheTolerance(t *testing.T) {
	want := Must(counting(Float32, 100, 100).Transpose(0, 1))
	values := want.Floats()
	values[99*100+1] *= 3 // in the last chunk
	values[99] *= 2       // the larger difference
	c := compare(t, Must(Of(values, 100, 100)), want, Tolerance{Rtol: 0.01})
	assert.Equal(t, "2 of 10000 elements differ (rtol 0.01, atol 0); the worst is at [99, 1]: got 597, want 199", c.String())
}

func TestIntegersAreComparedExactly(t *testing.T) {
	got, want := Must(Of([]int64{5, 1<<60 + 1, 9, -1 << 60})), Must(Of([]int64{4, 1 << 60, 2, -1 << 60}))
	c := compare(t, got, want, DefaultTolerance(Int64))
	assert.Equal(t, Comparison{Elements: 4, Mismatches: 3, WorstIndex: []int{2}, Got: 9, Want: 2}, c)
	assert.False(t, compare(t, Must(Of([]int64{-1})), Must(Of([]uint64{math.MaxUint64})), Tolerance{}).OK())
}

func TestDefaultToleranceAdmitsRoundingToNearestOnly(t *testing.T) {
	want := Must(Random(Float32, 1, 1, 2, 1000))
	for dtype, ulp := range map[DType]float64{Float16: 0x1p-10, BFloat16: 0x1p-7} {
		assert.True(t, compare(t, Must(want.Convert(dtype)), want, DefaultTolerance(dtype)).OK())
		truncated := want.Floats()
		for i, v := range truncated {
			truncated[i] = math.Floor(v/ulp) * ulp
		}
		assert.False(t, compare(t, Must(Of(truncated)), want, DefaultTolerance(dtype)).OK())
	}
}

func TestComparisonAsJSON(t *testing.T) {
	c := compare(t, Must(Of([]float32{1, float32(math.Inf(-1))})), Must(Of([]float32{9, 2})), Tolerance{Atol: 0.5})
	text, err := json.Marshal(c)
	require.NoError(t, err)
	const want = `{"elements":2,"mismatches":2,"worst_index":[1],"got":"-Inf","want":2,"rtol":0,"atol":0.5}`
	assert.JSONEq(t, want, string(text))
	var back Comparison
	require.NoError(t, json.Unmarshal(text, &back))
	assert.Equal(t, c, back)

	text, err = json.Marshal(Comparison{Got: math.NaN()})
	require.NoError(t, err)
	assert.Contains(t, string(text), `"worst_index":[],"got":"NaN"`)
}

func TestWhatCannotBeCompared(t *testing.T) {
	x := counting(Float32, 2, 3)
	assert.EqualError(t, errorOf(Compare(x, counting(Float32, 6), Tolerance{})), "shapes differ: got 2x3, want 6")
	assert.ErrorIs(t, errorOf(Compare(x, Must(Placeholder(Float32, 2, 3)), Tolerance{})), errNoData)
	assert.ErrorContains(t, errorOf(Compare(x, nil, Tolerance{})), "nil")
	for _, tol := range []Tolerance{{Rtol: -1}, {Atol: math.NaN()}, {Rtol: math.Inf(1)}} {
		assert.ErrorContains(t, errorOf(Compare(x, x, tol)), "finite and not negative")
	}
}

func BenchmarkCompare(b *testing.B) {
	want := Must(Random(Float32, 1, -1, 1, 1<<20))
	got := Must(want.Convert(Float16))
	for b.Loop() {
		require.NoError(b, errorOf(Compare(got, want, DefaultTolerance(Float16))))
	}
}
