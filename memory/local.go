// Package memory models the memories of a chip: each core's UB, L1, L0A, L0B and L0C, the GM that the cores share,
// and which parts of GM are in L2.
//
// Memories hold real bytes in the chip's layouts. Kernel authors reach them through the kernel API. The package is
// for tools that lay out buffers, or ask what a pattern of accesses does to [L2], without running a kernel.
package memory

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Capacity is the size in bytes of one of a core's memories.
func Capacity(c *chip.Chip, space isa.Space) int {
	return [...]int{isa.GM: c.GMBytes, isa.UB: c.UBBytes, isa.L1: c.L1Bytes, isa.L0A: c.L0ABytes, isa.L0B: c.L0BBytes,
		isa.L0C: c.L0CBytes, isa.BT: c.BTBytes, isa.FB: c.FBBytes}[space]
}

// TilingBytes is the size that host tiling is told, which may hold a little back.
func TilingBytes(c *chip.Chip, space isa.Space) int {
	switch space {
	case isa.UB:
		return c.UBTilingBytes
	case isa.L1:
		return c.L1TilingBytes
	}
	return Capacity(c, space)
}

// FillWithJunk makes memory fresh. The junk is a small finite number in every float type: zeros would hide bugs.
func FillWithJunk(b []byte) {
	const hotBytes = 8 << 10 // of the start, which the rest is copied from
	for done := copy(b, []byte{0x3b}); done < len(b); {
		done += copy(b[done:], b[:min(done, hotBytes)])
	}
}

// Usage is how much of a memory a kernel reserved.
type Usage struct {
	PeakBytes     int `json:"peak_bytes"`
	CapacityBytes int `json:"capacity_bytes"`
	TilingBytes   int `json:"tiling_bytes"`
	// Buffers are those that were reserved at the peak. After an overflow, the last one passes the capacity.
	Buffers []diag.Buffer `json:"buffers"`
}

// A Local is one on-chip memory of one core, with its bump allocator.
type Local struct {
	chip    *chip.Chip
	space   isa.Space
	data    []byte
	slab    *slab
	top     int
	buffers []diag.Buffer
	peak    Usage
}

// A slab holds one memory of all cores. The host maps one large allocation several times as fast as many small ones.
type slab struct {
	cores     int
	all, rest []byte
}

// A Pool keeps the bytes of a chip's local memories from one launch to the next. The zero value is ready.
type Pool struct{ slabs [isa.NumSpaces]slab }

// Locals returns one empty memory for each of some cores, in place of those that it returned before. Their bytes are
// allocated when first asked for.
func (p *Pool) Locals(c *chip.Chip, space isa.Space, cores int) []Local {
	locals, shared := make([]Local, cores), &p.slabs[space]
	if shared.cores, shared.rest = cores, shared.all; len(shared.all) < cores*Capacity(c, space) {
		shared.rest = nil
	}
	for i := range locals {
		locals[i] = Local{chip: c, space: space, slab: shared, peak: Unused(c, space)}
	}
	return locals
}

// Unused is the usage of a memory in which nothing was reserved.
func Unused(c *chip.Chip, space isa.Space) Usage {
	return Usage{CapacityBytes: Capacity(c, space), TilingBytes: TilingBytes(c, space), Buffers: []diag.Buffer{}}
}

// Bytes is the whole memory.
func (l *Local) Bytes() []byte {
	if l.data == nil {
		l.allocate()
	}
	return l.data
}

func (l *Local) allocate() {
	size, s := l.peak.CapacityBytes, l.slab
	if s.rest == nil {
		s.all = tensor.Must(tensor.New(tensor.Uint8, s.cores*size)).Bytes()
		s.rest = s.all
	}
	l.data, s.rest = s.rest[:size:size], s.rest[size:]
	FillWithJunk(l.data)
}

// Top is the address after the last reservation.
func (l *Local) Top() int { return l.top }

// Buffers lists the present reservations.
func (l *Local) Buffers() []diag.Buffer { return l.buffers }

// Usage reports the fullest that the memory has been.
func (l *Local) Usage() Usage { return l.peak }

// Reset drops every reservation. The bytes stay.
func (l *Local) Reset() { l.top, l.buffers = 0, nil }

// Reserve records a buffer, and returns a capacity or past-tiling-size finding if it ends too high.
func (l *Local) Reserve(b diag.Buffer) *diag.Finding {
	b.At = b.Site.String()
	if !slices.Contains(l.buffers, b) { // a kernel may make the same fixed tensor in a loop
		l.buffers = append(l.buffers, b)
	}
	end := b.OffsetBytes + b.Count*b.Bytes
	l.top = max(l.top, end)
	if l.top >= l.peak.PeakBytes {
		l.peak.PeakBytes, l.peak.Buffers = l.top, l.buffers
	}

	f := diag.Finding{Memory: l.space.String(), NeedBytes: end}
	switch {
	case end > l.peak.CapacityBytes:
		f.Kind, f.LimitBytes = diag.Capacity, l.peak.CapacityBytes
		f.Message = fmt.Sprintf("%q takes %s to %d of %d B, %d B over", b.Name, l.space, end, f.LimitBytes, end-f.LimitBytes)
		f.Remedy = "use smaller tiles or fewer buffers" + l.largerChips(end)
	case end > l.peak.TilingBytes:
		f.Kind, f.LimitBytes = diag.PastTilingSize, l.peak.TilingBytes
		f.Message = fmt.Sprintf("%q ends at byte %d of %s, %d B past the %d B that host tiling is given",
			b.Name, end, l.space, end-f.LimitBytes, f.LimitBytes)
		f.Remedy = "tile to the tiling size: the vendor's library keeps the rest for messages between cores"
	default:
		return nil
	}
	f.Buffers = slices.Clone(l.buffers)
	return &f
}

func (l *Local) largerChips(bytes int) string {
	families := findings.Families(func(c *chip.Chip) bool { return c.HasAscendC() && Capacity(c, l.space) >= bytes })
	if families == "" {
		return ""
	}
	return "; later buffers are not counted, and those so far would fit the " + families + " chips"
}
