package formulas

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A typed is a call on one type, with what is expected of it.
type typed[T Element] struct {
	call func(operands[T])
	// The domain is where the results are finite, within the documented one.
	lo, hi float64
	tolerance
	// steps are ours and the vendor's, on A2, which were counted in its source.
	steps [2]int
	// tmp is the vendor's most and least scratch for 1000 elements.
	tmp [2]int
}

// A function has one source.
type function struct {
	name  string
	want  func(float64) float64
	sizes func(tensor.Shape, int, bool) (int, int)
	half  typed[Half]
	float typed[float32]
	// inPlace has dst be src, in half and in float32.
	inPlace [2]bool
	// special are inputs outside the domain, each before its result.
	special []float64
}

func of[T Element](call func(dst, src LocalTensor[T], count int, p ...LibraryParams)) func(operands[T]) {
	return func(o operands[T]) { call(o.y, o.x, o.n, o.p) }
}

func geluOf[T Element](call func(dst, src LocalTensor[T], count int, p ...GeluParams), p GeluParams) func(operands[T]) {
	return func(o operands[T]) {
		p.SharedTmpBuffer = o.p.SharedTmpBuffer
		call(o.y, o.x, o.n, p)
	}
}

func swishOf[T Element](o operands[T])    { Swish(o.y, o.x, 1.5, o.n) }
func expOf[T Element](o operands[T])      { ExpHighPrecision(o.y, o.x, 10, o.n, o.p) }
func clampMaxOf[T Element](o operands[T]) { ClampMax(o.y, o.x, 2.5, o.n) }
func clampMinOf[T Element](o operands[T]) { ClampMin(o.y, o.x, 2.5, o.n) }

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
func gelu(x float64) float64    { return x * sigmoid(2*math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)) }

func fasterGelu(x float64) float64 { return x * sigmoid(1.702*x) }

func fasterGeluV2(x float64) float64 {
	return x * (0.5 + math.Copysign(0.5-0.1444*math.Pow(min(math.Abs(0.7071*x), 1.769)-1.769, 2), x))
}

func lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// digamma is the slope of math.Lgamma, by differences that are small beside the distance to a pole.
func digamma(x float64) float64 {
	switch {
	case x <= 0 && x == math.Trunc(x):
		return nan
	case x < 0:
		return digamma(1-x) - math.Pi/math.Tan(math.Pi*(x-math.Round(x)))
	}
	h := 1e-5 * x
	return (lgamma(x+h) - lgamma(x-h)) / (2 * h)
}

func sign(x float64) float64 { return math.Copysign(min(1, math.Ceil(math.Abs(x))), x) }

func noScratch(tensor.Shape, int, bool) (int, int) { return 0, 0 }

func geluSizes(shape tensor.Shape, typeSize int, _ bool) (int, int) {
	return GetGeluMaxMinTmpSize(shape, typeSize)
}

const (
	maxHalf, maxFloat = 65504, math.MaxFloat32
	// ulp is the last place of a float32 at 1, and halfUlp that of a half.
	ulp, halfUlp = 0x1p-23, 0x1p-10
)

var (
	exact = tolerance{}
	// rounded is for a half that was computed as a good float32.
	rounded       = tolerance{halfUlp, 0x1p-24}
	both, neither = [2]bool{true, true}, [2]bool{}
)

