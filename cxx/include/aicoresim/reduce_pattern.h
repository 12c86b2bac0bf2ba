// Which axis is reduced, as both a kernel's calls and the host's name it.
#pragma once

#include <cstdint>

namespace AscendC {

// These chips have no patterns of more dimensions.
enum class ReducePattern : uint32_t { AR, RA };

}  // namespace AscendC
