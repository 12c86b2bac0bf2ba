package tensor

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"
)

// counting returns a tensor that holds 0, 1, 2... in C order.
func counting(t DType, shape ...int) *Tensor {
	values := make([]float64, Shape(shape).Elements())
	for i := range values {
		values[i] = float64(i)
	}
	return Must(FromFloats(t, values, append(Shape{}, shape...)...))
}

func errorOf[T any](_ T, err error) error { return err }

func TestDTypes(t *testing.T) {
	for _, c := range []struct {
		of    DType
		size  int
		names []string
	}{
		{DTypeOf[F16](), 2, []string{"float16", "FP16", "f16", "Half", "torch.float16", "ACL_FLOAT16"}},
		{DTypeOf[BF16](), 2, []string{"bfloat16", "bf16", "DT_BF16", "bfloat16_t"}},
		{DTypeOf[float32](), 4, []string{"float32", "fp32", "FLOAT"}},
		{DTypeOf[float64](), 8, []string{"float64", "double"}},
		{DTypeOf[int8](), 1, []string{"int8"}},
		{DTypeOf[uint8](), 1, []string{"uint8", "uint8_t"}},
		{DTypeOf[int16](), 2, []string{"int16"}},
		{DTypeOf[uint16](), 2, []string{"uint16"}},
		{DTypeOf[int32](), 4, []string{"int32", " I32 "}},
		{DTypeOf[uint32](), 4, []string{"uint32"}},
		{DTypeOf[int64](), 8, []string{"int64", "long"}},
		{DTypeOf[uint64](), 8, []string{"uint64"}},
	} {
		assert.Equal(t, c.names[0], c.of.String())
		assert.Equal(t, c.size, c.of.Size())
		for _, name := range c.names {
			var parsed DType
			require.NoError(t, parsed.UnmarshalText([]byte(name)))
			assert.Equal(t, c.of, parsed, name)
		}
	}
	assert.ErrorContains(t, errorOf(ParseDType("fp8")), `unknown element type "fp8": want float16`)
	assert.Error(t, errorOf(ParseDType("")))
	assert.Zero(t, DType(99).Size())
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = DTypeOf[F16](), NewF16(1).Float32() }))

	text, err := json.Marshal([]DType{BFloat16, 0})
	require.NoError(t, err)
	assert.JSONEq(t, `["bfloat16", ""]`, string(text))
}

func TestF16AgreesWithReference(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 0))
	for range 10000 {
		v := float32(math.Ldexp(source.NormFloat64(), source.IntN(48)-28))
		want := float16.Fromfloat32(v)
		require.Equal(t, want.Bits(), NewF16(v).Bits(), v)
		require.Equal(t, want.Float32(), NewF16(v).Float32(), v)
	}
}

func TestBF16RoundsTiesToEven(t *testing.T) {
	assert.Equal(t, uint16(0xc020), NewBF16(-2.5).Bits())
	assert.Equal(t, float32(1), NewBF16(1+0x1p-8).Float32())
	assert.Equal(t, float32(1+0x1p-6), NewBF16(1+0x3p-8).Float32())
}

func TestParseShape(t *testing.T) {
	for _, text := range []string{"4x32", "4X32", "4×32", "4,32", " 4 x 32 ", "(4, 32)", "[4,32]"} {
		shape, err := ParseShape(text)
		require.NoError(t, err)
		assert.Equal(t, Shape{4, 32}, shape, text)
	}
	for text, want := range map[string]Shape{"": {}, "scalar": {}, "()": {}, "(3,)": {3}, "0x10": {0, 10}} {
		shape, err := ParseShape(text)
		require.NoError(t, err)
		assert.Equal(t, want, shape, text)
	}
	for text, want := range map[string]string{
		"4x":                      `"" is not a whole number`,
		",":                       `"" is not a whole number`,
		"4x1.5":                   `"1.5" is not a whole number`,
		"1x4096,8x4096":           "list of shapes",
		"[4, 8×2]":                "list of shapes",
		"4x-1":                    "negative",
		"99999999999999999999":    "out of range",
		"4294967296x4294967296":   "above the limit",
		"0x4294967296x4294967296": "above the limit",
	} {
		assert.ErrorContains(t, errorOf(ParseShape(text)), want, text)
	}
}

