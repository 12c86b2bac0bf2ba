// Package norm is the normalisations: RmsNorm, LayerNorm and its gradients, DeepNorm, Normalize, BatchNorm, GroupNorm,
// and Welford's running mean and variance.
//
// A call goes through the rows in passes of as many as its tiling says, and computes in float32. The steps, the scratch
// and the tilings follow the vendor's libraries, in github.com/cannmirror/asc-devkit.
package norm

import (
	"iter"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	floatBytes      = 4
	floatsPerBlock  = isa.BlockBytes / floatBytes
	floatsPerRepeat = isa.RepeatBytes / floatBytes
)

// Params are what Ascend C's overloads and template flags add to a call. A call heeds those that its C++ form has.
type Params struct {
	Tmp           frame.Tmp
	IsReuseSource bool
	IsBasicBlock  bool
}

// A matrix is the shape of a call: rows of length elements, which are stored as pitch.
type matrix struct {
	rows, pitch, length int
	rowsAtOnce          int
}

// A call is one use of a normalisation.
type call struct {
	*frame.Call
	Params
	matrix
	scratch frame.Scratch
	isHalf  bool
}

func begin(name string, dst, src devkit.View, m matrix, p Params) *call {
	c := &call{Call: frame.Begin(name, dst, src.DType()), Params: p, matrix: m, isHalf: src.DType() == tensor.Float16}
	if m.rowsAtOnce < 1 {
		c.Refuse("make the tiling for this shape, and for at least the host's least scratch", "the tiling has no row in a pass")
	}
	c.Elements(m.rows, m.pitch)
	c.NeedsWholeBlocks("the stored length of a row", src, m.pitch)
	switch {
	case m.length < 1 || m.length > m.pitch:
		c.Refuse("", "a row has %d elements, and is stored as %d", m.length, m.pitch)
	case p.IsBasicBlock && (m.rows%floatsPerBlock != 0 || m.length%floatsPerRepeat != 0 || m.length != m.pitch):
		c.Refuse("leave isBasicBlock off", "%d x %d is no basic block, which is a multiple of 8 rows of a multiple of 64", m.rows, m.length)
	}
	c.rowsAtOnce = min(m.rowsAtOnce, m.rows)
	c.IsReuseSource = p.IsReuseSource && !c.isHalf
	c.scratch = c.Scratch(p.Tmp)
	return c
}

func (c *call) elements() int { return c.rows * c.pitch }

// floats takes that many from the scratch.
func (c *call) floats(n int) devkit.View { return c.scratch.Take(tensor.Float32, n) }

// temp takes room for the rows of a pass.
func (c *call) temp() frame.Rows {
	return frame.Rows{View: c.floats(c.rowsAtOnce * c.pitch), Pitch: c.pitch}
}

// A pass is some of a call's rows.
type pass struct {
	*call
	first, rows int
	// all is the steps over the pass's elements, and each over a value for each of its rows.
	all, each frame.Vector
}

func (c *call) passes() iter.Seq[pass] {
	return func(yield func(pass) bool) {
		for first, rows := range frame.Pieces(c.rows, c.rowsAtOnce) {
			if !yield(pass{call: c, first: first, rows: rows, all: c.Over(rows * c.pitch), each: c.Over(rows)}) {
				return
			}
		}
	}
}

// of is the pass's part of an operand.
func (p pass) of(v devkit.View) frame.Rows {
	return frame.Rows{View: v.At(p.first * p.pitch), Pitch: p.pitch}
}

// widened is the pass's part of an operand as float32. If that takes a cast, it is in spare.
func (p pass) widened(v devkit.View, spare frame.Rows) frame.Rows {
	if !p.isHalf {
		return p.of(v)
	}
	p.all.Convert(spare.View, p.of(v).View)
	return spare
}

// weights is gamma or beta as float32, as a matrix whose rows are all the same. If that takes a cast, it is in spare.
func (c *call) weights(v, spare devkit.View, n int) frame.Rows {
	if v.DType() == tensor.Float16 {
		c.Over(n).Convert(spare, v)
		v = spare
	}
	return frame.Rows{View: v}
}

