package formula

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

func ceil(k chunk)  { k.integral(k.y, k.x, isa.CastCeil) }
func floor(k chunk) { k.last().integral(k.y, k.x, isa.CastFloor) }
func round(k chunk) { k.last().integral(k.y, k.x, isa.CastRint) }
func trunc(k chunk) { k.integral(k.y, k.x, isa.CastTrunc) }

func frac(k chunk) {
	trunc(k)
	k.Sub(k.y, k.x, k.y)
}

// adaptFmod is the barrier that the call begins with, before even its sources are widened.
func adaptFmod(c *frame.Call, f function, _ *Args, _ *Params) function {
	c.Barrier()
	return f
}

func fmod(k chunk) {
	k.Div(k.y, k.x, k.x1)
	k.integral(k.y, k.y, isa.CastTrunc)
	k.Mul(k.y, k.y, k.x1)
	k.Sub(k.y, k.x, k.y)
}

// sign adds 1 unless x is below 0, and -1 unless it is above.
func sign(k chunk) {
	isBelow, isAbove, up := k.bits(), k.bits(), k.Temp(k.x.DType())
	k.Fill(k.y, 0)
	k.NoBarrier().Compare(isBelow, k.x, isa.LT, k.y)
	k.Compare(isAbove, k.x, isa.GT, k.y)
	k.SelectScalar(up, isBelow, k.y, 1)
	k.SelectScalar(k.y, isAbove, k.y, -1)
	k.Add(k.y, up, k.y)
}

func clampMax(k chunk) { k.last().WithScalar(isa.Mins, k.y, k.x, k.scalar) }
func clampMin(k chunk) { k.last().WithScalar(isa.Maxs, k.y, k.x, k.scalar) }

func adaptAxpy(c *frame.Call, f function, a *Args, _ *Params) function {
	dst, src := a.Dst.DType(), a.Src0.DType()
	if dst != src && dst != tensor.Float32 {
		c.Refuse("", "%s cannot be added to %s", src, dst)
	}
	f.tmpBytes.narrow = perType{2 * floatBytes, floatBytes}.of(dst.Size())
	a.Scalar = c.AsElement(a.Scalar, src)
	return f
}

func axpy(k chunk) {
	if k.x.DType() == tensor.Float32 {
		k.last().WithScalar(isa.Axpy, k.y, k.x, k.scalar)
		return
	}
	addProduct := func(sum, y devkit.View) {
		product := k.widened(k.x)
		k.WithScalar(isa.Muls, product, product, k.scalar)
		k.Add(sum, product, y)
	}
	k.Widened(k.y, k.y, addProduct)
}

func xor(k chunk) {
	either := k.Temp(k.x.DType())
	k.NoBarrier().And(k.y, k.x, k.x1)
	k.Or(either, k.x, k.x1)
	k.Not(k.y, k.y)
	k.And(k.y, either, k.y)
}
