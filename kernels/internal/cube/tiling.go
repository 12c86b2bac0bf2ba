// Package cube holds what the operators around ascendc.Matmul share: their tunings, the order in which cores take the
// tiles of a result, and the float64 product. Like the operators, it uses the public API alone.
package cube

import (
	"cmp"
	"fmt"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Tunings describes the choices that [Tune] makes. left and right name the two matrices.
func Tunings(left, right string, buffers int) []sim.Tuning {
	const (
		base  = "the tile with which the last core is done first"
		steps = "as many as L1 holds, up to 512 or 1024 B"
	)
	sides, loads := []int{16, 32, 48, 64, 80, 96, 112, 128, 160, 208, 256, 320, 512}, []int{1, 2, 4, 8, 16}
	return []sim.Tuning{
		{Name: "buffers", Doc: "buffers for each matrix in L1; from 2 on, loads overlap the cube",
			DefaultDoc: fmt.Sprint(buffers), Min: 1, Max: 4, Values: []int{1, 2, 3, 4}},
		{Name: "l0-buffers", Doc: "buffers in each of L0A and L0B", DefaultDoc: "2", Min: 1, Max: 2, Values: []int{1, 2}},
		{Name: "l0c-buffers", Doc: "buffers in L0C", DefaultDoc: "2 if they fit", Min: 1, Max: 2, Values: []int{1, 2}},
		{Name: "base-m", Doc: "rows of a tile, rounded up to 16", DefaultDoc: base, Min: 16, Max: 2048, Values: sides},
		{Name: "base-n", Doc: "columns of a tile, rounded up to 16", DefaultDoc: base, Min: 16, Max: 2048, Values: sides},
		{Name: "base-k", Doc: "depth of one Mmad, rounded up to 32 B", DefaultDoc: "the deepest that L0 holds",
			Min: 16, Max: 2048, Values: []int{32, 64, 128, 256, 512}},
		{Name: "step-ka", Doc: "base blocks of " + left + " per load into L1", DefaultDoc: steps, Min: 1, Max: 512, Values: loads},
		{Name: "step-kb", Doc: "base blocks of " + right + " per load into L1", DefaultDoc: steps, Min: 1, Max: 512, Values: loads},
		tuning.Switch("unit-flag", "1 lets Fixpipe follow Mmad without flags", "1 where the chip has it"),
		{Name: "bypass-l2", Doc: "read past L2: 1 " + left + ", 2 " + right + ", 3 both", DefaultDoc: "0",
			Max: 3, Values: []int{0, 1, 2, 3}},
		{Name: "band", Doc: "tile order: row by row within bands of this many columns of tiles",
			DefaultDoc: "8, or what suits L1 and L2", Min: 1, Max: 1 << 30, Values: []int{1, 2, 4, 8, 16, 64}},
	}
}

// A Tiling is a Matmul's tiling, with the tiles of its result.
type Tiling struct {
	TCubeTiling
	Grid
	BypassA, BypassB bool
}

// Tune completes a tiling that has M, N, K and UsedCoreNum, with the caller's choices or else the library's.
// buffers is the default for that tuning.
func Tune(c *sim.TilingContext, given TCubeTiling, buffers int, layout MatmulLayout) Tiling {
	buffers = c.Tuning("buffers", min(buffers, max(1, c.Chip.EventIDs/2))) // each buffer of either matrix takes an id
	in := cmp.Or(layout.DType, tensor.Float16)
	aligned := func(name string) int { return AlignUp(c.Tune[name], isa.FractalRows) }
	given.BaseM, given.BaseN, given.BaseK = aligned("base-m"), aligned("base-n"), AlignUp(c.Tune["base-k"], in.Elements(BlockBytes))
	given.StepKa, given.StepKb = c.Tune["step-ka"], c.Tune["step-kb"]
	given.DbL0AB, given.DbL0C = c.Tune["l0-buffers"], c.Tune["l0c-buffers"]

	// The library plans for two buffers of each matrix in L1, so more buffers are like a smaller L1.
	planned := *c.Chip
	planned.L1TilingBytes = planned.L1TilingBytes * 2 / max(2, buffers)
	t := Tiling{TCubeTiling: GetMatmulTiling(&planned, given, layout)}
	t.DepthA1, t.DepthB1 = buffers*t.StepKa, buffers*t.StepKb
	for name, chosen := range map[string]int{"base-m": t.BaseM, "base-n": t.BaseN, "base-k": t.BaseK,
		"step-ka": t.StepKa, "step-kb": t.StepKb, "l0-buffers": t.DbL0AB, "l0c-buffers": t.DbL0C} {
		c.Tuning(name, chosen)
	}
	t.UnitFlag = c.Tuning("unit-flag", Flag(t.UnitFlag)) == 1
	t.ChooseBypass(c, 0)
	t.Grid = newGrid(c.Chip, &t.TCubeTiling, in)
	return t
}

// ChooseBypass settles the tuning "bypass-l2".
func (t *Tiling) ChooseBypass(c *sim.TilingContext, otherwise int) {
	bypass := c.Tuning("bypass-l2", otherwise)
	t.BypassA, t.BypassB = bypass&1 != 0, bypass&2 != 0
}

// Flag is a choice as the value of a tuning.
func Flag(on bool) int {
	if on {
		return 1
	}
	return 0
}
