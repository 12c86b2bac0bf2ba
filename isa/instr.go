package isa

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// An Instr is one executed instruction. Its [Form] says which fields beyond the operands have a meaning.
type Instr struct {
	Op   Op
	Pipe Pipe
	Site *diag.Site

	// An operand that the instruction lacks has no Buffer. Src2 is Select's bits or Mmad's bias.
	Dst, Src0, Src1, Src2 Operand
	// Scalar holds a scalar operand, little-endian, in the type of the elements it meets.
	Scalar [8]byte

	Mask   Mask
	Repeat int
	Round  RoundMode
	Cmp    CmpMode
	Sel    SelMode
	Order  ReduceOrder
	// HighHalf makes CastDequant write the upper 16 B of each block, and not the lower.
	HighHalf bool
	// FromRegister makes Select use the compare register: for its bits in [SelCmpMask], for its scalar in [SelTensorScalar].
	FromRegister bool
	// Pattern is GatherMask's built-in pattern, or 0 if Src1 holds it; or the element of a proposal.
	Pattern int
	// BaseBytes is what Gather and Scatter add to their offsets.
	BaseBytes int
	Trans     *TransLists
	Merge     *MergeLists

	Copy    CopyParams
	Nd2Nz   Nd2NzParams
	Load    LoadDataParams
	Image   *ImageParams // which is large, and never changes
	Mmad    MmadParams
	Fixpipe FixpipeParams
	Atomic  AtomicMode

	Flag Flag
	// Call names the library call, such as "EnQue", or the compiler pass that the instruction comes from.
	Call string
	// Ops is the number of scalar operations that a [Scalar] stands for.
	Ops int
}

// A Buffer is a named range of one memory: a GM tensor, a TBuf or one buffer of a queue.
type Buffer struct {
	Name  string
	Space Space
	// Addr and Bytes give the range within the memory.
	Addr, Bytes int
	// Index is a GM tensor's place among the launch's arguments, or a buffer's place in its queue.
	Index int
	// Site is where an on-chip buffer was reserved.
	Site *diag.Site
	// The rest follows the kernel, which runs ahead of the events that a listener sees.

	// FreedAt is where the buffer was given back, until it is allocated again.
	FreedAt *diag.Site
	// Owed is the flag that a queue's buffer gets from EnQue and DeQue, while it has not been through them.
	Owed Flag
}

// An Operand is where an instruction reads or writes.
type Operand struct {
	Buffer *Buffer
	// Addr is in bytes from the start of the memory.
	Addr int
	// BlkStride and RepStride are a vector operand's steps from block to block and from repeat to repeat, in blocks.
	// A reduction's destination counts RepStride in one repeat's results.
	BlkStride, RepStride int
	Type                 tensor.DType
	// BypassL2 is a GM tensor's CACHE_MODE_DISABLE hint.
	BypassL2 bool
}

// LaneAddr gives the address of one element of a vector operand.
func (o *Operand) LaneAddr(repeat, lane int) int {
	offset := o.Type.Bytes(lane)
	return o.Addr + BlockBytes*(repeat*o.RepStride+offset/BlockBytes*o.BlkStride) + offset%BlockBytes
}
