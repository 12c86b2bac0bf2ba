package isa

import "github.com/aicoresim/aicoresim/chip"

// An Op is an instruction's name.
type Op uint8

// The instructions, named as in Ascend C. Their values are part of the API, so new ones go last.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Max
	Min
	And
	Or
	MulAddDst
	FusedMulAdd
	Adds
	Muls
	Maxs
	Mins
	LeakyRelu
	Axpy
	ShiftLeft
	ShiftRight
	Exp
	Ln
	Sqrt
	Reciprocal
	Rsqrt
	Abs
	Relu
	Not
	Copy
	Duplicate
	CreateVecIndex
	Cast
	Compare
	CompareScalar
	Select
	Brcb
	WholeReduceSum
	WholeReduceMax
	WholeReduceMin
	BlockReduceSum
	BlockReduceMax
	BlockReduceMin
	PairReduceSum
	ReduceSum
	Gather
	GatherMask
	Transpose
	TransDataTo5HD
	SetVectorMask
	SetCmpMask
	DataCopy
	DataCopyPad
	DataCopyND2NZ
	DataCopyMatrix
	LoadData
	LoadDataWithTranspose
	Mmad
	Fixpipe
	GetValue
	SetValue
	DataCacheCleanAndInvalid
	Scalar
	QueueCall
	InitPipe
	GetTilingData
	SetFlag
	WaitFlag
	PipeBarrier
	CrossCoreSetFlag
	CrossCoreWaitFlag
)

// A Form is a family of instructions that address their operands alike.
type Form uint8

// The forms, and the fields of [Instr] that each uses.
const (
	FormElementwise Form = iota // Mask, Repeat; Scalar, Round
	FormCompare                 // Mask, Repeat, Cmp; Scalar
	FormSelect                  // Mask, Repeat, Sel; Scalar
	FormReduce                  // Mask, Repeat, Order
	FormBrcb                    // Repeat
	FormGather                  // Mask
	FormGatherMask              // Mask, Repeat, Pattern
	FormTranspose               // Trans and Repeat, for TransDataTo5HD
	FormRegister                // writes a register of the vector unit
	FormCopy                    // Copy, Atomic; Scalar
	FormND2NZ                   // Nd2Nz
	FormLoad                    // Load
	FormMmad                    // Mmad
	FormFixpipe                 // Fixpipe, Atomic
	FormValue                   // Scalar
	FormScalar                  // Ops, Call
	FormSync                    // Flag, Call
)

// Startup is the class of a vector instruction's start-up cost. The chip gives each class its cycles.
type Startup uint8

// The classes of start-up.
const (
	StartupPlain Startup = iota
	StartupSlow
	StartupBlockReduce
	StartupWholeReduce
)

type row struct {
	name   string
	effect string
	form   Form
	// types are the element types of the first source, or of the destination if there is no source.
	types support
	// rate is the cycles per repeat for 16-bit and 32-bit elements, where it is not 1.
	rate    [2]int
	startup Startup
	// scalar marks an element-wise instruction that takes a scalar; accumulates, one that reads its destination.
	scalar, accumulates bool
}

var (
	arithmetic  = all(floats|signed).but(chip.Arch1001, floats|s32)
	laterFloats = all(floats).but(chip.Arch1001, none)
	reducible   = all(floats).but(chip.Arch1001, f16)
	movable     = all(anyType&^bf16).but(chip.Arch2201, anyType).but(chip.Arch3002, anyType)
	// packable has bfloat16 only where the vendor's routine is written for it.
	packable = movable.only(b16|b32).but(chip.Arch3002, b16&^bf16|b32)
	untyped  = all(anyType)
)