// byColumn combines each row with the weights.
func (p pass) byColumn(op isa.Op, dst, src, weights frame.Rows, columns int) {
	if p.IsBasicBlock {
		frame.Pairwise(op, dst, src, weights, p.rows, columns)
	} else {
		frame.RowByRow(op, dst, src, weights, p.rows, columns)
	}
	p.Barrier()
}

// scaleAndShift ends a pass: dst = x * gamma + beta. It overwrites x and spare.
func (p pass) scaleAndShift(dst, gamma, beta devkit.View, x, spare frame.Rows, columns int) {
	p.byColumn(isa.Mul, x, x, p.weights(gamma, spare.View, columns), columns)
	if !p.isHalf {
		p.byColumn(isa.Add, p.of(dst), x, frame.Rows{View: beta}, columns)
		return
	}
	p.byColumn(isa.Add, x, x, p.weights(beta, spare.View, columns), columns)
	p.all.Convert(p.of(dst).View, x.View)
}

// byRow subtracts from each row its value, or multiplies it by that. dst is not src.
func (p pass) byRow(op isa.Op, dst, src frame.Rows, values devkit.View) {
	inEights := p.rows%floatsPerBlock == 0 && values.Addr()%isa.BlockBytes == 0 && p.hasBrcb()
	if p.IsBasicBlock && inEights && p.rows > p.pitch/floatsPerRepeat && p.rows <= isa.MaxRepeat {
		p.byRowInStrips(op, dst, src, values)
		return
	}
	p.Handshake(isa.V, isa.S, p.Name)
	for row := range p.rows {
		with, value := isa.Muls, values.At(row).GetValue()
		if op == isa.Sub {
			with, value = isa.Adds, value.Mul(devkit.Int(-1))
		}
		p.Over(p.pitch).NoBarrier().WithScalar(with, dst.Element(row, 0), src.Element(row, 0), value)
	}
	p.Barrier()
}

// fillFirstStrip fills the first 64 columns of each row with its value. The rows come in eights.
func (p pass) fillFirstStrip(dst frame.Rows, values devkit.View) {
	rowBlocks := dst.RowBlocks()
	devkit.Brcb(dst.View, values, p.rows/floatsPerBlock, devkit.Stride(rowBlocks, floatsPerBlock*rowBlocks))
	p.Barrier()
	widen := devkit.Repeat{Mask: floatsPerRepeat - floatsPerBlock, Times: p.rows,
		Dst: devkit.Stride(1, rowBlocks), Src0: devkit.Stride(0, rowBlocks)}
	devkit.WithScalar(isa.Adds, dst.AtBlock(1), dst.View, devkit.Int(0), devkit.Repeats(&widen))
	p.Barrier()
}

// byRowInStrips keeps the values in the first strip of dst, which is therefore computed last.
func (p pass) byRowInStrips(op isa.Op, dst, src frame.Rows, values devkit.View) {
	p.fillFirstStrip(dst, values)
	for column := floatsPerRepeat; column < p.pitch; column += floatsPerRepeat {
		frame.DownRows(op, dst.From(0, column), src.From(0, column), dst, p.rows, floatsPerRepeat)
	}
	p.Barrier()
	frame.DownRows(op, dst, src, dst, p.rows, floatsPerRepeat)
	p.Barrier()
}

func (c *call) hasBrcb() bool { return !isa.Has(c.Chip(), isa.SoftwareBrcb) }

// fillRows fills the first columns of the rows from one on, each with its value, by way of the scalar unit.
func (p pass) fillRows(dst frame.Rows, values devkit.View, from, columns int) {
	p.Handshake(isa.V, isa.S, p.Name)
	for row := from; row < p.rows; row++ {
		p.Over(columns).NoBarrier().Duplicate(dst.Element(row, 0), values.At(row).GetValue())
	}
	p.Barrier()
}

