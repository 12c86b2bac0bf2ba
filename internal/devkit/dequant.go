package devkit

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A deqRegister is DEQSCALE. Its bits mean one of three things, by the call that has set them.
type deqRegister struct {
	holds deqContent
	// scale is a half, or the word of an [isa.Dequant].
	scale Scalar
	table View
}

type deqContent uint8

const (
	noDeqScale deqContent = iota
	halfScale
	scaleAndOffset
	scaleTable
)

func (c deqContent) String() string {
	return [...]string{"nothing", "a half", "a scale with an offset", "a tensor of scales"}[c]
}

func hasDeqScale(c *chip.Chip) bool { return isa.Has(c, isa.DeqScale) }

// SetDeqScale sets the half by which [Cast] and [AddDeqRelu] multiply on the way from int32 to half.
func (k *Core) SetDeqScale(scale Scalar) { k.setDeq(deqRegister{holds: halfScale, scale: scale}) }

// A Dequant is what [CastDequant] does to a lane: times the scale, plus the offset, and into int8 or uint8.
type Dequant struct {
	Scale    Scalar
	Offset   int
	SignMode bool
}

// SetDeqScaleOffset sets what [CastDequant] does to every lane.
func (k *Core) SetDeqScaleOffset(d Dequant) {
	k.setDeq(deqRegister{holds: scaleAndOffset, scale: k.wordOf(d)})
}

// SetDeqScaleVector sets what [CastDequant] does to each lane of a block. The scalar unit writes that to the table.
func SetDeqScaleVector(table View, lanes [isa.DequantLanes]Dequant) {
	k := table.core
	k.setDeq(deqRegister{holds: scaleTable, table: table.As(tensor.Uint64)})
	for i, d := range lanes {
		table.As(tensor.Uint64).At(i).SetValue(k.wordOf(d))
	}
}

func (k *Core) setDeq(r deqRegister) {
	k.Needs("SetDeqScale", hasDeqScale)
	k.ChargeScalar(1)
	k.registers.deq = r
}

func (k *Core) wordOf(d Dequant) Scalar {
	if d.Offset > isa.MaxDequantOffset || d.Offset < -isa.MaxDequantOffset-1 {
		k.Fail(diag.FieldOverflow, "", "SetDeqScale: the offset %d has more than 9 bits; it must be %d to %d",
			d.Offset, -isa.MaxDequantOffset-1, isa.MaxDequantOffset)
	}
	word := isa.Dequant{Scale: float32(d.Scale.asFloat()), Offset: d.Offset, Signed: d.SignMode}.Word()
	return k.ScalarFromBits(tensor.Uint64, word, d.Scale.doubt)
}

// deqFor gives the register to a call that takes its bits as that content.
func (k *Core) deqFor(call string, content deqContent) *deqRegister {
	r := &k.registers.deq
	switch r.holds {
	case content:
	case noDeqScale:
		k.Fail(diag.Parameter, "call SetDeqScale first, with 1 for a plain conversion",
			"%s multiplies by a scale that its kernel never set, so it gets whatever an earlier kernel left", call)
	default:
		k.Fail(diag.Parameter, "call the SetDeqScale that goes with it",
			"%s takes the scale register as %s, but SetDeqScale last gave it %s", call, content, r.holds)
	}
	return r
}

func (k *Core) halfDeqScale(call string) Scalar { return k.deqFor(call, halfScale).scale }

// CastDequant is [Cast] from int32 to half. From int16, it writes 8-bit results to one half of each block of dst.
func CastDequant(dst, src View, byLane, highHalf bool, e Extent) {
	const call = "CastDequant"
	k := dst.core
	if src.dtype == tensor.Int32 && dst.dtype == tensor.Float16 {
		k.Needs(call, hasDeqScale)
		Cast(dst, src, isa.CastRint, e)
		return
	}
	in := Begin(isa.CastDequant, dst, src, View{})
	in.HighHalf = highHalf
	switch {
	case !isa.Supports(k.Chip(), isa.CastDequant, src.dtype): // for the machine to judge
	case byLane:
		k.deqFor(call, scaleTable).table.put(&in.Src1)
	default:
		k.setScalar(k.deqFor(call, scaleAndOffset).scale, tensor.Uint64)
	}
	k.run(e)
}

