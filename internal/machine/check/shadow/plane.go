// Package shadow marks bytes of a memory, for example as never written, and remembers where each mark came from.
package shadow

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
)

const block = isa.BlockBytes

// An Origin is the caller's number for where a mark came from. A block remembers one.
type Origin uint16

// A Plane has one mark per byte. Most ranges have none, which one bit per block tells quickly. The zero value of a
// given Size has no marks.
type Plane struct {
	Size int
	// dirty has a bit for each block with a mark. Only for those does the cell mean anything.
	dirty []uint64
	// everDirty saves a plane that has only had combs from looking at those bits.
	everDirty bool
	// cells has those of each word of dirty. They are all zero while they are nil, as they stay where fresh memory is only
	// written in whole blocks.
	cells []*[64]cell
	// batch is the latest allocation for cells, up to the last that is in use.
	batch [][64]cell
	// combs are more marks, which the blocks do not show.
	combs []comb
}

// A cell describes the marks of one block.
type cell struct {
	// holes has a bit for each byte without a mark, so that fresh memory reads as wholly marked.
	holes  uint32
	origin Origin
}

func (p *Plane) blocks() int { return (p.Size + block - 1) / block }

func (p *Plane) allocate() {
	words := (p.blocks() + 63) / 64
	p.dirty, p.cells = make([]uint64, words), make([]*[64]cell, words)
}

func (p *Plane) cell(b int) cell {
	if cells := p.cells[b>>6]; cells != nil {
		return cells[b&63]
	}
	return cell{}
}

func (p *Plane) setCell(b int, c cell) {
	if p.cells[b>>6] == nil {
		p.cells[b>>6] = p.newCells()
	}
	p.cells[b>>6][b&63] = c
}

// newCells allocates in growing batches, so that a plane takes only a few.
func (p *Plane) newCells() *[64]cell {
	if len(p.batch) == cap(p.batch) {
		p.batch = make([][64]cell, 0, min(16+2*cap(p.batch), 64))
	}
	p.batch = p.batch[:len(p.batch)+1]
	return &p.batch[len(p.batch)-1]
}

// Reset marks all bytes with origin 0, or none.
func (p *Plane) Reset(marked bool) {
	if p.combs, p.everDirty = p.combs[:0], marked; !marked {
		clear(p.dirty)
		return
	}
	if p.dirty == nil {
		p.allocate()
	}
	for w, cells := range p.cells {
		if p.dirty[w] = ^uint64(0); cells != nil {
			clear(cells[:])
		}
	}
}

// Untouched reports whether nothing was ever marked.
func (p *Plane) Untouched() bool { return p.dirty == nil }

// bytesOf gives the bits of the bytes of block b that lie in [lo, hi).
func bytesOf(b, lo, hi int) uint32 {
	from, to := max(lo-b*block, 0), min(hi-b*block, block)
	return uint32((uint64(1)<<to - 1) >> from << from)
}

// nextDirty returns the first block from b on that has a mark, or one at or past end.
func (p *Plane) nextDirty(b, end int) int {
	if b >= end || !p.everDirty {
		return end
	}
	if word := p.dirty[b>>6] >> (b & 63); word != 0 {
		return b + bits.TrailingZeros64(word)
	}
	first := b>>6 + 1
	for i, word := range p.dirty[first:max(first, (end+63)>>6)] {
		if word != 0 {
			return (first+i)<<6 + bits.TrailingZeros64(word)
		}
	}
	return end
}

func blocksOf(lo, hi int) (first, end int) {
	return int(uint(lo) / block), int(uint(hi+block-1) / block)
}

// Near reports whether a block that [lo, hi) touches has a mark.
func (p *Plane) Near(lo, hi int) bool {
	p.spill(lo, hi)
	return p.anyDirty(lo, hi)
}

// CleanUntil returns the start of the first block with a mark that [lo, hi) touches, or an address from hi on.
func (p *Plane) CleanUntil(lo, hi int) int {
	p.spill(lo, hi)
	return p.nextDirty(blocksOf(lo, hi)) * block
}

func (p *Plane) anyDirty(lo, hi int) bool {
	first, end := blocksOf(lo, hi)
	return p.everDirty && p.nextDirty(first, end) < end
}

// fromDirty drops the bursts of a region that end before its first dirty block, which it must have.
func (p *Plane) fromDirty(r isa.Region) isa.Region {
	if r.Count <= 1 {
		return r
	}
	if gap := p.nextDirty(blocksOf(r.Addr, r.End()))*block - r.Addr - r.Bytes; gap >= 0 {
		clean := gap/r.Stride + 1
		r.Addr, r.Count = r.Addr+clean*r.Stride, r.Count-clean
	}
	return r
}

// Any reports whether a byte of the region is marked.
func (p *Plane) Any(r isa.Region) bool {
	if len(p.combs) > 0 && p.touching(r) >= 0 {
		return true
	}
	if !p.anyDirty(r.Addr, r.End()) {
		return false
	}
	r = p.fromDirty(r)
	for lo := r.Addr; r.Count > 0; lo, r.Count = lo+r.Stride, r.Count-1 {
		first, end := blocksOf(lo, lo+r.Bytes)
		for b := p.nextDirty(first, end); b < end; b = p.nextDirty(b+1, end) {
			if bytesOf(b, lo, lo+r.Bytes)&^p.cell(b).holes != 0 {
				return true
			}
		}
	}
	return false
}

