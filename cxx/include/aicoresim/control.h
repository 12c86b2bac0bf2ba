// The control register. Its modes are fixed here, so a kernel can read them, and set them to what they are.
#pragma once

#include "aicoresim/types.h"

namespace aicoresim {
// With this bit, floats overflow to Inf.
constexpr int kInfNaNBit = 48;
}  // namespace aicoresim

inline int64_t get_ctrl() { return aicoresim::calls::Saturates() ? 0 : int64_t{1} << aicoresim::kInfNaNBit; }
inline void set_ctrl(uint64_t bits) { aicoresim::calls::SetControl(bits ^ static_cast<uint64_t>(get_ctrl())); }

namespace AscendC {

template <int8_t first, int8_t last> int64_t GetCtrlSpr() {
    static_assert(first == aicoresim::kInfNaNBit && last == first, "of CTRL, these chips offer only bit 48");
    return get_ctrl() >> first;
}
template <int8_t first, int8_t last> void SetCtrlSpr(int64_t value) {
    aicoresim::calls::SetControl(static_cast<uint64_t>(value ^ GetCtrlSpr<first, last>()) << first);
}

enum class SaturationMode : uint8_t { FLOAT, CAST };

template <SaturationMode mode> bool GetSaturationFlag() {
    return mode == SaturationMode::CAST || aicoresim::calls::Saturates();
}
template <SaturationMode mode> void SetSaturationFlag(bool saturates) {
    constexpr int kBit = mode == SaturationMode::FLOAT ? aicoresim::kInfNaNBit : 59;
    aicoresim::calls::SetControl(uint64_t{saturates != GetSaturationFlag<mode>()} << kBit);
}

}  // namespace AscendC
