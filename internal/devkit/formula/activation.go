package formula

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

func sigmoid(k chunk) {
	ones := k.Temp(k.x.DType())
	k.Call().Barrier()
	k.Muls(k.y, k.x, -1)
	k.Exp(k.y, k.y)
	k.NoBarrier().Adds(k.y, k.y, 1)
	k.Fill(ones, 1)
	k.Div(k.y, ones, k.y)
}

func tanh(k chunk) {
	e := k.temp()
	k.clip(e, k.x, 8.8)
	k.Muls(e, e, 2)
	k.Exp(e, e)
	k.Adds(k.y, e, -1)
	k.Adds(e, e, 1)
	k.Div(k.y, k.y, e)
}

// onePlusExp sets y to 1 + exp(factor * x). y may be x.
func (k chunk) onePlusExp(y, x devkit.View, factor devkit.Scalar) {
	k.WithScalar(isa.Muls, y, x, factor)
	k.Exp(y, y)
	k.Adds(y, y, 1)
}

// swish sets y to x * sigmoid(beta * x).
func (k chunk) swish(y, x devkit.View, beta devkit.Scalar) {
	k.onePlusExp(y, x, beta.Mul(devkit.Float(-1)))
	k.Div(y, x, y)
}

func silu(k chunk)  { k.swish(k.y, k.x, devkit.Float(1)) }
func swish(k chunk) { k.swish(k.y, k.x, k.scalar) }

// geluRow is for a formula with that many temporaries, which computes in the source's type unless HighPrecision is set.
func geluRow(compute func(chunk), temps int) function {
	return function{
		compute: compute, tmpBytes: perType{2 * temps, floatBytes * temps}, sizes: geluSizes,
		call: geluCall, host: ownHostCalls,
		adapt: func(_ *frame.Call, f function, _ *Args, p *Params) function {
			if p.HighPrecision {
				f.widens, f.tmpBytes.narrow = true, floatBytes*(1+temps)
			}
			return f
		},
	}
}

// divide sets y to x / divisor, and may overwrite the divisor. HighPerformance takes the estimate of its reciprocal.
func (k chunk) divide(y, x, divisor devkit.View) {
	if !k.HighPerformance {
		k.Div(y, x, divisor)
		return
	}
	k.Unary(isa.Reciprocal, divisor, divisor)
	k.Mul(y, x, divisor)
}

// gelu is x * sigmoid(z), as x / (1 + exp(-|z|)) * exp(min(z, 0)), in which no Exp overflows.
func gelu(k chunk) {
	z, below := k.Temp(k.x.DType()), k.Temp(k.x.DType())
	k.Mul(z, k.x, k.x)
	k.Mul(z, k.x, z)
	k.Muls(z, z, 0.044715)
	k.Add(z, k.x, z)
	k.Muls(z, z, 1.5957691216057308)

	k.Mins(below, z, 0)
	k.Exp(below, below)
	k.Abs(z, z)
	k.onePlusExp(z, z, devkit.Float(-1))
	k.divide(z, k.x, z)
	k.Mul(k.y, z, below)
}

func fasterGelu(k chunk) {
	divisor := k.Temp(k.x.DType())
	k.onePlusExp(divisor, k.x, devkit.Float(-1.702))
	k.divide(k.y, k.x, divisor)
}

// fasterGeluV2 takes a parabola for erf.
func fasterGeluV2(k chunk) {
	const vertex = 1.769
	t, sign, size := k.Temp(k.x.DType()), k.Temp(k.x.DType()), k.Temp(k.x.DType())
	k.Muls(t, k.x, 0.7071)
	k.Abs(t, t)
	k.Mins(t, t, vertex)
	k.Adds(t, t, -vertex)
	k.Mul(t, t, t)
	k.polynomial(t, t, -0.1444, 0.5)

	k.Adds(sign, k.x, 1e-12)
	k.Abs(size, sign)
	k.divide(sign, sign, size)
	k.Mul(t, t, sign)
	k.Adds(t, t, 0.5)
	k.Mul(k.y, k.x, t)
}

func swiGLU(k chunk) {
	k.swish(k.y, k.x1, k.scalar)
	k.Mul(k.y, k.x, k.y)
}

// geGLU widens by itself, since its two sources take turns in one temporary.
func geGLU(k chunk) {
	isHalf := k.x.DType() == tensor.Float16
	y, x, gate := k.y, k.x, k.x1
	if isHalf {
		gate = k.widened(gate)
		y, x = k.temp(), gate
	}
	k.Mul(y, gate, gate)
	k.Adds(y, y, 22.363860002236)
	k.Mul(y, y, gate)
	k.onePlusExp(y, y, devkit.Float(-0.0713548162726))
	k.Div(y, gate, y)
	if isHalf {
		k.Convert(x, k.x)
	}
	k.Mul(y, x, y)
	if isHalf {
		k.Convert(k.y, y)
	}
}

func reGlu(k chunk) {
	k.Maxs(k.y, k.x1, 0)
	k.Mul(k.y, k.x, k.y)
}
