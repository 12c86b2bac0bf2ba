package ascendc

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Scalar is a value in a register of the scalar unit: an integer or a float.
//
// In a timing-only run a value that was read from a tensor may be unknown. It can still be computed with, and passed to
// Muls, Duplicate or SetValue. Only [Scalar.Int] and [Scalar.Float], which let Go code branch on it, make the launch
// start again with values. Each operation on a value that came from a tensor is charged to the scalar unit.
type Scalar struct {
	k       *Core
	integer int64
	float   float64
	isFloat bool
	doubt   machine.Doubt
}

// A ScalarArg is what an instruction takes as a scalar. Its value, not its bits, is converted to the tensor's type.
type ScalarArg interface {
	Scalar | int | Element
}

// Int returns an integer constant.
func Int(v int) Scalar { return Scalar{integer: int64(v)} }

// Float returns a floating-point constant.
func Float(v float64) Scalar { return Scalar{float: v, isFloat: true} }

func scalarOf[S ScalarArg](s S) Scalar {
	switch v := any(s).(type) {
	case Scalar:
		return v
	case float64:
		return Float(v)
	case float32:
		return Float(float64(v))
	case Half:
		return Float(float64(v.Float32()))
	case BFloat16:
		return Float(float64(v.Float32()))
	case int:
		return Int(v)
	}
	return Scalar{integer: integerOf(s)}
}

func integerOf(s any) int64 {
	switch v := s.(type) {
	case int8:
		return int64(v)
	case uint8:
		return int64(v)
	case int16:
		return int64(v)
	case uint16:
		return int64(v)
	case int32:
		return int64(v)
	case uint32:
		return int64(v)
	case uint64:
		return int64(v)
	}
	return s.(int64)
}

// Int returns the value to Go code. A float is truncated.
func (s Scalar) Int() int {
	s.trust()
	return int(s.asInteger())
}

// Float returns the value to Go code.
func (s Scalar) Float() float64 {
	s.trust()
	return s.asFloat()
}

func (s Scalar) trust() {
	if s.doubt != (machine.Doubt{}) {
		s.k.core.Trust(s.doubt)
	}
}

func (s Scalar) asFloat() float64 {
	if s.isFloat {
		return s.float
	}
	return float64(s.integer)
}

// asInteger saturates, because what Go makes of a float out of range depends on the host.
func (s Scalar) asInteger() int64 {
	switch {
	case !s.isFloat:
		return s.integer
	case math.IsNaN(s.float):
		return 0
	case s.float >= 1<<63:
		return math.MaxInt64
	}
	return int64(max(s.float, math.MinInt64))
}

// Add returns s + o. As in the other operations, two integers give an integer, and anything else a float32.
func (s Scalar) Add(o Scalar) Scalar { return s.with(o, s.integer+o.integer, s.asFloat()+o.asFloat()) }

// Sub returns s - o.
func (s Scalar) Sub(o Scalar) Scalar { return s.with(o, s.integer-o.integer, s.asFloat()-o.asFloat()) }

// Mul returns s * o.
func (s Scalar) Mul(o Scalar) Scalar { return s.with(o, s.integer*o.integer, s.asFloat()*o.asFloat()) }

// Div returns s / o. An integer divided by 0 gives 0.
func (s Scalar) Div(o Scalar) Scalar {
	var quotient int64
	if o.integer != 0 {
		quotient = s.integer / o.integer
	}
	o.doubt = o.doubt.AsDivisor()
	return s.with(o, quotient, s.asFloat()/o.asFloat())
}

// Max returns the larger of s and o.
func (s Scalar) Max(o Scalar) Scalar {
	return s.with(o, max(s.integer, o.integer), max(s.asFloat(), o.asFloat()))
}

// Min returns the smaller of s and o.
func (s Scalar) Min(o Scalar) Scalar {
	return s.with(o, min(s.integer, o.integer), min(s.asFloat(), o.asFloat()))
}

// Sqrt returns the square root, as a float32.
func (s Scalar) Sqrt() Scalar { return s.with(Float(0), 0, math.Sqrt(s.asFloat())) }

func (s Scalar) with(o Scalar, integer int64, float float64) Scalar {
	result := Scalar{k: s.k, integer: integer, isFloat: s.isFloat || o.isFloat, doubt: s.doubt.And(o.doubt)}
	if result.isFloat {
		result.integer, result.float = 0, float64(float32(float))
	}
	if result.k == nil {
		result.k = o.k
	}
	if result.k != nil {
		result.k.Scalar(1)
	}
	return result
}

// setScalar makes s the scalar operand of the instruction in progress, as an element of type t.
func (k *Core) setScalar(s Scalar, t tensor.DType) {
	k.core.Doubt = s.doubt
	if !t.IsFloat() {
		num.StoreInt(num.Type(t), k.in.Scalar[:], s.asInteger())
		return
	}
	v := s.asFloat()
	if math.IsNaN(v) {
		v = math.NaN() // the sign of a computed NaN depends on the host
	} else if !k.Chip().InfNaN && !math.IsInf(v, 0) {
		if largest := num.MaxFinite(num.Type(t)); math.Abs(v) > largest {
			v, k.core.Doubt = math.Copysign(largest, v), s.doubt.Saturated()
		}
	}
	num.StoreFloat(num.Type(t), k.in.Scalar[:], v)
}

// result is the scalar that the last instruction left.
func (k *Core) result(t tensor.DType) Scalar {
	s := Scalar{k: k, isFloat: t.IsFloat(), doubt: k.core.Doubt}
	if s.isFloat {
		s.float = num.LoadFloat(num.Type(t), k.in.Scalar[:])
	} else {
		s.integer = num.LoadInt(num.Type(t), k.in.Scalar[:])
	}
	return s
}

func (v view) get() Scalar {
	in := v.k.instr(isa.GetValue)
	v.put(&in.Src0)
	v.k.core.Exec(in)
	return v.k.result(v.dtype)
}

func (v view) set(s Scalar) {
	in := v.k.instr(isa.SetValue)
	v.put(&in.Dst)
	v.k.setScalar(s, v.dtype)
	v.k.core.Exec(in)
}
