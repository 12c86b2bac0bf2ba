package ascendc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func filledWith(value float64, n int) []float64 { return slices.Repeat([]float64{value}, n) }

// ofConstants runs the body on an A and a B of one fractal each, whose elements are all a and all b, and returns the
// fractal that it leaves in C.
func ofConstants[C, A, B Element](t *testing.T, chip string, a, b float64, body func(k *Core, c LocalTensor[C], a LocalTensor[A], b LocalTensor[B]), more ...sim.Arg) []float64 {
	t.Helper()
	out := tensorOf[C](make([]float64, 256))
	args := append(more, sim.In("a", tensorOf[A](filledWith(a, 512))), sim.In("b", tensorOf[B](filledWith(b, 512))), sim.Out("c", out))
	simtest.Launch(t, chip, onCube(func(k *Core) {
		l0a, l0b, l0c := placedAt[A](k, A2), placedAt[B](k, B2), placedAt[C](k, CO1)
		LoadData(l0a, Global[A](k, "a"), LoadDataParams{RepeatTimes: 1})
		LoadData(l0b, Global[B](k, "b"), LoadDataParams{RepeatTimes: 1})
		k.PipeBarrier(PIPE_ALL)
		body(k, l0c, l0a, l0b)
		k.PipeBarrier(PIPE_ALL)
		if k.Chip().Fixpipe {
			Fixpipe(Global[C](k, "c"), l0c, FixpipeParams{NSize: 16, MSize: 16, SrcStride: 16, DstStride: 16})
			return
		}
		ub := placedAt[C](k, CO2)
		DataCopyMatrix(ub, l0c, DataCopyParams{BlockCount: 1, BlockLen: 1}, false)
		k.PipeBarrier(PIPE_ALL)
		DataCopy(Global[C](k, "c"), ub, 256)
	}), args...)
	return out.Floats()
}

// biasTable loads 64 values to L1, and lets fill take some of them to the bias table.
func biasTable[C Element](k *Core, fill func(table, l1 LocalTensor[C])) LocalTensor[C] {
	l1, table := placedAt[C](k, C1), NewLocalTensor[C](k, "table", C2, 0, 64)
	DataCopy(l1, Global[C](k, "bias"), 64)
	k.SetWaitFlag(MTE2_MTE1)
	fill(table, l1)
	k.SetWaitFlag(MTE1_M)
	return table
}

func TestBiasIsAddedOnlyWithoutCmatrixInitVal(t *testing.T) {
	for _, chip := range []string{"a2", "310b"} {
		for fromZero, want := range map[bool]float64{false: 16*2*3 + 5, true: 16 * 2 * 3} {
			got := ofConstants(t, chip, 2, 3, func(k *Core, c LocalTensor[float32], a, b LocalTensor[Half]) {
				table := biasTable(k, func(table, l1 LocalTensor[float32]) { DataCopy(table, l1, 16) })
				MmadWithBias(c, a, b, table, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: fromZero})
			}, sim.In("bias", tensorOf[float32](filledWith(5, 64))))
			assert.Equal(t, filledWith(want, 256), got)
		}
	}
	got := ofConstants(t, "a2", 2, 3, func(k *Core, c LocalTensor[float32], a, b LocalTensor[Half]) {
		neverWritten := NewLocalTensor[float32](k, "table", C2, 0, 16)
		MmadWithBias(c, a, b, neverWritten, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true})
	})
	assert.Equal(t, filledWith(96, 256), got)
}

func TestCopiesIntoTheBiasTableCount64Bytes(t *testing.T) {
	// The second burst starts 64 + 32 B into L1, at value 24, and 64 + 64 B into the table.
	got := ofConstants(t, "a2", 0, 0, func(k *Core, c LocalTensor[float32], a, b LocalTensor[Half]) {
		table := biasTable(k, func(table, l1 LocalTensor[float32]) {
			DataCopy(table, l1, DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: 1, DstGap: 1})
		})
		MmadWithBias(c, a, b, table.At(32), MmadParams{M: 16, N: 16, K: 16})
	}, sim.In("bias", tensorOf[float32](counting(0, 64))))
	assert.Equal(t, slices.Repeat(counting(24, 16), 16), got)

	requireFault(t, "a2", onCube(func(k *Core) {
		DataCopy(NewLocalTensor[float32](k, "table", C2, 0, 32), placedAt[float32](k, C1), 24)
	}), diag.CopyLength, "asked for 96 B and moves 64 B")
}

func productOfBytes[C, A, B Element](_ *Core, c LocalTensor[C], a LocalTensor[A], b LocalTensor[B]) {
	MmadMixed(c, a, b, MmadParams{M: 16, N: 16, K: 32, CmatrixInitVal: true})
}

func TestMmadOnUint8(t *testing.T) {
	assert.Equal(t, filledWith(32*200*250, 256), ofConstants(t, "310p", 200, 250, productOfBytes[int32, uint8, uint8]))
	assert.Equal(t, filledWith(32*200*250, 256), ofConstants(t, "910", 200, 250, productOfBytes[uint32, uint8, uint8]))
	for _, chip := range []string{"310p", "910"} {
		assert.Equal(t, filledWith(32*200*-100, 256), ofConstants(t, chip, 200, -100, productOfBytes[int32, uint8, int8]))
	}
}

func bytesAtTheirPlaces[C, A, B Element](k *Core) {
	productOfBytes(k, placedAt[C](k, CO1), placedAt[A](k, A2), placedAt[B](k, B2))
}

func TestMmadRefusesOtherPairsOfTypes(t *testing.T) {
	requireFault(t, "a2", onCube(bytesAtTheirPlaces[int32, uint8, uint8]), diag.Parameter, "lacks Mmad on uint8", "310P")
	requireFault(t, "310p", onCube(bytesAtTheirPlaces[uint32, uint8, uint8]), diag.Parameter, "make C int32")
	requireFault(t, "910", onCube(bytesAtTheirPlaces[int32, uint8, uint8]), diag.Parameter, "make C uint32")
	requireFault(t, "310p", onCube(func(k *Core) {
		bytesAtTheirPlaces[int32, int8, int8](k) // so that one that differs only in B has been decoded
		bytesAtTheirPlaces[int32, int8, uint8](k)
	}), diag.Parameter, "cannot multiply int8 by uint8")
}

func TestIntegerSumsSaturate(t *testing.T) {
	for sign, limit := range map[float64]float64{1: math.MaxInt32, -1: math.MinInt32} {
		got := ofConstants(t, "a2", sign, 1, func(k *Core, c LocalTensor[int32], a, b LocalTensor[int8]) {
			table := biasTable(k, func(table, l1 LocalTensor[int32]) { DataCopy(table, l1, 16) })
			MmadWithBias(c, a, b, table, MmadParams{M: 16, N: 16, K: 32})
		}, sim.In("bias", tensorOf[int32](filledWith(limit-sign, 64))))
		assert.Equal(t, filledWith(limit, 256), got)
	}
}