// Where a tolerance is wider than a few ulp, the method is: Taylor series that end early in Asin, Acos and Atan, a fit
// in Erfc, and half as the working type in the activations.
func functions(t *testing.T) []function {
	a2 := simtest.Device(t, "a2").Chip()
	roundSizes := func(shape tensor.Shape, typeSize int, _ bool) (int, int) {
		return GetRoundMaxMinTmpSize(a2, shape, typeSize)
	}
	type h = typed[Half]
	type f = typed[float32]
	type two = [2]int
	precise, fast := GeluParams{HighPrecision: true}, GeluParams{HighPerformance: true}
	return []function{
		{"Sigmoid", sigmoid, GetSigmoidMaxMinTmpSize,
			h{of(Sigmoid[Half]), -maxHalf, maxHalf, tolerance{2 * halfUlp, 0x1p-16}, two{5, 5}, two{2000, 256}},
			f{of(Sigmoid[float32]), -maxFloat, maxFloat, tolerance{2 * ulp, 0x1p-127}, two{5, 5}, two{4000, 256}},
			both, []float64{inf, 1, -inf, 0, nan, nan}},
		{"Tanh", math.Tanh, GetTanhMaxMinTmpSize,
			h{of(Tanh[Half]), -maxHalf, maxHalf, rounded, two{9, 9}, two{8000, 1024}},
			f{of(Tanh[float32]), -maxFloat, maxFloat, tolerance{ulp, ulp}, two{7, 7}, two{4000, 256}},
			both, []float64{inf, 1, -inf, -1, nan, nan}},
		{"Silu", func(x float64) float64 { return x * sigmoid(x) }, noScratch,
			h{of(Silu[Half]), -maxHalf, maxHalf, tolerance{2 * halfUlp, 2e-4}, two{4, 4}, two{}},
			f{of(Silu[float32]), -maxFloat, maxFloat, tolerance{2 * ulp, 0x1p-120}, two{4, 4}, two{}},
			neither, []float64{inf, inf, nan, nan}},
		{"Swish", func(x float64) float64 { return x * sigmoid(1.5*x) }, noScratch,
			h{swishOf[Half], -maxHalf, maxHalf, tolerance{2 * halfUlp, 2e-4}, two{4, 4}, two{}},
			f{swishOf[float32], -maxFloat, maxFloat, tolerance{2 * ulp, 1e-8}, two{4, 4}, two{}},
			neither, []float64{inf, inf, nan, nan}},
		{"Gelu", gelu, geluSizes,
			h{geluOf(Gelu[Half], GeluParams{}), -maxHalf, maxHalf, tolerance{2 * halfUlp, 2e-4}, two{13, 13}, two{12000, 768}},
			f{geluOf(Gelu[float32], GeluParams{}), -maxFloat, maxFloat, tolerance{2 * ulp, 3e-8}, two{13, 13}, two{12000, 768}},
			both, []float64{inf, inf, nan, nan}},
		{"Gelu with flags", gelu, geluSizes,
			h{geluOf(Gelu[Half], precise), -maxHalf, maxHalf, rounded, two{15, 15}, two{12000, 768}},
			f{geluOf(Gelu[float32], fast), -maxFloat, maxFloat, tolerance{3e-3, 3e-8}, two{14, 14}, two{12000, 768}},
			both, nil},
		{"FasterGelu", fasterGelu, geluSizes,
			h{geluOf(FasterGelu[Half], precise), -maxHalf, maxHalf, rounded, two{6, 6}, two{12000, 768}},
			f{geluOf(FasterGelu[float32], precise), -maxFloat, maxFloat, tolerance{2 * ulp, 3e-8}, two{4, 4}, two{12000, 768}},
			both, []float64{inf, inf, nan, nan}},
		{"FasterGeluV2", fasterGeluV2, geluSizes,
			h{geluOf(FasterGeluV2[Half], precise), -maxHalf, maxHalf, tolerance{halfUlp, 2e-7}, two{15, 15}, two{12000, 768}},
			f{geluOf(FasterGeluV2[float32], precise), -maxFloat, maxFloat, tolerance{2 * ulp, 2e-7}, two{13, 13}, two{12000, 768}},
			both, []float64{nan, nan}},

		{"Exp", math.Exp, GetExpMaxMinTmpSize,
			h{expOf[Half], -maxHalf, 11.08, rounded, two{36, 36}, two{16000, 1024}},
			f{expOf[float32], -maxFloat, 88.72, tolerance{4 * ulp, 0x1p-147}, two{35, 35}, two{12000, 768}},
			both, []float64{100, inf, nan, nan}},
		{"Log", math.Log, GetLogMaxMinTmpSize,
			h{of(Log[Half]), 0x1p-24, maxHalf, rounded, two{1, 1}, two{}},
			f{of(Log[float32]), 0x1p-149, maxFloat, tolerance{ulp, 0}, two{1, 1}, two{}},
			both, []float64{0, -inf, -1, nan, inf, inf, nan, nan}},
		{"Log2", func(x float64) float64 { return math.Log(x) * math.Log2E }, GetLog2MaxMinTmpSize,
			h{of(Log2[Half]), 0x1p-24, maxHalf, rounded, two{4, 4}, two{4000, 256}},
			f{of(Log2[float32]), 0x1p-149, maxFloat, tolerance{2 * ulp, 0}, two{2, 2}, two{}},
			both, []float64{0, -inf, -1, nan, inf, inf}},
		{"Log10", math.Log10, GetLog10MaxMinTmpSize,
			h{of(Log10[Half]), 0x1p-24, maxHalf, tolerance{2 * halfUlp, 0}, two{2, 2}, two{}},
			f{of(Log10[float32]), 0x1p-149, maxFloat, tolerance{2 * ulp, 0}, two{2, 2}, two{}},
			both, []float64{0, -inf, -1, nan, inf, inf}},

		{"Sin", math.Sin, GetSinMaxMinTmpSize,
			h{of(Sin[Half]), -maxHalf, maxHalf, rounded, two{29, 29}, two{16000, 2048}},
			f{of(Sin[float32]), -maxHalf, maxHalf, tolerance{3 * ulp, 1e-8}, two{27, 27}, two{12000, 768}},
			both, []float64{inf, nan, nan, nan}},
		{"Cos", math.Cos, GetCosMaxMinTmpSize,
			h{of(Cos[Half]), -maxHalf, maxHalf, rounded, two{36, 36}, two{16000, 2048}},
			f{of(Cos[float32]), -maxHalf, maxHalf, tolerance{3 * ulp, 1e-8}, two{34, 34}, two{12000, 768}},
			both, []float64{inf, nan, nan, nan}},
		{"Tan", math.Tan, GetTanMaxMinTmpSize,
			h{of(Tan[Half]), -170, 170, rounded, two{35, 34}, two{20000, 2560}},
			f{of(Tan[float32]), -maxHalf, maxHalf, tolerance{8 * ulp, 0x1p-149}, two{33, 33}, two{16000, 1024}},
			both, []float64{inf, nan, nan, nan}},
		{"Asin", math.Asin, GetAsinMaxMinTmpSize,
			h{of(Asin[Half]), -1, 1, rounded, two{55, 60}, two{12000, 1536}},
			f{of(Asin[float32]), -1, 1, tolerance{1e-4, 1e-18}, two{52, 56}, two{8000, 512}},
			neither, []float64{1.5, nan, -1.5, nan, nan, nan}},
		{"Acos", math.Acos, GetAcosMaxMinTmpSize,
			h{of(Acos[Half]), -1, 1, rounded, two{57, 63}, two{12000, 1536}},
			f{of(Acos[float32]), -1, 1, tolerance{1e-4, 1e-6}, two{54, 58}, two{8000, 512}},
			neither, []float64{1.5, nan, -1.5, nan, nan, nan}},
		{"Atan", math.Atan, GetAtanMaxMinTmpSize,
			h{of(Atan[Half]), -maxHalf, maxHalf, rounded, two{74, 79}, two{24000, 3072}},
			f{of(Atan[float32]), -maxFloat, maxFloat, tolerance{1e-4, 1e-30}, two{72, 77}, two{20000, 1280}},
			both, []float64{inf, math.Pi / 2, -inf, -math.Pi / 2, nan, nan}},

		{"Sinh", math.Sinh, GetSinhMaxMinTmpSize,
			h{of(Sinh[Half]), -11.78, 11.78, rounded, two{8, 8}, two{8000, 1024}},
			f{of(Sinh[float32]), -89.4, 89.4, tolerance{40 * ulp, ulp}, two{6, 6}, two{4000, 256}},
			both, []float64{inf, inf, -inf, -inf, 100, inf, nan, nan}},
		{"Cosh", math.Cosh, GetCoshMaxMinTmpSize,
			h{of(Cosh[Half]), -11.78, 11.78, rounded, two{7, 7}, two{12000, 1536}},
			f{of(Cosh[float32]), -86, 89.4, tolerance{40 * ulp, 0}, two{5, 5}, two{8000, 512}},
			both, []float64{inf, inf, -inf, inf, -100, inf, nan, nan}},
		{"Asinh", math.Asinh, GetAsinhMaxMinTmpSize,
			h{of(Asinh[Half]), -maxHalf, maxHalf, tolerance{halfUlp, ulp}, two{13, 14}, two{6000, 768}},
			f{of(Asinh[float32]), -maxHalf, maxHalf, tolerance{ulp, 2 * ulp}, two{11, 11}, two{12000, 768}},
			both, []float64{nan, nan}},
		{"Acosh", math.Acosh, GetAcoshMaxMinTmpSize,
			h{of(Acosh[Half]), 1, maxHalf, rounded, two{9, 9}, two{4000, 512}},
			f{of(Acosh[float32]), 1, maxHalf, tolerance{ulp, 1e-6}, two{7, 7}, two{4000, 256}},
			both, []float64{0.5, nan, -2, nan, -60000, nan, nan, nan}},
		{"Atanh", math.Atanh, GetAtanhMaxMinTmpSize,
			h{of(Atanh[Half]), -0.9999, 0.9999, rounded, two{8, 8}, two{8000, 1024}},
			f{of(Atanh[float32]), -0.9999, 0.9999, tolerance{ulp, ulp}, two{6, 6}, two{4000, 256}},
			both, []float64{1, inf, -1, -inf, 2, nan, nan, nan}},
		{"Erf", math.Erf, GetErfMaxMinTmpSize,
			h{of(Erf[Half]), -maxHalf, maxHalf, rounded, two{26, 26}, two{16000, 2048}},
			f{of(Erf[float32]), -maxFloat, maxFloat, tolerance{4 * ulp, 0x1p-149}, two{24, 24}, two{12000, 768}},
			both, []float64{inf, 1, -inf, -1, nan, nan}},
		{"Erfc", math.Erfc, GetErfcMaxMinTmpSize,
			h{of(Erfc[Half]), -maxHalf, maxHalf, rounded, two{41, 42}, two{32000, 4096}},
			f{of(Erfc[float32]), -maxFloat, maxFloat, tolerance{1e-5, 0x1p-147}, two{39, 40}, two{28000, 1792}},
			both, []float64{inf, 0, -inf, 2, nan, nan}},

		{"Lgamma", lgamma, GetLgammaMaxMinTmpSize,
			h{of(Lgamma[Half]), -maxHalf, 8000, tolerance{halfUlp, 3e-4}, two{129, 119}, two{52000, 6656}},
			f{of(Lgamma[float32]), -1e6, 4e36, tolerance{1e-4, 3e-4}, two{127, 210}, two{32000, 2048}},
			both, []float64{0, inf, -3, inf, 1, 0, 2, 0, inf, inf, -inf, inf, -60000, inf, nan, nan}},
		{"Digamma", digamma, GetDigammaMaxMinTmpSize,
			h{of(Digamma[Half]), -maxHalf, maxHalf, tolerance{halfUlp, 2e-6}, two{138, 207}, two{32000, 4096}},
			f{of(Digamma[float32]), -1e6, maxFloat, tolerance{4 * ulp, 2e-6}, two{136, 194}, two{28000, 1792}},
			[2]bool{true, false}, []float64{0, -inf, -3, nan, 1, -0.5772156649, inf, inf, -inf, nan, nan, nan}},

		{"Ceil", math.Ceil, GetCeilMaxMinTmpSize,
			h{of(Ceil[Half]), -maxHalf, maxHalf, exact, two{3, 3}, two{4000, 512}},
			f{of(Ceil[float32]), -2e9, 2e9, exact, two{1, 1}, two{4000, 256}},
			both, []float64{inf, inf, -inf, -inf, nan, nan}},
		{"Floor", math.Floor, GetFloorMaxMinTmpSize,
			h{of(Floor[Half]), -maxHalf, maxHalf, exact, two{3, 3}, two{4000, 512}},
			f{of(Floor[float32]), -2e9, 2e9, exact, two{1, 1}, two{}},
			both, []float64{inf, inf, -inf, -inf, nan, nan}},
		{"Round", math.RoundToEven, roundSizes,
			h{of(Round[Half]), -maxHalf, maxHalf, exact, two{3, 3}, two{2000, 256}},
			f{of(Round[float32]), -2e9, 2e9, exact, two{1, 1}, two{}},
			both, []float64{inf, inf, 2.5, 2, -3.5, -4, nan, nan}},
		{"Trunc", math.Trunc, GetTruncMaxMinTmpSize,
			h{of(Trunc[Half]), -maxHalf, maxHalf, exact, two{3, 3}, two{4000, 512}},
			f{of(Trunc[float32]), -2e9, 2e9, exact, two{1, 1}, two{4000, 256}},
			both, []float64{inf, inf, -inf, -inf, nan, nan}},
		{"Frac", func(x float64) float64 { return x - math.Trunc(x) }, GetFracMaxMinTmpSize,
			h{of(Frac[Half]), -maxHalf, maxHalf, exact, two{4, 4}, two{8000, 1024}},
			f{of(Frac[float32]), -2e9, 2e9, exact, two{2, 2}, two{}},
			[2]bool{true, false}, []float64{inf, nan, nan, nan}},
		{"Sign", sign, GetSignMaxMinTmpSize,
			h{of(Sign[Half]), -maxHalf, maxHalf, exact, two{6, 8}, two{6000, 768}},
			f{of(Sign[float32]), -maxFloat, maxFloat, exact, two{6, 8}, two{12000, 768}},
			neither, []float64{inf, 1, -inf, -1, nan, 0}},
		{"ClampMax", func(x float64) float64 { return min(x, 2.5) }, noScratch,
			h{clampMaxOf[Half], -maxHalf, maxHalf, exact, two{1, 1}, two{}},
			f{clampMaxOf[float32], -maxFloat, maxFloat, exact, two{1, 1}, two{}},
			both, []float64{inf, 2.5, nan, nan}},
		{"ClampMin", func(x float64) float64 { return max(x, 2.5) }, noScratch,
			h{clampMinOf[Half], -maxHalf, maxHalf, exact, two{1, 1}, two{}},
			f{clampMinOf[float32], -maxFloat, maxFloat, exact, two{1, 1}, two{}},
			both, []float64{-inf, 2.5, nan, nan}},
	}
}

