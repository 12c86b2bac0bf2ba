package num

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The routines here have a bit for each lane, from the lowest of the first byte on.

func isSet(bits []byte, lane int) bool { return bits[lane/8]>>(lane%8)&1 == 1 }

// Blend gives each of n lanes of dst that of a where its bit is set, and that of b elsewhere. dst may be a source.
func Blend(size int, dst, a, b, bits []byte, n int) {
	dst, a, b, bits = prefix(dst, n*size), prefix(a, n*size), prefix(b, n*size), prefix(bits, ceilDiv(n, 8))
	eights := n / 8
	if size > 4 {
		eights = 0
	} else if !blendSIMD(size, dst, a, b, bits, eights) {
		blendWords(size, dst, a, b, bits[:eights])
	}
	switch size {
	case 1:
		blendLanes[uint8](dst, a, b, bits, 8*eights, n)
	case 2:
		blendLanes[uint16](dst, a, b, bits, 8*eights, n)
	case 4:
		blendLanes[uint32](dst, a, b, bits, 8*eights, n)
	default:
		blendLanes[int64](dst, a, b, bits, 8*eights, n)
	}
}

func blendLanes[T integer](dst, a, b, bits []byte, from, to int) {
	d, x, y := lanesOf[T](dst, to), lanesOf[T](a, to), lanesOf[T](b, to)
	for i := from; i < to; i++ {
		d[i] = y[i] ^ (x[i]^y[i])&-T(bits[i>>3]>>(i&7)&1)
	}
}

// blendWords takes whole bytes of bits, each of which stands for size words.
func blendWords(size int, dst, a, b, bits []byte) {
	words := len(bits) * size
	d, x, y := lanesOf[uint64](dst, words), lanesOf[uint64](a, words), lanesOf[uint64](b, words)
	blend := func(word int, mask uint64) { d[word] = y[word] ^ (x[word]^y[word])&mask }
	for i, set := range bits {
		switch size {
		case 1:
			blend(i, byteMasks[set])
		case 2:
			blend(2*i, byteMasks[doubled[set&15]])
			blend(2*i+1, byteMasks[doubled[set>>4]])
		default:
			blend(4*i, wordMasks[set&3])
			blend(4*i+1, wordMasks[set>>2&3])
			blend(4*i+2, wordMasks[set>>4&3])
			blend(4*i+3, wordMasks[set>>6])
		}
	}
}

// byteMasks has a word for each set of 8 bits, whose bytes are all ones where the bits are set.
var byteMasks = func() (masks [256]uint64) {
	for bits := range masks {
		for i := range 8 {
			masks[bits] |= uint64(bits>>i&1) * 0xff << (8 * i)
		}
	}
	return masks
}()

var (
	// doubled has each of four bits twice.
	doubled   = [16]uint8{0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f, 0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff}
	wordMasks = [4]uint64{0, math.MaxUint32, math.MaxUint32 << 32, math.MaxUint64}
)

// Pack puts side by side those of n lanes of src whose bits are set, and counts them. dst must have room for all n, and
// lie apart.
func Pack(size int, dst, src, bits []byte, n int) (kept int) {
	dst, src, bits = prefix(dst, n*size), prefix(src, n*size), prefix(bits, ceilDiv(n, 8))
	done, kept := packSIMD(size, dst, src, bits, n/8)
	switch bits = bits[done/8:]; size {
	case 1:
		return kept + packLanes(dst[kept:], src[done:], bits)
	case 2:
		return kept + packLanes(lanesOf[uint16](dst, n)[kept:], lanesOf[uint16](src, n)[done:], bits)
	}
	return kept + packLanes(lanesOf[uint32](dst, n)[kept:], lanesOf[uint32](src, n)[done:], bits)
}

func packLanes[T integer](dst, src []T, bits []byte) (kept int) {
	for first := 0; first < len(src); first += 8 {
		switch set, eight := bits[first/8], src[first:min(first+8, len(src))]; {
		case set == 0xff && len(eight) == 8:
			*(*[8]T)(dst[kept:]), kept = [8]T(eight), kept+8
		default:
			for i := 0; set != 0 && i < len(eight); i, set = i+1, set>>1 {
				dst[kept] = eight[i] // the next overwrites it, unless it is kept
				kept += int(set & 1)
			}
		}
	}
	return kept
}

// CountBits counts those of the first n bits that are set.
func CountBits(set []byte, n int) (count int) {
	for _, word := range lanesOf[uint64](set, n/64) {
		count += bits.OnesCount64(word)
	}
	set, n = set[n/64*8:], n%64
	for ; n > 0; set, n = set[1:], n-8 {
		count += bits.OnesCount8(set[0] << max(0, 8-n))
	}
	return count
}

// AnyBit reports whether one is set, of the bits from one number up to another.
func AnyBit(set []byte, from, to int) bool {
	for ; from < to; from = from&^7 + 8 {
		if set[from>>3]>>(from&7)<<(8-min(to-from, 8)) != 0 {
			return true
		}
	}
	return false
}

// AnyBitInRows is [AnyBit] for rows of n bits, which start a stride apart.
func AnyBitInRows(set []byte, from, n, rows, stride int) bool {
	const inWord = 64 - 7 // the bits that a word has from any bit of its first byte on
	var found uint64
	for ; rows > 0 && n <= inWord && from>>3+8 <= len(set); rows, from = rows-1, from+stride {
		found |= binary.LittleEndian.Uint64(set[from>>3:from>>3+8]) >> (from & 7)
	}
	found &= 1<<n - 1
	for ; rows > 0; rows, from = rows-1, from+stride {
		if AnyBit(set, from, from+n) {
			return true
		}
	}
	return found != 0
}
