package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/list"
	"github.com/aicoresim/aicoresim/tensor"
)

// A ListTensorDesc is a list of tensors that is one argument of the kernel. The scalar unit reads it from GM.
type ListTensorDesc[T Element] struct{ list *list.List }

// NewListTensorDesc opens the list that the launch has under a name, from sim.List.
func NewListTensorDesc[T Element](k *Core, name string) ListTensorDesc[T] {
	return ListTensorDesc[T]{list.Open(k.kit(), name)}
}

// GetSize is the number of tensors.
func (l ListTensorDesc[T]) GetSize() int { return l.list.Size() }

// GetDataPtr returns one of them.
func (l ListTensorDesc[T]) GetDataPtr(index int) GlobalTensor[T] {
	return GlobalTensor[T]{l.list.Tensor(index, tensor.DTypeOf[T]())}
}

// GetDesc returns one with its shape. Only a list whose tensors are of one rank has shapes.
func (l ListTensorDesc[T]) GetDesc(index int) (GlobalTensor[T], tensor.Shape) {
	return l.GetDataPtr(index), l.list.Shape(index)
}
