package host

import (
	"github.com/aicoresim/aicoresim/chip"
)

// A Platform is what PlatformAscendC says of the chip, apart from its memories.
type Platform struct {
	Arch                   chip.Arch
	CubeCores, VectorCores int
	FreqMHz                int
	// WorkspaceBytes is the system's part of a workspace.
	WorkspaceBytes int
}

// DescribePlatform returns the chip's figures.
func (c *Calls) DescribePlatform() Platform {
	soc := c.device.Chip()
	p := Platform{Arch: soc.Arch, CubeCores: soc.AICores, VectorCores: soc.VectorCores(), FreqMHz: soc.FreqMHz,
		WorkspaceBytes: SystemWorkspaceBytes(soc)}
	if o := c.options; o.MaxCubeCores > 0 {
		p.CubeCores, p.VectorCores = min(p.CubeCores, o.MaxCubeCores), min(p.VectorCores, o.MaxVectorCores)
	}
	return p
}

// SystemWorkspaceBytes is the system's part of a workspace, which comes first.
func SystemWorkspaceBytes(c *chip.Chip) int {
	if c.Split {
		return 16 << 20
	}
	return 2 << 20
}

// ShortSocName is the name of the chip's family in the vendor's platform files.
func (c *Calls) ShortSocName() []byte { return []byte(c.device.Chip().Family.ShortSocVersion()) }

// CoreMemSize is GetCoreMemSize, of a CoreMemType.
func (c *Calls) CoreMemSize(memory int) int {
	const l0A, l0B, l0C, l1, l2, ub, hbm, fb, bt = 0, 1, 2, 3, 4, 5, 6, 7, 8
	soc := c.device.Chip()
	bytes, known := map[int]int{
		l0A: soc.L0ABytes, l0B: soc.L0BBytes, l0C: soc.L0CBytes, l1: soc.L1TilingBytes, l2: soc.L2Bytes,
		ub: soc.UBTilingBytes, hbm: c.runtime().gmBytes(), fb: soc.FBBytes, bt: soc.BTBytes,
	}[memory]
	if !known {
		c.RefuseCall(invalidParam, "GetCoreMemSize: aicoresim has no such memory", "ask for L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB or BT")
	}
	return bytes
}
