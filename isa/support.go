package isa

import (
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/tensor"
)

// A typeSet has one bit per element type.
type typeSet uint16

const (
	f16  typeSet = 1 << tensor.Float16
	bf16 typeSet = 1 << tensor.BFloat16
	f32  typeSet = 1 << tensor.Float32
	s8   typeSet = 1 << tensor.Int8
	u8   typeSet = 1 << tensor.Uint8
	s16  typeSet = 1 << tensor.Int16
	u16  typeSet = 1 << tensor.Uint16
	s32  typeSet = 1 << tensor.Int32
	u32  typeSet = 1 << tensor.Uint32
	s64  typeSet = 1 << tensor.Int64

	none     typeSet = 0
	anyType          = ^none
	floats           = f16 | f32
	signed           = s16 | s32
	integers         = signed | u16 | u32
	b8               = s8 | u8
	b16              = f16 | bf16 | s16 | u16
	b32              = f32 | s32 | u32
)

func (s typeSet) has(t tensor.DType) bool { return s>>t&1 == 1 }

func (s typeSet) String() string {
	var names []string
	for t := tensor.Float16; t <= tensor.Uint64; t++ {
		if s.has(t) {
			names = append(names, t.String())
		}
	}
	return strings.Join(names, ", ")
}

// archs is the order of the columns of every table here.
var archs = [...]chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002, chip.Arch1001}

// support lists the types that something takes on each architecture.
type support [len(archs)]typeSet

func all(types typeSet) support { return support{types, types, types, types} }

// recent is for the chips that have Fixpipe and DataCopyPad, and early for the others.
func recent(types typeSet) support { return support{types, types, none, none} }
func early(types typeSet) support  { return support{none, none, types, types} }

func (s support) but(arch chip.Arch, types typeSet) support {
	s[slices.Index(archs[:], arch)] = types
	return s
}

func (s support) only(types typeSet) support {
	for i := range s {
		s[i] &= types
	}
	return s
}

func (s *support) on(arch chip.Arch) typeSet {
	for i, a := range archs {
		if a == arch {
			return s[i]
		}
	}
	return none
}

// Supports reports whether the chip has the instruction for elements of type t.
func Supports(c *chip.Chip, op Op, t tensor.DType) bool { return opTypes[op].on(c.Arch).has(t) }

// A Feature is a variant of an instruction, or a behaviour, that only some chips have.
type Feature uint8

// The features.
const (
	// CounterMask lets one instruction cover any count. Without it, a count takes up to three.
	CounterMask Feature = iota
	// VectorBarriers says that dependent vector instructions need a barrier between them.
	VectorBarriers
	// MaskedCompare says that Compare obeys the mask.
	MaskedCompare
	// EmptyGroupsWritten says that a reduction writes its neutral value for a block with every lane off.
	EmptyGroupsWritten
	// SelectStreams offers the modes of Select whose bits run on from repeat to repeat.
	SelectStreams
	// SoftwareBrcb says that Brcb is a library sequence, which writes to the library's scratch.
	SoftwareBrcb
	// SoftwareSyncAll offers the SyncAll that polls GM.
	SoftwareSyncAll
	// ReduceIndexValue, ReduceOnlyValue and ReduceOnlyIndex offer the [ReduceOrder] of that name.
	ReduceIndexValue
	ReduceOnlyValue
	ReduceOnlyIndex
	// ReduceInPlaceRepeats lets a reduction's Dst.RepStride be 0.
	ReduceInPlaceRepeats
	// GatherMaskPerRepeat says that GatherMask's counter counts per repeat, and offers pattern 7.
	GatherMaskPerRepeat
	// WideningMulAddDst lets MulAddDst add float16 products to float32.
	WideningMulAddDst
	// HalfAccumulator lets Mmad accumulate in float16.
	HalfAccumulator
	// MmadBias lets Mmad start from a row in the bias table.
	MmadBias
	// UnitFlag lets Fixpipe follow Mmad without flags.
	UnitFlag
	// AtomicMinMax offers atomic maximum and minimum.
	AtomicMinMax
	// PipeResetsMask says that a TPipe starts with a full mask in normal mode.
	PipeResetsMask
	// PipeFlushesCache says that the end of a TPipe flushes the scalar cache.
	PipeFlushesCache
	// LoadDataGap offers LoadData's DstGap.
	LoadDataGap
	// UnsignedAccumulator says that Mmad sums products of two uint8 in uint32, and not in int32.
	UnsignedAccumulator
	// ND2NZIntoUB offers the library's ND2NZ copy from GM to UB.
	ND2NZIntoUB
	// SystemCounter offers GetSystemCycle.
	SystemCounter
	// RegisterLoops says that vector calls are loops over registers, which have no repeat field to overflow and bring
	// their own masks.
	RegisterLoops
	// LongGatherMask gives GatherMask's repeat count 16 bits instead of 8.
	LongGatherMask
	// DeqScale says that Cast from int32 to float16 multiplies by a scale, and ignores its rounding mode.
	DeqScale
	// SelectEndsInBarrier says that Select by count between two tensors ends with a barrier on pipe V, and
	// SelectScalarEndsInBarrier that it does so between a tensor and a scalar.
	SelectEndsInBarrier
	SelectScalarEndsInBarrier
	// CacheFlush offers DataCacheCleanAndInvalid.
	CacheFlush
	// L2Bypass says that SetL2CacheHint has an effect.
	L2Bypass
)

