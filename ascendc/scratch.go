package ascendc

import (
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// LibraryScratchBytes is the size of the part of UB, from the chip's UBScratchOffset on, that some calls write to:
// Select in modes 1 and 2, and Brcb and ND2NZ copies where they are done in software.
const LibraryScratchBytes = machine.ScratchBytes

// PopStackBuffer returns all of UB above the kernel's buffers, which is what a high-level call takes when it is
// given no scratch. It may be empty, and the next such call takes the same bytes.
func PopStackBuffer[T Element](k *Core) LocalTensor[T] {
	k.spaceOf(VECCALC)
	c, from := k.Chip(), AlignUp(k.core.Local(isa.UB).Top(), isa.BlockBytes)
	// Half of what tiling holds back is for messages to the cube core.
	end := (c.UBBytes + c.UBTilingBytes) / 2 / isa.BlockBytes * isa.BlockBytes
	if k.stack == nil || k.stack.Addr != from {
		k.stack = &isa.Buffer{Name: "free UB", Space: isa.UB, Addr: from, Bytes: max(0, end-from), Site: k.core.Here()}
	}
	return LocalTensor[T]{k.view(k.stack, from, tensor.DTypeOf[T]())}
}

// largestBuffer is the kernel's largest reservation in UB, if it has any.
func (k *Core) largestBuffer() (diag.Buffer, bool) {
	buffers := k.core.Local(isa.UB).Buffers()
	if len(buffers) == 0 {
		return diag.Buffer{}, false
	}
	return slices.MaxFunc(buffers, func(a, b diag.Buffer) int { return a.Count*a.Bytes - b.Count*b.Bytes }), true
}

// libraryScratch returns the 8 KB of UB that some calls write to without asking, and checks that no buffer lies there.
func (k *Core) libraryScratch(call string, t tensor.DType) view {
	at := k.core.Here()
	k.core.UseScratch(call, at)
	if k.scratch == nil {
		k.scratch = &isa.Buffer{Name: "library scratch", Space: isa.UB, Addr: k.Chip().UBScratchOffset, Bytes: LibraryScratchBytes, Site: at}
	}
	return k.view(k.scratch, k.scratch.Addr, t)
}
