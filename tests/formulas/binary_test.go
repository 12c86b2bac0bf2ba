package formulas

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// ofTwo checks a call's values with the least scratch, and its steps, which are the vendor's unless that is said.
func ofTwo[T Element](t *testing.T, call func(operands[T]), want func(x, x1 float64) float64, tol tolerance, steps, tmpBytes int) {
	t.Helper()
	x, x1 := roundedTo[T](uniform(1, 1003, -9, 9)), roundedTo[T](uniform(2, 1003, -9, 9))
	got := elementwise(t, "a2", max(32, tmpBytes), x, x1, call).clean(t).values
	near(t, got, func(i int) float64 { return want(x[i], x1[i]) }, tol, x, x1)
	assert.Equal(t, steps, elementwise(t, "a2", 0, x, x1, call).steps)
}

func ofBoth[T Element](call func(dst, src0, src1 LocalTensor[T], count int, p ...LibraryParams)) func(operands[T]) {
	return func(o operands[T]) { call(o.y, o.x, o.x1, o.n, o.p) }
}

func swiGLUOf[T Element](o operands[T]) { SwiGLU(o.y, o.x, o.x1, 0.5, o.n, o.p) }
func axpyOf[T Element](o operands[T])   { AxpyHighPrecision(o.y, o.x, 0.375, o.n, o.p) }

func TestFunctionsOfTwoSources(t *testing.T) {
	swiGLU := func(x, gate float64) float64 { return x * gate * sigmoid(0.5*gate) }
	ofTwo(t, swiGLUOf[Half], swiGLU, rounded, 8, 1536)
	ofTwo(t, swiGLUOf[float32], swiGLU, tolerance{3 * ulp, 0}, 5, 0)

	geGLU := func(x, gate float64) float64 { return x * gelu(gate) }
	ofTwo(t, ofBoth(GeGLU[Half]), geGLU, rounded, 11, 1024)
	ofTwo(t, ofBoth(GeGLU[float32]), geGLU, tolerance{3 * ulp, 2e-7}, 8, 0)

	reGlu := func(x, gate float64) float64 { return x * max(gate, 0) }
	ofTwo(t, ofBoth(ReGlu[Half]), reGlu, rounded, 5, 1536)
	ofTwo(t, ofBoth(ReGlu[BFloat16]), reGlu, tolerance{0x1p-8, 0}, 5, 1536)
	ofTwo(t, ofBoth(ReGlu[float32]), reGlu, tolerance{ulp, 0}, 2, 0)

	ofTwo(t, ofBoth(Fmod[Half]), math.Mod, exact, 7, 2048)
	ofTwo(t, ofBoth(Fmod[float32]), math.Mod, tolerance{0, 8 * ulp}, 4, 256)

	// dst starts as the second source.
	axpy := func(x, y float64) float64 { return y + 0.375*x }
	ofTwo(t, axpyOf[Half], axpy, rounded, 5, 1024)
	ofTwo(t, axpyOf[float32], axpy, tolerance{0, 8 * ulp}, 1, 0)

	ofTwo(t, ofBoth(Xor[int16]), func(x, x1 float64) float64 { return float64(int(x) ^ int(x1)) }, exact, 4, 256)
}

func TestScratchOfTwoSources(t *testing.T) {
	pair := func(a, b int) [2]int { return [2]int{a, b} }
	shape, a2, old := tensor.Shape{1000}, simtest.Device(t, "a2").Chip(), simtest.Device(t, "310p").Chip()
	for i, c := range [][2][2]int{
		{pair(GetSwiGLUMaxMinTmpSize(shape, 2, false)), {12000, 1536}},
		{pair(GetGeGLUMaxMinTmpSize(shape, 2, false)), {8000, 1024}},
		{pair(GetGeGLUMaxMinTmpSize(shape, 4, false)), {0, 0}},
		{pair(GetReGluMaxMinTmpSize(shape, 2, false)), {12000, 1536}},
		{pair(GetReGluMaxMinTmpSize(shape, 4, false)), {256, 256}},
		{pair(GetFmodMaxMinTmpSize(shape, 2, false)), {16000, 2048}},
		{pair(GetFmodTmpBufferFactorSize(4)), {1, 0}},
		{pair(GetAxpyMaxMinTmpSize(shape, 2, false)), {8000, 1024}},
		{pair(GetXorMaxMinTmpSize(shape, 2, false)), {2000, 256}},
		{pair(GetPowerMaxMinTmpSize(a2, shape, tensor.Float16, true)), {28256, 2048}},
		{pair(GetPowerMaxMinTmpSize(a2, shape, tensor.Float32, false)), {16256, 1280}},
		{pair(GetPowerMaxMinTmpSize(a2, shape, tensor.Int32, true)), {28000, 1792}},
		{pair(GetPowerMaxMinTmpSize(old, shape, tensor.Float32, true)), {24256, 1792}},
		{pair(GetPowerTmpBufferFactorSize(old, tensor.Float16, false)), {16, 256}},
		{pair(GetSinMaxMinTmpSize(shape, 4, true)), {8000, 512}},
		{pair(GetExpMaxMinTmpSize(shape, 4, true)), {8000, 512}},
	} {
		assert.Equal(t, c[1], c[0], "case %d", i)
	}
}

