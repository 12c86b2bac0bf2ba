package ascendc

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A cubeBuffer is a buffer of Matmul's with its pair of flags. Unlike a queue's, it can be read again once it is freed.
type cubeBuffer struct {
	view
	// event goes from the pipe that fills the buffer to the one that reads it.
	event           HardEvent
	fullID, emptyID int
	// These say that the flag is set and not yet waited for.
	fullIsSet, emptyIsSet bool
}

func newCubeBuffers(pipe *TPipe, position TPosition, t tensor.DType, count, bytes int, event HardEvent) []cubeBuffer {
	reserved := pipe.initBuffer("Matmul "+position.String(), position, count, bytes)
	buffers := make([]cubeBuffer, count)
	for i := range buffers {
		b := &reserved[i]
		buffers[i] = cubeBuffer{view: pipe.k.viewOfBuffer(b, t), event: event,
			fullID: pipe.takeID(event, b.Name, b.Site), emptyID: pipe.takeID(event.back(), b.Name, b.Site)}
	}
	return buffers
}

func (k *Core) viewOfBuffer(b *isa.Buffer, t tensor.DType) view {
	return k.view(b, b.Addr, t)
}

func (b *cubeBuffer) setFull() {
	b.k.SetFlag(b.event, b.fullID)
	b.fullIsSet = true
}

func (b *cubeBuffer) awaitFull() {
	if b.fullIsSet {
		b.k.WaitFlag(b.event, b.fullID)
		b.fullIsSet = false
	}
}

func (b *cubeBuffer) setEmpty() {
	b.awaitEmpty() // from before it was read again
	b.k.SetFlag(b.event.back(), b.emptyID)
	b.emptyIsSet = true
}

func (b *cubeBuffer) awaitEmpty() {
	if b.emptyIsSet {
		b.k.WaitFlag(b.event.back(), b.emptyID)
		b.emptyIsSet = false
	}
}
