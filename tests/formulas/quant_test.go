package formulas

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// converting has a source and two tensors of factors in UB.
type converting[D, S, F Element] struct {
	dst             LocalTensor[D]
	src             LocalTensor[S]
	scales, offsets LocalTensor[F]
	tmp             LocalTensor[uint8]
}

func load[T Element](k *Core, pipe *TPipe, name string) LocalTensor[T] {
	gm := Global[T](k, name)
	local := NewTBuf[T](pipe, name, VECCALC, gm.GetSize()*SizeOf[T]()).Get()
	DataCopy(local, gm, gm.GetSize())
	return local
}

// convert gives that many elements of dst, which start as 0.
func convert[D, S, F Element](t *testing.T, chip string, elements, tmpBytes int, src, scales, offsets []float64, call func(converting[D, S, F])) outcome {
	t.Helper()
	o := launch(t, chip, func(k *Core) {
		pipe := NewTPipe(k)
		c := converting[D, S, F]{dst: load[D](k, pipe, "out"), src: load[S](k, pipe, "src"),
			scales: load[F](k, pipe, "scales"), offsets: load[F](k, pipe, "offsets")}
		if tmpBytes > 0 {
			c.tmp = NewTBuf[uint8](pipe, "tmp", VECCALC, tmpBytes).Get()
		}
		k.PipeBarrier(PIPE_ALL)
		call(c)
		k.PipeBarrier(PIPE_ALL)
		DataCopy(Global[D](k, "out"), c.dst, c.dst.GetSize())
	}, tensorOf[D](make([]float64, elements)),
		sim.In("src", tensorOf[S](src)), sim.In("scales", tensorOf[F](scales)), sim.In("offsets", tensorOf[F](offsets)))
	o.values = o.values[:elements]
	return o
}

func toHalf(x float64) float64 { return roundedTo[Half]([]float64{x})[0] }

func whole(values []float64) []float64 {
	for i := range values {
		values[i] = math.Round(values[i])
	}
	return values
}

func testQuant[T Element](t *testing.T, castSteps int) {
	const rows, channels = 3, 320
	src := roundedTo[T](uniform(1, rows*channels, -90, 90))
	scales, offsets := roundedTo[T](uniform(2, channels, 0.5, 2)), roundedTo[T](uniform(3, channels, -9, 9))
	quantised := func(x, scale, offset float64) float64 {
		return max(-128, min(127, math.RoundToEven(toHalf(toHalf(toHalf(x)*toHalf(scale))+toHalf(offset)))))
	}
	type tensors = converting[int8, T, T]
	perTensor := func(c tensors) {
		AscendQuant(c.dst, c.src, PerTensor(1.7), PerTensor(-0.3), len(src), QuantParams{SharedTmpBuffer: c.tmp})
	}
	for _, chip := range []string{"a2", "310p", "910"} {
		near(t, convert(t, chip, len(src), 512, src, nil, nil, perTensor).clean(t).values,
			func(i int) float64 { return quantised(src[i], 1.7, -0.3) }, exact, src)
	}
	assert.Equal(t, 3+castSteps, convert(t, "a2", len(src), 0, src, nil, nil, perTensor).steps)

	perChannel := func(c tensors) {
		AscendQuant(c.dst, c.src, PerChannel(c.scales), PerChannel(c.offsets), len(src),
			QuantParams{SharedTmpBuffer: c.tmp, ScaleCount: channels})
	}
	near(t, convert(t, "a2", len(src), 512, src, scales, offsets, perChannel).clean(t).values,
		func(i int) float64 { return quantised(src[i], scales[i%channels], offsets[i%channels]) }, exact, src)
	assert.Equal(t, 2*castSteps+rows*(3+castSteps), convert(t, "a2", len(src), 0, src, scales, offsets, perChannel).steps)
	convert(t, "910", len(src), 0, src, scales, offsets, perChannel).finds(t, diag.Parameter, "lacks AscendQuantPerChannel")

	inPlace := convert(t, "a2", len(src), 512, src, nil, nil, func(c tensors) {
		bytes := ReinterpretCast[int8](c.src)
		AscendQuant(bytes, c.src, PerTensor(1), PerTensor(0), len(src), QuantParams{SharedTmpBuffer: c.tmp})
		DataCopy(c.dst, bytes, len(src))
	})
	near(t, inPlace.clean(t).values, func(i int) float64 { return quantised(src[i], 1, 0) }, exact, src)
}

func TestQuant(t *testing.T) {
	testQuant[Half](t, 0)
	testQuant[float32](t, 1)
}

