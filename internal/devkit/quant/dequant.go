package quant

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	floatsPerBlock  = isa.BlockBytes / floatBytes
	floatsPerRepeat = isa.RepeatBytes / floatBytes
)

// DequantArgs are the operands of AscendDequant: M rows of N sums, of which the first CalCount have a scale.
type DequantArgs struct {
	Dst, Src       devkit.View
	Scale          Factor
	M, N, CalCount int
	// Count, if HasCount is set, stops short of M rows, and may do so within one.
	Count    int
	HasCount bool
	// MultiRow is DEQUANT_WITH_MULTI_ROW. Without it, a single row is cut into rows of CalCount where that comes out even.
	MultiRow bool
}

// Dequant is AscendDequant. Each row of dst starts on a block.
func Dequant(a DequantArgs, tmp frame.Tmp) {
	c := frame.Begin("AscendDequant", a.Dst, a.Src.DType())
	a.checkTypes(c)
	a.checkShape(c)
	perBlock := isa.BlockBytes / a.Dst.DType().Size()
	if !a.MultiRow && a.M == 1 && a.CalCount%perBlock == 0 && a.N%a.CalCount == 0 {
		a.M, a.N = a.N/a.CalCount, a.CalCount
	}
	dst := matrix{a.Dst, devkit.AlignUp(a.N, perBlock)}
	lastRow := max(0, a.Count-1) / a.N
	c.Operands(frame.Out("dst", a.Dst, a.Count+lastRow*(dst.pitch-a.N)).InPlace(true), frame.In("src", a.Src, a.Count))
	a.Scale.check(c, "deqScale", a.CalCount, a.Scale.Channels.DType())

	scratch := c.Scratch(tmp)
	scratch.Need(floatBytes * (devkit.AlignUp(a.CalCount, floatsPerBlock) + a.N))
	scales := scratch.Take(tensor.Float32, a.CalCount)
	rows := min(a.M, scratch.Bytes()/floatBytes/a.N)
	sums := matrix{scratch.Take(tensor.Float32, rows*a.N), a.N}

	a.loadScales(c.Over(a.CalCount), scales)
	for row := 0; row*a.N < a.Count; row += rows {
		v := c.Over(min(rows*a.N, a.Count-row*a.N))
		v.Convert(sums.View, a.Src.At(row*a.N))
		a.multiply(v, sums, scales)
		store(v, matrix{dst.at(row, 0), dst.pitch}, sums)
	}
	c.End()
}

func (a *DequantArgs) checkTypes(c *frame.Call) {
	dst, scale := a.Dst.DType(), tensor.Float32
	if a.Scale.IsTensor {
		scale = a.Scale.Channels.DType()
	}
	isWide := func(t tensor.DType) bool { return t == tensor.Float32 || t == tensor.BFloat16 }
	if scale != 0 && (dst != tensor.Float16 || scale != tensor.Uint64) && (!isWide(dst) || !isWide(scale)) {
		c.Refuse("float16 takes a tensor of uint64 scales, each with a float32 in its low half; "+
			"float32 and bfloat16 take scales of either of those two types", "scales of %s cannot give %s", scale, dst)
	}
}

// checkShape also fills in the count.
func (a *DequantArgs) checkShape(c *frame.Call) {
	const most = 1 << 24 // far more than UB holds
	switch {
	case a.M <= 0 || a.N <= 0 || a.M > most || a.N > most:
		c.Refuse("", "the source is %d rows of %d; both must be 1 or more, and fit UB", a.M, a.N)
	case a.N%floatsPerBlock != 0:
		c.Refuse("pad the rows, and give their length as calCount", "a row has %d elements; it must be a multiple of %d",
			a.N, floatsPerBlock)
	case a.CalCount <= 0 || a.CalCount > a.N:
		c.Refuse("", "calCount is %d; it must be 1 to the row's %d", a.CalCount, a.N)
	case !a.HasCount:
		a.Count = a.M * a.N
	case a.Count > a.M*a.N:
		c.Refuse("", "the count is %d, and the source has %d rows of %d", a.Count, a.M, a.N)
	}
}

func (a *DequantArgs) loadScales(v frame.Vector, scales devkit.View) {
	given := a.Scale.Channels
	if !a.Scale.IsTensor {
		v.Duplicate(scales, a.Scale.Value)
		given = scales
	}
	switch given.DType() {
	case tensor.Float32:
		v.Adds(scales, given, 0)
	case tensor.Uint64:
		const blocks = isa.RepeatBytes / isa.BlockBytes
		lowHalves := devkit.GatherPattern{BuiltIn: 1}
		devkit.GatherMask(scales, given.As(tensor.Float32), lowHalves, true, 2*v.Count(),
			devkit.GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1, Src0RepeatStride: blocks, Src1RepeatStride: blocks})
		v.Call().Barrier()
	default:
		v.Convert(scales, given)
	}
}

// multiply goes down the rows, unless they are too long for a repeat stride.
func (a *DequantArgs) multiply(v frame.Vector, sums matrix, scales devkit.View) {
	rows, rest := v.Count()/a.N, v.Count()%a.N
	if a.N > isa.MaxRepeat*floatsPerBlock {
		for row := range rows {
			v.Over(a.CalCount).NoBarrier().Mul(sums.at(row, 0), sums.at(row, 0), scales)
		}
	} else {
		for _, s := range stripsOf(rows, a.CalCount, floatsPerRepeat) {
			s.byColumn(isa.Mul, s.of(sums), scales)
		}
	}
	if rest > 0 {
		v.Over(rest).NoBarrier().Mul(sums.at(rows, 0), sums.at(rows, 0), scales)
	}
	v.Call().Barrier()
}

func store(v frame.Vector, dst, sums matrix) {
	switch {
	case dst.DType() == tensor.Float32:
		v.Adds(dst.View, sums.View, 0)
	case dst.pitch == sums.pitch:
		v.Convert(dst.View, sums.View)
	default:
		for row := 0; row*sums.pitch < v.Count(); row++ {
			v.Over(min(sums.pitch, v.Count()-row*sums.pitch)).NoBarrier().Convert(dst.at(row, 0), sums.at(row, 0))
		}
		v.Call().Barrier()
	}
}

// DequantSizes gives the scratch of AscendDequant, for a source of one or two dimensions.
func DequantSizes(srcShape tensor.Shape) frame.Sizes {
	const spare = floatsPerRepeat + floatsPerBlock
	if len(srcShape) != 1 && len(srcShape) != 2 {
		return frame.Sizes{}
	}
	n := srcShape[len(srcShape)-1]
	s := frame.Sizes{
		MaxBytes: floatBytes * (spare + n + srcShape.Elements()), MinBytes: floatBytes * (spare + 2*n),
		LiveNodes: 1, ExtraBytes: spare + n, // the vendor's counts floats here
	}
	if len(srcShape) == 1 {
		s.LiveNodes, s.ExtraBytes = 2, spare
	}
	return s
}
