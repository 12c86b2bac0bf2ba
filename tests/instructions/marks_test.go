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
