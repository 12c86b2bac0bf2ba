package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/norm"
)

// The normalisations. Package norm describes each.

func (*Block) RmsNorm(dst, src, gamma devkit.View, epsilon devkit.Scalar, tiling norm.RmsNormTiling, p norm.Params) {
	norm.RmsNorm(dst, src, gamma, epsilon, tiling, p)
}

func (*Block) LayerNorm(layer norm.Layer, epsilon devkit.Scalar, tiling norm.LayerNormTiling, p norm.Params) {
	norm.LayerNorm(layer, epsilon, tiling, p)
}

func (*Block) DeepNorm(layer norm.Layer, gx devkit.View, alpha, epsilon devkit.Scalar, tiling norm.LayerNormTiling, p norm.Params) {
	norm.DeepNorm(layer, gx, alpha, epsilon, tiling, p)
}

func (*Block) LayerNormRstd(layer norm.Layer, rstd devkit.View, epsilon devkit.Scalar, para norm.Para,
	tiling norm.LayerNormSeparateTiling, tmp frame.Tmp) {
	norm.LayerNormRstd(layer, rstd, epsilon, para, tiling, tmp)
}

func (*Block) Normalize(layer norm.Layer, rstd devkit.View, epsilon devkit.Scalar, para norm.Para, tmp frame.Tmp) {
	norm.Normalize(layer, rstd, epsilon, para, tmp)
}

func (*Block) WelfordUpdate(out, in norm.Moments, x devkit.View, para norm.WelfordUpdateParam, copiesRest bool, p norm.Params) {
	norm.WelfordUpdate(out, in, x, para, copiesRest, p)
}

func (*Block) WelfordFinalize(out, in norm.Moments, counts devkit.View, para norm.WelfordFinalizePara, tmp frame.Tmp) {
	norm.WelfordFinalize(out, in, counts, para, tmp)
}

func (*Block) LayerNormGrad(gradient norm.Gradient, epsilon devkit.Scalar, tiling norm.LayerNormGradTiling, p norm.Params) {
	norm.LayerNormGrad(gradient, epsilon, tiling, p)
}

func (*Block) LayerNormGradBeta(pdGamma, pdBeta, resForGamma, dy devkit.View, tiling norm.LayerNormGradBetaTiling, p norm.Params) {
	norm.LayerNormGradBeta(pdGamma, pdBeta, resForGamma, dy, tiling, p)
}

func (*Block) BatchNorm(layer norm.Layer, epsilon devkit.Scalar, tiling norm.BatchNormTiling, p norm.Params) {
	norm.BatchNorm(layer, epsilon, tiling, p)
}

func (*Block) GroupNorm(layer norm.Layer, epsilon devkit.Scalar, tiling norm.GroupNormTiling, p norm.Params) {
	norm.GroupNorm(layer, epsilon, tiling, p)
}
