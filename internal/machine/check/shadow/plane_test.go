package shadow

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
)

const size = 5*64*block + 40 // several words of blocks, and a part of one

// plain is a Plane with one element for each byte.
type plain struct {
	marked  [size]bool
	origins [size/block + 1]Origin
}

func addresses(r isa.Region) (all []int) {
	for i := range r.Count {
		for offset := range r.Bytes {
			all = append(all, r.Addr+i*r.Stride+offset)
		}
	}
	return all
}

func randomRegion(rng *rand.Rand) isa.Region {
	for {
		bytes := 1 + rng.IntN(1<<rng.IntN(15))
		if r := isa.Strided(rng.IntN(size), bytes, 1+rng.IntN(4), bytes+rng.IntN(100)); r.End() <= size {
			return r
		}
	}
}

type foundRun struct {
	addr, bytes int
	origin      Origin
}

func (p *plain) runs(lo, hi int) (runs []foundRun) {
	for addr := lo; addr < hi; addr++ {
		switch last := len(runs) - 1; {
		case !p.marked[addr]:
		case last >= 0 && runs[last].addr+runs[last].bytes == addr && runs[last].origin == p.origins[addr/block]:
			runs[last].bytes++
		default:
			runs = append(runs, foundRun{addr, 1, p.origins[addr/block]})
		}
	}
	return runs
}

func (p *plain) change(rng *rand.Rand, twin *Plane) {
	switch r, origin := randomRegion(rng), Origin(rng.IntN(3)); rng.IntN(41) / 20 {
	case 0:
		twin.Set(r, origin)
		for _, addr := range addresses(r) {
			p.marked[addr], p.origins[addr/block] = true, origin
		}
	case 1:
		twin.Clear(r)
		for _, addr := range addresses(r) {
			p.marked[addr] = false
		}
	default:
		twin.Reset(origin == 0)
		clear(p.origins[:])
		for addr := range p.marked {
			p.marked[addr] = origin == 0
		}
	}
}

func TestPlaneAgreesWithAnArray(t *testing.T) {
	for seed := range uint64(10) {
		rng, p, want := rand.New(rand.NewPCG(seed, 0)), Plane{Size: size}, plain{}
		for range 500 {
			want.change(rng, &p)

			r, marked := randomRegion(rng), 0
			for _, addr := range addresses(r) {
				if want.marked[addr] {
					marked++
				}
			}
			require.Equal(t, marked > 0, p.Any(r), "seed %d: Any(%v)", seed, r)
			require.Equal(t, marked == r.Count*r.Bytes, p.All(r), "seed %d: All(%v)", seed, r)
			require.True(t, marked == 0 || p.Near(r.Addr, r.End()), "seed %d: Near(%v)", seed, r)

			clean := p.CleanUntil(r.Addr, r.End())
			require.Empty(t, want.runs(r.Addr, min(clean, r.End())), "seed %d: CleanUntil(%v)", seed, r)
			require.True(t, clean >= r.End() || want.runs(clean, min(clean+block, size)) != nil, "seed %d: CleanUntil(%v)", seed, r)

			var runs []foundRun
			p.Runs(r.Addr, r.End(), func(addr, bytes int, origin Origin) { runs = append(runs, foundRun{addr, bytes, origin}) })
			require.Equal(t, want.runs(r.Addr, r.End()), runs, "seed %d: Runs(%v)", seed, r)

			marks, _ := p.Block(r.Addr)
			require.Equal(t, want.marked[r.Addr], marks>>(r.Addr%block)&1 == 1, "seed %d: Block(%d)", seed, r.Addr)
		}
	}
}

func TestCarryAgreesWithAnArray(t *testing.T) {
	for seed := range uint64(300) {
		rng, p, want := rand.New(rand.NewPCG(seed, 1)), Plane{Size: size}, plain{}
		srcSize, dstSize, elements := 2<<rng.IntN(2), 2<<rng.IntN(2), 1+rng.IntN(1000)
		src, dst := block*rng.IntN(10), block*(140+rng.IntN(10))
		for range 10 {
			r := isa.Strided(src+srcSize*rng.IntN(1000), srcSize*(1+rng.IntN(20)), 1+rng.IntN(3), srcSize*rng.IntN(30))
			p.Set(r, 1)
			for _, addr := range addresses(r) {
				want.marked[addr] = true
			}
		}
		p.Clear(isa.Span(dst, size-dst))
		clear(want.marked[dst:])
		for i := range elements * dstSize {
			want.marked[dst+i] = want.marked[src+i/dstSize*srcSize]
		}
		for i := range want.origins {
			want.origins[i] = 1
		}

		p.Carry(dst, dstSize, src, srcSize, elements)
		var runs []foundRun
		p.Runs(0, size, func(addr, bytes int, origin Origin) { runs = append(runs, foundRun{addr, bytes, origin}) })
		require.Equal(t, want.runs(0, size), runs, "seed %d", seed)
	}
}

func TestAPlaneTakesNoMemoryUntilItIsMarked(t *testing.T) {
	p := Plane{Size: size}
	p.Reset(false)
	p.Clear(isa.Span(0, size))
	require.True(t, p.Untouched())
	p.Set(isa.Span(7, 1), 1)
	require.False(t, p.Untouched())
}

// BenchmarkCleanTile is what an instruction costs when its operands have no marks.
func BenchmarkCleanTile(b *testing.B) {
	p, tile := Plane{Size: 192 << 10}, isa.Span(32<<10, 32<<10)
	p.Reset(true)
	p.Clear(tile)
	for b.Loop() {
		if p.Any(tile) {
			b.Fatal("the tile is marked")
		}
		p.Clear(tile)
	}
}
