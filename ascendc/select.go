package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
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
	compare(vector(isa.Compare, dst.v, src0.v, src1.v), mode, e)
}

// CompareScalar is Compare against a scalar.
func CompareScalar[T Element, S ScalarArg, E Extent](dst LocalTensor[uint8], src LocalTensor[T], scalar S, mode CmpMode, e E) {
	compare(withScalar(isa.CompareScalar, dst.v, src.v, scalarOf(scalar)), mode, e)
}

func compare[E Extent](k *Core, mode CmpMode, e E) {
	in := &k.in
	in.Cmp = mode
	n, isCount := any(e).(int)
	switch {
	case !isCount || n <= 0 || !k.ignoresMask():
		run(k, e)
	case k.core.Mask.Counter:
		k.runRepeat(&Repeat{KeepMask: true})
	default:
		k.compareWholeRepeats(n)
	}
}

func (k *Core) compareWholeRepeats(n int) {
	in := &k.in
	kept := n - n%in.Lanes()
	if kept == n {
		k.runCount(n)
		return
	}
	k.core.Report(diag.Finding{Kind: diag.CopyLength, Site: in.Site, Instruction: in.Op.String()}, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s is asked for %d elements and does %d: the chip rounds down to 256 B", in.Op, n, kept)
		f.Remedy = fmt.Sprintf("round the count up to a multiple of %d", in.Lanes())
	})
	k.runCount(kept)
}

// The modes of Select.
const (
	VSEL_CMPMASK_SPR        = isa.SelCmpMask      // every repeat uses the first bits
	VSEL_TENSOR_TENSOR_MODE = isa.SelTensorTensor // the bits run on; writes to the library's scratch
)

// Select sets dst to src0 where the bit of sel is 1, and to src1 where it is 0.
func Select[T Element, E Extent](dst LocalTensor[T], sel LocalTensor[uint8], src0, src1 LocalTensor[T], mode SelMode, e E) {
	k := dst.v.k
	k.loadSelection(mode, sel.v)
	vector(isa.Select, dst.v, src0.v, src1.v)
	k.in.Src2, k.in.Sel = sel.v.operand(), mode
	runSelect(k, e, isa.SelectEndsInBarrier)
}

// SelectScalar is Select in VSEL_TENSOR_SCALAR_MODE: the bits run on, and the second choice is a scalar. It writes to
// the library's scratch.
func SelectScalar[T Element, S ScalarArg, E Extent](dst LocalTensor[T], sel LocalTensor[uint8], src LocalTensor[T], scalar S, e E) {
	k := dst.v.k
	k.loadSelection(isa.SelTensorScalar, sel.v)
	withScalar(isa.Select, dst.v, src.v, scalarOf(scalar))
	k.in.Src2, k.in.Sel = sel.v.operand(), isa.SelTensorScalar
	runSelect(k, e, isa.SelectScalarEndsInBarrier)
}

func runSelect[E Extent](k *Core, e E, endsInBarrier isa.Feature) {
	run(k, e)
	if _, isCount := any(e).(int); isCount && isa.Has(k.Chip(), endsInBarrier) {
		k.core.PipeBarrier(isa.V, "Select", k.in.Site)
	}
}

// loadSelection is what the library does before a select: the compare register is loaded, by way of its scratch in the
// modes whose bits run on.
func (k *Core) loadSelection(mode SelMode, bits view) {
	c, at := k.Chip(), k.core.Here()
	if mode != isa.SelCmpMask && isa.Has(c, isa.SelectStreams) && c.UBScratchOffset+LibraryScratchBytes <= c.UBBytes {
		const words = 32
		runKeepingMask(withScalar(isa.Duplicate, k.libraryScratch("Select", tensor.Uint32), view{}, Int(0)), words)
		k.core.PipeBarrier(isa.V, "Select", at)
	}
	in := k.instr(isa.SetCmpMask)
	if mode == isa.SelCmpMask {
		bits.put(&in.Src2)
	}
	k.core.Exec(in)
	k.core.PipeBarrier(isa.V, "Select", at)
}
