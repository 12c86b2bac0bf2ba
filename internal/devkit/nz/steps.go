package nz

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The widths of the fields that bound a copy.
const (
	maxBursts   = 1<<12 - 1
	maxBurstGap = 1<<16 - 1
)

// HandOver orders two pipes within a conversion, with none of the kernel's event ids.
func HandOver(k *devkit.Core, from, to isa.Pipe) { k.Handshake(from, to, "NZ conversion") }

// CopyRows copies rows of whole blocks, whose pitches are in bytes: in bursts, or singly if no gap can say the pitch.
func CopyRows(dst, src devkit.View, rows, blocks, dstPitch, srcPitch int) {
	p := devkit.DataCopyParams{
		BlockLen: blocks,
		SrcGap:   srcPitch/isa.BlockBytes - blocks,
		DstGap:   dstPitch/isa.BlockBytes - blocks,
	}
	rowsPerCopy := maxBursts
	aligned := dstPitch%isa.BlockBytes == 0 && srcPitch%isa.BlockBytes == 0
	if !aligned || min(p.SrcGap, p.DstGap) < 0 || max(p.SrcGap, p.DstGap) > maxBurstGap {
		rowsPerCopy = 1
		p.SrcGap, p.DstGap = 0, 0
	}
	size := src.DType().Size()
	for row := 0; row < rows; row += rowsPerCopy {
		p.BlockCount = min(rowsPerCopy, rows-row)
		devkit.DataCopy(dst.At(row*dstPitch/size), src.At(row*srcPitch/size), p)
	}
}

// MoveBlocks copies rows of blocks within UB, a row in each repeat. Or is the one move that every chip has, takes
// strides and changes no bit.
func MoveBlocks(dst, src devkit.View, rows, blocks int, to, from Steps) {
	const blocksPerRepeat, lanesPerBlock = isa.RepeatBytes / isa.BlockBytes, isa.BlockBytes / 2
	r := devkit.Repeat{Times: rows, Dst: to.strides(), Src0: from.strides(), Src1: from.strides()}
	for block := 0; block < blocks; block += blocksPerRepeat {
		source := src.AtBlock(block * from.Block).As(tensor.Int16)
		target := dst.AtBlock(block * to.Block).As(tensor.Int16)
		r.Mask = min(blocksPerRepeat, blocks-block) * lanesPerBlock
		dst.Core().KeepingMask(func() { devkit.Binary(isa.Or, target, source, source, devkit.Repeats(&r)) })
	}
}

// Steps are the distances, in blocks, from one block of a row to the next and from one row to the next.
type Steps struct{ Block, Row int }

func (s Steps) strides() devkit.Strides { return devkit.Stride(s.Block, s.Row) }

// zeroTails clears all but the first bytes of one block in each row. Rows are pitch blocks apart.
func zeroTails(first devkit.View, rows, pitch, keepBytes int) {
	const wholeBlock = 0xffff // its 16 lanes
	k := first.Core()
	keptLanes := devkit.CeilDiv(keepBytes, 2)
	r := devkit.Repeat{MaskBits: [2]uint64{wholeBlock << keptLanes & wholeBlock}, Dst: devkit.Stride(1, pitch)}
	rowsPerCall := isa.MaxRepeat
	if pitch > isa.MaxRepeat { // too far for a repeat stride
		rowsPerCall = 1
		r.Dst = devkit.Strides{}
	}
	for row := 0; row < rows && r.MaskBits[0] != 0; row += rowsPerCall {
		r.Times = min(rowsPerCall, rows-row)
		block := first.AtBlock(row * pitch).As(tensor.Int16)
		k.KeepingMask(func() { devkit.Duplicate(block, devkit.Int(0), devkit.Repeats(&r)) })
	}
	if keepBytes%2 != 0 { // a lane has at least 16 bits
		HandOver(k, isa.V, isa.S)
		for row := range rows {
			first.AtBlock(row * pitch).At(keepBytes).SetValue(devkit.Int(0))
		}
		HandOver(k, isa.S, isa.V)
	}
	k.PipeBarrier(isa.V)
}
