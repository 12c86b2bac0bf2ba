package tensor

import "unsafe"

// Overlaps reports whether some element of t shares memory with one of o.
func (t *Tensor) Overlaps(o *Tensor) bool {
	if !t.HasData() || !o.HasData() || t.Elements() == 0 || o.Elements() == 0 {
		return false
	}
	lo, hi := max(t.address(0), o.address(0)), min(t.end(), o.end())
	if lo >= hi || t.IsContiguous() && o.IsContiguous() {
		return lo < hi
	}
	// Strided views may interleave without meeting, as two halves of each row do.
	taken := make([]bool, hi-lo)
	for i := range t.Elements() {
		for at := max(lo, t.address(i)); at < min(hi, t.address(i)+uintptr(t.dtype.Size())); at++ {
			taken[at-lo] = true
		}
	}
	for i := range o.Elements() {
		for at := max(lo, o.address(i)); at < min(hi, o.address(i)+uintptr(o.dtype.Size())); at++ {
			if taken[at-lo] {
				return true
			}
		}
	}
	return false
}

func (t *Tensor) address(element int) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(t.element(element))))
}

// end is the address after the last element, which is the highest since strides are positive.
func (t *Tensor) end() uintptr { return t.address(t.Elements()-1) + uintptr(t.dtype.Size()) }
