package shadow

import "github.com/aicoresim/aicoresim/isa"

// A comb is the same bytes of many rows, as padding is. It is kept as one region for as long as instructions take its
// teeth whole or leave them alone, so that its cost does not grow with the rows. Anything else spills it into blocks.
//
// Its stride is whole blocks, and its teeth share none. From the first to the last, no block is dirty or passed by
// another comb.
type comb struct {
	isa.Region
	origin Origin
}

// maxCombs bounds the search that every call begins with.
const maxCombs = 16

func (c *comb) tooth(i int) isa.Region { return isa.Span(c.Addr+i*c.Stride, c.Bytes) }

// teeth returns the part of the comb from one tooth to before another.
func (c *comb) teeth(first, end int) comb {
	return comb{isa.Region{Addr: c.tooth(first).Addr, Bytes: c.Bytes, Count: end - first, Stride: c.Stride}, c.origin}
}

// before counts the teeth that start before addr.
func (c *comb) before(addr int) int { return min(c.Count, max(0, addr-c.Addr+c.Stride-1)/c.Stride) }

// near reports whether the comb passes a block that [lo, hi) touches.
func (c *comb) near(lo, hi int) bool {
	return c.Addr&^(block-1) < hi && lo&^(block-1) < c.Addr+(c.Count-1)*c.Stride+c.Bytes
}

func (c *comb) touches(r isa.Region) bool {
	if r.Count == 0 || r.Bytes == 0 {
		return false
	}
	if r.Count == 1 && r.Addr <= c.Addr {
		return r.Addr+r.Bytes > c.Addr
	}
	if gap := r.Addr - c.Addr; r.Stride == c.Stride && -c.Stride <= gap && gap+r.Bytes <= 0 && gap+c.Stride >= c.Bytes {
		return false // the same rows, without their padding
	}
	_, ok := c.Overlap(r)
	return ok
}

// coveredBy returns the teeth within a region that touches the comb. It fails unless each is plainly in or out.
func (c *comb) coveredBy(r isa.Region) (first, end int, ok bool) {
	if r.Count == 1 && r.Addr <= c.Addr && c.End() <= r.End() {
		return 0, c.Count, true
	}
	first, end = c.before(r.Addr), c.before(r.End())
	inStep := r.Count == 1 || r.Stride == c.Stride && (c.tooth(first).Addr-r.Addr)%r.Stride+c.Bytes <= r.Bytes
	return first, end, inStep && (first == 0 || c.tooth(first-1).End() <= r.Addr) && c.tooth(end-1).End() <= r.End()
}

// touching returns the index of a comb with a tooth in the region, or -1.
func (p *Plane) touching(r isa.Region) int {
	end := r.End()
	for i := range p.combs {
		if c := &p.combs[i]; c.Addr < end && c.End() > r.Addr && c.touches(r) {
			return i
		}
	}
	return -1
}

// take removes a comb, and puts the last in its place.
func (p *Plane) take(i int) comb {
	c, last := p.combs[i], len(p.combs)-1
	p.combs[i], p.combs = p.combs[last], p.combs[:last]
	return c
}

// keep stores a comb whose blocks are free.
func (p *Plane) keep(c comb) {
	if c.Count > 0 && len(p.combs) < maxCombs {
		p.combs = append(p.combs, c)
	} else {
		p.setBlocks(c.Region, c.origin)
	}
}

// spill turns the combs near [lo, hi) into marks of blocks.
func (p *Plane) spill(lo, hi int) {
	for i := len(p.combs) - 1; i >= 0; i-- {
		if p.combs[i].near(lo, hi) {
			c := p.take(i)
			p.setBlocks(c.Region, c.origin)
		}
	}
}

// pull removes the teeth that a region covers, and spills the combs that it cuts in other ways.
func (p *Plane) pull(r isa.Region) {
	for i := p.touching(r); i >= 0; i = p.touching(r) {
		c := p.take(i)
		if first, end, ok := c.coveredBy(r); ok {
			p.keep(c.teeth(0, first))
			p.keep(c.teeth(end, c.Count))
		} else {
			p.setBlocks(c.Region, c.origin)
		}
	}
}

// continues reports whether the comb's teeth would be the next ones of another.
func (c *comb) continues(head *comb) bool {
	return head.Addr+head.Count*head.Stride == c.Addr && head.teeth(head.Count, head.Count+c.Count) == *c
}

// setComb marks a comb, as one with those that it continues or that continue it.
func (p *Plane) setComb(c comb) {
	p.pull(c.Region)
	for i := len(p.combs) - 1; i >= 0; i-- {
		if other := &p.combs[i]; c.continues(other) || other.continues(&c) {
			c.Addr, c.Count = min(c.Addr, other.Addr), c.Count+other.Count
			p.take(i)
		}
	}
	if p.Near(c.Addr, c.End()) {
		p.setBlocks(c.Region, c.origin)
	} else {
		p.keep(c)
	}
}

// carryCombs is Carry for the combs in the source, bar those that it has to spill.
func (p *Plane) carryCombs(dst, dstSize int, src isa.Region, srcSize int) {
	var room [maxCombs]comb
	sources := room[:0] // Set changes the list
	for i := range p.combs {
		if c := &p.combs[i]; c.near(src.Addr, src.End()) && c.touches(src) {
			sources = append(sources, *c)
		}
	}
	for i := range sources {
		c := &sources[i]
		first, end, ok := c.coveredBy(src)
		if !ok || (c.Addr|c.Bytes)%srcSize != 0 {
			p.spill(c.Addr, c.End())
			continue
		}
		*c = c.teeth(first, end)
		scaled := func(bytes int) int { return bytes / srcSize * dstSize }
		p.Set(isa.Region{Addr: dst + scaled(c.Addr-src.Addr), Bytes: scaled(c.Bytes), Count: c.Count, Stride: scaled(c.Stride)}, c.origin)
	}
}

// anyFirst is AnyFirst for one comb.
func (c *comb) anyFirst(lo, hi, pieceBytes int, test func(firsts isa.Region) bool) bool {
	for addr := c.Addr; addr < c.Addr+c.Bytes; addr = addr&^(block-1) + block {
		if addr != c.Addr && c.Stride%pieceBytes == 0 && (addr-lo)%pieceBytes != 0 {
			continue
		}
		firsts := comb{Region: isa.Region{Addr: addr, Bytes: 1, Count: c.Count, Stride: c.Stride}}
		if test(firsts.teeth(firsts.before(lo), firsts.before(hi)).Region) {
			return true
		}
	}
	return false
}
