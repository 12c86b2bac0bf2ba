package num

import "slices"

// exactDepth is the most products of two bytes whose sum float32 always holds exactly. Integers are multiplied as
// floats in pieces of that depth, which lets them share the floats' inner loop.
const exactDepth = 256

// MmadIntegers is [Mmad] for an a and a b that are both S4, or each S8 or U8, with an acc of S32 or U32. A sum that
// leaves the range of acc saturates, once, at the end.
func MmadIntegers(s *Scratch, c, a, b []byte, typeA, typeB, acc Type, m, n, k int, init bool) {
	if m <= 0 || n <= 0 || k <= 0 {
		return
	}
	p := product{in: typeA, acc: acc, m: m, n: n, k: k, init: init, rowBlocks: ceilDiv(typeA.Bytes(k), blockBytes)}
	rows, strips, stripSums := s.rowsOfA(&p, a), ceilDiv(n, stripCols), m*stripCols
	s.sums = slices.Grow(s.sums[:0], strips*stripSums)[:strips*stripSums]
	clear(s.sums)
	perBlock := 8 * blockBytes / typeA.Row().Bits
	for first := 0; first < k; first += exactDepth {
		piece := product{in: F16, m: m, k: min(exactDepth, k-first), init: true} // as with F16, products are exact
		left, right := resize(&s.a, 4*m*piece.k), resize(&s.b[0], piece.k*stripRowBytes)
		for row := range m {
			widenIntegers(left[4*row*piece.k:], 4, rows[row*p.rowBlocks*blockBytes+typeA.Bytes(first):], typeA, piece.k)
		}
		for strip := range strips {
			for done := 0; done < piece.k; done += perBlock {
				fractal := p.fractalOfB(b, strip, (first+done)/perBlock)
				for col := range stripCols {
					to := right[done*stripRowBytes+4*col:]
					widenIntegers(to, stripRowBytes, fractal[col*blockBytes:], typeB, min(perBlock, piece.k-done))
				}
			}
			partial, sums := resize(&s.c, m*stripRowBytes), s.sums[strip*stripSums:][:stripSums]
			piece.accumulate(partial, left, right)
			for i, sum := range lanesOf[float32](partial, len(sums)) {
				sums[i] += int64(sum)
			}
		}
	}
	p.storeSums(c, s.sums)
}

// widenIntegers writes n adjacent elements of src as float32, a stride in bytes apart.
func widenIntegers(dst []byte, stride int, src []byte, from Type, n int) {
	step := stride / 4
	switch to := lanesOf[float32](dst, (n-1)*step+1); from {
	case S4:
		for i := range n {
			to[i*step] = float32(int8(src[i/2]>>(i%2*4)<<4) >> 4)
		}
	case S8:
		for i, x := range src[:n] {
			to[i*step] = float32(int8(x))
		}
	default:
		for i, x := range src[:n] {
			to[i*step] = float32(x)
		}
	}
}

// storeSums puts sums, which are strips of m rows, into c.
func (p *product) storeSums(c []byte, sums []int64) {
	lowest, highest := int64(rows[p.acc].Min), int64(rows[p.acc].Max)
	for col := 0; col < p.n; col += stripCols {
		for row := range p.m {
			out := lanesOf[uint32](c[p.offsetInC(row, col):], min(stripCols, p.n-col))
			for i, sum := range sums[col*p.m+row*stripCols:][:len(out)] {
				if !p.init {
					sum += lowest + int64(out[i]-uint32(lowest)) // which reads it as signed or as unsigned
				}
				out[i] = uint32(min(max(sum, lowest), highest))
			}
		}
	}
}
