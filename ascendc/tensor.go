package ascendc

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/tensor"
)

type (
	// Element is any type that a tensor can hold. Which instruction takes which depends on the chip.
	Element = tensor.Element
	// Half is Ascend C's half.
	Half = tensor.F16
	// BFloat16 is Ascend C's bfloat16_t.
	BFloat16 = tensor.BF16
)

// The units of addresses, strides and repeats.
const (
	BlockBytes  = isa.BlockBytes  // ONE_BLK_SIZE
	RepeatBytes = isa.RepeatBytes // ONE_REPEAT_BYTE_SIZE
)

// SizeOf is the size of an element in bytes.
func SizeOf[T Element]() int { return tensor.DTypeOf[T]().Size() }

// CeilDiv is a / b, rounded up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// AlignUp rounds a up to a multiple of b.
func AlignUp(a, b int) int { return CeilDiv(a, b) * b }

// A view is a tensor without its static type. With no more than four fields, the compiler keeps it in registers.
type view struct {
	k      *Core
	buffer *isa.Buffer
	addr   int
	format
}

type format struct {
	dtype    tensor.DType
	bypassL2 bool
}

func (k *Core) view(b *isa.Buffer, addr int, t tensor.DType) view {
	return view{k, b, addr, format{dtype: t}}
}

// put makes the view an operand.
func (v view) put(o *isa.Operand) {
	o.Buffer, o.Addr, o.Type, o.BypassL2 = v.buffer, v.addr, v.dtype, v.bypassL2
}

func (v view) operand() (o isa.Operand) {
	v.put(&o)
	return o
}

func (v view) at(offset int) view {
	const furthest = 1 << 48 // keeps sums of addresses from wrapping
	addr := v.addr + offset*v.dtype.Size()
	if offset < -furthest || offset > furthest || addr < 0 || addr > furthest {
		v.failOutside(offset)
	}
	v.addr = addr
	return v
}

func (v view) failOutside(offset int) {
	kind := diag.Capacity
	if v.buffer.Space == isa.GM {
		kind = diag.GMBounds
	}
	v.k.fail(kind, "check the offset", "element offset %d from %q lies outside %s", offset, v.buffer.Name, v.buffer.Space)
}

func (v view) size() int { return max(0, v.buffer.Addr+v.buffer.Bytes-v.addr) / v.dtype.Size() }

func (v view) as(t tensor.DType) view {
	v.dtype = t
	return v
}

// A Tensor is a [LocalTensor] or a [GlobalTensor] of T.
type Tensor[T Element] interface {
	LocalTensor[T] | GlobalTensor[T]
	untyped(T) view
}

func viewOf[T Element, X Tensor[T]](t X) view {
	var zero T
	return t.untyped(zero)
}

// A LocalTensor is a place in an on-chip buffer, from which instructions read or write elements of T.
type LocalTensor[T Element] struct{ v view }

// NewLocalTensor makes a tensor at a fixed byte address, for kernels that lay out memory by hand and have no [TPipe].
func NewLocalTensor[T Element](k *Core, name string, position TPosition, addrBytes, elements int) LocalTensor[T] {
	buffers := k.reserve(name, position, addrBytes, 1, elements*SizeOf[T]())
	return LocalTensor[T]{k.view(&buffers[0], addrBytes, tensor.DTypeOf[T]())}
}

func (t LocalTensor[T]) untyped(T) view { return t.v }

// At is the tensor from an element on, as t[offset] in Ascend C.
func (t LocalTensor[T]) At(offset int) LocalTensor[T] { return LocalTensor[T]{t.v.at(offset)} }

// GetSize is the number of elements from here to the end of the buffer.
func (t LocalTensor[T]) GetSize() int { return t.v.size() }

// GetValue reads one element of UB on the scalar unit.
func (t LocalTensor[T]) GetValue(index int) Scalar { return t.v.at(index).get() }

// SetValue writes one element of UB on the scalar unit.
func (t LocalTensor[T]) SetValue(index int, value Scalar) { t.v.at(index).set(value) }

