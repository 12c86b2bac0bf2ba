package formulas

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// A spoiler makes sizes that are often wrong.
type spoiler struct{ *rand.Rand }

func (s spoiler) size() int {
	return []int{-8, -1, 0, 1, 2, 3, 8, 8, 16, 16, 64, 1 << 31, 1 << 62}[s.IntN(13)]
}

func (s spoiler) shape(dims int) (shape tensor.Shape) {
	for range dims - s.IntN(8)/7 {
		shape = append(shape, s.size())
	}
	return shape
}

// spoilt changes a few of a struct's whole numbers.
func spoilt[T any](s spoiler, value T) T {
	fields := reflect.ValueOf(&value).Elem()
	for range 1 + fields.NumField()/8 {
		if field := fields.Field(s.IntN(fields.NumField())); field.CanInt() {
			field.SetInt(int64(s.size()))
		}
	}
	return value
}

func TestWrongShapesAndTilingsAreNoPanic(t *testing.T) {
	const tmpBytes = 16 << 10
	type shape = tensor.Shape
	s, matrix, rows, padded := spoiler{rand.New(rand.NewPCG(1, 2))}, shape{8, 16}, shape{1, 8, 16}, shape{1, 8, 16, 16}
	var v [7]LocalTensor[float32]
	calls := []func(){
		func() { Broadcast(v[0], v[1], s.shape(2), s.shape(2), s.IntN(3)) },
		func() { Arange(v[0], 0, 1, s.size()) },
		func() { CumSum(v[0], v[1], v[2], spoilt(s, CumSumInfo{Outter: 8, Inner: 16, IsLastAxis: true})) },
		func() {
			Pad(v[0], v[1], s.IntN(2), s.IntN(3), 0, spoilt(s, PadTilingFunc(shape{8, 14}, matrix, tmpBytes, 4)))
		},
		func() { UnPad(v[0], v[1], s.size(), spoilt(s, UnPadTilingFunc(matrix, tmpBytes, 4))) },
		func() { ReduceMaxPattern(v[0], v[1], ReducePattern(s.IntN(3)), s.size(), s.size()) },
		func() { MeanRows(v[0], v[1], spoilt(s, SumParams{Outter: 8, Inner: 16, N: 9}), true) },
		func() {
			DropOut(v[0], v[1], ReinterpretCast[uint8](v[2]), 1, spoilt(s, MaskShapeInfo{FirstAxis: 8, SrcLastAxis: 16, MaskLastAxis: 32}))
		},
		func() { RmsNorm(v[0], v[1], v[2], 1, spoilt(s, GetRmsNormTilingInfo(rows, rows, tmpBytes, 4, false))) },
		func() {
			LayerNorm(v[0], v[1], v[2], v[3], v[4], v[5], 1, spoilt(s, GetLayerNormNDTilingInfo(padded, tmpBytes, 4, false)))
		},
		func() {
			BatchNorm(v[0], v[1], v[2], v[3], v[4], v[5], 1, spoilt(s, GetBatchNormNDTilingInfo(rows, rows, tmpBytes, 4, false)))
		},
		func() {
			GroupNorm(v[0], v[1], v[2], v[3], v[4], v[5], 1, spoilt(s, GetGroupNormNDTilingInfo(shape{1, 8, 4, 4}, tmpBytes, 4, false, 2)))
		},
		func() {
			LayerNormGrad(v[0], v[1], v[2], v[3], v[4], v[5], v[6], 1, spoilt(s, GetLayerNormGradNDTilingInfo(padded, 3072, 4, false)))
		},
		func() {
			WelfordFinalize(v[0], v[1], v[2], v[3], LocalTensor[int32]{}, spoilt(s, WelfordFinalizePara{AbLength: 16, HeadCountLength: 16}))
		},
	}
	for i := range 40 * len(calls) {
		b, operands := new(bench), [len(v)]*held[float32]{}
		for j := range v {
			operands[j] = input[float32](b, distinct(256))
		}
		o := b.run(t, "a2", 0, func() {
			for j := range v {
				v[j] = operands[j].ub
			}
			calls[i%len(calls)]()
		})
		for _, f := range o.findings {
			assert.NotEqual(t, diag.Panic, f.Kind, f.Render())
		}
	}
	for range 2000 {
		bytes, size, flag := s.size()*64, s.size()/4, s.IntN(2) == 0
		assert.NotPanics(t, func() {
			three, four := s.shape(3), s.shape(4)
			PadTilingFunc(s.shape(2), s.shape(2), bytes, size)
			GetRmsNormTilingInfo(three, three, bytes, size, flag)
			GetDeepNormTilingInfo(three, three, bytes, size, flag, false)
			GetBatchNormNDTilingInfo(three, three, bytes, size, flag)
			GetGroupNormNDTilingInfo(four, bytes, size, flag, s.size())
			GetLayerNormNDTilingInfo(four, bytes, size, flag)
			GetLayerNormRstdTilingInfo(s.shape(2), bytes, size)
			GetLayerNormGradNDTilingInfo(four, bytes, size, flag)
			GetLayerNormGradBetaNDTilingInfo(four, bytes, size)
		})
	}
}
