package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Compare writes one bit per lane.
func Compare(dst, src0, src1 View, mode isa.CmpMode, e Extent) {
	in := Begin(isa.Compare, dst, src0, src1)
	in.Cmp = mode
	dst.core.runCompare(e)
}

// CompareScalar is Compare against a scalar.
func CompareScalar(dst, src View, scalar Scalar, mode isa.CmpMode, e Extent) {
	in := beginWithScalar(isa.CompareScalar, dst, src, scalar)
	in.Cmp = mode
	dst.core.runCompare(e)
}

func (k *Core) runCompare(e Extent) {
	switch {
	case e.repeat != nil || e.count <= 0 || !k.ignoresMask():
		k.run(e)
	case k.InCounterMode(): // the call sets no count, so the register's holds
		k.run(Repeats(&Repeat{KeepMask: true}))
	default:
		k.compareWholeRepeats(e.count)
	}
}

func (k *Core) compareWholeRepeats(count int) {
	in := &k.instr
	kept := count - count%in.Lanes()
	if kept != count {
		finding := diag.Finding{Kind: diag.CopyLength, Site: in.Site, Instruction: in.Op.String()}
		k.machine.Report(finding, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s is asked for %d elements and does %d: the chip rounds down to 256 B",
				in.Op, count, kept)
			f.Remedy = fmt.Sprintf("round the count up to a multiple of %d", in.Lanes())
		})
	}
	k.runCount(kept)
}

// Select sets dst to src0 where the bit is 1, and to src1 where it is 0.
func Select(dst, bits, src0, src1 View, mode isa.SelMode, e Extent) {
	k := dst.core
	k.loadSelection(mode, bits, Int(int64(bits.addr)))
	in := Begin(isa.Select, dst, src0, src1)
	bits.put(&in.Src2)
	in.Sel = mode
	k.runSelect(e, isa.SelectEndsInBarrier)
}

// SelectScalar is Select in VSEL_TENSOR_SCALAR_MODE.
func SelectScalar(dst, bits, src View, scalar Scalar, e Extent) {
	k := dst.core
	k.loadSelection(isa.SelTensorScalar, bits, element{scalar, src.dtype}.as(k, tensor.Uint32))
	in := beginWithScalar(isa.Select, dst, src, scalar)
	bits.put(&in.Src2)
	in.Sel = isa.SelTensorScalar
	k.runSelect(e, isa.SelectScalarEndsInBarrier)
}

// SelectInLibrary selects between two tensors or, if src1 is the zero View, a tensor and the scalar. It leaves
// [Core.LibraryScratch] alone, where the temporaries of a library may lie.
func SelectInLibrary(dst, bits, src0, src1 View, scalar Scalar, e Extent) {
	k := dst.core
	k.begin(isa.SetCmpMask)
	k.Exec()
	k.VectorBarrier("Select")
	in := Begin(isa.Select, dst, src0, src1)
	bits.put(&in.Src2)
	in.Sel = isa.SelTensorTensor
	if !src1.IsSet() {
		in.Sel = isa.SelTensorScalar
		k.setScalar(scalar, src0.dtype)
	}
	k.run(e)
}

func (k *Core) runSelect(e Extent, endsInBarrier isa.Feature) {
	k.run(e)
	if e.repeat == nil && isa.Has(k.Chip(), endsInBarrier) {
		k.machine.PipeBarrier(isa.V, "Select", k.instr.Site)
	}
}

// loadSelection is what the library does before a select: it loads the compare register. In the modes whose bits run on,
// that gets a word by way of the library's scratch, which is the scalar or the address of the bits.
func (k *Core) loadSelection(mode isa.SelMode, bits View, word Scalar) {
	c := k.Chip()
	at := k.Here()
	if mode != isa.SelCmpMask {
		bits = View{}
	}
	hasScratch := c.UBScratchOffset+LibraryScratchBytes <= c.UBBytes
	if mode != isa.SelCmpMask && isa.Has(c, isa.SelectStreams) && hasScratch {
		const words = 32
		bits = k.LibraryScratch("Select", tensor.Uint32)
		k.KeepingMask(func() { Duplicate(bits, word, Count(words)) })
		k.machine.PipeBarrier(isa.V, "Select", at)
	}
	k.loadCmpMask(bits)
	k.machine.PipeBarrier(isa.V, "Select", at)
}
