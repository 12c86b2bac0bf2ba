// The libraries' tilings, as kernels see them.
#pragma once

#include <stdint.h>

#include "aicoresim/tiling_fields.h"

namespace AscendC::tiling {

struct TCubeTiling {
#define AICORESIM_FIELD(name) int32_t name = 0;
    AICORESIM_CUBE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
};

struct LogSoftMaxTiling {
#define AICORESIM_FIELD(name) uint32_t name = 0;
    AICORESIM_SOFTMAX_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
};

struct SoftMaxTiling {
#define AICORESIM_FIELD(name) uint32_t name = 0;
    AICORESIM_SOFTMAX_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
};

}  // namespace AscendC::tiling

using AscendC::tiling::LogSoftMaxTiling;
using AscendC::tiling::SoftMaxTiling;
using AscendC::tiling::TCubeTiling;
