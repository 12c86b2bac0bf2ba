package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

type (
	// Element is any type that a tensor can hold. Which instruction takes which depends on the chip.
	Element = tensor.Element
	// Half is Ascend C's half.
	Half = tensor.F16
	// BFloat16 is Ascend C's bfloat16_t.
	BFloat16 = tensor.BF16
	// Int4 is Ascend C's int4b_t, of which a byte holds two. Offsets, sizes, Cast and Mmad count elements, in even
	// numbers. Copies count bytes, as they do in Ascend C.
	Int4 = tensor.I4
)

// The units of addresses, strides and repeats.
const (
	BlockBytes  = isa.BlockBytes  // ONE_BLK_SIZE
	RepeatBytes = isa.RepeatBytes // ONE_REPEAT_BYTE_SIZE
)

// SizeOf is the size of an element in bytes.
func SizeOf[T Element]() int { return tensor.DTypeOf[T]().Size() }

// CeilDiv is a / b, rounded up.
func CeilDiv(a, b int) int { return devkit.CeilDiv(a, b) }

// AlignUp rounds a up to a multiple of b.
func AlignUp(a, b int) int { return devkit.AlignUp(a, b) }

// A Tensor is a [LocalTensor] or a [GlobalTensor] of T.
type Tensor[T Element] interface {
	LocalTensor[T] | GlobalTensor[T]
	untyped(T) devkit.View
}

func viewOf[T Element, X Tensor[T]](t X) devkit.View {
	var zero T
	return t.untyped(zero)
}

// A LocalTensor is a place in an on-chip buffer, from which instructions read or write elements of T.
type LocalTensor[T Element] struct{ view devkit.View }

// NewLocalTensor makes a tensor at a fixed byte address, for kernels that lay out memory by hand and have no [TPipe].
func NewLocalTensor[T Element](k *Core, name string, position TPosition, addrBytes, elements int) LocalTensor[T] {
	bytes := tensor.DTypeOf[T]().Bytes(elements)
	return LocalTensor[T]{k.kit().LocalTensor(name, devkit.Position(position), addrBytes, bytes, tensor.DTypeOf[T]())}
}

func (t LocalTensor[T]) untyped(T) devkit.View { return t.view }

// At is the tensor from an element on, as t[offset] in Ascend C.
func (t LocalTensor[T]) At(offset int) LocalTensor[T] { return LocalTensor[T]{t.view.At(offset)} }

// GetSize is the number of elements from here to the end of the buffer.
func (t LocalTensor[T]) GetSize() int { return t.view.Size() }

// GetValue reads one element of UB on the scalar unit.
func (t LocalTensor[T]) GetValue(index int) Scalar { return Scalar(t.view.At(index).GetValue()) }

// SetValue writes one element of UB on the scalar unit.
func (t LocalTensor[T]) SetValue(index int, value Scalar) { t.view.At(index).SetValue(value.kit()) }

// SetUserTag marks the tensor's buffer with a number, which stays with it through its queue.
func (t LocalTensor[T]) SetUserTag(tag int) { t.view.SetUserTag(tag) }

// GetUserTag returns that number, or -1.
func (t LocalTensor[T]) GetUserTag() int { return t.view.UserTag() }

// ReinterpretCast views the same bytes as elements of another type.
func ReinterpretCast[U, T Element](t LocalTensor[T]) LocalTensor[U] {
	return LocalTensor[U]{t.view.As(tensor.DTypeOf[U]())}
}

// A GlobalTensor is a place in one of the launch's GM tensors.
type GlobalTensor[T Element] struct{ view devkit.View }

// Global returns the launch's tensor of that name. T must be its type, Int4 for one of bytes, or any type for the
// workspace.
func Global[T Element](k *Core, name string) GlobalTensor[T] {
	return GlobalTensor[T]{k.kit().Global(name, tensor.DTypeOf[T]())}
}

// GetUserWorkspace returns the GM scratch that the operator's tiling asked for.
func GetUserWorkspace[T Element](k *Core) GlobalTensor[T] { return Global[T](k, "workspace") }

// ReinterpretGlobal views the same bytes of GM as elements of another type.
func ReinterpretGlobal[U, T Element](t GlobalTensor[T]) GlobalTensor[U] {
	return GlobalTensor[U]{t.view.As(tensor.DTypeOf[U]())}
}

func (t GlobalTensor[T]) untyped(T) devkit.View { return t.view }

// At is the tensor from an element on, as t[offset] in Ascend C.
func (t GlobalTensor[T]) At(offset int) GlobalTensor[T] { return GlobalTensor[T]{t.view.At(offset)} }

// GetSize is the number of elements from here to the end of the tensor.
func (t GlobalTensor[T]) GetSize() int { return t.view.Size() }

// GetValue reads one element through the scalar unit's cache, which sees no later write of a copy or another core.
func (t GlobalTensor[T]) GetValue(index int) Scalar { return Scalar(t.view.At(index).GetValue()) }

// SetValue writes one element into the scalar unit's cache. Others see it after [DataCacheCleanAndInvalid].
func (t GlobalTensor[T]) SetValue(index int, value Scalar) { t.view.At(index).SetValue(value.kit()) }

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
	t.view = t.view.WithL2Bypass(mode == CACHE_MODE_DISABLE)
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
	devkit.DataCacheCleanAndInvalid(t.view, extent == ENTIRE_DATA_CACHE)
}
