// Package cube holds what the operators around ascendc.Matmul share: their tunings, the order in which cores take the
// tiles of a result, and the float64 product. Like the operators, it uses the public API alone.
package cube

import (
	"cmp"
	"maps"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/sim"
)

// Tunings describes the choices that [Tune] makes. left and right name the two matrices.
func Tunings(left, right string) []sim.Tuning {
	sides, loads := []int{16, 32, 48, 64, 80, 96, 112, 128, 160, 208, 256, 320, 512}, []int{1, 2, 4, 8, 16}
	return []sim.Tuning{
		{Name: "buffers", Doc: "buffers for each matrix in L1; from 2 on, loads overlap the cube",
			DefaultDoc: tuning.Quickest, Min: 1, Max: 4, Values: []int{1, 2, 3, 4}},
		{Name: "l0-buffers", Doc: "buffers in each of L0A and L0B", DefaultDoc: "2", Min: 1, Max: 2, Values: []int{1, 2}},
		{Name: "l0c-buffers", Doc: "buffers in L0C", DefaultDoc: "2 if they fit", Min: 1, Max: 2, Values: []int{1, 2}},
		{Name: "base-m", Doc: "rows of a tile, rounded up to 16", DefaultDoc: tuning.Quickest, Min: 16, Max: 2048, Values: sides},
		{Name: "base-n", Doc: "columns of a tile, rounded up to 16", DefaultDoc: tuning.Quickest, Min: 16, Max: 2048, Values: sides},
		{Name: "base-k", Doc: "depth of one Mmad, rounded up to 32 B", DefaultDoc: "the deepest that L0 holds, or half that",
			Min: 16, Max: 2048, Values: []int{32, 64, 128, 256, 512}},
		{Name: "step-ka", Doc: "base blocks of " + left + " per load into L1", DefaultDoc: tuning.Quickest,
			Min: 1, Max: 512, Values: loads},
		{Name: "step-kb", Doc: "base blocks of " + right + " per load into L1", DefaultDoc: tuning.Quickest,
			Min: 1, Max: 512, Values: loads},
		tuning.Switch("unit-flag", "1 lets Fixpipe follow Mmad without flags", "1 where the chip has it"),
		{Name: "bypass-l2", Doc: "read past L2: 1 " + left + ", 2 " + right + ", 3 both",
			DefaultDoc: "what is read once, if it is " + right + " or too large for L2", Max: 3, Values: []int{0, 1, 2, 3}},
		{Name: "band", Doc: "tile order: row by row within bands of this many columns of tiles",
			DefaultDoc: tuning.Quickest, Min: 1, Max: 1 << 30, Values: []int{1, 2, 4, 8, 16, 64}},
		{Name: "split-k", Doc: "cores that share a tile of floats, each with a slice of K; at most all, on A2 and A3",
			DefaultDoc: tuning.Quickest, Min: 1, Max: 1024, Values: []int{1, 2, 3, 4, 5, 6, 8, 10, 12, 20, 24}},
	}
}

// A Tiling is a Matmul's tiling, with the tiles of its result.
type Tiling struct {
	TCubeTiling
	Grid
	BypassA, BypassB bool
	// Slices is the number of parts into which K is cut. Unless it is grouped they are SliceDepth deep, so the last may
	// be short or empty.
	Slices, SliceDepth int
	// Runs says that each core takes consecutive tiles.
	Runs bool
}

// Tune finds the tiling for a problem, with the caller's choices or else the quickest. The library chooses instead, with
// so many buffers, for a call that is LikeVendor, on chips whose results pass through UB, and if nothing fits.
func Tune(c *sim.TilingContext, p Problem, buffers int) Tiling {
	var d design
	estimates := !c.LikeVendor && c.Chip.Fixpipe && c.Chip.EventIDs >= 8
	if estimates {
		d = choose(c, p)
	}
	buffers = c.Tuning("buffers", cmp.Or(d.buffers, min(buffers, max(1, c.Chip.EventIDs/2)))) // each takes an id for either matrix
	aligned := func(name string, unit, otherwise int) int { return cmp.Or(AlignUp(c.Tune[name], unit), otherwise) }
	given := TCubeTiling{M: p.M, N: p.N, K: p.K, UsedCoreNum: CeilDiv(p.Cores, p.Products),
		BaseM: aligned("base-m", isa.FractalRows, d.m), BaseN: aligned("base-n", isa.FractalRows, d.n),
		BaseK:  aligned("base-k", p.DType.Elements(BlockBytes), d.k),
		StepKa: aligned("step-ka", 1, d.stepA), StepKb: aligned("step-kb", 1, d.stepB),
		DbL0AB: c.Tune["l0-buffers"], DbL0C: c.Tune["l0c-buffers"]}

	// The library plans for two buffers of each matrix in L1, so more buffers are like a smaller L1.
	planned := *c.Chip
	planned.L1TilingBytes = planned.L1TilingBytes * 2 / max(2, buffers)
	t := Tiling{TCubeTiling: GetMatmulTiling(&planned, given, p.MatmulLayout), Slices: 1}
	t.DepthA1, t.DepthB1 = buffers*t.StepKa, buffers*t.StepKb
	chosen := map[string]int{"base-m": t.BaseM, "base-n": t.BaseN, "base-k": t.BaseK,
		"step-ka": t.StepKa, "step-kb": t.StepKb, "l0-buffers": t.DbL0AB, "l0c-buffers": t.DbL0C}
	for name, value := range chosen {
		c.Tuning(name, value)
	}
	if estimates && d.cores == 0 { // the library's choice gets the cores that it would if the caller had tuned it
		chosen["buffers"], chosen["split-k"] = buffers, cmp.Or(c.Tune["split-k"], 1)
		tuned := *c
		tuned.Call = new(*c.Call)
		tuned.Tune = map[string]int{}
		maps.Copy(tuned.Tune, c.Tune)
		maps.Copy(tuned.Tune, chosen)
		d = choose(&tuned, p)
	}
	t.Grid = newGrid(c.Chip, &t.TCubeTiling)
	t.UsedCoreNum = cmp.Or(d.cores, min(p.Cores, p.Products*t.Tiles()))
	if p.CanSplit {
		if t.Slices = min(p.Cores, c.Tuning("split-k", max(1, d.slices))); t.Slices > max(1, d.slices) {
			t.UsedCoreNum = t.Slices * min(t.Tiles(), p.Cores/t.Slices)
		}
	}
	t.SliceDepth = p.sliceDepth(t.Slices, t.BaseK)
	t.UnitFlag = (t.Slices == 1 || !p.Grouped) && tuning.On(c, "unit-flag", t.UnitFlag)

	h := chooser{Problem: p, costs: estimate.On(c), c: c}
	used := design{cores: t.UsedCoreNum, slices: t.Slices, m: t.BaseM, n: t.BaseN, k: t.BaseK,
		stepA: t.StepKa, stepB: t.StepKb, buffers: buffers}
	if d.cores == 0 {
		d.order = h.usualOrder(&used, t.Down, t.Across)
	}
	t.Band, t.Runs = c.Tuning("band", d.band), d.runs
	t.ChooseBypass(c, h.readOnce(&used, t.Down, t.Across))
	return t
}

// ChooseBypass settles the tuning "bypass-l2".
func (t *Tiling) ChooseBypass(c *sim.TilingContext, otherwise int) {
	bypass := c.Tuning("bypass-l2", otherwise)
	t.BypassA, t.BypassB = bypass&1 != 0, bypass&2 != 0
}
