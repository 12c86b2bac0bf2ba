// What the scalar unit computes: rounding up, counting bits, conversions, and the compiler's built-in functions.
//
// Programs often have functions of these names, and the standard library has some. A template here that ends in a
// pack, None, which is always empty, loses to any other that fits the call as well.
#pragma once

#include <cstdint>
#include <type_traits>

#include "aicoresim/constants.h"
#include "aicoresim/half.h"
#include "aicoresim/numbers.h"

#ifndef likely
#define likely(condition) __builtin_expect(static_cast<bool>(condition), true)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), false)
#endif

namespace aicoresim {

template <class T>
concept Never = false;

template <class T>
concept Operand = Number<T> || std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

// An AnyInteger is a parameter that makes its function the last choice among overloads.
struct AnyInteger {
    int64_t value;
    template <Whole T> constexpr AnyInteger(T x) : value(static_cast<int64_t>(x)) {}
};

// QuotientUp wraps where the sum does not fit a T, as on the chip. A division by zero gives zero.
template <class T> constexpr T QuotientUp(T a, T b) { return b == 0 ? T(0) : static_cast<T>((a + (b - 1)) / b); }

// ToOddHalf rounds towards zero, and sets the lowest bit if that lost anything.
constexpr half ToOddHalf(float x) {
    const half nearest = x;
    const float got = nearest;
    if (got == x || x != x) {
        return nearest;
    }
    const bool away = x > 0 ? got > x : got < x;
    return half::FromBits(static_cast<uint16_t>((nearest.bits - (away ? 1 : 0)) | 1));
}

// SaturateInt32 converts a whole number. NaN gives zero.
constexpr int32_t SaturateInt32(float x) {
    if (x >= 0x1p31F) {
        return INT32_MAX;
    }
    if (x <= -0x1p31F) {
        return INT32_MIN;
    }
    return x != x ? 0 : static_cast<int32_t>(x);
}

} // namespace aicoresim

namespace AscendC {

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return aicoresim::QuotientUp(a, b); }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return aicoresim::QuotientUp(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return aicoresim::QuotientUp(a, b); }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return aicoresim::QuotientUp(a, b); }
constexpr int64_t CeilDiv(aicoresim::AnyInteger a, aicoresim::AnyInteger b) {
    return aicoresim::QuotientUp(a.value, b.value);
}
template <aicoresim::Whole T, aicoresim::Never... None> constexpr T Ceil(T a, T b, None...) {
    return aicoresim::QuotientUp(a, b);
}

constexpr uint32_t AlignUp(uint32_t a, uint32_t multiple) { return multiple * DivCeil(a, multiple); }
template <aicoresim::Whole T, aicoresim::Never... None> constexpr T CeilAlign(T a, T multiple, None...) {
    return static_cast<T>(multiple * aicoresim::QuotientUp(a, multiple));
}

constexpr int64_t CountLeadingZero(uint64_t x) { return x == 0 ? 64 : __builtin_clzll(x); }

constexpr int64_t CountBitsCntSameAsSignBit(int64_t x) { return x == 0 || x == -1 ? -1 : __builtin_clrsbll(x); }

template <int bit> constexpr int64_t GetBitCount(uint64_t x) {
    static_assert(bit == 0 || bit == 1, "GetBitCount counts zeros or ones");
    return __builtin_popcountll(bit == 1 ? x : ~x);
}

// GetSFFValue gives the place of the lowest such bit, or -1.
template <int bit> constexpr int64_t GetSFFValue(uint64_t x) {
    static_assert(bit == 0 || bit == 1, "GetSFFValue finds a zero or a one");
    return __builtin_ffsll(static_cast<long long>(bit == 1 ? x : ~x)) - 1;
}

template <class T, class U, RoundMode mode> U Cast(T x) {
    static_assert(std::is_same_v<T, float>, "the scalar Cast converts a float");
    if constexpr (std::is_same_v<U, half>) {
        static_assert(mode == RoundMode::CAST_ODD, "the scalar Cast to half has only CAST_ODD");
        return aicoresim::ToOddHalf(x);
    } else {
        static_assert(std::is_same_v<U, int32_t>, "the scalar Cast gives a half or an int32_t");
        if constexpr (mode == RoundMode::CAST_ROUND) {
            return aicoresim::SaturateInt32(__builtin_roundf(x));
        } else if constexpr (mode == RoundMode::CAST_CEIL) {
            return aicoresim::SaturateInt32(__builtin_ceilf(x));
        } else if constexpr (mode == RoundMode::CAST_FLOOR) {
            return aicoresim::SaturateInt32(__builtin_floorf(x));
        } else {
            static_assert(mode == RoundMode::CAST_RINT,
                          "the scalar Cast to int32_t has only CAST_ROUND, CAST_CEIL, CAST_FLOOR and CAST_RINT");
            return aicoresim::SaturateInt32(__builtin_rintf(x));
        }
    }
}

constexpr bfloat16_t Cast(const float& x) { return x; }
constexpr float Cast(const bfloat16_t& x) { return x; }

// The older names.
constexpr int64_t ScalarCountLeadingZero(uint64_t x) { return CountLeadingZero(x); }
template <int bit> constexpr int64_t ScalarGetCountOfValue(uint64_t x) { return GetBitCount<bit>(x); }
template <int bit> constexpr int64_t ScalarGetSFFValue(uint64_t x) { return GetSFFValue<bit>(x); }
template <class T, class U, RoundMode mode> U ScalarCast(T x) { return Cast<T, U, mode>(x); }
constexpr bfloat16_t ToBfloat16(const float& x) { return x; }
constexpr float ToFloat(const bfloat16_t& x) { return x; }
// The vendor's compiler converts between the two by itself.
constexpr float ToFloat(const half& x) { return ToBfloat16(x); }

} // namespace AscendC

// The vendor's compiler has these built in. Host code sees them too, so they agree with the C library's.

constexpr int64_t clz(aicoresim::AnyInteger x) { return AscendC::CountLeadingZero(static_cast<uint64_t>(x.value)); }

template <aicoresim::Operand T, aicoresim::Never... None> auto sqrt(T x, None...) {
    if constexpr (std::is_same_v<T, long double>) {
        return __builtin_sqrtl(x);
    } else if constexpr (std::is_same_v<T, double> || aicoresim::Whole<T>) {
        return __builtin_sqrt(static_cast<double>(x));
    } else {
        return __builtin_sqrtf(x);
    }
}

template <aicoresim::Operand T, aicoresim::Never... None> constexpr auto abs(T x, None...) {
    return x <= 0 ? 0 - x : +x;
}

template <aicoresim::Operand T, aicoresim::Operand U, aicoresim::Never... None>
constexpr auto min(T a, U b, None...) {
    using Both = decltype(a + b);
    return static_cast<Both>(b) < static_cast<Both>(a) ? static_cast<Both>(b) : static_cast<Both>(a);
}

template <aicoresim::Operand T, aicoresim::Operand U, aicoresim::Never... None>
constexpr auto max(T a, U b, None...) {
    using Both = decltype(a + b);
    return static_cast<Both>(b) > static_cast<Both>(a) ? static_cast<Both>(b) : static_cast<Both>(a);
}