var features = [...]struct {
	name  string
	archs []chip.Arch
}{
	CounterMask:          {"the counter mask", []chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002}},
	VectorBarriers:       {"barriers between vector instructions", []chip.Arch{chip.Arch2201, chip.Arch2002, chip.Arch1001}},
	MaskedCompare:        {"a mask on Compare", []chip.Arch{chip.Arch3002}},
	EmptyGroupsWritten:   {"results for blocks with no lane on", []chip.Arch{chip.Arch3002}},
	SelectStreams:        {"Select modes 1 and 2", []chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002}},
	SoftwareBrcb:         {"Brcb as a library sequence", []chip.Arch{chip.Arch2002}},
	SoftwareSyncAll:      {"the software SyncAll", []chip.Arch{chip.Arch2201, chip.Arch2002, chip.Arch1001}},
	ReduceIndexValue:     {"ORDER_INDEX_VALUE", []chip.Arch{chip.Arch2201, chip.Arch2002}},
	ReduceOnlyValue:      {"ORDER_ONLY_VALUE", []chip.Arch{chip.Arch2201, chip.Arch3002}},
	ReduceOnlyIndex:      {"ORDER_ONLY_INDEX", []chip.Arch{chip.Arch2201}},
	ReduceInPlaceRepeats: {"a reduction with a destination repeat stride of 0", []chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002}},
	GatherMaskPerRepeat:  {"GatherMask pattern 7", []chip.Arch{chip.Arch2201, chip.Arch3002}},
	WideningMulAddDst:    {"MulAddDst from float16 into float32", []chip.Arch{chip.Arch2201, chip.Arch2002}},
	HalfAccumulator:      {"Mmad into float16", []chip.Arch{chip.Arch2002, chip.Arch1001}},
	MmadBias:             {"Mmad with a bias", []chip.Arch{chip.Arch2201, chip.Arch3002}},
	UnitFlag:             {"the unit flag", []chip.Arch{chip.Arch2201}},
	AtomicMinMax:         {"atomic max and min", []chip.Arch{chip.Arch2201}},
	PipeResetsMask:       {"a TPipe that resets the mask", []chip.Arch{chip.Arch2201}},
	PipeFlushesCache:     {"a TPipe whose end flushes the scalar cache", []chip.Arch{chip.Arch2002}},
	LoadDataGap:          {"LoadData with a DstGap", []chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002}},
	UnsignedAccumulator:  {"Mmad into uint32", []chip.Arch{chip.Arch1001}},
	ND2NZIntoUB:          {"ND2NZ copies into UB", []chip.Arch{chip.Arch2201, chip.Arch2002, chip.Arch1001}},
	SystemCounter:        {"GetSystemCycle", []chip.Arch{chip.Arch2201, chip.Arch3002}},

	RegisterLoops:             {"vector calls as loops over registers", []chip.Arch{chip.Arch3002}},
	LongGatherMask:            {"GatherMask with over 255 repeats", []chip.Arch{chip.Arch2201, chip.Arch3002}},
	DeqScale:                  {"SetDeqScale", []chip.Arch{chip.Arch2201, chip.Arch2002}},
	SelectEndsInBarrier:       {"a barrier after Select by count", []chip.Arch{chip.Arch2201, chip.Arch2002}},
	SelectScalarEndsInBarrier: {"a barrier after SelectScalar by count", []chip.Arch{chip.Arch2002}},
	CacheFlush:                {"DataCacheCleanAndInvalid", []chip.Arch{chip.Arch2201, chip.Arch3002, chip.Arch2002}},
	L2Bypass:                  {"copies that bypass L2", []chip.Arch{chip.Arch2201, chip.Arch2002}},
}

func (f Feature) String() string { return features[f].name }

// Has reports whether the chip has the feature.
func Has(c *chip.Chip, f Feature) bool { return slices.Contains(features[f].archs, c.Arch) }

// A roundSet has one bit per rounding mode.
type roundSet uint8

const (
	exact  roundSet = 1 << CastNone
	rint   roundSet = 1 << CastRint
	odd    roundSet = 1 << CastOdd
	five            = rint | 1<<CastRound | 1<<CastFloor | 1<<CastCeil | 1<<CastTrunc
	absent roundSet = 0
)