// testDequant has a scale for the first calCount of each row. The vendor's takes the same steps.
func testDequant[D, F Element](t *testing.T, chip string, p DequantParams, tol tolerance, steps int) {
	t.Helper()
	src, scales := whole(uniform(1, p.M*p.N, -3e4, 3e4)), roundedTo[BFloat16](uniform(2, p.CalCount, 0.01, 0.1))
	given := scales
	if tensor.DTypeOf[F]() == tensor.Uint64 {
		given = nil
		for _, scale := range scales {
			given = append(given, float64(uint64(math.Float32bits(float32(scale)))|1<<46))
		}
	}
	pitch := AlignUp(p.N, 32/tensor.DTypeOf[D]().Size())
	want := func(i int) float64 {
		switch row, column := i/pitch, i%pitch; {
		case column >= p.N:
			return 0
		case p.M == 1 && !p.MultiRow:
			return src[i] * scales[i%p.CalCount]
		case column >= p.CalCount:
			return src[row*p.N+column]
		default:
			return src[row*p.N+column] * scales[column]
		}
	}
	_, least := GetAscendDequantMaxMinTmpSize(tensor.Shape{p.M, p.N})
	for _, tmpBytes := range []int{least, 0} {
		o := convert(t, chip, p.M*pitch, tmpBytes, src, given, nil, func(c converting[D, int32, F]) {
			p.SharedTmpBuffer = c.tmp
			AscendDequant(c.dst, c.src, PerChannel(c.scales), p)
		}).clean(t)
		near(t, o.values, want, tol)
		assert.True(t, tmpBytes > 0 || o.steps == steps, "%d steps for %+v", o.steps, p)
	}
}

func TestDequant(t *testing.T) {
	float, bfloat := tolerance{ulp, 0}, tolerance{0x1p-8, 0}
	testDequant[float32, float32](t, "a2", DequantParams{M: 5, N: 136, CalCount: 131}, float, 6)
	testDequant[float32, float32](t, "310p", DequantParams{M: 300, N: 8, CalCount: 8}, float, 5)
	testDequant[float32, BFloat16](t, "a2", DequantParams{M: 3, N: 2048, CalCount: 2048}, float, 6)
	testDequant[BFloat16, float32](t, "a2", DequantParams{M: 5, N: 72, CalCount: 72}, bfloat, 9)
	testDequant[BFloat16, BFloat16](t, "a2", DequantParams{M: 1, N: 64, CalCount: 16}, bfloat, 4)
	testDequant[BFloat16, BFloat16](t, "a2", DequantParams{M: 1, N: 64, CalCount: 16, MultiRow: true}, bfloat, 4)
	testDequant[Half, uint64](t, "a2", DequantParams{M: 4, N: 96, CalCount: 96}, rounded, 5)
	testDequant[Half, uint64](t, "310p", DequantParams{M: 4, N: 96, CalCount: 96}, rounded, 5)

	halves := convert(t, "a2", 16, 0, []float64{2, -4, 15: 6}, nil, nil, func(c converting[float32, int32, float32]) {
		AscendDequant(c.dst, c.src, PerTensor(0.5), DequantParams{M: 2, N: 8, CalCount: 8})
	})
	assert.Equal(t, []float64{1, -2, 15: 3}, halves.clean(t).values)
}

// An antiQuantCase takes one of the ways through AscendAntiQuant, in the vendor's count of steps for half and bfloat16.
type antiQuantCase struct {
	AntiQuantParams
	perTensor, noOffset bool
	tmpBytes            int
	steps               [2]int
}

func testAntiQuant[T Element](t *testing.T, c antiQuantCase, tol tolerance, steps int) {
	groups := max(1, c.Groups)
	src := whole(uniform(1, c.K*c.N, -128, 127))
	scales, offsets := roundedTo[T](uniform(2, groups*c.N, 0.01, 2)), whole(uniform(3, groups*c.N, -9, 9))
	if c.noOffset {
		clear(offsets)
	}
	o := convert(t, "a2", len(src), c.tmpBytes, src, scales, offsets, func(ub converting[T, int8, T]) {
		offset, scale := PerChannel(ub.offsets), PerChannel(ub.scales)
		if c.perTensor {
			offset, scale = PerTensor(offsets[0]), PerTensor(scales[0])
		}
		if c.noOffset {
			offset = Factor{}
		}
		c.SharedTmpBuffer = ub.tmp
		AscendAntiQuant(ub.dst, ub.src, offset, scale, c.AntiQuantParams)
	}).clean(t)
	near(t, o.values, func(i int) float64 {
		at := i/c.N/(c.K/groups)*c.N + i%c.N
		if c.perTensor {
			at = 0
		} else if c.IsTranspose {
			at = i / (c.K / groups)
		}
		return (src[i] + offsets[at]) * scales[at]
	}, tol, src)
	assert.Equal(t, steps, o.steps)
}

