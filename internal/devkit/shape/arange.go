package shape

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

// Arange sets dst to first, first + step, and so on. Beyond one block, it writes whole ones.
//
// The scalar unit writes the first block. Each further block of the first repeat is an Adds on the one before, and so is
// each further repeat.
func Arange(dst devkit.View, first, step devkit.Scalar, count int) {
	dtype := dst.DType()
	c := frame.Begin("Arange", dst, dtype)
	unit, lanes := frame.PerBlock(dst), frame.PerRepeat(dst)
	c.Operands(frame.Out("dst", dst, count))
	first, step = c.AsElement(first, dtype), c.AsElement(step, dtype)

	if count <= unit {
		c.Handshake(isa.V, isa.S, c.Name)
	}
	for i := range min(count, unit) {
		dst.At(i).SetValue(first.Add(step.Mul(devkit.Int(int64(i)))))
	}
	c.Handshake(isa.S, isa.V, c.Name)
	tail := devkit.AlignUp(count%lanes, unit)
	count = devkit.AlignUp(count, unit)
	for _, span := range []struct{ stride, end int }{{unit, min(count, lanes)}, {lanes, count}} {
		if span.end <= span.stride {
			break
		}
		leap := step.Mul(devkit.Int(int64(span.stride)))
		c.Barrier()
		for at, n := range frame.Pieces(span.end-span.stride, span.stride) {
			c.Over(n).WithScalar(isa.Adds, dst.At(at+span.stride), dst.At(at), leap)
		}
	}
	switch { // the vendor's leaves the mask of its last Adds
	case count > unit && count <= lanes:
		c.EndWithMask(0, 1<<unit-1)
	case count > lanes && tail > 0:
		c.EndWithMask(1<<max(0, tail-64)-1, 1<<tail-1)
	default:
		c.End()
	}
}
