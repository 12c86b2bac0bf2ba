package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/tensor"
)

// A cubeBuffer is a buffer of Matmul's with its pair of flags. Unlike a queue's, it can be read again once it is freed.
type cubeBuffer struct {
	devkit.View
	// event goes from the pipe that fills the buffer to the one that reads it.
	event           devkit.Event
	fullID, emptyID int
	// These say that the flag is set and not yet waited for.
	fullIsSet, emptyIsSet bool
}

func newCubeBuffers(
	pipe *devkit.Pipe, position devkit.Position, dtype tensor.DType, count, bytes int, event devkit.Event,
) []cubeBuffer {
	reserved := pipe.Reserve("Matmul "+position.String(), position, count, bytes)
	buffers := make([]cubeBuffer, count)
	for i := range buffers {
		b := &reserved[i]
		buffers[i] = cubeBuffer{
			View:    pipe.Core().ViewOf(b, dtype),
			event:   event,
			fullID:  pipe.TakeID(event, b.Name, b.Site),
			emptyID: pipe.TakeID(event.Back(), b.Name, b.Site),
		}
	}
	return buffers
}

func (b *cubeBuffer) setFull() {
	b.Core().SetFlag(b.event, b.fullID)
	b.fullIsSet = true
}

func (b *cubeBuffer) awaitFull() {
	if b.fullIsSet {
		b.Core().WaitFlag(b.event, b.fullID)
		b.fullIsSet = false
	}
}

func (b *cubeBuffer) setEmpty() {
	b.awaitEmpty() // from before it was read again
	b.Core().SetFlag(b.event.Back(), b.emptyID)
	b.emptyIsSet = true
}

func (b *cubeBuffer) awaitEmpty() {
	if b.emptyIsSet {
		b.Core().WaitFlag(b.event.Back(), b.emptyID)
		b.emptyIsSet = false
	}
}
