// Package embeddingrenorm is aclnnEmbeddingRenorm, which bounds the rows of an embedding table that a batch looks up.
// For each distinct index i, in place and in float32:
//
//	norm = (sum |self[i]|^p)^(1/p)
//	if norm > maxNorm: self[i] *= maxNorm / (norm + 1e-7)
//
// No intermediate overflows, or underflows where that would matter, for any p, maxNorm and finite table. The precision
// stays float32's: the root multiplies the rounding error of the sum by 1/|p|.
//
// The vendor chains a gather, a norm and a scatter through GM. This is one kernel instead: every row has one owning
// core, and every core scans all indices for its own rows. So a repeated index needs no lock, and scales its row once.
// A core drops its repeats by sorting them on the vector unit, or on the scalar unit with a bitmap.
package embeddingrenorm

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// epsilon keeps a scaled row's norm just below maxNorm.
const epsilon = 1e-7

// Operator returns the operator "embedding-renorm".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:     "embedding-renorm",
		Aliases:  []string{"aclnnEmbeddingRenorm", "EmbeddingRenorm"},
		Summary:  "scales the indexed rows of a table whose p-norm is above max-norm down to it",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3, chip.Family910},
		DTypes:   kit.Floats(),
		Inputs: []sim.Input{
			{Name: "self", Doc: "the table, V x D"},
			{Name: "indices", Doc: "int32 or int64 row numbers, of rank 0 to 8", DType: tensor.Int64, Generate: rowNumbers},
		},
		Outputs: []sim.Output{{Name: "self", Doc: "updated in place"}},
		Attrs: []sim.Attr{
			{Name: "max-norm", Doc: "the largest norm that a row keeps", Default: 1.0},
			{Name: "norm-type", Doc: "p; 0 counts the entries that are not zero, and inf takes the largest", Default: 2.0},
		},
		Tunings: []sim.Tuning{
			tuning.TileElements("elements per tile; a tile takes several rows when they are shorter", tuning.Quickest),
			tuning.Buffers("2"),
			{Name: "sort", Doc: "rows that a core keeps while it sorts its indices to drop the repeats; with more it scans again. " +
				"0 marks them in a bitmap instead, as chips without Sort32 do", DefaultDoc: "a core's share, or 0 if that is quicker",
				Max: maxKept, Values: []int{0, 256, 512, 1024, 2048, maxKept}},
			tuning.Switch("broadcast", "1 works out the rows' factors on the vector unit, where that has Brcb and p is 0, 1, 2 or inf",
				"whichever is quicker"),
		},
		Tiling:    plan,
		Shapes:    shapes,
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is aclnnEmbeddingRenormGetWorkspaceSize.
func GetWorkspaceSize(d *sim.Device, self, indices *tensor.Tensor, maxNorm, normType float64) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"self": self, "indices": indices},
		Attrs:   map[string]any{"max-norm": maxNorm, "norm-type": normType},
	})
}

// shapes is BERT's table and 8 sequences of 512 tokens. The table grows to hold the rows that given indices name.
func shapes(c *sim.Call) map[string]tensor.Shape {
	self := tensor.Shape{30522, 768}
	if indices := c.Tensors["indices"]; indices != nil {
		for _, row := range indices.Ints() {
			self[0] = max(self[0], int(row)+1)
		}
	}
	return map[string]tensor.Shape{"self": self, "indices": {8, 512}}
}

func rowNumbers(c *sim.Call, t *tensor.Tensor, seed uint64) (*tensor.Tensor, error) {
	rows := 1
	if self := c.Tensors["self"]; self != nil && self.Rank() > 0 {
		rows = max(1, self.Shape()[0])
	}
	if t.DType() != tensor.Int64 {
		rows = min(rows, 1<<(8*min(t.DType().Size(), 4)-1))
	}
	return tensor.Random(t.DType(), seed, 0, float64(rows), t.Shape()...)
}

func validate(c *sim.TilingContext) error {
	const maxRank = 8
	if err := kit.CheckFloats(c, sim.StatusParamInvalid, "self"); err != nil {
		return err
	}
	self, indices := c.Tensors["self"], c.Tensors["indices"]
	switch {
	case indices.DType() != tensor.Int32 && indices.DType() != tensor.Int64:
		return sim.Refuse(sim.StatusParamInvalid, "indices is %s; it must be int32 or int64", indices.DType())
	case self.Rank() != 2:
		return sim.Refuse(sim.StatusParamInvalid, "self has rank %d; it must be 2", self.Rank())
	case indices.Rank() > maxRank:
		return sim.Refuse(sim.StatusParamInvalid, "indices has rank %d; it must be at most %d", indices.Rank(), maxRank)
	case self.Elements() == 0:
		return nil
	}
	rows := int64(self.Shape()[0])
	for i, row := range indices.Ints() {
		if row < 0 || row >= rows {
			return sim.Refuse(sim.StatusParamInvalid, "element %d of indices is %d; it must be a row of self, 0 to %d", i, row, rows-1)
		}
	}
	return nil
}

func limits(c *chip.Chip) []sim.Limit {
	return tuning.Unbounded(c, "D", func(dtype tensor.DType) map[string]*tensor.Tensor {
		return map[string]*tensor.Tensor{
			"self":    tensor.Must(tensor.Placeholder(dtype, 8, 1<<20)),
			"indices": tensor.Must(tensor.Of([]int64{0, 7})),
		}
	})
}
