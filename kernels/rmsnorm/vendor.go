package rmsnorm

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/tensor"
)

// For short rows, the vendor's kernel passes over a tile more often than ours. These steps take the place of ours in the
// design that stands in for it.

// partialBytes is the room for one row's partial sums.
const partialBytes = isa.RepeatBytes

// sumThroughPartials adds the squares up in a zeroed buffer, rather than where they lie.
func (n *rmsNorm[T]) sumThroughPartials(rows int) {
	Duplicate(n.partials, 0, rows*kit.Lanes)
	for col, lanes := range kit.Steps(0, n.cols, kit.Lanes) {
		Add(n.partials, n.work.At(col), n.partials, Repeat{Mask: lanes, Times: rows, Src0: Stride(1, n.pitch*4/isa.BlockBytes)})
	}
	WholeReduceSum(n.sums, n.partials, Repeat{Mask: kit.Lanes, Times: rows})
}

// scaleByWholeTile spreads each row's scale over the row, rather than over one block that every repeat reads.
func (n *rmsNorm[T]) scaleByWholeTile(x LocalTensor[float32], rows int) {
	scratch := LibraryParams{SharedTmpBuffer: ReinterpretCast[uint8](n.inverses)}
	Broadcast(n.work, n.sums, tensor.Shape{rows, n.pitch}, tensor.Shape{rows, 1}, 1, scratch)
	Mul(n.work, x, n.work, rows*n.pitch)
}
