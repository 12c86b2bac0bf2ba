package kernel

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The child numbers its buffers itself, so that it need not wait to learn which one a call gives it. A queue has as
// many numbers as buffers, and goes by its first. A call's pool is 0 for the TPipe itself.

type buffer struct {
	*isa.Buffer
	queue *devkit.Queue
	pool  *devkit.Pool
	// missing says that the core lacks the buffer's memory.
	missing bool
	// remote says that it is a vector core's TSCM, whose queue calls do nothing: the cube core keeps the order.
	remote bool
}

func (b *Block) buffer(number int) *buffer {
	for len(b.buffers) <= number {
		b.buffers = append(b.buffers, buffer{})
	}
	return &b.buffers[number]
}

// isMissing gives numbers to buffers that this core cannot have. It is a fault only to use them.
func (b *Block) isMissing(first, count int, name string, position devkit.Position) bool {
	space := b.core.SpaceOf(position)
	if b.core.Machine().ID.Kind.HasSpace(space) {
		return false
	}
	for number := first; number < first+max(1, min(count, devkit.MaxBuffers)); number++ {
		*b.buffer(number) = buffer{Buffer: &isa.Buffer{Name: name, Space: space}, missing: true}
	}
	return true
}

func (b *Block) failMissing(local *buffer) {
	b.core.Fail(diag.Parameter, "declare the kernel as __mix__(1, 2), or as the kind that has this memory",
		"%q is in %s, which an %s core lacks", local.Name, local.Space, b.core.Machine().ID.Kind)
}

func (b *Block) initializedName(position devkit.Position) string {
	return cmp.Or(b.launcher.lines.argument(b.core.Here(), "InitBuffer"), position.String())
}

// NewPipe is TPipe's constructor.
func (b *Block) NewPipe() { b.pipe = devkit.NewPipe(b.core) }

// ResetPipe is TPipe::Reset.
func (b *Block) ResetPipe() { b.pipe.Reset() }

// DestroyPipe is TPipe::Destroy.
func (b *Block) DestroyPipe() { b.pipe.Destroy() }

// DestructPipe is TPipe's destructor.
func (b *Block) DestructPipe() { b.pipe.Destruct() }

// DestroyPipeWithoutBarrier is TPipe::DestroyWithoutPipeAll.
func (b *Block) DestroyPipeWithoutBarrier() { b.pipe.DestroyWithoutPipeAll() }

// InitBuffer is for a TBuf.
func (b *Block) InitBuffer(pool, number int, position devkit.Position, bytes int) {
	name := b.initializedName(position)
	if !b.isRemote(number, 1, name, position, bytes) && !b.isMissing(number, 1, name, position) {
		*b.buffer(number) = buffer{Buffer: b.arena(pool).NewBuffer(name, position, bytes, tensor.Uint8).Buffer()}
	}
}

// InitQueue is InitBuffer for a TQue, whose two positions are the same, or for a TQueBind.
func (b *Block) InitQueue(pool, first int, src, dst devkit.Position, depth, count, bytes int) {
	name := b.initializedName(src)
	if b.isRemote(first, count, name, src, bytes) || b.isMissing(first, count, name, src) {
		return
	}
	var queue *devkit.Queue
	if src == dst {
		queue = b.arena(pool).NewQueue(name, src, count, bytes)
	} else {
		queue = devkit.NewBoundQueue(b.arena(pool), name, src, dst, count, bytes)
	}
	queue.SetDepth(depth)
	*b.buffer(first) = buffer{queue: queue}
}

// PlaceInQueue gives the next of a queue's count buffers its address. The last one makes the queue.
func (b *Block) PlaceInQueue(pool, first int, src, dst devkit.Position, depth, count int, place devkit.Place) {
	name := b.initializedName(src)
	if b.isMissing(first, count, name, src) {
		return
	}
	if b.places = append(b.places, place); len(b.places) >= count {
		queue := devkit.NewPlacedQueue(b.arena(pool), name, src, dst, b.places)
		queue.SetDepth(depth)
		*b.buffer(first), b.places = buffer{queue: queue}, nil
	}
}

