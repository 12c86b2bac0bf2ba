package tensor

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shape lists a tensor's sizes, outermost axis first. A shape of rank 0 has one element.
type Shape []int

// ParseShape reads sizes separated by x, X, × or commas: "4x32", or "(4, 32)" as Python prints it.
// Text with both, such as "1x32,8x32", is refused. Empty text and "scalar" give rank 0, as an empty shape that
// is not nil.
func ParseShape(text string) (Shape, error) {
	sizes, shape := unbracket(text), Shape{}
	if sizes == "" || sizes == "scalar" {
		return shape, nil
	}
	sizes = strings.TrimSuffix(sizes, ",")
	if strings.Contains(sizes, ",") && strings.ContainsAny(sizes, "xX×") {
		return nil, fmt.Errorf("shape %q has both x and commas, as a list of shapes would; give one shape, such as 4x32 or 4,32", text)
	}
	for _, times := range []string{"x", "X", "×"} {
		sizes = strings.ReplaceAll(sizes, times, ",")
	}
	for item := range strings.SplitSeq(sizes, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(item))
		if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("shape %q: size %s is out of range; the limit is %d elements", text, item, MaxElements)
		}
		if err != nil {
			return nil, fmt.Errorf("shape %q: %q is not a whole number; write a shape as 4x32", text, item)
		}
		shape = append(shape, size)
	}
	if err := shape.check(); err != nil {
		return nil, err
	}
	return shape, nil
}

// unbracket strips spaces and the brackets of a Python list or tuple.
func unbracket(text string) string {
	text = strings.TrimSpace(text)
	if n := len(text); n >= 2 && (text[0] == '[' && text[n-1] == ']' || text[0] == '(' && text[n-1] == ')') {
		return strings.TrimSpace(text[1 : n-1])
	}
	return text
}

// Elements returns the product of the sizes.
func (s Shape) Elements() int {
	n := 1
	for _, size := range s {
		n *= size
	}
	return n
}

// String returns the form "4x32", or "scalar" for rank 0.
func (s Shape) String() string {
	if len(s) == 0 {
		return "scalar"
	}
	return joinInts(s, "x")
}

func joinInts(values []int, separator string) string {
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = strconv.Itoa(v)
	}
	return strings.Join(items, separator)
}

// check refuses a shape past the limits. Sizes of 0 count as 1, so that no stride of an empty tensor overflows.
func (s Shape) check() error {
	if len(s) > MaxRank {
		return fmt.Errorf("rank %d is above the limit of %d", len(s), MaxRank)
	}
	room := MaxElements
	for _, size := range s {
		if size < 0 {
			return fmt.Errorf("shape %v has a negative size", s)
		}
		if room /= max(size, 1); room == 0 {
			return fmt.Errorf("shape %v is above the limit of %d elements", s, MaxElements)
		}
	}
	return nil
}

// strides returns the strides of C order, in elements.
func (s Shape) strides() []int {
	strides := make([]int, len(s))
	for axis, stride := len(s)-1, 1; axis >= 0; axis-- {
		strides[axis] = stride
		stride *= max(s[axis], 1)
	}
	return strides
}

// index returns the coordinates of the i-th element in C order.
func (s Shape) index(i int) []int {
	index := make([]int, len(s))
	for axis := len(s) - 1; axis >= 0; axis-- {
		index[axis] = i % s[axis]
		i /= s[axis]
	}
	return index
}
