package ascendc_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// throughUB makes each row of fractal f in a 310P's L0C hold 16*f - 20 and up, for four fractals. What the body leaves
// in UB is the result. Scale i has the factor (i+1)/4, and only so many are written.
func throughUB[T Element](t *testing.T, scales, results int, body func(ub LocalTensor[T], c LocalTensor[int32], scales LocalTensor[uint64])) (*sim.Result, []float64) {
	t.Helper()
	out := tensorOf[T](make([]float64, results))
	return simtest.Try(t, "310p", onCube(func(k *Core) {
		rows, table := NewLocalTensor[int32](k, "rows", VECIN, 8192, 64), NewLocalTensor[uint64](k, "scales", VECIN, 9216, 32)
		ub, c := placedAt[T](k, CO2), placedAt[int32](k, CO1)
		DataCopy(rows, Global[int32](k, "rows"), 64)
		k.SetWaitFlag(MTE2_V)
		BroadCastVecToMM(c, rows, DataCopyParams{BlockCount: 1, BlockLen: 4})
		Duplicate(ub, 9, results)
		for i := range scales {
			table.SetValue(i, Int(int(NewScale(float32(i+1)/4, 0, false))))
		}
		k.PipeBarrier(PIPE_V)
		body(ub, c, table)
		k.SetWaitFlag(V_MTE3)
		DataCopy(Global[T](k, "out"), ub, results)
	}), sim.In("rows", tensorOf[int32](counting(-20, 64))), sim.InOut("out", out)), out.Floats()
}

func TestCopyOfFirstRows(t *testing.T) {
	result, got := throughUB(t, 0, 40, func(ub, c LocalTensor[int32], _ LocalTensor[uint64]) {
		DataCopyEnhanced(ub, c, DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: 2, DstGap: 1}, DataCopyEnhancedParams{BlockModeVector: true})
	})
	assert.Empty(t, result.Diagnostics)
	assert.Equal(t, slices.Concat(counting(-20, 16), slices.Repeat([]float64{9}, 8), counting(28, 16)), got)
}

func TestCopyFromL0CWithOneScale(t *testing.T) {
	const reluBit, shiftBy2 = 1 << 47, 1<<36 | 1<<32
	half := NewScale(-0.5, 0, false)
	for name, c := range map[string]struct {
		e    DataCopyEnhancedParams
		want func(sum int) float64
	}{
		"plain":           {DataCopyEnhancedParams{DeqValue: half}, func(sum int) float64 { return float64(-sum) / 2 }},
		"ReLU comes last": {DataCopyEnhancedParams{DeqValue: half, IsRelu: true}, func(sum int) float64 { return max(0, float64(-sum)/2) }},
		"ReLU by its bit": {DataCopyEnhancedParams{DeqValue: half | reluBit}, func(sum int) float64 { return max(0, float64(-sum)/2) }},
		"shifted":         {DataCopyEnhancedParams{DeqValue: half | shiftBy2}, func(sum int) float64 { return float64(-(sum >> 2)) / 2 }},
	} {
		c.e.BlockModeVector = true
		result, got := throughUB(t, 0, 64, func(ub LocalTensor[Half], sums LocalTensor[int32], _ LocalTensor[uint64]) {
			DataCopyEnhanced(ub, sums, DataCopyParams{BlockCount: 1, BlockLen: 4}, c.e)
		})
		assert.Empty(t, result.Diagnostics, name)
		for i, v := range got {
			require.InDelta(t, c.want(i-20), v, 0, "%s: element %d", name, i)
		}
	}
}

