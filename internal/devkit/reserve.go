package devkit

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// LocalTensor reserves bytes at a fixed address, for a kernel that lays out memory by hand and has no [Pipe].
func (k *Core) LocalTensor(name string, position Position, addr, bytes int, dtype tensor.DType) View {
	buffers := k.reserve(name, position, addr, 1, bytes)
	return k.ViewOf(&buffers[0], dtype)
}

// reserve takes count adjacent buffers at an address.
func (k *Core) reserve(name string, position Position, addr, count, bytes int) []isa.Buffer {
	wanted := diag.Buffer{Name: name, Position: position.String(), OffsetBytes: addr, Count: count, Bytes: bytes}
	return k.claim(k.spaceOf(position), wanted)
}

// claim enters a reservation in the map of a memory, and returns its buffers.
func (k *Core) claim(space isa.Space, r diag.Buffer) []isa.Buffer {
	r.Site, k.filled = k.Here(), filledStack{}
	if r.Count <= 0 || r.Bytes <= 0 || r.OffsetBytes < 0 || max(r.Bytes, r.OffsetBytes) > furthest {
		k.Fail(diag.Parameter, "", "%q cannot be %d x %d B at address %d", r.Name, r.Count, r.Bytes, r.OffsetBytes)
	}
	// A pool may end past the tiling size, as long as its buffers do not.
	finding := k.machine.Local(space).Reserve(r)
	if finding != nil && (finding.Kind.Fatal() || r.Position != diag.PoolPosition) {
		finding.Site = r.Site
		k.reportOverflow(*finding, space)
	}

	buffers := make([]isa.Buffer, r.Count)
	for i := range buffers {
		addr := r.OffsetBytes + i*r.Bytes
		buffers[i] = isa.Buffer{Name: r.Name, Space: space, Addr: addr, Bytes: r.Bytes, Index: i, Site: r.Site}
		if r.Count > 1 {
			buffers[i].Name = fmt.Sprintf("%s#%d", r.Name, i)
		}
	}
	return buffers
}

func (k *Core) reportOverflow(finding diag.Finding, space isa.Space) {
	if finding.Kind.Fatal() {
		k.machine.Fail(finding)
	}
	// What tiling holds back of L1 is for messages from the vector cores, which a cube kernel does not have.
	if space == isa.UB || k.machine.Mixed {
		k.machine.Report(finding, nil)
	}
}

// PopStackBuffer returns all of UB above the kernel's buffers. The next call gives the same bytes.
func (k *Core) PopStackBuffer(dtype tensor.DType) View {
	space := k.spaceOf(VECCALC)
	k.filled = filledStack{}
	from := AlignUp(k.machine.Local(space).Top(), isa.BlockBytes)
	// Half of what tiling holds back is for messages to the cube core.
	end := (k.Chip().UBBytes + k.Chip().UBTilingBytes) / 2 / isa.BlockBytes * isa.BlockBytes
	if k.stack == nil || k.stack.Addr != from {
		k.stack = &isa.Buffer{Name: "free UB", Space: space, Addr: from, Bytes: max(0, end-from), Site: k.Here()}
	}
	return k.ViewOf(k.stack, dtype)
}

// A filledStack is what the free UB starts with, for as long as nothing else has been given those bytes.
type filledStack struct {
	word  uint64
	bytes int
}

// FillStack returns up to mostBytes of the free UB, filled with a value, and how many elements that is.
//
// The vendor's libraries fill the bytes again even while a store of the last call may read them, which does no harm if
// the value is the same. Here they are then left as they are, so that only a different value is a race.
func (k *Core) FillStack(value Scalar, dtype tensor.DType, mostBytes int) (stack View, count int) {
	before := k.filled
	stack = k.PopStackBuffer(dtype)
	count = min(stack.Size(), mostBytes/dtype.Size())
	now := filledStack{value.Bits(dtype), count * dtype.Size()}
	for width := 8 * dtype.Size(); width < 64; width *= 2 {
		now.word |= now.word << width
	}
	isConstant := value.doubt == machine.Doubt{}
	if isConstant && now.word == before.word && now.bytes <= before.bytes {
		k.filled = before
		k.RestoreMask(k.Here())
		return stack, count
	}
	Duplicate(stack, value, Count(count))
	if isConstant {
		k.filled = now
	}
	return stack, count
}

// LibraryScratchBytes is the size of [Core.LibraryScratch].
const LibraryScratchBytes = machine.ScratchBytes

// LibraryScratch returns the part of UB that some calls write to without asking, and checks that no buffer lies there.
func (k *Core) LibraryScratch(call string, dtype tensor.DType) View {
	at := k.Here()
	k.machine.UseScratch(call, at)
	if k.scratch == nil {
		k.scratch = &isa.Buffer{
			Name: "library scratch", Site: at,
			Space: isa.UB, Addr: k.Chip().UBScratchOffset, Bytes: LibraryScratchBytes,
		}
	}
	return k.ViewOf(k.scratch, dtype)
}
