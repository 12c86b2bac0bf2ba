package num

import (
	"math"
	"math/bits"
	"unsafe"
)

// The routines here work on contiguous lanes, in loops of one type each. They are plain Go on every host.

// lanesOf views the first n elements of b. All supported hosts are little-endian.
func lanesOf[T any](b []byte, n int) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(prefix(b, n*int(unsafe.Sizeof(element)))))), n)
}

func bytesOf(v []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), 4*len(v))
}

type integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64
}

func convertLanes[To, From integer](dst []To, src []From) {
	for i, x := range src[:len(dst)] {
		dst[i] = To(x)
	}
}

// LoadInts is [LoadInt] for each element of v. t has whole bytes.
func LoadInts(t Type, v []int64, b []byte) {
	switch n := len(v); t {
	case S8:
		convertLanes(v, lanesOf[int8](b, n))
	case S16:
		convertLanes(v, lanesOf[int16](b, n))
	case U16:
		convertLanes(v, lanesOf[uint16](b, n))
	case S32:
		convertLanes(v, lanesOf[int32](b, n))
	case U32:
		convertLanes(v, lanesOf[uint32](b, n))
	case S64, U64:
		copy(v, lanesOf[int64](b, n))
	default:
		convertLanes(v, lanesOf[uint8](b, n))
	}
}

// StoreInts is [StoreInt] for each element of v.
func StoreInts(t Type, b []byte, v []int64) {
	switch n := len(v); t.Size() {
	case 1:
		convertLanes(lanesOf[uint8](b, n), v)
	case 2:
		convertLanes(lanesOf[uint16](b, n), v)
	case 4:
		convertLanes(lanesOf[uint32](b, n), v)
	default:
		copy(lanesOf[int64](b, n), v)
	}
}

// floatsOf gives the first len(aside) elements of b, which are F16, BF16 or F32. It converts them in aside if it must.
func floatsOf(t Type, b []byte, aside []float32) []float32 {
	if t == F32 {
		return lanesOf[float32](b, len(aside))
	}
	castFloats(bytesOf(aside), F32, prefix(b, t.Bytes(len(aside))), t, len(aside), Rint)
	return aside
}

// A Relation is the outcomes of a comparison that count as true. With a NaN there is none.
type Relation uint8

// The outcomes.
const (
	Below Relation = 1 << iota
	Equal
	Above
)

// Compare sets a bit, from the lowest on, for each of n lanes in which a has a relation to b. The rest of the last byte
// is cleared. n is a repeat at most.
func Compare(r Relation, t Type, bits, a, b []byte, n int) {
	if t.IsFloat() {
		var x, y [repeatBytes / 2]float32
		compareLanes(r, bits, floatsOf(t, a, x[:n]), floatsOf(t, b, y[:n]))
		return
	}
	var x, y [repeatBytes]int64
	LoadInts(t, x[:n], a)
	LoadInts(t, y[:n], b)
	compareLanes(r, bits, x[:n], y[:n])
}

func compareLanes[T float32 | int64](r Relation, bits []byte, a, b []T) {
	if r == Above || r == Above|Equal {
		r, a, b = r&Equal|Below, b, a
	}
	for first := 0; first < len(a); first += 64 {
		x := a[first:min(first+64, len(a))]
		y, word := b[first:][:len(x)], uint64(0)
		switch r {
		case Below:
			word = bitsWhere(x, y, func(x, y T) bool { return x < y })
		case Below | Equal:
			word = bitsWhere(x, y, func(x, y T) bool { return x <= y })
		case Equal:
			word = bitsWhere(x, y, func(x, y T) bool { return x == y })
		default:
			word = bitsWhere(x, y, func(x, y T) bool { return x < y }) | bitsWhere(x, y, func(x, y T) bool { return x > y })
		}
		for i := range ceilDiv(len(x), 8) {
			bits[first/8+i] = byte(word >> (8 * i))
		}
	}
}

