package host

import (
	"errors"

	"github.com/aicoresim/aicoresim/memory"
)

// Given makes a program the child of an operator's launch. Its tensors are there already, and the simulator's own launch
// takes the place of the runtime's. The program is stopped after it.
type Given struct {
	Launch func(Launch) error
	// Variable, if set, adds a __gm__ variable to the launch's GM.
	Variable func(name string, data []byte) *memory.Tensor
	heap     heap
}

// Place returns the address at which the kernel finds a tensor.
func (g *Given) Place(t *memory.Tensor) (int64, error) {
	a := &allocation{bytes: t.Bytes, name: t.Name, data: []byte{}, tensor: t}
	if !g.heap.place(a) {
		return 0, errors.New("the tensors take more than the 1 TiB of addresses that a kernel in Ascend C has")
	}
	return a.address, nil
}
