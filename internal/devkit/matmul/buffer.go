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

// newBuffers reserves nothing for a count of 0.
func (c *cube) newBuffers(
	reserve reserver, position devkit.Position, dtype tensor.DType, count, bytes int, event devkit.Event,
) []cubeBuffer {
	if count == 0 {
		return nil
	}
	reserved := reserve("Matmul "+position.String(), position, count, bytes)
	buffers := make([]cubeBuffer, count)
	for i := range buffers {
		buffers[i] = cubeBuffer{View: c.core.ViewOf(&reserved[i], dtype), event: event}
	}
	return buffers
}

func (b *cubeBuffer) takeIDs(pipe *devkit.Pipe) {
	name, at := b.Buffer().Name, b.Buffer().Site
	b.fullID, b.emptyID = pipe.TakeID(b.event, name, at), pipe.TakeID(b.event.Back(), name, at)
}

func (b *cubeBuffer) releaseIDs(pipe *devkit.Pipe) {
	pipe.ReleaseEventID(b.event, b.fullID)
	pipe.ReleaseEventID(b.event.Back(), b.emptyID)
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

// dropUnread gives back a buffer that was filled for nothing.
func (b *cubeBuffer) dropUnread() {
	if b.fullIsSet {
		b.awaitFull()
		b.setEmpty()
	}
}
