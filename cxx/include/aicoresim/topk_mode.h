// What TopK's kernel and host calls share.
#pragma once

#include <cstdint>

namespace AscendC {
enum class TopKMode : int32_t { TOPK_NORMAL, TOPK_NSMALL };
}
