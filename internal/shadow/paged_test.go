package shadow

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
)

func TestPagedAgreesWithOneMarkPerByte(t *testing.T) {
	const bytes = 3 * pageBytes
	for seed := range uint64(4) {
		rng, paged := rand.New(rand.NewPCG(seed, 0)), Paged{Fresh: seed%2 == 0}
		marked := slices.Repeat([]bool{paged.Fresh}, bytes)
		for range 150 {
			length := 1 + rng.IntN(1<<rng.IntN(20))
			r := isa.Strided(max(0, rng.IntN(3)*pageBytes-rng.IntN(1<<rng.IntN(18))), length, 1+rng.IntN(5), length+rng.IntN(200))
			if r.End() > bytes {
				continue
			}
			addrs := addresses(r)
			require.Equal(t, slices.ContainsFunc(addrs, func(a int) bool { return marked[a] }), paged.Any(r))
			require.Equal(t, !slices.ContainsFunc(addrs, func(a int) bool { return !marked[a] }), paged.All(r))
			set := rng.IntN(3) == 0
			if set {
				paged.Set(r, 1)
			} else {
				paged.Clear(r)
			}
			for _, a := range addrs {
				marked[a] = set
			}
		}
		found := make([]bool, bytes)
		paged.Runs(0, bytes, func(addr, n int, _ Origin) { copy(found[addr:], slices.Repeat([]bool{true}, n)) })
		require.True(t, slices.Equal(marked, found), "seed %d", seed)
	}
}

func TestPagedKeepsOnlyPagesThatAreMarkedInPart(t *testing.T) {
	paged := Paged{Fresh: true}
	for addr := 0; addr < 1<<30; addr += 100_000 {
		paged.Clear(isa.Span(addr, 100_000))
		require.LessOrEqual(t, len(paged.pages), 1)
	}
	assert.False(t, paged.Any(isa.Span(0, 1<<30)))
	assert.True(t, paged.All(isa.Span(1<<31, 1<<20)))
}