func TestFunctionsOfOneSource(t *testing.T) {
	for _, f := range functions(t) {
		t.Run(f.name+"/half", func(t *testing.T) { f.half.test(t, &f, everyHalf(f.half.lo, f.half.hi), f.inPlace[0]) })
		t.Run(f.name+"/float", func(t *testing.T) { f.float.test(t, &f, floats(f.float.lo, f.float.hi), f.inPlace[1]) })
	}
}

func (c typed[T]) test(t *testing.T, f *function, domain []float64, inPlace bool) {
	isPole := func(x float64) bool {
		return !(math.Abs(f.want(x)) <= map[int]float64{2: maxHalf, 4: maxFloat}[SizeOf[T]()])
	}
	domain = slices.DeleteFunc(domain, isPole)
	all := elementwise(t, "a2", 0, domain, nil, c.call).clean(t)
	near(t, all.values, func(i int) float64 { return f.want(domain[i]) }, c.tolerance, domain)

	var special, results []float64
	for i := 0; i < len(f.special); i += 2 {
		special, results = append(special, f.special[i]), append(results, f.special[i+1])
	}
	got := elementwise(t, "a2", 0, special, nil, c.call).clean(t, diag.NotFinite).values
	near(t, got, func(i int) float64 { return results[i] }, c.tolerance, special)

	// The rest is on a sample, whose count fills no block.
	var sample, want []float64
	for i := range 203 {
		at := i * len(domain) / 203
		sample, want = append(sample, domain[at]), append(want, all.values[at])
	}
	assert.Equal(t, c.steps[0], elementwise(t, "a2", 0, sample, nil, c.call).steps, "the vendor's are %d", c.steps[1])
	most, least := f.sizes(tensor.Shape{10, 100}, tensor.DTypeOf[T]().Size(), false)
	assert.Equal(t, c.tmp, [2]int{most, least})
	assert.Equal(t, want, elementwise(t, "a2", max(least, isa.BlockBytes), sample, nil, c.call).clean(t).values, "in chunks")

	over := elementwise(t, "a2", 0, sample, nil, func(o operands[T]) {
		o.x = o.y
		c.call(o)
	})
	if inPlace {
		assert.Equal(t, want, over.clean(t).values, "in place")
	} else {
		over.finds(t, diag.OperandOverlap, `src in "y" and dst in "y"`)
	}

	switch f.name {
	case "Exp": // which the 310P lacks
		return
	case "Silu", "Swish", "FasterGelu": // which there divide by an Exp that saturates
		sample = slices.DeleteFunc(sample, func(x float64) bool { return x < -7 })
	}
	saturating := elementwise(t, "310p", 0, sample, nil, c.call).clean(t)
	near(t, saturating.values, func(i int) float64 { return f.want(sample[i]) }, c.tolerance, sample)
}
