package matmul

import (
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A Tiling is a TCubeTiling, whose fields package ascendc documents. [CompleteTiling] fills one in.
type Tiling struct {
	M, N, K                               int
	UsedCoreNum                           int
	SingleCoreM, SingleCoreN, SingleCoreK int
	BaseM, BaseN, BaseK                   int
	StepKa, StepKb                        int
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

func (t *Tiling) fields() []tilingField {
	const anySize, fractal, mostBase, mostSteps = math.MaxInt32, isa.FractalRows, 4080, 1 << 16
	return []tilingField{
		{"M", t.M, 1, anySize}, {"N", t.N, 1, anySize}, {"K", t.K, 1, anySize},
		{"SingleCoreM", t.SingleCoreM, 1, anySize}, {"SingleCoreN", t.SingleCoreN, 1, anySize},
		{"SingleCoreK", t.SingleCoreK, 1, anySize},
		{"BaseM", t.BaseM, fractal, mostBase}, {"BaseN", t.BaseN, fractal, mostBase},
		{"BaseK", t.BaseK, fractal, mostBase},
		{"StepKa", t.StepKa, 1, mostSteps}, {"StepKb", t.StepKb, 1, mostSteps},
		{"DepthA1", t.DepthA1, t.StepKa, mostSteps}, {"DepthB1", t.DepthB1, t.StepKb, mostSteps},
		{"DbL0AB", t.DbL0AB, 1, 2}, {"DbL0C", t.DbL0C, 1, 2},
	}
}

func (f tilingField) isValid() bool {
	return f.value >= f.unit && f.value <= f.most && f.value%f.unit == 0
}

// L1Bytes is what A and B take of L1.
func (t *Tiling) L1Bytes() int {
	return (t.DepthA1*t.BaseM + t.DepthB1*t.BaseN) * t.BaseK * operandBytes
}

// L0CBytes is what C takes of L0C.
func (t *Tiling) L0CBytes() int { return t.DbL0C * t.BaseM * t.BaseN * accumulatorBytes }

// Fits reports whether the tiling is complete, and the chip has room for its buffers.
func (t *Tiling) Fits(c *chip.Chip) bool {
	for _, f := range t.fields() {
		if !f.isValid() {
			return false
		}
	}
	depthBytes := t.DbL0AB * t.BaseK * operandBytes
	return t.L1Bytes() <= c.L1TilingBytes && t.L0CBytes() <= c.L0CBytes &&
		t.BaseM*depthBytes <= c.L0ABytes && t.BaseN*depthBytes <= c.L0BBytes
}

func (t *Tiling) check(k *devkit.Core) {
	for _, f := range t.fields() {
		if !f.isValid() {
			k.Fail(diag.Parameter, "GetMatmulTiling fills in the fields that are 0",
				"Matmul: the tiling's %s is %d; it must be %d to %d, in steps of %d",
				f.name, f.value, f.unit, f.most, f.unit)
		}
	}
}
