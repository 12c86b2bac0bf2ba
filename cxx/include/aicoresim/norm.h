// The normalisations, which internal/devkit/norm expands to instructions.
#pragma once

#include "aicoresim/layout.h"
#include "aicoresim/library.h"
#include "aicoresim/reduce_pattern.h"
#include "aicoresim/tilings_wire.h"

namespace AscendC {

struct LayerNormPara {
    uint32_t aLength = 0;
    uint32_t rLength = 0;
    uint32_t rLengthWithPadding = 0;
};

struct NormalizePara {
    uint32_t aLength = 0;
    uint32_t rLength = 0;
    uint32_t rLengthWithPadding = 0;
};

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};

constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
    return {.isNoBeta = isNoBeta, .isNoGamma = isNoGamma};
}

inline constexpr LayerNormConfig LNCFG_NORM;
inline constexpr NormalizeConfig NLCFG_NORM;
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct WelfordUpdateConfig {
    bool isInplace = false;
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

struct WelfordUpdateParam {
    uint32_t rnLength = 0;
    uint32_t abLength = 0;
    uint32_t abComputeLength = 0;
    float nRec = 0;
};

struct WelfordFinalizePara {
    uint32_t rnLength = 0;
    uint32_t abLength = 0;
    uint32_t headCount = 0;
    uint32_t headCountLength = 0;
    uint32_t tailCount = 0;
    uint32_t tailCountLength = 0;
    float abRec = 0;
    float rRec = 0;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const RmsNormTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::RmsNorm(dst.view, src.view, gamma.view, aicoresim::ScalarOf<T>(epsilon),
                              aicoresim::ToWire(tiling), {aicoresim::TmpOf(sharedTmpBuffer), false, isBasicBlock});
}
template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, T epsilon,
             const RmsNormTiling& tiling) {
    RmsNorm<T, isBasicBlock>(dst, src, gamma, aicoresim::NoScratch(), epsilon, tiling);
}

template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const LayerNormTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::LayerNorm({dst.view, mean.view, variance.view, src.view, gamma.view, beta.view},
                                aicoresim::ScalarOf<T>(epsilon), aicoresim::ToWire(tiling),
                                {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource});
}
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const LayerNormTiling& tiling) {
    LayerNorm<T, isReuseSource>(dst, mean, variance, src, gamma, beta, aicoresim::NoScratch(), epsilon, tiling);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const BatchNormTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::BatchNorm({dst.view, mean.view, variance.view, src.view, gamma.view, beta.view},
                                aicoresim::ScalarOf<T>(epsilon), aicoresim::ToWire(tiling),
                                {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource, isBasicBlock});
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const BatchNormTiling& tiling) {
    BatchNorm<T, isReuseSource, isBasicBlock>(dst, mean, variance, src, gamma, beta, aicoresim::NoScratch(), epsilon,
                                              tiling);
}

template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon, const GroupNormTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::GroupNorm({dst.view, mean.view, variance.view, src.view, gamma.view, beta.view},
                                aicoresim::ScalarOf<T>(epsilon), aicoresim::ToWire(tiling),
                                {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource});
}
template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, T epsilon,
               const GroupNormTiling& tiling) {
    GroupNorm<T, isReuseSource>(dst, mean, variance, src, gamma, beta, aicoresim::NoScratch(), epsilon, tiling);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& sharedTmpBuffer, T alpha, T epsilon,
              const DeepNormTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::DeepNorm({dst.view, mean.view, variance.view, src.view, gamma.view, beta.view}, gx.view,
                               aicoresim::ScalarOf<T>(alpha), aicoresim::ScalarOf<T>(epsilon),
                               aicoresim::ToWire(tiling),
                               {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource, isBasicBlock});
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, T alpha, T epsilon, const DeepNormTiling& tiling) {
    DeepNorm<T, isReuseSource, isBasicBlock>(dst, mean, variance, src, gx, beta, gamma, aicoresim::NoScratch(), alpha,
                                             epsilon, tiling);
}

template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const LayerNormPara& para,
               const LayerNormSeparateTiling& tiling) {
    static_assert(!config.isOnlyOutput && config.isOutputRstd, "on these chips LayerNorm gives the mean and rstd");
    aicoresim::UsesVector();
    const aicoresim::View scale = config.isNoGamma ? aicoresim::View{} : gamma.view;
    const aicoresim::View shift = config.isNoBeta ? aicoresim::View{} : beta.view;
    aicoresim::calls::LayerNormRstd({dst.view, mean.view, {}, src.view, scale, shift}, rstd.view,
                                    aicoresim::ScalarOf<float>(epsilon),
                                    {para.aLength, para.rLength, para.rLengthWithPadding}, aicoresim::ToWire(tiling),
                                    aicoresim::TmpOf(sharedTmpBuffer));
}
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {
    LayerNorm<U, T, isReuseSource, config>(dst, mean, rstd, src, gamma, beta, epsilon, aicoresim::NoScratch(), para,
                                           tiling);
}

