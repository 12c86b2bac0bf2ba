package devkit

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Cast converts src to the type of dst.
func Cast(dst, src View, mode isa.RoundMode, e Extent) {
	k := dst.core
	in := Begin(isa.Cast, dst, src, View{})
	in.Round = mode
	if src.dtype == tensor.Int32 && dst.dtype == tensor.Float16 && hasDeqScale(k.Chip()) {
		if k.deqScale == nil {
			k.Fail(diag.Parameter, "call SetDeqScale first, with 1 for a plain conversion",
				"Cast from int32 to float16 multiplies by a scale that its kernel never set, "+
					"so it gets whatever an earlier kernel left")
		}
		k.setScalar(*k.deqScale, tensor.Float16)
	}
	k.run(e)
}

// SetDeqScale sets the half by which [Cast] multiplies on the way from int32 to half.
func (k *Core) SetDeqScale(scale Scalar) {
	k.Needs("SetDeqScale", hasDeqScale)
	k.ChargeScalar(1)
	k.deqScale = &scale
}

func hasDeqScale(c *chip.Chip) bool { return isa.Has(c, isa.DeqScale) }
