// The scratch sizes of the activations and the maths functions, on the host.
#pragma once

#include "aicoresim/scratch.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

#define AICORESIM_MAX_MIN_AS(call, name)                                                                           \
    inline void call(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,         \
                     uint32_t& minValue) {                                                                         \
        aicoresim::GiveMaxMin(aicoresim::ScratchSizes(#name, srcShape, {}, typeSize, isReuseSource), maxValue, minValue); \
    }
#define AICORESIM_FACTOR_AS(call, name)                                                                            \
    inline void call(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {                          \
        aicoresim::GiveFactor(aicoresim::ScratchSizes(#name, {}, {}, typeSize), maxLiveNodeCount, extraBuf);       \
    }
#define AICORESIM_MAX_MIN(name) AICORESIM_MAX_MIN_AS(Get##name##MaxMinTmpSize, name)
#define AICORESIM_FACTOR(name) AICORESIM_FACTOR_AS(Get##name##TmpBufferFactorSize, name)

#include "aicoresim/formula_tiling.inc"
AICORESIM_MAX_MIN_AS(GetSiluTmpSize, Silu)
AICORESIM_MAX_MIN_AS(GetSwishTmpSize, Swish)
AICORESIM_MAX_MIN_AS(GetClampMaxMinTmpSize, ClampMax)
AICORESIM_FACTOR_AS(GetClampTmpBufferFactorSize, ClampMax)
AICORESIM_FACTOR_AS(GetSwiGLUTmpBufferFactorSize, SwiGLU)
AICORESIM_FACTOR_AS(GetExpTmpBufferFactorSize, Exp)

#undef AICORESIM_MAX_MIN_AS
#undef AICORESIM_FACTOR_AS
#undef AICORESIM_MAX_MIN
#undef AICORESIM_FACTOR

inline void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Gelu", srcShape, {}, typeSize), maxValue, minValue);
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize) {
    return static_cast<uint32_t>(aicoresim::ScratchSizes("Gelu", srcShape, {}, typeSize).maxBytes);
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize) {
    return static_cast<uint32_t>(aicoresim::ScratchSizes("Gelu", srcShape, {}, typeSize).minBytes);
}

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                                   bool isReuseSource) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("SwiGLU", srcShape, {}, typeSize, isReuseSource), maxValue, minValue);
}

inline bool GetExpMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Exp", srcShape, {}, typeSize, isReuseSource), maxValue, minValue);
    return minValue > 0;
}

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const ge::Shape& srcShape,
                                  uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Round", srcShape, {}, typeSize, isReuseSource), maxValue, minValue);
}
inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    aicoresim::GiveFactor(aicoresim::ScratchSizes("Round", {}, {}, typeSize), maxLiveNodeCount, extraBuf);
}

// A scalar has the shape {1}.
inline void GetPowerMaxMinTmpSize(const ge::Shape& baseShape, const ge::Shape& exponentShape, bool typeIsInt,
                                  uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
    const auto isScalar = [](const ge::Shape& shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == 1; };
    const ge::Shape& shape = isScalar(baseShape) ? exponentShape : baseShape;
    const bool hasScalar = isScalar(baseShape) || isScalar(exponentShape);
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Power", shape, {}, typeSize, typeIsInt, hasScalar), maxValue, minValue);
}
inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    aicoresim::GiveFactor(aicoresim::ScratchSizes("Power", {}, {}, typeSize, typeIsInt, !baseIsTensor || !expIsTensor),
                          maxLiveNodeCount, extraBuf);
}

}  // namespace AscendC
