package devkit

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Cast converts src to the type of dst.
func Cast(dst, src View, mode isa.RoundMode, e Extent) {
	k := dst.core
	in := Begin(isa.Cast, dst, src, View{})
	in.Round = mode
	if src.dtype == tensor.Int32 && dst.dtype == tensor.Float16 && hasDeqScale(k.Chip()) {
		k.setScalar(k.halfDeqScale("Cast from int32 to float16"), tensor.Float16)
	}
	k.run(e)
}
