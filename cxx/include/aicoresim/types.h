// Ascend C's enumerations, and the element types. numbers.h has those that are generated.
#pragma once

#include <type_traits>

#include "aicoresim/core.h"
#include "aicoresim/half.h"

enum event_t : int8_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

using TEventID = int8_t;

enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, C2PIPE2GM,
    C2PIPE2LOCAL, MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };

template <class T> using PrimT = T;

// One value takes a byte. A tensor packs two into each, the first in the low half.
struct int4b_t {
    int4b_t() = default;
    constexpr int4b_t(int32_t value) : storage(static_cast<uint8_t>(value & 0xf)) {}
    constexpr operator int8_t() const { return static_cast<int8_t>((storage ^ 8) - 8); }

    uint8_t storage;
};

}  // namespace AscendC

namespace aicoresim {

template <class> constexpr bool kLacking = false;

template <class Element> constexpr DType DTypeOf() {
    using T = std::remove_cv_t<Element>;
    if constexpr (std::is_same_v<T, half>) {
        return DType::k_float16;
    } else if constexpr (std::is_same_v<T, bfloat16_t>) {
        return DType::k_bfloat16;
    } else if constexpr (std::is_same_v<T, float>) {
        return DType::k_float32;
    } else if constexpr (std::is_same_v<T, double>) {
        return DType::k_float64;
    } else if constexpr (std::is_same_v<T, AscendC::int4b_t>) {
        return DType::k_int4;
    } else {
        static_assert(std::is_integral_v<T> || std::is_enum_v<T>, "aicoresim has no tensors of this element type");
        constexpr DType kSigned[] = {DType::k_int8, DType::k_int16, DType::k_int32, DType::k_int64};
        constexpr DType kUnsigned[] = {DType::k_uint8, DType::k_uint16, DType::k_uint32, DType::k_uint64};
        return (std::is_signed_v<T> ? kSigned : kUnsigned)[__builtin_ctz(sizeof(T))];
    }
}

template <class T> constexpr DType kDType = DTypeOf<T>();

template <class T> constexpr Word kBits = std::is_same_v<std::remove_cv_t<T>, AscendC::int4b_t> ? 4 : 8 * sizeof(T);

// BytesOf is the whole bytes that adjacent elements of a tensor fill, and ElementsIn the reverse.
template <class T> constexpr Word BytesOf(Word elements) {
    return kBits<T> == 4 ? elements / 2 : elements * Word{sizeof(T)};
}
template <class T> constexpr Word ElementsIn(Word bytes) { return bytes * 8 / kBits<T>; }

template <int bytes> using BitsOfSize =
    std::conditional_t<bytes == 1, uint8_t,
                       std::conditional_t<bytes == 2, uint16_t, std::conditional_t<bytes == 4, uint32_t, uint64_t>>>;

// ScalarOf converts a value to T as C++ does.
template <class T, class S> Scalar ScalarOf(const S& value) {
    return {kDType<T>, __builtin_bit_cast(BitsOfSize<sizeof(T)>, static_cast<std::remove_cv_t<T>>(value))};
}

template <class T> std::remove_cv_t<T> FromBits(Word bits) {
    return __builtin_bit_cast(std::remove_cv_t<T>, static_cast<BitsOfSize<sizeof(T)>>(bits));
}

// kNoPosition gets a finding.
constexpr auto kNoPosition = static_cast<Position>(0xff);

constexpr Position PositionOf(AscendC::TPosition position) {
    using AscendC::TPosition;
    switch (position) {
    case TPosition::VECIN: return Position::kVECIN;
    case TPosition::VECOUT: return Position::kVECOUT;
    case TPosition::VECCALC: return Position::kVECCALC;
    case TPosition::A1: return Position::kA1;
    case TPosition::B1: return Position::kB1;
    case TPosition::C1: return Position::kC1;
    case TPosition::A2: return Position::kA2;
    case TPosition::B2: return Position::kB2;
    case TPosition::C2: return Position::kC2;
    case TPosition::CO1: return Position::kCO1;
    case TPosition::CO2: return Position::kCO2;
    case TPosition::TSCM: return Position::kTSCM;
    case TPosition::C2PIPE2GM: return Position::kC2PIPE2GM;
    default: return kNoPosition;
    }
}

// Uses tells the simulator which kind of core a kernel with such a buffer needs.
template <AscendC::TPosition position> void Uses() {
    using AscendC::TPosition;
    if constexpr (position == TPosition::VECIN || position == TPosition::VECOUT || position == TPosition::VECCALC) {
        UsesVector();
    } else {
        UsesCube();
    }
}

// W is any enumerator or integer as a Word.
template <class T> [[gnu::always_inline]] constexpr Word W(T value) { return static_cast<Word>(value); }

// InGM is the tensor at a pointer into GM.
template <class T> View InGM(const volatile T* pointer) { return {reinterpret_cast<Word>(pointer), 0, W(kDType<T>) | kInGM}; }

// PointedAt is the tensor at a pointer into UB, or at an address there.
template <class T, class Pointer> View PointedAt(Pointer pointer) {
    return {__builtin_bit_cast(Word, pointer), 0, W(kDType<T>) | kInUB};
}

}  // namespace aicoresim
