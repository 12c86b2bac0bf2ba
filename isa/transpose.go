package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// transposeForm exchanges the rows and columns of 16 blocks.
type transposeForm struct{}

// The instructions of [FormTranspose].
const (
	Transpose = Op(FormTranspose)*opsPerForm + iota
	TransDataTo5HD
)

func (transposeForm) rows() []row {
	return []row{
		{op: Transpose, name: "Transpose", effect: "transposes 16 x 16 elements", sources: 1, cost: fullRate},
		{op: TransDataTo5HD, name: "TransDataTo5HD", effect: "transposes 16 listed blocks", sources: 1, cost: fullRate},
	}
}

// TransLists are the block addresses of TransDataTo5HD. Dst.RepStride and Src0.RepStride advance them.
type TransLists struct {
	Dst, Src                 [FractalRows]Operand
	DstHighHalf, SrcHighHalf bool
}

// TransRepeats gives the repeats of TransDataTo5HD as a range of multiples of the strides. The hardware adds the
// stride once when there is a single repeat.
func (in *Instr) TransRepeats() (first, count int) {
	if in.Repeat == 1 {
		return 1, 1
	}
	return 0, in.Repeat
}

func (transposeForm) validate(v validator) *diag.Finding {
	if !v.vectorOperands(8) {
		return v.finding
	}
	for i := 0; v.in.Trans != nil && i < FractalRows; i++ {
		v.placed("destination", &v.in.Trans.Dst[i], UB, BlockBytes)
		v.placed("source", &v.in.Trans.Src[i], UB, BlockBytes)
	}
	v.strides(16, 16)
	v.inUB(BlockBytes)
	return v.finding
}

func (transposeForm) footprint(f footprint) []Access {
	in := f.in
	if in.Trans == nil {
		f.add(&in.Src0, Read, 0, FractalBytes, 1, 0)
		f.add(&in.Dst, Write, 0, FractalBytes, 1, 0)
		return f.list
	}
	f.listed(&in.Trans.Src, Read, in.Src0.RepStride, in.Trans.SrcHighHalf)
	f.listed(&in.Trans.Dst, Write, in.Dst.RepStride, in.Trans.DstHighHalf)
	return f.list
}

// listed adds one side of TransDataTo5HD. Of 8-bit elements, it takes one half of each block.
func (f *footprint) listed(list *[FractalRows]Operand, mode AccessMode, repStride int, highHalf bool) {
	first, count := f.in.TransRepeats()
	offset, bytes := first*repStride*BlockBytes, BlockBytes
	if f.in.Dst.Type.Size() == 1 {
		bytes /= 2
		if highHalf {
			offset += bytes
		}
	}
	for i := range list {
		f.add(&list[i], mode, offset, bytes, count, repStride*BlockBytes)
	}
}

func (transposeForm) repeats(in *Instr) int { return max(1, in.Repeat) * FractalBytes / RepeatBytes }

func (transposeForm) sizes(in *Instr) string { return fmt.Sprintf("repeat=%d", in.Repeat) }