var table = [...]row{
	Add: {name: "Add", effect: "a + b", types: arithmetic},
	Sub: {name: "Sub", effect: "a - b", types: arithmetic},
	Mul: {name: "Mul", effect: "a * b", types: arithmetic},
	Div: {name: "Div", effect: "a / b", types: all(floats), rate: [2]int{4, 4}, startup: StartupSlow},
	Max: {name: "Max", effect: "the larger; NaN if either is", types: arithmetic},
	Min: {name: "Min", effect: "the smaller; NaN if either is", types: arithmetic},
	And: {name: "And", effect: "a & b", types: all(s16 | u16)},
	Or:  {name: "Or", effect: "bitwise or", types: all(s16 | u16)},

	MulAddDst: {name: "MulAddDst", effect: "dst + a * b", types: laterFloats.but(chip.Arch3002, floats|integers),
		rate: [2]int{6, 6}, accumulates: true},
	FusedMulAdd: {name: "FusedMulAdd", effect: "a * dst + b", types: laterFloats, rate: [2]int{6, 6}, accumulates: true},

	Adds:       {name: "Adds", effect: "a + scalar", types: arithmetic.but(chip.Arch1001, floats), scalar: true},
	Muls:       {name: "Muls", effect: "a * scalar", types: arithmetic.but(chip.Arch1001, floats), scalar: true},
	Maxs:       {name: "Maxs", effect: "max(a, scalar)", types: arithmetic.but(chip.Arch1001, none), scalar: true},
	Mins:       {name: "Mins", effect: "min(a, scalar)", types: arithmetic.but(chip.Arch1001, none), scalar: true},
	LeakyRelu:  {name: "LeakyRelu", effect: "a * scalar if a < 0, else a", types: laterFloats, scalar: true},
	Axpy:       {name: "Axpy", effect: "dst + a * scalar", types: all(floats), scalar: true, accumulates: true},
	ShiftLeft:  {name: "ShiftLeft", effect: "a << scalar; a sign bit stays", types: recent(integers), scalar: true},
	ShiftRight: {name: "ShiftRight", effect: "a >> scalar", types: recent(integers), scalar: true},

	Exp:        {name: "Exp", effect: "e^a", types: all(floats), rate: [2]int{4, 2}, startup: StartupSlow},
	Ln:         {name: "Ln", effect: "ln(a)", types: all(floats), rate: [2]int{4, 2}, startup: StartupSlow},
	Sqrt:       {name: "Sqrt", effect: "sqrt(a)", types: all(floats), rate: [2]int{4, 2}, startup: StartupSlow},
	Reciprocal: {name: "Reciprocal", effect: "1 / a, to 9 bits", types: all(floats)},
	Rsqrt:      {name: "Rsqrt", effect: "1 / sqrt(a), to 9 bits", types: all(floats)},
	Abs:        {name: "Abs", effect: "abs(a)", types: all(floats).but(chip.Arch3002, floats|s16)},
	Relu:       {name: "Relu", effect: "max(a, 0)", types: all(floats|s32).but(chip.Arch1001, f16)},
	Not:        {name: "Not", effect: "^a", types: all(s16 | u16)},

	Copy:           {name: "Copy", effect: "a", types: recent(b16 | b32)},
	Duplicate:      {name: "Duplicate", effect: "scalar", types: packable, scalar: true},
	CreateVecIndex: {name: "CreateVecIndex", effect: "scalar + position", types: arithmetic.but(chip.Arch1001, none), scalar: true},
	Cast:           {name: "Cast", effect: "a, in the destination's type", types: untyped, startup: StartupSlow},

	Compare: {name: "Compare", effect: "one bit per lane: a cmp b", form: FormCompare,
		types: all(floats).but(chip.Arch2201, floats|s32)},
	CompareScalar: {name: "CompareScalar", effect: "one bit per lane: a cmp scalar", form: FormCompare,
		types: laterFloats.but(chip.Arch2201, floats|s32).but(chip.Arch3002, floats|integers), scalar: true},
	Select: {name: "Select", effect: "a where the bit is 1, else b", form: FormSelect, types: all(floats)},
	Brcb: {name: "Brcb", effect: "fills one block from each element", form: FormBrcb,
		types: movable.only(b16|b32).but(chip.Arch3002, none).but(chip.Arch1001, none)},

	WholeReduceSum: {name: "WholeReduceSum", effect: "each repeat's sum, as a tree", form: FormReduce,
		types: all(floats), rate: [2]int{7, 7}, startup: StartupWholeReduce},
	WholeReduceMax: {name: "WholeReduceMax", effect: "each repeat's maximum and its lane", form: FormReduce,
		types: reducible, rate: [2]int{7, 7}, startup: StartupWholeReduce},
	WholeReduceMin: {name: "WholeReduceMin", effect: "each repeat's minimum and its lane", form: FormReduce,
		types: reducible, rate: [2]int{7, 7}, startup: StartupWholeReduce},
	BlockReduceSum: {name: "BlockReduceSum", effect: "each block's sum, as a tree", form: FormReduce,
		types: reducible, rate: [2]int{7, 1}, startup: StartupBlockReduce},
	BlockReduceMax: {name: "BlockReduceMax", effect: "each block's maximum", form: FormReduce,
		types: reducible, rate: [2]int{7, 1}, startup: StartupBlockReduce},
	BlockReduceMin: {name: "BlockReduceMin", effect: "each block's minimum", form: FormReduce,
		types: reducible, rate: [2]int{7, 1}, startup: StartupBlockReduce},
	PairReduceSum: {name: "PairReduceSum", effect: "sums of neighbours", form: FormReduce, types: reducible},
	ReduceSum: {name: "ReduceSum", effect: "adds the repeats' sums in turn into the accumulator register", form: FormReduce,
		types: all(none).but(chip.Arch2201, floats), rate: [2]int{7, 7}, startup: StartupWholeReduce},

	Gather: {name: "Gather", effect: "the elements at byte offsets", form: FormGather,
		types: movable.only(b16|b32).but(chip.Arch3002, b8|b16|b32).but(chip.Arch1001, none), rate: [2]int{24, 12}},
	GatherMask: {name: "GatherMask", effect: "packs the elements that a pattern picks", form: FormGatherMask,
		types: packable.but(chip.Arch1001, none), rate: [2]int{14, 14}, startup: StartupSlow},
	Transpose: {name: "Transpose", effect: "transposes 16 x 16 elements", form: FormTranspose, types: all(b16 &^ bf16)},
	TransDataTo5HD: {name: "TransDataTo5HD", effect: "transposes 16 listed blocks", form: FormTranspose,
		types: all(b8|b16&^bf16|b32).but(chip.Arch1001, b8|b16&^bf16)},

	SetVectorMask: {name: "SetVectorMask", effect: "writes the mask or its mode", form: FormRegister, types: untyped},
	SetCmpMask:    {name: "SetCmpMask", effect: "loads the compare register for Select", form: FormRegister, types: untyped},

	DataCopy:       {name: "DataCopy", effect: "copies bursts of whole blocks", form: FormCopy, types: copyTypes},
	DataCopyPad:    {name: "DataCopyPad", effect: "copies bursts of any length", form: FormCopy, types: copyPadTypes},
	DataCopyND2NZ:  {name: "DataCopyND2NZ", effect: "loads rows into L1 as zN", form: FormND2NZ, types: nd2nzTypes},
	DataCopyMatrix: {name: "DataCopyMatrix", effect: "copies fractals from L0C to UB", form: FormCopy, types: copyMatrixTypes},
	LoadData:       {name: "LoadData", effect: "loads whole fractals", form: FormLoad, types: loadTypes},
	LoadDataWithTranspose: {name: "LoadDataWithTranspose", effect: "loads squares of fractals, transposed", form: FormLoad,
		types: loadTransposedTypes},
	Mmad:    {name: "Mmad", effect: "C += A B", form: FormMmad, types: mmadTypes},
	Fixpipe: {name: "Fixpipe", effect: "copies a result out of L0C", form: FormFixpipe, types: fixpipeTypes},

	GetValue: {name: "GetValue", effect: "reads one element of UB or GM", form: FormValue, types: movable},
	SetValue: {name: "SetValue", effect: "writes one element of UB or GM", form: FormValue, types: movable},

	DataCacheCleanAndInvalid: {name: "DataCacheCleanAndInvalid", effect: "flushes the scalar cache", form: FormScalar, types: untyped},

	Scalar:    {name: "Scalar", effect: "arithmetic on the scalar unit", form: FormScalar, types: untyped},
	QueueCall: {name: "QueueCall", effect: "a queue's bookkeeping", form: FormScalar, types: untyped},
	InitPipe:  {name: "InitPipe", effect: "a TPipe's prologue", form: FormScalar, types: untyped},

	GetTilingData: {name: "GetTilingData", effect: "fetches the host's tiling", form: FormScalar, types: untyped},

	SetFlag:     {name: "SetFlag", effect: "signals once its pipe's earlier work is done", form: FormSync, types: untyped},
	WaitFlag:    {name: "WaitFlag", effect: "holds its pipe until the signal", form: FormSync, types: untyped},
	PipeBarrier: {name: "PipeBarrier", effect: "holds a pipe until its earlier work is done", form: FormSync, types: untyped},
	CrossCoreSetFlag: {name: "CrossCoreSetFlag", effect: "signals other cores", form: FormSync,
		types: all(none).but(chip.Arch2201, anyType)},
	CrossCoreWaitFlag: {name: "CrossCoreWaitFlag", effect: "stops issue until other cores signal", form: FormSync,
		types: all(none).but(chip.Arch2201, anyType)},
}

// sources is the number of tensors that a vector instruction must be given to read.
func (in *Instr) sources() int {
	switch in.Op {
	case Duplicate, CreateVecIndex:
		return 0
	case Add, Sub, Mul, Div, Max, Min, And, Or, MulAddDst, FusedMulAdd, Compare, Gather:
		return 2
	case Select:
		if in.Sel != SelTensorScalar {
			return 2
		}
	}
	return 1
}

func (op Op) String() string { return table[op].name }

// Form is the way the instruction addresses its operands.
func (op Op) Form() Form { return table[op].form }

// Cost gives a vector instruction's start-up class, and its cycles per repeat when no UB banks conflict.
func (op Op) Cost(elementBytes int) (startup Startup, cyclesPerRepeat int) {
	return table[op].startup, max(1, table[op].rate[min(elementBytes/4, 1)])
}
