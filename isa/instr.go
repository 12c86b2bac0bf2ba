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
	// Pattern is GatherMask's built-in pattern, or 0 if Src1 holds it.
	Pattern int
	// BaseBytes is what Gather adds to its offsets.
	BaseBytes int
	Trans     *TransLists

	Copy    CopyParams
	Nd2Nz   Nd2NzParams
	Load    LoadDataParams
	Mmad    MmadParams
	Fixpipe FixpipeParams
	Atomic  AtomicMode

	Flag Flag
	// Call names the library call, such as "EnQue", or the compiler pass that the instruction comes from.
	Call string
	// Step is what a [QueueCall] does to the buffer in Dst.
	Step QueueStep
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
	offset := lane * o.Type.Size()
	return o.Addr + BlockBytes*(repeat*o.RepStride+offset/BlockBytes*o.BlkStride) + offset%BlockBytes
}

// RoundMode is how Cast rounds.
type RoundMode uint8

// The rounding modes.
const (
	CastNone  RoundMode = iota // as CastRint where the conversion is inexact
	CastRint                   // to nearest, ties to even
	CastRound                  // to nearest, ties away from zero
	CastFloor
	CastCeil
	CastTrunc
	CastOdd // truncates, then sets the last bit if inexact
)

func (m RoundMode) String() string {
	return name(m, "CAST_NONE", "CAST_RINT", "CAST_ROUND", "CAST_FLOOR", "CAST_CEIL", "CAST_TRUNC", "CAST_ODD")
}

// CmpMode is the relation that Compare tests.
type CmpMode uint8

// The relations. Each is false if either side is NaN, NE too.
const (
	LT CmpMode = iota
	GT
	LE
	GE
	EQ
	NE
)

func (m CmpMode) String() string { return name(m, "LT", "GT", "LE", "GE", "EQ", "NE") }

// SelMode is where Select finds its bits and its second choice.
type SelMode uint8

// The modes of Select.
const (
	SelCmpMask      SelMode = iota // two tensors; every repeat uses the first bits
	SelTensorScalar                // a tensor and a scalar; the bits run on
	SelTensorTensor                // two tensors; the bits run on
)

// ReduceOrder is what WholeReduceMax and WholeReduceMin write for each repeat.
type ReduceOrder uint8

// The orders.
const (
	OrderValueIndex ReduceOrder = iota
	OrderIndexValue
	OrderOnlyValue
	OrderOnlyIndex
)

func (o ReduceOrder) String() string {
	return name(o, "ORDER_VALUE_INDEX", "ORDER_INDEX_VALUE", "ORDER_ONLY_VALUE", "ORDER_ONLY_INDEX")
}

// A QueueStep is one of the four calls that take a buffer round its queue.
type QueueStep uint8

// The steps.
const (
	AllocTensor QueueStep = iota
	EnQue
	DeQue
	FreeTensor
)

func (s QueueStep) String() string { return name(s, "AllocTensor", "EnQue", "DeQue", "FreeTensor") }

// AtomicMode is how a store combines with what GM holds.
type AtomicMode uint8

// The atomic modes.
const (
	AtomicNone AtomicMode = iota
	AtomicAdd
	AtomicMax
	AtomicMin
)

func (m AtomicMode) String() string { return name(m, "none", "add", "max", "min") }

// CrossMode says which cores a cross-core flag joins.
type CrossMode uint8

// The modes, numbered as in Ascend C.
const (
	CrossAll     CrossMode = iota // all cube cores, or all vector cores, among themselves
	CrossVectors                  // the two vector cores of a group
	CrossGroup                    // a cube core to its two vector cores, or both of them to it
)

// A Flag is the operand of a set, a wait or a barrier. Barriers and cross-core sets name their pipe in Src.
type Flag struct {
	Src, Dst Pipe
	Mode     CrossMode
	// Unit marks the hardware's own flag between an Mmad and a Fixpipe that have a UnitFlag.
	Unit bool
	ID   int
}

// String gives the event's name, such as "MTE2_V".
func (f Flag) String() string { return f.Src.String() + "_" + f.Dst.String() }

// TransLists are the block addresses of TransDataTo5HD. Dst.RepStride and Src0.RepStride advance them.
type TransLists struct {
	Dst, Src                 [FractalRows]Operand
	DstHighHalf, SrcHighHalf bool
}

// CopyParams describe the bursts of a copy, in the units of the instruction.
type CopyParams struct {
	// BlockLen counts blocks for DataCopy, bytes for DataCopyPad and fractals for DataCopyMatrix.
	BlockCount, BlockLen int
	// The gaps run from the end of one burst to the start of the next, in blocks. DataCopyPad counts bytes on the GM
	// side, and DataCopyMatrix fractals in L0C. Into the bias table, BlockLen and DstGap count 64 B.
	SrcGap, DstGap int
	// LeftPad and RightPad are elements around each burst that DataCopyPad loads. With IsPad they hold the Scalar.
	LeftPad, RightPad int
	IsPad             bool
	// Relu is applied by DataCopyMatrix.
	Relu bool
}

// Nd2NzParams describe a load of row-major matrices into the cube's zN layout.
type Nd2NzParams struct {
	// NdNum matrices of NValue rows and DValue columns.
	NdNum, NValue, DValue int
	// The source's steps from matrix to matrix and from row to row, in elements.
	SrcNdMatrixStride, SrcDValue int
	// The destination's steps from one block-wide strip to the next (usually the rows rounded up to 16) and from
	// row to row (usually 1), in blocks.
	DstNzC0Stride, DstNzNStride int
	// The destination's step from matrix to matrix, in elements.
	DstNzMatrixStride int
}

// LoadDataParams describe a load of whole fractals into L0A, L0B or L1.
type LoadDataParams struct {
	// Repeat r takes source fractal StartIndex + r*SrcStride. LoadDataWithTranspose counts squares.
	StartIndex, RepeatTimes, SrcStride int
	// DstGap is the fractals skipped after each repeat, on chips with [LoadDataGap].
	DstGap int
	// DstFracGap is the fractals between the halves of LoadDataWithTranspose's square.
	DstFracGap int
	// IfTranspose makes LoadData transpose each fractal.
	IfTranspose bool
}

// MmadParams describe a product of an M x K and a K x N matrix.
type MmadParams struct {
	M, N, K int
	// CmatrixInitVal starts the sum from zero, not from the bias or what L0C holds. Unlike in Ascend C, it
	// defaults to false.
	CmatrixInitVal bool
	// UnitFlag replaces the M_FIX and FIX_M flags: 2 for every step along K but the last, 3 for the last, 0 for off.
	UnitFlag int
}

// FixpipeParams describe a copy of an MSize x NSize result out of L0C. The destination's type chooses the rounding:
// float32 goes to float16 or bfloat16 to nearest even.
type FixpipeParams struct {
	NSize, MSize int
	// SrcStride is Mmad's M rounded up to 16.
	SrcStride int
	// DstStride is the destination's row length in elements, or with NZ the blocks from one strip to the next.
	DstStride int
	// NZ keeps the zN layout instead of writing rows. NSize is then a multiple of 16, and the destination starts on a block.
	NZ     bool
	ReluEn bool
	// NdNum, if above 1, repeats a copy of rows at SrcNdStride fractals and DstNdStride elements. NZ ignores it.
	NdNum, SrcNdStride, DstNdStride int
	// UnitFlag is 3 after an Mmad that has one.
	UnitFlag int
}

// Matrices is the number of matrices that the copy moves.
func (p *FixpipeParams) Matrices() int {
	if p.NZ {
		return 1
	}
	return max(1, p.NdNum)
}
