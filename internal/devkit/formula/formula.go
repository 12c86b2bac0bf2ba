// Package formula is the library calls that compute each element from the same one of their sources: the activations
// and the maths functions. Each is a row of [Functions], from which its calls in Go and C++ are generated.
//
// The steps, the coefficients and the scratch follow the vendor's libraries, in github.com/cannmirror/asc-devkit.
package formula

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/tensor"
)

// Params are what Ascend C's overloads and template flags add to a call. Each may be left out.
type Params struct {
	Tmp           frame.Tmp
	IsReuseSource bool
}

// A function is one library call.
type function struct {
	// half and float are the scratch for a source of that type, as a multiple of the source.
	half, float int
	// inPlace says that dst may be the source, since no step reads x after one has written y.
	inPlace bool
	compute func(v frame.Vector, y, x devkit.View)
}

var functions = map[string]*function{
	"Sigmoid": {half: 1, float: 1, inPlace: true, compute: sigmoid},
}

func (f *function) liveNodes(typeSize int) int {
	if typeSize == tensor.Float32.Size() {
		return f.float
	}
	return f.half
}

// Run is the call of that name.
func Run(name string, dst, src devkit.View, count int, p Params) {
	c, f := frame.Begin(name, dst, src.DType()), functions[name]
	c.Operands(frame.Out("dst", dst, count).InPlace(f.inPlace), frame.In("src", src, count))
	size := src.DType().Size()
	c.Chunks(count, p.Tmp, f.liveNodes(size)*size, func(v frame.Vector, first int) {
		f.compute(v, dst.At(first), src.At(first))
	})
	c.End()
}

// Sizes gives the scratch of the call of that name.
func Sizes(name string, elements, typeSize int) frame.Sizes {
	return frame.SizesOf(functions[name].liveNodes(typeSize), elements*typeSize)
}

func sigmoid(v frame.Vector, y, x devkit.View) {
	ones := v.Temp(x.DType())
	v.Call().Barrier()
	v.Muls(y, x, -1)
	v.Exp(y, y)
	v.NoBarrier().Adds(y, y, 1)
	v.Fill(ones, 1)
	v.Div(y, ones, y)
}
