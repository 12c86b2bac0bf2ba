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
		sums, b := u.ints[0][:r.lanes], u.ints[1][:r.lanes]
		num.LoadInts(num.S32, sums, r.src0)
		num.LoadInts(num.S32, b, r.src1)
		sum.integer(num.S32, sums, sums, b)
		u.clamp(num.S32, sums)
		num.StoreInts(num.S32, u.aside[:], sums)
		floats := u.scaled(r, u.aside[:])
		r.apply(num.Relu, num.F32, floats, floats, nil)
		return u.narrowScaled(r, floats)
	})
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
	sources := *in
	sources.Src1 = isa.Operand{} // it has the scales, and no lanes
	u.eachSource(&sources, func(r *repeat) {
		values := u.ints[0][:r.lanes]
		num.LoadInts(num.S16, values, r.src0)
		for lane, x := range values {
			u.row = append(u.row, dequantised(x, &dequants[lane%len(dequants)]))
		}
	})
	ub, results := u.Local[isa.UB].Bytes(), u.row
	for _, p := range in.Passes() {
		for repeat := p.First; repeat < p.First+p.Repeats; repeat, results = repeat+1, results[p.Lanes:] {
			for lane, result := range results[:p.Lanes] {
				if in.Mask.On(lane) {
					ub[in.DequantAddr(repeat, lane)] = result
				}
			}
		}
	}
}

func dequantised(x int64, d *isa.Dequant) byte {
	lowest, highest := 0.0, float64(math.MaxUint8)
	if d.Signed {
		lowest, highest = math.MinInt8, math.MaxInt8
	}
	switch v := math.RoundToEven(float64(float32(float32(x)*d.Scale) + float32(d.Offset))); {
	case v > highest:
		return byte(int(highest))
	case v >= lowest:
		return byte(int(v))
	case v < lowest:
		return byte(int(lowest))
	}
	return 0 // for a NaN
}

func dequantMoves(_ *Unit, in *isa.Instr, move Mover) {
	in.EachLane(func(repeat, lane int) {
		move(in.DequantAddr(repeat, lane), in.Src0.LaneAddr(repeat, lane), in.Src0.Type.Size())
	})
}