// queue is nil for one that this core lacks.
func (b *Block) queue(first int) *devkit.Queue {
	if first == 0 {
		b.core.Fail(diag.QueueMisuse, "call InitBuffer for it first", "this queue has no buffers")
	}
	return b.buffers[first].queue
}

// AllocTensor gives the queue's next buffer a number.
func (b *Block) AllocTensor(queue, number int) {
	if q := b.queue(queue); q != nil {
		taken := q.AllocTensor(tensor.Uint8).Buffer()
		local := b.buffer(number)
		local.Buffer, local.missing = taken, false
	}
}

// EnQue hands a buffer on.
func (b *Block) EnQue(queue int, local devkit.View) {
	if !b.buffer(queue).remote {
		b.queueOf(queue).EnQue(local)
	}
}

// FreeTensor gives a buffer back.
func (b *Block) FreeTensor(queue int, local devkit.View) {
	if !b.buffer(queue).remote {
		b.queueOf(queue).FreeTensor(local)
	}
}

// queueOf is for a call whose tensor is on this core.
func (b *Block) queueOf(first int) *devkit.Queue {
	q := b.queue(first)
	if q == nil {
		b.failMissing(&b.buffers[first])
	}
	return q
}

// DeQue takes the oldest buffer, whose number the child knows.
func (b *Block) DeQue(queue int) {
	if q := b.queue(queue); q != nil {
		q.DeQue(tensor.Uint8)
	}
}

// EnQueBy is EnQue between other positions than the queue's.
func (b *Block) EnQueBy(queue int, event devkit.Event, local devkit.View) {
	b.queueOf(queue).EnQueBy(event, local)
}

// DeQueBy is the DeQue for that.
func (b *Block) DeQueBy(queue int, event devkit.Event) {
	if q := b.queue(queue); q != nil {
		q.DeQueBy(event, tensor.Uint8)
	}
}

// DeQueInPlace is for a queue of depth 0.
func (b *Block) DeQueInPlace(queue int, local devkit.View) { b.queueOf(queue).DeQueInPlace(local) }

// FreeAllEvent waits for the flags of a queue's free buffers.
func (b *Block) FreeAllEvent(queue int) {
	if q := b.queue(queue); q != nil {
		q.FreeAllEvent()
	}
}

// SetQueueND2NZ says that ND2NZ copies of a type fill the queue.
func (b *Block) SetQueueND2NZ(queue int, dtype tensor.DType) {
	if q := b.queue(queue); q != nil {
		q.SetND2NZ(dtype)
	}
}

// PlaceTensor reserves bytes at a fixed address.
func (b *Block) PlaceTensor(number int, position devkit.Position, addr, bytes int) {
	name := cmp.Or(b.launcher.lines.assigned(b.core.Here()), fmt.Sprintf("%s at %d", position, addr))
	if !b.isMissing(number, 1, name, position) {
		*b.buffer(number) = buffer{Buffer: b.core.LocalTensor(name, position, addr, bytes, tensor.Uint8).Buffer()}
	}
}

// PopStackBuffer gives a number to the rest of UB, and returns its size in bytes.
func (b *Block) PopStackBuffer(number int) int {
	if b.isMissing(number, 1, "free UB", devkit.VECCALC) {
		return 0
	}
	*b.buffer(number) = buffer{Buffer: b.core.PopStackBuffer(tensor.Uint8).Buffer()}
	return b.buffers[number].Bytes
}

// BufferBytes is the length of a tensor's buffer.
func (*Block) BufferBytes(local devkit.View) int { return local.Buffer().Bytes }

// CheckPart reports a TBuf's Get or GetWithOffset that passes its end.
func (*Block) CheckPart(whole devkit.View, count, offsetBytes int) { whole.Part(count, offsetBytes) }

// SetUserTag is LocalTensor's.
func (*Block) SetUserTag(local devkit.View, tag int) { local.SetUserTag(tag) }

// GetUserTag is LocalTensor's.
func (*Block) GetUserTag(local devkit.View) int { return local.UserTag() }
