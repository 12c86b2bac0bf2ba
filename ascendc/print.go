package ascendc

import (
	"fmt"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// Printf prints a line, with the core and the source line before it. It takes no simulated time.
func (k *Core) Printf(format string, args ...any) {
	fmt.Fprintf(k.core.Print, "[%s %s] %s\n", k.core.ID, k.core.Here(), strings.TrimSuffix(fmt.Sprintf(format, args...), "\n"))
}

// DumpTensor prints the first elements of a tensor in the given shape, as they are at this point of the program.
func DumpTensor[T Element, X Tensor[T]](t X, shape ...int) {
	v := viewOf[T](t)
	if len(shape) == 0 {
		shape = []int{v.size()}
	}
	o := v.operand()
	dump, err := tensor.Placeholder(v.dtype, shape...)
	if err != nil || dump.Elements() > v.size() || v.addr < v.buffer.Addr || v.addr > v.buffer.Addr+v.buffer.Bytes {
		v.k.fail(diag.Parameter, "", "DumpTensor cannot take %v elements from %s, where there are %d", shape, o, v.size())
	}
	contents := "not computed in a timing-only run"
	if bytes := v.k.core.Peek(&o, dump.SizeBytes()); bytes != nil {
		dump = tensor.Must(tensor.New(v.dtype, shape...))
		copy(dump.Bytes(), bytes)
		contents = dump.String()
	}
	v.k.Printf("%s (%s %s %s):\n%s", o, v.buffer.Space, v.dtype, dump.Shape(), contents)
}
