package shadow

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
)

// randomRows returns regions that often continue, cover or cut one another.
func randomRows(rng *rand.Rand) isa.Region {
	pick := func(from ...int) int { return from[rng.IntN(len(from))] }
	addr, stride, rows := 512*rng.IntN(16), pick(64, 128, 128, 128, 256), pick(1, 2, 4, 4, 8)
	if rng.IntN(4) == 0 {
		return isa.Span(addr+pick(0, 0, 0, 40), rows*stride)
	}
	return isa.Region{Addr: addr + pick(0, 32, 34, 34, 34, 35), Bytes: pick(4, 30, 30, 30, 32, 60), Count: rows, Stride: stride}
}

// allRuns spills the combs of a copy.
func allRuns(p Plane) (runs []foundRun) {
	p.dirty, p.cells, p.combs = slices.Clone(p.dirty), slices.Clone(p.cells), slices.Clone(p.combs)
	p.batch = nil
	for w, cells := range p.cells {
		if cells != nil {
			p.cells[w] = new(*cells)
		}
	}
	p.Runs(0, size, func(addr, bytes int, origin Origin) { runs = append(runs, foundRun{addr, bytes, origin}) })
	return runs
}

func firsts(p *Plane, lo, hi int) (addrs []int) {
	p.AnyFirst(lo, hi, block, func(r isa.Region) bool {
		addrs = append(addrs, addresses(r)...)
		return false
	})
	slices.Sort(addrs)
	return addrs
}

func TestCombsEqualTheirBlocks(t *testing.T) {
	for seed := range uint64(400) {
		rng, p, twin := rand.New(rand.NewPCG(seed, 2)), Plane{Size: size}, Plane{Size: size}
		p.allocate()
		twin.allocate()
		for range 40 {
			switch r, origin := randomRows(rng), Origin(rng.IntN(2)); rng.IntN(5) {
			case 0, 1:
				p.Set(r, origin)
				twin.setBlocks(r, origin)
			case 2, 3:
				p.Clear(r)
				twin.Clear(r)
			default:
				src, srcSize, dstSize, elements := 512*rng.IntN(7), 2<<rng.IntN(2), 2<<rng.IntN(2), 32*rng.IntN(12)+1+31*rng.IntN(2)
				dst := 512 * (10 + rng.IntN(7))
				p.Carry(dst, dstSize, src, srcSize, elements)
				twin.Carry(dst, dstSize, src, srcSize, elements)
				// Where two blocks become one, either origin may be the one that it remembers.
				p.relabel()
				twin.relabel()
			}
			r := randomRows(rng)
			require.Equal(t, twin.Any(r), p.Any(r), "seed %d: Any(%v)", seed, r)
			require.Equal(t, firsts(&twin, r.Addr&^31, r.End()), firsts(&p, r.Addr&^31, r.End()), "seed %d: AnyFirst(%v)", seed, r)
			require.Equal(t, allRuns(twin), allRuns(p), "seed %d", seed)

			var want, got []int
			twin.Runs(r.Addr, r.End(), func(addr, bytes int, _ Origin) { want = append(want, addresses(isa.Span(addr, bytes))...) })
			for _, marked := range p.AppendMarked(nil, r.Addr, r.End()) {
				got = append(got, addresses(marked)...)
			}
			slices.Sort(got)
			require.True(t, slices.Equal(want, got), "seed %d: AppendMarked(%v)", seed, r)
		}
	}
}

// relabel gives all marks one origin.
func (p *Plane) relabel() {
	for b := range p.blocks() {
		p.setCell(b, cell{holes: p.cell(b).holes})
	}
	for i := range p.combs {
		p.combs[i].origin = 0
	}
}

func TestPaddingStaysOneCombThroughACast(t *testing.T) {
	p := Plane{Size: size}
	p.Set(isa.Strided(98, 30, 7, 128), 3) // rows of 49 halves, loaded in two runs
	p.Set(isa.Strided(7*128+98, 30, 13, 128), 3)
	p.Carry(4096, 4, 0, 2, 20*64)
	p.Clear(isa.Span(0, 20*128))
	p.Clear(isa.Strided(4096, 32, 20, 256))

	assert.Equal(t, []comb{{isa.Strided(4096+196, 60, 20, 256), 3}}, p.combs)
	assert.False(t, p.anyDirty(0, size))
}
