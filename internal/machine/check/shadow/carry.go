package shadow

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
)

// Carry adds the marks of some elements to as many others, which may be twice or half as wide. Both start on a block.
// They are apart.
func (p *Plane) Carry(dst, dstSize, src, srcSize, elements int) {
	hi := src + elements*srcSize
	if p.carryCombs(dst, dstSize, isa.Span(src, hi-src), srcSize); !p.anyDirty(src, hi) {
		return
	}
	p.spill(dst, dst+elements*dstSize)
	first, end := blocksOf(src, hi)
	to := dst / block
	p.eachDirty(first, end, func(b int) {
		marks, i, origin := ^p.cell(b).holes, b-first, p.cell(b).origin
		if b == end-1 {
			marks &= bytesOf(b, src, hi)
		}
		switch {
		case dstSize == srcSize:
			p.add(to+i, marks, origin)
		case dstSize > srcSize:
			p.add(to+2*i, doubled(marks&0xffff), origin)
			p.add(to+2*i+1, doubled(marks>>16), origin)
		default:
			p.add(to+i/2, halved(marks)<<(i%2*16), origin)
		}
	})
}

// AnyFirst reports whether test holds for some byte that may begin a run of marks in [lo, hi), which starts on a block
// and is cut into pieces of whole blocks. Each burst of a region that it is given is such a byte, the first of its block.
func (p *Plane) AnyFirst(lo, hi, pieceBytes int, test func(firsts isa.Region) bool) (found bool) {
	for i := range p.combs {
		found = found || p.combs[i].near(lo, hi) && p.combs[i].anyFirst(lo, hi, pieceBytes, test)
	}
	first, end := blocksOf(lo, hi)
	p.eachDirty(first, end, func(b int) {
		addr := b*block + bits.TrailingZeros32(^p.cell(b).holes)
		found = found || addr < hi && test(isa.Span(addr, 1))
	})
	return found
}

func (p *Plane) eachDirty(first, end int, visit func(b int)) {
	for b := p.nextDirty(first, end); b < end; b = p.nextDirty(b+1, end) {
		visit(b)
	}
}

// blocksIn gives the bits of the blocks of word w that lie in [first, end).
func blocksIn(w, first, end int) uint64 {
	from := uint(max(first-w<<6, 0))
	return (1<<uint(min(end-w<<6, 64)) - 1) >> from << from
}

func (p *Plane) add(b int, marks uint32, origin Origin) {
	if marks == 0 {
		return
	}
	p.setCell(b, cell{^(p.marksOf(b) | marks), origin})
	p.everDirty = true
	p.dirty[b>>6] |= 1 << (b & 63)
}

// doubled repeats each of 16 bits.
func doubled(x uint32) uint32 {
	x = (x | x<<8) & 0x00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f
	x = (x | x<<2) & 0x33333333
	return (x | x<<1) & 0x55555555 * 3
}

// halved makes one bit of each two.
func halved(x uint32) uint32 {
	x = (x | x>>1) & 0x55555555
	x = (x | x>>1) & 0x33333333
	x = (x | x>>2) & 0x0f0f0f0f
	x = (x | x>>4) & 0x00ff00ff
	return (x | x>>8) & 0xffff
}
