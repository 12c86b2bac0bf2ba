package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/internal/devkit"
)

// Printf prints a line, with the core and the source line before it. It takes no simulated time.
func (k *Core) Printf(format string, args ...any) { k.kit().Print(fmt.Sprintf(format, args...)) }

// DumpTensor prints the first elements of a tensor in the given shape, as they are at this point of the program.
func DumpTensor[T Element, X Tensor[T]](t X, shape ...int) { devkit.DumpTensor(viewOf[T](t), shape) }
