package host

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A MatmulWish is what a program has told a MatmulApiTiling. A size of -1 is left open.
type MatmulWish struct {
	A, B, C                         Matrix
	HasBias, HasScales, AlongNFirst bool
	IsSparse, IsMx, SplitsK         bool
	// InThrees is N_BUFFER_33.
	InThrees bool
	// Org is the matrices as stored, and Shape the part of them to multiply.
	Org, Shape, Single, Base Sizes
	// These bound the single shape.
	Least, Most, Unit                              Sizes
	Cores                                          int
	L1Bytes, L0ABytes, L0BBytes, L0CBytes, UBBytes int
}

// A Matrix has a matmul_tiling::DataType, and a [matmul.Format] or else -1.
type Matrix struct {
	DataType, Format         int
	IsTransposed, InUB, InL1 bool
}

func (m Matrix) typeOf() matmul.Type {
	dtypes := map[int]tensor.DType{
		0: tensor.Float32, 1: tensor.Float16, 2: tensor.Int8, 3: tensor.Int32, 27: tensor.BFloat16, 29: tensor.Int4,
		33: tensor.BFloat16,
	}
	return matmul.Type{DType: dtypes[m.DataType], Format: matmul.Format(m.Format)}
}

// Sizes are those of a product, in elements.
type Sizes struct{ M, N, K int }

// or fills in the sizes that are open.
func (s Sizes) or(other Sizes) Sizes {
	pick := func(size, otherwise int) int {
		if size == -1 {
			return otherwise
		}
		return size
	}
	return Sizes{pick(s.M, other.M), pick(s.N, other.N), pick(s.K, other.K)}
}

// A MatmulPlan is a tiling with the figures that follow from it, or else an obstacle.
type MatmulPlan struct {
	Obstacle               string
	Tiling                 matmul.Tiling
	L1Bytes, L0CBytes      int
	PartsDown, PartsAcross int
}

// PlanMatmul is GetTiling. A program may try for a tiling and go on without, so that is a finding only if the types
// are at fault.
func (c *Calls) PlanMatmul(wish MatmulWish) MatmulPlan {
	if lacked := wish.lacked(); lacked != "" {
		c.RefuseCall(invalidParam, "Matmul's GetTiling: "+lacked, "")
		return MatmulPlan{Obstacle: lacked}
	}
	shape, org := wish.Shape.or(wish.Org), wish.Org.or(wish.Shape)
	single, base := wish.Single.or(Sizes{}), wish.Base.or(Sizes{})
	switch {
	case min(shape.M, shape.N, shape.K, org.M, org.N, org.K, wish.Cores) < 1 || min(single.M, single.N, single.K) < 0:
		return MatmulPlan{Obstacle: fmt.Sprintf("the shape is %v of %v, on %d cores; each must be 1 or more", shape, org, wish.Cores)}
	case min(base.M, base.N, base.K) < 0 || (base.M|base.N)%isa.FractalRows != 0:
		return MatmulPlan{Obstacle: fmt.Sprintf("SetFixSplit is given %v; each must be -1 or whole fractals", wish.Base)}
	}

	const mostCores = 1 << 16
	t := matmul.SplitAmongCores(matmul.Tiling{
		M: shape.M, N: shape.N, K: shape.K, UsedCoreNum: min(wish.Cores, mostCores), StepM: 1, StepN: 1,
		SingleCoreM: single.M, SingleCoreN: single.N, SingleCoreK: single.K, BaseM: base.M, BaseN: base.N, BaseK: base.K,
	}, wish.cuts(shape))
	if wish.AlongNFirst {
		t.IterateOrder = matmul.OrderN
	}
	// The blocks are chosen for one core's part.
	soc, layout := wish.within(c.device.Chip()), wish.layout()
	t.M, t.N, t.K, t.UsedCoreNum = t.SingleCoreM, t.SingleCoreN, t.SingleCoreK, 1
	t = matmul.CompleteTiling(soc, t, layout)
	if !t.Fits(soc, layout) {
		return MatmulPlan{Obstacle: fmt.Sprintf("base blocks of %d x %d x %d are no whole fractals, or do not fit the cube's memories",
			t.BaseM, t.BaseN, t.BaseK)}
	}

	plan := MatmulPlan{
		L1Bytes: t.L1Bytes(layout), L0CBytes: t.L0CBytes(),
		PartsDown: devkit.CeilDiv(shape.M, t.SingleCoreM), PartsAcross: devkit.CeilDiv(shape.N, t.SingleCoreN),
	}
	parts := plan.PartsDown * plan.PartsAcross
	if wish.SplitsK {
		parts *= devkit.CeilDiv(shape.K, t.SingleCoreK)
	}
	t.M, t.N, t.K, t.UsedCoreNum = org.M, org.N, org.K, min(wish.Cores, parts)
	plan.Tiling = t
	return plan
}

