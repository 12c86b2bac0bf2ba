package matmul

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Tiling is a TCubeTiling, whose fields package ascendc documents. [CompleteTiling] fills one in.
type Tiling struct {
	M, N, K                               int
	UsedCoreNum                           int
	SingleCoreM, SingleCoreN, SingleCoreK int
	BaseM, BaseN, BaseK                   int
	StepM, StepN, StepKa, StepKb          int
	DepthA1, DepthB1                      int
	DbL0AB, DbL0C                         int
	IterateOrder                          IterateOrder
	UnitFlag                              bool
	Constant                              bool
}

// An IterateOrder is the order of the tiles within a single shape.
type IterateOrder uint8

// The orders.
const (
	OrderM IterateOrder = iota // down M first, so that successive tiles share their part of B
	OrderN                     // along N first, so that they share their part of A
)

// A tilingField must be a multiple of its unit, from 1 to most.
type tilingField struct {
	name              string
	value, unit, most int
}

func (t *Tiling) fields(in tensor.DType) []tilingField {
	const anySize, fractal, mostBase, mostSteps = math.MaxInt32, isa.FractalRows, 4080, 1 << 16
	return []tilingField{
		{"M", t.M, 1, anySize}, {"N", t.N, 1, anySize}, {"K", t.K, 1, anySize},
		{"SingleCoreM", t.SingleCoreM, 1, anySize}, {"SingleCoreN", t.SingleCoreN, 1, anySize},
		{"SingleCoreK", t.SingleCoreK, 1, anySize},
		{"BaseM", t.BaseM, fractal, mostBase}, {"BaseN", t.BaseN, fractal, mostBase},
		{"BaseK", t.BaseK, c0(in), mostBase},
		{"StepM", max(t.StepM, 1), 1, mostSteps}, {"StepN", max(t.StepN, 1), 1, mostSteps},
		{"StepKa", t.StepKa, 1, mostSteps}, {"StepKb", t.StepKb, 1, mostSteps},
		{"DepthA1", t.DepthA1, t.StepKa, mostSteps}, {"DepthB1", t.DepthB1, t.StepKb, mostSteps},
		{"DbL0AB", t.DbL0AB, 1, 2}, {"DbL0C", t.DbL0C, 1, 2},
	}
}

func (f tilingField) isValid() bool {
	return f.value >= f.unit && f.value <= f.most && f.value%f.unit == 0
}

// An l1Share is how A or B lies in L1.
type l1Share struct {
	// A part is width by depth elements, and so steps base blocks deep. L1 holds parts of them.
	width, depth, steps, parts int
	blockBytes, partBytes      int
}

// shareOfL1 takes an operand's base size, its steps across and along K, and the base blocks that L1 holds of it.
func (t *Tiling) shareOfL1(of *Type, base, across, steps, blocks int) l1Share {
	padded := devkit.AlignUp(base, squareOf(of.DType))
	if of.KAlongRows {
		padded = base
	}
	if of.BlockByBlock {
		across, steps = 1, 1
	}
	// A part serves several tiles only if it has all of K, and each of them starts on a strip.
	if across < 1 || steps*t.BaseK < t.SingleCoreK || across*steps > blocks || padded != base {
		across = 1
	}
	// float32 is transposed in squares that are two fractals deep.
	blockBytes := of.DType.Bytes(padded * t.BaseK)
	if !of.KAlongRows {
		blockBytes = of.DType.Bytes(padded * devkit.AlignUp(t.BaseK, squareOf(of.DType)))
	}
	s := l1Share{across * base, steps * t.BaseK, steps, blocks / (across * steps), blockBytes, across * steps * blockBytes}
	if of.InPlace {
		s.parts = 0
	}
	return s
}

// L0CBytes is what C takes of L0C.
func (t *Tiling) L0CBytes() int { return t.DbL0C * t.BaseM * t.BaseN * accumulatorBytes }

func (t *Tiling) check(k *devkit.Core, in tensor.DType) {
	for _, f := range t.fields(in) {
		if !f.isValid() {
			k.Fail(diag.Parameter, "GetMatmulTiling fills in the fields that are 0",
				"Matmul: the tiling's %s is %d; it must be %d to %d, in steps of %d",
				f.name, f.value, f.unit, f.most, f.unit)
		}
	}
}