func TestCopyFromL0CWithAScaleForEachColumn(t *testing.T) {
	body := func(ub LocalTensor[Half], c LocalTensor[int32], scales LocalTensor[uint64]) {
		DataCopyEnhanced(ub, c, DataCopyParams{BlockCount: 2, BlockLen: 2}, DataCopyEnhancedParams{DeqTensor: scales})
	}
	result, got := throughUB(t, 32, 1024, body)
	assert.Empty(t, result.Diagnostics)
	for i, v := range got {
		fractal, column := i/256, i%16
		require.InDelta(t, float64((16*fractal+column-20)*(fractal/2*16+column+1))/4, v, 0, "element %d", i)
	}

	result, _ = throughUB(t, 31, 512, body)
	assert.Empty(t, result.Diagnostics, "the column whose scale is missing is not stored")
	result, _ = throughUB(t, 31, 1024, body)
	require.NotEmpty(t, result.Diagnostics)
	assert.Equal(t, diag.UninitEscapes, result.Diagnostics[0].Kind)
}

func TestRulesOfTheCopyFromL0C(t *testing.T) {
	one, scaled := DataCopyParams{BlockCount: 1, BlockLen: 1}, DataCopyEnhancedParams{DeqValue: NewScale(1, 0, true)}
	requireFault(t, "310p", onCube(func(k *Core) {
		DataCopyMatrix(placedAt[Half](k, CO2), placedAt[int32](k, CO1), one, false)
	}), diag.Parameter, "without a scale")
	requireFault(t, "310p", onCube(func(k *Core) {
		DataCopyEnhanced(placedAt[int8](k, CO2), placedAt[int32](k, CO1), one, scaled)
	}), diag.Parameter, "only from int32 to float16")
	requireFault(t, "910", onCube(func(k *Core) {
		DataCopyEnhanced(placedAt[Half](k, CO2), placedAt[int32](k, CO1), one, scaled)
	}), diag.Parameter, "with a scale")
}

func TestResultsAsRowsOfAnyLength(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		for _, pitch := range []int{160, 99} { // the manual's example, and rows that start within a block
			p := Nz2NdParamsFull{NdNum: 2, NValue: 4, DValue: 32, SrcNdMatrixStride: 1, SrcNStride: 4, DstDStride: pitch, DstNdMatrixStride: 48}
			out, want := tensorOf[Half](make([]float64, 640)), make([]float64, 640)
			for i := range 2 * 4 * 32 {
				matrix, row, column := i/128, i/32%4, i%32
				want[48*matrix+pitch*row+column] = float64(1 + 256*matrix + column/16*64 + 16*row + column%16)
			}
			simtest.Launch(t, chip, onVector(func(k *Core) {
				ub := placedAt[Half](k, VECOUT)
				DataCopy(ub, Global[Half](k, "x"), 512)
				k.SetWaitFlag(MTE2_MTE3)
				DataCopyNZ2ND(Global[Half](k, "out"), ub, p)
			}), sim.In("x", tensorOf[Half](counting(1, 512))), sim.InOut("out", out))
			assert.Equal(t, want, out.Floats(), "%s, rows of %d", chip, pitch)
		}
	}
}

func TestLoadDataDownTheAddresses(t *testing.T) {
	down := LoadDataParams{StartIndex: 6, RepeatTimes: 4, SrcStride: 2, Descends: true}
	out := tensor.Must(tensor.New(tensor.Float32, 512))
	simtest.Launch(t, "a2", onCube(func(k *Core) {
		l1 := placedAt[float32](k, A1)
		LoadData(l1, Global[float32](k, "x"), down)
		k.SetWaitFlag(MTE2_MTE3)
		DataCopy(Global[float32](k, "out"), l1, 512)
	}), sim.In("x", tensorOf[float32](counting(0, 7*128))), sim.InOut("out", out))
	assert.Equal(t, slices.Concat(counting(768, 128), counting(512, 128), counting(256, 128), counting(0, 128)), out.Floats())

	requireFault(t, "a2", onCube(func(k *Core) { LoadData(placedAt[Half](k, A2), placedAt[Half](k, A1), down) }), diag.Parameter, "drops addrMode")
	down.StartIndex = 5
	requireFault(t, "a2", onCube(func(k *Core) { LoadData(placedAt[Half](k, A1), GetUserWorkspace[Half](k), down) }), diag.Parameter, "to fractal -1")
}