// grid pairs every base with every exponent.
func grid(bases, exponents []float64) (x, x1 []float64) {
	for _, base := range bases {
		for _, exponent := range exponents {
			x, x1 = append(x, base), append(x1, exponent)
		}
	}
	return x, x1
}

func TestPowerOfFloats(t *testing.T) {
	// The error of the logarithm is multiplied by the exponent.
	tol := tolerance{32 * ulp, 0}
	x, x1 := grid(roundedTo[Half](uniform(1, 40, 0.2, 6)), roundedTo[Half](uniform(2, 40, -5, 5)))
	negative, whole := grid(roundedTo[Half](uniform(3, 10, -6, -0.2)), []float64{-5, -2, -1, 0, 1, 2, 3, 6})
	x, x1 = append(x, negative...), append(x1, whole...)
	want := func(i int) float64 { return math.Pow(x[i], x1[i]) }
	for _, chip := range []string{"a2", "310p"} {
		near(t, elementwise(t, chip, 1536, x, x1, ofBoth(Power[float32])).clean(t).values, want, tol, x, x1)
		near(t, elementwise(t, chip, 2304, x, x1, ofBoth(Power[Half])).clean(t).values, want, rounded, x, x1)
	}
	assert.Equal(t, 31, elementwise(t, "a2", 0, x, x1, ofBoth(Power[float32])).steps, "the vendor's are 33, and 9 short ones")

	square := elementwise(t, "a2", 1536, x, nil, func(o operands[float32]) { PowerScalar(o.y, o.y, 2, o.n, o.p) }).clean(t)
	near(t, square.values, func(i int) float64 { return x[i] * x[i] }, tol, x)
	ofThree := elementwise(t, "a2", 2048, x1, nil, func(o operands[Half]) { PowerOfScalar(o.y, 3, o.x, o.n, o.p) }).clean(t)
	near(t, ofThree.values, func(i int) float64 { return math.Pow(3, x1[i]) }, rounded, x1)
}

func TestPowerHasTheSpecialValuesOfPow(t *testing.T) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 3, -3, 0x1p100, -0x1p100, inf, -inf, nan}
	x, x1 := grid(special, special)
	want := make([]float64, len(x))
	for i := range want {
		want[i] = float64(float32(math.Pow(x[i], x1[i])))
	}
	got := elementwise(t, "a2", 0, x, x1, ofBoth(Power[float32])).clean(t, diag.NotFinite).values
	near(t, got, func(i int) float64 { return want[i] }, tolerance{1e-5, 0}, x, x1)
	for i := range got {
		assert.True(t, math.IsNaN(got[i]) || math.Signbit(got[i]) == math.Signbit(want[i]), "%v to the %v", x[i], x1[i])
	}
}

func TestPowerOfIntegersOverflowsAsMulDoes(t *testing.T) {
	x, x1 := grid([]float64{0, 1, -1, 2, -2, 3, -7, 46341}, []float64{-4, -3, -1, 0, 1, 2, 3, 7, 8, 19, 31, 45})
	want := func(i int) float64 {
		if x1[i] < 0 && math.Abs(x[i]) != 1 {
			return 0
		}
		return max(math.MinInt32, min(math.MaxInt32, math.Pow(x[i], x1[i])))
	}
	wrapped := func(i int) float64 {
		if x1[i] < 0 {
			return want(i)
		}
		power := int32(1)
		for range int(x1[i]) {
			power *= int32(x[i])
		}
		return float64(power)
	}
	near(t, elementwise(t, "310p", 1792, x, x1, ofBoth(Power[int32])).clean(t).values, want, exact, x, x1)
	near(t, elementwise(t, "a2", 1536, x, x1, ofBoth(Power[int32])).clean(t).values, wrapped, exact, x, x1)
	cubes := elementwise(t, "a2", 0, []float64{2, -5}, nil, func(o operands[int32]) { PowerScalar(o.y, o.x, 3, o.n) })
	assert.Equal(t, []float64{8, -125}, cubes.clean(t).values)
}
