package kernel

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/diag"
)

// infNaNBit is the one bit of the control register that is modelled. The others read as 0.
const infNaNBit = 1 << 48

// Control reads that register.
func (b *Block) Control() uint64 {
	b.core.ChargeScalar(1)
	if b.core.Machine().InfNaN() {
		return infNaNBit
	}
	return 0
}

// SetControl writes it.
func (b *Block) SetControl(word uint64) {
	if others := word &^ infNaNBit; others != 0 {
		b.core.Fail(diag.Parameter, "", "the kernel sets bit %d of the control register, of which aicoresim has only bit 48, "+
			"the saturation of floats", bits.TrailingZeros64(others))
	}
	b.core.SetOverflow(word != 0)
}
