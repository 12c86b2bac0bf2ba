package num

import "math"

// chunk is how many elements a cast takes at a time.
const chunk = 128

// castByLanes is Cast to or from an integer, or to an integral F32, in loops of one type each. It leaves to
// castPortable what the host cannot round in one step, and what is too short to gain.
func castByLanes(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite, done bool) {
	toIntegral := !to.IsFloat() || to == F32 && from == F32
	if n < 8 || from.IsFloat() && (!toIntegral || to == S64 || mode == Odd) || to == F64 || from == F64 || to == U64 || from == U64 {
		return false, false
	}
	return castChunks(dst, to, src, from, n, mode), true
}

func castChunks(dst []byte, to Type, src []byte, from Type, n int, mode Round) (finite bool) {
	var ints [chunk]int64
	var floats [chunk]float32
	finite = true
	for first := 0; first < n; first += chunk {
		count := min(chunk, n-first)
		out, in := dst[first*to.Size():], src[first*from.Size():]
		if from == S32 && to == F32 && mode == Rint {
			convertAll(floats[:count], lanesOf[int32](in, count))
			copy(lanesOf[float32](out, count), floats[:count])
			continue
		}
		if from.IsFloat() {
			roundAll(floats[:count], floatsOf(from, in, floats[:count]), mode)
			if to == F32 {
				finite = storeFloats(F32, out, floats[:count], mode) && finite
				continue
			}
			truncateAll(ints[:count], floats[:count])
		} else {
			LoadInts(from, ints[:count], in)
		}
		switch {
		case !to.IsFloat():
			clampAll(to, ints[:count])
			StoreInts(to, out, ints[:count])
		case floatAll(floats[:count], ints[:count]) || to == F32 && mode == Rint:
			finite = storeFloats(to, out, floats[:count], mode) && finite
		default:
			finite = castPortable(out, to, in, from, count, mode) && finite
		}
	}
	return finite
}

// roundAll gives integral values, of which none is -0.
func roundAll(dst, src []float32, mode Round) {
	switch dst = dst[:len(src)]; mode {
	case Away:
		for i, x := range src {
			dst[i] = float32(math.Trunc(float64(x)+math.Copysign(0.5, float64(x)))) + 0 // float64 has bits to spare
		}
	case Floor:
		for i, x := range src {
			dst[i] = float32(math.Floor(float64(x))) + 0
		}
	case Ceil:
		for i, x := range src {
			dst[i] = float32(math.Ceil(float64(x))) + 0
		}
	case Trunc:
		for i, x := range src {
			dst[i] = float32(math.Trunc(float64(x))) + 0
		}
	default:
		for i, x := range src {
			dst[i] = float32(math.RoundToEven(float64(x))) + 0
		}
	}
}

// truncateAll stops well beyond 32 bits, and gives 0 for a NaN.
func truncateAll(dst []int64, src []float32) {
	const far = 1 << 40
	for i, x := range src {
		switch {
		case x > -far && x < far:
			dst[i] = int64(x)
		case x > 0:
			dst[i] = far
		case x < 0:
			dst[i] = -far
		default:
			dst[i] = 0
		}
	}
}

// clampAll keeps integers within a type.
func clampAll(t Type, v []int64) {
	lowest, highest := int64(0), int64(maxInt(t))
	if t.isSigned() {
		lowest = -highest - 1
	}
	for i, x := range v {
		v[i] = max(lowest, min(highest, x))
	}
}

// convertAll rounds to nearest even.
func convertAll(dst []float32, src []int32) {
	for i := convertSIMD(dst, src); i < len(src); i++ {
		dst[i] = float32(src[i])
	}
}

// floatAll rounds to nearest even, and reports whether it is certain that nothing was lost.
func floatAll(dst []float32, src []int64) (exact bool) {
	const most = 1 << 24
	var spread uint64
	for i, x := range src {
		dst[i], spread = float32(x), spread|uint64(x+most)
	}
	return spread < 2*most
}
