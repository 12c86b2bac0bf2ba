package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The widths of the fields that bound a copy.
const (
	maxBursts      = 1<<12 - 1
	maxBurstGap    = 1<<16 - 1
	maxND2NZStride = 1<<16 - 1

	safeNzMatrixStride = 1 << 14
)

// copyND2NZ is one instruction into the L1 of chips that have it, and a library sequence everywhere else.
func copyND2NZ(dst, src view, p *Nd2NzParams) {
	k := dst.k
	known := dst.buffer != nil && src.buffer != nil && src.buffer.Space == isa.GM
	toUB := known && dst.buffer.Space == isa.UB
	throughUB := known && dst.buffer.Space == isa.L1 && !isa.Supports(k.Chip(), isa.DataCopyND2NZ, tensor.Float16)
	transfer(isa.DataCopyND2NZ, dst, src).in.Nd2Nz = *p
	if !toUB && p.NdNum > 1 && p.DstNzMatrixStride > safeNzMatrixStride {
		k.core.Report(diag.Finding{Kind: diag.Parameter, Severity: diag.Warning, Site: k.in.Site,
			Message: fmt.Sprintf("DstNzMatrixStride is %d, and into L1 the manual allows only %d", p.DstNzMatrixStride, safeNzMatrixStride),
			Remedy:  "load the matrices one by one"}, nil)
	}
	if !toUB && !throughUB {
		k.exec()
		return
	}
	if f := k.in.ValidateND2NZ(k.Chip()); f != nil {
		f.Site = k.in.Site
		k.core.Fail(*f)
	}
	k.core.CheckOwnWrites(&k.in)
	for i := 0; i < p.NdNum && p.NValue*p.DValue > 0; i++ {
		to, from := dst.at(i*p.DstNzMatrixStride), src.at(i*p.SrcNdMatrixStride)
		if toUB {
			nd2nzIntoUB(to, from, p)
		} else {
			nd2nzThroughUB(to, from, p, k.libraryScratch(isa.DataCopyND2NZ.String(), src.dtype))
		}
	}
}

// nd2nzIntoUB lets MTE2 scatter the blocks of each row. To the kernel's flags, all of it is work of MTE2.
func nd2nzIntoUB(dst, src view, p *Nd2NzParams) {
	k, size := dst.k, src.dtype.Size()
	strips, tailBytes := CeilDiv(p.DValue*size, isa.BlockBytes), p.DValue*size%isa.BlockBytes
	for row := range p.NValue {
		copyRows(dst.atBlock(row*p.DstNzNStride), src.at(row*p.SrcDValue), strips, 1,
			p.DstNzC0Stride*isa.BlockBytes, isa.BlockBytes)
	}
	if tailBytes > 0 {
		k.handOver(MTE2_V)
		zeroTails(dst.atBlock((strips-1)*p.DstNzC0Stride), p.NValue, p.DstNzNStride, tailBytes)
		k.handOver(V_MTE2)
	}
}

// nd2nzThroughUB goes tile by tile: MTE2 loads rows into one half of the staging buffer, V reorders them into the
// other, and MTE3 takes that to L1 while the next tile is loaded. To the kernel's flags, it is work of MTE3.
func nd2nzThroughUB(dst, src view, p *Nd2NzParams, staging view) {
	k, size, half := dst.k, src.dtype.Size(), staging.buffer.Bytes/2/isa.BlockBytes
	rowMajor, reordered := staging, staging.atBlock(half)
	strips, tailBytes := CeilDiv(p.DValue*size, isa.BlockBytes), p.DValue*size%isa.BlockBytes
	width := min(strips, half/isa.FractalRows, 32)
	pitch := (min(half/width, isa.MaxRepeat) - 1) | 1 // odd, so that the blocks of a row go to different banks

	for row := 0; row < p.NValue; row += pitch {
		for strip := 0; strip < strips; strip += width {
			rows, blocks := min(pitch, p.NValue-row), min(width, strips-strip)
			k.handOver(V_MTE2)
			copyRows(rowMajor, src.at(row*p.SrcDValue).atBlock(strip), rows, blocks, blocks*isa.BlockBytes, p.SrcDValue*size)
			k.handOver(MTE2_V)
			if tailBytes > 0 && strip+blocks == strips {
				zeroTails(rowMajor.atBlock(blocks-1), rows, blocks, tailBytes)
			}
			k.handOver(MTE3_V)
			moveBlocks(reordered, rowMajor, rows, blocks, Stride(pitch, 1), Stride(1, blocks))
			k.handOver(V_MTE3)
			to := dst.atBlock(strip*p.DstNzC0Stride + row*p.DstNzNStride)
			if p.DstNzNStride == 1 {
				copyRows(to, reordered, blocks, rows, p.DstNzC0Stride*isa.BlockBytes, pitch*isa.BlockBytes)
				continue
			}
			for i := range blocks {
				copyRows(to.atBlock(i*p.DstNzC0Stride), reordered.atBlock(i*pitch), rows, 1,
					p.DstNzNStride*isa.BlockBytes, isa.BlockBytes)
			}
		}
	}
}

