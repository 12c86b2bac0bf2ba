// Package frame is what the libraries of the vector unit share: the checks of a call, its scratch, and steps that let
// a formula read like one.
//
//	c := frame.Begin("Sigmoid", dst, src.DType())
//	c.Operands(frame.Out("dst", dst, count), frame.In("src", src, count))
//	c.Chunks(count, tmp, src.DType().Size(), func(v frame.Vector, first int) {
//		y, ones := dst.At(first), v.Temp(src.DType())
//		v.Muls(y, src.At(first), -1)
//		v.Exp(y, y)
//		v.Adds(y, y, 1)
//		v.Fill(ones, 1)
//		v.Div(y, ones, y)
//	})
//	c.End()
//
// A step is an instruction like any other, so the checks follow unwritten bytes, Inf and NaN through it lane by lane.
// What a formula selects away, or makes finite again, therefore gives no finding, and what reaches dst does.
package frame

import (
	"fmt"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Call is one use of a library.
type Call struct {
	*devkit.Core
	Name     string
	operands []Operand
	// unsettled says that the last step left its barrier out.
	unsettled bool
}

// Begin starts a call on the core of dst, and leaves the mask in normal mode. The chip must have the call for that type
// of source, by the [[library]] of that name in chip/data/support.toml.
func Begin(name string, dst devkit.View, dtype tensor.DType) *Call {
	c := BeginUnmasked(name, dst, dtype)
	if c.InCounterMode() {
		c.SetMaskNorm()
	}
	return c
}

// BeginUnmasked is [Begin] for a call that has no use for the mask, and leaves it as it is.
func BeginUnmasked(name string, dst devkit.View, dtype tensor.DType) *Call {
	if dst.Core() == nil {
		panic("the tensor that " + name + " works on was never assigned")
	}
	c, isSpare := dst.Core().SpareCall.(*Call)
	if dst.Core().SpareCall = nil; !isSpare {
		c = &Call{}
	}
	*c = Call{Core: dst.Core(), Name: name, operands: c.operands[:0]}
	if dtype == 0 {
		c.Refuse("", "the source is not set")
	}
	if !isa.SupportsLibrary(c.Chip(), name, dtype) {
		c.failUnsupported(dtype)
	}
	return c
}

// End leaves every lane on, as the vendor's libraries do. The next call on the core takes this one's place.
func (c *Call) End() {
	c.ResetMask()
	c.SpareCall = c
}

// EndWithMask is [Call.End] for the few that leave on only the lanes of these bits.
func (c *Call) EndWithMask(high, low uint64) {
	c.SetVectorMaskBits(high, low)
	c.SpareCall = c
}

// Barrier is the call's own barrier on pipe V.
func (c *Call) Barrier() {
	c.VectorBarrier(c.Name)
	c.unsettled = false
}

// Settle is the barrier that the last step left out, if it did.
func (c *Call) Settle() {
	if c.unsettled {
		c.Barrier()
	}
}

// AsElement rounds a scalar to the type that the call declares for it, where its steps compute in a wider one.
func (c *Call) AsElement(s devkit.Scalar, dtype tensor.DType) devkit.Scalar {
	return c.ScalarFromBits(dtype, s.Bits(dtype), s.Doubt())
}

// Refuse ends the launch with a finding about one of the call's parameters.
func (c *Call) Refuse(remedy, format string, args ...any) {
	c.Fail(diag.Parameter, remedy, "%s: %s", c.Name, fmt.Sprintf(format, args...))
}

func (c *Call) failUnsupported(dtype tensor.DType) {
	finding := findings.Lacks(c.Chip(), fmt.Sprintf("%s on %s", c.Name, dtype),
		func(other *chip.Chip) bool { return isa.SupportsLibrary(other, c.Name, dtype) })
	var types []string
	for t := range tensor.DType(num.NumTypes) {
		if isa.SupportsLibrary(c.Chip(), c.Name, t) {
			types = append(types, t.String())
		}
	}
	if len(types) > 0 {
		finding.Remedy = fmt.Sprintf("here %s takes %s", c.Name, strings.Join(types, ", "))
	}
	finding.Site = c.Here()
	c.Machine().Fail(*finding)
}
