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
	space := k.spaceOf(position)
	at := k.Here()
	if count <= 0 || bytes <= 0 || addr < 0 || max(bytes, addr) > furthest {
		k.Fail(diag.Parameter, "", "%q cannot be %d x %d B at address %d", name, count, bytes, addr)
	}
	finding := k.machine.Local(space).Reserve(diag.Buffer{
		Name: name, Position: position.String(), Site: at,
		OffsetBytes: addr, Count: count, Bytes: bytes,
	})
	if finding != nil {
		finding.Site = at
		k.reportOverflow(*finding, space)
	}

	buffers := make([]isa.Buffer, count)
	for i := range buffers {
		buffers[i] = isa.Buffer{Name: name, Space: space, Addr: addr + i*bytes, Bytes: bytes, Index: i, Site: at}
		if count > 1 {
			buffers[i].Name = fmt.Sprintf("%s#%d", name, i)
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
	from := AlignUp(k.machine.Local(space).Top(), isa.BlockBytes)
	// Half of what tiling holds back is for messages to the cube core.
	end := (k.Chip().UBBytes + k.Chip().UBTilingBytes) / 2 / isa.BlockBytes * isa.BlockBytes
	if k.stack == nil || k.stack.Addr != from {
		k.stack = &isa.Buffer{Name: "free UB", Space: space, Addr: from, Bytes: max(0, end-from), Site: k.Here()}
	}
	return k.ViewOf(k.stack, dtype)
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
