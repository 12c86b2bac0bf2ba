package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/norm"
	"github.com/aicoresim/aicoresim/tensor"
)

// The tilings of the normalisations, and Welford's parameters, have Ascend C's fields.
type (
	RmsNormTiling           = norm.RmsNormTiling
	LayerNormTiling         = norm.LayerNormTiling
	DeepNormTiling          = norm.LayerNormTiling
	LayerNormSeparateTiling = norm.LayerNormSeparateTiling
	LayerNormGradTiling     = norm.LayerNormGradTiling
	LayerNormGradBetaTiling = norm.LayerNormGradBetaTiling
	BatchNormTiling         = norm.BatchNormTiling
	GroupNormTiling         = norm.GroupNormTiling
	WelfordUpdateParam      = norm.WelfordUpdateParam
	WelfordFinalizePara     = norm.WelfordFinalizePara
)

// NormParams are [LibraryParams] for the normalisations.
type NormParams struct {
	SharedTmpBuffer LocalTensor[uint8]
	// IsReuseSource lets a call overwrite a float32 source, which saves scratch.
	IsReuseSource bool
	// IsBasicBlock takes the faster path of [RmsNorm], [DeepNorm] and [BatchNorm], for a multiple of 8 rows of a multiple of 64.
	IsBasicBlock bool
}

func normParams(dst devkit.View, params []NormParams) norm.Params {
	p := optional(dst, params)
	return norm.Params{Tmp: tmpOf(p.SharedTmpBuffer), IsReuseSource: p.IsReuseSource, IsBasicBlock: p.IsBasicBlock}
}

// RmsNorm sets each row of dst to src / sqrt(mean(src^2) + epsilon) * gamma. dst may be src.
func RmsNorm[T Element, S ScalarArg](dst, src, gamma LocalTensor[T], epsilon S, tiling RmsNormTiling, p ...NormParams) {
	norm.RmsNorm(dst.view, src.view, gamma.view, scalarOf(epsilon), tiling, normParams(dst.view, p))
}

// GetRmsNormMaxMinTmpSize gives the scratch of [RmsNorm], for [B, S, H].
func GetRmsNormMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isBasicBlock bool) (maxValue, minValue int) {
	return norm.RmsNormSizes(srcShape, typeSize, isBasicBlock).MaxMin()
}

// GetRmsNormTilingInfo tiles [RmsNorm]. The tiling is zero if there is none.
func GetRmsNormTilingInfo(srcShape, originSrcShape tensor.Shape, stackBufferSize, typeSize int, isBasicBlock bool) RmsNormTiling {
	return norm.TileRmsNorm(srcShape, originSrcShape, stackBufferSize, typeSize, isBasicBlock)
}

// LayerNorm sets each row of dst to (src - mean) / sqrt(variance + epsilon) * gamma + beta, and gives each row's mean and
// variance. dst may be src. As on a chip, a row's padding counts in both sums, so even zeros there raise the variance.
func LayerNorm[T Element, S ScalarArg](dst, mean, variance, src, gamma, beta LocalTensor[T], epsilon S, tiling LayerNormTiling, p ...NormParams) {
	norm.LayerNorm(layerOf(dst, mean, variance, src, gamma, beta), scalarOf(epsilon), tiling, normParams(dst.view, p))
}

func layerOf[T, Stat, U Element](dst LocalTensor[T], mean, variance LocalTensor[Stat], src LocalTensor[T], gamma, beta LocalTensor[U]) norm.Layer {
	return norm.Layer{Dst: dst.view, Mean: mean.view, Variance: variance.view, Src: src.view, Gamma: gamma.view, Beta: beta.view}
}

// GetLayerNormMaxMinTmpSize gives the scratch of [LayerNorm], for [B, S, H, the original H].
func GetLayerNormMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool) (maxValue, minValue int) {
	return norm.LayerNormSizes(srcShape, typeSize, isReuseSource).MaxMin()
}

// GetLayerNormNDTilingInfo tiles [LayerNorm]. The tiling is zero if there is none.
func GetLayerNormNDTilingInfo(srcShape tensor.Shape, stackBufferSize, typeSize int, isReuseSource bool) LayerNormTiling {
	return norm.TileLayerNorm(srcShape, stackBufferSize, typeSize, isReuseSource)
}

// DeepNorm is [LayerNorm] of alpha * src + gx, in which padding counts in no sum. beta comes before gamma, as in Ascend C.
func DeepNorm[T Element, S ScalarArg](dst, mean, variance, src, gx, beta, gamma LocalTensor[T], alpha, epsilon S, tiling DeepNormTiling, p ...NormParams) {
	norm.DeepNorm(layerOf(dst, mean, variance, src, gamma, beta), gx.view, scalarOf(alpha), scalarOf(epsilon), tiling, normParams(dst.view, p))
}

// GetDeepNormMaxMinTmpSize gives the scratch of [DeepNorm], for [B, S, H].
func GetDeepNormMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource, isBasicBlock bool) (maxValue, minValue int) {
	return norm.DeepNormSizes(srcShape, typeSize, isReuseSource, isBasicBlock).MaxMin()
}

