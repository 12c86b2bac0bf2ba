// Package chip describes Ascend chips as data.
//
// A [Chip] is a plain struct of figures: core counts, memory sizes, capabilities and the parameters of the timing
// model. Each figure has a key, a unit and a basis, which [Chip.Figures] lists. [Lookup] gives a built-in SoC,
// [Chip.With] changes figures by key, and [Open] also reads a chip file or the vendor's platform .ini. Each returns a
// copy that is the caller's to edit.
//
// The architecture is no figure: a chip of your own starts from a built-in SoC and keeps its architecture. That gives
// it its column of the support table, which says what instructions, types, paths and features exist. [Chip.Support]
// lists the entries, and [Chip.With] changes them by key too.
package chip

// Arch is the vendor's NpuArch number. It decides which instructions and types a chip starts with.
type Arch int

// The architectures that have Ascend C. The zero Arch has none.
const (
	Arch1001 Arch = 1001
	Arch2002 Arch = 2002
	Arch2201 Arch = 2201
	Arch3002 Arch = 3002
)

// Family is a product line, the unit in which the vendor documents where an operator exists.
type Family string

// The product lines.
const (
	FamilyA2   Family = "A2"
	FamilyA3   Family = "A3"
	Family310P Family = "310P"
	Family310B Family = "310B"
	Family910  Family = "910"
	Family310  Family = "310"
)

// Chip is one SoC. Local memories are per core. A field with a key tag is a figure, and is zero where the
// architecture lacks the part that it describes.
type Chip struct {
	// Name is the vendor's SoC version, such as Ascend910B3, or the name that a chip file gives.
	Name string
	// Family is the product line.
	Family Family
	// Arch is the family's architecture.
	Arch Arch
	// Calibrated says that the timing has been compared with enough measurements.
	Calibrated bool

	// Split chips have separate cube (AIC) and vector (AIV) cores; on the others one core has both units.
	Split bool
	// AICores counts the cube cores of a split chip, and all cores of the others.
	AICores int `key:"ai_cores"`
	// AIVCores counts the vector cores of a split chip, two for each cube core.
	AIVCores int `key:"aiv_cores"`
	// FreqMHz is the core clock.
	FreqMHz int `key:"freq_mhz"`

	// UBBytes is the capacity of the Unified Buffer.
	UBBytes int `key:"ub_bytes"`
	// UBTilingBytes is the UB size that host tiling is told, which leaves out what the vendor holds back.
	UBTilingBytes int `key:"ub_tiling_bytes"`
	// UBScratchOffset is the start of the 8 KB that some library calls overwrite. It may equal UBBytes.
	UBScratchOffset int `key:"ub_scratch_offset"`
	// L1Bytes is the capacity of L1, which stages the cube's operands.
	L1Bytes int `key:"l1_bytes"`
	// L1TilingBytes is the L1 size that host tiling is told.
	L1TilingBytes int `key:"l1_tiling_bytes"`
	// L0ABytes is the room for Mmad's left operand.
	L0ABytes int `key:"l0a_bytes"`
	// L0BBytes is the room for Mmad's right operand.
	L0BBytes int `key:"l0b_bytes"`
	// L0CBytes is the room for Mmad's result.
	L0CBytes int `key:"l0c_bytes"`
	// BTBytes is the capacity of the bias table.
	BTBytes int `key:"bt_bytes"`
	// FBBytes is the capacity of the Fixpipe buffer for scales.
	FBBytes int `key:"fb_bytes"`
	// L2Bytes is the capacity of the cache that all cores share.
	L2Bytes int `key:"l2_bytes"`
	// GMBytes is the capacity of global memory, or 0 if it is not known.
	GMBytes int `key:"gm_bytes"`
	// GMGBps is the published bandwidth of global memory, or 0 if there is none. Time comes from
	// [Timing.DRAMBudgetGBps].
	GMGBps float64 `key:"gm_gbps"`

	// UBBanks is the number of banks in UB, over all groups.
	UBBanks int `key:"ub_banks"`
	// UBBankGroups is the number of groups over which consecutive 32 B blocks are spread; a power of two.
	UBBankGroups int `key:"ub_bank_groups"`
	// UBBankBytes is the size of one bank.
	UBBankBytes int `key:"ub_bank_bytes"`
	// EventIDs is the number of flags from one pipe to another.
	EventIDs int `key:"event_ids"`

	// BF16 says that DataCopy takes bfloat16; on a built-in chip Cast and Mmad then do too. No chip has bfloat16
	// vector arithmetic. Like the next two, it follows the support table.
	BF16 bool `key:"bf16"`
	// Fixpipe says that results leave L0C through a pipe of their own rather than through UB.
	Fixpipe bool `key:"fixpipe"`
	// DataCopyPad says that a copy need not be a multiple of 32 B.
	DataCopyPad bool `key:"data_copy_pad"`
	// InfNaN says that floats overflow to infinity and can be NaN. Otherwise they saturate.
	InfNaN bool `key:"inf_nan"`
	// CrossCoreFlags says that cores can signal each other in hardware.
	CrossCoreFlags bool `key:"hw_cross_core_sync"`

	// Timing holds the parameters of the timing model.
	Timing Timing

	// base names the built-in SoC that this chip started as.
	base string
	// fit is zero unless the figures were fitted to a profile.
	fit Fit
	// flipped has, for each entry of the support table, the bits that differ from the architecture's. It is an array
	// so that chips can be copied and compared.
	flipped [maxEntries]uint32
}

// VectorCores is the number of cores that have a vector unit.
func (c *Chip) VectorCores() int {
	if c.Split {
		return c.AIVCores
	}
	return c.AICores
}

// HasAscendC reports whether Ascend C kernels can run on the chip.
func (c *Chip) HasAscendC() bool { return c.Arch != 0 }

// PeakCubeFLOPS is the float16 rate of all cube units, each multiplying two 16x16 matrices a cycle.
func (c *Chip) PeakCubeFLOPS() float64 {
	const flopsPerCycle = 2 * 16 * 16 * 16
	return float64(c.AICores) * float64(c.FreqMHz) * 1e6 * flopsPerCycle
}
