package shadow

import "github.com/aicoresim/aicoresim/isa"

const pageBytes = 256 << 10

// A Paged is a [Plane] for GM that starts with all bytes marked, with origin 0, and only loses marks. Only pages that
// are marked in part take memory, so a kernel can stream through gigabytes.
type Paged struct {
	pages map[int]*Plane
	// cleared has a bit for each page that has lost all marks.
	cleared []uint64
	spare   *Plane
}

func (g *Paged) isFresh(page int) bool {
	return page>>6 >= len(g.cleared) || g.cleared[page>>6]>>(page&63)&1 == 0
}

// split visits the parts of a region that lie in one page each, with addresses within the page, until visit returns false.
func split(r isa.Region, visit func(page int, part isa.Region) bool) bool {
	for r.Count > 0 && r.Bytes > 0 {
		page, offset := r.Addr/pageBytes, r.Addr%pageBytes
		whole := 1
		if room := pageBytes - offset - r.Bytes; room >= 0 {
			if r.Count > 1 {
				whole = min(r.Count, room/r.Stride+1)
			}
			if !visit(page, isa.Strided(offset, r.Bytes, whole, r.Stride)) {
				return false
			}
		} else {
			for left := r.Bytes; left > 0; page, offset, left = page+1, 0, left-(pageBytes-offset) {
				if !visit(page, isa.Span(offset, min(left, pageBytes-offset))) {
					return false
				}
			}
		}
		r.Addr, r.Count = r.Addr+whole*r.Stride, r.Count-whole
	}
	return true
}

// Any reports whether a byte of the region is marked.
func (g *Paged) Any(r isa.Region) bool {
	return !split(r, func(page int, part isa.Region) bool {
		if p := g.pages[page]; p != nil {
			return !p.Any(part)
		}
		return !g.isFresh(page)
	})
}

// All reports whether every byte of the region is marked.
func (g *Paged) All(r isa.Region) bool {
	return split(r, func(page int, part isa.Region) bool {
		if p := g.pages[page]; p != nil {
			return p.All(part)
		}
		return g.isFresh(page)
	})
}

func (g *Paged) open(page int) *Plane {
	p := g.pages[page]
	if p != nil {
		return p
	}
	p, g.spare = g.spare, nil
	if p == nil {
		p = &Plane{Size: pageBytes}
	}
	if g.pages == nil {
		g.pages = map[int]*Plane{}
	}
	p.Reset(true)
	g.pages[page] = p
	return p
}

// Clear removes the marks of a region.
func (g *Paged) Clear(r isa.Region) {
	split(r, func(page int, part isa.Region) bool {
		if g.pages[page] == nil && !g.isFresh(page) {
			return true
		}
		p := g.open(page)
		// What follows the region is the likeliest to be marked still.
		p.Clear(part)
		if !p.anyDirty(part.End(), pageBytes) && !p.anyDirty(0, part.End()) {
			g.close(page)
		}
		return true
	})
}

func (g *Paged) close(page int) {
	g.spare = g.pages[page]
	delete(g.pages, page)
	for page>>6 >= len(g.cleared) {
		g.cleared = append(g.cleared, 0)
	}
	g.cleared[page>>6] |= 1 << (page & 63)
}

// Runs calls yield for each run of marked bytes of one origin within [lo, hi), in order. A page's end ends a run.
func (g *Paged) Runs(lo, hi int, yield func(addr, bytes int, origin Origin)) {
	split(isa.Span(lo, hi-lo), func(page int, part isa.Region) bool {
		if p := g.pages[page]; p != nil {
			p.Runs(part.Addr, part.End(), func(addr, bytes int, origin Origin) { yield(page*pageBytes+addr, bytes, origin) })
		} else if g.isFresh(page) {
			yield(page*pageBytes+part.Addr, part.Bytes, 0)
		}
		return true
	})
}
