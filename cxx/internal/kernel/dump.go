package kernel

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Dumped is the text for some elements of a tensor.
type Dumped struct {
	Text     []byte
	Elements int
}

// DumpTensor spells as many of a tensor's elements, from first on, as fit in an answer. It takes no time.
func (b *Block) DumpTensor(from devkit.View, label, first, elements, columns int) Dumped {
	if !from.IsSet() || from.Addr() < from.Buffer().Addr || elements > from.Size() {
		b.core.Fail(diag.Parameter, "", "DumpTensor is asked for %d elements, which its tensor does not have", elements)
	}
	const elementsPerAnswer, defaultColumns = 1024, 32
	if columns == 0 {
		columns = defaultColumns
	}
	dumped := Dumped{Elements: min(elements-first, elementsPerAnswer)}
	dtype, buffer := from.DType(), from.Buffer()
	if first == 0 {
		dumped.Text = fmt.Appendf(nil, "DumpTensor: desc=%d, %s of %q at byte %d of %s, on %s\n",
			label, dtype, buffer.Name, from.Addr()-buffer.Addr, buffer.Space, b.core.Machine().ID)
	}
	data := b.core.Machine().Peek(&isa.Operand{Buffer: buffer, Addr: from.Addr()}, dtype.Bytes(elements-1)+dtype.Size())
	for i := first; i < first+dumped.Elements; i++ {
		element, separator := data[dtype.Bytes(i):], ", "
		if dtype == tensor.Int4 {
			element = []byte{element[0] >> (i % 2 * 4)}
		}
		if (i+1)%columns == 0 || i+1 == elements {
			separator = "\n"
		}
		if dtype.IsFloat() {
			dumped.Text = fmt.Appendf(dumped.Text, "%g%s", float32(num.LoadFloat(num.Type(dtype), element)), separator)
		} else {
			dumped.Text = fmt.Appendf(dumped.Text, "%d%s", num.LoadInt(num.Type(dtype), element), separator)
		}
	}
	return dumped
}

// PeekInto returns at most some bytes of a tensor. It takes no time.
func (b *Block) PeekInto(from devkit.View, bytes int) []byte { return b.peek(from, bytes) }
