// SoftMax's tiling on its way to and from the simulator.
#pragma once

#include "aicoresim/calls.h"
#include "kernel_tiling/kernel_tiling.h"

namespace aicoresim {

// The calls whose scratch differs, as softmax.Call numbers them.
enum SoftMaxKind : Word { kOfSoftMax, kOfFlashV2, kOfFlashV3, kOfGrad, kOfGradFront };

inline calls::SoftmaxTiling ToWire(const SoftMaxTiling& tiling) {
#define AICORESIM_FIELD(name) .name = tiling.name,
    return {AICORESIM_SOFTMAX_TILING_FIELDS(AICORESIM_FIELD)};
#undef AICORESIM_FIELD
}

inline SoftMaxTiling FromWire(const calls::SoftmaxTiling& tiling) {
#define AICORESIM_FIELD(name) .name = static_cast<uint32_t>(tiling.name),
    return {AICORESIM_SOFTMAX_TILING_FIELDS(AICORESIM_FIELD)};
#undef AICORESIM_FIELD
}

}  // namespace aicoresim
