package isa

import "github.com/aicoresim/aicoresim/chip"

// A Feature is a variant of an instruction, or a behaviour, that only some chips have.
type Feature uint8

// The features, in the order of their entries in chip/data/support.toml.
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
	// HF32 lets Mmad round float32 operands, and so run twice as fast.
	HF32
	// KDirectionAlign offers that field of [MmadParams].
	KDirectionAlign
	// MmadOrder offers the choice of whether Mmad goes along M or N first.
	MmadOrder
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
	// LoadDataRegisters offers SetFmatrix and SetLoadDataPaddingValue, LoadDataBoundary SetLoadDataBoundary, and
	// LoadDataRepeat SetLoadDataRepeat.
	LoadDataRegisters
	LoadDataBoundary
	LoadDataRepeat
	// RepeatsInBlockPairs says that its stride along K counts two blocks.
	RepeatsInBlockPairs
	// FillBursts says that InitConstValue heeds BlockNum and DstGap. Without it, each repeat fills the next 512 B.
	FillBursts
	// LoadDataDescends offers Descends in [LoadDataParams].
	LoadDataDescends
	// EnhancedMatrixCopy offers FirstRows and Scaled in [CopyParams].
	EnhancedMatrixCopy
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
	// PadRegister offers SetPadValue.
	PadRegister
	// OverflowSwitch offers SetOverflow.
	OverflowSwitch
	// ExtremeRegister says that WholeReduceMax and WholeReduceMin leave the winner of all their repeats in a register,
	// and ExtremeIndex that its index is there too.
	ExtremeRegister
	ExtremeIndex
	// MergeRegister says that a merge leaves what it took of each list in a register.
	MergeRegister
	// SelectEndsInBarrier says that Select by count between two tensors ends with a barrier on pipe V, and
	// SelectScalarEndsInBarrier that it does so between a tensor and a scalar.
	SelectEndsInBarrier
	SelectScalarEndsInBarrier
	// CacheFlush offers DataCacheCleanAndInvalid.
	CacheFlush
	// BufferPools offers TBufPool, and a TPipe's SPM buffer.
	BufferPools
	// InstructionPreload offers ICachePreLoad.
	InstructionPreload
	// L2Bypass says that SetL2CacheHint has an effect.
	L2Bypass
)

var features = chip.Entries("feature")

func (f Feature) String() string { return features[f].Meaning }

// Has reports whether the chip has the feature.
func Has(c *chip.Chip, f Feature) bool { return c.Offers(&features[f]) != 0 }
