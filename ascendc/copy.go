package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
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
		copyCount(to, from, e)
	case DataCopyParams:
		copyBursts(isa.DataCopy, to, from, e).execGivenBursts()
	case Nd2NzParams:
		copyND2NZ(to, from, &e)
	}
}

func (k *Core) exec() { k.core.Exec(&k.in) }

// transfer starts an instruction that moves data.
func transfer(op isa.Op, dst, src view) *Core {
	in := dst.k.instr(op)
	dst.put(&in.Dst)
	src.put(&in.Src0)
	return dst.k
}

func copyBursts(op isa.Op, dst, src view, p DataCopyParams) *Core {
	k := transfer(op, dst, src)
	c := &k.in.Copy
	c.BlockCount, c.BlockLen, c.SrcGap, c.DstGap = p.BlockCount, p.BlockLen, p.SrcGap, p.DstGap
	return k
}

// execGivenBursts executes a copy whose parameters the kernel wrote, and so may have left the count out of.
func (k *Core) execGivenBursts() {
	k.exec()
	if p := &k.in.Copy; p.BlockCount == 0 && p.BlockLen > 0 {
		k.core.Report(diag.Finding{Kind: diag.ZeroField, Site: k.in.Site, Instruction: k.in.Op.String()}, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s moves nothing: BlockCount is 0, as a field that is left out is in Go; Ascend C's default is 1", k.in.Op)
			f.Remedy = "set BlockCount, or skip the call when there is nothing to move"
		})
	}
}

func copyCount(dst, src view, count int) {
	if count < 0 || count >= 1<<32 {
		dst.k.fail(diag.Parameter, "", "DataCopy: the count is %d; it must be 0 to 2^32 - 1", count)
	}
	bytes := count * dst.dtype.Size()
	length, dropped := bytes/isa.BlockBytes, bytes%isa.BlockBytes
	if dst.buffer != nil && dst.buffer.Space == isa.BT {
		length, dropped = bytes/isa.BT.AlignBytes(), bytes%isa.BT.AlignBytes()
	}
	k := copyBursts(isa.DataCopy, dst, src, DataCopyParams{BlockCount: 1, BlockLen: length})
	if dropped != 0 {
		k.reportRoundedDown(bytes, bytes-dropped)
	}
	k.exec()
}

func (k *Core) reportRoundedDown(askedBytes, movedBytes int) {
	dst, src := k.in.Dst.Buffer, k.in.Src0.Buffer
	k.core.Report(diag.Finding{Kind: diag.CopyLength, Site: k.in.Site, Instruction: isa.DataCopy.String()}, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("DataCopy from %q to %q is asked for %d B and moves %d B: the chip rounds down to whole blocks",
			src.Name, dst.Name, askedBytes, movedBytes)
		switch {
		case dst.Space == isa.BT:
			f.Remedy = fmt.Sprintf("round the count up: a block of the bias table is %d B", isa.BT.AlignBytes())
		case k.Chip().DataCopyPad:
			f.Remedy = fmt.Sprintf("use DataCopyPad with a BlockLen of %d", askedBytes)
		default:
			f.Remedy = "round the count up, or move the last block back so that it ends on the last element"
		}
	})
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
	copyPadded(viewOf[T](dst), viewOf[T](src), p, padding)
}

func copyPadded(dst, src view, p DataCopyExtParams, padding []DataCopyPadExtParams) {
	k := copyBursts(isa.DataCopyPad, dst, src, DataCopyParams{p.BlockCount, p.BlockLen, p.SrcStride, p.DstStride})
	if len(padding) > 1 {
		k.fail(diag.Parameter, "", "DataCopyPad takes one set of padding parameters, not %d", len(padding))
	}
	for _, pad := range padding {
		k.in.Copy.IsPad, k.in.Copy.LeftPad, k.in.Copy.RightPad = pad.IsPad, pad.LeftPadding, pad.RightPadding
		k.setScalar(pad.PaddingValue, dst.dtype)
	}
	k.execGivenBursts()
}

// SetAtomicAdd makes the following stores of T, Fixpipe's too, add to what GM holds.
func SetAtomicAdd[T Element](k *Core) {
	k.core.SetAtomic(isa.AtomicAdd, tensor.DTypeOf[T](), k.core.Here())
}

// SetAtomicMax makes the following stores of T keep the larger value.
func SetAtomicMax[T Element](k *Core) {
	k.core.SetAtomic(isa.AtomicMax, tensor.DTypeOf[T](), k.core.Here())
}

// SetAtomicMin makes the following stores of T keep the smaller value.
func SetAtomicMin[T Element](k *Core) {
	k.core.SetAtomic(isa.AtomicMin, tensor.DTypeOf[T](), k.core.Here())
}

// SetAtomicNone makes the following stores plain again. A kernel must end so.
func SetAtomicNone(k *Core) { k.core.SetAtomic(isa.AtomicNone, 0, k.core.Here()) }
