// The tilings of SoftMax and its relatives, on the host. No size depends on isReuseSource.
#pragma once

#include "aicoresim/host_tilings.h"
#include "aicoresim/scratch.h"

namespace aicoresim {

inline calls::SoftMaxPlan PlanSoftMax(const ge::Shape& shape, const calls::SoftmaxSizing& sizing, Word scratchBytes = 0) {
    return calls::PlanSoftMax(Dims(shape), sizing, scratchBytes);
}

inline uint32_t SoftMaxMinBytes(const ge::Shape& shape, const calls::SoftmaxSizing& sizing) {
    return static_cast<uint32_t>(PlanSoftMax(shape, sizing).minTmpBytes);
}

inline uint32_t SoftMaxMaxBytes(const ge::Shape& shape, const calls::SoftmaxSizing& sizing) {
    return static_cast<uint32_t>(PlanSoftMax(shape, sizing).maxTmpBytes);
}

template <class Tiling>
void TileSoftMax(const ge::Shape& shape, const calls::SoftmaxSizing& sizing, Word scratchBytes, Tiling& tiling) {
    Give<SoftMaxTiling>(PlanSoftMax(shape, sizing, scratchBytes).tiling, tiling);
}

inline calls::SoftmaxSizing GradSizing(Word elementBytes, bool isFront) {
    return {isFront ? kOfGradFront : kOfGrad, elementBytes, elementBytes};
}

}  // namespace aicoresim

namespace AscendC {

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool /*isReuseSource*/) {
    return aicoresim::SoftMaxMinBytes(shape, {aicoresim::kOfSoftMax, elementBytes, elementBytes});
}

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool /*isReuseSource*/) {
    return aicoresim::SoftMaxMaxBytes(shape, {aicoresim::kOfSoftMax, elementBytes, elementBytes});
}

template <class Tiling>
void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t scratchBytes, Tiling& tiling) {
    aicoresim::TileSoftMax(shape, {aicoresim::kOfSoftMax, elementBytes, elementBytes}, scratchBytes, tiling);
}

inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool isReuseSource) {
    return GetSoftMaxMinTmpSize(shape, elementBytes, isReuseSource);
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool isReuseSource) {
    return GetSoftMaxMaxTmpSize(shape, elementBytes, isReuseSource);
}

template <class Tiling>
void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t scratchBytes, Tiling& tiling) {
    SoftMaxTilingFunc(shape, elementBytes, scratchBytes, tiling);
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& shape, uint32_t elementBytes, uint32_t statBytes,
                                            bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    return aicoresim::SoftMaxMinBytes(
        shape, {aicoresim::kOfFlashV2, elementBytes, statBytes, isUpdate, isBasicBlock, isFlashOutputBrc});
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& shape, uint32_t elementBytes, uint32_t statBytes,
                                            bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    return aicoresim::SoftMaxMaxBytes(
        shape, {aicoresim::kOfFlashV2, elementBytes, statBytes, isUpdate, isBasicBlock, isFlashOutputBrc});
}

template <class Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t statBytes, uint32_t scratchBytes,
                              Tiling& tiling, bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false) {
    aicoresim::TileSoftMax(shape,
                           {aicoresim::kOfFlashV2, elementBytes, statBytes, isUpdate, isBasicBlock, isFlashOutputBrc},
                           scratchBytes, tiling);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t elementBytes, uint32_t statBytes,
                                           uint32_t& maxValue, uint32_t& minValue, bool /*isUpdate*/,
                                           bool /*isBasicBlock*/ = false) {
    maxValue = aicoresim::SoftMaxMaxBytes(shape, {aicoresim::kOfFlashV3, elementBytes, statBytes});
    minValue = aicoresim::SoftMaxMinBytes(shape, {aicoresim::kOfFlashV3, elementBytes, statBytes});
}

template <class Tiling>
void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t statBytes, uint32_t scratchBytes,
                              Tiling& tiling, bool /*isUpdate*/, bool /*isBasicBlock*/ = false) {
    aicoresim::TileSoftMax(shape, {aicoresim::kOfFlashV3, elementBytes, statBytes}, scratchBytes, tiling);
}

inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool isFront,
                                         bool /*isReuseSource*/) {
    return aicoresim::SoftMaxMinBytes(shape, aicoresim::GradSizing(elementBytes, isFront));
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool isFront,
                                         bool /*isReuseSource*/) {
    return aicoresim::SoftMaxMaxBytes(shape, aicoresim::GradSizing(elementBytes, isFront));
}

template <class Tiling>
void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t scratchBytes, Tiling& tiling,
                           bool isFront = false) {
    aicoresim::TileSoftMax(shape, aicoresim::GradSizing(elementBytes, isFront), scratchBytes, tiling);
}

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t elementBytes = 2) {
    return aicoresim::calls::IsBasicBlockInSoftMax(aicoresim::ToWire(tiling), elementBytes);
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t elementBytes = 2) {
    return IsBasicBlockInSoftMax(__builtin_bit_cast(tiling::SoftMaxTiling, tiling), elementBytes);
}

}  // namespace AscendC