// casts lists each conversion's rounding modes, by architecture.
var casts = []struct {
	from, to typeSet
	modes    [len(archs)]roundSet
}{
	{f16, f32, [...]roundSet{exact, exact, exact, exact}},
	{f32, f16, [...]roundSet{five | odd | exact, five | odd | exact, odd | exact, odd | exact}},
	{bf16, f32, [...]roundSet{exact, exact, absent, absent}},
	{f32, bf16 | s16 | s64 | f32, [...]roundSet{five, five, absent, absent}},
	{b8, f16, [...]roundSet{exact, exact, exact, exact}},
	{bf16, s32, [...]roundSet{five, five, absent, absent}},
	{floats, s32, [...]roundSet{five, five, five, five}},
	{s32, f32, [...]roundSet{five | exact, five | exact, exact, exact}},
	{s32, f16, [...]roundSet{five | odd | exact, exact, five | odd | exact, absent}},
	{s16, f16, [...]roundSet{five | exact, five | exact, exact, exact}},
	{f16, b8, [...]roundSet{five | exact, five | exact, five&^rint | exact, five&^rint | exact}},
	{f16, s16, [...]roundSet{five, five, rint, absent}},
	{s64, f32, [...]roundSet{five, five, absent, absent}},
	{s16, f32, [...]roundSet{exact, exact, absent, absent}},
	{s32, s64, [...]roundSet{exact, exact, absent, absent}},
	{s64, s32, [...]roundSet{exact, exact, absent, absent}},
	{s32, s16, [...]roundSet{exact, exact, exact, absent}},
}

// SupportsCast reports whether the chip has the conversion in that rounding mode.
func SupportsCast(c *chip.Chip, to, from tensor.DType, mode RoundMode) bool {
	column := slices.Index(archs[:], c.Arch)
	for i := range casts {
		if cast := &casts[i]; cast.from.has(from) && cast.to.has(to) {
			return column >= 0 && cast.modes[column]>>mode&1 == 1
		}
	}
	return false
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

// opTypes are the element types of each instruction's first source, or of its destination if it has no source.
var opTypes = [NumOps]support{
	Add:                      arithmetic,
	Sub:                      arithmetic,
	Mul:                      arithmetic,
	Div:                      all(floats),
	Max:                      arithmetic,
	Min:                      arithmetic,
	And:                      all(s16 | u16),
	Or:                       all(s16 | u16),
	MulAddDst:                laterFloats.but(chip.Arch3002, floats|integers),
	FusedMulAdd:              laterFloats,
	Adds:                     arithmetic.but(chip.Arch1001, floats),
	Muls:                     arithmetic.but(chip.Arch1001, floats),
	Maxs:                     arithmetic.but(chip.Arch1001, none),
	Mins:                     arithmetic.but(chip.Arch1001, none),
	LeakyRelu:                laterFloats,
	Axpy:                     all(floats),
	ShiftLeft:                recent(integers),
	ShiftRight:               recent(integers),
	Exp:                      all(floats),
	Ln:                       all(floats),
	Sqrt:                     all(floats),
	Reciprocal:               all(floats),
	Rsqrt:                    all(floats),
	Abs:                      all(floats).but(chip.Arch3002, floats|s16),
	Relu:                     all(floats|s32).but(chip.Arch1001, f16),
	Not:                      all(s16 | u16),
	Copy:                     recent(b16 | b32),
	Duplicate:                packable,
	CreateVecIndex:           arithmetic.but(chip.Arch1001, none),
	Cast:                     untyped,
	Compare:                  all(floats).but(chip.Arch2201, floats|s32),
	CompareScalar:            laterFloats.but(chip.Arch2201, floats|s32).but(chip.Arch3002, floats|integers),
	Select:                   all(floats),
	Brcb:                     movable.only(b16|b32).but(chip.Arch3002, none).but(chip.Arch1001, none),
	WholeReduceSum:           all(floats),
	WholeReduceMax:           reducible,
	WholeReduceMin:           reducible,
	BlockReduceSum:           reducible,
	BlockReduceMax:           reducible,
	BlockReduceMin:           reducible,
	PairReduceSum:            reducible,
	ReduceSum:                all(none).but(chip.Arch2201, floats),
	Gather:                   movable.only(b16|b32).but(chip.Arch3002, b8|b16|b32).but(chip.Arch1001, none),
	GatherMask:               packable.but(chip.Arch1001, none),
	Transpose:                all(b16 &^ bf16),
	TransDataTo5HD:           all(b8|b16&^bf16|b32).but(chip.Arch1001, b8|b16&^bf16),
	SetVectorMask:            untyped,
	SetCmpMask:               untyped,
	DataCopy:                 copyTypes,
	DataCopyPad:              copyPadTypes,
	DataCopyND2NZ:            nd2nzTypes,
	DataCopyMatrix:           copyMatrixTypes,
	LoadData:                 loadTypes,
	LoadDataWithTranspose:    loadTransposedTypes,
	Mmad:                     mmadTypes,
	Fixpipe:                  fixpipeTypes,
	GetValue:                 movable,
	SetValue:                 movable,
	DataCacheCleanAndInvalid: untyped,
	Scalar:                   untyped,
	QueueCall:                untyped,
	InitPipe:                 untyped,
	GetTilingData:            untyped,
	SetFlag:                  untyped,
	WaitFlag:                 untyped,
	PipeBarrier:              untyped,
	CrossCoreSetFlag:         all(none).but(chip.Arch2201, anyType),
	CrossCoreWaitFlag:        all(none).but(chip.Arch2201, anyType),
}
