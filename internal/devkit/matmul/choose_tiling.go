package matmul

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A Layout says how A and B are stored, as the kernel will tell SetTensorA and SetTensorB. It steers the choice
// of a tiling, and no result depends on it.
type Layout struct{ TransposeA, TransposeB bool }

// CompleteTiling runs on the host. Given a tiling with M, N and K, it chooses each field that is 0 to suit the chip,
// and keeps the others, even if they do not fit. UsedCoreNum, if given, is the most cores to use. The single shape is
// one base block unless it is given, so that a kernel can deal those out evenly. The unit flag is on where it exists.
func CompleteTiling(c *chip.Chip, t Tiling, layout Layout) Tiling {
	for _, field := range t.fields() {
		if field.value < 0 || field.value > field.most {
			return t // for New to report
		}
	}
	if min(t.M, t.N, t.K) == 0 {
		return t
	}
	t.UsedCoreNum = cmp.Or(t.UsedCoreNum, c.AICores)
	t.DbL0AB = cmp.Or(t.DbL0AB, l0Buffers(c))
	t.SingleCoreK = cmp.Or(t.SingleCoreK, t.K)
	t.UnitFlag = isa.Has(c, isa.UnitFlag)
	f := tilingFitter{c, &t, layout}
	f.chooseBaseMN()
	t.BaseK = cmp.Or(t.BaseK, f.baseK(t.BaseM, t.BaseN))
	t.DbL0C = cmp.Or(t.DbL0C, min(max(c.L0CBytes/max(1, t.BaseM*t.BaseN*accumulatorBytes), 1), 2))
	f.chooseSteps()
	t.SingleCoreM = cmp.Or(t.SingleCoreM, min(t.BaseM, t.M))
	t.SingleCoreN = cmp.Or(t.SingleCoreN, min(t.BaseN, t.N))
	t.UsedCoreNum = min(t.UsedCoreNum, devkit.CeilDiv(t.M, t.SingleCoreM)*devkit.CeilDiv(t.N, t.SingleCoreN))
	return t
}

// l0Buffers is 2 if there is an id of M_MTE1 for each.
func l0Buffers(c *chip.Chip) int {
	if c.EventIDs < 2 || c.Fixpipe && c.EventIDs-devkit.IDsKeptByPipe < 2 {
		return 1
	}
	return 2
}

const operandBytes, accumulatorBytes = 2, 4

// A tilingFitter chooses the sizes of a tiling for a chip.
type tilingFitter struct {
	chip *chip.Chip
	*Tiling
	Layout
}

// chooseBaseMN tries every tile that fits, and keeps the one with which the last core is done first.
func (f tilingFitter) chooseBaseMN() {
	sizes := func(given, whole int) (from, to int) {
		const largest = 512
		return cmp.Or(given, isa.FractalRows), cmp.Or(given, min(devkit.AlignUp(whole, isa.FractalRows), largest))
	}
	fromM, toM := sizes(f.BaseM, cmp.Or(f.SingleCoreM, f.M))
	fromN, toN := sizes(f.BaseN, cmp.Or(f.SingleCoreN, f.N))
	f.BaseM, f.BaseN = fromM, fromN
	best := math.Inf(1)
	for m := fromM; m <= toM; m += isa.FractalRows {
		for n := fromN; n <= toN; n += isa.FractalRows {
			cycles := f.roughCycles(m, n)
			if f.fits(m, n) && cycles < best {
				best, f.BaseM, f.BaseN = cycles, m, n
			}
		}
	}
}

func (f tilingFitter) fits(m, n int) bool {
	c, depth := f.chip, cmp.Or(f.BaseK, isa.FractalRows)*operandBytes
	return m*n*accumulatorBytes*max(1, f.DbL0C) <= c.L0CBytes && m*depth*f.DbL0AB <= c.L0ABytes &&
		n*depth*f.DbL0AB <= c.L0BBytes && f.leastInL1(m, n)*depth <= c.L1TilingBytes
}

// leastInL1 is what L1 must hold, in elements for each element of BaseK.
func (f tilingFitter) leastInL1(m, n int) int {
	return m*cmp.Or(f.DepthA1, 2*max(1, f.StepKa)) + n*cmp.Or(f.DepthB1, 2*max(1, f.StepKb))
}

