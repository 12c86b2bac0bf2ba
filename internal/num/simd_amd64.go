//go:build !purego

package num

import (
	"bytes"
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The fast paths, for operands whose bounds have been checked. Each reports whether it did the work.

// Package cpu has no flag for F16C, which is older than the other two: every processor with them has it.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// multipliesPairs says that the host has the registers for two strips of a product at once.
var multipliesPairs = accelerated && cpu.X86.HasAVX512F

var maskWindow = append(bytes.Repeat([]byte{0xff}, repeatBytes), make([]byte, repeatBytes)...)

// firstBytes returns a mask as long as a repeat, of which the first n bytes are set.
func firstBytes(n int) *byte { return &maskWindow[repeatBytes-n] }

func applySIMD(op Op, t Type, w Walk, dst, a, b *Operand) (finite, done bool) {
	if !accelerated || op > Move {
		return false, false
	}
	if finite = applyAVX2(op, t, w, dst, a, b); !finite {
		applyAVX2(oneNaN, t, w, dst, dst, dst)
	}
	return finite, true
}

// oneNaN makes NaNs canonical. As a second pass, it costs nothing while results are finite.
const oneNaN = Move + 1

func applyAVX2(op Op, t Type, w Walk, dst, a, b *Operand) (finite bool) {
	blocks := w.blocks(t)
	d, x, y := &dst.Mem[0], &a.Mem[0], unsafe.SliceData(b.Mem)
	lastMask := firstBytes(w.Lanes*t.Size() - (blocks-1)*blockBytes)
	dense := op == Exp && dst.BlkStride == blockBytes && a.BlkStride == blockBytes && independentBlocks(dst, a, w.Repeats, blocks)
	if t.Size() == 2 {
		return applyF16(int(op), d, x, y, dst.BlkStride, a.BlkStride, b.BlkStride,
			dst.RepStride, a.RepStride, b.RepStride, w.Repeats, blocks, lastMask, dense)
	}
	return applyF32(int(op), d, x, y, dst.BlkStride, a.BlkStride, b.BlkStride,
		dst.RepStride, a.RepStride, b.RepStride, w.Repeats, blocks, lastMask, dense)
}

// independentBlocks reports whether it is certain that no adjacent block reads what an earlier one of its repeat wrote.
func independentBlocks(dst, src *Operand, repeats, blocks int) bool {
	ahead := addressOf(dst.Mem) - addressOf(src.Mem)
	if ahead == 0 {
		return dst.RepStride == src.RepStride || repeats == 1
	}
	return ahead >= src.extent(repeats, blocks) || -ahead >= dst.extent(repeats, blocks)
}

func reduceSIMD(op Op, t Type, w Walk, bits []byte, group int, dst []byte, dstRepStride int, src *Operand) (finite, done bool) {
	whole := group*t.Size() == repeatBytes
	// The routines for blocks touch the places of all eight results.
	if !accelerated || !whole && len(dst) < (w.Repeats-1)*dstRepStride+t.Bytes(blocksPerRepeat) {
		return false, false
	}
	if bits == nil {
		return reduceAVX2(op, t, w, whole, &dst[0], dstRepStride, src, firstBytes(t.Bytes(w.Lanes)), firstBytes(4*w.blocks(t))), true
	}
	var on [repeatBytes]byte
	var written [blocksPerRepeat]uint32
	Blend(t.Size(), on[:], maskWindow, on[:], bits, w.Lanes)
	for j, block := range lanesOf[[blockBytes / 8]uint64](on[:], blocksPerRepeat) {
		if block[0]|block[1]|block[2]|block[3] != 0 {
			written[j] = math.MaxUint32
		}
	}
	return reduceAVX2(op, t, w, whole, &dst[0], dstRepStride, src, &on[0], (*byte)(unsafe.Pointer(&written))), true
}

func reduceAVX2(op Op, t Type, w Walk, whole bool, to *byte, toStride int, src *Operand, on, written *byte) (finite bool) {
	var sign uint32
	if op == Max {
		sign = 1 << 31
	}
	from := &src.Mem[0]
	switch blk, rep := src.BlkStride, src.RepStride; {
	case t == F32 && op == Add && whole:
		return sumRepeatsF32(to, from, on, toStride, blk, rep, w.Repeats)
	case t == F32 && op == Add:
		return sumBlocksF32(to, from, on, toStride, blk, rep, w.Repeats, written)
	case t == F32 && whole:
		return minRepeatsF32(to, from, on, toStride, blk, rep, w.Repeats, sign)
	case t == F32:
		return minBlocksF32(to, from, on, toStride, blk, rep, w.Repeats, written, sign)
	case op == Add && whole:
		return sumRepeatsF16(to, from, on, toStride, blk, rep, w.Repeats)
	case op == Add:
		return sumBlocksF16(to, from, on, toStride, blk, rep, w.Repeats, written)
	case whole:
		return minRepeatsF16(to, from, on, toStride, blk, rep, w.Repeats, sign)
	default:
		return minBlocksF16(to, from, on, toStride, blk, rep, w.Repeats, written, sign)
	}
}

func castSIMD(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite, done bool) {
	widens := to == F32 && (from == F16 || from == BF16)
	narrows := from == F32 && (to == F16 || to == BF16) && (mode == Rint || mode == Away)
	if !accelerated || !widens && !narrows {
		return false, false
	}
	finite = n < castGroup || castGroups(dst, to, src, from, n/castGroup, mode)
	if whole := n - n%castGroup; whole < n { // the rest is padded with zeros to one more group
		var in, out [4 * castGroup]byte
		copy(in[:], src[whole*from.Size():])
		finite = castGroups(out[:], to, in[:], from, 1, mode) && finite
		copy(dst[whole*to.Size():], out[:])
	}
	return finite, true
}

const castGroup = 16 // elements

func castGroups(dst []byte, to Type, src []byte, from Type, groups int, mode Round) (finite bool) {
	finite = castAVX2(&dst[0], to, &src[0], from, groups, mode)
	if !finite && to != BF16 { // rounding to BF16 has made NaNs canonical already
		out := &Operand{Mem: dst, BlkStride: blockBytes}
		applyAVX2(oneNaN, to, Walk{1, groups * castGroup}, out, out, out)
	}
	return finite
}

func castAVX2(dst *byte, to Type, src *byte, from Type, groups int, mode Round) (finite bool) {
	switch {
	case from == F16:
		return widenF16(dst, src, groups)
	case from == BF16:
		return widenBF16(dst, src, groups)
	case to == F16 && mode == Rint:
		return narrowF16Rint(dst, src, groups)
	case to == F16:
		return narrowF16Away(dst, src, groups)
	case mode == Rint:
		return narrowBF16Rint(dst, src, groups)
	}
	return narrowBF16Away(dst, src, groups)
}

func convertSIMD(dst []float32, src []int32) (doneLanes int) {
	if !accelerated || len(src) < 8 {
		return 0
	}
	convertS32(&dst[:len(src)][0], &src[0], len(src)/8)
	return len(src) &^ 7
}

func allFiniteSIMD(t Type, b []byte) (doneBytes int, finite bool) {
	switch blocks := len(b) / blockBytes; {
	case !accelerated || blocks == 0 || t == F64:
		return 0, true
	case t == F16:
		return blocks * blockBytes, allFiniteF16(&b[0], blocks)
	case t == BF16:
		return blocks * blockBytes, allFiniteBF16(&b[0], blocks)
	default:
		return blocks * blockBytes, allFiniteF32(&b[0], blocks)
	}
}

func fillBlocksSIMD(size int, dst []byte, dstStride int, src []byte, srcStride, count int) (done bool) {
	switch {
	case accelerated && size == 2:
		fillBlocksB16(&dst[0], &src[0], dstStride, srcStride, count)
	case accelerated && size == 4:
		fillBlocksB32(&dst[0], &src[0], dstStride, srcStride, count)
	default:
		return false
	}
	return true
}

// blendSIMD and packSIMD take eight lanes at a time, and leave the rest.
func blendSIMD(size int, dst, a, b, bits []byte, eights int) (done bool) {
	switch {
	case accelerated && eights > 0 && size == 2:
		blendB16(&dst[0], &a[0], &b[0], &bits[0], eights)
	case accelerated && eights > 0 && size == 4:
		blendB32(&dst[0], &a[0], &b[0], &bits[0], eights)
	default:
		return false
	}
	return true
}

// keptBytes lists, for each byte of bits, the bytes that it keeps of eight 2-byte lanes.
var keptBytes = func() (lists [256][16]byte) {
	for set := range lists {
		list := lists[set][:0]
		for lane := range byte(8) {
			if set>>lane&1 == 1 {
				list = append(list, 2*lane, 2*lane+1)
			}
		}
	}
	return lists
}()

func packSIMD(size int, dst, src, bits []byte, eights int) (doneLanes, kept int) {
	switch {
	case accelerated && eights > 0 && size == 2:
		return 8 * eights, packB16(&dst[0], &src[0], &bits[0], &keptBytes, eights)
	case accelerated && eights > 0 && size == 4:
		return 8 * eights, packB32(&dst[0], &src[0], &bits[0], &keptBytes, eights)
	}
	return 0, 0
}

func transposeSIMD(dst []byte, dstStride int, src []byte, srcStride, count int) (done bool) {
	if accelerated {
		transposeB16(&dst[0], &src[0], dstStride, srcStride, count)
	}
	return accelerated
}

// widenFractalsSIMD is only for a host that is accelerated.
func widenFractalsSIMD(dst, src []byte, from Type, fractals int) {
	if from == F16 {
		widenFractalsF16(&dst[0], &src[0], 2*fractals*blockBytes, fractals)
	} else {
		widenFractalsBF16(&dst[0], &src[0], 2*fractals*blockBytes, fractals)
	}
}

func scatterSIMD(dst []byte, dstStride int, src []byte, srcStride, count int) (done bool) {
	if accelerated {
		scatter(&dst[0], &src[0], dstStride, srcStride, count)
	}
	return accelerated
}

// lineBytes is the size of a line of the host's caches.
const lineBytes = 64

// toStripsSIMD works in whole lines. Where strips overlap, that order would show.
func toStripsSIMD(dst []byte, stripStride int, src []byte, rowStride, rows, blocks int) (doneRows int) {
	if !accelerated || stripStride < rows*blockBytes {
		return 0
	}
	for last := blocks - 1; doneRows+8 <= rows; doneRows += 8 {
		to, from := dst[doneRows*blockBytes:], src[doneRows*rowStride:]
		if blocks > 1 {
			interleave(&to[0], &from[0], stripStride, rowStride, blocks/2)
		}
		if blocks%2 == 1 {
			scatter(&to[last*stripStride], &from[last*blockBytes], blockBytes, rowStride, 8)
		}
	}
	return doneRows
}

func streamRowsSIMD(dst []byte, dstStride int, src []byte, srcStride, rows, bytes int) (done bool) {
	const longBytes = 64 * lineBytes // a row that gains even if its ends take the usual way
	if !accelerated || bytes == 0 {
		return false
	}
	if (addressOf(dst)|dstStride|bytes)%lineBytes == 0 {
		streamRows(&dst[0], &src[0], dstStride, srcStride, rows, bytes/lineBytes)
		return true
	}
	if bytes < longBytes {
		return false
	}
	for i := range rows {
		to, from := dst[i*dstStride:][:bytes], src[i*srcStride:][:bytes]
		head := copy(to[:-addressOf(to)&(lineBytes-1)], from)
		lines := (bytes - head) / lineBytes
		streamRows(&to[head], &from[head], 0, 0, 1, lines)
		copy(to[head+lines*lineBytes:], from[head+lines*lineBytes:])
	}
	return true
}

func addressOf(b []byte) int {
	return int(uintptr(unsafe.Pointer(&b[0])))
}

func copyRowsSIMD(dst []byte, dstStride int, src []byte, srcStride, rows, bytes int) (done bool) {
	const aheadBytes = 2048 // about what arrives from DRAM while one line is awaited
	if !accelerated || bytes < lineBytes || bytes > aheadBytes {
		return false
	}
	copyRows(&dst[0], &src[0], dstStride, srcStride, rows, bytes, aheadBytes/bytes*dstStride, aheadBytes/bytes*srcStride)
	return true
}

func accumulateSIMD(c, a, b []byte, m, k int, mayFuse bool) (done bool) {
	if accelerated && mayFuse {
		accumulateFused(&c[0], &a[0], &b[0], len(a)/m, m, k)
	} else if accelerated {
		accumulateUnfused(&c[0], &a[0], &b[0], len(a)/m, m, k)
	}
	return accelerated
}

func accumulatePairSIMD(c0, c1, a, b0, b1 []byte, m, k int, mayFuse bool) {
	if mayFuse {
		pairFusedAVX512(&c0[0], &c1[0], &a[0], &b0[0], &b1[0], len(a)/m, m, k)
	} else {
		pairUnfusedAVX512(&c0[0], &c1[0], &a[0], &b0[0], &b1[0], len(a)/m, m, k)
	}
}

func (u *uniform) fillSIMD(b []byte) (done bool) {
	if !accelerated {
		return false
	}
	var counters [8]uint32
	for i := range counters {
		counters[i] = u.start + uint32(i)*weylStep
	}
	fillUniform(&b[0], len(b)/blockBytes, &counters, 8*weylStep%(1<<32), u.salt, u.centre, u.radius, u.lowest, u.highest)
	return true
}
