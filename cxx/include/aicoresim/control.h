// The control register, whose bit 48 lets floats overflow to Inf.
#pragma once

#include "aicoresim/types.h"

inline int64_t get_ctrl() { return static_cast<int64_t>(aicoresim::calls::Control()); }
inline void set_ctrl(uint64_t word) { aicoresim::calls::SetControl(aicoresim::W(word)); }

namespace AscendC {

template <int8_t first, int8_t last> int64_t GetCtrlSpr() {
    static_assert(first == 48 && last == 48, "of the control register, these chips offer only bit 48");
    return get_ctrl() >> first;
}
template <int8_t first, int8_t last> void SetCtrlSpr(int64_t value) {
    static_assert(first == 48 && last == 48, "of the control register, these chips offer only bit 48");
    set_ctrl(static_cast<uint64_t>(value) << first);
}

enum class SaturationMode : uint8_t { FLOAT, CAST };

template <SaturationMode mode> bool GetSaturationFlag() { return mode == SaturationMode::CAST || get_ctrl() == 0; }

template <SaturationMode mode> void SetSaturationFlag(bool saturates) {
    if constexpr (mode == SaturationMode::FLOAT) {
        SetCtrlSpr<48, 48>(saturates ? 0 : 1);
    } else if (!saturates) {
        aicoresim::calls::FailKernel("aicoresim lacks conversions to integers that do not saturate", "");
    }
}

}  // namespace AscendC
