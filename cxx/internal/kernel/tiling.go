package kernel

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// FetchTiling is GET_TILING_DATA, of some bytes in GM.
func (b *Block) FetchTiling(from devkit.View, bytes int) []byte {
	core, buffer := b.core.Machine(), from.Buffer()
	if from.Addr() < buffer.Addr || from.Size() < bytes {
		b.core.Fail(diag.GMBounds, "allocate and copy the whole struct, and use the same one on both sides",
			"the tiling data takes %d B from byte %d of %q, which has %d B",
			bytes, from.Addr()-buffer.Addr, buffer.Name, buffer.Bytes)
	}
	// Later bytes may be padding, or fields that this kernel has no use for.
	if core.IsUnwritten(buffer, isa.Span(from.Addr(), 1)) {
		core.Report(diag.Finding{Kind: diag.UninitEscapes, Site: b.core.Here(),
			Message: fmt.Sprintf("the tiling data in %q has never been written", buffer.Name),
			Remedy:  "copy it to the device with aclrtMemcpy before the launch"}, nil)
	}
	b.core.GetTilingData()
	return core.Peek(&isa.Operand{Buffer: buffer, Addr: from.Addr()}, bytes)
}
