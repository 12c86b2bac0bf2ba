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

#define AICORESIM_FIELD(Type, name, onWire) Type name = 0;
#define AICORESIM_TILING(Name, Wire, fields) struct Name { fields };
#include "aicoresim/tilings.inc"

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

#define AICORESIM_TILING(Name, Wire, fields) using AscendC::tiling::Name;
#include "aicoresim/tilings.inc"
using AscendC::tiling::ConfusionTransposeTiling;
using AscendC::tiling::TCubeTiling;
using AscendC::tiling::TopkTiling;
