// The scratch sizes and tilings of the normalisations, on the host.
#pragma once

#include "aicoresim/host_tilings.h"
#include "aicoresim/scratch.h"

namespace AscendC {

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                    uint32_t& minValue, bool isBasicBlock = false) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("RmsNorm", srcShape, {}, typeSize, isBasicBlock), maxValue, minValue);
    return minValue > 0;
}
inline bool GetRmsNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originalShape, uint32_t scratchBytes,
                                 uint32_t typeSize, auto& tiling, bool isBasicBlock = false) {
    const auto made = aicoresim::calls::TileRmsNorm(aicoresim::Dims(srcShape), aicoresim::Dims(originalShape),
        scratchBytes, typeSize, isBasicBlock);
    aicoresim::Give<RmsNormTiling>(made, tiling);
    return made.loopRound > 0;
}

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                      uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("LayerNorm", srcShape, {}, typeSize, isReuseSource), maxValue,
                          minValue);
}
inline void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t scratchBytes, uint32_t typeSize,
                                     bool isReuseSource, auto& tiling) {
    aicoresim::Give<LayerNormTiling>(aicoresim::calls::TileLayerNorm(aicoresim::Dims(srcShape), scratchBytes, typeSize,
                                     isReuseSource), tiling);
}
template <class... Args> auto GetLayerNormNDTillingInfo(Args&&... args) {
    return GetLayerNormNDTilingInfo(args...);
}

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                      bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue,
                                      uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("LayerNormRstd", srcShape, {}, typeSize), maxValue, minValue);
}
inline void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t scratchBytes, uint32_t typeSize,
                                     bool /*isReuseSource*/, bool /*isComputeRstd*/, auto& tiling) {
    aicoresim::Give<LayerNormSeparateTiling>(aicoresim::calls::TileLayerNormRstd(aicoresim::Dims(srcShape),
                                             scratchBytes, typeSize), tiling);
}

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t weightTypeSize, uint32_t typeSize,
                                      bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                                      uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Normalize", srcShape, {}, typeSize, weightTypeSize), maxValue,
                          minValue);
}

inline bool GetDeepNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                     bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("DeepNorm", srcShape, {}, typeSize, isReuseSource, isBasicBlock),
                          maxValue, minValue);
    return minValue > 0;
}
inline bool GetDeepNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originalShape, uint32_t scratchBytes,
                                  uint32_t typeSize, bool isReuseSource, bool isBasicBlock, auto& tiling) {
    const auto made = aicoresim::calls::TileDeepNorm(aicoresim::Dims(srcShape), aicoresim::Dims(originalShape),
        scratchBytes, typeSize, isReuseSource, isBasicBlock);
    aicoresim::Give<DeepNormTiling>(made, tiling);
    return made.loopRound > 0;
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& originalShape, uint32_t typeSize,
                                      bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue,
                                      bool isBasicBlock = false) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("BatchNorm", srcShape, originalShape, typeSize, isBasicBlock),
                          maxValue, minValue);
    return minValue > 0;
}
inline bool GetBatchNormNDTilingInfo(const ge::Shape& srcShape, const ge::Shape& originalShape, uint32_t scratchBytes,
                                     uint32_t typeSize, bool /*isReuseSource*/, auto& tiling,
                                     bool isBasicBlock = false) {
    const auto made = aicoresim::calls::TileBatchNorm(aicoresim::Dims(srcShape), aicoresim::Dims(originalShape),
                                                      scratchBytes, typeSize, isBasicBlock);
    aicoresim::Give<BatchNormTiling>(made, tiling);
    return made.loopRound > 0;
}

inline void GetGroupNormMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t groups,
                                      uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("GroupNorm", srcShape, {}, typeSize, isReuseSource, groups), maxValue,
                          minValue);
}
inline void GetGroupNormNDTilingInfo(const ge::Shape& srcShape, uint32_t scratchBytes, uint32_t typeSize,
                                     bool isReuseSource, uint32_t groups, auto& tiling) {
    aicoresim::Give<GroupNormTiling>(
        aicoresim::calls::TileGroupNorm(aicoresim::Dims(srcShape), scratchBytes, typeSize, isReuseSource, groups), tiling);
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t /*meanTypeSize*/,
                                          bool isReuseSource, bool /*isInplace*/, uint32_t& maxValue,
                                          uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("WelfordUpdate", srcShape, {}, typeSize, isReuseSource), maxValue,
                          minValue);
}
inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                            uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("WelfordFinalize", srcShape, {}), maxValue, minValue);
}

inline void GetLayerNormGradMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                          uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("LayerNormGrad", srcShape, {}, typeSize, isReuseSource), maxValue,
                          minValue);
}
inline void GetLayerNormGradNDTilingInfo(const ge::Shape& srcShape, uint32_t scratchBytes, uint32_t typeSize,
                                         bool isReuseSource, auto& tiling) {
    aicoresim::Give<LayerNormGradTiling>(aicoresim::calls::TileLayerNormGrad(aicoresim::Dims(srcShape), scratchBytes,
                                         typeSize, isReuseSource), tiling);
}

inline void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                                              uint32_t& maxValue, uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("LayerNormGradBeta", srcShape, {}, typeSize), maxValue, minValue);
}
inline void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& srcShape, uint32_t scratchBytes, uint32_t typeSize,
                                             bool /*isReuseSource*/, auto& tiling) {
    aicoresim::Give<LayerNormGradBetaTiling>(aicoresim::calls::TileLayerNormGradBeta(aicoresim::Dims(srcShape),
                                             scratchBytes, typeSize), tiling);
}

}  // namespace AscendC
