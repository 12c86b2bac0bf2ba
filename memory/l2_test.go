package memory_test

import (
	"container/list"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// plainLRU is the cache that L2 approximates.
type plainLRU struct {
	capacity int
	order    list.List // of *plainLine, newest first
	lines    map[int]*list.Element
}

type plainLine struct {
	index int
	dirty bool
}

func (c *plainLRU) touch(r isa.Region, write bool) (t memory.Lines) {
	for burst := range r.Count {
		addr := r.Addr + burst*r.Stride
		for index := addr / memory.LineBytes; index <= (addr+r.Bytes-1)/memory.LineBytes; index++ {
			if e, ok := c.lines[index]; ok {
				t.Hits++
				c.order.MoveToFront(e)
			} else {
				t.Misses++
				c.lines[index] = c.order.PushFront(&plainLine{index: index})
			}
			if write {
				c.lines[index].Value.(*plainLine).dirty = true
			}
			if c.order.Len() > c.capacity {
				oldest := c.order.Remove(c.order.Back()).(*plainLine)
				if delete(c.lines, oldest.index); oldest.dirty {
					t.WriteBacks++
				}
			}
		}
	}
	return t
}

func lineSpan(first, lines int) isa.Region {
	return isa.Span(first*memory.LineBytes, lines*memory.LineBytes)
}

func sum(a, b memory.Lines) memory.Lines {
	return memory.Lines{Hits: a.Hits + b.Hits, Misses: a.Misses + b.Misses, WriteBacks: a.WriteBacks + b.WriteBacks}
}

func TestL2OnPaper(t *testing.T) {
	l2 := memory.NewL2(8 * memory.LineBytes)
	assert.True(t, l2.Empty())
	assert.Equal(t, memory.Lines{Misses: 4}, l2.Touch(new(isa.Buffer), lineSpan(0, 4), true))
	assert.False(t, l2.Empty())
	assert.Equal(t, memory.Lines{Hits: 2, Misses: 4}, l2.Touch(new(isa.Buffer), lineSpan(2, 6), false))
	assert.Equal(t, memory.Lines{Hits: 1}, l2.Touch(new(isa.Buffer), lineSpan(0, 1), false))
	// Lines 1 to 4 are now the oldest, and a read has left 2 and 3 dirty.
	assert.Equal(t, memory.Lines{Misses: 4, WriteBacks: 3}, l2.Touch(new(isa.Buffer), lineSpan(100, 4), false))
	assert.Equal(t, memory.Lines{Hits: 1}, l2.Touch(new(isa.Buffer), lineSpan(0, 1), false))
	// Two bursts of 2 B, each across the end of a line.
	assert.Equal(t, memory.Lines{Misses: 4}, memory.NewL2(1<<20).Touch(new(isa.Buffer), isa.Strided(511, 2, 2, 1024), false))
}

func TestL2FollowsAPlainLRU(t *testing.T) {
	const capacity = 4096
	for name, next := range map[string]func(r *rand.Rand, i int) isa.Region{
		"a loop that fits":   func(_ *rand.Rand, i int) isa.Region { return lineSpan(i%250*16, 16) },
		"a loop that cannot": func(_ *rand.Rand, i int) isa.Region { return lineSpan(i%270*16, 16) },
		"a long stream":      func(_ *rand.Rand, i int) isa.Region { return lineSpan(i*32, 32) },
		"random spans": func(r *rand.Rand, _ int) isa.Region {
			return isa.Span(r.IntN(2*capacity*memory.LineBytes), 1+r.IntN(16<<10))
		},
		"random tiles": func(r *rand.Rand, _ int) isa.Region {
			return isa.Strided(r.IntN(3*capacity*memory.LineBytes), 1+r.IntN(600), 1+r.IntN(16), 8<<10)
		},
		"hot lines beside a stream": func(r *rand.Rand, i int) isa.Region {
			return lineSpan([]int{r.IntN(capacity / 4), capacity + i*8}[i%2], 16)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			l2, plain := memory.NewL2(capacity*memory.LineBytes), plainLRU{capacity: capacity, lines: map[int]*list.Element{}}
			var got, want memory.Lines
			for i := range 10_000 {
				region, write := next(r, i), r.IntN(3) == 0
				got, want = sum(got, l2.Touch(new(isa.Buffer), region, write)), sum(want, plain.touch(region, write))
			}
			touched := want.Hits + want.Misses
			assert.Equal(t, touched, got.Hits+got.Misses)
			assert.InDelta(t, want.Misses, got.Misses, 0.005*float64(touched))
			assert.InDelta(t, want.WriteBacks, got.WriteBacks, 0.005*float64(touched))
		})
	}
}

func TestL2KeepsColdLinesWhileHotOnesAreRewritten(t *testing.T) {
	const capacity = 1024
	l2 := memory.NewL2(capacity * memory.LineBytes)
	l2.Touch(new(isa.Buffer), lineSpan(5000, 100), true)
	var hot memory.Lines
	for range 100 {
		hot = sum(hot, l2.Touch(new(isa.Buffer), lineSpan(0, 200), true))
	}
	assert.Equal(t, memory.Lines{Hits: 99 * 200, Misses: 200}, hot)
	assert.Equal(t, memory.Lines{Hits: 100}, l2.Touch(new(isa.Buffer), lineSpan(5000, 100), false))
}

func BenchmarkL2Tiles(b *testing.B) {
	const side, rows = 16 << 10, 256 // bytes of a matrix row, and rows of a tile
	l2, tile := memory.NewL2(192<<20), 0
	for b.Loop() {
		l2.Touch(new(isa.Buffer), isa.Strided(tile/32%64*rows*side+tile%32*memory.LineBytes, memory.LineBytes, rows, side), false)
		tile++
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(tile*rows), "ns/line")
}

func ExampleL2() {
	l2 := memory.NewL2(4 * memory.LineBytes)
	fmt.Printf("%+v\n", l2.Touch(new(isa.Buffer), isa.Span(0, 2048), true))
	fmt.Printf("%+v\n", l2.Touch(new(isa.Buffer), isa.Span(1024, 2048), false))
	// Output:
	// {Hits:0 Misses:4 WriteBacks:0}
	// {Hits:2 Misses:2 WriteBacks:2}
}

func TestDroppedLinesMissAndAreNotWrittenBack(t *testing.T) {
	l2, tensor := memory.NewL2(8192*memory.LineBytes), &isa.Buffer{}
	l2.Touch(tensor, lineSpan(0, 8192), true)
	l2.Drop(0, 4000*memory.LineBytes+1, 200*memory.LineBytes) // parts of 201 lines, on two pages
	assert.Equal(t, memory.Lines{Hits: 8192 - 201, Misses: 201}, l2.Touch(tensor, lineSpan(0, 8192), false))
	l2.Drop(0, 0, 1<<30)
	assert.True(t, l2.Empty())
}
