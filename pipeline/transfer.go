package pipeline

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A transfer is what is known of a GM access when it is issued. The rest depends on L2, and is settled at its start.
type transfer struct {
	*shape
	tensor *isa.Buffer
	addr   int
	// conflict is how long it waits for banks of UB that the vector unit holds.
	conflict Time
	// arrival, if set, gets the time at which the transfer is over.
	arrival *Time
}

// A shape is all of a transfer but its place. Thousands of transfers wait at a time, and they share a few of these.
type shape struct {
	// bursts are at address 0.
	bursts isa.Region
	path   path
	// least is what the core's own DMA engine needs for so many bursts, and convert what it needs to make them zN.
	least, convert Time
	// filling is how long it writes to L1 or UB at the least.
	filling  Time
	crowding float64
	// ragged has the bursts of a store that is not whole blocks of GM, even where they touch.
	ragged isa.Region
}

// A byPlace remembers the result of a walk over a shape's bursts, for each place in a line at which the shape has
// started. The results are whole pieces of the shortest burst.
type byPlace map[*shape]*[memory.LineBytes]uint32

func (b byPlace) bytesOf(t *transfer, walk func(s *shape, addr int) (bytes int)) int {
	pieces := b[t.shape]
	if pieces == nil {
		if len(b) == mostShapes {
			clear(b)
		}
		pieces = new([memory.LineBytes]uint32)
		b[t.shape] = pieces
	}
	known := &pieces[uint(t.addr)%memory.LineBytes]
	if *known == 0 {
		*known = uint32(walk(t.shape, t.addr) / shortestBurst)
	}
	return int(*known) * shortestBurst
}

// mostShapes bounds what is remembered of a kernel whose copies are all different.
const mostShapes = 1 << 12

func (t *transfer) region() isa.Region {
	r := t.bursts
	r.Addr = t.addr
	return r
}

// shared returns a copy of a shape that never changes.
func (m *model) shared(s *shape) *shape {
	known := m.shapes[*s]
	if known == nil {
		if len(m.shapes) == mostShapes {
			clear(m.shapes)
		}
		known = new(*s)
		m.shapes[*s] = known
	}
	return known
}

// A path says how a transfer goes between GM and the core.
type path uint8

const (
	store path = 1 << iota
	atomic
	bypass
	cubeSide
	fixpipe
)

func (m *model) shapeOf(in *isa.Instr, bursts isa.Region) *shape {
	t := &shape{bursts: bursts, least: cycles(m.CopyMinCycles), crowding: crowding(bursts)}
	t.bursts.Addr = 0
	gm, local := &in.Src0, &in.Dst
	if inGM(local) {
		gm, local = local, gm
		t.path |= store
	}
	if in.Atomic != isa.AtomicNone {
		t.path |= atomic
	}
	if gm.BypassL2 {
		t.path |= bypass
	}
	if local.Buffer.Space != isa.UB {
		t.path |= cubeSide
	}

	switch burst := cycles(m.BurstMinCycles); in.Op.Form() {
	case isa.FormCopy:
		if in.Op == isa.DataCopyPad && t.path&store != 0 && t.noteRagged(gm.Addr, in.Copy.BlockLen, in.Copy.BlockCount) {
			burst = max(burst, cycles(m.RaggedStoreCycles))
		}
		t.least = max(t.least, Time(in.Copy.BlockCount)*burst)
	case isa.FormND2NZ:
		t.least = max(t.least, Time(in.Nd2Nz.NdNum*in.Nd2Nz.NValue)*burst)
		t.convert = at(t.bursts.Bytes*t.bursts.Count, m.ND2NZBpc)
	case isa.FormFixpipe:
		t.path, t.least = t.path|fixpipe, cycles(m.FixpipeMinCycles)
		t.noteRagged(gm.Addr, bursts.Bytes, bursts.Count)
	}
	if bytes := bursts.Bytes * bursts.Count; in.Dst.Buffer.Space == isa.L1 {
		t.filling = max(t.least, t.convert, at(bytes, m.ReadL1Bpc))
	} else if in.Dst.Buffer.Space == isa.UB {
		t.filling = max(t.least, at(bytes, m.ReadUBBpc))
	}
	return m.shared(t)
}

