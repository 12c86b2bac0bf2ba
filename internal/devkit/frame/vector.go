package frame

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Vector issues steps over a count of contiguous elements. A step is one instruction and the barrier after it.
type Vector struct {
	call      *Call
	count     int
	noBarrier bool
	// A chunk has scratch, in which each temporary takes room elements.
	scratch *Scratch
	room    int
}

// Over gives the steps over count elements.
func (c *Call) Over(count int) Vector { return Vector{call: c, count: count} }

// Call is the call that the steps belong to.
func (v Vector) Call() *Call { return v.call }

// Count is the number of elements.
func (v Vector) Count() int { return v.count }

// Over gives the same steps over another count.
func (v Vector) Over(count int) Vector {
	v.count = count
	return v
}

// NoBarrier gives steps that leave their barrier out, for one that the next does not depend on.
func (v Vector) NoBarrier() Vector {
	v.noBarrier = true
	return v
}

// Temp takes a temporary for the elements of one of [Call.Chunks].
func (v Vector) Temp(dtype tensor.DType) devkit.View { return v.scratch.take(dtype, v.count, v.room) }

// Widened runs a formula in float32. Narrower elements are cast into a temporary, which is then both its y and its x,
// and from there into dst.
func (v Vector) Widened(dst, src devkit.View, formula func(y, x devkit.View)) {
	if src.DType() == tensor.Float32 {
		formula(dst, src)
		return
	}
	wide := v.Temp(tensor.Float32)
	v.Convert(wide, src)
	formula(wide, wide)
	v.Convert(dst, wide)
}

func (v Vector) barrier() {
	v.call.unsettled = true
	if !v.noBarrier {
		v.call.Barrier()
	}
}

// Unary is the step of any instruction with one source.
func (v Vector) Unary(op isa.Op, dst, src devkit.View) {
	devkit.Unary(op, dst, src, devkit.Count(v.count))
	v.barrier()
}

// Binary is the step of any instruction with two sources.
func (v Vector) Binary(op isa.Op, dst, a, b devkit.View) {
	devkit.Binary(op, dst, a, b, devkit.Count(v.count))
	v.barrier()
}

// WithScalar is the step of any instruction with a source and a scalar.
func (v Vector) WithScalar(op isa.Op, dst, src devkit.View, scalar devkit.Scalar) {
	devkit.WithScalar(op, dst, src, scalar, devkit.Count(v.count))
	v.barrier()
}

// Duplicate fills dst with a scalar.
func (v Vector) Duplicate(dst devkit.View, scalar devkit.Scalar) {
	devkit.Duplicate(dst, scalar, devkit.Count(v.count))
	v.barrier()
}

// Cast converts src to the type of dst.
func (v Vector) Cast(dst, src devkit.View, mode isa.RoundMode) {
	devkit.Cast(dst, src, mode, devkit.Count(v.count))
	v.barrier()
}

// Convert is Cast to the nearest value, in whichever mode the chip has for that.
func (v Vector) Convert(dst, src devkit.View) {
	mode := isa.CastNone
	if !isa.SupportsCast(v.call.Chip(), dst.DType(), src.DType(), mode) {
		mode = isa.CastRint
	}
	v.Cast(dst, src, mode)
}

// Compare sets a bit for each element. Unlike a kernel's own, it takes any count.
func (v Vector) Compare(bits, a devkit.View, mode isa.CmpMode, b devkit.View) {
	v.counting(func(e devkit.Extent) { devkit.Compare(bits, a, b, mode, e) })
}

// CompareScalar is Compare against a constant.
func (v Vector) CompareScalar(bits, a devkit.View, mode isa.CmpMode, b float64) {
	v.counting(func(e devkit.Extent) { devkit.CompareScalar(bits, a, devkit.Float(b), mode, e) })
}

// Select takes a where the bit is 1, and b where it is 0.
func (v Vector) Select(dst, bits, a, b devkit.View) {
	v.counting(func(e devkit.Extent) { devkit.SelectInLibrary(dst, bits, a, b, devkit.Scalar{}, e) })
}

// SelectScalar is Select with a constant for b.
func (v Vector) SelectScalar(dst, bits, a devkit.View, b float64) {
	v.counting(func(e devkit.Extent) { devkit.SelectInLibrary(dst, bits, a, devkit.View{}, devkit.Float(b), e) })
}

// counting is a step in counter mode, which the vendor's libraries enter once for all their steps.
func (v Vector) counting(issue func(devkit.Extent)) {
	v.call.KeepingMask(func() {
		v.call.Machine().Mask = machine.MaskRegister{Mask: isa.Mask{Count: v.count}, Counter: true}
		v.call.Machine().MaskAt = v.call.Here()
		issue(devkit.Repeats(&devkit.Repeat{KeepMask: true, Times: 1}))
	})
	v.barrier()
}
