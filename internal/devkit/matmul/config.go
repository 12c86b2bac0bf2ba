package matmul

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Config is what Ascend C fixes when a kernel is compiled: the MatmulTypes, the MatmulConfig and the policy.
type Config struct {
	A, B, C Type
	// HasBias says that the kernel may call SetBias, whose buffer needs an event id.
	HasBias bool
	// ChannelSplit gives the strips of a float32 C in NZ 8 columns.
	ChannelSplit bool
	// PartialOutput makes a result of each step along K.
	PartialOutput bool
	// ReorderK starts each block at another part of K, so that cores do not ask GM for the same bytes at once.
	ReorderK bool
	Triangle Triangle
	// SharesL1 is the IBShare template: the two vector cores call IterateAll in pairs.
	SharesL1 bool
	// DualMaster has the cube core run the kernel too, and so needs no [Serve].
	DualMaster bool
}

// A Type is a MatmulType.
type Type struct {
	DType  tensor.DType
	Format Format
	// InPlace says that A or B is given in L1, or that C stays in L0C. The library then has no buffers for it.
	InPlace bool
	// Shared says that both vector cores give the same matrix.
	Shared bool
	// KAlongRows promises that A is never transposed, or that B always is. Narrow types then need no padding.
	KAlongRows bool
	// BlockByBlock loads one base block at a time, whatever the tiling's steps.
	BlockByBlock bool
}

// A Format is how a matrix lies in memory.
type Format uint8

// The formats.
const (
	ND      Format = iota // rows
	NZ                    // strips that are one block wide, or for C 16 columns
	NDAlign               // C in rows that are padded to whole blocks
	Vector                // A as one row, which the cube multiplies without padding it to a fractal
)

// A Triangle limits a product to the tiles on one side of the diagonal, and those on it.
type Triangle uint8

// The triangles.
const (
	Whole Triangle = iota
	Upper
	Lower
)

// accumulator is the type of the sums in L0C.
func (c *Config) accumulator() tensor.DType {
	if c.A.DType.IsFloat() {
		return tensor.Float32
	}
	return tensor.Int32
}

func (c *Config) quantises() bool { return isa.Quantises(c.C.DType, c.accumulator()) }

// sharesBoth says that the two vector cores ask for one product between them.
func (c *Config) sharesBoth() bool { return c.A.Shared && c.B.Shared }

// Fault says what no chip's Matmul has of the configuration, or nothing.
func (c *Config) Fault() string {
	in, out := c.A.DType, c.C.DType
	floatOut := out == tensor.Float32 || out == tensor.Float16 || out == tensor.BFloat16
	var gives bool
	switch in {
	case tensor.Float32:
		gives = floatOut
	case tensor.Float16, tensor.BFloat16:
		gives = floatOut || out == tensor.Int8
	case tensor.Int8, tensor.Int4:
		gives = out == tensor.Int32 || out == tensor.Float16 || out == in && in == tensor.Int8
	}
	switch {
	case !gives || c.B.DType != in:
		return fmt.Sprintf("%s by %s does not give %s", in, c.B.DType, out)
	case c.A.Format == NDAlign || c.B.Format > NZ || max(c.A.Format, c.C.Format) > Vector || c.C.Format == Vector:
		return "A is ND, NZ or VECTOR, B is ND or NZ, and C is ND, NZ or ND_ALIGN"
	case c.ChannelSplit && (c.C.Format != NZ || out != tensor.Float32):
		return "channels are split only in a float32 C in NZ"
	case c.C.InPlace && out != c.accumulator():
		return fmt.Sprintf("a C that stays in L0C is %s", c.accumulator())
	case c.DualMaster && !c.sharesBoth():
		return "with two masters, both A and B must have ibShare"
	}
	return ""
}

func (c *Config) check(k *devkit.Core) {
	if fault := c.Fault(); fault != "" {
		k.Fail(diag.Parameter, "", "Matmul: %s", fault)
	}
	k.Needs("Matmul of "+c.A.DType.String(), func(soc *chip.Chip) bool { return isa.Supports(soc, isa.Mmad, c.A.DType) })
	if c.C.Format == NZ || c.C.InPlace || c.quantises() {
		needsFixpipe(k, "a C that is quantised, in NZ or in L0C")
	}
}

// needsFixpipe refuses what the library offers only where results do not pass through UB.
func needsFixpipe(k *devkit.Core, what string) {
	k.Needs("aicoresim's Matmul with "+what, func(c *chip.Chip) bool { return c.Fixpipe })
}

// c0 is the elements in a block, and so the depth of a fractal along K.
func c0(t tensor.DType) int { return t.Elements(isa.BlockBytes) }

// squareOf is the side of the smallest square that can be transposed on the way to L0.
func squareOf(t tensor.DType) int { return max(isa.FractalRows, c0(t)) }

func fractalsOf(elements int) int { return devkit.CeilDiv(elements, isa.FractalRows) }
