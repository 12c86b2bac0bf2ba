// Package softmax is the SoftMax library call, its relatives, and their tilings.
//
// A call goes through the rows in passes of as many as its scratch holds. SoftMax's pass finds each row's maximum,
// subtracts it, takes Exp, finds the sum and divides, all in float32 and with the instructions that the chip's own
// library uses. Each relative is another formula over the same steps.
package softmax

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Run is SoftMax. sum and max get one block for each row, filled with its value.
func Run(dst, sum, max, src devkit.View, tiling Tiling, p Params) {
	s := begin("SoftMax", dst, src, tiling, p)
	s.withDst()
	s.IsReuseSource = false
	s.withStats(frame.Out, "sum", sum)
	s.withStats(frame.Out, "max", max)
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		p.finish(p.softMax(sum, max))
	}
}

// RunDstOnly is the overload without sum and max.
func RunDstOnly(dst, src devkit.View, tiling Tiling, p Params) {
	if p.IsDataFormatNZ {
		dst.Core().Fail(diag.Parameter, "call SoftMax, with sum and max", "SoftMaxDstOnly has no NZ form")
	}
	s := begin("SoftMax", dst, src, tiling, p)
	s.withDst()
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		p.finish(p.softMax(devkit.View{}, devkit.View{}))
	}
}

// softMax returns where the float32 quotients are.
func (p *pass) softMax(sum, max devkit.View) slabs {
	x, exps, quotient := p.start()
	p.spread(p.reduce(rowMax, x))
	p.store(max, p.lanes)
	p.exponentials(exps, exps, x, p.lanes)
	p.spread(p.reduce(rowSum, exps))
	p.store(sum, p.lanes)
	p.divide(quotient, exps, p.lanes)
	return quotient
}

// Log is LogSoftMax, whose logarithm is to the base 10. It always tiles on the core: the tiling only gives the shape.
func Log(dst, sum, max, src devkit.View, tiling Tiling, p Params) {
	p.IsReuseSource, p.IsBasicBlock = false, false
	s := begin("LogSoftMax", dst, src, tiling, p)
	if s.IsDataFormatNZ && src.DType() == tensor.Float32 {
		s.core.Refuse("call SoftMax, and then Log10", "for float32 in NZ, a chip only takes the logarithm of what dst holds")
	}
	s.withDst()
	s.withStats(frame.Out, "sum", sum)
	s.withStats(frame.Out, "max", max)
	pass := s.passes(Tiling{})
	for p := &pass; p.next(); {
		quotient := p.softMax(sum, max)
		p.barrier()
		p.everyPiece(quotient, func(row, column int, r devkit.Repeat) {
			piece := quotient.element(row, column)
			devkit.Unary(isa.Ln, piece, piece, devkit.Repeats(&r))
			p.barrier()
			devkit.WithScalar(isa.Muls, piece, piece, devkit.Float(math.Log10E), devkit.Repeats(&r))
			p.barrier()
		})
		p.finish(quotient)
	}
}

// Simple is SimpleSoftMax, which is given each row's sum and maximum.
func Simple(dst, sum, max, src devkit.View, tiling Tiling, p Params) {
	s := begin("SimpleSoftMax", dst, src, tiling, p)
	s.withDst()
	s.IsReuseSource, s.readsStats = false, true
	s.withStats(frame.In, "sum", sum)
	s.withStats(frame.In, "max", max)
	s.needsNoScratch = src.DType() == tensor.Float32 && !s.IsDataFormatNZ && !s.inverts
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		x, exps, quotient := p.start()
		p.exponentials(exps, exps, x, p.load(max, p.lanes))
		p.divide(quotient, exps, p.load(sum, p.lanes))
		p.finish(quotient)
	}
}

// Grad is SoftmaxGrad: dst = (grad - the row's sum of grad * src) * src.
func Grad(dst, grad, src devkit.View, tiling Tiling, p Params) {
	p.IsBasicBlock = false
	s := beginGrad("SoftmaxGrad", dst, grad, src, tiling, p)
	s.withDst()
	s.sizing.Call = OfGrad
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		g, x, product := p.sumProducts(grad)
		p.withRowValue(isa.Sub, product, g, p.lanes)
		p.barrier()
		result := p.rowsOf(dst)
		if dst.DType() == tensor.Float16 {
			result = product
		}
		p.everyPair(isa.Mul, result, product, x)
		p.finish(result)
	}
}

// GradFront is SoftmaxGradFront: dst gets one block for each row, filled with its sum of grad * src.
func GradFront(dst, grad, src devkit.View, tiling Tiling, p Params) {
	s := beginGrad("SoftmaxGradFront", dst, grad, src, tiling, p)
	s.sizing.Call = OfGradFront
	if dst.Addr() == src.Addr() {
		s.withDst()
		s.hasStats = true
	} else {
		s.withStats(frame.Out, "dst", dst)
	}
	pass := s.passes(tiling)
	for p := &pass; p.next(); {
		p.sumProducts(grad)
		p.store(dst, p.lanes)
	}
}

func beginGrad(name string, dst, grad, src devkit.View, tiling Tiling, p Params) call {
	s := begin(name, dst, src, tiling, p)
	s.core.Operands(frame.In("grad", grad, s.elements()))
	return s
}

// sumProducts spreads each row's sum of grad * src. It returns where the two are as float32, and their products.
func (p *pass) sumProducts(grad devkit.View) (g, x, product slabs) {
	g, x, product = p.rowsOf(grad), p.rowsOf(p.src), p.matrix(0)
	p.barrier()
	if grad.DType() == tensor.Float16 {
		p.everyElement(isa.Cast, p.matrix(1), g, isa.CastNone)
		p.everyElement(isa.Cast, p.matrix(2), x, isa.CastNone)
		p.barrier()
		g, x = p.matrix(1), p.matrix(2)
	}
	p.everyPair(isa.Mul, product, x, g)
	p.barrier()
	summed := *p
	if p.sumsPadding() {
		summed.ShapeInfo.OriSrcK = p.ShapeInfo.SrcK
	}
	p.spread(summed.reduce(rowSum, product))
	return g, x, product
}

// sumsPadding is true in NZ, as in the vendor's. Its SoftmaxGrad masks only a single slab, or rows short of a repeat.
func (p *pass) sumsPadding() bool {
	return p.IsDataFormatNZ &&
		(p.sizing.Call == OfGradFront || p.ShapeInfo.SrcK > slabColumns && p.rows*slabColumns >= floatsPerRepeat)
}

// Adjust is AdjustSoftMaxRes. It fills each row of result whose maximum has the bits from, and reports whether there
// was one. The maxima are a block apart or, with isPacked, adjacent.
func Adjust(result, max devkit.View, from uint32, to devkit.Scalar, isPacked bool, p Params) (found bool) {
	s := begin("AdjustSoftMaxRes", result, result, Tiling{}, p)
	s.withoutBrc = isPacked && !p.IsDataFormatNZ
	s.withStats(frame.In, "max", max)
	bits := max.As(tensor.Uint32)
	if max.DType() == tensor.Float16 {
		bits, from = max.As(tensor.Uint16), from&math.MaxUint16
	}
	rows := (&pass{call: s}).rowsOf(result)
	s.core.Handshake(isa.V, isa.S, s.core.Name)
	for row := range s.ShapeInfo.SrcM {
		if uint32(bits.At(row*s.perRow(max)).GetValue().Int()) != from {
			continue
		}
		found = true
		for column := 0; column < s.ShapeInfo.SrcK; column += rows.width {
			devkit.Duplicate(rows.element(row, column), to, devkit.Count(rows.width))
		}
	}
	return found
}