// roughCycles ranks tiles by the busiest pipe of the busiest core. It is a heuristic, and no part of the timing model.
func (f tilingFitter) roughCycles(m, n int) float64 {
	const stepCycles = 250
	bytesA, bytesB := m*operandBytes, n*operandBytes
	if f.TransposeA {
		bytesA = rowBytes(m)
	}
	if !f.TransposeB {
		bytesB = rowBytes(n)
	}
	bytesPerCycle, t := 96.0, &f.chip.Timing
	if !f.chip.Fixpipe {
		bytesPerCycle = 32 // through UB
	}
	cube := float64(m*n) / (isa.FractalRows * isa.FractalRows * isa.FractalRows)
	toL0 := float64(m*operandBytes)/t.L1ToL0ABpc + float64(n*operandBytes)/t.L1ToL0BBpc
	toL1 := float64(bytesA+bytesB) / bytesPerCycle
	scalar := stepCycles / float64(cmp.Or(f.BaseK, f.baseK(m, n)))
	perK := max(cube, toL0, toL1, scalar) + (toL1+scalar)/20 // the second term breaks ties
	perTile := float64(perK*float64(f.SingleCoreK)) + float64(m*rowBytes(n))/bytesPerCycle + stepCycles
	return float64(devkit.CeilDiv(devkit.CeilDiv(f.M, m)*devkit.CeilDiv(f.N, n), f.UsedCoreNum)) * perTile
}

// rowBytes is about what a row of a tile takes on its way from or to GM, which moves whole lines, or a half or a
// quarter of one.
func rowBytes(elements int) int {
	const quarter = memory.LineBytes / 4
	bytes := elements * operandBytes
	if bytes > quarter {
		return devkit.AlignUp(bytes, 2*quarter)
	}
	return quarter
}

// baseK is the deepest power of two that L0A, L0B and L1 hold, so that small tiles take few steps.
func (f tilingFitter) baseK(m, n int) int {
	const deepest = 512
	c := f.chip
	depth := min(c.L0ABytes/(m*f.DbL0AB), c.L0BBytes/(n*f.DbL0AB), c.L1TilingBytes/f.leastInL1(m, n)) / operandBytes
	depth = 1 << (bits.Len(uint(min(max(depth, isa.FractalRows), deepest))) - 1)
	return min(depth, devkit.AlignUp(f.SingleCoreK, isa.FractalRows))
}

// An l1Side is the share of A or of B in L1.
type l1Side struct {
	step, depth *int
	width       int
	kDown       bool
	// growing says that the step is the library's to choose, and may yet get larger.
	growing bool
}

// chooseSteps doubles the smaller of the two loads while L1 has room for two of each.
func (f tilingFitter) chooseSteps() {
	a := l1Side{step: &f.StepKa, depth: &f.DepthA1, width: f.BaseM, kDown: f.TransposeA, growing: f.StepKa == 0}
	b := l1Side{step: &f.StepKb, depth: &f.DepthB1, width: f.BaseN, kDown: !f.TransposeB, growing: f.StepKb == 0}
	bytes := func(s l1Side) int { return cmp.Or(*s.depth, *s.step*2) * s.width * f.BaseK * operandBytes }
	f.StepKa, f.StepKb = cmp.Or(f.StepKa, 1), cmp.Or(f.StepKb, 1)
	for a.growing || b.growing {
		s := &a
		if !a.growing || b.growing && cmp.Or(bytes(b)-bytes(a), a.width-b.width) <= 0 {
			s = &b
		}
		// A deep load keeps the cube waiting at the start, and pays only if it lengthens the rows that GM delivers.
		deepest := 512
		if s.kDown {
			deepest = 256
		}
		step := *s.step
		*s.step = 2 * step
		deepEnough := step*f.BaseK >= min(f.SingleCoreK, deepest)
		if deepEnough || *s.depth%*s.step != 0 || bytes(a)+bytes(b) > f.chip.L1TilingBytes {
			*s.step, s.growing = step, false
		}
	}
	f.DepthA1, f.DepthB1 = cmp.Or(f.DepthA1, 2*f.StepKa), cmp.Or(f.DepthB1, 2*f.StepKb)
}
