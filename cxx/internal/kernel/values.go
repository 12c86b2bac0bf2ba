package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Value is the bits of an element, and what follows it. runtime/values.cpp says why.
type Value struct {
	Bits  uint64
	Ahead Ahead
}

// Ahead is what a buffer in UB holds from an element on.
type Ahead struct {
	BufferAddr int
	Bytes      []byte
}

// GetValue reads an element.
func (b *Block) GetValue(element devkit.View, aheadBytes int) Value {
	return Value{b.take(element), b.LookAhead(element, aheadBytes)}
}

// NoteValue reads an element whose value the child knows.
func (b *Block) NoteValue(element devkit.View) { b.take(element) }

func (b *Block) take(element devkit.View) uint64 {
	return b.deliver(element.GetValue(), element.DType())
}

// deliver returns the bits of a value. C++ has them at once, so one that was never written is judged here.
func (b *Block) deliver(value devkit.Scalar, dtype tensor.DType) uint64 {
	b.core.Machine().Trust(value.Doubt())
	b.lastRead = value.Doubt()
	bits := value.Bits(dtype)
	if value.Doubt().Overflowed() {
		b.overflow = overflow{dtype, bits, value.Doubt()}
	}
	return bits
}

// An overflow is the last one that a block has read. Bits carry no mark, but it is known again if it comes back unchanged.
type overflow struct {
	dtype tensor.DType
	bits  uint64
	doubt machine.Doubt
}

func (o overflow) doubtOf(dtype tensor.DType, bits uint64) machine.Doubt {
	if dtype == o.dtype && bits == o.bits {
		return o.doubt
	}
	return machine.Doubt{}
}

// LookAhead is no instruction, and takes no time.
func (b *Block) LookAhead(from devkit.View, bytes int) Ahead {
	if !from.IsSet() || from.Buffer().Space != isa.UB {
		return Ahead{}
	}
	return Ahead{from.Buffer().Addr, b.peek(from, bytes)}
}

// peek returns at most some bytes, from a view to the end of its buffer. A view outside its buffer has none.
func (b *Block) peek(from devkit.View, bytes int) []byte {
	if from.Addr() < from.Buffer().Addr || from.Size() == 0 {
		return nil
	}
	bytes = min(bytes, from.As(tensor.Uint8).Size())
	return b.core.Machine().Peek(&isa.Operand{Buffer: from.Buffer(), Addr: from.Addr()}, bytes)
}

// SetValue writes an element.
func (b *Block) SetValue(element devkit.View, value devkit.Scalar) { element.SetValue(value) }

// DataCacheCleanAndInvalid writes back a line of the scalar cache, or all.
func (b *Block) DataCacheCleanAndInvalid(element devkit.View, entire bool) {
	devkit.DataCacheCleanAndInvalid(element, entire)
}

// ReadGmByPassDCache returns the bits of an element.
func (*Block) ReadGmByPassDCache(element devkit.View) int { return element.ReadGmByPassDCache().Int() }

// WriteGmByPassDCache writes an element.
func (*Block) WriteGmByPassDCache(element devkit.View, value devkit.Scalar) {
	element.WriteGmByPassDCache(value)
}

// DataSyncBarrier is Ascend C's.
func (b *Block) DataSyncBarrier(scope devkit.BarrierScope) { b.core.DataSyncBarrier(scope) }

// DataCachePreload is Ascend C's.
func (*Block) DataCachePreload(element devkit.View) { devkit.DataCachePreload(element) }

// ICachePreLoad is Ascend C's.
func (b *Block) ICachePreLoad(length int) { b.core.ICachePreLoad(length) }
