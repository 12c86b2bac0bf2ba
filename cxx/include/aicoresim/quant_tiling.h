// The scratch sizes of the quantising libraries, on the host.
#pragma once

#include "aicoresim/scratch.h"

namespace aicoresim {

inline calls::FrameSizes AntiQuantSizes(const ge::Shape& src, const ge::Shape& scale, bool isTranspose, auto output) {
    return ScratchSizes("AscendAntiQuant", src, scale, isTranspose,
                        output == decltype(output)::DT_FLOAT16 ? DType::k_float16 : DType::k_bfloat16);
}

}  // namespace aicoresim

namespace AscendC {

inline void GetAscendQuantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                        uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("AscendQuant", srcShape, {}), maxValue, minValue);
}
inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    aicoresim::GiveFactor(aicoresim::ScratchSizes("AscendQuant", {}, {}), maxLiveNodeCount, extraBuf);
}

inline void GetAscendDequantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                          uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("AscendDequant", srcShape, {}), maxValue, minValue);
}
inline void GetAscendDequantTmpBufferFactorSize(const ge::Shape& srcShape, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    aicoresim::GiveFactor(aicoresim::ScratchSizes("AscendDequant", srcShape, {}), maxLiveNodeCount, extraBuf);
}

inline uint32_t GetAscendAntiQuantMaxTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose,
                                             auto /*input*/, auto output) {
    return static_cast<uint32_t>(aicoresim::AntiQuantSizes(srcShape, scaleShape, isTranspose, output).maxBytes);
}
inline uint32_t GetAscendAntiQuantMinTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose,
                                             auto /*input*/, auto output) {
    return static_cast<uint32_t>(aicoresim::AntiQuantSizes(srcShape, scaleShape, isTranspose, output).minBytes);
}
inline void GetAscendAntiQuantMaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose,
                                            auto /*input*/, auto output, uint32_t& maxValue,
                                            uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::AntiQuantSizes(srcShape, scaleShape, isTranspose, output), maxValue, minValue);
}
inline void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape& srcShape, const ge::Shape& scaleShape, bool isTranspose,
                                                  auto /*input*/, auto output, uint32_t& maxLiveNodeCount,
                                                  uint32_t& extraBuf) {
    aicoresim::GiveFactor(aicoresim::AntiQuantSizes(srcShape, scaleShape, isTranspose, output), maxLiveNodeCount, extraBuf);
}

}  // namespace AscendC
