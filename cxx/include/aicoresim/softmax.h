// SoftMax and its relatives, which internal/devkit/softmax expands to instructions.
#pragma once

#include "aicoresim/library.h"
#include "aicoresim/tilings_wire.h"

namespace AscendC {

struct SoftMaxShapeInfo {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
};

// No call takes this part of the vendor's SoftMax, but operators name it.
struct ReduceLastND {
    uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

struct SoftMaxParams {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    uint32_t loopCnt = 1;
    uint32_t splitMeanCnt = 8;
    float alpha = 0.9375F;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    bool isCheckTiling = true;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

}  // namespace AscendC

namespace aicoresim {

// RowsOf is the shape that a call gives or, failing that, the one that SetShapeInfo gave its source. With neither it is
// all zeros, and the tiling's counts.
inline calls::SoftmaxShapeInfo RowsOf(const AscendC::SoftMaxShapeInfo& given, const AscendC::ShapeInfo& ofSource) {
    if ((given.srcM != 0 && given.srcK != 0) || ofSource.dataFormat == AscendC::DataFormat::NZ) {
        return {given.srcM, given.srcK, given.oriSrcM, given.oriSrcK};
    }
    const auto fold = [](const uint32_t* sizes, int dims, Word& rows, Word& columns) {
        for (int i = 0; i < dims; i++) {
            rows = i == 0 ? 1 : rows * columns;
            columns = sizes[i];
        }
    };
    calls::SoftmaxShapeInfo shape;
    fold(ofSource.shape, ofSource.shapeDim, shape.srcM, shape.srcK);
    fold(ofSource.originalShape, ofSource.originalShapeDim, shape.oriSrcM, shape.oriSrcK);
    return shape;
}

template <bool isReuseSource, bool isBasicBlock, bool isDataFormatNZ, const AscendC::SoftmaxConfig& config,
          bool takesMode = false, class T>
calls::SoftMaxCall SoftMaxCallOf(const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<uint8_t>& scratch,
                                 const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape) {
    static_assert(std::is_same_v<T, half> || std::is_same_v<T, float>, "SoftMax takes half or float");
    static_assert(takesMode || config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL,
                  "only SoftmaxFlashV2 has another mode than SOFTMAX_NORMAL");
    UsesVector();
    return {
        .tiling = ToWire(tiling),
        .params = {RowsOf(shape, src.GetShapeInfo()), TmpOf(scratch), isReuseSource, isBasicBlock, isDataFormatNZ},
        .trustsTiling = !config.isCheckTiling,
        .constantM = config.oriSrcM,
        .constantK = config.oriSrcK,
    };
}

}  // namespace aicoresim

namespace AscendC {

// In these, T is the type of the data, and Stat that of sum and max: the same, or float.

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<Stat>& sum, const LocalTensor<Stat>& max,
             const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    aicoresim::calls::SoftMax(dst.view, sum.view, max.view, src.view,
                              aicoresim::SoftMaxCallOf<isReuseSource, isBasicBlock, isDataFormatNZ, config>(
                                  src, sharedTmpBuffer, tiling, shape));
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<Stat>& sum, const LocalTensor<Stat>& max,
             const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(dst, sum, max, src, aicoresim::NoScratch(), tiling, shape);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    aicoresim::calls::SoftMaxDstOnly(
        dst.view, src.view,
        aicoresim::SoftMaxCallOf<isReuseSource, isBasicBlock, false, config>(src, sharedTmpBuffer, tiling, shape));
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, aicoresim::NoScratch(), tiling, shape);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<Stat>& sum, const LocalTensor<Stat>& max,
                   const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& shape = {}) {
    aicoresim::calls::SimpleSoftMax(
        dst.view, sum.view, max.view, src.view,
        aicoresim::SoftMaxCallOf<false, isBasicBlock, isDataFormatNZ, config>(src, sharedTmpBuffer, tiling, shape));
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Stat>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<Stat>& sum, const LocalTensor<Stat>& max,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SimpleSoftMax<T, false, isBasicBlock, isDataFormatNZ, config>(dst, sum, max, src, aicoresim::NoScratch(), tiling,
                                                                  shape);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {}) {
    aicoresim::calls::LogSoftMax(dst.view, sum.view, max.view, src.view,
                                 aicoresim::SoftMaxCallOf<false, false, isDataFormatNZ, SOFTMAX_DEFAULT_CFG>(
                                     src, sharedTmpBuffer, __builtin_bit_cast(SoftMaxTiling, tiling), shape));
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {}) {
    aicoresim::calls::SoftmaxGrad(dst.view, grad.view, src.view, isFront,
                                  aicoresim::SoftMaxCallOf<false, false, isDataFormatNZ, SOFTMAX_DEFAULT_CFG>(
                                      src, sharedTmpBuffer, tiling, shape));
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxGrad<T, false, isDataFormatNZ>(dst, grad, src, aicoresim::NoScratch(), tiling, isFront, shape);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& shape = {}) {
    aicoresim::calls::SoftmaxGrad(dst.view, grad.view, src.view, true,
                                  aicoresim::SoftMaxCallOf<false, isBasicBlock, isDataFormatNZ, SOFTMAX_DEFAULT_CFG>(
                                      src, sharedTmpBuffer, tiling, shape));
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
    SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, aicoresim::NoScratch(), tiling, shape);
}

template <class T, class Stat, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<Stat>& max, uint32_t from, T to,
                      const SoftMaxShapeInfo& shape) {
    aicoresim::UsesVector();
    return aicoresim::calls::AdjustSoftMaxRes(result.view, max.view, from, aicoresim::ScalarOf<T>(to), stepSizeMode != 0,
                                              {aicoresim::RowsOf(shape, {}), {}, false, false, isDataFormatNZ});
}

// SoftMaxTilingFunc on a core. It returns whether the scratch, which is counted in floats, holds a row.
inline bool SoftMaxTilingFunc(uint32_t scratchFloats, const SoftMaxShapeInfo& shape, SoftMaxTiling& tiling,
                              uint32_t elementBytes, uint32_t statBytes, bool isBasicBlock = false,
                              bool isDataFormatNZ = false) {
    using namespace aicoresim;
    const calls::SoftmaxSizing sizing = {kOfSoftMax, elementBytes, statBytes, false, isBasicBlock};
    FromWire(calls::TileSoftMax(RowsOf(shape, {}), sizing, isDataFormatNZ, scratchFloats * Word{sizeof(float)}), tiling);
    return tiling.splitM > 0;
}

}  // namespace AscendC
