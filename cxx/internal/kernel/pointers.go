package kernel

import (
	"encoding/binary"
	"math/bits"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A pointer into a core's own memory is firstLocal, plus its isa.Space << spaceShift, plus its address. So its low half
// is what it is on a chip.
const (
	firstLocal = 0x1300_0000_0000
	spaceShift = 32
)

func spaceOf(pointer int64) isa.Space { return isa.Space((pointer - firstLocal) >> spaceShift) }

// PointerTo is a LocalTensor's GetPhyAddr.
func (b *Block) PointerTo(local devkit.View) int64 {
	return firstLocal + int64(local.Buffer().Space)<<spaceShift + int64(local.Addr())
}

// Load is a read through a raw pointer.
func (b *Block) Load(pointer int64, bytes int) []byte {
	var data []byte
	for len(data) < bytes {
		element := b.pointedAt(pointer+int64(len(data)), bytes-len(data))
		b.flushIfVolatile(pointer, element)
		word := binary.LittleEndian.AppendUint64(nil, b.take(element))
		data = append(data, word[:element.DType().Size()]...)
	}
	return data
}

// PeekAt returns what lies at a pointer, as far as its buffer goes. It is no access, and takes no time.
func (b *Block) PeekAt(pointer int64, bytes int) []byte {
	return b.peek(b.pointedAt(pointer, 1), bytes)
}

// Store is a write through a raw pointer.
func (b *Block) Store(pointer int64, data []byte) {
	for len(data) > 0 {
		element := b.pointedAt(pointer, len(data))
		var word [8]byte
		size := copy(word[:element.DType().Size()], data)
		element.SetValue(devkit.Int(int64(binary.LittleEndian.Uint64(word[:]))))
		b.flushIfVolatile(pointer, element)
		pointer, data = pointer+int64(size), data[size:]
	}
}

// flushIfVolatile is assumed: shipped kernels wait for one another through a volatile variable, and flush nothing.
func (b *Block) flushIfVolatile(pointer int64, element devkit.View) {
	if b.launcher.host.IsVolatile(pointer) {
		devkit.DataCacheCleanAndInvalid(element, false)
	}
}

// pointedAt is the widest aligned integer at a pointer, of at most some bytes.
func (b *Block) pointedAt(pointer int64, bytes int) devkit.View {
	widths := [...]tensor.DType{tensor.Uint8, tensor.Uint16, tensor.Uint32, tensor.Uint64}
	dtype := widths[min(bits.TrailingZeros64(uint64(pointer)), bits.Len(uint(bytes))-1, len(widths)-1)]
	if pointer < firstLocal {
		return b.inGM(pointer, 0, dtype)
	}
	element := b.onChip(spaceOf(pointer), int(uint32(pointer)), dtype)
	if b.missing != nil {
		b.failMissing(b.missing)
	}
	return element
}

// onChip finds the buffer that an address lies in. One that is in use comes before one that has been freed.
func (b *Block) onChip(space isa.Space, addr int, dtype tensor.DType) devkit.View {
	if !b.core.Machine().ID.Kind.HasSpace(space) {
		b.missing = &buffer{Buffer: &isa.Buffer{Name: "what a raw pointer points at", Space: space}}
		return b.core.View(nil, 0, dtype)
	}
	var found *isa.Buffer
	for _, local := range b.buffers {
		holds := local.Buffer != nil && local.Space == space && local.Addr <= addr && addr < local.Addr+local.Bytes
		if holds && (found == nil || local.FreedAt == nil) {
			found = local.Buffer
		}
	}
	if found == nil {
		b.core.Fail(diag.Capacity, "check the index, and the size that the buffer was given",
			"a raw pointer is used at byte %d of %s, where there is no buffer", addr, space)
	}
	return b.core.View(found, addr, dtype)
}