func TestAntiQuant(t *testing.T) {
	type p = AntiQuantParams
	for i, c := range []antiQuantCase{
		{AntiQuantParams: p{K: 4, N: 160}, perTensor: true, steps: [2]int{3, 5}},
		{AntiQuantParams: p{K: 4, N: 160}, perTensor: true, noOffset: true, tmpBytes: 1024, steps: [2]int{2, 20}},
		{AntiQuantParams: p{K: 4, N: 160}, tmpBytes: 2304, steps: [2]int{5, 17}},
		{AntiQuantParams: p{K: 260, N: 32}, steps: [2]int{5, 12}},
		{AntiQuantParams: p{K: 4, N: 160}, tmpBytes: 1280, steps: [2]int{5, 28}},
		{AntiQuantParams: p{K: 4, N: 160, Groups: 2}, noOffset: true, steps: [2]int{8, 20}},
		{AntiQuantParams: p{K: 192, N: 16, IsTranspose: true}, tmpBytes: 5120, steps: [2]int{7, 19}},
		{AntiQuantParams: p{K: 192, N: 16, IsTranspose: true}, noOffset: true, steps: [2]int{4, 14}},
		{AntiQuantParams: p{K: 96, N: 8, IsTranspose: true, Groups: 3}, tmpBytes: 256, steps: [2]int{72, 120}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			testAntiQuant[Half](t, c, rounded, c.steps[0])
			testAntiQuant[BFloat16](t, c, tolerance{0x1p-8, 0}, c.steps[1])
		})
	}
}

func TestAntiQuantOfInt4(t *testing.T) {
	packed := whole(uniform(1, 2*64, 0, 255))
	scales := whole(uniform(2, 128, 1, 9))
	o := convert(t, "a2", 2*128, 0, packed, scales, scales, func(c converting[BFloat16, uint8, BFloat16]) {
		AscendAntiQuant(c.dst, ReinterpretCast[Int4](c.src), PerChannel(c.offsets), PerChannel(c.scales), AntiQuantParams{K: 2, N: 128})
	})
	near(t, o.clean(t).values, func(i int) float64 {
		weight := int8(uint8(packed[i/2])>>(i%2*4)<<4) >> 4
		return (float64(weight) + scales[i%128]) * scales[i%128]
	}, exact)
}

func TestScratchOfQuantisation(t *testing.T) {
	pair := func(a, b int) [2]int { return [2]int{a, b} }
	shape := tensor.Shape{16, 64}
	assert.Equal(t, pair(2048, 512), pair(GetAscendQuantMaxMinTmpSize(shape)))
	assert.Equal(t, pair(4640, 800), pair(GetAscendDequantMaxMinTmpSize(shape)))
	assert.Equal(t, pair(0, 0), pair(GetAscendAntiQuantMaxMinTmpSize(shape, tensor.Shape{1, 64}, false, tensor.Float16)))
	assert.Equal(t, pair(4608, 4608), pair(GetAscendAntiQuantMaxMinTmpSize(shape, tensor.Shape{1, 64}, false, tensor.BFloat16)))
	assert.Equal(t, pair(5120, 5120), pair(GetAscendAntiQuantMaxMinTmpSize(shape, tensor.Shape{16, 1}, true, tensor.BFloat16)))
	assert.Equal(t, pair(4096, 1024), pair(GetAscendAntiQuantMaxMinTmpSize(shape, tensor.Shape{1}, true, tensor.BFloat16)))
}

func TestFaultsOfQuantisation(t *testing.T) {
	type tensors = converting[Half, int32, Half]
	for says, call := range map[string]func(tensors){
		"scales of float32 cannot give float16": func(c tensors) {
			AscendDequant(c.dst, c.src, PerTensor(1), DequantParams{M: 1, N: 8, CalCount: 8})
		},
		"a row has 12 elements": func(c tensors) {
			AscendDequant(ReinterpretCast[float32](c.dst), c.src, PerTensor(1), DequantParams{M: 1, N: 12, CalCount: 8})
		},
		"calCount is 0": func(c tensors) {
			AscendDequant(ReinterpretCast[float32](c.dst), c.src, PerTensor(1), DequantParams{M: 1, N: 8})
		},
		"scaleCount is 0": func(c tensors) {
			AscendQuant(ReinterpretCast[int8](c.src), c.dst, PerChannel(c.scales), PerTensor(0), 64)
		},
		"k is 0": func(c tensors) {
			AscendAntiQuant(c.dst, ReinterpretCast[int8](c.src), Factor{}, PerChannel(c.scales), AntiQuantParams{})
		},
		"only the first of the scale's 2 groups": func(c tensors) {
			AscendAntiQuant(c.dst, ReinterpretCast[int8](c.src), PerChannel(c.offsets), PerChannel(c.scales),
				AntiQuantParams{K: 2, N: 32, Groups: 2})
		},
	} {
		zeros := make([]float64, 64)
		t.Run(says, func(t *testing.T) { convert(t, "a2", 64, 0, zeros, zeros, zeros, call).finds(t, diag.Parameter, says) })
	}
}