func bitsWhere[T any](x, y []T, holds func(x, y T) bool) (word uint64) {
	for i := len(x) - 1; i >= 0; i-- {
		var bit uint64
		if holds(x[i], y[i]) {
			bit = 1
		}
		word = 2*word + bit
	}
	return word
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

// Blend gives each of n lanes of dst that of a where its bit is set, and that of b elsewhere. dst may be a source.
func Blend(size int, dst, a, b, bits []byte, n int) {
	whole := n / 8 // bytes of bits, each of which stands for size words
	if size > 4 {
		whole = 0
	}
	d, x, y := lanesOf[uint64](dst, whole*size), lanesOf[uint64](a, whole*size), lanesOf[uint64](b, whole*size)
	blend := func(word int, mask uint64) { d[word] = y[word] ^ (x[word]^y[word])&mask }
	for i, set := range bits[:whole] {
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
	for lane := 8 * whole; lane < n; lane++ {
		from := b
		if bits[lane/8]>>(lane%8)&1 == 1 {
			from = a
		}
		copy(dst[lane*size:][:size], from[lane*size:])
	}
}

var (
	// doubled has each of four bits twice.
	doubled   = [16]uint8{0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f, 0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff}
	wordMasks = [4]uint64{0, math.MaxUint32, math.MaxUint32 << 32, math.MaxUint64}
)

// Gather gives each of n lanes of dst the element of src at its offset, a U32 in bytes. Elements have 1, 2 or 4 bytes.
func Gather(size int, dst, src, offsets []byte, n int) {
	switch at := lanesOf[uint32](offsets, n); size {
	case 1:
		for i, offset := range at {
			dst[i] = src[offset]
		}
	case 2:
		to := lanesOf[[2]byte](dst, n)
		for i, offset := range at {
			to[i] = [2]byte(src[offset:])
		}
	default:
		to := lanesOf[[4]byte](dst, n)
		for i, offset := range at {
			to[i] = [4]byte(src[offset:])
		}
	}
}

// OffsetRange gives the least and the largest of n offsets, and all their bits together.
func OffsetRange(offsets []byte, n int) (least, largest, bits uint32) {
	least = math.MaxUint32
	for _, offset := range lanesOf[uint32](offsets, n) {
		least, largest, bits = min(least, offset), max(largest, offset), bits|offset
	}
	return least, largest, bits
}

// Pack puts side by side those of n lanes of src whose bits are set, and counts them. dst must have room for all n.
func Pack(size int, dst, src, bits []byte, n int) (kept int) {
	switch size {
	case 1:
		return packLanes(dst[:n], src[:n], bits)
	case 2:
		return packLanes(lanesOf[uint16](dst, n), lanesOf[uint16](src, n), bits)
	}
	return packLanes(lanesOf[uint32](dst, n), lanesOf[uint32](src, n), bits)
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

// CountBits counts those that are set, of the bits from one number up to another.
func CountBits(set []byte, from, to int) (count int) {
	if from >= to {
		return 0
	}
	first, last := from/8, (to-1)/8
	for _, b := range set[first : last+1] {
		count += bits.OnesCount8(b)
	}
	return count - bits.OnesCount8(set[first]&(1<<(from%8)-1)) - bits.OnesCount8(set[last]>>((to-1)%8)>>1)
}

// Transpose32 turns count fractals of 16 x 8 words into 8 x 16, in place.
func Transpose32(b []byte, count int) {
	fractals := lanesOf[[fractalBytes / 4]uint32](b, count)
	for f, old := range fractals {
		for i, word := range &old {
			fractals[f][i%8*fractalRows+i/8] = word
		}
	}
}

// AddPairs writes the sums of lanes 0 and 1, 2 and 3 and so on, of n lanes of F16 or F32. A last lane alone gets +0.
func AddPairs(t Type, dst, src []byte, n int) (finite bool) {
	var aside, sums [repeatBytes / 2]float32
	x := floatsOf(t, src, aside[:n])
	for i := range n / 2 {
		sums[i] = x[2*i] + x[2*i+1]
	}
	if n%2 == 1 {
		sums[n/2] = Add.eval(0, x[n-1], 0)
	}
	return storeFloats(t, dst, sums[:ceilDiv(n, 2)], Rint)
}

// storeFloats rounds v to t, which is F16, BF16 or F32.
func storeFloats(t Type, dst []byte, v []float32, mode Round) (finite bool) {
	if t != F32 {
		return castFloats(prefix(dst, t.Bytes(len(v))), t, bytesOf(v), F32, len(v), mode)
	}
	copy(lanesOf[float32](dst, len(v)), v)
	return AllFinite(F32, bytesOf(v)) || storeLanes(F32, dst, v)
}

// IndexOf gives the first of n lanes of F16 or F32 that equals the element at the start of value, or -1.
func IndexOf(t Type, b, value []byte, n int) int {
	if t == F16 {
		return indexOfBits(lanesOf[uint16](b, n), lanesOf[uint16](value, 1)[0])
	}
	return indexOfBits(lanesOf[uint32](b, n), lanesOf[uint32](value, 1)[0])
}

func indexOfBits[T uint16 | uint32](lanes []T, bits T) int {
	counts := ^T(0)
	if bits<<1 == 0 {
		counts >>= 1 // the two zeros are equal
	}
	for i, x := range lanes {
		if (x^bits)&counts == 0 {
			return i
		}
	}
	return -1
}
