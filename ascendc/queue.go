package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TQue passes buffers from one pipe to the next, and back. Its calls never hold up the program: they do
// bookkeeping, and emit the flags between the two pipes of its position, such as MTE2 and V for VECIN.
type TQue[T Element] struct {
	queue *devkit.Queue
	dtype tensor.DType // of T, which is slower to work out at every call
}

// NewTQue declares a TQue and calls InitBuffer for it: num buffers of bytes each, rounded up to 32 B. Two give double
// buffering.
func NewTQue[T Element](pipe *TPipe, name string, position TPosition, num, bytes int) TQue[T] {
	return TQue[T]{pipe.kit().NewQueue(name, devkit.Position(position), num, bytes), tensor.DTypeOf[T]()}
}

// NewTQueBind makes a queue between two positions. VECIN to VECOUT, or back, is for data that passes through UB
// untouched, and VECOUT to A1, B1 or C1 for a vector result that goes to the cube. A1 to A2, B1 to B2 and C1 to C2 are
// the TQue of the second position, and CO1 to CO2 is that of the first.
func NewTQueBind[T Element](pipe *TPipe, name string, src, dst TPosition, num, bytes int) TQue[T] {
	queue := devkit.NewBoundQueue(pipe.kit(), name, devkit.Position(src), devkit.Position(dst), num, bytes)
	return TQue[T]{queue, tensor.DTypeOf[T]()}
}

// WithDepth bounds the EnQues that may wait for their DeQue, as TQue's template argument does. Without it, all may.
func (t TQue[T]) WithDepth(depth int) TQue[T] {
	t.queue.SetDepth(depth)
	return t
}

// WithND2NZ is for an A1 or B1 queue that is filled by ND2NZ copies. Where those go through UB, it waits for MTE3.
func (t TQue[T]) WithND2NZ() TQue[T] {
	t.queue.SetND2NZ(t.dtype)
	return t
}

// AllocTensor takes the next free buffer. The pipe that fills it waits until its last user is done.
func (t TQue[T]) AllocTensor() LocalTensor[T] { return LocalTensor[T]{t.queue.AllocTensor(t.dtype)} }

// EnQue hands a buffer on, once the pipe that fills it is done.
func (t TQue[T]) EnQue(tensor LocalTensor[T]) { t.queue.EnQue(tensor.view) }

// DeQue takes the oldest buffer that was handed on. The pipe that uses it waits until it is filled.
func (t TQue[T]) DeQue() LocalTensor[T] { return LocalTensor[T]{t.queue.DeQue(t.dtype)} }

// EnQueBy is EnQue between other positions than the queue's: MTE2_V stands for EnQue<GM, VECIN>, V_MTE3 for
// EnQue<VECOUT, GM>, and MTE2_MTE3 for two positions in UB. With it one buffer of a TQueBind is loaded, computed on and stored.
func (t TQue[T]) EnQueBy(event HardEvent, tensor LocalTensor[T]) {
	t.queue.EnQueBy(devkit.Event(event), tensor.view)
}

// DeQueBy is DeQue for a buffer from [TQue.EnQueBy], with the same event.
func (t TQue[T]) DeQueBy(event HardEvent) LocalTensor[T] {
	return LocalTensor[T]{t.queue.DeQueBy(devkit.Event(event), t.dtype)}
}

// FreeTensor gives a buffer back, once the pipe that uses it is done.
func (t TQue[T]) FreeTensor(tensor LocalTensor[T]) { t.queue.FreeTensor(tensor.view) }

// FreeAllEvent waits for the flags of the freed buffers, which gives their ids back.
func (t TQue[T]) FreeAllEvent() { t.queue.FreeAllEvent() }
