package num

import "math"

// RandomBatch is the elements that share a key. As float32 they stay in the L1 cache.
const RandomBatch = 1024

// Random fills b with values of the float type t, uniform in [lo, hi) and at most 24 bits fine: the elements of a seed's
// sequence from first on, which is a multiple of [RandomBatch]. If t has no value in that range, all are the first one
// above it.
func Random(t Type, b []byte, seed uint64, first int, lo, hi float32) {
	const batch = RandomBatch
	var values [4 * batch]byte
	u := newUniform(t, lo, hi)
	seed = mix64(seed)
	for i, left := uint64(1+first/batch), len(b)/t.Size(); left > 0; i, left = i+1, left-batch {
		key := mix64(seed + i*0x9e3779b97f4a7c15)
		u.start, u.salt = uint32(key), uint32(key>>32)
		n := min(left, batch)
		if blocks := values[:ceilDiv(4*n, blockBytes)*blockBytes]; !u.fillSIMD(blocks) {
			u.fillPortable(blocks)
		}
		moveOrCast(b, t, values[:], F32, n)
		b = b[n*t.Size():]
	}
}

// uniform maps a counter to a float32.
type uniform struct {
	start, salt     uint32
	centre, radius  float32
	lowest, highest float32 // values of the element type, so that rounding to it cannot leave the range
}

func newUniform(t Type, lo, hi float32) uniform {
	onto := func(v float32, mode Round) float32 {
		var b [8]byte
		storeBits(t, b[:], formats[t].round(max(-MaxFinite(t), min(float64(v), MaxFinite(t))), mode))
		return float32(LoadFloat(t, b[:]))
	}
	halfLo, halfHi := float32(lo*0.5), float32(hi*0.5) // hi - lo could overflow
	return uniform{
		centre:  halfHi + halfLo,
		radius:  halfHi - halfLo,
		lowest:  onto(lo, Ceil),
		highest: onto(math.Nextafter32(hi, -math.MaxFloat32), Floor),
	}
}

const weylStep = 0x9e3779b9 // 2^32 divided by the golden ratio

// fillPortable hashes a Weyl sequence, with the multipliers of Chris Wellons's lowbias32.
func (u *uniform) fillPortable(b []byte) {
	for i := range len(b) / 4 {
		x := u.start + uint32(i)*weylStep
		x = (x^x>>16)*0x7feb352d + u.salt
		x = (x ^ x>>15) * 0x846ca68b
		v := float32(float32(float32(int32(x)>>8)*0x1p-23)*u.radius) + u.centre
		if v >= u.highest {
			v = u.highest
		}
		if v <= u.lowest {
			v = u.lowest
		}
		storeF32(b[4*i:], v)
	}
}

// mix64 is the finaliser of SplitMix64.
func mix64(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
