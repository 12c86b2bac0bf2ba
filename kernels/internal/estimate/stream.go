package estimate

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// A Stream is a vector kernel that loads, computes and stores tile after tile.
type Stream struct {
	Cores, Buffers int
	// Of all the Items, the busiest core has a Share, and takes a Tile at a time.
	Items, Share, Tile int
	// The bytes of an item.
	LoadBytes, StoreBytes float64
	// Ragged is [Chip.RaggedRow], if the items are stored as such rows.
	Ragged float64
	// Vector is the time of a tile of some items, and Held the part of that for which it keeps its input's buffer.
	Vector func(items int) float64
	Held   float64
}

// Stream is the time from the first load to the last store. Small tiles fill and drain the pipes sooner, and large
// ones spend less on starting calls.
func (c Chip) Stream(s Stream) float64 {
	tile := min(s.Tile, s.Share)
	before := float64((s.Share - 1) / tile) // the tiles before the last
	last := s.Share - int(before)*tile
	readBpc, latency := c.readBpc(s.Cores, float64(s.Items)*s.LoadBytes)
	perLoad, perStore := s.LoadBytes/readBpc, max(s.Ragged, s.StoreBytes/min(c.WriteBpc, c.L2Bpc()/float64(s.Cores)))
	load, vector := float64(tile)*perLoad, s.Vector(tile)

	// Cores that the vector unit holds back do not all load at once.
	busy := min(1, load/vector)
	refill := max(float64(tile)*s.LoadBytes/c.ReadMissBpc, load*busy*busy) + min(latency, c.MissLatency(busy))
	period := max(vector, float64(tile)*perStore, (max(refill, float64(tile)*s.Ragged)+s.Held*vector)/float64(s.Buffers))
	allLoads := max(float64(s.Items)/float64(s.Cores)*perLoad, float64(s.Share)*s.LoadBytes/c.ReadMissBpc)
	return latency + max(load+before*period, allLoads) + s.Vector(last) + float64(last)*perStore
}

// BypassPays reports whether reading the input past L2 saves DRAM time. It does if the input would push out lines of the
// output, which then have to be written back; but bursts that share a line each fetch it.
func (c Chip) BypassPays(inBytes, outBytes, burstBytes int) bool {
	const leastGain = 1.02 // the input may be in L2 already
	in, out, l2 := float64(inBytes), float64(outBytes), float64(c.L2Bytes)
	through := in + c.WriteBackFactor*out*max(0, 1-l2/(in+out))
	if burstBytes%kit.LineBytes != 0 {
		in += in * kit.LineBytes / float64(burstBytes)
	}
	return isa.Has(c.Chip, isa.L2Bypass) && through > leastGain*(in+c.WriteBackFactor*max(0, out-l2))
}

// RaggedRow is what a store of rows that are no whole blocks takes for each row, on each of some cores. One unit merges
// both ends of every row with what GM holds.
func (c Chip) RaggedRow(cores, rowBytes int) float64 {
	const piece = kit.LineBytes / 4
	return max(c.RaggedStoreCycles, float64(cores*(min(rowBytes, kit.LineBytes)+piece))/c.MergeBpc)
}

// Pack is the time of [kit.Packer.Pack] for some bytes.
func (c Chip) Pack(bytes int) float64 {
	_, rate := isa.GatherMask.Cost(2)
	return c.Calls(1, float64(rate*bytes)/isa.RepeatBytes)
}
