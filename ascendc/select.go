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
