package num

import "encoding/binary"

// Broadcast is Brcb: element 8r+j of src, of size 2 or 4 bytes, fills block j of repeat r of dst.
func Broadcast(size, repeats int, dst Operand, src []byte) {
	if size != 2 && size != 4 {
		panic("num: Broadcast takes elements of 2 or 4 bytes")
	}
	if dst.runsOn() {
		FillBlocks(size, dst.Mem, dst.BlkStride, src, size, repeats*blocksPerRepeat)
		return
	}
	for r := range repeats {
		FillBlocks(size, dst.Mem[r*dst.RepStride:], dst.BlkStride, src[r*blocksPerRepeat*size:], size, blocksPerRepeat)
	}
}

// FillBlocks fills count blocks, each with one element of src. The strides are in bytes, from start to start.
func FillBlocks(size int, dst []byte, dstStride int, src []byte, srcStride, count int) {
	if count <= 0 {
		return
	}
	dst, src = rowsOf(dst, dstStride, count, blockBytes), rowsOf(src, srcStride, count, size)
	if fillBlocksSIMD(size, dst, dstStride, src, srcStride, count) {
		return
	}
	for i := range count {
		word := Repeated(src[i*srcStride:][:size])
		for at := 0; at < blockBytes; at += 8 {
			binary.LittleEndian.PutUint64(dst[i*dstStride+at:], word)
		}
	}
}

// Repeated returns a word full of an element.
func Repeated(element []byte) uint64 {
	switch len(element) {
	case 1:
		return uint64(element[0]) * 0x01_01_01_01_01_01_01_01
	case 2:
		return uint64(binary.LittleEndian.Uint16(element)) * 0x0001_0001_0001_0001
	case 4:
		return uint64(binary.LittleEndian.Uint32(element)) * 0x00000001_00000001
	}
	return binary.LittleEndian.Uint64(element)
}

// rowsOf cuts b down to some rows, at least one, and panics unless it holds them.
func rowsOf(b []byte, stride, rows, bytes int) []byte {
	if stride < 0 {
		panic("num: negative stride")
	}
	return prefix(b, (rows-1)*stride+bytes)
}

// Transpose16 transposes count 16×16 fractals of 2-byte elements. It may work in place. The strides are in bytes.
func Transpose16(dst []byte, dstStride int, src []byte, srcStride, count int) {
	if count <= 0 {
		return
	}
	dst, src = rowsOf(dst, dstStride, count, fractalBytes), rowsOf(src, srcStride, count, fractalBytes)
	if transposeSIMD(dst, dstStride, src, srcStride, count) {
		return
	}
	for i := range count {
		transposePortable((*[fractalBytes]byte)(dst[i*dstStride:]), (*[fractalBytes]byte)(src[i*srcStride:]))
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
	dst, src = rowsOf(dst, dstStride, count, blockBytes), rowsOf(src, srcStride, count, blockBytes)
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
	dst, src = rowsOf(dst, dstStride, rows, bytes), rowsOf(src, srcStride, rows, bytes)
	if !copyRowsSIMD(dst, dstStride, src, srcStride, rows, bytes) {
		copyRowsPortable(dst, dstStride, src, srcStride, rows, bytes)
	}
}

// StreamRows is [CopyRows] for a dst that is too large for the host's caches, and so had better not pass through them.
func StreamRows(dst []byte, dstStride int, src []byte, srcStride, rows, bytes int) {
	if rows > 0 && !streamRowsSIMD(rowsOf(dst, dstStride, rows, bytes), dstStride, rowsOf(src, srcStride, rows, bytes), srcStride, rows, bytes) {
		CopyRows(dst, dstStride, src, srcStride, rows, bytes)
	}
}

func copyRowsPortable(dst []byte, dstStride int, src []byte, srcStride, rows, bytes int) {
	for i := range rows {
		copy(dst[i*dstStride:][:bytes], src[i*srcStride:])
	}
}
