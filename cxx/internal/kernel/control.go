package kernel

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/diag"
)

// Saturates reports whether floats overflow to their largest value, and not to Inf.
func (b *Block) Saturates() bool { return !b.core.Chip().InfNaN }

// SetControl is given the bits of the control register that a kernel wants changed.
func (b *Block) SetControl(changed uint64) {
	if changed != 0 {
		b.core.Fail(diag.Parameter, "leave the mode as it is; a chip file with another inf_nan sets that of floats for a whole run",
			"the kernel changes bit %d of the control register, whose modes, such as saturation, aicoresim keeps fixed",
			bits.TrailingZeros64(changed))
	}
	b.core.ChargeScalar(1)
}
