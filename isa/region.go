package isa

// A Region is Count bursts of Bytes each, which start Stride bytes apart. The bursts do not touch one another.
type Region struct{ Addr, Bytes, Count, Stride int }

// Span returns the region of one burst.
func Span(addr, bytes int) Region { return Region{addr, bytes, 1, bytes} }

// Strided returns the region that count bursts cover. Bursts that touch or overlap become one.
func Strided(addr, bytes, count, stride int) Region {
	if count == 1 || stride <= bytes {
		return Span(addr, (count-1)*stride+bytes)
	}
	return Region{addr, bytes, count, stride}
}

// End is the address after the last burst.
func (r Region) End() int { return r.Addr + (r.Count-1)*r.Stride + r.Bytes }

// Overlap returns the first run of bytes that lies in both regions.
func (r Region) Overlap(o Region) (shared Region, ok bool) {
	if r.Count > o.Count {
		r, o = o, r
	}
	end := o.End()
	if r.Addr >= end || r.End() <= o.Addr {
		return Region{}, false
	}
	first := r.firstEndingAfter(o.Addr)
	last := r.Count
	if r.Stride == o.Stride {
		last = min(last, first+2) // from there on the pattern repeats
	}
	for i := first; i < last && r.Addr+i*r.Stride < end; i++ {
		mine := r.Addr + i*r.Stride
		theirs := o.Addr + o.firstEndingAfter(mine)*o.Stride
		if from, to := max(mine, theirs), min(mine+r.Bytes, theirs+o.Bytes); from < to {
			return Span(from, to-from), true
		}
	}
	return Region{}, false
}

func (r Region) firstEndingAfter(addr int) int {
	if addr < r.Addr+r.Bytes {
		return 0
	}
	return (addr-r.Addr-r.Bytes)/r.Stride + 1
}
