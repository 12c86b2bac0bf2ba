package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// The relations of Compare. Each is false if either side is NaN, NE too.
const (
	LT = isa.LT
	GT = isa.GT
	LE = isa.LE
	GE = isa.GE
	EQ = isa.EQ
	NE = isa.NE
)

// Compare writes one bit per lane, from bit 0 of dst's first byte on. Except on 310B, a count must be a multiple of
// 256 B, and the call neither heeds nor sets a mask; in counter mode, it does the count that the core has.
func Compare[T Element, E Extent](dst LocalTensor[uint8], src0, src1 LocalTensor[T], mode CmpMode, e E) {
	devkit.Compare(dst.view, src0.view, src1.view, mode, extentOf(&e))
}

// CompareScalar is Compare against a scalar.
func CompareScalar[T Element, S ScalarArg, E Extent](dst LocalTensor[uint8], src LocalTensor[T], scalar S, mode CmpMode, e E) {
	devkit.CompareScalar(dst.view, src.view, scalarOf(scalar), mode, extentOf(&e))
}

// The modes of Select.
const (
	VSEL_CMPMASK_SPR        = isa.SelCmpMask      // every repeat uses the first bits
	VSEL_TENSOR_TENSOR_MODE = isa.SelTensorTensor // the bits run on; writes to the library's scratch
)

// Select sets dst to src0 where the bit of sel is 1, and to src1 where it is 0.
func Select[T Element, E Extent](dst LocalTensor[T], sel LocalTensor[uint8], src0, src1 LocalTensor[T], mode SelMode, e E) {
	devkit.Select(dst.view, sel.view, src0.view, src1.view, mode, extentOf(&e))
}

// SelectScalar is Select in VSEL_TENSOR_SCALAR_MODE: the bits run on, and the second choice is a scalar. It writes to
// the library's scratch.
func SelectScalar[T Element, S ScalarArg, E Extent](dst LocalTensor[T], sel LocalTensor[uint8], src LocalTensor[T], scalar S, e E) {
	devkit.SelectScalar(dst.view, sel.view, src.view, scalarOf(scalar), extentOf(&e))
}

// CompareToRegister is Ascend C's Compare without a destination: one repeat, whatever r.Times, under the mask, into the
// compare register. Every [Select] and [SelectScalar] overwrites that.
func CompareToRegister[T Element](src0, src1 LocalTensor[T], mode CmpMode, r Repeat) {
	devkit.CompareToRegister(src0.view, src1.view, mode, repeatOf(r))
}

// SetCmpMask loads the compare register from 16 B, which may start on any multiple of 16 B.
func SetCmpMask[T Element](src LocalTensor[T]) { devkit.SetCmpMask(src.view) }

// GetCmpMask stores the 16 B of the compare register.
func GetCmpMask[T Element](dst LocalTensor[T]) { devkit.GetCmpMask(dst.view) }

// SelectByRegister is [Select] under the core's mask, whatever r's. The compare register holds the bits or, in
// VSEL_TENSOR_TENSOR_MODE, their address in UB as a uint32.
func SelectByRegister[T Element](dst, src0, src1 LocalTensor[T], mode SelMode, r Repeat) {
	devkit.SelectByRegister(dst.view, src0.view, src1.view, mode, repeatOf(r))
}

// SelectScalarByRegister is [SelectScalar] under the core's mask, whatever r's. The compare register holds the scalar.
func SelectScalarByRegister[T Element](dst LocalTensor[T], sel LocalTensor[uint8], src LocalTensor[T], r Repeat) {
	devkit.SelectScalarByRegister(dst.view, sel.view, src.view, repeatOf(r))
}
