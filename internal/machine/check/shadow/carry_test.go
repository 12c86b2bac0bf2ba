package shadow_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

func TestCarryEqualsMarkingEachElement(t *testing.T) {
	const size, dst = 16384, 8192 + 32
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		from, to, elements, src := 2<<random.IntN(2), 2<<random.IntN(2), 1+random.IntN(1500), 32*random.IntN(60)
		got, want := shadow.Plane{Size: size}, shadow.Plane{Size: size}
		for range 60 {
			r := isa.Span(4*random.IntN(size/4-20), 4+4*random.IntN(20))
			got.Set(r, 1)
			want.Set(r, 1)
		}
		got.Carry(dst, to, src, from, elements)
		for i := range elements {
			if want.Any(isa.Span(src+i*from, from)) {
				want.Set(isa.Span(dst+i*to, to), 1)
			}
		}
		for addr := 0; addr < size; addr += isa.BlockBytes {
			g, _ := got.Block(addr)
			w, _ := want.Block(addr)
			if g != w {
				require.Equal(t, w, g, "block at %d, for %d elements from %d B to %d B", addr, elements, from, to)
			}
		}
	}
}
