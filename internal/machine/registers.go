package machine

import (
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/tensor"
)

// SetOverflow chooses between Inf and NaN, and saturation, for the rest of the kernel.
func (c *Core) SetOverflow(infNaN bool) {
	c.unit.Overflow = exec.OverflowSaturates
	if infNaN {
		c.unit.Overflow = exec.OverflowInfNaN
	}
}

// InfNaN reports which of the two holds.
func (c *Core) InfNaN() bool { return c.unit.HasInfNaN() && c.unit.Overflow != exec.OverflowSaturates }

// An Extreme is the winner of all the repeats of a WholeReduceMax or WholeReduceMin.
type Extreme struct {
	Type  tensor.DType // 0 if it was not computed
	Value float64
	Index int
	Doubt Doubt
}

// Extreme reads the register of the last such instruction. ok is false if that has left it undefined, or there was none.
func (c *Core) Extreme() (e Extreme, ok bool) {
	e.Doubt = c.extremeDoubt
	if e.Doubt.Unknown {
		return e, true
	}
	e.Type, e.Value, e.Index = c.unit.Extreme()
	return e, e.Type != 0
}
