package maskedsoftmax

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// scratchPerRow is the bytes that the float32 SoftMax needs for a row of any length.
const scratchPerRow = 288

// A footprint is what the vendor's minComputeSize depends on, besides S2.
type footprint struct {
	dtype   tensor.DType
	hasMask bool
}

// buffers lists minComputeSize: a row of each tensor, double-buffered; in the 16-bit types a float32 copy of each; and
// the scratch.
func (f footprint) buffers(s2 int) (all []diag.Buffer) {
	names, pitch := []string{"x", "out", "bias"}, kit.Pitch(f.dtype, s2)
	if f.hasMask {
		names = append(names, "mask")
	}
	for _, name := range names {
		all = append(all, diag.Buffer{Name: name, Count: 2, Bytes: pitch * f.dtype.Size()})
		if f.dtype != tensor.Float32 {
			all = append(all, diag.Buffer{Name: name + " as float32", Count: 1, Bytes: pitch * 4})
		}
	}
	return append(all, diag.Buffer{Name: "scratch", Count: 1, Bytes: scratchPerRow})
}

func (f footprint) minComputeSize(s2 int) (bytes int) {
	for _, b := range f.buffers(s2) {
		bytes += b.Count * b.Bytes
	}
	return bytes
}

// perElement is what minComputeSize grows by with each element of an aligned row.
func (f footprint) perElement() int {
	block := kit.Pitch(f.dtype, 1)
	return (f.minComputeSize(block) - scratchPerRow) / block
}

func (f footprint) largestS2(c *chip.Chip) int {
	return tuning.WholeBlocks(f.dtype, max(0, c.UBTilingBytes-scratchPerRow)/f.perElement())
}

func checkFits(c *sim.TilingContext, f footprint, s2 int) error {
	largest := f.largestS2(c.Chip)
	if s2 <= largest || c.PastLimits {
		return nil
	}
	return sim.RefuseForUB(fmt.Sprintf("S2 = %d", s2), f.buffers(s2), c.Chip.UBTilingBytes, fmt.Sprintf("S2 = %d", largest))
}

func limits(c *chip.Chip) (all []sim.Limit) {
	for _, dtype := range kit.FloatsOn(c) {
		all = append(all, footprint{dtype, true}.limit(c), footprint{dtype, false}.limit(c))
	}
	return all
}

func (f footprint) limit(c *chip.Chip) sim.Limit {
	s2 := f.largestS2(c)
	twoRows := func(shape ...int) *tensor.Tensor {
		return tensor.Must(tensor.Placeholder(f.dtype, append(shape, 2, s2)...))
	}
	l := sim.Limit{
		DType: f.dtype, Case: "no mask", Dimension: "S2", Largest: s2, Documented: true,
		Formula:      fmt.Sprintf("%d * xSize + %d", f.perElement()/f.dtype.Size(), scratchPerRow),
		FormulaBytes: f.minComputeSize(s2),
		Call:         sim.Call{Tensors: map[string]*tensor.Tensor{"x": twoRows(1, 1), "bias": twoRows(1)}},
	}
	if f.hasMask {
		l.Case, l.Call.Tensors["mask"] = "with mask", twoRows(1)
	}
	return l
}
