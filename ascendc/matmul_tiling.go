package ascendc

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A TCubeTiling says how a [Matmul] cuts up C = A B. Sizes are in elements. [GetMatmulTiling] fills one in.
type TCubeTiling struct {
	// The whole A is M x K, and the whole B is K x N.
	M, N, K int
	// UsedCoreNum is the number of blocks to launch.
	UsedCoreNum int
	// The single shape is what one IterateAll computes.
	SingleCoreM, SingleCoreN, SingleCoreK int
	// The base block is what one Mmad computes. Each size is a multiple of 16.
	BaseM, BaseN, BaseK int
	// StepKa and StepKb are the base blocks along K that one load brings to L1.
	StepKa, StepKb int
	// DepthA1 and DepthB1 are the base blocks that L1 holds: the step times the number of buffers.
	DepthA1, DepthB1 int
	// DbL0AB is the number of buffers in each of L0A and L0B, and DbL0C that in L0C.
	DbL0AB, DbL0C int
	IterateOrder  IterateOrder
	// UnitFlag lets Fixpipe follow the last Mmad of a tile, and the next tile follow Fixpipe, without flags.
	UnitFlag bool
	// Constant stands for a tiling that is fixed when the kernel is compiled, which saves a third of the scalar work.
	Constant bool
}

// An IterateOrder is the order of the tiles within a single shape.
type IterateOrder uint8

// The orders.
const (
	ORDER_M IterateOrder = iota // down M first, so that successive tiles share their part of B
	ORDER_N                     // along N first, so that they share their part of A
)

// A tilingField must be a multiple of its unit, from 1 to most.
type tilingField struct {
	name              string
	value, unit, most int
}

func (t *TCubeTiling) fields() []tilingField {
	const anySize, fractal, mostBase, mostSteps = math.MaxInt32, isa.FractalRows, 4080, 1 << 16
	return []tilingField{
		{"M", t.M, 1, anySize}, {"N", t.N, 1, anySize}, {"K", t.K, 1, anySize},
		{"SingleCoreM", t.SingleCoreM, 1, anySize}, {"SingleCoreN", t.SingleCoreN, 1, anySize},
		{"SingleCoreK", t.SingleCoreK, 1, anySize},
		{"BaseM", t.BaseM, fractal, mostBase}, {"BaseN", t.BaseN, fractal, mostBase}, {"BaseK", t.BaseK, fractal, mostBase},
		{"StepKa", t.StepKa, 1, mostSteps}, {"StepKb", t.StepKb, 1, mostSteps},
		{"DepthA1", t.DepthA1, t.StepKa, mostSteps}, {"DepthB1", t.DepthB1, t.StepKb, mostSteps},
		{"DbL0AB", t.DbL0AB, 1, 2}, {"DbL0C", t.DbL0C, 1, 2},
	}
}

func (k *Core) checkTiling(t *TCubeTiling) {
	for _, f := range t.fields() {
		if f.value < f.unit || f.value > f.most || f.value%f.unit != 0 {
			k.fail(diag.Parameter, "GetMatmulTiling fills in the fields that are 0",
				"Matmul: the tiling's %s is %d; it must be %d to %d, in steps of %d", f.name, f.value, f.unit, f.most, f.unit)
		}
	}
}

// A MatmulLayout says how A and B are stored, as the kernel will tell SetTensorA and SetTensorB. It steers the choice
// of a tiling, and no result depends on it.
type MatmulLayout struct{ TransposeA, TransposeB bool }

