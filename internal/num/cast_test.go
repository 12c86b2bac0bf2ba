package num

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"
)

func cast(to Type, src []byte, from Type, mode Round) []byte {
	n := len(src) / from.Size()
	dst := make([]byte, n*to.Size())
	Cast(dst, to, src, from, n, mode)
	return dst
}

func TestMaxFinite(t *testing.T) {
	for typ, want := range map[Type]float64{
		F16: 65504, BF16: 0x1.fep127, F32: math.MaxFloat32, F64: math.MaxFloat64, S8: 127, U16: 65535,
	} {
		assert.Equal(t, want, MaxFinite(typ))
	}
}

func TestIntegersWrapWhenStored(t *testing.T) {
	for typ, want := range map[Type]float64{
		S8: -2, U8: 254, S16: -2, U16: 65534, S32: -2, U32: 1<<32 - 2, S64: -2, U64: 1 << 64,
	} {
		b := make([]byte, typ.Size())
		StoreInt(typ, b, -2)
		assert.Equal(t, want, LoadFloat(typ, b))
	}
}

func TestRoundingTable(t *testing.T) {
	src := encode(F32, 2.5, -2.5, 3.5, -0.25, 1e-40, 4, negZero, 0x1p24)
	for mode, want := range map[Round][]float64{
		Rint:  {2, -2, 4, 0, 0, 4, 0, 0x1p24},
		Away:  {3, -3, 4, 0, 0, 4, 0, 0x1p24},
		Floor: {2, -3, 3, -1, 0, 4, 0, 0x1p24},
		Ceil:  {3, -2, 4, 0, 1, 4, 0, 0x1p24},
		Trunc: {2, -2, 3, 0, 0, 4, 0, 0x1p24},
		Odd:   {3, -3, 3, -1, 1, 4, 0, 0x1p24},
	} {
		for _, to := range []Type{S32, S64, F32} {
			requireSameBits(t, to, encode(to, want...), cast(to, src, F32, mode), mode)
		}
	}
}

func TestCastToIntegersSaturates(t *testing.T) {
	src := encode(F32, nan, inf, -inf, 1e30, -1e30, 127.5, -128.5, 300)
	assert.Equal(t, []float64{0, 127, -128, 127, -128, 127, -128, 127}, decode(S8, cast(S8, src, F32, Away), 8))
	assert.Equal(t, []float64{0, 255, 0, 255, 0, 128, 0, 255}, decode(U8, cast(U8, src, F32, Away), 8))
	wide := cast(S64, src, F32, Rint)
	assert.Equal(t, int64(math.MaxInt64), LoadInt(S64, wide[8:]))
	assert.Equal(t, int64(math.MinInt64), LoadInt(S64, wide[16:]))
	assert.Equal(t, []float64{0, 32767, -32768}, decode(S16, cast(S16, wide, S64, Rint), 3))
}

func TestCastOverflowsToInfinity(t *testing.T) {
	for _, c := range []struct {
		mode    Round
		v, want float64
	}{
		{Rint, 65519, 65504}, {Rint, 65520, inf}, {Away, -65520, -inf}, {Ceil, 65505, inf},
		{Trunc, 65535, 65504}, {Trunc, 65536, inf}, {Away, inf, inf}, {Floor, nan, nan},
	} {
		dst := make([]byte, 2)
		assert.Equal(t, c.want == 65504, Cast(dst, F16, encode(F32, c.v), F32, 1, c.mode), c)
		requireSameBits(t, F16, encode(F16, c.want)[:2], dst, c)
	}
}

func TestEveryF16MatchesTheReference(t *testing.T) {
	wide := cast(F32, every16(), F16, Rint)
	back, throughF64 := cast(F16, wide, F32, Rint), cast(F16, cast(F64, every16(), F16, Rint), F64, Trunc)
	requireSameBits(t, F16, back, throughF64)
	for i := range 1 << 16 {
		wantWide, wantBack := math.Float32bits(float16.Frombits(uint16(i)).Float32()), i
		if float16.Frombits(uint16(i)).IsNaN() {
			wantWide, wantBack = 0x7fc00000, 0x7e00
		}
		if loadBits(F32, wide[4*i:]) != uint64(wantWide) || loadBits(F16, back[2*i:]) != uint64(wantBack) {
			require.Failf(t, "wrong conversion", "of %#x", i)
		}
	}
}

// Between any two neighbours of a 16-bit type, the midpoint and the numbers next to it go where the mode says.
func TestRoundingBetweenEveryTwoNeighbours(t *testing.T) {
	for _, to := range []Type{F16, BF16} {
		values := decode(to, every16(), int(formats[to].inf()))
		for from, nudge := range map[Type]float64{F32: 0x1p-12, F64: 0x1p-40} { // rounding twice loses the latter
			var src []float64
			want := map[Round][]float64{}
			for i, hi := range values[1:] {
				lo := values[i]
				even, odd := lo, hi
				if i%2 == 1 {
					even, odd = hi, lo
				}
				mid, step := (lo+hi)/2, (hi-lo)*nudge
				src = append(src, mid-step, mid, -mid, mid+step)
				for mode, results := range [][]float64{
					Rint: {lo, even, -even, hi}, Away: {lo, hi, -hi, hi}, Floor: {lo, lo, -hi, lo},
					Ceil: {hi, hi, -lo, hi}, Trunc: {lo, lo, -lo, lo}, Odd: {odd, odd, -odd, odd},
				} {
					want[Round(mode)] = append(want[Round(mode)], results...)
				}
			}
			in, n := encode(from, src...), 2*len(src)
			for mode, results := range want {
				requireSameBits(t, to, encode(to, results...)[:n], cast(to, in, from, mode)[:n], typeNames[from], mode)
			}
			requireSameBits(t, to, encode(to, want[Rint]...), encode(to, src...), "StoreFloat")
		}
	}
}

func TestS64ToF32MatchesBigFloat(t *testing.T) {
	r := seeded()
	for mode, reference := range []big.RoundingMode{
		Rint: big.ToNearestEven, Away: big.ToNearestAway,
		Floor: big.ToNegativeInf, Ceil: big.ToPositiveInf, Trunc: big.ToZero,
	} {
		for range 2000 {
			v, src := (r.Int64N(1<<26)-1<<25)<<r.IntN(39)+r.Int64N(3)-1, make([]byte, 8) // near ties
			StoreInt(S64, src, v)
			want, _ := new(big.Float).SetMode(reference).SetPrec(24).SetInt64(v).Float64()
			require.Equal(t, want, LoadFloat(F32, cast(F32, src, S64, Round(mode))), "%d in mode %d", v, mode)
		}
	}
}

func TestCastNarrowsInPlace(t *testing.T) {
	b := noise(seeded(), F32, 4*53)
	want := append(cast(F16, b, F32, Rint), b[2*53:]...)
	Cast(b, F16, b, F32, 53, Rint)
	assert.Equal(t, want, b)
}

func TestAllFiniteSeesEveryElement(t *testing.T) {
	for _, typ := range []Type{F16, BF16, F32, F64} {
		const n = 37
		b := make([]byte, n*typ.Size())
		for i := range n {
			for _, v := range []float64{inf, -inf, nan, -MaxFinite(typ)} {
				StoreFloat(typ, b[i*typ.Size():], v)
				assert.Equal(t, v == -MaxFinite(typ), AllFinite(typ, b))
				assert.True(t, AllFinite(typ, b[:i*typ.Size()]))
			}
		}
	}
	assert.True(t, AllFinite(S16, every16()))
}
