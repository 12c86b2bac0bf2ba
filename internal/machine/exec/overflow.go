package exec

import "github.com/aicoresim/aicoresim/internal/num"

// An Overflow is what becomes of a result that is too large for its type.
type Overflow uint8

// The modes.
const (
	OverflowAsChip    Overflow = iota
	OverflowInfNaN             // floats become Inf, and integers wrap
	OverflowSaturates          // on a chip that has Inf and NaN, float32 keeps them
)

// HasInfNaN reports whether float32, at least, overflows to Inf.
func (u *Unit) HasInfNaN() bool { return u.Chip.InfNaN || u.Overflow == OverflowInfNaN }

// Saturates reports whether results of a type stop at its largest finite value.
func (u *Unit) Saturates(t num.Type) bool {
	return !u.HasInfNaN() || u.Overflow == OverflowSaturates && t != num.F32
}
