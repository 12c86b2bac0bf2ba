package tensor

import (
	"math"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/internal/num"
)

// NumPy's default print options.
const (
	printThreshold = 1000
	printEdgeItems = 3
	printLineWidth = 75
)

// String lays the values out in nested brackets as NumPy does. Above 1000 elements it shows only the first and last
// three indices of each axis. Each float has the fewest digits that identify it in its type.
func (t *Tensor) String() string {
	if !t.HasData() {
		return t.describe() + " (no values)"
	}
	if t.Elements() == 0 {
		return "[]"
	}
	p := printer{tensor: t}
	p.print(0, 0) // The first pass finds the width of a column.
	p.text.Reset()
	p.print(0, 0)
	return p.text.String()
}

type printer struct {
	tensor *Tensor
	text   strings.Builder
	width  int
}

// print writes the block-th subarray, in C order, of those that begin at an axis.
func (p *printer) print(axis, block int) {
	t := p.tensor
	if axis == t.Rank() {
		item := formatElement(t.dtype, t.element(block))
		p.width = max(p.width, len(item))
		p.text.WriteString(strings.Repeat(" ", p.width-len(item)) + item)
		return
	}
	size := t.shape[axis]
	p.text.WriteByte('[')
	for i := 0; i < size; i++ {
		if i > 0 {
			p.separate(axis)
		}
		if i == printEdgeItems && size > 2*printEdgeItems && t.Elements() > printThreshold {
			p.text.WriteString("...")
			p.separate(axis)
			i = size - printEdgeItems
		}
		p.print(axis+1, block*size+i)
	}
	p.text.WriteByte(']')
}

// separate writes what stands between two indices of an axis.
func (p *printer) separate(axis int) {
	rank, text := p.tensor.Rank(), p.text.String()
	column := len(text) - strings.LastIndexByte(text, '\n') - 1
	if axis == rank-1 && column+1+p.width+rank <= printLineWidth {
		p.text.WriteByte(' ')
		return
	}
	p.text.WriteString(strings.Repeat("\n", max(rank-1-axis, 1)) + strings.Repeat(" ", axis+1))
}

func formatElement(t DType, memory []byte) string {
	switch {
	case t.IsFloat():
		return formatFloat(t, num.LoadFloat(num.Type(t), memory))
	case t == Uint64:
		return strconv.FormatUint(wordsOf[uint64](memory)[0], 10)
	default:
		return strconv.FormatInt(num.LoadInt(num.Type(t), memory), 10)
	}
}

// formatFloat returns the shortest decimal that reads back as v in type t. Whole numbers below a million keep all
// their digits, so that the largest float16 is 65504 and not 65500.
func formatFloat(t DType, v float64) string {
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(v, 'g', -1, 64), "+"))
	case v == math.Trunc(v) && math.Abs(v) < 1e6:
		return strconv.FormatFloat(v, 'f', 0, 64)
	case t == Float32:
		return strconv.FormatFloat(v, 'g', -1, 32)
	case t != Float16 && t != BFloat16:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	for digits := 1; ; digits++ {
		text := strconv.FormatFloat(v, 'g', digits, 64)
		if back, _ := strconv.ParseFloat(text, 64); narrow(num.Type(t), back) == narrow(num.Type(t), v) {
			return text
		}
	}
}
