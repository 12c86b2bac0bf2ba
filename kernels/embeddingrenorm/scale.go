package embeddingrenorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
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