func TestPlaceholder(t *testing.T) {
	x := Must(Placeholder(Float16, 1<<20, 1<<20))
	assert.Equal(t, 1<<41, x.SizeBytes())
	view := Must(Must(x.Transpose(0, 1)).Convert(Float32))
	assert.False(t, view.IsContiguous())
	for _, p := range []*Tensor{x, view, view.Contiguous(), Must(x.Convert(Int8)), Must(x.Slice(0, 1, 2, 1))} {
		assert.False(t, p.HasData())
		assert.Nil(t, p.Bytes())
		assert.Nil(t, p.Floats())
		assert.Zero(t, p.ReadFloats(make([]float64, 1), 0))
		assert.ErrorIs(t, p.CopyFrom(p), errNoData)
	}
}

func TestScalarsAndEmptyTensorsHaveData(t *testing.T) {
	assert.Equal(t, []float64{0}, Must(New(Float32)).Floats())
	assert.Equal(t, Shape{1}, Must(Of([]int32{7})).Shape())
	assert.Equal(t, Shape{}, Must(Of([]int32{7}, Shape{}...)).Shape())
	empty := Must(Must(New(Float32, 0, 3)).Slice(1, 2, 3, 1))
	assert.True(t, empty.HasData())
	assert.Equal(t, []byte{}, empty.Clone().Bytes())
}

func TestTensorSharesNothingWithItsCaller(t *testing.T) {
	values, shape := []int32{1, 2}, []int{2}
	x := Must(Of(values, shape...))
	values[0], shape[0], x.Shape()[0] = 9, 9, 9
	assert.Equal(t, []int64{1, 2}, x.Ints())
}

func TestParse(t *testing.T) {
	assert.Equal(t, []int64{1<<53 + 1, math.MinInt64},
		Must(ParseValues(Int64, "9007199254740993, -9223372036854775808")).Ints())
	assert.Equal(t, []float64{1, -2.5, math.Inf(-1)}, Must(ParseValues(Float16, "[1, -2.5, -inf,]")).Floats())
	assert.Equal(t, []byte{255}, Must(ParseValues(Uint8, "255", Shape{}...)).Bytes())
	assert.Equal(t, Shape{0}, Must(ParseValues(Int32, "")).Shape())

	assert.EqualError(t, errorOf(ParseValues(Int64, "1,2.5")), `value 2, "2.5", is not a valid int64`)
	assert.EqualError(t, errorOf(ParseValues(Int8, "128")), `value 1, "128", is outside the range of int8`)
	assert.EqualError(t, errorOf(ParseValues(Float16, "1e5")), `value 1, "1e5", is outside the range of float16`)
	assert.EqualError(t, errorOf(ParseValues(Float32, "1,,2")), `value 2, "", is not a valid float32`)
	assert.EqualError(t, errorOf(ParseValues(Int8, "1,2,3", 2, 2)), "the count of values is 3, but shape 2x2 holds 4")
}

func TestRandomIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	const elements = 3<<20 + 77
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := Must(Random(Float16, 1, -1, 1, elements)).Bytes()
	runtime.GOMAXPROCS(3)
	assert.True(t, slices.Equal(alone, Must(Random(Float16, 1, -1, 1, elements)).Bytes()))
}

func TestRandom(t *testing.T) {
	for dtype := Float16; dtype <= Uint64; dtype++ {
		values := Must(Random(dtype, 1, 2, 6, 4000)).Floats()
		assert.Equal(t, values, Must(Random(dtype, 1, 2, 6, 4000)).Floats())
		assert.NotEqual(t, values, Must(Random(dtype, 2, 2, 6, 4000)).Floats())
		counts := map[float64]int{}
		for _, v := range values {
			counts[math.Floor(v)]++
		}
		assert.InDeltaMapValues(t, map[float64]int{2: 1000, 3: 1000, 4: 1000, 5: 1000}, counts, 120, dtype)
	}
	for _, c := range []struct {
		dtype  DType
		lo, hi float64
	}{{Uint8, -1, 1}, {Int8, 0, 129}, {Int32, 0.2, 0.8}, {Float32, 1, 1}, {Float32, 0, math.NaN()}, {Float16, 0, 1e5}} {
		assert.ErrorContains(t, errorOf(Random(c.dtype, 1, c.lo, c.hi, 4)), "cannot draw", c)
	}
}

func TestConvert(t *testing.T) {
	x := Must(Of([]float32{0.5, 1.5, 2049, 1e5}, 2, 2))
	assert.Equal(t, []float64{0.5, 1.5, 2048, math.Inf(1)}, Must(x.Convert(Float16)).Floats())
	assert.Equal(t, []int64{0, 2, 2049, 100000}, x.Ints())

	fortran := Must(Must(x.Transpose(0, 1)).Convert(Float64))
	assert.False(t, fortran.IsContiguous())
	assert.Equal(t, []float64{0.5, 2049, 1.5, 1e5}, fortran.Floats())
	assert.Equal(t, []float64{1.5, 1e5}, Must(Must(x.Slice(1, 1, 2, 1)).Convert(Float64)).Floats())
}

