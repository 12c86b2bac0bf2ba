package exec

import (
	"encoding/binary"
	"math"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// These instructions calculate, and round the result to half the width of their sources.
func narrowingEffects() map[isa.Op]effect {
	return map[isa.Op]effect{
		isa.AddReluCast: narrowing(num.Add, num.Relu),
		isa.SubReluCast: narrowing(num.Sub, num.Relu),
		isa.MulCast:     narrowing(num.Mul),
		isa.AddDeqRelu:  {compute: (*Unit).addDeqRelu},
		isa.CastDequant: {compute: exact((*Unit).castDequant), moves: dequantMoves},
	}
}

// narrowing rounds twice, as the two instructions that it stands for would.
func narrowing(routines ...num.Op) effect {
	return effect{compute: func(u *Unit, in *isa.Instr) (finite bool) {
		to, from := num.Type(in.Dst.Type), num.Type(in.Src0.Type)
		return u.eachRepeat(in, func(r *repeat) bool {
			wide, a, b, result := from, r.src0, r.src1, u.wide[0][:]
			if !from.IsFloat() {
				wide, a, b = num.F32, u.wide[0][:], u.wide[1][:] // holds any sum of two int16
				num.Cast(a, wide, r.src0, from, r.lanes, num.Rint)
				num.Cast(b, wide, r.src1, from, r.lanes, num.Rint)
			}
			for _, op := range routines {
				r.apply(op, wide, result, a, b)
				a = result
			}
			return num.Cast(r.dst, to, result, wide, r.lanes, num.Rint)
		})
	}}
}

func (u *Unit) addDeqRelu(in *isa.Instr) (finite bool) {
	u.fillScale(in)
	return u.eachRepeat(in, func(r *repeat) bool {
		num.AddS32(u.aside[:], r.src0, r.src1, r.lanes, u.Saturates(num.S32))
		floats := u.scaled(r, u.aside[:])
		r.apply(num.Relu, num.F32, floats, floats, nil)
		return u.narrowScaled(r, floats)
	})
}

func (u *Unit) castDequant(in *isa.Instr) {
	var dequants [isa.DequantLanes]dequant
	for lane := range dequants {
		word := in.Scalar[:]
		if in.Src1.Buffer != nil {
			word = u.Bytes(&in.Src1)[lane*in.Src1.Type.Size():]
		}
		dequants[lane] = dequantOf(isa.DequantOf(binary.LittleEndian.Uint64(word)))
	}
	// Results wait aside, since those of the high half would overwrite a source that is also the destination.
	u.row = u.row[:0]
	sources := *in
	sources.Src1 = isa.Operand{} // it has the scales, and no lanes
	u.eachSource(&sources, func(r *repeat) {
		for first := 0; first < r.lanes; first += isa.DequantLanes {
			dequantise((*[isa.DequantLanes]byte)(u.aside[first:]), (*[isa.BlockBytes]byte)(r.src0[2*first:]), &dequants)
		}
		u.row = append(u.row, u.aside[:r.lanes]...)
	})
	ub, results, on := u.Local[isa.UB].Bytes(), u.row, u.bitsOf(&in.Mask)
	eachPassRepeat(in, func(index, lanes int) {
		for lane := 0; lane < lanes; lane += isa.DequantLanes {
			dst, n := ub[in.DequantAddr(index, lane):], min(isa.DequantLanes, lanes-lane)
			if on == nil {
				copy(dst, results[:n])
			} else {
				num.Blend(1, dst, results, dst, on[lane/8:], n)
			}
			results = results[n:]
		}
	})
}

// A dequant is an [isa.Dequant] that is ready for use.
type dequant struct{ scale, offset, lowest, highest float32 }

func dequantOf(d isa.Dequant) dequant {
	if d.Signed {
		return dequant{d.Scale, float32(d.Offset), math.MinInt8, math.MaxInt8}
	}
	return dequant{d.Scale, float32(d.Offset), 0, math.MaxUint8}
}

// dequantise takes a block of int16.
func dequantise(dst *[isa.DequantLanes]byte, src *[isa.BlockBytes]byte, by *[isa.DequantLanes]dequant) {
	const rounder = 3 << 22 // a sum with this has the nearest integer in its low bits
	for lane := range dst {
		x, d := int16(src[2*lane])|int16(src[2*lane+1])<<8, &by[lane]
		v := float32(float32(x)*d.scale) + d.offset
		switch {
		case v > d.highest:
			v = d.highest
		case v >= d.lowest:
		case v < d.lowest:
			v = d.lowest
		default:
			v = 0 // for a NaN
		}
		dst[lane] = byte(math.Float32bits(v + rounder))
	}
}

func dequantMoves(_ *Unit, in *isa.Instr, move Mover) {
	in.EachLane(func(repeat, lane int) {
		move(in.DequantAddr(repeat, lane), in.Src0.LaneAddr(repeat, lane), in.Src0.Type.Size())
	})
}
