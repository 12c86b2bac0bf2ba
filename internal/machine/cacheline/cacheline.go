// Package cacheline has the arithmetic of the lines in which a scalar unit caches GM. A line goes by its number, and
// some of its bytes by a word with a bit for each.
package cacheline

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
)

// Size is the bytes of a line, and PerCache the lines of a core's cache.
const (
	Size     = 64
	PerCache = 32 << 10 / Size
)

// Of is the line that holds an address.
func Of(addr int) int { return addr / Size }

// Region is all of a line.
func Region(number int) isa.Region { return isa.Span(number*Size, Size) }

// Bytes are those of a line that lie in [lo, hi).
func Bytes(number, lo, hi int) uint64 {
	from, to := max(lo-number*Size, 0), min(hi-number*Size, Size)
	return (1<<to - 1) >> from << from
}

// FirstRun is the first of some bytes of a line, and those that follow it without a gap.
func FirstRun(number int, bytes uint64) isa.Region {
	first := bits.TrailingZeros64(bytes)
	return isa.Span(number*Size+first, bits.TrailingZeros64(^(bytes >> first)))
}

// Each visits the lines that a region touches, burst by burst, each with the bytes that it does.
func Each(r isa.Region, visit func(number int, bytes uint64)) {
	for i := range r.Count {
		lo := r.Addr + i*r.Stride
		for number := Of(lo); number*Size < lo+r.Bytes; number++ {
			visit(number, Bytes(number, lo, lo+r.Bytes))
		}
	}
}
