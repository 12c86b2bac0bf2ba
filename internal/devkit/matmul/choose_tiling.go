package matmul

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Layout is what the choice of a tiling must know of the kernel's matrices. Package ascendc documents its fields.
type Layout struct {
	TransposeA, TransposeB bool
	DType                  tensor.DType
	HasBias, HasScales     bool
	CIsInt8NZ              bool
}

// Units are what tiles start on, along M and N. What is transposed on its way to L0 goes in whole squares.
func (l Layout) Units() (m, n int) {
	m, n = isa.FractalRows, isa.FractalRows
	if l.CIsInt8NZ {
		n = squareOf(tensor.Int8)
	}
	square := squareOf(cmp.Or(l.DType, tensor.Float16))
	if l.TransposeA {
		m = square
	}
	if !l.TransposeB {
		n = max(n, square)
	}
	return m, n
}

// CompleteTiling runs on the host. Given a tiling with M, N and K, it chooses each field that is 0 to suit the chip,
// and keeps the others, even if they do not fit. UsedCoreNum, if given, is the most cores to use. The single shape is
// one base block unless it is given, so that a kernel can deal those out evenly. The unit flag is on where it exists.
func CompleteTiling(c *chip.Chip, t Tiling, layout Layout) Tiling {
	f := newFitter(c, &t, layout)
	for _, field := range t.fields(f.DType) {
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

const (
	accumulatorBytes = 4
	// deepestBytes bounds a base block, and a load, along K.
	deepestBytes = 1024
)

// A tilingFitter chooses the sizes of a tiling for a chip.
type tilingFitter struct {
	chip *chip.Chip
	*Tiling
	Layout
}

func newFitter(c *chip.Chip, t *Tiling, layout Layout) tilingFitter {
	layout.DType = cmp.Or(layout.DType, tensor.Float16)
	return tilingFitter{c, t, layout}
}

// Fits reports whether the tiling is complete, and the chip has room for its buffers.
func (t *Tiling) Fits(c *chip.Chip, layout Layout) bool {
	f := newFitter(c, t, layout)
	for _, field := range t.fields(f.DType) {
		if !field.isValid() {
			return false
		}
	}
	return f.fits(t.BaseM, t.BaseN)
}

// L1Bytes is what the library takes of L1.
func (t *Tiling) L1Bytes(layout Layout) int {
	f := newFitter(nil, t, layout)
	return f.DType.Bytes(f.leastInL1(t.BaseM, t.BaseN)*t.BaseK) + f.columnBytes(t.BaseN)
}

// padded is what the width of a base block takes in L1 and L0.
func (f tilingFitter) padded(width int) int { return devkit.AlignUp(width, squareOf(f.DType)) }

// columnBytes is what the bias and the scales take of L1.
func (f tilingFitter) columnBytes(n int) (bytes int) {
	if f.HasBias {
		bytes += devkit.AlignUp(n*accumulatorBytes, isa.FB.CopyUnitBytes())
	}
	if f.HasScales {
		bytes += 2 * n * isa.ScaleBytes
	}
	return bytes
}

// roomInL1 is what that leaves for A and B.
func (f tilingFitter) roomInL1(n int) int { return f.chip.L1TilingBytes - f.columnBytes(n) }

// chooseBaseMN tries every tile that fits, and keeps the one with which the last core is done first.
func (f tilingFitter) chooseBaseMN() {
	sizes := func(given, whole, unit int) (from, to int) {
		const largest = 512
		return cmp.Or(given, unit), cmp.Or(given, min(devkit.AlignUp(whole, unit), largest))
	}
	unitM, unitN := f.Units()
	fromM, toM := sizes(f.BaseM, cmp.Or(f.SingleCoreM, f.M), unitM)
	fromN, toN := sizes(f.BaseN, cmp.Or(f.SingleCoreN, f.N), unitN)
	f.BaseM, f.BaseN = fromM, fromN
	best := math.Inf(1)
	for m := fromM; m <= toM; m += unitM {
		for n := fromN; n <= toN; n += unitN {
			cycles := f.roughCycles(m, n)
			if f.fits(m, n) && cycles < best {
				best, f.BaseM, f.BaseN = cycles, m, n
			}
		}
	}
}

func (f tilingFitter) fits(m, n int) bool {
	c, depth := f.chip, f.DType.Bytes(cmp.Or(f.BaseK, squareOf(f.DType)))
	return m*n*accumulatorBytes*max(1, f.DbL0C) <= c.L0CBytes &&
		f.padded(m)*depth*f.DbL0AB <= c.L0ABytes && f.padded(n)*depth*f.DbL0AB <= c.L0BBytes &&
		f.leastInL1(m, n)*depth <= f.roomInL1(n) && (!f.HasBias || n*accumulatorBytes <= c.BTBytes)
}

// leastInL1 is what L1 must hold, in elements for each element of BaseK.
func (f tilingFitter) leastInL1(m, n int) int {
	return f.padded(m)*cmp.Or(f.DepthA1, 2*max(1, f.StepKa)) + f.padded(n)*cmp.Or(f.DepthB1, 2*max(1, f.StepKb))
}

// roughCycles ranks tiles by the busiest pipe of the busiest core. It is a heuristic, and no part of the timing model.
func (f tilingFitter) roughCycles(m, n int) float64 {
	const stepCycles, resultBytes = 250, 2
	in := f.DType
	bytesA, bytesB := in.Bytes(m), in.Bytes(n)
	if f.TransposeA {
		bytesA = rowBytes(bytesA)
	}
	if !f.TransposeB {
		bytesB = rowBytes(bytesB)
	}
	bytesPerCycle, t := 96.0, &f.chip.Timing
	if !f.chip.Fixpipe {
		bytesPerCycle = 32 // through UB
	}
	cube := float64(m*n) / float64(isa.FractalRows*isa.FractalRows*c0(in))
	toL0 := float64(in.Bytes(m))/t.L1ToL0ABpc + float64(in.Bytes(n))/t.L1ToL0BBpc
	toL1 := float64(bytesA+bytesB) / bytesPerCycle
	scalar := stepCycles / float64(cmp.Or(f.BaseK, f.baseK(m, n)))
	perK := max(cube, toL0, toL1, scalar) + (toL1+scalar)/20 // the second term breaks ties
	perTile := float64(perK*float64(f.SingleCoreK)) + float64(m*rowBytes(n*resultBytes))/bytesPerCycle + stepCycles
	return float64(devkit.CeilDiv(devkit.CeilDiv(f.M, m)*devkit.CeilDiv(f.N, n), f.UsedCoreNum)) * perTile
}

// rowBytes is about what a row of a tile takes on its way from or to GM, which moves whole lines, or a half or a
// quarter of one.
func rowBytes(bytes int) int {
	const quarter = memory.LineBytes / 4
	if bytes > quarter {
		return devkit.AlignUp(bytes, 2*quarter)
	}
	return quarter
}

// baseK is the deepest power of two that L0A, L0B and L1 hold, so that small tiles take few steps.
func (f tilingFitter) baseK(m, n int) int {
	c, unit := f.chip, squareOf(f.DType)
	bytes := min(c.L0ABytes/(f.padded(m)*f.DbL0AB), c.L0BBytes/(f.padded(n)*f.DbL0AB), f.roomInL1(n)/f.leastInL1(m, n))
	depth := max(f.DType.Elements(min(bytes, deepestBytes)), unit)
	return min(1<<(bits.Len(uint(depth))-1), devkit.AlignUp(f.SingleCoreK, unit))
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
	bytes := func(s l1Side) int { return f.DType.Bytes(cmp.Or(*s.depth, *s.step*2) * f.padded(s.width) * f.BaseK) }
	f.StepKa, f.StepKb = cmp.Or(f.StepKa, 1), cmp.Or(f.StepKb, 1)
	for a.growing || b.growing {
		s := &a
		if !a.growing || b.growing && cmp.Or(bytes(b)-bytes(a), a.width-b.width) <= 0 {
			s = &b
		}
		// A deep load keeps the cube waiting at the start, and pays only if it lengthens the rows that GM delivers.
		deepest := f.DType.Elements(deepestBytes)
		if s.kDown || f.linesSuffice() {
			deepest /= 2
		}
		step := *s.step
		*s.step = 2 * step
		deepEnough := step*f.BaseK >= min(f.SingleCoreK, deepest)
		if deepEnough || *s.depth%*s.step != 0 || bytes(a)+bytes(b) > f.roomInL1(f.BaseN) {
			*s.step, s.growing = step, false
		}
	}
	f.DepthA1, f.DepthB1 = cmp.Or(f.DepthA1, 2*f.StepKa), cmp.Or(f.DepthB1, 2*f.StepKb)
}

// linesSuffice reports whether rows along K come from GM as fast in single lines as in longer bursts: they start on
// lines, and are not so far apart that they crowd onto few channels. That is only known of the chips with a Fixpipe.
func (f tilingFitter) linesSuffice() bool {
	const crowdedBytes = 16 << 10
	row := f.DType.Bytes(f.K)
	return f.chip.Fixpipe && row%memory.LineBytes == 0 && row%crowdedBytes != 0
}
