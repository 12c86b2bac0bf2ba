package num

import (
	"math"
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

// Scatter is the reverse of [Gather]. Of lanes with one offset, the last stays.
func Scatter(size int, dst, src, offsets []byte, n int) {
	switch at := lanesOf[uint32](offsets, n); size {
	case 1:
		for i, offset := range at {
			dst[offset] = src[i]
		}
	case 2:
		for i, element := range lanesOf[[2]byte](src, n) {
			*(*[2]byte)(dst[at[i]:]) = element
		}
	default:
		for i, element := range lanesOf[[4]byte](src, n) {
			*(*[4]byte)(dst[at[i]:]) = element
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

// AddS32 writes the sums of n lanes of S32, which wrap unless they saturate.
func AddS32(dst, a, b []byte, n int, saturates bool) {
	sums, x, y := lanesOf[int32](dst, n), lanesOf[int32](a, n), lanesOf[int32](b, n)
	for i := range sums {
		sum := x[i] + y[i]
		if (sum^x[i])&(sum^y[i]) < 0 && saturates {
			sum = sum>>31 ^ math.MinInt32
		}
		sums[i] = sum
	}
}

// storeFloats rounds v to t, which is F16, BF16 or F32.
func storeFloats(t Type, dst []byte, v []float32, mode Round) (finite bool) {
	if t != F32 {
		return castFloats(prefix(dst, t.Bytes(len(v))), t, bytesOf(v), F32, len(v), mode)
	}
	copy(lanesOf[float32](dst, len(v)), v)
	return AllFinite(F32, bytesOf(v)) || storeLanes(F32, dst, v)
}

// CountUp writes start+first, start+first+1 and so on to n lanes of F16 or F32, a repeat at most. Each is rounded once.
func CountUp(t Type, dst []byte, start float64, first, n int) (finite bool) {
	var aside [repeatBytes / 2]float32
	values, step, bits := aside[:n], float64(first), uint64(0)
	for i := range values {
		v := start + step
		values[i], step, bits = float32(v), step+1, bits|math.Float64bits(v)
	}
	const pastF32 = 1<<(52-23) - 1 // where none of these bits is set, float32 has rounded nothing
	if t == F32 || bits&pastF32 == 0 {
		return storeFloats(t, dst, values, Rint)
	}
	for i := range n {
		StoreFloat(t, dst[i*t.Size():], start+float64(first+i))
	}
	return AllFinite(t, dst[:t.Bytes(n)])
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
