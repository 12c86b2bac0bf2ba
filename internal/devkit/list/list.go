// Package list has a list of tensors in GM, which a kernel reads on the scalar unit. Its words of 8 bytes are Ascend C's:
//
//	the offset in bytes of the pointers
//	for each tensor: its rank and, in the upper half, its index; then a word for each dimension
//	for each tensor: a pointer
//
// The first index holds the number of tensors instead. A list without shapes has one entry, of rank 0 and a word of
// filler. A Go kernel finds a tensor by its name, so a pointer here is the number in that name.
package list

import (
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/tensor"
)

const wordBytes, indexShift = 8, 32

// NameOf is the name in GM of a list's tensor.
func NameOf(list string, index int) string { return fmt.Sprintf("%s.%d", list, index) }

// Words lays a list out. It has the shapes if they are of one rank, since a kernel steps through them by the first's.
func Words(shapes []tensor.Shape) []uint64 {
	words := []uint64{0, 0, math.MaxUint32}
	if len(shapes) > 0 && len(shapes[0]) > 0 &&
		!slices.ContainsFunc(shapes, func(s tensor.Shape) bool { return len(s) != len(shapes[0]) }) {
		words = words[:1]
		for i, shape := range shapes {
			words = append(words, uint64(i)<<indexShift|uint64(len(shape)))
			for _, dim := range shape {
				words = append(words, uint64(dim))
			}
		}
	}
	words[0] = uint64(len(words) * wordBytes)
	words[1] |= uint64(len(shapes)) << indexShift
	for i := range shapes {
		words = append(words, uint64(i))
	}
	return words
}

// A List is ListTensorDesc.
type List struct {
	name              string
	entries, pointers devkit.View
	rank, size        int
}

// Open reads the head of the launch's list of that name.
func Open(k *devkit.Core, name string) *List {
	words := k.Global(name, tensor.Uint64)
	l := &List{name: name, entries: words.At(1), pointers: words.At(words.GetValue().Int() / wordBytes)}
	first := l.entries.GetValue().Int()
	l.rank, l.size = first&math.MaxUint32, first>>indexShift
	return l
}

// Size is the number of tensors.
func (l *List) Size() int { return l.size }

// Tensor reads one pointer.
func (l *List) Tensor(index int, dtype tensor.DType) devkit.View {
	l.checkIndex(index)
	return l.entries.Core().Global(NameOf(l.name, l.pointers.At(index).GetValue().Int()), dtype)
}

// Shape reads each dimension of one tensor.
func (l *List) Shape(index int) tensor.Shape {
	l.checkIndex(index)
	if l.rank == 0 {
		l.entries.Core().Fail(diag.Parameter, "pass the sizes in the tiling",
			"the list %q has no shapes, since its tensors differ in rank or have no dimensions", l.name)
	}
	shape := make(tensor.Shape, l.rank)
	for i := range shape {
		shape[i] = l.entries.At(index*(l.rank+1) + 1 + i).GetValue().Int()
	}
	return shape
}

func (l *List) checkIndex(index int) {
	if index < 0 || index >= l.size {
		l.entries.Core().Fail(diag.Parameter, "stay below GetSize()",
			"the list %q has %d tensors, and is asked for index %d", l.name, l.size, index)
	}
}
