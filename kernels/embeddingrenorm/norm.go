package embeddingrenorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

const (
	// In fixedUnit, the largest norm and epsilon are both normal float32, and so are their inverses.
	fixedUnit = 0x1p60
	// What underflows in the plain or the fixed method is nothing beside a maxNorm of leastOrdinaryNorm.
	leastOrdinaryNorm = 1e-12
	// shrink makes any float32 small enough for sums of its square.
	shrink = 0x1p-80
	// exponentBits is the part of a float32 that is a power of two.
	exponentBits = 0x7f800000
	// The logarithm of every float32 but 0 and infinity lies between these.
	leastLog, mostLog = -104, 89
	// A p beyond these gives the same norms, and would leave float32 on the way.
	leastP, mostP = 1e-30, 1e30
	// mostLogRoot takes any row's norm out of reach of any maxNorm.
	mostLogRoot = 1100
)

// plainNorms sets norms by the formula as it stands, for calls in which nothing can leave float32's range.
func (r *renorm[T]) plainNorms(s source) {
	if r.p == 2 {
		r.reduce(r.norms, kit.Sum, s, r.squares)
		Sqrt(r.norms, r.norms, len(s.rows))
		return
	}
	r.reduce(r.norms, r.sizeReduction(), s, r.magnitudes)
}

// fixedNorms sets norms in fixedUnit, for a p of 1, 2 or infinity.
func (r *renorm[T]) fixedNorms(s source) {
	if r.p != 2 {
		r.reduce(r.norms, r.sizeReduction(), s, r.magnitudesInFixedUnit)
		return
	}
	// Squares span twice float32's range. So norm = min(norm, 1) * max(norm, 1), each from a sum that is right there.
	rows, small, large := len(s.rows), r.norms, r.sums
	r.reduce(small, kit.Sum, s, r.squares)
	r.reduce(large, kit.Sum, s, r.shrunkenSquares)
	r.bound(kit.Least, small, fixedUnit*fixedUnit, rows)
	r.bound(kit.Greatest, large, fixedUnit*shrink*fixedUnit*shrink, rows)
	Sqrt(small, small, rows)
	Sqrt(large, large, rows)
	Mul(r.norms, small, large, rows)
	Muls(r.norms, r.norms, 1/(fixedUnit*fixedUnit*shrink), rows)
}

// extendedNorms sets norms and units to the two parts of each row's [extended] norm. It finds the size of a row
// first, and takes powers only of elements relative to that.
func (r *renorm[T]) extendedNorms(s source) {
	rows := len(s.rows)
	r.reduce(r.norms, r.sizeReduction(), s, r.magnitudes)
	r.chooseUnits(rows)
	switch {
	case r.p == 1:
		r.reduce(r.norms, kit.Sum, s, r.magnitudesInUnits)
	case r.p == 2:
		r.reduce(r.norms, kit.Sum, s, r.squaresInUnits)
		Sqrt(r.norms, r.norms, rows)
	case r.needsPow():
		Ln(r.logPeaks, r.norms, rows)
		r.reduce(r.sums, kit.Sum, s, r.relativePowers)
		r.normsToUnits(rows)
		r.multiplyByRoots(rows)
	default: // the size is the norm
		r.normsToUnits(rows)
	}
}

func (t *tiling) needsPow() bool { return t.p != 0 && t.p != 1 && t.p != 2 && !math.IsInf(t.p, 0) }

// sizeReduction turns a row's magnitudes into its size. That is the peak, the magnitude with the largest pth power,
// unless a sum will do, which every chip's vector unit has. The sum may overflow, and then picks the largest unit.
func (t *tiling) sizeReduction() kit.Reduction {
	switch {
	case t.p == 0 || t.p == 1 || t.p == 2:
		return kit.Sum
	case t.p > 0:
		return kit.Greatest
	}
	return kit.Least
}

// chooseUnits sets units from the sizes in norms, such that unit^unitPower and its inverse are normal float32.
func (r *renorm[T]) chooseUnits(rows int) {
	Sqrt(r.units, r.norms, rows)
	for n := 2; n < unitPower; n *= 2 {
		Sqrt(r.units, r.units, rows)
	}
	r.bound(kit.Greatest, r.units, 0x1p-7, rows)
	r.bound(kit.Least, r.units, 0x1p7, rows)
	r.floorToPowersOfTwo(r.units, rows)
}

