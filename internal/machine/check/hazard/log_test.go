package hazard

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
)

const space = 512

// byteSet is regions byte by byte.
type byteSet [space]bool

func bytesOf(regions ...isa.Region) (set byteSet) {
	for _, r := range regions {
		for i := range r.Count {
			for offset := range r.Bytes {
				set[r.Addr+i*r.Stride+offset] = true
			}
		}
	}
	return set
}

// randomRegion draws from few values, so that regions often meet and have equal strides.
func randomRegion(rng *rand.Rand) isa.Region {
	return isa.Strided(rng.IntN(40), 1+rng.IntN(6), 1+rng.IntN(8), rng.IntN(14))
}

func TestOverlapIsTheFirstSharedRun(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 30_000 {
		a, b := randomRegion(rng), randomRegion(rng)
		inA, inB := bytesOf(a), bytesOf(b)
		var want isa.Region
		for addr := 0; addr < space && (want.Count == 0 || addr == want.End()); addr++ {
			switch {
			case !inA[addr] || !inB[addr]:
			case want.Count == 0:
				want = isa.Span(addr, 1)
			default:
				want = isa.Span(want.Addr, want.Bytes+1)
			}
		}
		if got, ok := a.Overlap(b); got != want || ok != (want.Count > 0) {
			require.Failf(t, "wrong overlap", "%v and %v share %v, not %v", a, b, want, got)
		}
	}
}

func TestJoinKeepsExactlyTheBytes(t *testing.T) {
	rng, joins := rand.New(rand.NewPCG(2, 0)), 0
	for range 30_000 {
		a, b := randomRegion(rng), randomRegion(rng)
		if joined := a; join(&joined, b) {
			joins++
			require.True(t, bytesOf(joined) == bytesOf(a, b), "%v and %v are not %v", a, b, joined)
		} else if joined != a {
			require.Failf(t, "a join that failed changed its region", "%v and %v", a, b)
		}
	}
	require.Greater(t, joins, 100)
}

func TestUnwrittenIsWhatNoCoreStored(t *testing.T) {
	for seed := range uint64(500) {
		rng, l := rand.New(rand.NewPCG(seed, 3)), newLaunch(3, func(Race) {})
		out := &isa.Buffer{Space: isa.GM, Bytes: 1 + rng.IntN(100)}
		var stored []isa.Region
		for block := range 3 {
			c := l.NewCore(block, block)
			for range rng.IntN(5) {
				r, mode := randomRegion(rng), isa.AccessMode(rng.IntN(3))
				if access(c, isa.MTE3, mode, out, r); mode != isa.Read {
					stored = append(stored, r)
				}
			}
		}
		var gaps []isa.Region
		l.Unwritten(out, func(gap isa.Region) { gaps = append(gaps, gap) })
		written, unwritten := bytesOf(stored...), bytesOf(gaps...)
		for addr := range out.Bytes {
			require.NotEqual(t, written[addr], unwritten[addr], "seed %d, byte %d", seed, addr)
		}
		require.False(t, slices.Contains(unwritten[out.Bytes:], true))
	}
}
