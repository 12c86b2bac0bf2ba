package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// The rounding modes of Cast.
const (
	CAST_NONE  = isa.CastNone  // for exact conversions; otherwise as CAST_RINT
	CAST_RINT  = isa.CastRint  // to nearest, ties to even
	CAST_ROUND = isa.CastRound // to nearest, ties away from zero
	CAST_FLOOR = isa.CastFloor
	CAST_CEIL  = isa.CastCeil
	CAST_TRUNC = isa.CastTrunc
	CAST_ODD   = isa.CastOdd // truncates, then sets the last bit if inexact
)

// Cast converts src to the type of dst. The wider type decides the lanes of a repeat.
//
// From int32 to half, A2, A3 and 310P multiply by the scale of [SetDeqScale], and ignore the mode.
func Cast[T, U Element, E Extent](dst LocalTensor[T], src LocalTensor[U], mode RoundMode, e E) {
	devkit.Cast(dst.view, src.view, mode, extentOf(&e))
}

// SetDeqScale sets the half by which [Cast] multiplies on the way from int32 to half.
func SetDeqScale[S ScalarArg](k *Core, scale S) { k.kit().SetDeqScale(scalarOf(scale)) }
