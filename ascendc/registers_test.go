package ascendc_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// faultInUB is requireFault for a body that has 16 KiB of UB, which nothing has written.
func faultInUB[T Element](t *testing.T, chip string, kind diag.Kind, says string, body func(k *Core, ub LocalTensor[T])) {
	t.Helper()
	requireFault(t, chip, sim.Kernel{Main: func(k *Core) {
		body(k, NewLocalTensor[T](k, "ub", VECCALC, 0, 16<<10/SizeOf[T]()))
	}}, kind, says)
}

func TestCastDequantFillsHalfBlocks(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		got := inUB(t, chip, make([]float64, 1024), func(k *Core, ub LocalTensor[uint8]) {
			src := ReinterpretCast[int16](ub.At(512))
			CreateVecIndex(src, -8, 256)
			SetDeqScaleOffset(k, 1.5+0x1p-11, 3, false) // the last bit is not among the 10 that count
			CastDequant(ub, src, false, true, 200)
			CastDequant(ub, src, false, false, Repeat{MaskBits: [2]uint64{1<<15 | 1<<17}, Times: 1})
			k.ResetMask()
		})
		want := make([]float64, 512)
		result := func(i int) float64 { return max(0, min(255, math.RoundToEven(1.5*float64(i-8)+3))) }
		for i := range 200 {
			want[i/16*32+16+i%16] = result(i)
		}
		want[15], want[33] = result(15), result(17)
		assert.Equal(t, want, got[:512], chip)
	}
}

func TestAddDeqReluInSeveralRounds(t *testing.T) {
	const n = 40 * 64
	for name, run := range map[string]func(dst LocalTensor[Half], a, b LocalTensor[int32]){
		"count": func(dst LocalTensor[Half], a, b LocalTensor[int32]) { AddDeqRelu(dst, a, b, n) },
		"repeat": func(dst LocalTensor[Half], a, b LocalTensor[int32]) {
			AddDeqRelu(dst, a, b, Repeat{Mask: 64, Times: 40})
		},
	} {
		got := inUB(t, "a2", make([]float64, n), func(k *Core, dst LocalTensor[Half]) {
			a := NewLocalTensor[int32](k, "sources", VECCALC, 1<<15, 2*n)
			CreateVecIndex(a, -1000, n)
			Duplicate(a.At(n), 7, n)
			SetDeqScale(k, 0.25)
			run(dst, a, a.At(n))
		})
		for i, v := range got {
			if !assert.Equal(t, max(0, float64(i-993)/4), v, "%s %d", name, i) {
				break
			}
		}
	}
}

func TestSetOverflow(t *testing.T) {
	doubled := func(chip string, infNaN bool, expected ...diag.Kind) float64 {
		return inUB(t, chip, []float64{60000}, func(k *Core, ub LocalTensor[Half]) {
			k.SetOverflow(infNaN)
			Add(ub, ub, ub, 1)
		}, expected...)[0]
	}
	assert.Equal(t, 65504.0, doubled("a2", false))
	assert.Equal(t, math.Inf(1), doubled("a2", true, diag.NotFinite))
	assert.Equal(t, math.Inf(1), doubled("310p", true, diag.NotFinite))

	wide := inUB(t, "a2", []float64{3e38}, func(k *Core, ub LocalTensor[float32]) {
		k.SetOverflow(false)
		Add(ub, ub, ub, 1)
	}, diag.NotFinite)
	assert.Equal(t, math.Inf(1), wide[0])
	integers := inUB(t, "a2", []float64{30000}, func(k *Core, ub LocalTensor[int16]) {
		k.SetOverflow(false)
		Add(ub, ub, ub, 1)
	})
	assert.Equal(t, 32767.0, integers[0])
}

func TestExtremeOutlivesItsSource(t *testing.T) {
	values := counting(0, 256)
	values[5], values[130], values[200] = -9, -9, -50
	inUB(t, "a2", values, func(k *Core, ub LocalTensor[float32]) {
		WholeReduceMin(ub, ub, Repeat{Mask: 8, Times: 4}, ORDER_VALUE_INDEX) // lane 8 of the last repeat is off
		value, index := GetReduceRepeatMaxMinSprWithIndex[float32](k)
		assert.Equal(t, -9.0, value.Float())
		assert.Equal(t, 5, index.Int())
	})
}

func TestRegistersMustBeSet(t *testing.T) {
	type f32 = LocalTensor[float32]
	faultInUB(t, "a2", diag.Parameter, "never wrote", func(k *Core, _ f32) { GetReduceRepeatSumSpr[float32](k) })
	faultInUB(t, "310p", diag.Parameter, "GetReduceRepeatSumSpr", func(k *Core, _ f32) { GetReduceRepeatSumSpr[float32](k) })
	faultInUB(t, "310p", diag.Parameter, "SetPadValue", func(k *Core, _ f32) { SetPadValue[float32](k, 0) })
	faultInUB(t, "a2", diag.FieldOverflow, "9 bits", func(k *Core, _ f32) { SetDeqScaleOffset(k, 1, 256, true) })
	faultInUB(t, "a2", diag.Parameter, "no reduction has defined", func(k *Core, ub f32) {
		WholeReduceMax(ub, ub, Repeat{Mask: 64, Times: 2, Src0: Stride(1, 16)}, ORDER_VALUE_INDEX)
		GetReduceRepeatMaxMinSpr[float32](k)
	})
	faultInUB(t, "a2", diag.UninitEscapes, "never written", func(k *Core, ub f32) {
		WholeReduceMax(ub, ub, Repeat{Mask: 64, Times: 2}, ORDER_VALUE_INDEX)
		GetReduceRepeatMaxMinSpr[float32](k).Float()
	})
}