// GetDeepNormTilingInfo tiles [DeepNorm]. The tiling is zero if there is none.
func GetDeepNormTilingInfo(srcShape, originSrcShape tensor.Shape, stackBufferSize, typeSize int, isReuseSource, isBasicBlock bool) DeepNormTiling {
	return norm.TileDeepNorm(srcShape, originSrcShape, stackBufferSize, typeSize, isReuseSource, isBasicBlock)
}

// BatchNorm normalises each of the S x H columns of [B, S, H], and gives its mean and variance. As in Ascend C, gamma and
// beta have a value for each of the B rows. dst may be src.
func BatchNorm[T Element, S ScalarArg](dst, mean, variance, src, gamma, beta LocalTensor[T], epsilon S, tiling BatchNormTiling, p ...NormParams) {
	norm.BatchNorm(layerOf(dst, mean, variance, src, gamma, beta), scalarOf(epsilon), tiling, normParams(dst.view, p))
}

// GetBatchNormMaxMinTmpSize gives the scratch of [BatchNorm]. Only the rows of originSrcShape count.
func GetBatchNormMaxMinTmpSize(srcShape, originSrcShape tensor.Shape, typeSize int, isBasicBlock bool) (maxValue, minValue int) {
	return norm.BatchNormSizes(srcShape, originSrcShape, typeSize, isBasicBlock).MaxMin()
}

// GetBatchNormNDTilingInfo tiles [BatchNorm]. The tiling is zero if there is none.
func GetBatchNormNDTilingInfo(srcShape, originSrcShape tensor.Shape, stackBufferSize, typeSize int, isBasicBlock bool) BatchNormTiling {
	return norm.TileBatchNorm(srcShape, originSrcShape, stackBufferSize, typeSize, isBasicBlock)
}

// GroupNorm normalises each group of channels of [N, C, H, W], and gives its mean and variance. gamma and beta have a
// value for each channel. Each H x W is padded with zeros to whole blocks.
func GroupNorm[T Element, S ScalarArg](dst, mean, variance, src, gamma, beta LocalTensor[T], epsilon S, tiling GroupNormTiling, p ...NormParams) {
	norm.GroupNorm(layerOf(dst, mean, variance, src, gamma, beta), scalarOf(epsilon), tiling, normParams(dst.view, p))
}

// GetGroupNormMaxMinTmpSize gives the scratch of [GroupNorm].
func GetGroupNormMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool, groupNum int) (maxValue, minValue int) {
	return norm.GroupNormSizes(srcShape, typeSize, isReuseSource, groupNum).MaxMin()
}

// GetGroupNormNDTilingInfo tiles [GroupNorm]. The tiling is zero if there is none.
func GetGroupNormNDTilingInfo(srcShape tensor.Shape, stackBufferSize, typeSize int, isReuseSource bool, groupNum int) GroupNormTiling {
	return norm.TileGroupNorm(srcShape, stackBufferSize, typeSize, isReuseSource, groupNum)
}

// A LayerNormPara is ALength rows of RLength elements, which are stored as RLengthWithPadding.
type LayerNormPara struct{ ALength, RLength, RLengthWithPadding int }

// LayerNormRstd is the overload of [LayerNorm] that gives 1 / sqrt(variance + epsilon). U is T or float32, and gamma or
// beta may be the zero tensor. The padding of src is multiplied by 0, so it must be finite.
func LayerNormRstd[T, U Element, S ScalarArg](dst LocalTensor[T], mean, rstd LocalTensor[float32], src LocalTensor[T], gamma, beta LocalTensor[U],
	epsilon S, para LayerNormPara, tiling LayerNormSeparateTiling, p ...LibraryParams) {
	layer := layerOf(dst, mean, LocalTensor[float32]{}, src, gamma, beta)
	norm.LayerNormRstd(layer, rstd.view, scalarOf(epsilon), norm.Para(para), tiling, scratchOf(dst, p))
}

// GetLayerNormRstdMaxMinTmpSize gives the scratch of [LayerNormRstd], for [A, R].
func GetLayerNormRstdMaxMinTmpSize(srcShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return norm.LayerNormRstdSizes(srcShape, typeSize).MaxMin()
}

// GetLayerNormRstdTilingInfo tiles [LayerNormRstd]. The tiling is zero if there is none.
func GetLayerNormRstdTilingInfo(srcShape tensor.Shape, stackBufferSize, typeSize int) LayerNormSeparateTiling {
	return norm.TileLayerNormRstd(srcShape, stackBufferSize, typeSize)
}

// Normalize is [LayerNormRstd] with each row's mean and variance given.
func Normalize[T, U Element, S ScalarArg](dst LocalTensor[T], rstd, mean, variance LocalTensor[float32], src LocalTensor[T], gamma, beta LocalTensor[U],
	epsilon S, para LayerNormPara, p ...LibraryParams) {
	norm.Normalize(layerOf(dst, mean, variance, src, gamma, beta), rstd.view, scalarOf(epsilon), norm.Para(para), scratchOf(dst, p))
}

