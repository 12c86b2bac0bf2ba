package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TPipe hands out a core's on-chip memory and event ids. One lives at a time, until the kernel returns.
type TPipe devkit.Pipe

// NewTPipe starts a kernel that uses queues. It turns atomics off, and on some chips resets the vector mask.
// On the cube of chips with Fixpipe it sets M_MTE1 ids 0 to 2, for which its end waits: a kernel that uses one of
// them waits first, and sets it again afterwards.
func NewTPipe(k *Core) *TPipe { return (*TPipe)(devkit.NewPipe(k.kit())) }

// Reset waits for the queues' pending flags, and gives back all memory and ids. It is no barrier. As in Ascend C,
// the ids include those of the pipe's own flags, which stay set: before new A2 or B2 queues, use Destroy instead.
func (p *TPipe) Reset() { p.kit().Reset() }

// Destroy ends the pipe before the kernel returns, which otherwise does so. It ends with a barrier on all pipes,
// and on some chips flushes the scalar cache.
func (p *TPipe) Destroy() { p.kit().Destroy() }

// DestroyWithoutPipeAll is Destroy without the barrier and the flush.
func (p *TPipe) DestroyWithoutPipeAll() { p.kit().DestroyWithoutPipeAll() }

// A TBuf is one buffer for temporaries. It emits no flags, and is never freed.
type TBuf[T Element] struct{ view devkit.View }

// NewTBuf declares a TBuf and calls InitBuffer for it. The length is rounded up to 32 B.
func NewTBuf[T Element](pipe *TPipe, name string, position TPosition, bytes int) TBuf[T] {
	return TBuf[T]{pipe.kit().NewBuffer(name, devkit.Position(position), bytes, tensor.DTypeOf[T]())}
}

// Get returns the buffer as a tensor. Its contents are arbitrary at first.
func (b TBuf[T]) Get() LocalTensor[T] { return LocalTensor[T](b) }

// GetWithOffset returns the tensor from a byte on. The elements must be within the buffer.
func (b TBuf[T]) GetWithOffset(elements, offsetBytes int) LocalTensor[T] {
	return LocalTensor[T]{b.view.Part(elements, offsetBytes)}
}

// FetchEventID returns the lowest free id of an event without taking it, for a set that is waited for at once.
func (p *TPipe) FetchEventID(event HardEvent) int { return p.kit().FetchEventID(devkit.Event(event)) }

// AllocEventID takes the lowest free id of an event.
func (p *TPipe) AllocEventID(event HardEvent) int { return p.kit().AllocEventID(devkit.Event(event)) }

// ReleaseEventID gives back an id from AllocEventID.
func (p *TPipe) ReleaseEventID(event HardEvent, id int) {
	p.kit().ReleaseEventID(devkit.Event(event), id)
}

// LibraryScratchBytes is the size of the part of UB, from the chip's UBScratchOffset on, that some calls write to:
// Select in modes 1 and 2, and Brcb and ND2NZ copies where they are done in software.
const LibraryScratchBytes = devkit.LibraryScratchBytes

// PopStackBuffer returns all of UB above the kernel's buffers, which is what a high-level call takes when it is
// given no scratch. It may be empty, and the next such call takes the same bytes.
func PopStackBuffer[T Element](k *Core) LocalTensor[T] {
	return LocalTensor[T]{k.kit().PopStackBuffer(tensor.DTypeOf[T]())}
}
