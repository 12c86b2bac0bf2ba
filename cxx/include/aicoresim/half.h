// The 16-bit floating-point types, half and bfloat16_t.
//
// They are classes, not the compiler's _Float16 and __bf16, so that every compiler gives the same bits. An operation
// with an integer or with the same type gives that type, rounded once; one with a float or a double gives the wider.
#pragma once

#include <cstdint>
#include <type_traits>

namespace aicoresim {

// RaiseOverflow sets the flag that an overflow in hardware would.
inline void RaiseOverflow() {
    volatile float large = __FLT_MAX__;
    large = large * 2;
}

// Narrow rounds x to the nearest 16-bit number with that many bits of fraction, ties to even. As in the simulator,
// there is one NaN: positive, quiet and without payload.
constexpr uint16_t Narrow(double x, int fractionBits) {
    const uint64_t wide = __builtin_bit_cast(uint64_t, x);
    const uint64_t sign = wide >> 63 << 15;
    const uint64_t infinity = 0x7fff >> fractionBits << fractionBits;
    if (x != x) {
        return static_cast<uint16_t>(infinity | 1ULL << (fractionBits - 1));
    }
    const int bias = (1 << (14 - fractionBits)) - 1;
    const int exponent = static_cast<int>(wide >> 52 & 0x7ff) - 1023 + bias;
    const int dropped = 52 - fractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) {
        return static_cast<uint16_t>(sign);
    }
    const uint64_t significand = (wide & ((1ULL << 52) - 1)) | 1ULL << 52;
    const uint64_t odd = significand >> dropped & 1;
    const uint64_t rounded = (significand + (1ULL << (dropped - 1)) - 1 + odd) >> dropped;
    // The leading one, and a carry out of the fraction, add to the exponent.
    const uint64_t magnitude = (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << fractionBits) + rounded;
    if (magnitude >= infinity && !__builtin_isinf(x) && !std::is_constant_evaluated()) {
        RaiseOverflow();
    }
    return static_cast<uint16_t>(sign | (magnitude < infinity ? magnitude : infinity));
}

// Sticky is x as a double that Narrow rounds as it would x itself: bits that a double cannot hold leave a trace in
// the lowest that it can.
template <class T> constexpr double Sticky(T x) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
        if (x >> 53 != 0 && x >> 53 != static_cast<T>(-1) && (x & 0x7ff) != 0) {
            return static_cast<double>((x & ~static_cast<T>(0x7ff)) | 0x800);
        }
    }
    return static_cast<double>(x);
}

template <class T>
concept Whole = std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);

template <class T>
concept Number = Whole<T> || std::is_floating_point_v<T>;

// NarrowOperands holds if an operation on an A and a B is done in the 16-bit type F. Any other goes through float.
template <class F, class A, class B>
concept NarrowOperands = (std::is_same_v<A, F> && (std::is_same_v<B, F> || Whole<B>)) ||
                         (Whole<A> && std::is_same_v<B, F>);

template <int FractionBits> struct Float16 {
    uint16_t bits;

    Float16() = default;
    template <Number T> constexpr Float16(T x) : bits(Narrow(Sticky(x), FractionBits)) {}
    template <int Other> explicit constexpr Float16(Float16<Other> x) : Float16(static_cast<float>(x)) {}

    // Kernels poll through volatile pointers. As templates, these leave the type trivial to copy.
    template <class T> requires std::is_same_v<T, Float16> Float16(const volatile T& x) : bits(x.bits) {}
    // NOLINTNEXTLINE(misc-unconventional-assign-operator): g++ warns of a volatile result that is not read
    template <class = void> void operator=(Float16 x) volatile { bits = x.bits; }
    template <class T> requires std::is_same_v<T, float> explicit operator T() const volatile { return FromBits(bits); }

    static constexpr Float16 FromBits(uint16_t pattern) { return __builtin_bit_cast(Float16, pattern); }

    constexpr operator float() const {
        const uint32_t pattern = bits;
        if constexpr (FractionBits == 7) {
            return __builtin_bit_cast(float, pattern << 16);
        }
        const uint32_t sign = pattern >> 15 << 31;
        const uint32_t shifted = (pattern & 0x7fff) << 13;
        if ((pattern & 0x7c00) == 0x7c00) {
            return __builtin_bit_cast(float, sign | 0x7f800000 | shifted);
        }
        // The product corrects the exponent's bias, and makes a subnormal number normal.
        return __builtin_bit_cast(float, sign | shifted) * 0x1p112F;
    }

    constexpr Float16 operator+() const { return *this; }
    constexpr Float16 operator-() const { return FromBits(static_cast<uint16_t>(bits ^ 0x8000)); }

    template <class T> constexpr Float16& operator+=(T x) { return *this = Float16(*this + x); }
    template <class T> constexpr Float16& operator-=(T x) { return *this = Float16(*this - x); }
    template <class T> constexpr Float16& operator*=(T x) { return *this = Float16(*this * x); }
    template <class T> constexpr Float16& operator/=(T x) { return *this = Float16(*this / x); }

    constexpr Float16& operator++() { return *this += 1; }
    constexpr Float16& operator--() { return *this -= 1; }
    constexpr Float16 operator++(int) {
        const Float16 before = *this;
        ++*this;
        return before;
    }
    constexpr Float16 operator--(int) {
        const Float16 before = *this;
        --*this;
        return before;
    }

    // A double has over twice the precision of either type, so rounding its result again gives the right one.
    template <class A, class B> requires NarrowOperands<Float16, A, B>
    friend constexpr Float16 operator+(A a, B b) { return Operand(a) + Operand(b); }
    template <class A, class B> requires NarrowOperands<Float16, A, B>
    friend constexpr Float16 operator-(A a, B b) { return Operand(a) - Operand(b); }
    template <class A, class B> requires NarrowOperands<Float16, A, B>
    friend constexpr Float16 operator*(A a, B b) { return Operand(a) * Operand(b); }
    template <class A, class B> requires NarrowOperands<Float16, A, B>
    friend constexpr Float16 operator/(A a, B b) { return Operand(a) / Operand(b); }

private:
    static constexpr double Operand(Float16 x) { return static_cast<float>(x); }
};

} // namespace aicoresim

using half = aicoresim::Float16<10>;
using bfloat16_t = aicoresim::Float16<7>;