// GetNormalizeMaxMinTmpSize gives the scratch of [Normalize], for [A, R].
func GetNormalizeMaxMinTmpSize(srcShape tensor.Shape, typeSizeU, typeSizeT int) (maxValue, minValue int) {
	return norm.NormalizeSizes(srcShape, typeSizeU, typeSizeT).MaxMin()
}

// WelfordUpdate adds a sample to each of para.AbComputeLength lanes. A variance is the sum of the squared distances from
// the mean, not yet divided, and para.NRec is 1 over the number of this sample. With isInplace, the outputs also get
// the inputs' other lanes, up to para.AbLength.
func WelfordUpdate[T Element](outMean, outVariance, inMean, inVariance LocalTensor[float32], x LocalTensor[T], para WelfordUpdateParam, isInplace bool, p ...NormParams) {
	norm.WelfordUpdate(momentsOf(outMean, outVariance), momentsOf(inMean, inVariance), x.view, para, isInplace, normParams(x.view, p))
}

func momentsOf(mean, variance LocalTensor[float32]) norm.Moments {
	return norm.Moments{Mean: mean.view, Variance: variance.view}
}

// GetWelfordUpdateMaxMinTmpSize gives the scratch of [WelfordUpdate], for [1, AbLength].
func GetWelfordUpdateMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool) (maxValue, minValue int) {
	return norm.WelfordUpdateSizes(srcShape, typeSize, isReuseSource).MaxMin()
}

// WelfordFinalize joins the lanes of [WelfordUpdate] into one mean and one variance, each at the start of a block of
// zeros. counts has each lane's number of samples; if it is the zero tensor, para gives those.
func WelfordFinalize(outMean, outVariance, inMean, inVariance LocalTensor[float32], counts LocalTensor[int32], para WelfordFinalizePara, p ...LibraryParams) {
	norm.WelfordFinalize(momentsOf(outMean, outVariance), momentsOf(inMean, inVariance), counts.view, para, scratchOf(outMean, p))
}

// GetWelfordFinalizeMaxMinTmpSize gives the scratch of [WelfordFinalize], for [AbLength].
func GetWelfordFinalizeMaxMinTmpSize(srcShape tensor.Shape) (maxValue, minValue int) {
	return norm.WelfordFinalizeSizes(srcShape).MaxMin()
}

// LayerNormGrad gives the gradient of [LayerNorm] by x, and in resForGamma the normalised x.
func LayerNormGrad[T Element, S ScalarArg](pdX, resForGamma, dy, x, variance, mean, gamma LocalTensor[T], epsilon S, tiling LayerNormGradTiling, p ...NormParams) {
	g := norm.Gradient{PdX: pdX.view, ResForGamma: resForGamma.view, Dy: dy.view, X: x.view, Variance: variance.view, Mean: mean.view, Gamma: gamma.view}
	norm.LayerNormGrad(g, scalarOf(epsilon), tiling, normParams(pdX.view, p))
}

// GetLayerNormGradMaxMinTmpSize gives the scratch of [LayerNormGrad], for [B, S, H, the original H].
// These are the vendor's figures, which can be too little: see docs/libraries.md.
func GetLayerNormGradMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool) (maxValue, minValue int) {
	return norm.LayerNormGradSizes(srcShape, typeSize, isReuseSource).MaxMin()
}

// GetLayerNormGradNDTilingInfo tiles [LayerNormGrad]. The tiling is zero if there is none.
func GetLayerNormGradNDTilingInfo(srcShape tensor.Shape, stackBufferSize, typeSize int, isReuseSource bool) LayerNormGradTiling {
	return norm.TileLayerNormGrad(srcShape, stackBufferSize, typeSize, isReuseSource)
}

// LayerNormGradBeta gives the gradients by gamma and beta: the sums of dy * resForGamma and of dy, down the columns.
func LayerNormGradBeta[T Element](pdGamma, pdBeta, resForGamma, dy LocalTensor[T], tiling LayerNormGradBetaTiling, p ...NormParams) {
	norm.LayerNormGradBeta(pdGamma.view, pdBeta.view, resForGamma.view, dy.view, tiling, normParams(dy.view, p))
}

// GetLayerNormGradBetaMaxMinTmpSize gives the scratch of [LayerNormGradBeta], for [B, S, H, the original H].
func GetLayerNormGradBetaMaxMinTmpSize(srcShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return norm.LayerNormGradBetaSizes(srcShape, typeSize).MaxMin()
}

// GetLayerNormGradBetaNDTilingInfo tiles [LayerNormGradBeta]. The tiling is zero if there is none.
func GetLayerNormGradBetaNDTilingInfo(srcShape tensor.Shape, stackBufferSize, typeSize int) LayerNormGradBetaTiling {
	return norm.TileLayerNormGradBeta(srcShape, stackBufferSize, typeSize)
}