template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const LocalTensor<uint8_t>& sharedTmpBuffer, float epsilon,
               const NormalizePara& para) {
    static_assert(!config.isOnlyOutput && config.reducePattern == ReducePattern::AR,
                  "Normalize takes AR, and gives rstd");
    aicoresim::UsesVector();
    if (config.aLength != -1 && aicoresim::W(config.aLength) != para.aLength) {
        aicoresim::calls::FailKernel("Normalize: the aLength of its config is not that of its para",
                                     "make them equal, or the first -1");
    }
    const aicoresim::View scale = config.isNoGamma ? aicoresim::View{} : gamma.view;
    const aicoresim::View shift = config.isNoBeta ? aicoresim::View{} : beta.view;
    aicoresim::calls::Normalize({dst.view, mean.view, variance.view, src.view, scale, shift}, rstd.view,
                                aicoresim::ScalarOf<float>(epsilon),
                                {para.aLength, para.rLength, para.rLengthWithPadding},
                                aicoresim::TmpOf(sharedTmpBuffer));
}
template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, float epsilon, const NormalizePara& para) {
    Normalize<U, T, isReuseSource, config>(dst, rstd, mean, variance, src, gamma, beta, aicoresim::NoScratch(),
                                           epsilon, para);
}

template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outMean, const LocalTensor<U>& outVariance, const LocalTensor<U>& inMean,
                   const LocalTensor<U>& inVariance, const LocalTensor<T>& x,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, const WelfordUpdateParam& para) {
    aicoresim::UsesVector();
    aicoresim::calls::WelfordUpdate({outMean.view, outVariance.view}, {inMean.view, inVariance.view}, x.view,
                                    {para.rnLength, para.abLength, para.abComputeLength, para.nRec}, config.isInplace,
                                    {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource});
}
template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outMean, const LocalTensor<U>& outVariance, const LocalTensor<U>& inMean,
                   const LocalTensor<U>& inVariance, const LocalTensor<T>& x, const WelfordUpdateParam& para) {
    WelfordUpdate<T, U, isReuseSource, config>(outMean, outVariance, inMean, inVariance, x, aicoresim::NoScratch(),
                                               para);
}

template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outMean, const LocalTensor<float>& outVariance,
                     const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance,
                     const LocalTensor<int32_t>& counts, const LocalTensor<uint8_t>& sharedTmpBuffer,
                     const WelfordFinalizePara& para) {
    aicoresim::UsesVector();
    aicoresim::calls::WelfordFinalize({outMean.view, outVariance.view}, {inMean.view, inVariance.view}, counts.view,
                                      {para.rnLength, para.abLength, para.headCount, para.headCountLength,
                                      para.tailCount, para.tailCountLength, para.abRec, para.rRec},
                                      aicoresim::TmpOf(sharedTmpBuffer));
}
template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outMean, const LocalTensor<float>& outVariance,
                     const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance,
                     const LocalTensor<int32_t>& counts, const WelfordFinalizePara& para) {
    WelfordFinalize<isReuseSource>(outMean, outVariance, inMean, inVariance, counts, aicoresim::NoScratch(), para);
}

template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outMean, const LocalTensor<float>& outVariance,
                     const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, const WelfordFinalizePara& para) {
    WelfordFinalize(outMean, outVariance, inMean, inVariance, aicoresim::NoScratch().ReinterpretCast<int32_t>(),
                    sharedTmpBuffer, para);
}
template <bool isReuseSource = false>
void WelfordFinalize(const LocalTensor<float>& outMean, const LocalTensor<float>& outVariance,
                     const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance,
                     const WelfordFinalizePara& para) {
    WelfordFinalize<isReuseSource>(outMean, outVariance, inMean, inVariance, aicoresim::NoScratch(), para);
}

template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,
                   const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& sharedTmpBuffer, T epsilon,
                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& info = {}) {
    aicoresim::UsesVector();
    if (info.dataFormat != DataFormat::ND) {
        aicoresim::calls::FailKernel("LayerNormGrad takes only DataFormat::ND", "");
    }
    aicoresim::calls::LayerNormGrad({pdX.view, resForGamma.view, dy.view, x.view, variance.view, mean.view,
                                    gamma.view}, aicoresim::ScalarOf<T>(epsilon), aicoresim::ToWire(tiling),
                                    {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource});
}
template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,
                   const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma, T epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& info = {}) {
    LayerNormGrad<T, isReuseSource>(pdX, resForGamma, dy, x, variance, mean, gamma, aicoresim::NoScratch(), epsilon,
                                    tiling, info);
}

template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta, const LocalTensor<T>& resForGamma,
                       const LocalTensor<T>& dy, const LocalTensor<uint8_t>& sharedTmpBuffer,
                       const LayerNormGradBetaTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::LayerNormGradBeta(pdGamma.view, pdBeta.view, resForGamma.view, dy.view,
                                        aicoresim::ToWire(tiling), {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource});
}
template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta, const LocalTensor<T>& resForGamma,
                       const LocalTensor<T>& dy, const LayerNormGradBetaTiling& tiling) {
    LayerNormGradBeta<T, isReuseSource>(pdGamma, pdBeta, resForGamma, dy, aicoresim::NoScratch(), tiling);
}

}  // namespace AscendC
