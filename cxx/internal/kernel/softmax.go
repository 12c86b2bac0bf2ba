package kernel

import (
	"cmp"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
)

// A SoftMaxCall is all of a call but its tensors.
type SoftMaxCall struct {
	Tiling softmax.Tiling
	Params softmax.Params
	// The rest is the SoftmaxConfig. A shape that is constant is the one without padding.
	TrustsTiling         bool
	ConstantM, ConstantK int
}

// SoftMax also gives each row's sum and maximum.
func (b *Block) SoftMax(dst, sum, rowMax, src devkit.View, call SoftMaxCall) {
	softmax.Run(dst, sum, rowMax, src, call.Tiling, b.configured(call, src))
}

// SoftMaxDstOnly does not.
func (b *Block) SoftMaxDstOnly(dst, src devkit.View, call SoftMaxCall) {
	softmax.RunDstOnly(dst, src, call.Tiling, b.configured(call, src))
}

// SoftMax's relatives. Package softmax describes each.

func (b *Block) SimpleSoftMax(dst, sum, rowMax, src devkit.View, call SoftMaxCall) {
	softmax.Simple(dst, sum, rowMax, src, call.Tiling, b.configured(call, src))
}

func (b *Block) LogSoftMax(dst, sum, rowMax, src devkit.View, call SoftMaxCall) {
	softmax.Log(dst, sum, rowMax, src, call.Tiling, b.configured(call, src))
}

func (b *Block) SoftmaxGrad(dst, grad, src devkit.View, isFront bool, call SoftMaxCall) {
	if isFront {
		softmax.GradFront(dst, grad, src, call.Tiling, b.configured(call, src))
	} else {
		softmax.Grad(dst, grad, src, call.Tiling, b.configured(call, src))
	}
}

func (*Block) AdjustSoftMaxRes(rows, rowMax devkit.View, from uint32, to devkit.Scalar, isPacked bool, p softmax.Params) bool {
	return softmax.Adjust(rows, rowMax, from, to, isPacked, p)
}

func (b *Block) SoftmaxFlashV2(dst, src devkit.View, flash softmax.Flash, withoutBrc bool, reduceMax devkit.View, call SoftMaxCall) {
	softmax.FlashV2(dst, src, flash, withoutBrc, reduceMax, call.Tiling, b.configured(call, src))
}

func (b *Block) SoftmaxFlashV3(dst, src devkit.View, flash softmax.Flash, shift softmax.Shift, call SoftMaxCall) {
	softmax.FlashV3(dst, src, flash, shift, call.Tiling, b.configured(call, src))
}

func (b *Block) configured(call SoftMaxCall, src devkit.View) softmax.Params {
	p, t := call.Params, call.Tiling
	shape := &p.ShapeInfo
	matches := shape.SrcM == 0 || shape.SrcM == t.SrcM && shape.SrcK == t.SrcK
	if call.TrustsTiling && !matches {
		b.core.Fail(diag.Parameter, "tile for this shape, or leave isCheckTiling on",
			"SoftMax of %d x %d is told not to check its tiling, which is for %d x %d", shape.SrcM, shape.SrcK, t.SrcM, t.SrcK)
	}
	if call.ConstantM != 0 && call.ConstantK != 0 {
		shape.OriSrcM, shape.OriSrcK = call.ConstantM, call.ConstantK
		p.IsBasicBlock = call.ConstantK == cmp.Or(shape.SrcK, t.SrcK) && softmax.IsBasicShape(call.ConstantM, call.ConstantK, src.DType())
	}
	return p
}

// TileSoftMax is SoftMaxTilingFunc or SoftMaxFlashV2TilingFunc on a core.
func (b *Block) TileSoftMax(shape softmax.ShapeInfo, sizing softmax.Sizing, isNZ bool, scratchBytes int) softmax.Tiling {
	return softmax.TileOnCore(b.core, shape, sizing, isNZ, scratchBytes)
}
