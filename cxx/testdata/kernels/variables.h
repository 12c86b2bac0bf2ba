#pragma once

namespace shared {
inline volatile __gm__ uint32_t turn[16] = {};
}
