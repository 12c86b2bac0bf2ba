package num

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReduceOnPaper(t *testing.T) {
	for _, c := range []struct {
		name   string
		op     Op
		typ    Type
		lanes  []float64
		want   float64
		finite bool
	}{
		{"neighbours first", Add, F32, []float64{0x1p24, 1, 1, 1}, 0x1p24 + 2, true}, // in sequence it is 2^24
		{"rounded at each level", Add, F16, []float64{2048, 1, 1, 0}, 2048, true},
		{"overflow on the way", Add, F16, []float64{60000, 60000, -30000, -30000}, inf, false},
		{"off lanes are not 0", Max, F32, []float64{-3, -2, -5}, -2, true},
		{"off lanes are not 0", Min, F16, []float64{3, 2, 5}, 2, true},
		{"+0 is larger", Max, F32, []float64{negZero, 0, negZero}, 0, true},
		{"-0 is smaller", Min, F32, []float64{0, negZero, 0}, negZero, true},
		{"NaN propagates", Max, F32, []float64{1, nan, inf}, nan, false},
	} {
		for _, groupBytes := range []int{blockBytes, repeatBytes} {
			dst, src := encode(c.typ, 9, 9), contiguous(encode(c.typ, append(c.lanes, nan)...))
			finite := Reduce(c.op, c.typ, Walk{1, len(c.lanes)}, nil, groupBytes/c.typ.Size(), dst, 0, src)
			requireSameBits(t, c.typ, encode(c.typ, c.want, 9), dst, c.name)
			assert.Equal(t, c.finite, finite, c.name)
		}
	}
}

func TestReducePlacesItsResults(t *testing.T) {
	counting := make([]float64, 128)
	for i := range counting {
		counting[i] = float64(i)
	}
	b, dst := encode(F32, counting...), encode(F32, -1, -1, -1, -1, -1, -1, -1, -1)
	Reduce(Max, F32, Walk{2, 18}, nil, 8, dst, 16, contiguous(b))
	assert.Equal(t, []float64{7, 15, 17, -1, 71, 79, 81, -1}, decode(F32, dst, 8))

	Reduce(Add, F32, Walk{2, 64}, nil, 64, b, 4, contiguous(b))
	assert.Equal(t, []float64{63 * 32, 63*32 + 64*64, 2}, decode(F32, b, 3))
}

func TestReduceLeavesOutTheLanesWithoutABit(t *testing.T) {
	for _, typ := range []Type{F16, F32} {
		perBlock := blockBytes / typ.Size()
		lanes, bits := slices.Repeat([]float64{nan}, 3*perBlock), make([]byte, repeatBytes/8)
		for lane, v := range map[int]float64{1: -3, 4: -5, 2*perBlock + 1: 7} {
			lanes[lane] = v
			bits[lane/8] |= 1 << (lane % 8)
		}
		for op, want := range map[Op][]float64{Add: {-8, 99, 7}, Max: {-3, 99, 7}, Min: {-5, 99, 7}} {
			for _, room := range []int{3, 8} { // with less than eight, the assembly declines
				dst := encode(typ, 99, 99, 99)[:typ.Bytes(room)]
				assert.True(t, Reduce(op, typ, Walk{1, 2*perBlock + 2}, bits, perBlock, dst, 0, contiguous(encode(typ, lanes...))))
				assert.Equal(t, want, decode(typ, dst, 3), "%s of %s", opNames[op], typeNames[typ])
			}
		}
	}
}
