// Package nz turns row-major matrices into the cube's zN layout: strips that are one block wide.
//
// That is one instruction into the L1 of chips that have it. Everywhere else it is a sequence of plain copies and
// vector moves, whose steps Matmul also uses to take a result the other way.
package nz

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// MaxRowLength is the most elements that one ND2NZ copy can have from a row of its source to the next.
const MaxRowLength = 1<<16 - 1

// safeMatrixStride is the most that the manual allows for DstNzMatrixStride into L1.
const safeMatrixStride = 1 << 14

// Copy is DataCopy with Nd2NzParams.
func Copy(dst, src devkit.View, p *isa.Nd2NzParams) {
	k := dst.Core()
	in := devkit.Begin(isa.DataCopyND2NZ, dst, src, devkit.View{})
	in.Nd2Nz = *p

	fromGM := src.IsSet() && src.Buffer().Space == isa.GM
	toUB := fromGM && dst.Buffer().Space == isa.UB
	toL1 := fromGM && dst.Buffer().Space == isa.L1
	throughUB := toL1 && !isa.Supports(k.Chip(), isa.DataCopyND2NZ, tensor.Float16)
	if !toUB && p.NdNum > 1 && p.DstNzMatrixStride > safeMatrixStride {
		k.Machine().Report(diag.Finding{
			Kind:     diag.Parameter,
			Severity: diag.Warning,
			Site:     in.Site,
			Message: fmt.Sprintf("DstNzMatrixStride is %d, and into L1 the manual allows only %d",
				p.DstNzMatrixStride, safeMatrixStride),
			Remedy: "load the matrices one by one",
		}, nil)
	}
	if !toUB && !throughUB {
		k.Exec()
		return
	}

	// The sequence is held to the rules of the instruction that it stands for.
	finding := in.ValidateND2NZ(k.Chip())
	if finding != nil {
		finding.Site = in.Site
		k.Machine().Fail(*finding)
	}
	k.Machine().CheckOwnWrites(in)
	if p.NValue*p.DValue <= 0 {
		return
	}
	for i := range p.NdNum {
		to, from := dst.At(i*p.DstNzMatrixStride), src.At(i*p.SrcNdMatrixStride)
		if toUB {
			copyIntoUB(to, from, p)
		} else {
			CopyThroughUB(to, from, p, k.LibraryScratch(isa.DataCopyND2NZ.String(), src.DType()))
		}
	}
}

// copyIntoUB lets MTE2 scatter the blocks of each row. To the kernel's flags, all of it is work of MTE2.
func copyIntoUB(dst, src devkit.View, p *isa.Nd2NzParams) {
	k, size := dst.Core(), src.DType().Size()
	strips := devkit.CeilDiv(p.DValue*size, isa.BlockBytes)
	tailBytes := p.DValue * size % isa.BlockBytes
	for row := range p.NValue {
		CopyRows(dst.AtBlock(row*p.DstNzNStride), src.At(row*p.SrcDValue), strips, 1,
			p.DstNzC0Stride*isa.BlockBytes, isa.BlockBytes)
	}
	if tailBytes > 0 {
		HandOver(k, isa.MTE2, isa.V)
		zeroTails(dst.AtBlock((strips-1)*p.DstNzC0Stride), p.NValue, p.DstNzNStride, tailBytes)
		HandOver(k, isa.V, isa.MTE2)
	}
}

// CopyThroughUB takes one matrix to L1, tile by tile: MTE2 loads rows into one half of the staging buffer, V reorders
// them into the other, and MTE3 takes that to L1 while the next tile is loaded. To the kernel's flags, it is
// work of MTE3.
func CopyThroughUB(dst, src devkit.View, p *isa.Nd2NzParams, staging devkit.View) {
	k, size := dst.Core(), src.DType().Size()
	half := staging.Buffer().Bytes / 2 / isa.BlockBytes
	rowMajor, reordered := staging, staging.AtBlock(half)
	strips := devkit.CeilDiv(p.DValue*size, isa.BlockBytes)
	tailBytes := p.DValue * size % isa.BlockBytes
	width := min(strips, half/isa.FractalRows, 32)
	pitch := (min(half/width, isa.MaxRepeat) - 1) | 1 // odd, so that the blocks of a row go to different banks

	for row := 0; row < p.NValue; row += pitch {
		for strip := 0; strip < strips; strip += width {
			rows, blocks := min(pitch, p.NValue-row), min(width, strips-strip)
			HandOver(k, isa.V, isa.MTE2)
			from := src.At(row * p.SrcDValue).AtBlock(strip)
			CopyRows(rowMajor, from, rows, blocks, blocks*isa.BlockBytes, p.SrcDValue*size)
			HandOver(k, isa.MTE2, isa.V)
			if tailBytes > 0 && strip+blocks == strips {
				zeroTails(rowMajor.AtBlock(blocks-1), rows, blocks, tailBytes)
			}
			HandOver(k, isa.MTE3, isa.V)
			MoveBlocks(reordered, rowMajor, rows, blocks, Steps{Block: pitch, Row: 1}, Steps{Block: 1, Row: blocks})
			HandOver(k, isa.V, isa.MTE3)
			to := dst.AtBlock(strip*p.DstNzC0Stride + row*p.DstNzNStride)
			if p.DstNzNStride == 1 {
				CopyRows(to, reordered, blocks, rows, p.DstNzC0Stride*isa.BlockBytes, pitch*isa.BlockBytes)
				continue
			}
			for i := range blocks {
				CopyRows(to.AtBlock(i*p.DstNzC0Stride), reordered.AtBlock(i*pitch), rows, 1,
					p.DstNzNStride*isa.BlockBytes, isa.BlockBytes)
			}
		}
	}
}
