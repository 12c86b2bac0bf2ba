// A Matmul's tiling that is fixed when its kernel is compiled.
#pragma once

#include "aicoresim/constants.h"
#include "aicoresim/matmul_config.h"
#include "aicoresim/std.h"
#include "aicoresim/types.h"
#include "kernel_tiling/kernel_tiling.h"

// A field that is -1 comes from the tiling that Init is given.
struct MatmulApiStaticTiling {
#define AICORESIM_FIELD(name) int32_t name = -1;
    AICORESIM_CUBE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
    MatmulConfig cfg = CFG_NORM;
};

namespace aicoresim {

constexpr TCubeTiling WithConstants(const TCubeTiling& given, const MatmulConfig& /*none*/) { return given; }

constexpr TCubeTiling WithConstants(TCubeTiling given, const MatmulApiStaticTiling& fixed) {
#define AICORESIM_FIELD(name) given.name = fixed.name == -1 ? given.name : fixed.name;
    AICORESIM_CUBE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
    return given;
}

// TilingOfBlocks has what follows from the base block alone.
template <class A, class B>
constexpr MatmulApiStaticTiling TilingOfBlocks(const MatmulConfig& config, int32_t m, int32_t n, int32_t k) {
    return {.baseM = m, .baseN = n, .baseK = k, .isBias = config.enableSetBias,
            .dbL0A = 2 * BytesOf<typename A::T>(Word{m} * k) <= AscendC::TOTAL_L0A_SIZE ? 2 : 1,
            .dbL0B = 2 * BytesOf<typename B::T>(Word{n} * k) <= AscendC::TOTAL_L0B_SIZE ? 2 : 1, .cfg = config};
}

// SetShapes gives it a single shape, and L1 two loads of so many base blocks.
constexpr void SetShapes(MatmulApiStaticTiling& t, const int32_t (&single)[4], const int32_t (&steps)[4]) {
    t.M = t.singleCoreM = single[0], t.N = t.singleCoreN = single[1], t.Ka = t.singleCoreK = single[2], t.Kb = single[3];
    t.stepM = steps[0], t.stepN = steps[1], t.stepKa = steps[2], t.stepKb = steps[3];
    t.depthA1 = 2 * t.stepM * t.stepKa, t.depthB1 = 2 * t.stepN * t.stepKb;
    t.iterateOrder = 0, t.dbL0C = 1;
}

// kSize is one of a tuple of M, N, Ka and Kb, of which Kb may be left out.
template <class Shape, size_t i> constexpr int32_t kSize =
    AscendC::Std::tuple_element<(i < AscendC::Std::tuple_size_v<Shape> ? i : i - 1), Shape>::type::value;

}  // namespace aicoresim

namespace AscendC {

using ::MatmulApiStaticTiling;

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

// The steps along K are the simulator's own choice: the deepest power of two with which L1 holds two loads.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1Bytes = TOTAL_L1_SIZE) {
    const auto size = [](uint32_t field) { return static_cast<int32_t>(field); };
    if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) {
        return {.cfg = config};
    }
    auto t = aicoresim::TilingOfBlocks<A, B>(config, size(config.basicM), size(config.basicN), size(config.basicK));
    if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) {
        return t;
    }
    constexpr int32_t kBiasAndScaleBytes = 4 + 2 * 8;
    const int32_t k = size(config.singleCoreK), room = l1Bytes - t.baseN * kBiasAndScaleBytes;
    const auto stepBytes = aicoresim::BytesOf<typename A::T>(aicoresim::Word{t.baseM + t.baseN} * t.baseK);
    int32_t steps = 1;
    while (steps * t.baseK < k && stepBytes * steps * 4 <= room) {
        steps *= 2;
    }
    aicoresim::SetShapes(t, {size(config.singleCoreM), size(config.singleCoreN), k, k}, {1, 1, steps, steps});
    return t;
}

template <class A, class B, class C, class Bias, class Single, class InL1, class Base>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1Bytes = TOTAL_L1_SIZE) {
    using aicoresim::kSize;
    if (kSize<InL1, 0> == 0 || kSize<InL1, 1> == 0 || kSize<InL1, 2> == 0 || kSize<InL1, 3> == 0) {
        return GetMatmulApiTiling<A, B, C, Bias>(config, l1Bytes);
    }
    const auto blocks = [](int32_t size, int32_t base) { return (size + base - 1) / base; };
    auto t = aicoresim::TilingOfBlocks<A, B>(config, kSize<Base, 0>, kSize<Base, 1>, kSize<Base, 2>);
    aicoresim::SetShapes(t, {kSize<Single, 0>, kSize<Single, 1>, kSize<Single, 2>, kSize<Single, 3>},
                         {blocks(kSize<InL1, 0>, t.baseM), blocks(kSize<InL1, 1>, t.baseN),
                          blocks(kSize<InL1, 2>, t.baseK), blocks(kSize<InL1, 3>, t.baseK)});
    return t;
}

}  // namespace AscendC
