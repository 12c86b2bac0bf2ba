package tensor

import (
	"fmt"
	"slices"
)

// Reshape returns a view of a contiguous tensor with another shape of as many elements.
func (t *Tensor) Reshape(shape ...int) (*Tensor, error) {
	v, err := Placeholder(t.dtype, shape...)
	if err != nil {
		return nil, err
	}
	if v.Elements() != t.Elements() {
		return nil, fmt.Errorf("cannot reshape %v to %v: %d elements against %d",
			t.shape, v.shape, t.Elements(), v.Elements())
	}
	if !t.IsContiguous() {
		return nil, fmt.Errorf("cannot reshape a strided view of shape %v: call Contiguous first", t.shape)
	}
	v.memory, v.offset = t.memory, t.offset
	return v, nil
}

// Transpose returns a view with axes i and j exchanged. A negative axis counts from the last.
func (t *Tensor) Transpose(i, j int) (*Tensor, error) {
	i, err := t.axis(i)
	if err != nil {
		return nil, err
	}
	if j, err = t.axis(j); err != nil {
		return nil, err
	}
	v := t.view()
	v.shape[i], v.shape[j] = v.shape[j], v.shape[i]
	v.strides[i], v.strides[j] = v.strides[j], v.strides[i]
	return v, nil
}

// Slice returns a view of every step-th index in [from, to) along an axis. A negative axis counts from the last.
func (t *Tensor) Slice(axis, from, to, step int) (*Tensor, error) {
	axis, err := t.axis(axis)
	if err != nil {
		return nil, err
	}
	if from < 0 || from > to || to > t.shape[axis] {
		return nil, fmt.Errorf("slice [%d, %d) does not lie within axis %d of shape %v", from, to, axis, t.shape)
	}
	if step < 1 {
		return nil, fmt.Errorf("a slice's step must be at least 1, not %d", step)
	}
	step = min(step, max(to-from, 1)) // A longer step picks the same element, and could overflow.
	v := t.view()
	v.shape[axis] = (to - from + step - 1) / step
	v.strides[axis] *= step
	if v.Elements() > 0 {
		v.offset += from * t.strides[axis]
	}
	return v, nil
}

func (t *Tensor) axis(axis int) (int, error) {
	if axis < -t.Rank() || axis >= t.Rank() {
		return 0, fmt.Errorf("shape %v has no axis %d", t.shape, axis)
	}
	return (axis + t.Rank()) % t.Rank(), nil
}

func (t *Tensor) view() *Tensor {
	v := *t
	v.shape, v.strides = t.Shape(), slices.Clone(t.strides)
	return &v
}

// reversed returns the view with all axes in reverse, which turns C order into Fortran order and back.
func (t *Tensor) reversed() *Tensor {
	v := t.view()
	slices.Reverse(v.shape)
	slices.Reverse(v.strides)
	return v
}

// isFortran reports whether the elements lie without gaps in Fortran order, and not in C order too.
func (t *Tensor) isFortran() bool { return !t.IsContiguous() && t.reversed().IsContiguous() }