// noteRagged reports whether a store's bursts start or end within a block of GM, and keeps them if so.
func (s *shape) noteRagged(addr, bytes, count int) bool {
	stride := bytes
	if s.bursts.Count > 1 {
		stride = s.bursts.Stride
	}
	if (addr|stride|bytes)%isa.BlockBytes != 0 {
		s.ragged = isa.Region{Bytes: bytes, Count: count, Stride: stride}
	}
	return s.ragged.Count > 0
}

// mergedBytes is how much of a store has to be merged with what GM holds. A burst goes as one request for each line, and
// a request with part of a block in it is merged whole, in pieces of the shortest burst.
func (f *fabric) mergedBytes(t *transfer) int {
	if t.ragged.Count == 1 {
		return t.mergedFrom(t.addr)
	}
	return f.merged.bytesOf(t, (*shape).mergedFrom)
}

func (s *shape) mergedFrom(addr int) (bytes int) {
	const line = memory.LineBytes
	pieces := func(from, to int) int { return ((to-1)/shortestBurst - from/shortestBurst + 1) * shortestBurst }
	for i := range s.ragged.Count {
		from := addr + i*s.ragged.Stride
		to := from + s.ragged.Bytes
		if from%isa.BlockBytes != 0 {
			next := min(to, from-from%line+line)
			bytes, from = bytes+pieces(from, next), next
		}
		if from < to && to%isa.BlockBytes != 0 {
			bytes += pieces(max(from, to-to%line), to)
		}
	}
	return bytes
}

// regionIn is a footprint's part of one tensor. Several matrices in one call are timed as further rows of the first.
func regionIn(tensor *isa.Buffer, footprint []isa.Access) (first isa.Region) {
	further := 0
	for i := range footprint {
		switch a := &footprint[i]; {
		case a.Buffer != tensor:
		case first.Count == 0:
			first = a.Region
		default:
			further += a.Bytes * a.Count
		}
	}
	if further == 0 {
		return first
	}
	return isa.Strided(first.Addr, first.Bytes, first.Count+(further+first.Bytes-1)/first.Bytes, first.Stride)
}

const shortestBurst = 128

// wireBytes is what a transfer's bursts occupy on the way: a short burst is rounded up to a power of two, and a long one
// takes every line that it touches. aligned is the same for bursts that start on a line.
func (f *fabric) wireBytes(t *transfer) (aligned, wire int) {
	const line = memory.LineBytes
	r := &t.bursts
	if r.Bytes < line {
		aligned = r.Count * max(shortestBurst, 1<<bits.Len(uint(r.Bytes-1)))
		return aligned, aligned
	}
	aligned = r.Count * linesOf(0, r.Bytes)
	if r.Count == 1 || r.Stride%line == 0 {
		return aligned, r.Count * linesOf(t.addr, r.Bytes)
	}
	return aligned, f.wire.bytesOf(t, (*shape).wireFrom)
}

func (s *shape) wireFrom(addr int) (bytes int) {
	for i := range s.bursts.Count {
		bytes += linesOf(addr+i*s.bursts.Stride, s.bursts.Bytes)
	}
	return bytes
}

// linesOf is the size of the lines that a burst touches.
func linesOf(addr, bytes int) int {
	const line = memory.LineBytes
	return int((uint(addr)%line + uint(bytes) + line - 1) / line * line)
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
	if r.Count <= 1 || period <= burst {
		return 0
	}
	used := min(r.Count, channels*line/period) * burst / line
	lines := min(r.Count*burst/line, channels)
	return float64(lines-used) / float64(used*(channels-1))
}