// All reports whether every byte of the region is marked.
func (p *Plane) All(r isa.Region) bool {
	if p.dirty == nil {
		return false
	}
	p.spill(r.Addr, r.End())
	for lo := r.Addr; r.Count > 0; lo, r.Count = lo+r.Stride, r.Count-1 {
		first, end := blocksOf(lo, lo+r.Bytes)
		for w := first >> 6; w<<6 < end; w++ {
			if blocksIn(w, first, end)&^p.dirty[w] != 0 {
				return false
			}
			for b, cells := max(first, w<<6), p.cells[w]; cells != nil && b < min(end, (w+1)<<6); b++ {
				if holes := cells[b&63].holes; holes != 0 && bytesOf(b, lo, lo+r.Bytes)&holes != 0 {
					return false
				}
			}
		}
	}
	return true
}

// Block returns a bit for each marked byte of the block that holds addr.
func (p *Plane) Block(addr int) (marks uint32, origin Origin) {
	p.spill(addr, addr+1)
	if b := addr / block; p.dirty != nil && p.marksOf(b) != 0 {
		return p.marksOf(b), p.cell(b).origin
	}
	return 0, 0
}

func (p *Plane) marksOf(b int) uint32 {
	if p.dirty[b>>6]>>(b&63)&1 == 0 {
		return 0
	}
	return ^p.cell(b).holes
}

// Set marks a region.
func (p *Plane) Set(r isa.Region, origin Origin) {
	if p.dirty == nil {
		p.allocate()
	}
	if r.Count > 0 && r.Bytes > 0 && r.Stride%block == 0 && r.Stride-r.Bytes >= block {
		p.setComb(comb{r, origin})
		return
	}
	p.spill(r.Addr, r.End())
	p.setBlocks(r, origin)
}

func (p *Plane) setBlocks(r isa.Region, origin Origin) {
	for lo := r.Addr; r.Count > 0; lo, r.Count = lo+r.Stride, r.Count-1 {
		for b, end := blocksOf(lo, lo+r.Bytes); b < end; b++ {
			p.add(b, bytesOf(b, lo, lo+r.Bytes), origin)
		}
	}
}

// Clear removes the marks of a region.
func (p *Plane) Clear(r isa.Region) {
	if len(p.combs) > 0 {
		p.pull(r)
	}
	if !p.anyDirty(r.Addr, r.End()) {
		return
	}
	r = p.fromDirty(r)
	for lo := r.Addr; r.Count > 0; lo, r.Count = lo+r.Stride, r.Count-1 {
		first, end := blocksOf(lo, lo+r.Bytes)
		for w := (first + 1) >> 6; w<<6 < end-1; w++ {
			p.dirty[w] &^= blocksIn(w, first+1, end-1)
		}
		for _, b := range [...]int{first, end - 1} {
			if first < end && p.dirty[b>>6]>>(b&63)&1 == 1 {
				if c := p.cell(b); c.holes|bytesOf(b, lo, lo+r.Bytes) == ^uint32(0) {
					p.dirty[b>>6] &^= 1 << (b & 63)
				} else {
					p.setCell(b, cell{c.holes | bytesOf(b, lo, lo+r.Bytes), c.origin})
				}
			}
		}
	}
}

// Runs calls yield for each run of marked bytes of one origin within [lo, hi), in order.
func (p *Plane) Runs(lo, hi int, yield func(addr, bytes int, origin Origin)) {
	if p.dirty == nil {
		return
	}
	p.spill(lo, hi)
	p.blockRuns(lo, hi, yield)
}

// AppendMarked appends the marked bytes of [lo, hi), in any order. Unlike [Plane.Runs] it leaves combs whole, if it can.
func (p *Plane) AppendMarked(list []isa.Region, lo, hi int) []isa.Region {
	for i := len(p.combs) - 1; i >= 0; i-- {
		c, span := &p.combs[i], isa.Span(lo, hi-lo)
		if !c.near(lo, hi) || !c.touches(span) {
			continue
		}
		if first, end, ok := c.coveredBy(span); ok {
			list = append(list, c.teeth(first, end).Region)
		} else {
			cut := p.take(i)
			p.setBlocks(cut.Region, cut.origin)
		}
	}
	p.blockRuns(lo, hi, func(addr, bytes int, _ Origin) { list = append(list, isa.Span(addr, bytes)) })
	return list
}

// blockRuns is Runs without the combs.
func (p *Plane) blockRuns(lo, hi int, yield func(addr, bytes int, origin Origin)) {
	var from, to int
	var origin Origin
	first, end := blocksOf(lo, hi)
	for b := p.nextDirty(first, end); b < end; b = p.nextDirty(b+1, end) {
		for marks := uint64(bytesOf(b, lo, hi) &^ p.cell(b).holes); marks != 0; {
			start := bits.TrailingZeros64(marks)
			length := bits.TrailingZeros64(^(marks >> start))
			marks &^= (1<<length - 1) << start
			if addr := b*block + start; addr != to || p.cell(b).origin != origin || from == to {
				if from < to {
					yield(from, to-from, origin)
				}
				from, origin = addr, p.cell(b).origin
			}
			to = b*block + start + length
		}
	}
	if from < to {
		yield(from, to-from, origin)
	}
}
