// Package chip describes Ascend chips as data.
package chip

// Arch is the vendor's NpuArch number. It decides which instructions and types a chip has.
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

// Chip is one SoC. Local memories are per core.
type Chip struct {
	Name   string
	Family Family
	Arch   Arch
	// Calibrated says that the timing has been compared with enough measurements.
	Calibrated bool

	// Split chips have separate cube (AIC) and vector (AIV) cores; on the others one core has both units.
	Split    bool
	AICores  int
	AIVCores int
	FreqMHz  int

	UBBytes         int
	UBTilingBytes   int
	UBScratchOffset int
	L1Bytes         int
	L1TilingBytes   int
	L0ABytes        int
	L0BBytes        int
	L0CBytes        int
	BTBytes         int
	L2Bytes         int
	GMBytes         int // 0 if not known

	UBBanks      int
	UBBankGroups int
	UBBankBytes  int
	EventIDs     int

	BF16           bool
	Fixpipe        bool
	DataCopyPad    bool
	InfNaN         bool // false: floats saturate
	CrossCoreFlags bool

	Timing Timing
}

// VectorCores is the number of cores that have a vector unit.
func (c *Chip) VectorCores() int {
	if c.Split {
		return c.AIVCores
	}
	return c.AICores
}
