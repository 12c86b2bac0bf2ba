package exec

import (
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

var roundModes = [...]num.Round{isa.CastNone: num.Rint, isa.CastRint: num.Rint, isa.CastRound: num.Away,
	isa.CastFloor: num.Floor, isa.CastCeil: num.Ceil, isa.CastTrunc: num.Trunc, isa.CastOdd: num.Odd}

func (u *Unit) cast(in *isa.Instr) (finite bool) {
	if in.Src0.Type == tensor.Int32 && in.Dst.Type == tensor.Float16 && isa.Has(u.Chip, isa.DeqScale) {
		return u.scaledCast(in)
	}
	to, from, ub := num.Type(in.Dst.Type), num.Type(in.Src0.Type), u.Local[isa.UB].Bytes()
	if in.Mask.Form == isa.MaskBitwise && to != num.S4 && from != num.S4 && !shareBytes(in.Dst.Buffer, in.Src0.Buffer) {
		return u.eachRepeat(in, func(r *repeat) bool { return num.Cast(r.dst, to, r.src0, from, r.lanes, roundModes[in.Round]) })
	}
	finite = true
	for _, p := range in.Joined() {
		run := p.Lanes // the lanes that are adjacent on both sides
		if in.Mask.Form == isa.MaskBitwise {
			run = max(1, in.Dst.Type.Elements(1), in.Src0.Type.Elements(1)) // whole bytes
		} else if in.Dst.BlkStride != 1 || in.Src0.BlkStride != 1 {
			run = in.Lanes() * isa.BlockBytes / isa.RepeatBytes
		}
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			for lane := 0; lane < p.Lanes; lane += run {
				if in.Mask.On(lane) {
					dst, src := ub[in.Dst.LaneAddr(repeat, lane):], ub[in.Src0.LaneAddr(repeat, lane):]
					finite = num.Cast(dst, to, src, from, min(run, p.Lanes-lane), roundModes[in.Round]) && finite
				}
			}
		}
	}
	return finite
}

func shareBytes(a, b *isa.Buffer) bool { return a.Addr < b.Addr+b.Bytes && b.Addr < a.Addr+a.Bytes }

// scaledCast converts int32 to half by way of float32, where it multiplies by the instruction's scalar.
func (u *Unit) scaledCast(in *isa.Instr) (finite bool) {
	u.fillScale(in)
	return u.eachRepeat(in, func(r *repeat) bool { return u.narrowScaled(r, u.scaled(r, r.src0)) })
}

func (u *Unit) fillScale(in *isa.Instr) {
	num.Cast(u.filled[:], num.F32, in.Scalar[:], num.F16, 1, num.Rint)
	num.FillBlocks(4, u.wide[1][:], isa.BlockBytes, u.filled[:], 0, isa.RepeatBytes/isa.BlockBytes)
}

// scaled gives a repeat of int32 as float32, times the scale.
func (u *Unit) scaled(r *repeat, integers []byte) []byte {
	floats := u.wide[0][:]
	num.Cast(floats, num.F32, integers, num.S32, r.lanes, num.Rint)
	r.apply(num.Mul, num.F32, floats, floats, u.wide[1][:])
	return floats
}

func (u *Unit) narrowScaled(r *repeat, floats []byte) (finite bool) {
	return u.settle(num.F16, r, num.Cast(r.dst, num.F16, floats, num.F32, r.lanes, num.Rint))
}
