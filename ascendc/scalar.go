package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit"

// A Scalar is a value in a register of the scalar unit: an integer or a float.
//
// In a timing-only run a value that was read from a tensor may be unknown. It can still be computed with, and passed to
// Muls, Duplicate or SetValue. Only [Scalar.Int] and [Scalar.Float], which let Go code branch on it, make the launch
// start again with values. Each operation on a value that came from a tensor is charged to the scalar unit.
type Scalar devkit.Scalar

// A ScalarArg is what an instruction takes as a scalar. Its value, not its bits, is converted to the tensor's type.
type ScalarArg interface {
	Scalar | int | Element
}

// Int returns an integer constant.
func Int(v int) Scalar { return Scalar(devkit.Int(int64(v))) }

// Float returns a floating-point constant.
func Float(v float64) Scalar { return Scalar(devkit.Float(v)) }

// Int returns the value to Go code. A float is truncated.
func (s Scalar) Int() int { return s.kit().Int() }

// Float returns the value to Go code.
func (s Scalar) Float() float64 { return s.kit().Float() }

// Add returns s + o. As in the other operations, two integers give an integer, and anything else a float32.
func (s Scalar) Add(o Scalar) Scalar { return Scalar(s.kit().Add(o.kit())) }

// Sub returns s - o.
func (s Scalar) Sub(o Scalar) Scalar { return Scalar(s.kit().Sub(o.kit())) }

// Mul returns s * o.
func (s Scalar) Mul(o Scalar) Scalar { return Scalar(s.kit().Mul(o.kit())) }

// Div returns s / o. An integer divided by 0 gives 0.
func (s Scalar) Div(o Scalar) Scalar { return Scalar(s.kit().Div(o.kit())) }

// Max returns the larger of s and o.
func (s Scalar) Max(o Scalar) Scalar { return Scalar(s.kit().Max(o.kit())) }

// Min returns the smaller of s and o.
func (s Scalar) Min(o Scalar) Scalar { return Scalar(s.kit().Min(o.kit())) }

// Sqrt returns the square root, as a float32.
func (s Scalar) Sqrt() Scalar { return Scalar(s.kit().Sqrt()) }
