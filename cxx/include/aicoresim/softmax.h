// SoftMax, which internal/devkit/softmax expands to instructions.
#pragma once

#include "aicoresim/softmax_wire.h"
#include "aicoresim/tensor.h"

namespace AscendC {

struct SoftMaxShapeInfo {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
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

template <bool isReuseSource, bool isBasicBlock, bool isDataFormatNZ, const AscendC::SoftmaxConfig& config, class T>
calls::SoftMaxCall SoftMaxCallOf(const AscendC::LocalTensor<T>& src, const View& scratch, const SoftMaxTiling& tiling,
                                 const AscendC::SoftMaxShapeInfo& shape) {
    static_assert(std::is_same_v<T, half> || std::is_same_v<T, float>, "SoftMax takes half or float");
    static_assert(config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL, "these chips have only SOFTMAX_NORMAL");
    UsesVector();
    return {
        .tiling = ToWire(tiling),
        .params = {RowsOf(shape, src.GetShapeInfo()), scratch, isReuseSource, isBasicBlock, isDataFormatNZ},
        .trustsTiling = !config.isCheckTiling,
        .constantM = config.oriSrcM,
        .constantK = config.oriSrcK,
    };
}

// NoScratch has the call take the UB that the kernel's buffers leave.
inline AscendC::LocalTensor<uint8_t> NoScratch() {
    AscendC::LocalTensor<uint8_t> none;
    none.view = {};
    return none;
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
                                  src, sharedTmpBuffer.view, tiling, shape));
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
        aicoresim::SoftMaxCallOf<isReuseSource, isBasicBlock, false, config>(src, sharedTmpBuffer.view, tiling, shape));
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}) {
    SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, aicoresim::NoScratch(), tiling, shape);
}

// SoftMaxTilingFunc on a core. It returns whether the scratch, which is counted in floats, holds a row.
inline bool SoftMaxTilingFunc(uint32_t scratchFloats, const SoftMaxShapeInfo& shape, SoftMaxTiling& tiling,
                              uint32_t elementBytes, uint32_t statBytes, bool isBasicBlock = false,
                              bool isDataFormatNZ = false) {
    const aicoresim::calls::SoftmaxParams params = {aicoresim::RowsOf(shape, {}), {}, false, isBasicBlock,
                                                    isDataFormatNZ};
    const aicoresim::Word scratchBytes = scratchFloats * aicoresim::Word{sizeof(float)};
    tiling = aicoresim::FromWire(aicoresim::calls::TileSoftMax(params, elementBytes, statBytes, scratchBytes));
    return tiling.splitM > 0;
}

}  // namespace AscendC
