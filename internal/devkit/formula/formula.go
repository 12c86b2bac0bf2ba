// Package formula is the library calls that compute each element from the same one of their sources: the activations
// and the maths functions. Each is a row of one table, from which most of its calls in Go and C++ are generated.
//
// The methods, their coefficients and their scratch are those of the vendor's libraries, in
// github.com/cannmirror/asc-devkit, so that results and times track a chip's.
package formula

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Args are the operands of a call. A source that it lacks is the zero View.
type Args struct {
	Dst, Src0, Src1 devkit.View
	// Scalar is a factor or a bound.
	Scalar devkit.Scalar
	Count  int
	// ScalarIsSource has the scalar stand for whichever source of Power is lacking.
	ScalarIsSource bool
}

// Params are what Ascend C's overloads and template flags add to a call. Each may be left out.
type Params struct {
	Tmp                            frame.Tmp
	IsReuseSource                  bool
	HighPrecision, HighPerformance bool
	TaylorExpandLevel              int
}

// A chunk is the part of a call that a formula computes at once: y from x, and from x1 if there are two sources.
type chunk struct {
	frame.Vector
	Params
	y, x, x1 devkit.View
	scalar   devkit.Scalar
}

// Run is the call of that name.
func Run(name string, a Args, p Params) {
	src := a.Src0
	if a.ScalarIsSource && !src.IsSet() {
		src = a.Src1
	}
	c := frame.Begin(name, a.Dst, src.DType())
	f := functions[name]
	p.IsReuseSource = p.IsReuseSource && f.reusesSource && src.DType() == tensor.Float32
	if f.adapt != nil {
		f = f.adapt(c, f, &a, &p)
	}
	f.checkOperands(c, &a, p.IsReuseSource)

	tmpBytes := f.tmpBytes.of(src.DType().Size())
	if p.IsReuseSource {
		tmpBytes -= floatBytes
	}
	c.Chunks(a.Count, p.Tmp, tmpBytes, func(v frame.Vector, first int) {
		k := chunk{v, p, a.Dst.At(first), from(a.Src0, first), from(a.Src1, first), a.Scalar}
		if f.widens && src.DType().Size() < floatBytes {
			f.computeWidened(k)
		} else {
			f.compute(k)
		}
	})
	c.End()
}

func from(operand devkit.View, first int) devkit.View {
	if !operand.IsSet() {
		return operand
	}
	return operand.At(first)
}

func (f *function) checkOperands(c *frame.Call, a *Args, reusesSource bool) {
	inPlace := f.apart == never || f.apart == inFloat32 && a.Dst.DType().Size() < floatBytes
	c.Operands(frame.Out("dst", a.Dst, a.Count).InPlace(inPlace))
	switch {
	case reusesSource:
		c.Operands(frame.Out("src, which it may overwrite,", a.Src0, a.Count))
	case f.sources == 2:
		c.Operands(frame.In("src0", a.Src0, a.Count), frame.In("src1", a.Src1, a.Count))
	case a.Src0.IsSet():
		c.Operands(frame.In("src", a.Src0, a.Count))
	default:
		c.Operands(frame.In("src", a.Src1, a.Count))
	}
}

// computeWidened runs a formula for float32 on narrower elements.
func (f *function) computeWidened(k chunk) {
	dst := k.y
	k.x, k.x1 = k.widened(k.x), k.widened(k.x1)
	k.y = k.x
	if f.apart != never {
		k.y = k.temp()
	}
	f.compute(k)
	k.Call().Settle()
	switch f.narrows {
	case tiesAway:
		if isa.SupportsCast(k.Call().Chip(), dst.DType(), tensor.Float32, isa.CastRound) {
			k.Cast(dst, k.y, isa.CastRound)
			return
		}
	case withoutBarrier:
		k.Vector = k.NoBarrier()
	}
	k.Convert(dst, k.y)
}
