// The scratch sizes of the activations and the maths functions, on the host.
#pragma once

#include "aicoresim/scratch.h"

namespace AscendC {

inline void GetSigmoidMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                    uint32_t& minValue) {
    aicoresim::GiveMaxMin(aicoresim::ScratchSizes("Sigmoid", srcShape, {}, typeSize, isReuseSource), maxValue, minValue);
}

}  // namespace AscendC