// GetMatmulTiling runs on the host. Given a tiling with M, N and K, it chooses each field that is 0 to suit the chip,
// and keeps the others, even if they do not fit. UsedCoreNum, if given, is the most cores to use. The single shape is
// one base block unless it is given, so that a kernel can deal those out evenly. The unit flag is on where it exists.
func GetMatmulTiling(c *chip.Chip, t TCubeTiling, layout MatmulLayout) TCubeTiling {
	for _, field := range t.fields() {
		if field.value < 0 || field.value > field.most {
			return t // for NewMatmul to report
		}
	}
	if min(t.M, t.N, t.K) == 0 {
		return t
	}
	t.UsedCoreNum, t.DbL0AB = cmp.Or(t.UsedCoreNum, c.AICores), cmp.Or(t.DbL0AB, l0Buffers(c))
	t.SingleCoreK, t.UnitFlag = cmp.Or(t.SingleCoreK, t.K), isa.Has(c, isa.UnitFlag)
	f := tilingFitter{c, &t, layout}
	f.chooseBaseMN()
	t.BaseK = cmp.Or(t.BaseK, f.baseK(t.BaseM, t.BaseN))
	t.DbL0C = cmp.Or(t.DbL0C, min(max(c.L0CBytes/max(1, t.BaseM*t.BaseN*accumulatorBytes), 1), 2))
	f.chooseSteps()
	t.SingleCoreM, t.SingleCoreN = cmp.Or(t.SingleCoreM, min(t.BaseM, t.M)), cmp.Or(t.SingleCoreN, min(t.BaseN, t.N))
	t.UsedCoreNum = min(t.UsedCoreNum, CeilDiv(t.M, t.SingleCoreM)*CeilDiv(t.N, t.SingleCoreN))
	return t
}

// l0Buffers is 2 if there is an id of M_MTE1 for each.
func l0Buffers(c *chip.Chip) int {
	if c.EventIDs < 2 || c.Fixpipe && c.EventIDs-keptByTPipe < 2 {
		return 1
	}
	return 2
}

const operandBytes, accumulatorBytes = 2, 4

type tilingFitter struct {
	chip *chip.Chip
	*TCubeTiling
	MatmulLayout
}

// chooseBaseMN tries every tile that fits, and keeps the one with which the last core is done first.
func (f tilingFitter) chooseBaseMN() {
	sizes := func(given, whole int) (from, to int) {
		const largest = 512
		return cmp.Or(given, isa.FractalRows), cmp.Or(given, min(AlignUp(whole, isa.FractalRows), largest))
	}
	fromM, toM := sizes(f.BaseM, cmp.Or(f.SingleCoreM, f.M))
	fromN, toN := sizes(f.BaseN, cmp.Or(f.SingleCoreN, f.N))
	f.BaseM, f.BaseN = fromM, fromN
	best := math.Inf(1)
	for m := fromM; m <= toM; m += isa.FractalRows {
		for n := fromN; n <= toN; n += isa.FractalRows {
			if cycles := f.roughCycles(m, n); f.fits(m, n) && cycles < best {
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
	return float64(CeilDiv(CeilDiv(f.M, m)*CeilDiv(f.N, n), f.UsedCoreNum)) * perTile
}

// rowBytes is about what a row of a tile takes on its way from or to GM, which moves whole lines, or a half or a
// quarter of one.
func rowBytes(elements int) int {
	const quarter = memory.LineBytes / 4
	if bytes := elements * operandBytes; bytes > quarter {
		return AlignUp(bytes, 2*quarter)
	}
	return quarter
}

// baseK is the deepest power of two that L0A, L0B and L1 hold, so that small tiles take few steps.
func (f tilingFitter) baseK(m, n int) int {
	const deepest = 512
	c := f.chip
	depth := min(c.L0ABytes/(m*f.DbL0AB), c.L0BBytes/(n*f.DbL0AB), c.L1TilingBytes/f.leastInL1(m, n)) / operandBytes
	depth = 1 << (bits.Len(uint(min(max(depth, isa.FractalRows), deepest))) - 1)
	return min(depth, AlignUp(f.SingleCoreK, isa.FractalRows))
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
	a := l1Side{&f.StepKa, &f.DepthA1, f.BaseM, f.TransposeA, f.StepKa == 0}
	b := l1Side{&f.StepKb, &f.DepthB1, f.BaseN, !f.TransposeB, f.StepKb == 0}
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
