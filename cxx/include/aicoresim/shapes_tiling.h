// The scratch sizes and tilings of the libraries that move, filter and reduce, on the host.
#pragma once

#include "aicoresim/host_tilings.h"
#include "aicoresim/reduce_pattern.h"
#include "aicoresim/op/types.h"
#include "aicoresim/scratch.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const ge::Shape& srcShape,
                                      const ge::Shape& dstShape, uint32_t typeSize, bool /*isReuseSource*/,
                                      uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Broadcast", srcShape, dstShape, typeSize), maxValue, minValue);
}

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

inline void GetCumSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isLastAxis,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("CumSum", srcShape, {}, typeSize, isLastAxis), maxValue, minValue);
}

inline void GetPadMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Pad", srcShape, {}, typeSize), maxValue, minValue);
}
inline void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& originalShape, uint32_t scratchBytes,
                          uint32_t typeSize, auto& tiling) {
    aicoresim::Give<PadTiling>(aicoresim::calls::TilePad(aicoresim::Dims(srcShape), aicoresim::Dims(originalShape),
                               scratchBytes, typeSize), tiling);
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const ge::Shape& srcShape,
                                  uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("UnPad", srcShape, {}, typeSize), maxValue, minValue);
}
inline void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t scratchBytes, uint32_t typeSize, auto& tiling) {
    aicoresim::Give<UnPadTiling>(aicoresim::calls::TileUnPad(aicoresim::Dims(srcShape), scratchBytes, typeSize),
                                 tiling);
}

inline void GetSelectMaxMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t /*typeSize*/,
                                   const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask,
                                   uint32_t& maxValue, uint32_t& minValue) {
    const ge::Shape& srcShape = src0Shape.GetShapeSize() <= 1 ? src1Shape : src0Shape; // the other is the scalar's
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Select", srcShape, maskShape, maskTypeSize, isReuseMask), maxValue,
                          minValue);
}
inline uint32_t GetSelectMaxTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize,
                                    const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
    uint32_t maxValue = 0, minValue = 0;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, typeSize, maskShape, maskTypeSize, isReuseMask, maxValue, minValue);
    return maxValue;
}
inline uint32_t GetSelectMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t typeSize,
                                    const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
    uint32_t maxValue = 0, minValue = 0;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, typeSize, maskShape, maskTypeSize, isReuseMask, maxValue, minValue);
    return minValue;
}
template <class... Args> auto GetSelectWithBytesMaskMaxMinTmpSize(Args&&... args) {
    return GetSelectMaxMinTmpSize(args...);
}
template <class... Args> auto GetSelectWithBytesMaskMaxTmpSize(Args&&... args) {
    return GetSelectMaxTmpSize(args...);
}
template <class... Args> auto GetSelectWithBytesMaskMinTmpSize(Args&&... args) {
    return GetSelectMinTmpSize(args...);
}

inline void GetDropOutMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                    uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("DropOut", srcShape, {}), maxValue, minValue);
}
inline uint32_t GetDropOutMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource) {
    uint32_t maxValue = 0, minValue = 0;
    GetDropOutMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
    return maxValue;
}
inline uint32_t GetDropOutMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource) {
    uint32_t maxValue = 0, minValue = 0;
    GetDropOutMaxMinTmpSize(srcShape, typeSize, isReuseSource, maxValue, minValue);
    return minValue;
}

#define AICORESIM_REDUCTION(Name)                                                                                      \
    inline void Get##Name##MaxMinTmpSize(const ge::Shape& srcShape, ge::DataType dataType, ReducePattern pattern,      \
                                         bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue,               \
                                         uint32_t& minValue) {                                                         \
        aicoresim::GiveMaxMin(aicoresim::ScratchSizes(#Name, srcShape, {}, ge::GetSizeByDataType(dataType),          \
                                                      pattern, isReuseSource),                                         \
                              maxValue, minValue);                                                                     \
    }
AICORESIM_REDUCTION(ReduceSum)
AICORESIM_REDUCTION(ReduceMean)
AICORESIM_REDUCTION(ReduceMax)
AICORESIM_REDUCTION(ReduceMin)
AICORESIM_REDUCTION(ReduceProd)
AICORESIM_REDUCTION(ReduceAny)
AICORESIM_REDUCTION(ReduceAll)
#undef AICORESIM_REDUCTION

inline void GetReduceXorSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                         uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("ReduceXorSum", srcShape, {}, typeSize, isReuseSource), maxValue,
                          minValue);
}

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                                uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Sum", ge::Shape({n}), {}, typeSize), maxValue, minValue);
}
inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t sumTypeSize, bool /*isReuseSource*/,
                                 uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Mean", ge::Shape({n}), {}, typeSize, sumTypeSize), maxValue,
                          minValue);
}
inline void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    aicoresim::GiveFactor(aicoresim::ScratchSizes("Mean", ge::Shape({1}), {}, typeSize, typeSize), maxLiveNodeCount, extraBuf);
}

}  // namespace AscendC
