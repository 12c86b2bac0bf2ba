// Package maskedsoftmax is aclnnMaskedSoftmaxWithRelPosBias, the softmax of Swin Transformer's window attention.
//
// For batch b, window w and head n, it computes in float32
//
//	out[b,w,n,i,:] = softmax(scale * x[b,w,n,i,:] + mask[w,i,:] + bias[n,i,:])
//
// Mask and bias are the same in every batch. So a vector core takes one tile's rows from batch after batch, and keeps
// their sum in UB meanwhile. A whole row must fit there, and the vendor documents the longest that it takes. Rows that
// are no whole blocks are packed in UB, and leave it a tile to a burst.
package maskedsoftmax

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "masked-softmax".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:     "masked-softmax",
		Aliases:  []string{"aclnnMaskedSoftmaxWithRelPosBias", "MaskedSoftmaxWithRelPosBias"},
		Summary:  "out = softmax(scale * x + mask + bias), along the last axis",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3, chip.Family310P},
		DTypes:   kit.Floats(),
		Inputs: []sim.Input{
			{Name: "x", Doc: "(B*W, N, S1, S2) or (B, W, N, S1, S2)"},
			{Name: "mask", Doc: "(W, S1, S2), (W, 1, S1, S2) or (1, W, 1, S1, S2)", Optional: true},
			{Name: "bias", Doc: "(N, S1, S2), (1, N, S1, S2) or (1, 1, N, S1, S2)"},
		},
		Outputs: []sim.Output{{Name: "out", Doc: "x's shape"}},
		Attrs: []sim.Attr{
			{Name: "scale", Doc: "the factor on x", Default: 1.0},
			{Name: "inner-precision-mode", Doc: "reserved; it has no effect", Default: 0},
		},
		Tunings: []sim.Tuning{
			tuning.Buffers("1 or 2: one makes room for larger tiles, and is free again after a tile's first calls"),
			tuning.Rows(tuning.Quickest, maxTileRows),
			tuning.Switch("split", "0 gives a core the same rows of many batches, so that mask and bias stay in UB; "+
				"1 gives it adjacent rows, and loads them for every tile", "0"),
			tuning.Pack(),
			tuning.BypassL2(),
			tuning.Switch("library", "1 calls SoftMax and stores row by row, as the vendor's kernel does", "0"),
		},
		Tiling:    plan,
		Shapes:    shapes,
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is aclnnMaskedSoftmaxWithRelPosBiasGetWorkspaceSize. The mask may be nil.
func GetWorkspaceSize(d *sim.Device, x, attenMask, relativePosBias *tensor.Tensor, scaleValue float64, innerPrecisionMode int,
	out *tensor.Tensor,
) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"x": x, "mask": attenMask, "bias": relativePosBias, "out": out},
		Attrs:   map[string]any{"scale": scaleValue, "inner-precision-mode": innerPrecisionMode},
	})
}

// dims are the axes of x: batches, windows, heads, and each matrix's rows and columns.
type dims struct{ b, w, n, s1, s2 int }

func (d dims) rows() int { return d.b * d.w * d.n * d.s1 }

// dimsOf takes an x of rank 4 or 5. Without a mask, windows are no different from batches.
func dimsOf(c *sim.Call) dims {
	x := c.Tensors["x"].Shape()
	matrix := x[len(x)-3:]
	w := max(1, windowsOf(c.Tensors["mask"]))
	return dims{x[:len(x)-3].Elements() / w, w, matrix[0], matrix[1], matrix[2]}
}

func windowsOf(mask *tensor.Tensor) int {
	switch {
	case mask == nil || mask.Rank() < 3:
		return 1
	case mask.Rank() == 5:
		return mask.Shape()[1]
	default:
		return mask.Shape()[0]
	}
}

// shapes starts from two images in the first stage of Swin-B at 384 x 384: 64 windows of 12 x 12 tokens, and 4 heads.
func shapes(c *sim.Call) map[string]tensor.Shape {
	d := dims{b: 2, w: 64, n: 4, s1: 144, s2: 144}
	for _, name := range []string{"mask", "bias", "x"} {
		t := c.Tensors[name]
		if t == nil || t.Rank() < 3 {
			continue
		}
		matrix := t.Shape()[t.Rank()-3:]
		if d.b, d.w, d.s1, d.s2 = 1, windowsOf(c.Tensors["mask"]), matrix[1], matrix[2]; name != "mask" {
			d.n = matrix[0]
		}
	}
	return map[string]tensor.Shape{"x": {d.b, d.w, d.n, d.s1, d.s2}, "bias": {d.n, d.s1, d.s2}}
}

func validate(c *sim.TilingContext) error {
	if err := kit.CheckFloats(c, sim.StatusTilingError, "x", "mask", "bias", "out"); err != nil {
		return err
	}
	if err := checkShapes(c.Call); err != nil {
		return err
	}
	dtype, s2 := c.Tensors["x"].DType(), dimsOf(c.Call).s2
	if rowBytes := s2 * dtype.Size(); !c.Chip.DataCopyPad && rowBytes%isa.BlockBytes != 0 {
		return refuse("S2 = %d is %d B; on %s it must be a multiple of %d B", s2, rowBytes, c.Chip.Name, isa.BlockBytes)
	}
	if err := checkFits(c, footprint{dtype, c.Tensors["mask"] != nil}, s2); err != nil {
		return err
	}
	for _, name := range []string{"x", "mask", "bias", "out"} {
		if t := c.Tensors[name]; t != nil && !t.IsContiguous() {
			return refuse("%s is a strided view; it must be contiguous", name)
		}
	}
	return nil
}

func checkShapes(c *sim.Call) error {
	x, mask := c.Tensors["x"], c.Tensors["mask"]
	switch {
	case x.Rank() != 4 && x.Rank() != 5:
		return refuse("x has rank %d; it must be (B*W, N, S1, S2) or (B, W, N, S1, S2)", x.Rank())
	case x.Elements() == 0:
		return refuse("x is %s; no dimension may be 0", x.Shape())
	}
	d := dimsOf(c)
	if x.Rank() == 5 {
		d.w = x.Shape()[1]
	}
	if err := checkForms(c, "bias", tensor.Shape{d.n, d.s1, d.s2}, tensor.Shape{1, d.n, d.s1, d.s2}); err != nil || mask == nil {
		return err
	}
	if err := checkForms(c, "mask", tensor.Shape{d.w, d.s1, d.s2}, tensor.Shape{d.w, 1, d.s1, d.s2}); err != nil {
		return err
	}
	if first := x.Shape()[0]; x.Rank() == 4 && first%d.w != 0 {
		return refuse("the first dimension of x is %d; it must be a multiple of the mask's W, %d", first, d.w)
	}
	return nil
}

// checkForms wants a tensor in its form of rank 3 or 4, or in the latter after an axis of 1.
func checkForms(c *sim.Call, name string, rank3, rank4 tensor.Shape) error {
	got, rank5 := c.Tensors[name].Shape(), append(tensor.Shape{1}, rank4...)
	if slices.Equal(got, rank3) || slices.Equal(got, rank4) || slices.Equal(got, rank5) {
		return nil
	}
	return refuse("%s is %s; for x of %s it must be %s, %s or %s", name, got, c.Tensors["x"].Shape(), rank3, rank4, rank5)
}

func refuse(format string, args ...any) error {
	return sim.Refuse(sim.StatusTilingError, format, args...)
}
