package frame

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// Add is the step of that instruction.
func (v Vector) Add(dst, a, b devkit.View) { v.Binary(isa.Add, dst, a, b) }

// Sub is the step of that instruction.
func (v Vector) Sub(dst, a, b devkit.View) { v.Binary(isa.Sub, dst, a, b) }

// Mul is the step of that instruction.
func (v Vector) Mul(dst, a, b devkit.View) { v.Binary(isa.Mul, dst, a, b) }

// Div is the step of that instruction.
func (v Vector) Div(dst, a, b devkit.View) { v.Binary(isa.Div, dst, a, b) }

// Max is the step of that instruction.
func (v Vector) Max(dst, a, b devkit.View) { v.Binary(isa.Max, dst, a, b) }

// Min is the step of that instruction.
func (v Vector) Min(dst, a, b devkit.View) { v.Binary(isa.Min, dst, a, b) }

// And is the step of that instruction.
func (v Vector) And(dst, a, b devkit.View) { v.Binary(isa.And, dst, a, b) }

// Or is the step of that instruction.
func (v Vector) Or(dst, a, b devkit.View) { v.Binary(isa.Or, dst, a, b) }

// Abs is the step of that instruction.
func (v Vector) Abs(dst, src devkit.View) { v.Unary(isa.Abs, dst, src) }

// Exp is the step of that instruction.
func (v Vector) Exp(dst, src devkit.View) { v.Unary(isa.Exp, dst, src) }

// Ln is the step of that instruction.
func (v Vector) Ln(dst, src devkit.View) { v.Unary(isa.Ln, dst, src) }

// Sqrt is the step of that instruction.
func (v Vector) Sqrt(dst, src devkit.View) { v.Unary(isa.Sqrt, dst, src) }

// Not is the step of that instruction.
func (v Vector) Not(dst, src devkit.View) { v.Unary(isa.Not, dst, src) }

// Adds is the step of that instruction, with a constant.
func (v Vector) Adds(dst, src devkit.View, c float64) {
	v.WithScalar(isa.Adds, dst, src, devkit.Float(c))
}

// Muls is the step of that instruction, with a constant.
func (v Vector) Muls(dst, src devkit.View, c float64) {
	v.WithScalar(isa.Muls, dst, src, devkit.Float(c))
}

// Maxs is the step of that instruction, with a constant.
func (v Vector) Maxs(dst, src devkit.View, c float64) {
	v.WithScalar(isa.Maxs, dst, src, devkit.Float(c))
}

// Mins is the step of that instruction, with a constant.
func (v Vector) Mins(dst, src devkit.View, c float64) {
	v.WithScalar(isa.Mins, dst, src, devkit.Float(c))
}

// Fill is Duplicate with a constant.
func (v Vector) Fill(dst devkit.View, c float64) { v.Duplicate(dst, devkit.Float(c)) }
