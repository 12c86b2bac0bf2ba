package devkit

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// DataCopyParams describe BlockCount bursts of BlockLen blocks, with gaps in blocks between them.
type DataCopyParams struct {
	BlockCount, BlockLen int
	SrcGap, DstGap       int
}

// DataCopyExtParams describe BlockCount bursts of BlockLen bytes. The strides are gaps: bytes in GM, blocks in UB.
type DataCopyExtParams struct {
	BlockCount, BlockLen int
	SrcStride, DstStride int
}

// Padding is DataCopyPadExtParams: the elements that a load puts around each burst. The zero value is none.
type Padding struct {
	IsPad       bool
	Left, Right int
	Value       Scalar
}

// DataCopy moves bursts of whole blocks. The two memories decide the pipe.
func DataCopy(dst, src View, p DataCopyParams) {
	beginBursts(isa.DataCopy, dst, src, p)
	dst.core.execBursts()
}

// DataCopyCount moves contiguous elements, rounded down to whole blocks.
func DataCopyCount(dst, src View, count int) {
	k := dst.core
	if count < 0 || count >= 1<<32 {
		k.Fail(diag.Parameter, "", "DataCopy: the count is %d; it must be 0 to 2^32 - 1", count)
	}
	bytes := count * dst.dtype.Size()
	blocks, dropped := bytes/isa.BlockBytes, bytes%isa.BlockBytes
	if dst.IsSet() && dst.buffer.Space >= isa.BT {
		unit := dst.buffer.Space.CopyUnitBytes()
		blocks, dropped = bytes/unit, bytes%unit
	}
	beginBursts(isa.DataCopy, dst, src, DataCopyParams{BlockCount: 1, BlockLen: blocks})
	if dropped != 0 {
		k.reportRoundedDown(bytes, bytes-dropped)
	}
	k.Exec()
}

// DataCopyPad moves bursts of any length between GM and UB.
func DataCopyPad(dst, src View, p DataCopyExtParams, padding Padding) {
	bursts := DataCopyParams{BlockCount: p.BlockCount, BlockLen: p.BlockLen, SrcGap: p.SrcStride, DstGap: p.DstStride}
	in := beginBursts(isa.DataCopyPad, dst, src, bursts)
	if padding != (Padding{}) {
		if dst.core.registers.pad.dtype != 0 {
			padding = dst.core.withPadRegister(padding, dst.dtype)
		}
		in.Copy.IsPad = padding.IsPad
		in.Copy.LeftPad, in.Copy.RightPad = padding.Left, padding.Right
		dst.core.setScalar(padding.Value, dst.dtype)
	}
	dst.core.execBursts()
}

// SetAtomic chooses how the following stores of that type combine with what GM holds.
func (k *Core) SetAtomic(mode isa.AtomicMode, dtype tensor.DType) {
	k.atomic = cmp.Or(mode, k.atomic)
	k.machine.SetAtomic(mode, dtype, k.Here())
}

// SetAtomicType switches atomic stores on for a type. They combine as they last did, and at first they add.
func (k *Core) SetAtomicType(dtype tensor.DType) { k.SetAtomic(cmp.Or(k.atomic, isa.AtomicAdd), dtype) }

// SetAtomicNone makes the following stores plain again.
func (k *Core) SetAtomicNone() { k.SetAtomic(isa.AtomicNone, 0) }

func beginBursts(op isa.Op, dst, src View, p DataCopyParams) *isa.Instr {
	in := dst.core.begin(op)
	dst.put(&in.Dst)
	src.put(&in.Src0)
	in.Copy.BlockCount, in.Copy.BlockLen = p.BlockCount, p.BlockLen
	in.Copy.SrcGap, in.Copy.DstGap = p.SrcGap, p.DstGap
	return in
}

// execBursts executes a copy whose parameters the kernel wrote, and so may have left the count out of.
func (k *Core) execBursts() {
	k.Exec()
	in := &k.instr
	if in.Copy.BlockCount != 0 || in.Copy.BlockLen <= 0 {
		return
	}
	k.reportZeroField(in.Op.String(), in.Site, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s moves nothing: BlockCount is 0, as a field that is left out is in Go; "+
			"Ascend C's default is 1", in.Op)
		f.Remedy = "set BlockCount, or skip the call when there is nothing to move"
	})
}

func (k *Core) reportRoundedDown(askedBytes, movedBytes int) {
	dst, src := k.instr.Dst.Buffer, k.instr.Src0.Buffer
	finding := diag.Finding{Kind: diag.CopyLength, Site: k.instr.Site, Instruction: isa.DataCopy.String()}
	k.machine.Report(finding, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("DataCopy from %q to %q is asked for %d B and moves %d B: "+
			"the chip rounds down to whole blocks", src.Name, dst.Name, askedBytes, movedBytes)
		switch {
		case dst.Space == isa.BT:
			f.Remedy = fmt.Sprintf("round the count up: a block of the bias table is %d B", isa.BT.AlignBytes())
		case dst.Space == isa.FB:
			f.Remedy = fmt.Sprintf("round the count up: a block of the Fixpipe buffer is %d B", isa.FB.AlignBytes())
		case k.Chip().DataCopyPad:
			f.Remedy = fmt.Sprintf("use DataCopyPad with a BlockLen of %d", askedBytes)
		default:
			f.Remedy = "round the count up, or move the last block back so that it ends on the last element"
		}
	})
}
