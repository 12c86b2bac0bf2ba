// The online softmax of flash attention. T is the type of the data, and Stat that of the sums and maxima.
#pragma once

#include "aicoresim/softmax.h"

namespace AscendC {

inline SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t elementBytes, uint32_t statBytes,
                                              uint32_t scratchBytes, bool isUpdate = false, bool isBasicBlock = false,
                                              bool isDataFormatNZ = false, bool isFlashOutputBrc = false) {
    using namespace aicoresim;
    const bool isBasic = isBasicBlock && shape.srcM % 8 == 0 && shape.srcK % 64 == 0;
    const calls::SoftmaxSizing sizing = {kOfFlashV2, elementBytes, statBytes, isUpdate, isBasic, isFlashOutputBrc};
    SoftMaxTiling tiling;
    FromWire(calls::TileSoftMax(RowsOf(shape, {}), sizing, isDataFormatNZ, scratchBytes), tiling);
    return tiling;
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<Stat>& outReduceMax, const LocalTensor<Stat>& expSum,
                    const LocalTensor<Stat>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<Stat>& inExpSum, const LocalTensor<Stat>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}) {
    using namespace aicoresim;
    calls::SoftmaxFlash flash = {isUpdate, expSum.view, max.view};
    if constexpr (isUpdate) { // a first step may be given tensors that were never assigned
        flash = {isUpdate, expSum.view, max.view, inExpSum.view, inMax.view, expMax.view};
    }
    calls::SoftmaxFlashV2(
        dst.view, src.view, flash, config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC, outReduceMax.view,
        SoftMaxCallOf<false, isBasicBlock, isDataFormatNZ, config, true>(src, sharedTmpBuffer, tiling, shape));
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<Stat>& outReduceMax, const LocalTensor<Stat>& expSum,
                    const LocalTensor<Stat>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<Stat>& inExpSum, const LocalTensor<Stat>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}) {
    SoftmaxFlashV2<T, isUpdate, false, isBasicBlock, isDataFormatNZ, config>(
        dst, outReduceMax, expSum, max, src, expMax, inExpSum, inMax, aicoresim::NoScratch(), tiling, shape);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<Stat>& expSum, const LocalTensor<Stat>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<Stat>& inExpSum,
                    const LocalTensor<Stat>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    LocalTensor<Stat> none;
    none.view = {};
    SoftmaxFlashV2<T, isUpdate, false, isBasicBlock, isDataFormatNZ, config>(
        dst, none, expSum, max, src, expMax, inExpSum, inMax, sharedTmpBuffer, tiling, shape);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<Stat>& expSum, const LocalTensor<Stat>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<Stat>& inExpSum,
                    const LocalTensor<Stat>& inMax, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxFlashV2<T, isUpdate, false, isBasicBlock, isDataFormatNZ, config>(
        dst, expSum, max, src, expMax, inExpSum, inMax, aicoresim::NoScratch(), tiling, shape);
}

// The parameters after isUpdate are reserved.
template <class T, class Stat, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<Stat>& mean, const LocalTensor<Stat>& expSum,
                    const LocalTensor<Stat>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<Stat>& inMean, const LocalTensor<Stat>& inExpSum, const LocalTensor<Stat>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling, const SoftMaxParams& p) {
    using namespace aicoresim;
    calls::SoftmaxFlash flash = {isUpdate, expSum.view, max.view};
    if constexpr (isUpdate) {
        flash = {isUpdate, expSum.view, max.view, inExpSum.view, inMax.view, expMax.view};
    }
    calls::SoftmaxFlashV3(dst.view, src.view, flash,
                          {mean.view, isUpdate ? inMean.view : View{}, p.loopCnt, p.splitMeanCnt, p.alpha},
                          SoftMaxCallOf<false, false, false, SOFTMAX_DEFAULT_CFG>(
                              src, sharedTmpBuffer, tiling, {p.srcM, p.srcK, p.oriSrcM, p.oriSrcK}));
}

template <class T, class Stat, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<Stat>& mean, const LocalTensor<Stat>& expSum,
                    const LocalTensor<Stat>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
                    const LocalTensor<Stat>& inMean, const LocalTensor<Stat>& inExpSum, const LocalTensor<Stat>& inMax,
                    const SoftMaxTiling& tiling, const SoftMaxParams& p) {
    SoftmaxFlashV3<T, Stat, isUpdate>(dst, mean, expSum, max, src, expMax, inMean, inExpSum, inMax,
                                      aicoresim::NoScratch(), tiling, p);
}

}  // namespace AscendC
