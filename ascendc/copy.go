package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// DataCopyParams describe BlockCount bursts of BlockLen blocks of 32 B. Into the bias table, BlockLen and DstGap count
// 64 B instead.
type DataCopyParams struct {
	// BlockCount must be set: Ascend C's default is 1, and 0 moves nothing.
	BlockCount, BlockLen int
	// The gaps are in blocks, from the end of one burst to the start of the next.
	SrcGap, DstGap int
}

// Nd2NzParams describe a load of row-major matrices into the cube's zN layout. See [isa.Nd2NzParams] for the fields.
type Nd2NzParams = isa.Nd2NzParams

// A CopyExtent says what DataCopy moves: a count of contiguous elements, bursts, or matrices that become zN.
type CopyExtent interface {
	int | DataCopyParams | Nd2NzParams
}

// DataCopy moves whole blocks between GM and the core, or within the core. The two memories decide the pipe: MTE2
// loads, MTE3 stores, and V copies within UB. A count that is no multiple of 32 B, or of 64 B into the bias table, is
// rounded down, and reported.
func DataCopy[T Element, D, S Tensor[T], E CopyExtent](dst D, src S, e E) {
	to, from := viewOf[T](dst), viewOf[T](src)
	switch e := any(e).(type) {
	case int:
		devkit.DataCopyCount(to, from, e)
	case DataCopyParams:
		devkit.DataCopy(to, from, devkit.DataCopyParams(e))
	case Nd2NzParams:
		nz.Copy(to, from, &e)
	}
}

// DataCopyExtParams describe BlockCount bursts of BlockLen bytes. In UB each burst starts on a block.
type DataCopyExtParams struct {
	// BlockCount must be set: Ascend C's default is 1, and 0 moves nothing.
	BlockCount, BlockLen int
	// The strides are gaps from the end of one burst to the start of the next: in bytes in GM, and in blocks in UB.
	SrcStride, DstStride int
}

// DataCopyPadExtParams describe the elements that a load puts around each burst, at most 32 B on each side. They and
// the rest of the last block hold PaddingValue if IsPad is set, and are arbitrary if not. With no padding on either
// side, the rest of the last block repeats the burst's first element.
type DataCopyPadExtParams struct {
	IsPad                     bool
	LeftPadding, RightPadding int
	PaddingValue              Scalar
}

// DataCopyPad moves bursts of any length between GM and UB. A store writes exactly those bytes; a load fills up its
// last block, and may be given one set of padding parameters.
func DataCopyPad[T Element, D, S Tensor[T]](dst D, src S, p DataCopyExtParams, padding ...DataCopyPadExtParams) {
	to, from := viewOf[T](dst), viewOf[T](src)
	devkit.DataCopyPad(to, from, devkit.DataCopyExtParams(p), paddingOf(to, padding))
}

// SetAtomicAdd makes the following stores of T, Fixpipe's too, add to what GM holds.
func SetAtomicAdd[T Element](k *Core) { k.kit().SetAtomic(isa.AtomicAdd, tensor.DTypeOf[T]()) }

// SetAtomicType switches atomic stores on for T. They combine as they last did, and at first they add.
func SetAtomicType[T Element](k *Core) { k.kit().SetAtomicType(tensor.DTypeOf[T]()) }

// SetAtomicMax makes the following stores of T keep the larger value.
func SetAtomicMax[T Element](k *Core) { k.kit().SetAtomic(isa.AtomicMax, tensor.DTypeOf[T]()) }

// SetAtomicMin makes the following stores of T keep the smaller value.
func SetAtomicMin[T Element](k *Core) { k.kit().SetAtomic(isa.AtomicMin, tensor.DTypeOf[T]()) }

// SetAtomicNone makes the following stores plain again. A kernel must end so.
func SetAtomicNone(k *Core) { k.kit().SetAtomicNone() }