// TestViewsFollowIndexArithmetic applies random views to tensors whose values are their own positions.
func TestViewsFollowIndexArithmetic(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		dtype := []DType{Uint8, Int16, Float32, Int64}[source.IntN(4)]
		shape := [3]int{1 + source.IntN(4), 1 + source.IntN(80), 1 + source.IntN(80)}
		if dtype == Uint8 {
			shape = [3]int{4, 8, 8}
		}
		base := counting(dtype, shape[:]...)
		view, first, steps := base, 0, [3]int{shape[1] * shape[2], shape[2], 1}
		for range source.IntN(4) {
			i, j := source.IntN(3), source.IntN(3)
			from, step := source.IntN(shape[i]/4+1), 1+source.IntN(2)
			view = Must(Must(view.Slice(i, from, shape[i], step)).Transpose(i, j-3))
			first, shape[i], steps[i] = first+from*steps[i], (shape[i]-from+step-1)/step, steps[i]*step
			shape[i], shape[j], steps[i], steps[j] = shape[j], shape[i], steps[j], steps[i]
		}
		var want []float64
		zeroed := base.Floats()
		for n := range shape[0] * shape[1] * shape[2] {
			at := first + n/shape[2]/shape[1]*steps[0] + n/shape[2]%shape[1]*steps[1] + n%shape[2]*steps[2]
			want, zeroed[at] = append(want, float64(at)), 0
		}
		require.True(t, slices.Equal(want, view.Floats()), "read")
		require.True(t, slices.Equal(want, view.Contiguous().Floats()), "packed")

		start, part := source.IntN(len(want)), make([]float64, 50)
		require.Equal(t, want[start:min(start+50, len(want))], part[:view.ReadFloats(part, start)])

		require.NoError(t, view.CopyFrom(Must(New(dtype, shape[:]...))))
		require.True(t, slices.Equal(zeroed, base.Floats()), "unpacked")
	}
}

func TestCopyFromAnOverlappingView(t *testing.T) {
	x := counting(Int32, 2, 2)
	require.NoError(t, x.CopyFrom(Must(x.Transpose(0, 1))))
	assert.Equal(t, []int64{0, 2, 1, 3}, x.Ints())
}

func TestContiguity(t *testing.T) {
	x := counting(Uint8, 3, 2)
	assert.Same(t, x, x.Contiguous())
	assert.Equal(t, []byte{2, 3}, Must(Must(x.Slice(0, 1, 3, math.MaxInt)).Reshape(2)).Bytes())
	assert.Nil(t, Must(x.Slice(1, 0, 1, 1)).Bytes())
	assert.True(t, Must(counting(Uint8, 1, 4).Transpose(0, 1)).IsContiguous())
}

func TestBadViews(t *testing.T) {
	x := counting(Float32, 2, 3)
	assert.ErrorContains(t, errorOf(x.Reshape(5)), "6 elements against 5")
	assert.ErrorContains(t, errorOf(Must(x.Transpose(0, 1)).Reshape(6)), "call Contiguous first")
	assert.EqualError(t, errorOf(x.Transpose(0, 2)), "shape 2x3 has no axis 2")
	assert.EqualError(t, errorOf(counting(Float32).Transpose(0, 0)), "shape scalar has no axis 0")
	assert.ErrorContains(t, errorOf(x.Slice(1, 0, 4, 1)), "slice [0, 4) does not lie within axis 1")
	assert.ErrorContains(t, errorOf(x.Slice(1, 0, 3, 0)), "step must be at least 1")
	assert.EqualError(t, x.CopyFrom(counting(Float32, 3, 2)), "cannot copy float32 of shape 3x2 into float32 of shape 2x3")
}

func BenchmarkPackFortranOrder(b *testing.B) {
	x, packed := Must(Must(Random(Float16, 1, -1, 1, 2048, 2048)).Transpose(0, 1)), Must(New(Float16, 2048, 2048))
	b.SetBytes(int64(x.SizeBytes()))
	for b.Loop() {
		require.NoError(b, packed.CopyFrom(x))
	}
}

// BenchmarkReadFloats reads rows of 256 elements, as a reference does.
func BenchmarkReadFloats(b *testing.B) {
	x, row := Must(Random(Float16, 1, -1, 1, 256, 256)), make([]float64, 256)
	b.ReportAllocs()
	b.SetBytes(int64(x.SizeBytes()))
	for b.Loop() {
		for start := 0; start < x.Elements(); start += len(row) {
			x.ReadFloats(row, start)
		}
	}
}
