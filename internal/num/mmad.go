package num

import "slices"

// C is computed in strips of 16 columns, which zN keeps contiguous.
const (
	stripCols     = 16
	stripRowBytes = 4 * stripCols
)

// Scratch is the working memory of Mmad. The zero value is ready, and reusing one avoids allocation.
type Scratch struct {
	narrow []byte    // an operand, reordered but not yet widened
	a      []byte    // A, row-major
	b      [2][]byte // one or two strips of B, row-major
	c      []byte    // one strip of C, when it cannot be computed in place
	sums   []int64   // all of an integer product
}

// Mmad computes c += a·b, or c = a·b if init is set. a is m×k in zZ, b is k×n in nZ and c is m×n in zN; for m = 1,
// a is k contiguous elements. Elements beyond those sizes are ignored in a and b, and left unchanged in c.
//
// in is F16, BF16 or F32 with an acc of F32 or F16, or as for [MmadIntegers]. Floats are multiplied and added in
// float32, unfused, k ascending, and an F16 c is rounded once at the end.
func Mmad(s *Scratch, c, a, b []byte, in, acc Type, m, n, k int, init bool) {
	if !in.IsFloat() {
		MmadIntegers(s, c, a, b, in, in, acc, m, n, k, init)
		return
	}
	if m <= 0 || n <= 0 || k <= 0 {
		return
	}
	p := product{in: in, acc: acc, m: m, n: n, k: k, init: init, rowBlocks: ceilDiv(k*in.Size(), blockBytes)}
	a = s.floatsOfA(&p, a)
	col := 0
	for ; multipliesPairs && acc == F32 && col+2*stripCols <= n; col += 2 * stripCols {
		p.accumulatePair(c[p.offsetInC(0, col):], c[p.offsetInC(0, col+stripCols):], a,
			s.stripOfB(&p, &s.b[0], b, col/stripCols), s.stripOfB(&p, &s.b[1], b, col/stripCols+1))
	}
	for ; col < n; col += stripCols {
		s.multiplyStrip(&p, c[p.offsetInC(0, col):], a, s.stripOfB(&p, &s.b[0], b, col/stripCols), min(stripCols, n-col))
	}
}

// product describes one Mmad.
type product struct {
	in, acc   Type
	m, n, k   int
	init      bool
	rowBlocks int // blocks in a row of A, which is also fractals along k
}

func (p *product) offsetInC(row, col int) int {
	paddedRows := ceilDiv(p.m, fractalRows) * fractalRows
	return ((col/stripCols*paddedRows+row)*stripCols + col%stripCols) * p.acc.Size()
}

// fractalOfB returns the i-th fractal along k of a strip. Each of its blocks belongs to one column.
func (p *product) fractalOfB(b []byte, strip, i int) []byte {
	return prefix(b[(i*ceilDiv(p.n, stripCols)+strip)*fractalBytes:], fractalBytes)
}

// rowsOfA returns a in row-major order, with rows of whole blocks.
func (s *Scratch) rowsOfA(p *product, a []byte) []byte {
	rowBytes := p.rowBlocks * blockBytes
	rows := resize(&s.narrow, p.m*rowBytes)
	if p.m == 1 {
		copy(rows, prefix(a, p.in.Bytes(p.k)))
		return rows
	}
	for i := range p.m {
		first := i/fractalRows*p.rowBlocks*fractalBytes + i%fractalRows*blockBytes
		ScatterBlocks(rows[i*rowBytes:], blockBytes, a[first:], fractalBytes, p.rowBlocks)
	}
	return rows
}

// floatsOfA is rowsOfA in float32.
func (s *Scratch) floatsOfA(p *product, a []byte) []byte {
	if p.in == F32 || p.m == 1 || !accelerated {
		return widen(&s.a, s.rowsOfA(p, a), p.in)
	}
	bands, bandBytes := ceilDiv(p.m, fractalRows), p.rowBlocks*fractalBytes
	rows := resize(&s.a, 2*bands*bandBytes)
	for i := range bands {
		widenFractalsSIMD(rows[2*i*bandBytes:], prefix(a[i*bandBytes:], bandBytes), p.in, p.rowBlocks)
	}
	return rows[:2*p.m*p.rowBlocks*blockBytes]
}

