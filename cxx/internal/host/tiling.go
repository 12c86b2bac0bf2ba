package host

import (
	"cmp"
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
	"github.com/aicoresim/aicoresim/isa"
)

// A SoftMaxPlan answers all of SoftMax's tiling calls.
type SoftMaxPlan struct {
	Tiling                   softmax.Tiling
	MinTmpBytes, MaxTmpBytes int
}

// PlanSoftMax takes a shape of 8 bytes for each dimension.
func (c *Calls) PlanSoftMax(dims []byte, sizing softmax.Sizing, scratchBytes int) SoftMaxPlan {
	shape := shapeOf(dims)
	if len(shape) == 0 || !isCountable(shape) || !sizing.HasFloatSizes() {
		c.RefuseCall(invalidParam, fmt.Sprintf("SoftMax cannot be tiled for the shape %v, in elements of %d B", []int(shape), sizing.ElementBytes),
			"give a shape of 1 to 2^32 - 1 elements, of 2 or 4 B")
		return SoftMaxPlan{}
	}
	return SoftMaxPlan{
		Tiling:      sizing.Tiling(shape, scratchBytes),
		MinTmpBytes: min(sizing.MinTmpSize(shape), math.MaxUint32),
		MaxTmpBytes: min(sizing.MaxTmpSize(shape), math.MaxUint32),
	}
}

// IsBasicBlockInSoftMax reports whether a tiling suits the basic-block path.
func (c *Calls) IsBasicBlockInSoftMax(tiling softmax.Tiling, elementBytes int) bool {
	tiling.OutMaxK = isa.BlockBytes / max(1, elementBytes)
	return softmax.IsBasicBlock(tiling)
}

// A MatmulWish is what a program has told a MatmulApiTiling. A size of -1 is left open.
type MatmulWish struct {
	A, B, C              Matrix
	Layout               matmul.Layout
	HasBias, AlongNFirst bool
	// Org is the matrices as stored, and Shape the part of them to multiply.
	Org, Shape, Single, Base              Sizes
	Cores                                 int
	L1Bytes, L0ABytes, L0BBytes, L0CBytes int
}

// A Matrix has a matmul_tiling::DataType.
type Matrix struct {
	IsNDInGM bool
	DataType int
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
	StepM, StepN           int
	L1Bytes, L0CBytes      int
	PartsDown, PartsAcross int
}

// PlanMatmul is GetTiling. A program may try for a tiling and go on without, so that is a finding only if a chip would
// have given one.
func (c *Calls) PlanMatmul(wish MatmulWish) MatmulPlan {
	if lacked := wish.lacked(); lacked != "" {
		message := "aicoresim's Matmul has " + lacked
		c.RefuseCall(invalidParam, "GetTiling: "+message, "")
		return MatmulPlan{Obstacle: message}
	}
	shape, org := wish.Shape.or(wish.Org), wish.Org.or(wish.Shape)
	single, base := wish.Single.or(Sizes{}), wish.Base.or(Sizes{})
	switch {
	case min(shape.M, shape.N, shape.K, org.M, org.N, org.K, wish.Cores) < 1 || min(single.M, single.N, single.K) < 0:
		return MatmulPlan{Obstacle: fmt.Sprintf("the shape is %v of %v, on %d cores; each must be 1 or more", shape, org, wish.Cores)}
	case min(base.M, base.N, base.K) < 0 || (base.M|base.N|base.K)%isa.FractalRows != 0:
		return MatmulPlan{Obstacle: fmt.Sprintf("SetFixSplit is given %v; each must be -1 or a multiple of 16", wish.Base)}
	}

	const mostCores = 1 << 16
	t := matmul.SplitAmongCores(matmul.Tiling{
		M: shape.M, N: shape.N, UsedCoreNum: min(wish.Cores, mostCores),
		SingleCoreM: single.M, SingleCoreN: single.N, BaseM: base.M, BaseN: base.N, BaseK: base.K,
	})
	if wish.AlongNFirst {
		t.IterateOrder = matmul.OrderN
	}
	// The blocks are chosen for one core's part.
	soc := wish.within(c.device.Chip())
	t.M, t.N, t.K, t.UsedCoreNum = t.SingleCoreM, t.SingleCoreN, cmp.Or(single.K, shape.K), 1
	t = matmul.CompleteTiling(soc, t, wish.Layout)
	if !t.Fits(soc) {
		return MatmulPlan{Obstacle: fmt.Sprintf("base blocks of %d x %d x %d do not fit L1, L0A, L0B and L0C", t.BaseM, t.BaseN, t.BaseK)}
	}

	plan := MatmulPlan{
		StepM: blocksInL1(t.DepthA1, t.StepKa, t.SingleCoreM, t.BaseM, &t),
		StepN: blocksInL1(t.DepthB1, t.StepKb, t.SingleCoreN, t.BaseN, &t),

		L1Bytes: t.L1Bytes(), L0CBytes: t.L0CBytes(),
		PartsDown: devkit.CeilDiv(shape.M, t.SingleCoreM), PartsAcross: devkit.CeilDiv(shape.N, t.SingleCoreN),
	}
	t.M, t.N, t.K, t.UsedCoreNum = org.M, org.N, org.K, min(wish.Cores, plan.PartsDown*plan.PartsAcross)
	plan.Tiling = t
	return plan
}

// blocksInL1 is stepM or stepN: how many base blocks across L1 holds at once. That is more than one only if each has
// all of K there.
func blocksInL1(depth, stepK, single, base int, t *matmul.Tiling) int {
	if stepK*t.BaseK < t.SingleCoreK {
		return 1
	}
	return min(depth/stepK, devkit.CeilDiv(single, base))
}

// lacked names what the wish has and the devkit's Matmul has not.
func (w *MatmulWish) lacked() string {
	const float, float16, bf16, bfloat16 = 0, 1, 27, 33
	isBF16 := func(m Matrix) bool { return m.DataType == bf16 || m.DataType == bfloat16 }
	switch {
	case !w.A.IsNDInGM || !w.B.IsNDInGM || !w.C.IsNDInGM:
		return "A, B and C only in GM, and in CubeFormat::ND"
	case (w.A.DataType != float16 || w.B.DataType != float16) && (!isBF16(w.A) || !isBF16(w.B)):
		return "A and B only both as DT_FLOAT16, or both as DT_BF16"
	case w.C.DataType != float && w.C.DataType != float16 && !isBF16(w.C):
		return "C only as DT_FLOAT, DT_FLOAT16 or DT_BF16"
	case w.HasBias:
		return "no bias"
	}
	return ""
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
	return &soc
}
