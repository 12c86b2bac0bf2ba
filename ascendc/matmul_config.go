package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A MatmulConfig is what Ascend C says in a Matmul's template arguments. The zero value is row-major matrices.
type MatmulConfig struct {
	FormatA, FormatB, FormatC CubeFormat
	// AInL1 and BInL1 say that the kernel gives that matrix in L1, and CInL0C that it calls IterateInto.
	AInL1, BInL1, CInL0C bool
	// ChannelSplit gives the strips of a float32 C in NZ 8 columns.
	ChannelSplit bool
	// PartialOutput makes Iterate give each step along K as a tile of its own.
	PartialOutput bool
	// ReorderK starts each block at another part of K, so that cores do not ask GM for the same bytes at once.
	ReorderK bool
	// Triangle leaves out the tiles on the other side of the single shape's diagonal.
	Triangle MatmulTriangle
	// ShareA and ShareB are ibShare: both vector cores give the same matrix, and call IterateAll equally often. Their two
	// products then share what L1 holds; with both, they are one product.
	ShareA, ShareB bool
}

// A CubeFormat is how a matrix lies in memory.
type CubeFormat uint8

// The formats.
const (
	FORMAT_ND       = CubeFormat(matmul.ND)      // rows
	FORMAT_NZ       = CubeFormat(matmul.NZ)      // strips that are one block wide, or for a C of 32 bits 16 columns
	FORMAT_ND_ALIGN = CubeFormat(matmul.NDAlign) // C in rows that are padded to whole blocks
	FORMAT_VECTOR   = CubeFormat(matmul.Vector)  // an A of one row
)

// A MatmulTriangle is the tiles that a product has.
type MatmulTriangle uint8

// The triangles, which include the diagonal.
const (
	TRIANGLE_UPPER = MatmulTriangle(matmul.Upper)
	TRIANGLE_LOWER = MatmulTriangle(matmul.Lower)
)

// A MatmulBatch is several products of the single shape. An operand with fewer matrices than the other is broadcast.
// If C has a layout with a G of 1, the products along the G of A or B are summed.
type MatmulBatch struct {
	A, B, C MatmulBatched
	// SharesBias gives all products one bias. Otherwise each has its own, one after another.
	SharesBias bool
}

// MatmulBatched says where one operand's matrices are.
type MatmulBatched struct {
	Layout LayoutMode
	// Count is the matrices of A or B. That of C follows from them.
	Count int
	// Stride, unless 0, is the elements from one matrix of A or B to the next.
	Stride int
	// B, N, G and D are the sizes of those axes, which LAYOUT_NORMAL does not need.
	B, N, G, D int
}

// A LayoutMode is the order of a batch's axes. S and D, or S1 and S2, are those of one matrix.
type LayoutMode uint8

// The layouts.
const (
	LAYOUT_NORMAL  = LayoutMode(matmul.Normal) // one matrix after another
	LAYOUT_BSNGD   = LayoutMode(matmul.BSNGD)
	LAYOUT_SBNGD   = LayoutMode(matmul.SBNGD)
	LAYOUT_BNGS1S2 = LayoutMode(matmul.BNGS1S2)
)

// An AnyTensor is a [LocalTensor] or a [GlobalTensor] of any type.
type AnyTensor interface{ input() matmul.Input }

func (t LocalTensor[T]) input() matmul.Input  { return matmul.InputOf(t.view) }
func (t GlobalTensor[T]) input() matmul.Input { return matmul.Input{Tensor: t.view} }

func outputTo(c AnyTensor, enAtomic bool) matmul.Output {
	in := c.input()
	out := matmul.Output{C: in.Tensor, Elements: in.Elements}
	if enAtomic {
		out.Atomic = isa.AtomicAdd
	}
	return out
}

func (c MatmulConfig) kit(in, out tensor.DType) matmul.Config {
	return matmul.Config{
		A: matmul.Type{DType: in, Format: matmul.Format(c.FormatA), InPlace: c.AInL1, Shared: c.ShareA},
		B: matmul.Type{DType: in, Format: matmul.Format(c.FormatB), InPlace: c.BInL1, Shared: c.ShareB},
		C: matmul.Type{DType: out, Format: matmul.Format(c.FormatC), InPlace: c.CInL0C},

		HasBias: true, ChannelSplit: c.ChannelSplit, PartialOutput: c.PartialOutput, ReorderK: c.ReorderK,
		Triangle: matmul.Triangle(c.Triangle), SharesL1: c.ShareA || c.ShareB,
	}
}

func (b MatmulBatch) kit() matmul.Batch {
	return matmul.Batch{A: b.A.kit(), B: b.B.kit(), C: b.C.kit(), SharesBias: b.SharesBias}
}

func (b MatmulBatched) kit() matmul.Batched {
	return matmul.Batched{Layout: matmul.BatchLayout(b.Layout), Count: b.Count, Stride: b.Stride, B: b.B, N: b.N, G: b.G, D: b.D}
}
