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
		isa.AddReluCast: narrowing(func(a, b float64) float64 { return max(a+b, 0) }),
		isa.SubReluCast: narrowing(func(a, b float64) float64 { return max(a-b, 0) }),
		isa.MulCast:     narrowing(func(a, b float64) float64 { return a * b }),
		isa.AddDeqRelu:  {compute: (*Unit).addDeqRelu},
		isa.CastDequant: {compute: exact((*Unit).castDequant), moves: dequantMoves},
	}
}

// narrowing rounds twice, as the two instructions that it stands for would.
func narrowing(rule func(a, b float64) float64) effect {
	return effect{compute: func(u *Unit, in *isa.Instr) (finite bool) {
		to, from := num.Type(in.Dst.Type), num.Type(in.Src0.Type)
		wide := from
		if !wide.IsFloat() {
			wide = num.F32 // holds any sum of two int16
		}
		finite = true
		in.EachLane(func(repeat, lane int) {
			a, b := u.Lane(in, &in.Src0, repeat, lane), u.Lane(in, &in.Src1, repeat, lane)
			num.StoreFloat(wide, u.aside[:], rule(num.LoadFloat(from, a), num.LoadFloat(from, b)))
			finite = num.Cast(u.Lane(in, &in.Dst, repeat, lane), to, u.aside[:], wide, 1, num.Rint) && finite
		})
		return finite
	}}
}

func (u *Unit) addDeqRelu(in *isa.Instr) (finite bool) {
	scale := float32(num.LoadFloat(num.F16, in.Scalar[:]))
	finite = true
	in.EachLane(func(repeat, lane int) {
		a, b := u.Lane(in, &in.Src0, repeat, lane), u.Lane(in, &in.Src1, repeat, lane)
		sum := int32(u.clamp(num.S32, num.LoadInt(num.S32, a)+num.LoadInt(num.S32, b)))
		finite = u.storeFloat(num.F16, u.Lane(in, &in.Dst, repeat, lane), float64(max(float32(sum)*scale, 0))) && finite
	})
	return finite
}

func (u *Unit) castDequant(in *isa.Instr) {
	var dequants [isa.DequantLanes]isa.Dequant
	for lane := range dequants {
		word := in.Scalar[:]
		if in.Src1.Buffer != nil {
			word = u.Bytes(&in.Src1)[lane*in.Src1.Type.Size():]
		}
		dequants[lane] = isa.DequantOf(binary.LittleEndian.Uint64(word))
	}
	// Results wait aside, since those of the high half would overwrite a source that is also the destination.
	u.row = u.row[:0]
	in.EachLane(func(repeat, lane int) {
		u.row = append(u.row, dequantised(num.LoadInt(num.S16, u.Lane(in, &in.Src0, repeat, lane)), dequants[lane%len(dequants)]))
	})
	ub, results := u.Local[isa.UB].Bytes(), u.row
	in.EachLane(func(repeat, lane int) { ub[in.DequantAddr(repeat, lane)], results = results[0], results[1:] })
}

func dequantised(x int64, d isa.Dequant) byte {
	lowest, highest := 0.0, float64(math.MaxUint8)
	if d.Signed {
		lowest, highest = math.MinInt8, math.MaxInt8
	}
	v := math.RoundToEven(float64(float32(float32(x)*d.Scale) + float32(d.Offset)))
	if math.IsNaN(v) {
		return 0
	}
	return byte(int(max(lowest, min(highest, v))))
}

func dequantMoves(_ *Unit, in *isa.Instr, move Mover) {
	in.EachLane(func(repeat, lane int) {
		move(in.DequantAddr(repeat, lane), in.Src0.LaneAddr(repeat, lane), in.Src0.Type.Size())
	})
}
