package devkit

import (
	"fmt"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// Print prints a line, with the core and the source line before it. It takes no simulated time.
func (k *Core) Print(text string) {
	fmt.Fprintf(k.machine.Print, "[%s %s] %s\n", k.machine.ID, k.Here(), strings.TrimSuffix(text, "\n"))
}

// DumpTensor prints the first elements of a view in a shape, or with none all of them.
func DumpTensor(v View, shape []int) {
	k := v.core
	if len(shape) == 0 {
		shape = []int{v.Size()}
	}
	operand := v.operand()
	dump, err := tensor.Placeholder(v.dtype, shape...)
	outside := v.addr < v.buffer.Addr || v.addr > v.buffer.Addr+v.buffer.Bytes
	if err != nil || dump.Elements() > v.Size() || outside {
		k.Fail(diag.Parameter, "",
			"DumpTensor cannot take %v elements from %s, where there are %d", shape, operand, v.Size())
	}
	contents := "not computed in a timing-only run"
	bytes := k.machine.Peek(&operand, dump.SizeBytes())
	if bytes != nil {
		dump = tensor.Must(tensor.New(v.dtype, shape...))
		copy(dump.Bytes(), bytes)
		contents = dump.String()
	}
	k.Print(fmt.Sprintf("%s (%s %s %s):\n%s", operand, v.buffer.Space, v.dtype, dump.Shape(), contents))
}
