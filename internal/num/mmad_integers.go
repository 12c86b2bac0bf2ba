package num

import "math"

// MmadIntegers is [Mmad] for an a and a b that are each S8 or U8, with an acc of S32 or U32. A sum that leaves the
// range of acc saturates, once, at the end.
func MmadIntegers(s *Scratch, c, a, b []byte, typeA, typeB, acc Type, m, n, k int, init bool) {
	if m <= 0 || n <= 0 || k <= 0 {
		return
	}
	p := product{in: typeA, acc: acc, m: m, n: n, k: k, init: init, rowBlocks: ceilDiv(k, blockBytes)}
	lowest, highest := int64(math.MinInt32), int64(math.MaxInt32)
	if acc == U32 {
		lowest, highest = 0, math.MaxUint32
	}
	rows, signA, signB := s.rowsOfA(&p, a), signBit(typeA), signBit(typeB)
	for col := range n {
		for row := range m {
			out, sum := c[p.offsetInC(row, col):], int64(0)
			if !init {
				sum = LoadInt(acc, out)
			}
			for i := range p.rowBlocks {
				xs := rows[(row*p.rowBlocks+i)*blockBytes:][:min(blockBytes, k-i*blockBytes)]
				ys := p.fractalOfB(b, col/stripCols, i)[col%stripCols*blockBytes:][:len(xs)]
				for j, x := range xs {
					sum += (int64(x) ^ signA - signA) * (int64(ys[j]) ^ signB - signB)
				}
			}
			StoreInt(acc, out, min(max(sum, lowest), highest))
		}
	}
}

// signBit is the bit of a byte that counts as negative. Flipping it and then subtracting it extends the sign.
func signBit(t Type) int64 {
	if t == S8 {
		return 0x80
	}
	return 0
}
