package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

func TestCompareRegisterServesEveryRepeat(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		got := inUB(t, chip, laidOut(128, counting(0, 128), counting(-60, 128)), func(k *Core, ub LocalTensor[float32]) {
			limit := NewLocalTensor[float32](k, "limit", VECCALC, 4096, 64)
			Duplicate(limit, 10, 64)
			CompareToRegister(ub, limit, LT, Repeat{Mask: 64})
			SelectByRegister(ub, ub, ub.At(128), VSEL_CMPMASK_SPR, Repeat{Times: 2})
		})
		want := counting(-60, 128)
		copy(want, counting(0, 10))
		copy(want[64:], counting(64, 10))
		assert.Equal(t, want, got[:128], chip)
	}
}

// Only the first 8 of the register's bits come from bytes that were written.
func TestChecksFollowEachBitOfTheCompareRegister(t *testing.T) {
	selecting := func(lanes int, expected ...diag.Kind) {
		inUB(t, "a2", counting(0, 128), func(k *Core, ub LocalTensor[float32]) {
			bits := NewLocalTensor[uint8](k, "bits", VECCALC, 4096, 32)
			bits.SetValue(0, Int(0b1010))
			SetCmpMask(bits)
			k.SetVectorMask(lanes)
			SelectByRegister(ub, ub, ub.At(64), VSEL_CMPMASK_SPR, Repeat{Times: 1})
			k.ResetMask()
		}, expected...)
	}
	selecting(8)
	selecting(9, diag.UninitEscapes)
}

func TestFaultsOfRegistersAndOffsets(t *testing.T) {
	type f32 = LocalTensor[float32]
	faultInUB(t, "a2", diag.Parameter, "never set", func(_ *Core, ub f32) { GetCmpMask(ub) })
	faultInUB(t, "a2", diag.Parameter, "no merge", func(k *Core, _ f32) { GetMrgSortResult(k) })
	scatter := func(_ *Core, ub f32) {
		offsets := ReinterpretCast[uint32](ub.At(128))
		Duplicate(ub, 1, 64)
		Duplicate(offsets, 8, 64)
		Scatter(ub.At(256), ub, offsets, 0, 2)
	}
	faultInUB(t, "a2", diag.Parameter, "Scatter", scatter)
	faultInUB(t, "310p", diag.OperandOverlap, "the offset 8 twice", scatter)
}