// stripOfB returns 16 columns of b as row-major float32, in buf.
func (s *Scratch) stripOfB(p *product, buf *[]byte, b []byte, strip int) []byte {
	if p.in != F32 {
		rows := resize(&s.narrow, p.rowBlocks*fractalBytes)
		Transpose16(rows, fractalBytes, b[strip*fractalBytes:], ceilDiv(p.n, stripCols)*fractalBytes, p.rowBlocks)
		return widen(buf, rows, p.in)
	}
	rows := resize(buf, p.rowBlocks*fractalBytes)
	for i := range p.rowBlocks {
		to, from := rows[i*fractalBytes:], p.fractalOfB(b, strip, i)
		for col := range stripCols {
			for row := range blockBytes / 4 {
				*(*[4]byte)(to[row*stripRowBytes+4*col:]) = [4]byte(from[col*blockBytes+4*row:])
			}
		}
	}
	return rows
}

// multiplyStrip computes the first cols columns of the strip that starts c.
func (s *Scratch) multiplyStrip(p *product, c, a, b []byte, cols int) {
	if p.acc == F32 && cols == stripCols {
		p.accumulate(c, a, b)
		return
	}
	staged, rowBytes := resize(&s.c, p.m*stripRowBytes), stripCols*p.acc.Size()
	for i := 0; i < p.m && !p.init; i++ {
		moveOrCast(staged[i*stripRowBytes:], F32, c[i*rowBytes:], p.acc, cols)
	}
	p.accumulate(staged, a, b)
	for i := range p.m {
		moveOrCast(c[i*rowBytes:], p.acc, staged[i*stripRowBytes:], F32, cols)
	}
}

// accumulate adds a·b to a strip. All three are row-major float32.
func (p *product) accumulate(c, a, b []byte) {
	c, b = prefix(c, p.m*stripRowBytes), prefix(b, p.k*stripRowBytes)
	if p.init {
		clear(c)
	}
	// The product of two F16 is exact in float32, so fusing it into the sum changes no bit.
	if !accumulateSIMD(c, a, b, p.m, p.k, p.in == F16) {
		accumulatePortable(c, a, b, p.m, p.k)
	}
}

// accumulatePair is accumulate for two strips, on a host that multiplies pairs.
func (p *product) accumulatePair(c0, c1, a, b0, b1 []byte) {
	c0, c1 = prefix(c0, p.m*stripRowBytes), prefix(c1, p.m*stripRowBytes)
	if p.init {
		clear(c0)
		clear(c1)
	}
	accumulatePairSIMD(c0, c1, a, prefix(b0, p.k*stripRowBytes), prefix(b1, p.k*stripRowBytes), p.m, p.k, p.in == F16)
}

func accumulatePortable(c, a, b []byte, m, k int) {
	for i := range m {
		aRow := a[i*(len(a)/m):]
		for j := 0; j < stripRowBytes; j += 16 { // four sums at a time stay in registers
			out := (*[16]byte)(c[i*stripRowBytes+j:])
			s0, s1, s2, s3 := loadF32(out[0:]), loadF32(out[4:]), loadF32(out[8:]), loadF32(out[12:])
			for step := range k {
				x, y := loadF32(aRow[4*step:]), (*[16]byte)(b[step*stripRowBytes+j:])
				s0 += float32(x * loadF32(y[0:]))
				s1 += float32(x * loadF32(y[4:]))
				s2 += float32(x * loadF32(y[8:]))
				s3 += float32(x * loadF32(y[12:]))
			}
			storeLanes(F32, out[:], []float32{s0, s1, s2, s3})
		}
	}
}

// widen returns src as float32, in buf.
func widen(buf *[]byte, src []byte, from Type) []byte {
	n := len(src) / from.Size()
	moveOrCast(resize(buf, 4*n), F32, src, from, n)
	return *buf
}

// moveOrCast is Cast, except that from F32 to F32 it keeps the fraction.
func moveOrCast(dst []byte, to Type, src []byte, from Type, n int) {
	if to == from {
		copy(prefix(dst, n*to.Size()), prefix(src, n*to.Size()))
		return
	}
	Cast(dst, to, src, from, n, Rint)
}

func resize(buf *[]byte, n int) []byte {
	*buf = slices.Grow((*buf)[:0], n)[:n]
	return *buf
}

// RoundToHF32 rounds the float32 elements of b, in place, to the 11 bits of fraction that the cube's fast mode keeps.
func RoundToHF32(b []byte, mode Round) {
	const dropped = 23 - 11
	for ; len(b) >= 4; b = b[4:] {
		if bits := loadBits(F32, b); formats[F32].isFinite(bits) {
			// A carry out of the fraction goes into the exponent, as it should.
			magnitude := exact{mant: bits &^ (1 << 31)}.inUnits(dropped, mode) << dropped
			storeBits(F32, b, bits&(1<<31)|magnitude)
		}
	}
}
