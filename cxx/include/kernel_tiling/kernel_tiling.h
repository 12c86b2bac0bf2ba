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

// It has the size of the vendor's, but only the fields that say what it is for.
struct TopkTiling {
#define AICORESIM_FIELD(name) int32_t name = 0;
    AICORESIM_TOPK_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
    int32_t unused[21] = {};
};

struct ConfusionTransposeTiling {
#define AICORESIM_FIELD(name) uint32_t name = 0;
    AICORESIM_TRANSPOSE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
};

}  // namespace AscendC::tiling

using AscendC::tiling::ConfusionTransposeTiling;
using AscendC::tiling::LogSoftMaxTiling;
using AscendC::tiling::SoftMaxTiling;
using AscendC::tiling::TCubeTiling;
using AscendC::tiling::TopkTiling;
