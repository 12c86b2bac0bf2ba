package embeddingrenorm_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels/embeddingrenorm"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	self := tensor.Must(tensor.Of([]float32{0, 1, 2, 3, 4, 5, 6, 7}, 4, 2))
	indices := tensor.Must(tensor.Of([]int32{1, 1, 1, 1, 0, 0, 0, 0}, 4, 2))

	workspaceBytes, executor, err := embeddingrenorm.GetWorkspaceSize(device, self, indices, 2, 1)
	if err != nil {
		log.Fatal(err)
	}
	workspace := tensor.Must(tensor.New(tensor.Uint8, workspaceBytes))
	if _, err := executor.Execute(context.Background(), workspace, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6g\n", self.Floats())
	// Output: [0 1 0.8 1.2 4 5 6 7]
}

var inf = math.Inf(1)

func job(self, indices *tensor.Tensor, maxNorm, p float64) sim.Job {
	return sim.Job{Call: sim.Call{
		Tensors: Tensors{"self": self, "indices": indices},
		Attrs:   map[string]any{"max-norm": maxNorm, "norm-type": p},
	}}
}

func rows(numbers ...int64) *tensor.Tensor { return tensor.Must(tensor.Of(numbers)) }

func TestRandomCalls(t *testing.T) {
	Property(t, embeddingrenorm.Operator(), 100, func(d Draw) sim.Job {
		size := OneOf(d, [3]int{5000, 20, 1500}, [3]int{200, 300, 100}, [3]int{20, 3000, 30}, [3]int{3, 40000, 4})
		self := Shaped(d.Float(), d.Size(size[0]), d.Size(size[1]))
		indices := Shaped(OneOf(d, tensor.Int32, tensor.Int64), d.Size(size[2]))
		j := job(self, indices, OneOf(d, 0.01, 1.5, 10, 100), OneOf(d, 2, 2, 1, 0, 3, 0.5, -1, inf, -inf))
		j.Tune = d.Tune(map[string][]int{"tile": {100, 512, 4200}, "buffers": {1, 3}, "sort": {0, 1, 300},
			"broadcast": {0, 1}})
		return j
	})
}

// The first row has a 2-norm of 5, and the last is not indexed.
func TestEdgesOnPaper(t *testing.T) {
	for _, c := range []struct{ maxNorm, p, factor float64 }{
		{1, 2, 1. / 5}, {5, 2, 1}, {1, 1, 1. / 7}, {1, 0, 1. / 2}, {1, inf, 1. / 4}, {1, -inf, 1}, {1, 3, 1 / math.Cbrt(91)},
		{1, 0.5, 1 / (7 + 4*math.Sqrt(3))}, {1, -1, 1}, {0, 2, 0}, {-10, 2, -2}, {inf, 2, 1}, {math.NaN(), 2, 1}, {1, math.NaN(), 1},
	} {
		for _, chipName := range []string{"a3", "910"} {
			t.Run(fmt.Sprint(c, chipName), func(t *testing.T) {
				j := job(Filled(tensor.Float32, []float64{3, 0, -4, 9, 9, 9}, 2, 3), rows(0, 0, 0), c.maxNorm, c.p)
				self := Check(t, embeddingrenorm.Operator(), j, chipName).Tensors["self"]
				assert.InDeltaSlice(t, []float64{3 * c.factor, 0, -4 * c.factor, 9, 9, 9}, self.Floats(), 1e-6)
			})
		}
	}
}

func TestRowsWithinTheLimitKeepTheirBits(t *testing.T) {
	for _, dtype := range kit.Floats() {
		self := Filled(dtype, []float64{math.Copysign(0, -1), 1e-7, 0.3, math.NaN(), 50, inf}, 2, 3)
		self.Bytes()[3*dtype.Size()] |= 5 // a NaN that arithmetic would not make
		for broadcast := range 2 {
			j := job(self, rows(1, 0), 1, 2)
			j.Tune = map[string]int{"broadcast": broadcast}
			assert.Equal(t, self.Bytes(), Check(t, embeddingrenorm.Operator(), j, "a2").Tensors["self"].Bytes(), dtype)
		}
	}
}

// A negative max-norm turns a row round each time, so one that is scaled twice or never cannot pass.
func TestSortingScalesEachRowOnce(t *testing.T) {
	d := Draw{Rand: rand.New(rand.NewPCG(1, 2))}
	const tableRows = 3001
	for name, index := range map[string]func(i int) int{
		"uniform":           func(int) int { return d.IntN(tableRows) },
		"skewed":            func(int) int { return int(math.Pow(tableRows, d.Float64())) - 1 },
		"one row":           func(int) int { return tableRows - 1 },
		"one core's stripe": func(int) int { return d.IntN(3)<<10 + d.IntN(20) },
		"rising":            func(i int) int { return i % tableRows },
		"falling":           func(i int) int { return tableRows - 1 - i%tableRows },
	} {
		for _, kept := range []int{64, 704, 4096} {
			t.Run(fmt.Sprint(name, kept), func(t *testing.T) {
				indices := make([]float64, OneOf(d, 2047, 4096, 9001))
				for i := range indices {
					indices[i] = float64(index(i))
				}
				self := Shaped(OneOf(d, kit.Floats()...), tableRows, OneOf(d, 5, 16, 17))
				j := job(self, Filled(OneOf(d, tensor.Int32, tensor.Int64), indices), -0.5, 2)
				j.MaxCores, j.Tune = OneOf(d, 1, 3), map[string]int{"sort": kept}
				Check(t, embeddingrenorm.Operator(), j, "a2")
			})
		}
	}
}

