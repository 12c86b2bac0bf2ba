package exec

import (
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// An extremeRegister has the winner of all the repeats of a WholeReduceMax or WholeReduceMin. Few kernels read it, so
// it keeps the instruction's source, and leaves the search to the read.
type extremeRegister struct {
	// reduction has no source while the register is undefined.
	reduction isa.Instr
	source    []byte
}

// reduceToExtreme defines the register only for contiguous repeats in normal mask mode, as the vendor does.
func (u *Unit) reduceToExtreme(in *isa.Instr) (finite bool) {
	kept, src := &u.extreme.reduction, &in.Src0
	kept.Src0.Buffer = nil
	contiguous := src.BlkStride == 1 && (in.Repeat == 1 || src.RepStride*isa.BlockBytes == isa.RepeatBytes)
	if contiguous && in.Mask.Form != isa.MaskCounter {
		kept.Op, kept.Src0, kept.Mask, kept.Repeat = in.Op, *src, in.Mask, in.Repeat
		bytes := u.Bytes(src)
		u.extreme.source = append(u.extreme.source[:0], bytes[:min(len(bytes), in.Repeat*isa.RepeatBytes)]...)
	}
	return u.reduce(in)
}

// Extreme gives that winner and its lowest index among the elements of all repeats. The type is 0 if there is none.
func (u *Unit) Extreme() (dtype tensor.DType, value float64, index int) {
	in := &u.extreme.reduction
	if in.Src0.Buffer == nil {
		return 0, 0, 0
	}
	dtype, lanes := in.Src0.Type, in.Lanes()
	values, on := make([]float64, in.Repeat*lanes), make([]bool, in.Repeat*lanes)
	in.EachLane(func(repeat, lane int) {
		i := repeat*lanes + lane
		values[i], on[i] = num.LoadFloat(num.Type(dtype), u.extreme.source[i*dtype.Size():]), true
	})
	value, index = extreme(ReduceOp(in.Op), values, on)
	return dtype, value, index
}
