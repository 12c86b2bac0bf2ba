package num

import "math"

// Op is an element-wise operation.
type Op uint8

// The operations. Those from Exp on have one source. The assembly's generator lists them in the same order.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Max         // NaN propagates, and +0 is above -0
	Min         // likewise
	LeakyRelu   // a·b where a has its sign bit, as -0 has; else a
	MulAddDst   // dst + a·b, rounded to float32 in between
	FusedMulAdd // a·dst + b, likewise
	Exp
	Ln
	Sqrt
	Abs
	Relu       // Max(a, +0)
	Reciprocal // the chip's 9-bit estimate
	Rsqrt      // likewise
	Move       // copies the bits of any 2- or 4-byte type; from strides of 0 it is Duplicate
)

func (op Op) hasTwoSources() bool { return op < Exp }

func (op Op) readsDst() bool { return op == MulAddDst || op == FusedMulAdd }

// Apply computes dst = op(a, b) on the lanes of w, in float32, and rounds to t, which is F16 or F32. Other lanes keep
// their bits. A repeat may have any number of lanes, so a contiguous call is Walk{1, n}. A scalar is one filled block
// with both strides 0. Operations with one source ignore b.
//
// Repeats and blocks go in ascending order, so dst may be a source and accumulate over them. The result is false if
// an infinity or a NaN was written; Move always returns true.
func Apply(op Op, t Type, w Walk, dst, a, b Operand) (finite bool) {
	if w.empty() {
		return true
	}
	if op != Move && t != F16 && t != F32 {
		panic("num: Apply computes in F16 or F32")
	}
	if w.Lanes*t.Size() == repeatBytes && dst.runsOn() && a.runsOn() && b.runsOn() {
		w = Walk{1, w.Repeats * w.Lanes}
	}
	blocks := w.blocks(t)
	dst.mustHold(w.Repeats, blocks)
	a.mustHold(w.Repeats, blocks)
	if op.hasTwoSources() {
		b.mustHold(w.Repeats, blocks)
	}
	if finite, done := applySIMD(op, t, w, &dst, &a, &b); done {
		return finite
	}
	return applyPortable(op, t, w, &dst, &a, &b)
}

func applyPortable(op Op, t Type, w Walk, dst, a, b *Operand) (finite bool) {
	var dLanes, aLanes, bLanes [blockBytes / 2]float32
	perBlock, blocks := blockBytes/t.Size(), w.blocks(t)
	finite = true
	for r := range w.Repeats {
		for j := range blocks {
			on, out := min(perBlock, w.Lanes-j*perBlock), dst.block(r, j)
			if op == Move {
				copy(out[:on*t.Size()], a.block(r, j))
				continue
			}
			loadLanes(t, aLanes[:on], a.block(r, j))
			if op.hasTwoSources() {
				loadLanes(t, bLanes[:on], b.block(r, j))
			}
			if op.readsDst() {
				loadLanes(t, dLanes[:on], out)
			}
			for i := range on {
				dLanes[i] = op.eval(dLanes[i], aLanes[i], bLanes[i])
			}
			finite = storeLanes(t, out, dLanes[:on]) && finite
		}
	}
	return finite
}

// eval defines the operations.
func (op Op) eval(dst, a, b float32) float32 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Max:
		return max(a, b)
	case Min:
		return min(a, b)
	case LeakyRelu:
		if math.Signbit(float64(a)) {
			return a * b
		}
		return a
	case MulAddDst:
		return dst + float32(a*b)
	case FusedMulAdd:
		return float32(a*dst) + b
	case Exp:
		return exp(a)
	case Ln:
		return ln(a)
	case Sqrt:
		return float32(math.Sqrt(float64(a)))
	case Abs:
		return float32(math.Abs(float64(a)))
	case Relu:
		return max(a, 0)
	case Reciprocal:
		return reciprocal(a)
	case Rsqrt:
		return rsqrt(a)
	}
	panic("num: unknown Op")
}