func TestRowsBeyondTheIntegersOfFloat32AreSortedApart(t *testing.T) {
	const far = 1<<30 + 1
	j := job(Shaped(tensor.Float16, far+2, 1), rows(far, 0, far+1, far, 1<<24+1, 1<<24), 1, 2)
	j.TimingOnly, j.MaxCores, j.Tune = true, 1, map[string]int{"sort": 64}
	assert.EqualValues(t, 5*2, simtest.Run(t, embeddingrenorm.Operator(), j)[0].Traffic.WriteBytes)
}

func TestManyShortRowsTakeUnderHalfTheTime(t *testing.T) {
	j := job(Shaped(tensor.Float16, 1_000_000, 16), Shaped(tensor.Int64, 16384), 1, 2)
	j.TimingOnly = true
	sorted := simtest.Run(t, embeddingrenorm.Operator(), j)[0]
	j.Tune = map[string]int{"sort": 0, "broadcast": 0}
	assert.Less(t, 2*sorted.Cycles, simtest.Run(t, embeddingrenorm.Operator(), j)[0].Cycles)
}

func TestMoreRowsThanTheBitmapHolds(t *testing.T) {
	for _, chipName := range []string{"a2", "910"} {
		j := job(Shaped(tensor.Float32, 300_000, 2), rows(5, 131_077, 299_999, 5, 131_072, 131_071, 299_999), 0.01, 2)
		j.MaxCores = 1
		Check(t, embeddingrenorm.Operator(), j, chipName)
	}
}

func TestRowNumbersBeyondInt32(t *testing.T) {
	j := job(Shaped(tensor.Float16, 1<<32, 1), rows(1<<32-1, 7), 1, 2)
	j.TimingOnly = true
	j.Checks.Disable = []diag.Kind{diag.OffsetWidth}
	assert.True(t, simtest.Run(t, embeddingrenorm.Operator(), j)[0].Completed)
}

func TestEmptyRankZeroAndStridedTensors(t *testing.T) {
	op := embeddingrenorm.Operator()
	assert.Zero(t, Check(t, op, job(Shaped(tensor.Float16, 3, 0), rows(99), 1, 2), "a2").Blocks)
	assert.Zero(t, Check(t, op, job(Shaped(tensor.Float16, 3, 4), Shaped(tensor.Int32, 2, 0), 1, 2), "a2").Blocks)
	Check(t, op, job(Shaped(tensor.Float16, 3, 4), Shaped(tensor.Int32), 1, 2), "a2")

	transposed := tensor.Must(Filled(tensor.Float32, []float64{3, 6, 4, 8}, 2, 2).Transpose(0, 1))
	_, executor, err := embeddingrenorm.GetWorkspaceSize(simtest.Device(t, "a2"), transposed, rows(1), 5, 2)
	require.NoError(t, err)
	_, err = executor.Execute(t.Context(), nil, sim.Options{})
	require.NoError(t, err)
	simtest.Close(t, transposed, []float64{3, 4, 3, 4})
}

func TestWrongOutputsFail(t *testing.T) {
	for _, dtype := range kit.Floats() {
		WrongOutputsFail(t, embeddingrenorm.Operator(), job(Shaped(dtype, 2, 300), rows(0, 1), 1, 2))
	}
}

func TestRefusals(t *testing.T) {
	self := Shaped(tensor.Float16, 4, 2)
	const invalid = sim.StatusParamInvalid
	Refusals(t, embeddingrenorm.Operator(), []Refusal{
		{Chip: "310p", Status: sim.StatusNoKernel, Says: "Ascend310P3"},
		{Chip: "310b", Status: sim.StatusNoKernel, Says: "Ascend310B1"},
		{Omit: []string{"self"}, Status: sim.StatusParamNull, Says: "self is required"},
		{Omit: []string{"indices"}, Status: sim.StatusParamNull, Says: "indices is required"},
		{Chip: "910", Tensors: Tensors{"self": Shaped(tensor.BFloat16, 4, 2)}, Status: invalid, Says: "self is bfloat16"},
		{Tensors: Tensors{"self": Shaped(tensor.Int32, 4, 2)}, Status: invalid, Says: "self is int32"},
		{Tensors: Tensors{"indices": Shaped(tensor.Int16, 4)}, Status: invalid, Says: "indices is int16"},
		{Tensors: Tensors{"self": Shaped(tensor.Float16, 4)}, Status: invalid, Says: "self has rank 1"},
		{Tensors: Tensors{"indices": Shaped(tensor.Int32, 1, 1, 1, 1, 1, 1, 1, 1, 1)}, Status: invalid, Says: "indices has rank 9"},
		{Tensors: Tensors{"self": self, "indices": rows(3, 4)}, Status: invalid, Says: "element 1 of indices is 4"},
		{Tensors: Tensors{"self": self, "indices": rows(-1)}, Status: invalid, Says: "element 0 of indices is -1"},
	})
	OddShapes(t, embeddingrenorm.Operator())
}

func TestTilesToASmallUB(t *testing.T) {
	small, err := simtest.Device(t, "a2").Chip().With(map[string]string{"ub_bytes": "16384"})
	require.NoError(t, err)
	device, err := sim.NewDevice(small)
	require.NoError(t, err)
	j := job(Shaped(tensor.Float16, 300, 3001), Shaped(tensor.Int64, 200), 1, 2)
	j.Verify = true
	report, err := embeddingrenorm.Operator().Run(t.Context(), device, j)
	require.NoError(t, err)
	require.NoError(t, report.Err())
}