// AddDeqRelu sets dst to the larger of 0 and (src0 + src1) times the scale of [Core.SetDeqScale]. Where that is no
// instruction, it writes to the library's scratch and to both sources.
func AddDeqRelu(dst, src0, src1 View, e Extent) {
	const call = "AddDeqRelu"
	k := dst.core
	Begin(isa.AddDeqRelu, dst, src0, src1)
	k.Needs(call, hasDeqScale)
	scale := k.halfDeqScale(call)
	documented := src0.dtype == tensor.Int32 && dst.dtype == tensor.Float16
	if !documented {
		k.Fail(diag.Parameter, "", "%s takes int32 to float16, not %s to %s", call, src0.dtype, dst.dtype)
	}
	if isa.Supports(k.Chip(), isa.AddDeqRelu, src0.dtype) {
		k.setScalar(scale, tensor.Float16)
		k.run(e)
		return
	}
	scale = k.ScalarFromBits(tensor.Float16, scale.Bits(tensor.Float16), scale.doubt)
	const mostRepeats, lanes = LibraryScratchBytes / isa.RepeatBytes, isa.RepeatBytes / 4
	if e.repeat == nil {
		for done := 0; done == 0 || done < e.count; done += mostRepeats * lanes {
			addDeqReluInSteps(dst.At(done), src0.At(done), src1.At(done), scale, Count(min(e.count-done, mostRepeats*lanes)))
		}
		return
	}
	k.NeedsNormalMask(call)
	part := *e.repeat
	k.setStrides(part.Dst, part.Src0, part.Src1)
	dstStride, src0Stride, src1Stride := k.instr.Dst.RepStride, k.instr.Src0.RepStride, k.instr.Src1.RepStride
	for done := 0; done == 0 || done < e.repeat.Times; done += mostRepeats {
		part.Times = min(e.repeat.Times-done, mostRepeats)
		addDeqReluInSteps(dst.AtBlock(done*dstStride), src0.AtBlock(done*src0Stride), src1.AtBlock(done*src1Stride), scale, Repeats(&part))
	}
}

// addDeqReluInSteps does as much as the library's scratch holds.
func addDeqReluInSteps(dst, src0, src1 View, scale Scalar, e Extent) {
	const call = "AddDeqRelu"
	const headroom = 1 << 17 // the library scales down first, against overflow
	k := dst.core
	with := func(dst, src0, src1 Strides) Extent {
		if e.repeat == nil {
			return e
		}
		r := *e.repeat
		r.Dst, r.Src0, r.Src1 = dst, src0, src1
		return Repeats(&r)
	}
	var given Repeat
	if e.repeat != nil {
		given = *e.repeat
	}
	dense, halves := Strides{}, Stride(1, blocksPerRepeat/2)
	sums, floats, rounded := k.LibraryScratch(call, tensor.Int32), src0.As(tensor.Float32), src1.As(tensor.Float16)
	zeros, plain := sums.As(tensor.Float16), with(dense, dense, dense)

	Binary(isa.Add, sums, src0, src1, with(dense, given.Src0, given.Src1))
	k.VectorBarrier(call)
	Cast(floats, sums, isa.CastNone, plain)
	k.VectorBarrier(call)
	for _, factor := range []Scalar{Float(1.0 / headroom), scale, Float(headroom)} {
		WithScalar(isa.Muls, floats, floats, factor, plain)
		k.VectorBarrier(call)
	}
	Cast(rounded, floats, isa.CastNone, plain)
	k.VectorBarrier(call)
	Duplicate(zeros, Int(0), with(halves, dense, dense))
	k.VectorBarrier(call)
	if !given.Dst.given {
		given.Dst = halves
	}
	Binary(isa.Max, dst, zeros, rounded, with(given.Dst, halves, halves))
	k.VectorBarrier(call)
}
