package devkit

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

const blocksPerRepeat = isa.RepeatBytes / isa.BlockBytes

// Brcb fills one block of dst from each element of src, eight a repeat. It resets the mask.
func Brcb(dst, src View, repeatTimes int, dstStrides Strides) {
	k := dst.core
	in := Begin(isa.Brcb, dst, src, View{})
	if isa.Has(k.Chip(), isa.SoftwareBrcb) {
		k.machine.UseScratch("Brcb", in.Site)
		k.RestoreMask(in.Site)
	}
	k.turnOnEveryLane(in.Site)
	dstStrides.apply(&in.Dst, blocksPerRepeat)
	in.Repeat = repeatTimes
	k.Exec()
}

// Transpose transposes 16 x 16 contiguous elements of 16 bits.
func Transpose(dst, src View) {
	Begin(isa.Transpose, dst, src, View{})
	dst.core.Exec()
}

// TransDataTo5HDParams are the repeats of TransDataTo5HD.
type TransDataTo5HDParams struct {
	DstHighHalf, SrcHighHalf   bool
	RepeatTimes                int
	DstRepStride, SrcRepStride int
}

// TransDataTo5HD transposes the matrix whose rows are the blocks of srcList into the blocks of dstList.
func TransDataTo5HD(dstList, srcList [isa.FractalRows]View, p TransDataTo5HDParams) {
	k := dstList[0].core
	in := Begin(isa.TransDataTo5HD, dstList[0], srcList[0], View{})
	in.Trans = &isa.TransLists{DstHighHalf: p.DstHighHalf, SrcHighHalf: p.SrcHighHalf}
	for i := range dstList {
		if !dstList[i].IsSet() || !srcList[i].IsSet() {
			k.Fail(diag.Parameter, "", "TransDataTo5HD: entry %d of a list is not set", i)
		}
		dstList[i].put(&in.Trans.Dst[i])
		srcList[i].put(&in.Trans.Src[i])
	}
	if p.RepeatTimes == 0 {
		k.warnOfZero("TransDataTo5HD", "TransDataTo5HDParams.RepeatTimes", "does nothing", "Ascend C's default is 1")
	}
	in.Repeat = p.RepeatTimes
	in.Dst.RepStride = p.DstRepStride
	in.Src0.RepStride = p.SrcRepStride
	k.Exec()
}