// lacked says what the wish has and the devkit's Matmul has not.
func (w *MatmulWish) lacked() string {
	config := matmul.Config{A: w.A.typeOf(), B: w.B.typeOf(), C: w.C.typeOf()}
	switch {
	case w.IsSparse:
		return "aicoresim has no sparse Matmul"
	case w.IsMx:
		return "MXMODE is for the Ascend 950, which aicoresim does not model"
	case min(config.A.DType, config.B.DType, config.C.DType) == 0:
		return "a matrix is DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT8, DT_INT4 or DT_INT32"
	}
	return config.Fault()
}

func (w *MatmulWish) layout() matmul.Layout {
	return matmul.Layout{
		TransposeA: w.A.IsTransposed, TransposeB: w.B.IsTransposed, DType: w.A.typeOf().DType,
		HasBias: w.HasBias, HasScales: w.HasScales, CIsInt8NZ: w.C.typeOf() == matmul.Type{DType: tensor.Int8, Format: matmul.NZ},
	}
}

// cuts starts each core's part on a block of its operands, and leaves one that is in L1 whole.
func (w *MatmulWish) cuts(shape Sizes) matmul.Cuts {
	cut := func(least, most, unit, base, otherwise int) matmul.Cut {
		return matmul.Cut{Least: max(least, 0), Most: max(most, 0), Unit: cmp.Or(max(unit, 0), max(base, 0), otherwise)}
	}
	unitM, unitN := w.layout().Units()
	cuts := matmul.Cuts{
		M: cut(w.Least.M, w.Most.M, w.Unit.M, w.Base.M, unitM),
		N: cut(w.Least.N, w.Most.N, w.Unit.N, w.Base.N, unitN),
		K: cut(w.Least.K, w.Most.K, w.Unit.K, w.Base.K, max(isa.FractalRows, w.A.typeOf().DType.Elements(isa.BlockBytes))),

		// A kernel that takes tiles in UB works out their places itself, and so counts on the vendor's choice.
		SplitsK: w.SplitsK, ByTiles: w.C.InUB && min(w.Base.M, w.Base.N) > 0,
	}
	if w.InThrees { // a core has three rows of the vendor's base blocks
		base := w.Base.or(Sizes{M: 128, N: 256})
		cuts.M.Unit, cuts.N.Unit = max(3*base.M, unitM), max(base.N, unitN)
		cuts.M.Most = cuts.M.Unit
	}
	if w.A.InL1 {
		cuts.M.Least = shape.M
	}
	if w.B.InL1 {
		cuts.N.Least = shape.N
	}
	return cuts
}

// within is the chip with no more memory than the wish allows.
func (w *MatmulWish) within(whole *chip.Chip) *chip.Chip {
	soc := *whole
	limit := func(bytes *int, allowed int) {
		if allowed != -1 {
			*bytes = min(*bytes, max(allowed, 0))
		}
	}
	limit(&soc.L1TilingBytes, w.L1Bytes)
	limit(&soc.L0ABytes, w.L0ABytes)
	limit(&soc.L0BBytes, w.L0BBytes)
	limit(&soc.L0CBytes, w.L0CBytes)
	limit(&soc.UBTilingBytes, w.UBBytes)
	if w.C.InUB && (w.Base.M <= 0 || w.Base.N <= 0) { // a tile leaves room there for what is made of it
		limit(&soc.L0CBytes, w.C.typeOf().DType.Elements(soc.UBTilingBytes/2)*tensor.Float32.Size())
	}
	return &soc
}
