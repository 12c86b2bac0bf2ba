package pipeline

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A path says how a transfer goes between GM and the core.
type path uint8

const (
	store path = 1 << iota
	atomic
	bypass
	cubeSide
)

// describeTransfer notes what is known of a GM transfer at issue. Its time depends on L2, so it is settled at its start.
func (m *model) describeTransfer(r *record, in *isa.Instr, footprint []isa.Access) {
	gm, local := &in.Src0, &in.Dst
	if in.Dst.Buffer.Space == isa.GM {
		gm, local = local, gm
		r.path |= store
	}
	if in.Atomic != isa.AtomicNone {
		r.path |= atomic
	}
	if gm.BypassL2 {
		r.path |= bypass
	}
	if local.Buffer.Space != isa.UB {
		r.path |= cubeSide
	}

	// Several matrices in one call are timed as further rows of the first.
	for i := range footprint {
		if a := &footprint[i]; a.Buffer == gm.Buffer && r.kind != transfer {
			r.kind, r.region = transfer, a.Region
		} else if a.Buffer == gm.Buffer {
			rows := (a.Bytes*a.Count + r.region.Bytes - 1) / r.region.Bytes
			r.region = isa.Strided(r.region.Addr, r.region.Bytes, r.region.Count+rows, r.region.Stride)
		}
	}

	// busy is the least that the core's own DMA engine needs, wherever the bytes are.
	bytes, burst := r.region.Bytes*r.region.Count, cycles(m.BurstMinCycles)
	r.busy = cycles(m.CopyMinCycles)
	switch in.Op.Form() {
	case isa.FormCopy:
		if in.Op == isa.DataCopyPad && (r.region.Addr|r.region.Stride|in.Copy.BlockLen)%isa.BlockBytes != 0 {
			burst = max(burst, cycles(m.RaggedBurstCycles))
		}
		r.busy = max(r.busy, Time(in.Copy.BlockCount)*burst)
	case isa.FormND2NZ:
		r.busy = max(r.busy, Time(in.Nd2Nz.NdNum*in.Nd2Nz.NValue)*burst, at(bytes, m.ND2NZBpc))
	case isa.FormFixpipe:
		r.busy = cycles(m.FixpipeMinCycles)
	}
}

const shortestBurst = 128

// wireBytes is what a region's bursts occupy on the way: a short burst is rounded up to a power of two, and a long one
// takes every line that it touches. aligned is the same for bursts that start on a line.
func wireBytes(r isa.Region) (aligned, wire int) {
	const line = memory.LineBytes
	if r.Bytes < line {
		aligned = r.Count * max(shortestBurst, 1<<bits.Len(uint(r.Bytes-1)))
		return aligned, aligned
	}
	aligned = r.Count * ((r.Bytes + line - 1) / line * line)
	if r.Addr%line == 0 && (r.Count == 1 || r.Stride%line == 0) {
		return aligned, aligned
	}
	for i := range r.Count {
		wire += ((r.Addr+i*r.Stride)%line + r.Bytes + line - 1) / line * line
	}
	return aligned, wire
}

// channels is how many lines in a row go to different channels of the memory system. It is assumed: a stride of this
// many lines is the largest that has been measured, and the slowest.
const channels = 64

// crowding says how far a region's bursts fall on the same channels, as they do when its stride is a multiple of a
// large power of two: from 0 when they spread over all, to 1 when one channel has every line.
func crowding(r isa.Region) float64 {
	const line = memory.LineBytes
	period := min(r.Stride&-r.Stride, channels*line)
	burst := (r.Bytes + line - 1) / line * line
	if r.Count == 1 || period <= burst {
		return 0
	}
	used := min(r.Count, channels*line/period) * burst / line
	lines := min(r.Count*burst/line, channels)
	return float64(lines-used) / float64(used*(channels-1))
}
