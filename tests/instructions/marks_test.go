package instructions

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

func TestGatherMaskPassesOnTheMarksOfTheLanesThatItKeeps(t *testing.T) {
	// Lanes 11 to 15 of the source are never written.
	for pattern, escapes := range map[float64]bool{0x07ff: false, 0x0fff: true, 0x8001: true} {
		r := launch(t, inUB(values{y: list{pattern}}, func(k *Core, z, _ f32, bits u32) {
			src := NewLocalTensor[float32](k, "src", VECCALC, 64<<10, 16)
			Duplicate(src, 1, 11)
			k.PipeBarrier(PIPE_V)
			GatherMask(z, src, bits, true, 16, GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1})
			k.ResetMask()
		}))
		assert.Equal(t, escapes, slices.ContainsFunc(r.Diagnostics, func(f diag.Finding) bool { return f.Kind == diag.UninitEscapes }), "%#x", int(pattern))
	}
}

func TestGatherMaskPassesOnThePaddingThatItKeeps(t *testing.T) {
	// Four rows of five elements are padded to eight, and the sum takes what is kept of them.
	for pattern, reduced := range map[float64]bool{0x1f1f1f1f: false, 0x1f3f1f1f: true, 0x9f1f1f1f: true} {
		r := launch(t, inUB(values{y: list{pattern}}, func(k *Core, z, x f32, bits u32) {
			rows := NewLocalTensor[float32](k, "rows", VECCALC, 64<<10, 32)
			DataCopyPad(rows, Global[float32](k, "x"), DataCopyExtParams{BlockCount: 4, BlockLen: 20})
			k.PipeBarrier(PIPE_ALL)
			GatherMask(x, rows, bits, true, 32, GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1})
			k.ResetMask()
			k.PipeBarrier(PIPE_V)
			WholeReduceSum(z, x, 32)
		}))
		assert.Equal(t, reduced, slices.ContainsFunc(r.Diagnostics, func(f diag.Finding) bool { return f.Kind == diag.PaddingReduced }), "%#x", int(pattern))
	}
}
