// Scalar code, run on the host. It prints each check that fails, and converts the floats of a file.
#include "kernel_operator.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

using namespace AscendC;

#define CHECK(...) (void)((__VA_ARGS__) || std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__))

using Mode = RoundMode;

template <class H> void Arithmetic() {
    constexpr H a = 1.5;
    constexpr H b = 2;
    static_assert(std::is_trivial_v<H> && sizeof(H) == 2);
    static_assert(a + b == 3.5F && a < b && a < 2 && 1 < a && a != 1 && a <= 1.5 && -a == -1.5F);
    static_assert(std::is_same_v<decltype(a * 2), H> && std::is_same_v<decltype(2U * a), H>);
    static_assert(std::is_same_v<decltype(a * 2.F), float> && std::is_same_v<decltype(2.0 / a), double>);
    static_assert(static_cast<int>(a) == 1 && static_cast<uint64_t>(b) == 2);
    H c = a;
    c += 1;
    c *= 2.F;
    c -= 0.5;
    c /= b;
    CHECK(c++ == 2.25 && c == 3.25);
}

void Rounding() {
    static_assert(half(2048) + 1 == 2048 && half(2048) + 3 == 2052 && half(2048) + 1.F == 2049);
    // Each is just above a tie, by less than a float or a double holds.
    static_assert(half(1 + 0x1p-11 + 0x1p-40).bits == 0x3c01 && bfloat16_t(1 + 0x1p-8 + 0x1p-40).bits == 0x3f81);
    static_assert(bfloat16_t((1LL << 62) + (1LL << 54) + 1).bits == 0x5e81);
    static_assert(bfloat16_t(-(1LL << 62) - (1LL << 54) - 1).bits == 0xde81);

    CHECK(Cast<float, half, Mode::CAST_ODD>(1.0001F).bits == 0x3c01);
    CHECK(Cast<float, half, Mode::CAST_ODD>(-1.0019F).bits == 0xbc01);
    CHECK(Cast<float, half, Mode::CAST_ODD>(1e9F).bits == 0x7bff && Cast<float, half, Mode::CAST_ODD>(2).bits == 0x4000);
    CHECK(Cast<float, int32_t, Mode::CAST_ROUND>(-2.5F) == -3 && Cast<float, int32_t, Mode::CAST_RINT>(-2.5F) == -2);
    CHECK(Cast<float, int32_t, Mode::CAST_CEIL>(2.1F) == 3 && ScalarCast<float, int32_t, Mode::CAST_FLOOR>(-2.1F) == -3);
    CHECK(Cast<float, int32_t, Mode::CAST_RINT>(1e20F) == INT32_MAX && Cast<float, int32_t, Mode::CAST_RINT>(NAN) == 0);
    static_assert(ToFloat(ToBfloat16(257.F)) == 256 && Cast(Cast(259.F)) == 260);
}

static_assert(DivCeil(33, 32) == 2 && Ceil(1LL << 40, 2LL) == 1LL << 39 && CeilDiv(7, 2U) == 4);
static_assert(CeilDivision(5, 0) == 0 && AlignUp(33, 32) == 64 && CeilAlign(32, 16) == 32);
static_assert(CountLeadingZero(0) == 64 && clz(5) == 61 && GetBitCount<0>(7) == 61 && GetBitCount<1>(7) == 3);
static_assert(GetSFFValue<1>(40) == 3 && GetSFFValue<0>(7) == 3 && GetSFFValue<1>(0) == -1);
static_assert(CountBitsCntSameAsSignBit(1) == 62 && CountBitsCntSameAsSignBit(-4) == 61);
static_assert(CountBitsCntSameAsSignBit(-1) == -1);

// A program's own functions win over ours.
uint16_t CeilDiv(uint16_t, uint16_t) { return 99; }
template <class T> T CeilAlign(T, T) { return 99; }

void Overloads() {
    CHECK(CeilDiv(7, 2) == 99 && CeilAlign(7, 2) == 99);
    CHECK(min(3U, 2L) == 2 && max(half(1), half(2)) == 2 && abs(-1.5F) == 1.5F && abs(half(-2)) == 2);
    CHECK(sqrt(2.25F) == 1.5F && sqrt(2) > 1.41 && !std::signbit(abs(-0.F)));
    using namespace std;
    CHECK(min(1, 2) == 1 && max({1, 3, 2}) == 3 && abs(-2L) == 2 && sqrt(4) == 2 && min(1, 2, greater<>()) == 2);
}

static_assert(Std::is_floating_point_v<const half> && !Std::is_floating_point<int>::value);
static_assert(IsSameType<Conditional<false, int, half>::type, half>::value && SizeOfBits<half>::value == 16);
static_assert(SupportType<half, float, half>() && !SupportType<int, float>() && SupportBytes<half, 1, 2>());
static_assert(Std::is_same_v<GetMmDstType<int8_t>::Type, int32_t> && Std::is_same_v<GetMmDstType<half>::Type, float>);

constexpr uint8_t kBytes[] = {1, 2, 3, 4};
static_assert(convert_from_bytes<uint32_t>(kBytes) == 0x04030201);

void Shapes() {
    auto values = Std::make_tuple(1, 2.5F, true);
    Std::get<0>(values) = 4;
    const auto [whole, real, truth] = values;
    CHECK(whole == 4 && real == 2.5F && truth);

    static_assert(MakeLayout(MakeShape(3, 7), MakeStride(8, Std::Int<1>{}))(MakeCoord(2, 5)) == 21);
    // Row 17 and column 35 of a 32 by 48 matrix in fractals of 16 by 16.
    constexpr auto nz = MakeLayout(MakeShape(MakeShape(16, 2), MakeShape(16, 3)),
                                   MakeStride(MakeStride(16, 256), MakeStride(1, 512)));
    static_assert(Crd2Idx(MakeCoord(17, 35), nz) == 16 + 256 + 3 + 2 * 512 && is_layout_v<decltype(nz)>);

    const uint32_t sizes[] = {2, 3, 4};
    CHECK(GetShapeSize(ShapeInfo(3, sizes)) == 24 && ShapeInfo(3, sizes).originalShape[2] == 4);
}

// Convert writes every half as a float, and then each float of the input as a half and as a bfloat16_t.
void Convert(std::FILE* in, std::FILE* out) {
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        const float wide = half::FromBits(static_cast<uint16_t>(bits));
        std::fwrite(&wide, sizeof wide, 1, out);
    }
    for (float x = 0; std::fread(&x, sizeof x, 1, in) == 1;) {
        const uint16_t narrow[] = {half(x).bits, bfloat16_t(x).bits};
        std::fwrite(narrow, sizeof narrow, 1, out);
    }
}

int main() {
    Convert(std::fopen("floats.bin", "rb"), std::fopen("converted.bin", "wb"));
    Arithmetic<half>();
    Arithmetic<bfloat16_t>();
    Rounding();
    Overloads();
    Shapes();
}
