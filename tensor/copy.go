package tensor

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"unsafe"

	"github.com/aicoresim/aicoresim/internal/hostmem"
)

// Contiguous returns t if it is contiguous, and else a packed copy.
func (t *Tensor) Contiguous() *Tensor {
	if t.IsContiguous() {
		return t
	}
	return t.Clone()
}

// Clone returns a contiguous copy. That of a placeholder is a placeholder.
func (t *Tensor) Clone() *Tensor {
	c := &Tensor{dtype: t.dtype, shape: t.shape, strides: t.shape.strides()}
	if t.HasData() {
		c.memory = hostmem.Allocate(t.SizeBytes())
		copyElements(c, t)
	}
	return c
}

// CopyFrom sets t's values to those of src, which must have its type and shape. The two may be strided, and may overlap.
func (t *Tensor) CopyFrom(src *Tensor) error {
	if t.dtype != src.dtype || !slices.Equal(t.shape, src.shape) {
		return fmt.Errorf("cannot copy %s into %s", src.describe(), t.describe())
	}
	if !t.HasData() || !src.HasData() {
		return errNoData
	}
	if unsafe.SliceData(t.memory) == unsafe.SliceData(src.memory) {
		if t.offset == src.offset && slices.Equal(t.strides, src.strides) {
			return nil
		}
		src = src.Clone()
	}
	copyElements(t, src)
	return nil
}

// chunkElements is how much is worked on at a time where a whole copy would double the memory. It stays in cache.
const chunkElements = 4096

// chunks yields the bytes of n elements, from the start-th on in C order. A chunk is valid until the next.
func (t *Tensor) chunks(start, n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		size := t.dtype.Size()
		if t.IsContiguous() {
			yield(t.Bytes()[start*size:][:n*size])
			return
		}
		buffer := make([]byte, min(n, chunkElements)*size)
		for done := 0; done < n; done += chunkElements {
			chunk := buffer[:min(n-done, chunkElements)*size]
			t.gather(chunk, start+done)
			if !yield(chunk) {
				return
			}
		}
	}
}

// gather packs elements into dst, from the start-th on in C order, one stretch of the last axis at a time.
func (t *Tensor) gather(dst []byte, start int) {
	size, last := t.dtype.Size(), t.Rank()-1
	for len(dst) > 0 {
		n := min(len(dst)/size, t.shape[last]-start%t.shape[last])
		copyPlane(size, dst, t.element(start), copyAxis{size: 1}, copyAxis{n, 1, t.strides[last]})
		dst, start = dst[n*size:], start+n
	}
}

// element returns the memory from the i-th element in C order on.
func (t *Tensor) element(i int) []byte {
	at := t.offset
	for axis := t.Rank() - 1; axis >= 0; axis-- {
		at += i % t.shape[axis] * t.strides[axis]
		i /= t.shape[axis]
	}
	return t.memory[at*t.dtype.Size():]
}

// copyAxis is one axis of a copy, with its strides on both sides in elements.
type copyAxis struct{ size, dst, src int }

func copyElements(dst, src *Tensor) {
	if dst.IsContiguous() && src.IsContiguous() {
		copy(dst.Bytes(), src.Bytes())
		return
	}
	axes := []copyAxis{{size: 1}}
	for i, size := range dst.shape {
		if size > 1 {
			axes = append(axes, copyAxis{size, dst.strides[i], src.strides[i]})
		}
	}
	// The innermost plane is spanned by the axis that is densest in dst and, of the rest, the one densest in src.
	slices.SortFunc(axes[1:], func(a, b copyAxis) int { return cmp.Compare(b.dst, a.dst) })
	slices.SortFunc(axes[1:len(axes)-1], func(a, b copyAxis) int { return cmp.Compare(b.src, a.src) })
	copyAxes(dst.dtype.Size(), dst.element(0), src.element(0), axes)
}

func copyAxes(size int, dst, src []byte, axes []copyAxis) {
	if len(axes) == 2 {
		copyPlane(size, dst, src, axes[0], axes[1])
		return
	}
	for i := range axes[0].size {
		copyAxes(size, dst[i*axes[0].dst*size:], src[i*axes[0].src*size:], axes[1:])
	}
}

func copyPlane(size int, dst, src []byte, rows, columns copyAxis) {
	switch {
	case columns.dst == 1 && columns.src == 1:
		for r := range rows.size {
			copy(dst[r*rows.dst*size:], src[r*rows.src*size:][:columns.size*size])
		}
	case size == 1:
		copyTiles(dst, src, rows, columns)
	case size == 2:
		copyTiles(wordsOf[uint16](dst), wordsOf[uint16](src), rows, columns)
	case size == 4:
		copyTiles(wordsOf[uint32](dst), wordsOf[uint32](src), rows, columns)
	default:
		copyTiles(wordsOf[uint64](dst), wordsOf[uint64](src), rows, columns)
	}
}

// copyTiles goes tile by tile, so that a transposition uses each cache line fully on both sides.
func copyTiles[T Element](dst, src []T, rows, columns copyAxis) {
	const tile = 32
	for top := 0; top < rows.size; top += tile {
		for left := 0; left < columns.size; left += tile {
			for r := top; r < min(top+tile, rows.size); r++ {
				to, from := r*rows.dst+left*columns.dst, r*rows.src+left*columns.src
				for range min(tile, columns.size-left) {
					dst[to] = src[from]
					to, from = to+columns.dst, from+columns.src
				}
			}
		}
	}
}
