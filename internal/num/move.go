package num

import "encoding/binary"

// Broadcast is Brcb: element 8r+j of src, of size 2 or 4 bytes, fills block j of repeat r of dst.
func Broadcast(size, repeats int, dst Operand, src []byte) {
	if repeats <= 0 {
		return
	}
	if size != 2 && size != 4 {
		panic("num: Broadcast takes elements of 2 or 4 bytes")
	}
	dst.mustHold(repeats, blocksPerRepeat)
	src = prefix(src, repeats*blocksPerRepeat*size)
	if !broadcastSIMD(size, repeats, &dst, src) {
		broadcastPortable(size, repeats, &dst, src)
	}
}

func broadcastPortable(size, repeats int, dst *Operand, src []byte) {
	for i := range repeats * blocksPerRepeat {
		var word uint64
		if size == 2 {
			word = uint64(binary.LittleEndian.Uint16(src[2*i:])) * 0x0001_0001_0001_0001
		} else {
			word = uint64(binary.LittleEndian.Uint32(src[4*i:])) * 0x00000001_00000001
		}
		block := dst.block(i/blocksPerRepeat, i%blocksPerRepeat)
		for at := 0; at < blockBytes; at += 8 {
			binary.LittleEndian.PutUint64(block[at:], word)
		}
	}
}

// Transpose16 transposes one 16×16 fractal of 2-byte elements. It may work in place.
func Transpose16(dst, src []byte) {
	to, from := (*[fractalBytes]byte)(dst), (*[fractalBytes]byte)(src)
	if !transposeSIMD(to, from) {
		transposePortable(to, from)
	}
}

func transposePortable(dst, src *[fractalBytes]byte) {
	from := *src
	for i := range fractalRows {
		for j := range fractalRows {
			binary.LittleEndian.PutUint16(dst[j*blockBytes+2*i:], binary.LittleEndian.Uint16(from[i*blockBytes+2*j:]))
		}
	}
}

// ScatterBlocks copies count 32-byte blocks in ascending order. The strides are in bytes, from start to start.
func ScatterBlocks(dst []byte, dstStride int, src []byte, srcStride, count int) {
	if count <= 0 {
		return
	}
	(&Operand{Mem: dst, BlkStride: dstStride}).mustHold(1, count)
	(&Operand{Mem: src, BlkStride: srcStride}).mustHold(1, count)
	if !scatterSIMD(dst, dstStride, src, srcStride, count) {
		scatterPortable(dst, dstStride, src, srcStride, count)
	}
}

func scatterPortable(dst []byte, dstStride int, src []byte, srcStride, count int) {
	for i := range count {
		*(*[blockBytes]byte)(dst[i*dstStride:]) = [blockBytes]byte(src[i*srcStride:])
	}
}

// ToStrips cuts rows into blocks, and puts the blocks of each column one after the other, as a strip of NZ.
// dst and src are apart. The strides are in bytes, from start to start.
func ToStrips(dst []byte, stripStride int, src []byte, rowStride, rows, blocks int) {
	if rows <= 0 || blocks <= 0 {
		return
	}
	(&Operand{dst, stripStride, blockBytes}).mustHold(rows, blocks)
	(&Operand{src, blockBytes, rowStride}).mustHold(rows, blocks)
	for row := toStripsSIMD(dst, stripStride, src, rowStride, rows, blocks); row < rows; row++ {
		scatterPortable(dst[row*blockBytes:], stripStride, src[row*rowStride:], blockBytes, blocks)
	}
}

// CopyRows copies rows of any length in ascending order, and is made for those that the host's caches do not hold.
// dst and src are apart. The strides are in bytes, from start to start.
func CopyRows(dst []byte, dstStride int, src []byte, srcStride, rows, bytes int) {
	if rows <= 0 {
		return
	}
	if dstStride < 0 || srcStride < 0 {
		panic("num: negative stride")
	}
	dst, src = prefix(dst, (rows-1)*dstStride+bytes), prefix(src, (rows-1)*srcStride+bytes)
	if !copyRowsSIMD(dst, dstStride, src, srcStride, rows, bytes) {
		copyRowsPortable(dst, dstStride, src, srcStride, rows, bytes)
	}
}

func copyRowsPortable(dst []byte, dstStride int, src []byte, srcStride, rows, bytes int) {
	for i := range rows {
		copy(dst[i*dstStride:][:bytes], src[i*srcStride:])
	}
}