// ReinterpretCast views the same bytes as elements of another type.
func ReinterpretCast[U, T Element](t LocalTensor[T]) LocalTensor[U] {
	return LocalTensor[U]{t.v.as(tensor.DTypeOf[U]())}
}

// A GlobalTensor is a place in one of the launch's GM tensors.
type GlobalTensor[T Element] struct{ v view }

// Global returns the launch's tensor of that name. T must be its type, or any type for the workspace.
func Global[T Element](k *Core, name string) GlobalTensor[T] {
	tensors, t := k.core.GM.Tensors, tensor.DTypeOf[T]()
	i := slices.IndexFunc(tensors, func(t *memory.Tensor) bool { return t.Name == name })
	if i < 0 {
		var names []string
		for _, t := range tensors {
			names = append(names, t.Name)
		}
		k.fail(diag.Parameter, "", "the launch has no tensor %q; it has %q", name, names)
	}
	if tensors[i].Type != t && tensors[i].Role != memory.Workspace {
		k.fail(diag.Parameter, "let Tiling pick the kernel by the tensor's DType, or refuse the call; ReinterpretGlobal views bytes as another type",
			"%q holds %s, not %s", name, tensors[i].Type, t)
	}
	return GlobalTensor[T]{k.view(&tensors[i].Buffer, tensors[i].Addr, t)}
}

// GetUserWorkspace returns the GM scratch that the operator's tiling asked for.
func GetUserWorkspace[T Element](k *Core) GlobalTensor[T] { return Global[T](k, "workspace") }

// ReinterpretGlobal views the same bytes of GM as elements of another type.
func ReinterpretGlobal[U, T Element](t GlobalTensor[T]) GlobalTensor[U] {
	return GlobalTensor[U]{t.v.as(tensor.DTypeOf[U]())}
}

func (t GlobalTensor[T]) untyped(T) view { return t.v }

// At is the tensor from an element on, as t[offset] in Ascend C.
func (t GlobalTensor[T]) At(offset int) GlobalTensor[T] { return GlobalTensor[T]{t.v.at(offset)} }

// GetSize is the number of elements from here to the end of the tensor.
func (t GlobalTensor[T]) GetSize() int { return t.v.size() }

// GetValue reads one element through the scalar unit's cache, which sees no later write of a copy or another core.
func (t GlobalTensor[T]) GetValue(index int) Scalar { return t.v.at(index).get() }

// SetValue writes one element into the scalar unit's cache. Others see it after [DataCacheCleanAndInvalid].
func (t GlobalTensor[T]) SetValue(index int, value Scalar) { t.v.at(index).set(value) }

// A CacheMode says whether copies go through L2.
type CacheMode uint8

// The cache modes.
const (
	CACHE_MODE_NORMAL CacheMode = iota
	CACHE_MODE_DISABLE
)

// SetL2CacheHint chooses whether copies through t, and through tensors taken from it later, use L2. 310B and 910
// ignore it.
func (t *GlobalTensor[T]) SetL2CacheHint(mode CacheMode) {
	t.v.bypassL2 = mode == CACHE_MODE_DISABLE && isa.Has(t.v.k.Chip(), isa.L2Bypass)
}

// A CacheLine says how much of the scalar cache to flush.
type CacheLine uint8

// The extents of a flush.
const (
	SINGLE_CACHE_LINE CacheLine = iota
	ENTIRE_DATA_CACHE
)

// DataCacheCleanAndInvalid writes back and drops the scalar cache's line at t, or all its lines.
func DataCacheCleanAndInvalid[T Element](t GlobalTensor[T], extent CacheLine) {
	t.v.k.needs(isa.CacheFlush.String(), func(c *chip.Chip) bool { return isa.Has(c, isa.CacheFlush) })
	c, element := t.v.k.core, t.v.operand()
	if extent == ENTIRE_DATA_CACHE {
		c.FlushScalarCache(nil, c.Here())
	} else {
		c.FlushScalarCache(&element, c.Here())
	}
}
