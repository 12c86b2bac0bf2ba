package devkit

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// LoadData moves fractals towards the cube. op is [isa.LoadData] or [isa.LoadDataWithTranspose].
func LoadData(op isa.Op, dst, src View, p isa.LoadDataParams) {
	in := Begin(op, dst, src, View{})
	in.Load = p
	dst.core.Exec()
}

// InitConstValueParams describe RepeatTimes bursts of BlockNum units, with gaps of DstGap units.
type InitConstValueParams struct{ RepeatTimes, BlockNum, DstGap int }

// InitConstValue fills L1, whose unit is a block, or L0A or L0B, whose unit is a fractal.
func InitConstValue(dst View, value Scalar, p InitConstValueParams) {
	in := beginWithScalar(isa.InitConstValue, dst, View{}, value)
	if !isa.Has(dst.core.Chip(), isa.FillBursts) {
		p.BlockNum, p.DstGap = isa.FractalBytes/dst.buffer.Space.AlignBytes(), 0
	}
	in.Copy = isa.CopyParams{BlockCount: p.RepeatTimes, BlockLen: p.BlockNum, DstGap: p.DstGap}
	dst.core.Exec()
}

// BroadCastVecToMM makes each 16 elements in UB all the rows of a fractal in L0C.
func BroadCastVecToMM(dst, src View, p DataCopyParams) {
	beginBursts(isa.BroadCastVecToMM, dst, src, p)
	dst.core.Exec()
}

// Mmad adds the product of a and b to c. bias is the zero View for a call without one.
func Mmad(c, a, b, bias View, p isa.MmadParams) {
	in := Begin(isa.Mmad, c, a, b)
	bias.put(&in.Src2)
	in.Mmad = p
	if modes := c.core.cube; modes.hf32 && a.dtype == tensor.Float32 {
		in.Round = isa.CastRint
		if modes.hf32TiesAway {
			in.Round = isa.CastRound
		}
	}
	c.core.Exec()
}

// cubeModes are the bits of the control register that Mmad heeds.
type cubeModes struct{ hf32, hf32TiesAway bool }

// SetHF32Mode makes the following Mmads round float32 operands to HF32, or stop doing so.
func (k *Core) SetHF32Mode(on bool) {
	k.setRegister(isa.HF32)
	k.cube.hf32 = on
}

// SetHF32TransMode chooses whether that rounding takes ties away from zero, or to even.
func (k *Core) SetHF32TransMode(tiesAway bool) {
	k.setRegister(isa.HF32)
	k.cube.hf32TiesAway = tiesAway
}

// SetMmadOrder is SetMMRowMajor or SetMMColumnMajor. Neither changes a result, and a unit flag is timed by whole results.
func (k *Core) SetMmadOrder() { k.setRegister(isa.MmadOrder) }

func (k *Core) setRegister(feature isa.Feature) {
	k.needsFeature(feature)
	k.ChargeScalar(1)
}