// needsTerms refuses rows of one element, for which the vendor's [pass.sumAsTrees] writes no sum.
func (c *call) needsTerms() {
	if c.length == 1 {
		c.Refuse("", "a row has 1 element, which a chip does not sum; it must have 2 or more")
	}
}

// source is an operand that the call reads, and with IsReuseSource overwrites.
func (c *call) source(role string, v devkit.View) frame.Operand {
	if c.IsReuseSource {
		return frame.Out(role+", which it may overwrite,", v, c.elements())
	}
	return frame.In(role, v, c.elements())
}

// sumAsTrees writes to each of sums the sum of the first columns of each row, which it overwrites.
func (p pass) sumAsTrees(x frame.Rows, columns int, sums ...devkit.View) {
	if !p.IsBasicBlock {
		for row := range p.rows {
			terms, n := reduce.ToOneRepeat(p.Call, x.Element(row, 0), x.Element(row, 0), columns)
			for _, sum := range sums {
				p.Over(n).Unary(isa.WholeReduceSum, sum.At(row), terms)
			}
		}
		return
	}
	for column := floatsPerRepeat; column < columns; column += floatsPerRepeat {
		frame.DownRows(isa.Add, x, x, x.From(0, column), p.rows, floatsPerRepeat)
		p.Barrier()
	}
	for _, sum := range sums {
		frame.ReduceRows(isa.WholeReduceSum, sum, x, p.rows, floatsPerRepeat)
		p.Barrier()
	}
}

// sumByFolding gives the sum of each row, whose later repeats it adds to the first.
func sumByFolding(c *frame.Call, sums devkit.View, x frame.Rows, rows int) {
	inPlace, whole := devkit.Stride(1, 0), x.Pitch/floatsPerRepeat
	for row := range rows {
		head := x.Element(row, 0)
		for done, times := range frame.Pieces(whole-1, isa.MaxRepeat) {
			r := devkit.Repeat{Mask: floatsPerRepeat, Times: times, Dst: inPlace, Src1: inPlace}
			devkit.Binary(isa.Add, head, head.At((done+1)*floatsPerRepeat), head, devkit.Repeats(&r))
			c.Barrier()
		}
		if tail := x.Pitch % floatsPerRepeat; whole > 0 && tail > 0 {
			c.Over(tail).Add(head, head.At(whole*floatsPerRepeat), head)
		}
	}
	frame.ReduceRows(isa.WholeReduceSum, sums, x, rows, min(x.Pitch, floatsPerRepeat))
	c.Barrier()
}

// invertRoot sets dst to 1 / sqrt(dst), with a Div, since Rsqrt is only an estimate. It overwrites a block of spare.
func invertRoot(v frame.Vector, dst, spare devkit.View) {
	v.Sqrt(dst, dst)
	v.Over(floatsPerBlock).Fill(spare, 1)
	ones := devkit.Repeat{Mask: v.Count(), Src0: devkit.Stride(0, 0)}
	v.Call().Counted(ones, func(e devkit.Extent) { devkit.Binary(isa.Div, dst, spare, dst, e) })
	v.Call().Barrier()
}

// invertRootByLn sets dst to exp(-ln(dst) / 2).
func invertRootByLn(v frame.Vector, dst devkit.View) {
	v.Ln(dst, dst)
	v.Muls(dst, dst, -0.5)
	v.Exp(dst, dst)
}

// leading returns a shape's first sizes, or nil if a scratch-size or tiling call cannot work with those.
func leading(shape tensor.Shape, dims, elementBytes int) tensor.Shape {
	if len(shape) < dims || elementBytes == 1 || !frame.IsShape(shape[:dims], dims, elementBytes) {
		return nil
	}
	return shape[:dims]
}

func inBlocks(floats int) int { return devkit.AlignUp(floats, floatsPerBlock) }

func sizesInFloats(most, least int) frame.Sizes {
	return frame.Sizes{MaxBytes: floatBytes * most, MinBytes: floatBytes * least}
}