func (r *renorm[T]) normsToUnits(rows int) {
	Mul(r.spare, r.units, r.units, rows)
	for n := 2; n < unitPower; n *= 2 {
		Mul(r.spare, r.spare, r.spare, rows)
	}
	Div(r.norms, r.norms, r.spare, rows)
}

// multiplyByRoots multiplies each norm by sum^(1/p). For a small p that is far beyond float32, so the unit takes most
// of it.
func (r *renorm[T]) multiplyByRoots(rows int) {
	p, logRoots, rootUnits := r.boundedP(), r.sums, r.spare
	r.bound(kit.Greatest, r.sums, 1, rows) // the peak's own term, which is lost if the peak is 0 or infinite
	Ln(logRoots, r.sums, rows)
	r.bound(kit.Least, logRoots, mostLogRoot*math.Abs(p), rows)
	Muls(logRoots, logRoots, 1/p, rows)

	Muls(rootUnits, logRoots, 1.0/unitPower, rows)
	Exp(rootUnits, rootUnits, rows)
	r.floorToPowersOfTwo(rootUnits, rows)
	Mul(r.units, r.units, rootUnits, rows)

	Ln(rootUnits, rootUnits, rows)
	Axpy(logRoots, rootUnits, -unitPower, rows)
	Exp(logRoots, logRoots, rows)
	Mul(r.norms, r.norms, logRoots, rows)
}

func (t *tiling) boundedP() float64 {
	return math.Copysign(min(max(math.Abs(t.p), leastP), mostP), t.p)
}

// bound is Maxs or Mins, which some chips lack.
func (r *renorm[T]) bound(how kit.Reduction, x LocalTensor[float32], limit float64, rows int) {
	Duplicate(r.constant, limit, rows)
	kit.Combine(how, x, r.constant, rows)
}

func (r *renorm[T]) floorToPowersOfTwo(x LocalTensor[float32], rows int) {
	Duplicate(ReinterpretCast[int32](r.constant), exponentBits, rows)
	halves := ReinterpretCast[uint16](x) // And has no wider type
	And(halves, halves, ReinterpretCast[uint16](r.constant), 2*rows)
}

// The functions below set work to the terms of a reduction.

// magnitudes gives |x|, or for p = 0 whether x is not 0.
func (r *renorm[T]) magnitudes(x LocalTensor[float32], b batch) {
	n := b.elements()
	Abs(r.work, x, n)
	if r.p == 0 {
		// As an integer, the bits of a magnitude are 0 or at least 1.
		bits := ReinterpretCast[int32](r.work)
		Min(bits, bits, r.ones, n)
		Cast(r.work, bits, CAST_NONE, n)
	}
}

func (r *renorm[T]) squares(x LocalTensor[float32], b batch) { Mul(r.work, x, x, b.elements()) }

func (r *renorm[T]) magnitudesInFixedUnit(x LocalTensor[float32], b batch) {
	Muls(r.work, x, 1/fixedUnit, b.elements())
	r.magnitudes(r.work, b)
}

func (r *renorm[T]) shrunkenSquares(x LocalTensor[float32], b batch) {
	Muls(r.work, x, shrink, b.elements())
	r.squares(r.work, b)
}

func (r *renorm[T]) magnitudesInUnits(x LocalTensor[float32], b batch) {
	r.toUnits(x, b)
	r.magnitudes(r.work, b)
}

func (r *renorm[T]) squaresInUnits(x LocalTensor[float32], b batch) {
	r.toUnits(x, b)
	r.squares(r.work, b)
}

func (r *renorm[T]) toUnits(x LocalTensor[float32], b batch) {
	for i := range b.rows {
		inverse := Float(1).Div(r.units.GetValue(i))
		Muls(r.work.At(i*b.pitch), x.At(i*b.pitch), power(inverse, unitPower), b.cols)
	}
}

// relativePowers gives (|x| / peak)^p, which is at most 1, as exp(-|p| * |ln |x| - ln peak|). The quotient itself
// could underflow, though a small p makes it count.
func (r *renorm[T]) relativePowers(x LocalTensor[float32], b batch) {
	n := b.elements()
	Abs(r.work, x, n)
	Ln(r.work, r.work, n)
	for i := range b.rows {
		logPeak := clamp(r.logPeaks.GetValue(i), leastLog, mostLog)
		Adds(r.work.At(i*b.pitch), r.work.At(i*b.pitch), Float(0).Sub(logPeak), b.cols)
	}
	Abs(r.work, r.work, n)
	Muls(r.work, r.work, -math.Abs(r.boundedP()), n)
	Exp(r.work, r.work, n)
}
