package tensor

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/aicoresim/aicoresim/internal/num"
)

// Tensor is an array in the host's memory. Its type and shape never change; its values may.
type Tensor struct {
	dtype   DType
	shape   Shape
	strides []int  // in elements, and positive
	offset  int    // of the first element, in elements
	memory  []byte // the whole allocation, shared with views; nil for a placeholder
}

var errNoData = errors.New("the tensor is a placeholder and holds no values")

// Placeholder returns a tensor with a type and a shape but no memory, for runs that only measure time.
func Placeholder(t DType, shape ...int) (*Tensor, error) {
	if !t.valid() {
		return nil, fmt.Errorf("%v is no element type: want %s", t, num.TypeNames())
	}
	if t == Int4 {
		return nil, errors.New("a host tensor cannot hold int4: pack two into each int8, the first in the low half")
	}
	if err := Shape(shape).check(); err != nil {
		return nil, err
	}
	return &Tensor{dtype: t, shape: append(Shape{}, shape...), strides: Shape(shape).strides()}, nil
}

// New returns a tensor of zeros.
func New(t DType, shape ...int) (*Tensor, error) {
	x, err := Placeholder(t, shape...)
	if err != nil {
		return nil, err
	}
	x.memory, err = allocateIfRoom(x.SizeBytes())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", x.describe(), err)
	}
	return x, nil
}

// Must returns t, and panics if err is not nil. It is for tests and for shapes that are constants.
func Must(t *Tensor, err error) *Tensor {
	if err != nil {
		panic(err)
	}
	return t
}

// DType returns the type of the elements.
func (t *Tensor) DType() DType { return t.dtype }

// Shape returns a copy of the shape, never nil.
func (t *Tensor) Shape() Shape { return append(Shape{}, t.shape...) }

// Rank returns the number of axes.
func (t *Tensor) Rank() int { return len(t.shape) }

// Elements returns the number of elements.
func (t *Tensor) Elements() int { return t.shape.Elements() }

// SizeBytes returns the bytes that the elements take when packed.
func (t *Tensor) SizeBytes() int { return t.Elements() * t.dtype.Size() }

// HasData reports whether t holds values. Only a [Placeholder] and its views do not.
func (t *Tensor) HasData() bool { return t.memory != nil }

// IsContiguous reports whether the elements lie in C order without gaps.
func (t *Tensor) IsContiguous() bool {
	packed := 1
	for axis := t.Rank() - 1; axis >= 0; axis-- {
		if t.shape[axis] > 1 && t.strides[axis] != packed {
			return t.Elements() == 0
		}
		packed *= t.shape[axis]
	}
	return true
}

// Bytes returns the tensor's own memory: little-endian elements in C order. Writing to it changes the tensor.
// It is nil for a placeholder and for a tensor that is not contiguous.
func (t *Tensor) Bytes() []byte {
	if !t.HasData() || !t.IsContiguous() {
		return nil
	}
	return t.memory[t.offset*t.dtype.Size():][:t.SizeBytes():t.SizeBytes()]
}

// Floats returns the values in C order, or nil for a placeholder.
func (t *Tensor) Floats() []float64 { return readAll[float64](t) }

// Ints returns the values in C order, or nil for a placeholder. Floats are rounded to nearest, ties to even.
func (t *Tensor) Ints() []int64 { return readAll[int64](t) }

// ReadFloats fills dst with the values from the start-th on, in C order, and returns how many there were.
// It lets a reference work through a large tensor row by row. A placeholder has none.
func (t *Tensor) ReadFloats(dst []float64, start int) int { return read(t, dst, start) }

func readAll[T Element](t *Tensor) []T {
	if !t.HasData() {
		return nil
	}
	values := make([]T, t.Elements())
	read(t, values, 0)
	return values
}

func read[T Element](t *Tensor, dst []T, start int) int {
	if !t.HasData() || start < 0 || start >= t.Elements() {
		return 0
	}
	n := min(len(dst), t.Elements()-start)
	t.castTo(bytesOf(dst), DTypeOf[T](), start, n)
	return n
}

// describe returns the type and shape, for messages.
func (t *Tensor) describe() string { return describe(t.dtype, t.shape) }

func describe(t DType, shape Shape) string { return fmt.Sprintf("%v of shape %v", t, shape) }

// bytesOf returns the memory of values. Every supported host is little-endian, like the chip.
func bytesOf[T Element](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*DTypeOf[T]().Size())
}

// wordsOf is the inverse of bytesOf.
func wordsOf[T Element](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/DTypeOf[T]().Size())
}
