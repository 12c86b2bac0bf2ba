// Package quant is the library calls that turn floats into integers by a scale, and back.
//
// Their steps and their scratch are those of the vendor's libraries, in github.com/cannmirror/asc-devkit.
package quant

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

const halfBytes, floatBytes = 2, 4

// A Factor is a scale or an offset: one value for all elements, or a tensor with one for each channel.
type Factor struct {
	Value    devkit.Scalar
	Channels devkit.View
	// IsTensor says which of the two counts.
	IsTensor bool
}

func (f Factor) at(channel int) Factor {
	if f.IsTensor {
		f.Channels = f.Channels.At(channel)
	}
	return f
}

func (f Factor) check(c *frame.Call, role string, channels int, dtype tensor.DType) {
	if !f.IsTensor {
		return
	}
	c.Operands(frame.In(role, f.Channels, channels))
	if f.Channels.DType() != dtype {
		c.Refuse("", "%s holds %s; it must be %s", role, f.Channels.DType(), dtype)
	}
}

// apply is the step of the instruction that takes a tensor, or of the one that takes a scalar.
func (f Factor) apply(v frame.Vector, ofTensor, ofScalar isa.Op, dst, src devkit.View) {
	if f.IsTensor {
		v.Binary(ofTensor, dst, src, f.Channels)
	} else {
		v.WithScalar(ofScalar, dst, src, f.Value)
	}
}

// Args are the operands of AscendQuant. Its elements are rows of ScaleCount, if the scale is a tensor.
type Args struct {
	Dst, Src                       devkit.View
	Scale, Offset                  Factor
	ScaleCount, OffsetCount, Count int
}

// Quant is AscendQuant, which computes in half. Tensors of float32 scales and offsets are cast to that in place.
func Quant(a Args, tmp frame.Tmp) {
	name, row := "AscendQuant", a.Count
	if a.Scale.IsTensor {
		name, row = "AscendQuantPerChannel", a.ScaleCount
	}
	c := frame.Begin(name, a.Dst, a.Src.DType())
	c.Name = "AscendQuant"
	c.Operands(frame.Out("dst", a.Dst, a.Count).InPlace(true), frame.In("src", a.Src, a.Count))
	a.checkChannels(c)
	scale, offset := inHalf(c, a.Scale, row), inHalf(c, a.Offset, row)
	if !isa.Has(c.Chip(), isa.CounterMask) {
		c.Barrier()
	}

	for start := 0; start < a.Count; start += row {
		c.Chunks(row, tmp, halfBytes, func(v frame.Vector, first int) {
			x, y := a.Src.At(start+first), v.Temp(tensor.Float16)
			if x.DType() == tensor.Float32 {
				v.Convert(y, x)
				x = y
			}
			scale.at(first).apply(v, isa.Mul, isa.Muls, y, x)
			offset.at(first).apply(v, isa.Add, isa.Adds, y, y)
			v.Convert(a.Dst.At(start+first), y)
		})
	}
	c.End()
}

func (a *Args) checkChannels(c *frame.Call) {
	switch {
	case !a.Scale.IsTensor && a.Offset.IsTensor:
		c.Refuse("", "a tensor of offsets needs a tensor of scales")
	case !a.Scale.IsTensor:
	case a.ScaleCount <= 0 || a.ScaleCount%isa.BlockBytes != 0 || a.Count%a.ScaleCount != 0:
		c.Refuse("", "scaleCount is %d; it must be a multiple of %d that divides the count, %d",
			a.ScaleCount, isa.BlockBytes, a.Count)
	case a.Offset.IsTensor && a.OffsetCount != a.ScaleCount:
		c.Refuse("", "offsetCount is %d; it must be scaleCount, %d", a.OffsetCount, a.ScaleCount)
	}
	a.Scale.check(c, "scale", a.ScaleCount, a.Src.DType())
	a.Offset.check(c, "offset", a.ScaleCount, a.Src.DType())
}

func inHalf(c *frame.Call, f Factor, channels int) Factor {
	if f.IsTensor && f.Channels.DType() == tensor.Float32 {
		floats := f.Channels
		f.Channels = floats.As(tensor.Float16)
		c.Over(channels).Convert(f.Channels, floats)
	}
	return f
}

// Sizes gives the scratch of AscendQuant.
func Sizes(elements int) frame.Sizes {
	const least = 2 * isa.RepeatBytes
	return frame.Sizes{MaxBytes: devkit.AlignUp(max(elements*halfBytes, least), isa.BlockBytes), MinBytes: least, LiveNodes: 2}
}
