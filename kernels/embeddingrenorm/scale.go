package embeddingrenorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// selectLanes is the most lanes in a repeat of Select.
const selectLanes = isa.RepeatBytes / 2

// limit is maxNorm in the unit in which norms are compared with it.
func (t *tiling) limit() Scalar {
	switch t.method {
	case plainMethod:
		return Float(t.maxNorm)
	case fixedMethod:
		return Float(t.maxNorm / fixedUnit)
	}
	return extend(t.maxNorm).mantissa
}

// scaleAll sets out to the rows of in, scaled where their norm is too large, with no call for a single short row.
func (r *renorm[T]) scaleAll(out, in LocalTensor[T], x LocalTensor[float32], b batch) {
	rows, n, numerator, guard := len(b.rows), b.elements(), r.maxNorm, epsilon
	if r.method == fixedMethod {
		numerator, guard = 1, epsilon/fixedUnit
	}
	matrix := kit.Matrix{LocalTensor: x, Rows: rows, Cols: b.cols, Pitch: b.pitch}
	Brcb(r.blocks, r.norms, CeilDiv(rows, 8), Strides{})
	kit.ByRow(spread, r.work, matrix, r.blocks)
	CompareScalar(r.tooLarge, r.work, r.limit(), GT, AlignUp(n, kit.Lanes))

	Adds(r.norms, r.norms, guard, rows)
	Duplicate(r.factors, numerator, rows)
	Div(r.factors, r.factors, r.norms, rows)
	Brcb(r.blocks, r.factors, CeilDiv(rows, 8), Strides{})
	scaled := kit.Wide(out, r.work)
	kit.ByRow(Mul[float32, Repeat], scaled, matrix, r.blocks)
	if r.method == fixedMethod {
		Muls(scaled, scaled, r.limit(), n)
	}
	kit.Narrow(r.k, out, scaled, n)
	if kit.IsFloat32[T]() {
		Select(out, r.tooLarge, out, in, VSEL_TENSOR_TENSOR_MODE, n)
	} else { // Select only moves bits, so it can take bfloat16 for halves
		Select(ReinterpretCast[Half](out), r.tooLarge, ReinterpretCast[Half](out), ReinterpretCast[Half](in), VSEL_TENSOR_TENSOR_MODE, n)
	}
}

// spread is the [kit.RowOp] that fills a row with its block.
func spread(dst, _, blocks LocalTensor[float32], r Repeat) {
	Abs(dst, blocks, Repeat{Mask: r.Mask, Times: r.Times, Dst: r.Dst, Src0: r.Src1}) // a norm is not negative
}

// scaleEach is scaleAll for any method and chip: the scalar unit works out each row's factor.
func (r *renorm[T]) scaleEach(out, in LocalTensor[T], x LocalTensor[float32], b batch) {
	scaled := kit.Wide(out, r.work)
	var room [maxRows]Scalar
	norms := room[:len(b.rows)]
	switch r.method {
	case plainMethod:
		r.divideByNorms(scaled, x, b, norms, r.maxNorm, epsilon)
	case fixedMethod:
		// The whole factor may be too small for float32, so maxNorm comes afterwards.
		r.divideByNorms(scaled, x, b, norms, 1, epsilon/fixedUnit)
		Muls(scaled, scaled, r.limit(), b.elements())
	case extendedMethod:
		r.scaleInSteps(scaled, x, b, norms)
	}
	kit.Narrow(r.k, out, scaled, b.elements())
	r.restoreSmallRows(out, in, b, norms)
}

// divideByNorms sets each row of dst to that of x times numerator / (norm + guard), and fills norms.
func (r *renorm[T]) divideByNorms(dst, x LocalTensor[float32], b batch, norms []Scalar, numerator, guard float64) {
	for i := range b.rows {
		norms[i] = r.norms.GetValue(i)
		Muls(dst.At(i*b.pitch), x.At(i*b.pitch), Float(numerator).Div(norms[i].Add(Float(guard))), b.cols)
	}
}

// scaleInSteps applies maxNorm / (norm + epsilon), which float32 may not hold, and fills norms. Each step multiplies
// by as much as fits, so every product lies between the element and its result. What is left is kept as its nth root.
func (r *renorm[T]) scaleInSteps(dst, x LocalTensor[float32], b batch, norms []Scalar) {
	steps, n := 2, 2
	if r.maxNorm < -1e30 { // only a negative maxNorm makes rows grow
		steps, n = 3, 4
	}
	var left [maxRows]Scalar
	maxNorm, guard := extend(math.Abs(r.maxNorm)), extend(epsilon)
	for step := range steps {
		least, most := math.Ldexp(1, -128/n), math.Ldexp(1, 124/n)
		if step == steps-1 {
			least = 0
		}
		for i := range b.rows {
			if step == 0 {
				norm := extended{r.norms.GetValue(i), r.units.GetValue(i)}
				norms[i] = norm.in(maxNorm.unit)
				left[i] = maxNorm.div(norm.add(guard)).root(n)
			}
			part := clamp(left[i], least, most)
			factor := power(part, n)
			if step == 0 && r.maxNorm < 0 {
				factor = factor.Mul(r.negation())
			}
			Muls(dst.At(i*b.pitch), x.At(i*b.pitch), factor, b.cols)
			left[i] = left[i].Div(part)
		}
		x = dst
	}
}

// negation is what a negative maxNorm has beyond the finite magnitude that the steps apply.
func (t *tiling) negation() Scalar {
	if math.IsInf(t.maxNorm, -1) {
		return Float(t.maxNorm)
	}
	return Float(-1)
}

// restoreSmallRows puts back the very bits of the rows whose norm is not too large. With no branch on a norm, the
// time does not depend on the table's values.
func (r *renorm[T]) restoreSmallRows(out, in LocalTensor[T], b batch, norms []Scalar) {
	for i, norm := range norms {
		Duplicate(r.spreadNorm, norm, selectLanes)
		Compare(r.tooLarge, r.spreadNorm, r.spreadLimit, GT, selectLanes)
		// Select only moves bits, so it can take any type for halves.
		row, original := ReinterpretCast[Half](out.At(i*b.pitch)), ReinterpretCast[Half](in.At(i*b.pitch))
		Select(row, r.tooLarge, row, original, VSEL_CMPMASK_SPR, b.cols*SizeOf[T]()/2)
	}
}
