package tensor

import "github.com/aicoresim/aicoresim/internal/num"

// Convert returns t if it has the type already, and else a copy rounded to nearest, ties to even.
// A value beyond the new type's range becomes an infinity, or the nearest integer that fits.
// A tensor in Fortran order stays so; the copy of any other is contiguous.
func (t *Tensor) Convert(to DType) (*Tensor, error) {
	switch {
	case to == t.dtype:
		return t, nil
	case t.isFortran():
		c, err := t.reversed().Convert(to)
		if err != nil {
			return nil, err
		}
		return c.reversed(), nil
	case !t.HasData():
		return Placeholder(to, t.shape...)
	}
	c, err := New(to, t.shape...)
	if err != nil {
		return nil, err
	}
	t.castTo(c.memory, to, 0, t.Elements())
	return c, nil
}

// castTo converts n elements, from the start-th on in C order, into dst.
func (t *Tensor) castTo(dst []byte, to DType, start, n int) {
	for chunk := range t.chunks(start, n) {
		cast(dst, to, chunk, t.dtype)
		dst = dst[len(chunk)/t.dtype.Size()*to.Size():]
	}
}

// cast converts all of src.
func cast(dst []byte, to DType, src []byte, from DType) {
	n := len(src) / from.Size()
	switch {
	case to == from:
		copy(dst, src)
	case to == Float64 && from == Float32:
		widenFloat32s(wordsOf[float64](dst), wordsOf[float32](src))
	case to == Float64 && from.IsFloat():
		widenHalves(wordsOf[float64](dst)[:n], src, from)
	default:
		num.Cast(dst, num.Type(to), src, num.Type(from), n, num.Rint)
	}
}

// widenHalves goes through float32, for which there is SIMD. References and Compare read every element this way.
func widenHalves(dst []float64, src []byte, from DType) {
	var singles [512]float32
	for start := 0; start < len(dst); start += len(singles) {
		n := min(len(singles), len(dst)-start)
		num.Cast(bytesOf(singles[:]), num.F32, src[2*start:], num.Type(from), n, num.Rint)
		widenFloat32s(dst[start:], singles[:n])
	}
}

func widenFloat32s(dst []float64, src []float32) {
	for i, v := range src {
		dst[i] = float64(v)
	}
}
