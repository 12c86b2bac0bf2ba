package num

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// These hold the loops of one type against the same work done an element at a time.

func TestCastByLanesEqualsTheGeneralRule(t *testing.T) {
	r := seeded()
	const n = 2*chunk + 9
	for from := F16; from <= U64; from++ {
		small := make([]byte, n*from.Size()) // ties, and integers that a float32 holds
		for i := range n {
			if v := float64(r.IntN(600)-300) / 2; from.IsFloat() {
				StoreFloat(from, small[i*from.Size():], v)
			} else {
				StoreInt(from, small[i*from.Size():], int64(v)<<r.IntN(12))
			}
		}
		anything := make([]byte, len(small))
		for i := range anything {
			anything[i] = byte(r.Uint32())
		}
		for to := F16; to <= U64; to++ {
			for mode := range Odd + 1 {
				for _, src := range [][]byte{small, anything} {
					got := slices.Repeat([]byte{0xaa}, (n+1)*to.Size())
					want := slices.Clone(got)
					require.Equal(t, castPortable(want, to, src, from, n, mode), Cast(got, to, src, from, n, mode))
					require.Equal(t, want, got, "%s to %s, mode %d", typeNames[from], typeNames[to], mode)
				}
			}
		}
	}
}

func bit(bits []byte, i int) bool { return bits[i/8]>>(i%8)&1 == 1 }

func TestCompareGoesByValue(t *testing.T) {
	r := seeded()
	for range 200 {
		typ, relation := pick(r, F16, F32, S32), Relation(1+r.IntN(6))
		a, b, n := noise(r, F16, repeatBytes), noise(r, F16, repeatBytes), 1+r.IntN(repeatBytes/typ.Size())
		copy(b, a[:r.IntN(repeatBytes)])
		bits := slices.Repeat([]byte{0xff}, ceilDiv(n, 8))
		Compare(relation, typ, bits, a, b, n)
		for i := range 8 * len(bits) {
			x, y := LoadFloat(typ, a[i*typ.Size():]), LoadFloat(typ, b[i*typ.Size():])
			holds := relation&Below != 0 && x < y || relation&Equal != 0 && x == y || relation&Above != 0 && x > y
			require.Equal(t, holds && i < n, bit(bits, i), "%v and %v, relation %d", x, y, relation)
		}
	}
}

func TestBlendAndPackGoByTheBits(t *testing.T) {
	r := seeded()
	for range 200 {
		size := pick(r, 1, 2, 4)
		a, b, bits, n := noise(r, F32, repeatBytes), noise(r, F32, repeatBytes), someBits(r, 0), 1+r.IntN(repeatBytes/size)
		got, packed := make([]byte, repeatBytes), make([]byte, repeatBytes)
		want, kept := slices.Clone(got), []byte{}
		for i := range n {
			from := b
			if bit(bits, i) {
				from, kept = a, append(kept, a[i*size:][:size]...)
			}
			copy(want[i*size:][:size], from[i*size:])
		}
		require.Equal(t, len(kept)/size, CountBits(bits, n))
		from := r.IntN(n)
		for to, anySet := from+1, false; to <= n; to++ {
			anySet = anySet || bit(bits, to-1)
			require.Equal(t, anySet, AnyBit(bits, from, to), "%x from %d to %d", bits, from, to)
		}
		Blend(size, got, a, b, bits, n)
		require.Equal(t, want, got)
		require.Equal(t, kept, packed[:size*Pack(size, packed, a, bits, n)])
	}
}

func TestAnyBitInRowsFindsALoneBit(t *testing.T) {
	r := seeded()
	for range 5000 {
		from, n, rows := r.IntN(40), 1+r.IntN(70), 1+r.IntN(4)
		stride := n + r.IntN(20)
		set := make([]byte, ceilDiv(from+(rows-1)*stride+n, 8)+pick(r, 0, 8))
		lone := r.IntN(8 * len(set))
		set[lone/8] = 1 << (lone % 8)
		want := lone >= from && (lone-from)/stride < rows && (lone-from)%stride < n
		require.Equal(t, want, AnyBitInRows(set, from, n, rows, stride), "bit %d; %d rows of %d from %d, %d apart", lone, rows, n, from, stride)
	}
}

func TestCountUpRoundsOnce(t *testing.T) {
	// By way of float32, 2049 and a little would become a tie, and then 2048.
	for _, typ := range []Type{F16, F32} {
		for _, start := range []float64{0, 0x1p-24, -0.75, 65504, inf} {
			for _, first := range []int{0, 2000, 1<<24 - 9} {
				var sums []float64
				for i := range 64 {
					sums = append(sums, start+float64(first+i))
				}
				want := encode(typ, sums...)
				got := make([]byte, len(want))
				require.Equal(t, AllFinite(typ, want), CountUp(typ, got, start, first, len(sums)))
				requireSameBits(t, typ, want, got, start, first)
			}
		}
	}
}

func TestAddS32WrapsOrSaturates(t *testing.T) {
	const highest, lowest = math.MaxInt32, math.MinInt32
	a, b := encode(S32, highest, lowest, lowest, highest, -5), encode(S32, 1, -1, lowest, lowest, 3)
	for saturates, want := range map[bool][]float64{false: {lowest, highest, 0, -1, -2}, true: {highest, lowest, lowest, -1, -2}} {
		got := make([]byte, len(a))
		AddS32(got, a, b, len(want), saturates)
		require.Equal(t, want, decode(S32, got, len(want)))
	}
}

func TestIndexOfTakesEitherZero(t *testing.T) {
	for _, typ := range []Type{F16, F32} {
		lanes := make([]byte, 4*typ.Size())
		for i, v := range []float64{-2, -1 / inf, 2, 0} {
			StoreFloat(typ, lanes[i*typ.Size():], v)
		}
		for lane, want := range []int{0, 1, 2, 1} {
			require.Equal(t, want, IndexOf(typ, lanes, lanes[lane*typ.Size():], 4))
		}
	}
}
