package isa

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// dequantForm takes each block of int16 to bytes, which fill half of a block. Its scales are the Scalar, or in Src1.
type dequantForm struct{}

// CastDequant is the instruction of [FormDequant].
const CastDequant = Op(FormDequant) * opsPerForm

func (dequantForm) rows() []row {
	return []row{
		{op: CastDequant, name: "CastDequant", effect: "sets half of each block to src * scale + offset, in 8 bits", sources: 1, cost: vectorCost{StartupSlow, 1, 1}},
	}
}

// DequantLanes is the number of lanes in a block of the source, and so of the scales that Src1 may hold.
const DequantLanes = BlockBytes / 2

// A Dequant is what CastDequant does to one lane.
type Dequant struct {
	Scale  float32
	Offset int
	Signed bool
}

// The places of the offset and the sign in the 64 bits of a Dequant. The scale is in the low 32.
const (
	dequantOffsetAt, dequantOffsetBits = 37, 9
	dequantSignedAt                    = 46
	dequantBytes                       = 8
)

// MaxDequantOffset is the largest offset. The smallest is one below its negative.
const MaxDequantOffset = 1<<(dequantOffsetBits-1) - 1

// Word packs it as the DEQSCALE register does.
func (d Dequant) Word() uint64 {
	word := uint64(math.Float32bits(d.Scale)) | uint64(d.Offset)&(1<<dequantOffsetBits-1)<<dequantOffsetAt
	if d.Signed {
		word |= 1 << dequantSignedAt
	}
	return word
}

// DequantOf unpacks a word as the chip does, which keeps 10 bits of the scale's fraction.
func DequantOf(word uint64) Dequant {
	const droppedBits = 13
	return Dequant{
		Scale:  math.Float32frombits(uint32(word) >> droppedBits << droppedBits),
		Offset: int(int64(word) << (64 - dequantOffsetAt - dequantOffsetBits) >> (64 - dequantOffsetBits)),
		Signed: word>>dequantSignedAt&1 == 1,
	}
}

// DequantAddr gives the address of one result of CastDequant.
func (in *Instr) DequantAddr(repeat, lane int) int {
	addr := in.Dst.Addr + BlockBytes*(repeat*in.Dst.RepStride+lane/DequantLanes*in.Dst.BlkStride) + lane%DequantLanes
	if in.HighHalf {
		return addr + DequantLanes
	}
	return addr
}

func (dequantForm) validate(v validator) *diag.Finding {
	in := v.in
	if !v.vectorOperands(8) {
		return v.finding
	}
	if in.Dst.Type != tensor.Int8 && in.Dst.Type != tensor.Uint8 {
		v.fail(diag.Parameter, "", "CastDequant takes int16 to int8 or uint8, not to %s", in.Dst.Type)
	}
	if in.Dst.BlkStride == 0 && v.finding == nil && in.Passes()[0].Lanes > DequantLanes {
		v.destinationStands()
	}
	v.strides(16, 8)
	v.inUB(BlockBytes)
	return v.finding
}

func (dequantForm) footprint(f footprint) []Access {
	in, passes := f.in, f.in.Passes()
	if in.maskedRepeats() == 0 {
		return f.list
	}
	f.masked(&in.Src0, Read, &passes)
	if in.Src1.Buffer != nil {
		f.add(&in.Src1, Read, 0, DequantLanes*dequantBytes, 1, 0)
	}
	for _, p := range passes {
		for from := 0; from < p.Lanes; {
			to := from
			for to < min(p.Lanes, (from/DequantLanes+1)*DequantLanes) && in.Mask.On(to) {
				to++
			}
			f.add(&in.Dst, Write, in.DequantAddr(p.First, from)-in.Dst.Addr, to-from, p.Repeats, in.Dst.RepStride*BlockBytes)
			from = max(to, from+1)
		}
	}
	return f.list
}

func (dequantForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (dequantForm) sizes(in *Instr) string { return in.maskedSizes() }