func (v view) atBlock(blocks int) view { return v.at(blocks * isa.BlockBytes / v.dtype.Size()) }

// handOver is a library's own set and wait, which takes none of the kernel's ids.
func (k *Core) handOver(event HardEvent) {
	f := event.flag()
	k.core.Handshake(f.Src, f.Dst, "NZ conversion", k.core.Here())
}

// copyRows copies rows of whole blocks, whose pitches are in bytes: in bursts, or singly if no gap can say the pitch.
func copyRows(dst, src view, rows, blocks, dstPitch, srcPitch int) {
	p := DataCopyParams{BlockLen: blocks, SrcGap: srcPitch/isa.BlockBytes - blocks, DstGap: dstPitch/isa.BlockBytes - blocks}
	most := maxBursts
	if (dstPitch|srcPitch)%isa.BlockBytes != 0 || min(p.SrcGap, p.DstGap) < 0 || max(p.SrcGap, p.DstGap) > maxBurstGap {
		most, p.SrcGap, p.DstGap = 1, 0, 0
	}
	for row, size := 0, src.dtype.Size(); row < rows; row += most {
		p.BlockCount = min(most, rows-row)
		copyBursts(isa.DataCopy, dst.at(row*dstPitch/size), src.at(row*srcPitch/size), p).exec()
	}
}

// moveBlocks copies rows of blocks within UB, a row in each repeat. Or is the one move that every chip has, takes
// strides and changes no bit.
func moveBlocks(dst, src view, rows, blocks int, to, from Strides) {
	const perRepeat, lanesPerBlock = isa.RepeatBytes / isa.BlockBytes, isa.BlockBytes / 2
	for block := 0; block < blocks; block += perRepeat {
		source := src.atBlock(block * from.blk).as(tensor.Int16)
		runKeepingMask(vector(isa.Or, dst.atBlock(block*to.blk).as(tensor.Int16), source, source),
			Repeat{Mask: min(perRepeat, blocks-block) * lanesPerBlock, Times: rows, Dst: to, Src0: from, Src1: from})
	}
}

// zeroTails clears all but the first bytes of one block in each row. Rows are pitch blocks apart.
func zeroTails(first view, rows, pitch, keepBytes int) {
	k, most := first.k, isa.MaxRepeat
	r := Repeat{MaskBits: [2]uint64{0xffff << CeilDiv(keepBytes, 2) & 0xffff}, Dst: Stride(1, pitch)}
	if pitch > isa.MaxRepeat {
		most, r.Dst = 1, Strides{}
	}
	for row := 0; row < rows && r.MaskBits[0] != 0; row += most {
		r.Times = min(most, rows-row)
		runKeepingMask(withScalar(isa.Duplicate, first.atBlock(row*pitch).as(tensor.Int16), view{}, Int(0)), r)
	}
	if keepBytes%2 != 0 { // a lane has at least 16 bits
		k.handOver(V_S)
		for row := range rows {
			first.atBlock(row * pitch).at(keepBytes).set(Int(0))
		}
		k.handOver(S_V)
	}
	k.PipeBarrier(PIPE_V)
}
