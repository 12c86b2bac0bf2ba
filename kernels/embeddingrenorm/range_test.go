package embeddingrenorm_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels/embeddingrenorm"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// ranges has the least and the largest magnitude of each type.
var ranges = map[tensor.DType]struct{ least, most float64 }{
	tensor.Float16:  {0x1p-24, 65504},
	tensor.BFloat16: {0x1p-133, 0x1.fep127},
	tensor.Float32:  {0x1p-149, math.MaxFloat32},
}

// strict drops the usual absolute tolerance, under which any tiny result would pass, to the step between subnormals.
func strict(j sim.Job) sim.Job {
	j.Atol = new(ranges[j.Tensors["self"].DType()].least)
	return j
}

func TestALargePLeavesASmallNormAlone(t *testing.T) {
	for _, chipName := range []string{"a2", "a3", "910"} {
		for _, dtype := range []tensor.DType{tensor.Float16, tensor.Float32} {
			for _, p := range []float64{20, 400, 1e300} {
				self := Filled(dtype, []float64{100, -50}, 1, 2)
				got := Check(t, embeddingrenorm.Operator(), job(self, rows(0), 1000, p), chipName).Tensors["self"]
				assert.Equal(t, []float64{100, -50}, got.Floats(), "%s %s p = %v", chipName, dtype, p)
			}
		}
	}
}

// A run is verified too, so this holds the reference to paper as well as the kernel.
func TestExtremesOnPaper(t *testing.T) {
	const most = math.MaxFloat32
	for _, c := range []struct {
		row        []float64
		maxNorm, p float64
		want       []float64
	}{
		{[]float64{100, -50}, 10, 400, []float64{10, -5}},
		{[]float64{100, -50}, 10, -400, []float64{20, -10}},
		{[]float64{0x1p-10, 0}, 0x1p-11, 400, []float64{0x1p-21 / (0x1p-10 + 1e-7), 0}},
		{[]float64{3e30, -4e30}, 1, 2, []float64{0.6, -0.8}},
		{[]float64{3e30, -4e30}, 1e-30, 2, []float64{6e-31, -8e-31}},
		{[]float64{3e-30, -4e-30}, 1e-30, 2, []float64{3e-53, -4e-53}},
		{[]float64{1e30, 1e-30}, 1e29, 2, []float64{1e29, 1e-31}},
		{[]float64{most, most}, 1, 1, []float64{0.5, 0.5}},
		{[]float64{most, most}, 1e-12, 2, []float64{1e-12 / math.Sqrt2, 1e-12 / math.Sqrt2}},
		{[]float64{most, most}, 1e39, 1, []float64{most, most}},
		{[]float64{1, 1}, 0x1p120, 1. / 128, []float64{0x1p-8, 0x1p-8}},
		{[]float64{0x1p-100, 0x1p-100}, 0x1p1000, 1. / 1030, []float64{0x1p-100, 0x1p-100}},
		{[]float64{7, 0}, 1, 1e-300, []float64{1, 0}},
		{[]float64{7, 7}, 0, -1e-9, []float64{0, 0}},
		{[]float64{0x1p-140, 0}, -1e70, 2, []float64{-0x1p-140 * 1e77, 0}},
		{[]float64{0, 0}, -1e305, 3, []float64{0, 0}},
	} {
		for _, chipName := range []string{"a2", "910"} {
			t.Run(fmt.Sprint(c.row, c.maxNorm, c.p, chipName), func(t *testing.T) {
				j := strict(job(Filled(tensor.Float32, c.row, 1, 2), rows(0), c.maxNorm, c.p))
				j.Expect = Tensors{"self": Filled(tensor.Float64, c.want, 1, 2)}
				simtest.Run(t, embeddingrenorm.Operator(), j, chipName)
			})
		}
	}
}

func TestANormAtTheLimitKeepsItsRowAtEveryScale(t *testing.T) {
	for exponent := -140; exponent <= 120; exponent += 13 {
		unit := math.Ldexp(1, exponent)
		for p, norm := range map[float64]float64{1: 17, 2: 13, inf: 12, -inf: 5} {
			self := Filled(tensor.Float32, []float64{5 * unit, -12 * unit}, 1, 2)
			got := Check(t, embeddingrenorm.Operator(), job(self, rows(0), norm*unit, p), "a2").Tensors["self"]
			assert.Equal(t, self.Bytes(), got.Bytes(), "2^%d, p = %v", exponent, p)
		}
	}
}

func TestRandomCallsOverTheWholeRange(t *testing.T) {
	Property(t, embeddingrenorm.Operator(), 120, func(d Draw) sim.Job {
		dtype, cols := d.Float(), OneOf(d, 1, 2, 3, 33, 150)
		p := OneOf(d, 2, 2, 2, 1, 1, 0, inf, -inf, 3, 20, 400, 1e9, 1e300, 0.5, 0.1, 1e-9, 1e-300,
			-0.1, -1, -20, -400, -1e-9, -1e300)
		maxNorm := OneOf(d, 1, 1, 0, inf, 1e300, 1e-300, 1e-12, 1e18,
			logUniform(d, 1e-12, 1e18), logUniform(d, 1e-45, 1e45), logUniform(d, 1e-100, 1e100))
		if d.Chip.InfNaN { // a row that grows may overflow, and the reference does not saturate
			maxNorm *= OneOf(d, 1., 1, 1, -1)
		}
		// An infinite element times a factor that underflows is NaN, and float64 underflows later.
		nonFinite := d.Chip.InfNaN && (maxNorm == 0 || math.Abs(maxNorm) > 1e-30)
		var values []float64
		for range 6 {
			values = append(values, extremeRow(d, dtype, cols, nonFinite)...)
		}
		j := job(Filled(dtype, values, 6, cols), rows(0, 1, 2, 3, 4, 5), maxNorm, p)
		j.Tune = d.Tune(map[string][]int{"tile": {32, 64}, "buffers": {1, 3}, "broadcast": {0, 1}})
		if maxNorm < 0 {
			j.Checks.Disable = []diag.Kind{diag.NotFinite} // the results themselves may overflow
		}
		return strict(j)
	})
}

// extremeRow draws magnitudes from some part of the type's range, and may put in values at and beyond its ends.
func extremeRow(d Draw, dtype tensor.DType, cols int, nonFinite bool) []float64 {
	least, most := ranges[dtype].least, ranges[dtype].most
	from := OneOf(d, least, most, logUniform(d, least, most), logUniform(d, least, most))
	to := OneOf(d, from, min(most, 4*from), logUniform(d, least, most))
	row := make([]float64, cols)
	for i := range row {
		row[i] = OneOf(d, 1., -1) * min(most, logUniform(d, from, to))
	}
	special := []float64{0, 0, least, most}
	if nonFinite {
		special = append(special, inf, -inf, math.NaN())
	}
	for range OneOf(d, 0, 0, 1, 2) {
		row[d.IntN(cols)] = OneOf(d, special...)
	}
	return row
}

func logUniform(d Draw, from, to float64) float64 { return from * math.Pow(to/from, d.Float64()) }
