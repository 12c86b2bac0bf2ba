package hazard

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
)

// The rules of order are tested against a slow checker in package faults. These tests are of long runs.

var (
	gm = &isa.Buffer{Space: isa.GM, Bytes: 1 << 40}
	ub = &isa.Buffer{Space: isa.UB, Bytes: 192 << 10}
)

const tile = 1024

func tileAt(i int) isa.Region { return isa.Span(i*tile, tile) }

func newLaunch(cores int, onRace func(Race)) *Launch {
	ids := make([]isa.Core, cores)
	for i := range ids {
		ids[i] = isa.Core{Kind: isa.AIV, Index: i, Group: i / 2}
	}
	return NewLaunch(chip.Default(), ids, []bool{true}, func(r Race) bool {
		onRace(r)
		return true
	})
}

// access returns the number of races that it has within its core.
func access(c *Core, pipe isa.Pipe, mode isa.AccessMode, b *isa.Buffer, r isa.Region) int {
	in, footprint := isa.Instr{Op: isa.DataCopy, Pipe: pipe}, [...]isa.Access{{Region: r, Buffer: b, Mode: mode}}
	races := len(c.Races(&in, footprint[:]))
	c.Record(&in, footprint[:], nil, Store{})
	return races
}

// stream takes one tile through a core, with two buffers in UB.
func stream(c *Core, round, index int) (races int) {
	local := tileAt(round % 2)
	races += access(c, isa.MTE2, isa.Read, gm, tileAt(index)) + access(c, isa.MTE2, isa.Write, ub, local)
	c.Handshake(isa.MTE2, isa.V)
	races += access(c, isa.V, isa.Write, ub, local)
	c.Handshake(isa.V, isa.MTE3)
	races += access(c, isa.MTE3, isa.Read, ub, local) + access(c, isa.MTE3, isa.Write, gm, tileAt(index))
	c.Handshake(isa.MTE3, isa.MTE2)
	return races
}

// handOver has one core of a pair store a tile, and the other load it between two barriers of the pair.
func handOver(writer, reader *Core, r isa.Region) {
	meet := func() {
		writer.CrossSet(isa.Flag{Src: isa.MTE3, Mode: isa.CrossVectors}, "", nil)
		reader.CrossSet(isa.Flag{Src: isa.MTE2, Mode: isa.CrossVectors}, "", nil)
		writer.CrossWait(0)
		reader.CrossWait(0)
	}
	access(writer, isa.MTE3, isa.Write, gm, r)
	meet()
	access(reader, isa.MTE2, isa.Read, gm, r)
	meet()
}

func entries(c *Core) (n int) {
	for _, logs := range c.logs {
		for _, l := range cmp.Or(logs, new(memoryLogs)).all {
			n += len(l.entries)
		}
	}
	return n
}

func TestStreamingTakesBoundedMemoryAndForgetsNoByte(t *testing.T) {
	const rounds = 50_000
	var races []Race
	l := newLaunch(3, func(r Race) { races = append(races, r) })
	even, odd, late := l.NewCore(0, 0), l.NewCore(1, 1), l.NewCore(2, 2)
	local := 0
	for i := range rounds {
		local += stream(even, i, 2*i) + stream(odd, i, 2*i+1)
	}
	assert.Zero(t, local)
	assert.Empty(t, races)
	assert.Less(t, entries(even), rounds/10)

	access(late, isa.MTE2, isa.Read, gm, isa.Span(7*tile, 1))
	l.Finish()
	if assert.Len(t, races, 1) {
		assert.Equal(t, [2]int{1, 2}, [2]int{races[0].First.Block, races[0].Second.Block})
		assert.Equal(t, isa.Span(7*tile, 1), races[0].Shared)
	}
}

func TestALongPingPongIsOrderedUntilOneRoundIsNot(t *testing.T) {
	races := 0
	l := newLaunch(2, func(Race) { races++ })
	writer, reader := l.NewCore(0, 0), l.NewCore(1, 1)
	for i := range 10_000 {
		handOver(writer, reader, tileAt(i%2))
	}
	l.Finish()
	assert.Zero(t, races)
	assert.Less(t, entries(writer), 5000)

	access(reader, isa.MTE2, isa.Read, gm, tileAt(0))
	access(writer, isa.MTE3, isa.Write, gm, tileAt(0))
	l.Finish()
	assert.Equal(t, 1, races)
}

func TestARaceIsFoundWhereverASweepFalls(t *testing.T) {
	for _, before := range []int{0, 2047, 2048, 2049, 6000} {
		races := 0
		l := newLaunch(2, func(Race) { races++ })
		writer, reader := l.NewCore(0, 0), l.NewCore(1, 1)
		for i := range before + 3000 {
			if i == before {
				access(writer, isa.MTE3, isa.Write, gm, tileAt(1<<20))
				access(reader, isa.MTE2, isa.Read, gm, tileAt(1<<20))
			}
			handOver(writer, reader, tileAt(i))
		}
		l.Finish()
		assert.Equal(t, 1, races, "after %d rounds", before)
	}
}

// BenchmarkStream is five accesses and three flags.
func BenchmarkStream(b *testing.B) {
	const cores = 40
	l := newLaunch(cores, func(Race) { b.Fatal("a race") })
	var all []*Core
	for i := range cores {
		all = append(all, l.NewCore(i, i))
	}
	for i := 0; b.Loop(); i++ {
		stream(all[i%cores], i/cores, i)
	}
}

// BenchmarkPingPong is two accesses and two cross-core barriers, for each of some pairs of cores.
func BenchmarkPingPong(b *testing.B) {
	for _, pairs := range []int{1, 20} {
		b.Run(fmt.Sprint(pairs, " pairs"), func(b *testing.B) {
			l := newLaunch(2*pairs, func(Race) { b.Fatal("a race") })
			var all []*Core
			for i := range 2 * pairs {
				all = append(all, l.NewCore(i, i))
			}
			for i := 0; b.Loop(); i++ {
				pair := i % pairs
				handOver(all[2*pair], all[2*pair+1], tileAt(2*pair+i/pairs%2))
			}
		})
	}
}

func TestPastTheLimitOldTilesAreRetiredAndStillCount(t *testing.T) {
	const cores, across, bands, rows, missing = 3, 8, 20000, 4, 12345
	l := newLaunch(cores, func(r Race) { t.Errorf("%+v", r) })
	l.maxEntries = 8192
	var running [cores]*Core
	for i := range running {
		running[i] = l.NewCore(i, i)
	}
	tileOf := func(i int) isa.Region {
		return isa.Strided((i/across*rows*across+i%across)*tile, tile, rows, across*tile)
	}
	for i := range across * bands {
		if c := running[i%cores]; i != missing {
			access(c, isa.MTE3, isa.Write, gm, tileOf(i))
			c.Barrier(isa.MTE3)
		}
	}
	l.Finish()
	logs := l.tensors[0]
	assert.Less(t, logs.kept+logs.fresh+len(logs.retired), across*bands/3)
	assert.True(t, l.Forgot(gm))

	var gaps []isa.Region
	l.Unwritten(&isa.Buffer{Bytes: bands * rows * across * tile}, func(gap isa.Region) { gaps = append(gaps, gap) })
	assert.Len(t, gaps, rows)
	assert.Equal(t, isa.Span(tileOf(missing).Addr, tile), gaps[0])
}
