package ascendc

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TCubeTiling says how a [Matmul] cuts up C = A B. Sizes are in elements. [GetMatmulTiling] fills one in.
type TCubeTiling struct {
	// The whole A is M x K, and the whole B is K x N.
	M, N, K int
	// UsedCoreNum is the number of blocks to launch.
	UsedCoreNum int
	// The single shape is what one IterateAll computes.
	SingleCoreM, SingleCoreN, SingleCoreK int
	// The base block is what one Mmad computes. BaseM and BaseN are multiples of 16, and BaseK is whole blocks.
	BaseM, BaseN, BaseK int
	// StepM and StepN, if above 1, are the tiles that go together in the other direction than IterateOrder's. If a load
	// has all of K, it is for all of them.
	StepM, StepN int
	// StepKa and StepKb are the base blocks along K that one load brings to L1.
	StepKa, StepKb int
	// DepthA1 and DepthB1 are the base blocks that L1 holds: the step times the number of buffers.
	DepthA1, DepthB1 int
	// DbL0AB is the number of buffers in each of L0A and L0B, and DbL0C that in L0C.
	DbL0AB, DbL0C int
	IterateOrder  IterateOrder
	// UnitFlag lets Fixpipe follow the last Mmad of a tile, and the next tile follow Fixpipe, without flags.
	UnitFlag bool
	// Constant stands for a tiling that is fixed when the kernel is compiled, which saves a third of the scalar work.
	Constant bool
}

// An IterateOrder is the order of the tiles within a single shape.
type IterateOrder uint8

// The orders.
const (
	ORDER_M IterateOrder = IterateOrder(matmul.OrderM) // down M first, so that successive tiles share their part of B
	ORDER_N IterateOrder = IterateOrder(matmul.OrderN) // along N first, so that they share their part of A
)

// A MatmulLayout says what the kernel will give its Matmul. It steers the choice of a tiling, and no result depends on it.
type MatmulLayout struct {
	TransposeA, TransposeB bool
	// DType is that of A and B, unless they have 16 bits. Without it, the tiling may not fit.
	DType tensor.DType
	// HasBias and HasScales leave room for SetBias and SetQuantVector.
	HasBias, HasScales bool
	// CIsInt8NZ makes BaseN whole strips of such a C.
	CIsInt8NZ bool
}

// GetMatmulTiling runs on the host. Given a tiling with M, N and K, it chooses each field that is 0 to suit the chip,
// and keeps the others, even if they do not fit. UsedCoreNum, if given, is the most cores to use. The single shape is
// one base block unless it is given, so that a kernel can deal those out evenly. The unit flag is on where it exists.
func GetMatmulTiling(c *chip.Chip, t TCubeTiling, layout MatmulLayout) TCubeTiling {
	return tilingOf(matmul.CompleteTiling(c, t.kit(), matmul.Layout(layout)))
}
