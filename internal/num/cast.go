package num

import "math"

// Cast converts n contiguous elements between any two types, rounding once, and touches nothing past them.
// Conversion to an integer saturates and maps NaN to 0; conversion to a float overflows to infinity in every mode.
// F32 to F32 rounds to an integral value and turns -0 into +0. Unless it widens, dst may start where src does.
func Cast(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite bool) {
	dst, src = prefix(dst, to.Bytes(n)), prefix(src, from.Bytes(n))
	if to == S4 || from == S4 {
		return castPacked(dst, to, src, from, n, mode)
	}
	if finite, done := castByLanes(dst, to, src, from, n, mode); done {
		return finite
	}
	return castFloats(dst, to, src, from, n, mode)
}

// castFloats is Cast without [castByLanes], which calls it. It is fast only between F32 and the floats of 16 bits.
func castFloats(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite bool) {
	if finite, done := castSIMD(dst, to, src, from, n, mode); done {
		return finite
	}
	return castPortable(dst, to, src, from, n, mode)
}

func castPortable(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite bool) {
	finite = true
	for i := range n {
		finite = castElement(dst[i*to.Size():], to, src[i*from.Size():], from, mode) && finite
	}
	return finite
}

// castPacked is Cast to or from S4, for an even n.
func castPacked(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite bool) {
	finite = true
	for i := 0; i < n; i += 2 {
		var pair [2][8]byte
		for j := range pair {
			element := src[from.Bytes(i+j):]
			if from == S4 {
				element = []byte{element[0] >> (4 * j)}
			}
			finite = castElement(pair[j][:], to, element, from, mode) && finite
		}
		if to == S4 {
			dst[i/2] = pair[0][0]&0xf | pair[1][0]<<4
			continue
		}
		for j := range pair {
			copy(dst[to.Bytes(i+j):], pair[j][:to.Size()])
		}
	}
	return finite
}

func castElement(dst []byte, to Type, src []byte, from Type, mode Round) (finite bool) {
	switch { // the commonest conversions, a few times as fast as by the general rule
	case from == F16 && to == F32:
		return storeF32(dst, loadF16(src))
	case from == F32 && to == F16 && mode == Rint:
		return storeF16(dst, loadF32(src))
	case from != F32 && from.IsFloat() && to == F32 && mode == Rint:
		return storeF32(dst, float32(LoadFloat(from, src)))
	}
	bits := convert(to, src, from, mode)
	storeBits(to, dst, bits)
	return !to.IsFloat() || formats[to].isFinite(bits)
}

// convert returns the bits, as type to, of the element at the start of src.
func convert(to Type, src []byte, from Type, mode Round) uint64 {
	if !from.IsFloat() {
		x := exactInt(from, LoadInt(from, src))
		if to.IsFloat() {
			return formats[to].encode(x, mode)
		}
		return x.toInt(to, mode)
	}
	v := LoadFloat(from, src)
	switch {
	case from == F32 && to == F32 && math.Abs(v) < 1<<23: // larger ones are integral already
		return formats[F32].round(float64(int64(exactFloat(v).toInt(S64, mode))), mode)
	case to.IsFloat():
		return formats[to].round(v, mode)
	case math.IsNaN(v):
		return 0
	}
	return exactFloat(v).toInt(to, mode)
}

// AllFinite reports whether the elements of b hold no infinity and no NaN.
func AllFinite(t Type, b []byte) bool {
	if !t.IsFloat() {
		return true
	}
	doneBytes, finite := allFiniteSIMD(t, b)
	return finite && allFinitePortable(t, b[doneBytes:])
}

func allFinitePortable(t Type, b []byte) bool {
	for size := t.Size(); len(b) >= size; b = b[size:] {
		if !formats[t].isFinite(loadBits(t, b)) {
			return false
		}
	}
	return true
}
