package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Arena hands out buffers: it is a [Pipe], or a [Pool] within one.
type Arena interface {
	Core() *Core
	NewBuffer(name string, position Position, bytes int, dtype tensor.DType) View
	NewQueue(name string, position Position, count, bytes int) *Queue
	NewPool(name string, position Position, bytes, mostBuffers int) *Pool

	reserveAt(name string, position Position, addr, count, bytes int) []isa.Buffer
	queueOf(name string, position Position, buffers []isa.Buffer) *Queue
}

// A Place is where a kernel wants a buffer.
type Place struct{ Addr, Bytes int }

// NewPlacedQueue is InitBuffer with an address for each buffer. A TQue has the same position twice.
func NewPlacedQueue(a Arena, name string, src, dst Position, places []Place) *Queue {
	position, forward := src, a.Core().placementOf(src).forward
	if src != dst {
		position, forward = a.Core().binding(src, dst)
	}
	buffers := make([]isa.Buffer, len(places))
	for i, place := range places {
		own := name
		if len(places) > 1 {
			own = fmt.Sprintf("%s#%d", name, i)
		}
		buffers[i] = a.reserveAt(own, position, place.Addr, 1, place.Bytes)[0]
		buffers[i].Index = i
	}
	q := a.queueOf(name, position, buffers)
	q.forward = forward
	return q
}

// Part is TBuf::GetWithOffset, for a view of the whole buffer.
func (v View) Part(count, offsetBytes int) View {
	if offsetBytes < 0 || count < 0 || count > v.dtype.Elements(v.buffer.Bytes-offsetBytes) {
		v.core.machine.Report(diag.Finding{
			Kind: diag.LocalBounds,
			Site: v.core.Here(),
			Message: fmt.Sprintf("%q is asked for %d elements of %s from byte %d on, but it has %d B",
				v.buffer.Name, count, v.dtype, offsetBytes, v.buffer.Bytes),
			Related: []diag.Related{{Message: "reserved here", Site: v.buffer.Site}},
			Remedy:  "give the length in elements and the offset in bytes, or make the buffer larger",
		}, nil)
	}
	return v.As(tensor.Uint8).At(offsetBytes).As(v.dtype)
}

// SetUserTag marks the view's buffer with a number, which stays with it through its queue.
func (v View) SetUserTag(tag int) {
	if v.core.tags == nil {
		v.core.tags = &map[*isa.Buffer]int{}
	}
	(*v.core.tags)[v.buffer] = tag
	v.core.ChargeScalar(1)
}

// UserTag is -1 for a buffer that has not been marked.
func (v View) UserTag() int {
	v.core.ChargeScalar(1)
	if tag, marked := v.core.tagOf(v.buffer); marked {
		return tag
	}
	return -1
}

func (k *Core) tagOf(b *isa.Buffer) (tag int, marked bool) {
	if k.tags != nil {
		tag, marked = (*k.tags)[b]
	}
	return tag, marked
}
