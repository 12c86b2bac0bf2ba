package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit"

// A TPosition is a buffer's place in the flow of data. It decides the memory, and a queue's flags.
type TPosition uint8

// The positions.
const (
	VECIN   TPosition = TPosition(devkit.VECIN)   // UB, loaded for the vector unit
	VECOUT  TPosition = TPosition(devkit.VECOUT)  // UB, to be stored
	VECCALC TPosition = TPosition(devkit.VECCALC) // UB, for the vector unit's own use
	A1      TPosition = TPosition(devkit.A1)      // L1, left matrix
	B1      TPosition = TPosition(devkit.B1)      // L1, right matrix
	C1      TPosition = TPosition(devkit.C1)      // bias: L1, or UB on chips whose Mmad takes none
	A2      TPosition = TPosition(devkit.A2)      // L0A
	B2      TPosition = TPosition(devkit.B2)      // L0B
	C2      TPosition = TPosition(devkit.C2)      // the bias table, or L0C on those chips
	CO1     TPosition = TPosition(devkit.CO1)     // L0C
	CO2     TPosition = TPosition(devkit.CO2)     // UB, for a cube result on chips without Fixpipe

	C2PIPE2GM TPosition = TPosition(devkit.C2PIPE2GM) // the Fixpipe buffer, for a scale per column
)

func (p TPosition) String() string { return devkit.Position(p).String() }
