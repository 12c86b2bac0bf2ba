package shadow

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
)

func TestPagedAndSparseAgreeWithOneMarkPerByte(t *testing.T) {
	const bytes = 3 * pageBytes
	for seed := range uint64(4) {
		rng, fresh, sparse := rand.New(rand.NewPCG(seed, 0)), &Paged{}, &Sparse{}
		var paged interface {
			Any(isa.Region) bool
			Clear(isa.Region)
			Runs(lo, hi int, yield func(addr, bytes int, origin Origin))
		} = sparse
		if seed%2 == 0 {
			paged = fresh
		}
		marked := slices.Repeat([]bool{paged == fresh}, bytes)
		for range 150 {
			length := 1 + rng.IntN(1<<rng.IntN(20))
			r := isa.Strided(max(0, rng.IntN(3)*pageBytes-rng.IntN(1<<rng.IntN(18))), length, 1+rng.IntN(5), length+rng.IntN(200))
			if r.End() > bytes {
				continue
			}
			addrs := addresses(r)
			require.Equal(t, slices.ContainsFunc(addrs, func(a int) bool { return marked[a] }), paged.Any(r))
			if paged == fresh {
				require.Equal(t, !slices.ContainsFunc(addrs, func(a int) bool { return !marked[a] }), fresh.All(r))
			}
			set := paged == sparse && rng.IntN(2) == 0
			if set {
				sparse.Set(r, 1)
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
	paged := Paged{}
	for addr := 0; addr < 1<<30; addr += 100_000 {
		paged.Clear(isa.Span(addr, 100_000))
		require.LessOrEqual(t, len(paged.pages), 1)
	}
	assert.False(t, paged.Any(isa.Span(0, 1<<30)))
	assert.True(t, paged.All(isa.Span(1<<31, 1<<20)))
}
