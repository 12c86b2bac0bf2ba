package devkit

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Scalar is a value in a register of the scalar unit: an integer or a float. One that came from a tensor carries the
// machine's doubt about it, and each operation on it is charged to its core.
type Scalar struct {
	core    *Core // nil for a constant
	integer int64
	float   float64
	isFloat bool
	doubt   machine.Doubt
}

// Int returns an integer constant.
func Int(v int64) Scalar { return Scalar{integer: v} }

// Float returns a floating-point constant.
func Float(v float64) Scalar { return Scalar{float: v, isFloat: true} }

// ScalarFromBits makes a scalar of this core from the low bits of an element. It takes no simulated time.
func (k *Core) ScalarFromBits(dtype tensor.DType, bits uint64, doubt machine.Doubt) Scalar {
	var element [8]byte
	binary.LittleEndian.PutUint64(element[:], bits)
	return k.loadScalar(dtype, element[:], doubt)
}

// ComputedScalar is [Core.ScalarFromBits] for a value that the front end may have computed in IEEE arithmetic, from data
// with that doubt. If it is not finite, then that arithmetic made it so, and a chip without Inf would have saturated.
func (k *Core) ComputedScalar(dtype tensor.DType, bits uint64, from machine.Doubt) Scalar {
	s := k.ScalarFromBits(dtype, bits, machine.Doubt{})
	if math.IsNaN(s.float) || math.IsInf(s.float, 0) {
		s.doubt = from
	}
	if math.IsInf(s.float, 0) && !k.Chip().InfNaN {
		s.float = math.Copysign(math.MaxFloat64, s.float)
	}
	return s
}

func (k *Core) loadScalar(dtype tensor.DType, element []byte, doubt machine.Doubt) Scalar {
	s := Scalar{core: k, isFloat: dtype.IsFloat(), doubt: doubt}
	if s.isFloat {
		s.float = num.LoadFloat(num.Type(dtype), element)
	} else {
		s.integer = num.LoadInt(num.Type(dtype), element)
	}
	return s
}

// Bits is the value as an element of that type. It takes no simulated time and, unlike [Scalar.Int], is no use of the
// value: the caller must keep [Scalar.Doubt] with it.
func (s Scalar) Bits(dtype tensor.DType) uint64 {
	var element [8]byte
	s.store(dtype, element[:])
	return binary.LittleEndian.Uint64(element[:])
}

func (s Scalar) store(dtype tensor.DType, element []byte) {
	if !dtype.IsFloat() {
		num.StoreInt(num.Type(dtype), element, s.asInteger())
		return
	}
	value := s.asFloat()
	if math.IsNaN(value) {
		value = math.NaN() // the sign of a computed NaN depends on the host
	}
	num.StoreFloat(num.Type(dtype), element, value)
}

// Doubt says where the value comes from, and why it cannot be relied on.
func (s Scalar) Doubt() machine.Doubt { return s.doubt }

// Int returns the value to the kernel's own code, which may branch on it. A float is truncated.
func (s Scalar) Int() int {
	s.trust()
	return int(s.asInteger())
}

// Float returns the value to the kernel's own code, which may branch on it.
func (s Scalar) Float() float64 {
	s.trust()
	return s.asFloat()
}

func (s Scalar) trust() {
	if s.doubt != (machine.Doubt{}) {
		s.core.machine.Trust(s.doubt)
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

// Add returns s + other. As in the other operations, two integers give an integer, and anything else a float32.
func (s Scalar) Add(other Scalar) Scalar {
	return s.combine(other, s.integer+other.integer, s.asFloat()+other.asFloat())
}

// Sub returns s - other.
func (s Scalar) Sub(other Scalar) Scalar {
	return s.combine(other, s.integer-other.integer, s.asFloat()-other.asFloat())
}

// Mul returns s * other.
func (s Scalar) Mul(other Scalar) Scalar {
	return s.combine(other, s.integer*other.integer, s.asFloat()*other.asFloat())
}

// Div returns s / other. An integer divided by 0 gives 0.
func (s Scalar) Div(other Scalar) Scalar {
	var quotient int64
	if other.integer != 0 {
		quotient = s.integer / other.integer
	}
	other.doubt = other.doubt.AsDivisor()
	return s.combine(other, quotient, s.asFloat()/other.asFloat())
}

// Max returns the larger of s and other.
func (s Scalar) Max(other Scalar) Scalar {
	return s.combine(other, max(s.integer, other.integer), max(s.asFloat(), other.asFloat()))
}

// Min returns the smaller of s and other.
func (s Scalar) Min(other Scalar) Scalar {
	return s.combine(other, min(s.integer, other.integer), min(s.asFloat(), other.asFloat()))
}

// Sqrt returns the square root, as a float32.
func (s Scalar) Sqrt() Scalar { return s.combine(Float(0), 0, math.Sqrt(s.asFloat())) }

// combine finishes an operation, whose result is given for both kinds of operands.
func (s Scalar) combine(other Scalar, integer int64, float float64) Scalar {
	result := Scalar{
		core:    cmp.Or(s.core, other.core),
		isFloat: s.isFloat || other.isFloat,
		doubt:   s.doubt.And(other.doubt),
	}
	if result.isFloat {
		result.float = float64(float32(float))
	} else {
		result.integer = integer
	}
	if result.core != nil {
		result.core.ChargeScalar(1)
	}
	return result
}

// setScalar makes s the scalar operand of the instruction in progress, as an element of that type.
func (k *Core) setScalar(s Scalar, dtype tensor.DType) {
	k.machine.Doubt = s.doubt
	if dtype.IsFloat() && !k.Chip().InfNaN && !math.IsInf(s.asFloat(), 0) {
		if largest := num.MaxFinite(num.Type(dtype)); math.Abs(s.asFloat()) > largest {
			s, k.machine.Doubt = Float(math.Copysign(largest, s.asFloat())), s.doubt.Saturated()
		}
	}
	s.store(dtype, k.instr.Scalar[:])
}

// scalarResult is the scalar that the last instruction left.
func (k *Core) scalarResult(dtype tensor.DType) Scalar {
	return k.loadScalar(dtype, k.instr.Scalar[:], k.machine.Doubt)
}
