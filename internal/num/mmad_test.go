package num

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// matrix is laid out in fractals, with the padding full of ones, which in a float type are NaNs.
type matrix struct {
	typ    Type
	bytes  []byte
	offset func(row, col int) int // in elements
}

func (x matrix) at(row, col int) []byte { return x.bytes[x.offset(row, col)*x.typ.Size():] }

func randomMatrix(r *rand.Rand, typ Type, rows, cols, elements int, offset func(row, col int) int) matrix {
	x := matrix{typ, slices.Repeat([]byte{0xff}, elements*typ.Size()), offset}
	for i := range rows * cols {
		store(typ, x.at(i/cols, i%cols), 16*r.NormFloat64())
	}
	return x
}

func randomProduct(r *rand.Rand, in, acc Type, m, n, k int) (a, b, c matrix) {
	e := 32 / in.Size()
	m1, n1, k1 := ceilDiv(m, 16), ceilDiv(n, 16), ceilDiv(k, e)
	if m == 1 {
		a = randomMatrix(r, in, m, k, k, func(_, k int) int { return k })
	} else {
		a = randomMatrix(r, in, m, k, m1*k1*16*e, func(m, k int) int { return (m/16*k1+k/e)*16*e + m%16*e + k%e })
	}
	b = randomMatrix(r, in, k, n, k1*n1*16*e, func(k, n int) int { return (k/e*n1+n/16)*16*e + n%16*e + k%e })
	c = randomMatrix(r, acc, m, n, m1*n1*256, func(m, n int) int { return n/16*16*m1*16 + m*16 + n%16 })
	return a, b, c
}

// naiveMmad serves for S8 too: the sums of these tests are exact in float32.
func naiveMmad(c, a, b matrix, m, n, k int, init bool) []byte {
	c.bytes = slices.Clone(c.bytes)
	for row := range m {
		for col := range n {
			var sum float32
			if !init {
				sum = float32(LoadFloat(c.typ, c.at(row, col)))
			}
			for i := range k {
				sum += float32(LoadFloat(a.typ, a.at(row, i)) * LoadFloat(b.typ, b.at(i, col)))
			}
			store(c.typ, c.at(row, col), float64(sum))
		}
	}
	return c.bytes
}

func TestMmadMatchesANaiveProduct(t *testing.T) {
	r, s := seeded(), new(Scratch)
	for _, types := range [][2]Type{{F16, F32}, {BF16, F32}, {F32, F32}, {F16, F16}, {S8, S32}} {
		for _, size := range [][3]int{{1, 1, 1}, {1, 40, 70}, {2, 16, 16}, {30, 40, 70}, {33, 32, 5}, {11, 7, 64}, {16, 80, 16}} {
			for _, init := range []bool{false, true} {
				in, acc, m, n, k := types[0], types[1], size[0], size[1], size[2]
				a, b, c := randomProduct(r, in, acc, m, n, k)
				if in.IsFloat() && m > 2 {
					StoreFloat(in, a.at(1, 0), inf)
					StoreFloat(in, a.at(1, 1), -inf)
				}
				want := naiveMmad(c, a, b, m, n, k, init)
				Mmad(s, c.bytes, a.bytes, b.bytes, in, acc, m, n, k, init)
				requireSameBits(t, acc, want, c.bytes, typeNames[in], size, init)
			}
		}
	}
}

func TestMmadDoesNotFuseBF16(t *testing.T) {
	// The product 2^128 overflows by itself. Fused, the sum would be 2^127.
	a, b, c := randomProduct(seeded(), BF16, F32, 1, 1, 1)
	StoreFloat(BF16, a.bytes, 0x1p64)
	StoreFloat(BF16, b.bytes, 0x1p64)
	StoreFloat(F32, c.bytes, -0x1p127)
	Mmad(new(Scratch), c.bytes, a.bytes, b.bytes, BF16, F32, 1, 1, 1, false)
	assert.Equal(t, inf, LoadFloat(F32, c.bytes))
}
