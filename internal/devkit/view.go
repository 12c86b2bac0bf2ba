package devkit

import (
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

// furthest bounds addresses and offsets, which keeps their sums from wrapping.
const furthest = 1 << 48

// A View is a tensor, local or global: a place in a buffer, and the type of the elements there. The zero View is a
// tensor that was never assigned, or an operand that a call lacks.
type View struct {
	// With no more than four fields, the compiler keeps a View in registers.
	core   *Core
	buffer *isa.Buffer
	addr   int
	format
}

type format struct {
	dtype    tensor.DType
	bypassL2 bool
}

// View makes a view at an address, which counts bytes from the start of the buffer's memory.
func (k *Core) View(buffer *isa.Buffer, addr int, dtype tensor.DType) View {
	return View{core: k, buffer: buffer, addr: addr, format: format{dtype: dtype}}
}

// ViewOf makes a view at the start of a buffer.
func (k *Core) ViewOf(buffer *isa.Buffer, dtype tensor.DType) View {
	return k.View(buffer, buffer.Addr, dtype)
}

// Global returns the launch's tensor of that name. dtype must be its type, or any type for the workspace.
func (k *Core) Global(name string, dtype tensor.DType) View {
	tensors := k.machine.GM.Tensors
	index := slices.IndexFunc(tensors, func(t *memory.Tensor) bool { return t.Name == name })
	if index < 0 {
		var names []string
		for _, t := range tensors {
			names = append(names, t.Name)
		}
		k.Fail(diag.Parameter, "", "the launch has no tensor %q; it has %q", name, names)
	}
	found := tensors[index]
	packs := dtype == tensor.Int4 && found.Type.Size() == 1
	if found.Type != dtype && !packs && found.Role != memory.Workspace {
		const remedy = "let Tiling pick the kernel by the tensor's DType, or refuse the call; " +
			"ReinterpretGlobal views bytes as another type"
		k.Fail(diag.Parameter, remedy, "%q holds %s, not %s", name, found.Type, dtype)
	}
	return k.ViewOf(&found.Buffer, dtype)
}

// IsSet reports whether v is not the zero View.
func (v View) IsSet() bool { return v.buffer != nil }

// Core is the core that the view belongs to.
func (v View) Core() *Core { return v.core }

// Buffer is the buffer that accesses through the view must stay within.
func (v View) Buffer() *isa.Buffer { return v.buffer }

// Addr is in bytes from the start of the memory.
func (v View) Addr() int { return v.addr }

// DType is the type of the elements.
func (v View) DType() tensor.DType { return v.dtype }

// BypassesL2 reports whether copies through the view leave L2 out.
func (v View) BypassesL2() bool { return v.bypassL2 }

// Size is the number of elements from here to the end of the buffer.
func (v View) Size() int { return v.dtype.Elements(max(0, v.buffer.Addr+v.buffer.Bytes-v.addr)) }

// At is the view from an element on.
func (v View) At(offset int) View {
	addr := v.addr + v.dtype.Bytes(offset)
	if offset < -furthest || offset > furthest || addr < 0 || addr > furthest || v.dtype == tensor.Int4 && offset&1 == 1 {
		v.failOffset(offset)
	}
	v.addr = addr
	return v
}

func (v View) failOffset(offset int) {
	if v.dtype == tensor.Int4 && offset&1 == 1 {
		v.core.Fail(diag.Misaligned, "make it even", "the int4 offset %d from %q lies inside a byte", offset, v.buffer.Name)
	}
	kind := diag.Capacity
	if v.buffer.Space == isa.GM {
		kind = diag.GMBounds
	}
	v.core.Fail(kind, "check the offset",
		"element offset %d from %q lies outside %s", offset, v.buffer.Name, v.buffer.Space)
}

// AtBlock is the view from a block of 32 B on.
func (v View) AtBlock(blocks int) View {
	if uint(blocks) > furthest/isa.BlockBytes || v.addr+blocks*isa.BlockBytes > furthest { // only then is a division worth it
		return v.At(v.dtype.Elements(blocks * isa.BlockBytes))
	}
	v.addr += blocks * isa.BlockBytes
	return v
}

// WithAddr is the view at another address of the same memory.
func (v View) WithAddr(addr int) View {
	v.addr = addr
	return v
}

// On is a view of GM as another core sees it.
func (v View) On(k *Core) View {
	v.core = k
	return v
}

// As views the same bytes as elements of another type.
func (v View) As(dtype tensor.DType) View {
	v.dtype = dtype
	return v
}

// WithL2Bypass is SetL2CacheHint. Some chips ignore it.
func (v View) WithL2Bypass(bypass bool) View {
	v.bypassL2 = bypass && isa.Has(v.core.Chip(), isa.L2Bypass)
	return v
}

// put makes the view an operand, and leaves that one's strides alone.
func (v View) put(operand *isa.Operand) {
	operand.Buffer = v.buffer
	operand.Addr = v.addr
	operand.Type = v.dtype
	operand.BypassL2 = v.bypassL2
}

func (v View) operand() isa.Operand {
	var operand isa.Operand
	v.put(&operand)
	return operand
}
