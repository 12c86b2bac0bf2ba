// The activations and the maths functions, which internal/devkit/formula expands to instructions.
#pragma once

#include "aicoresim/library.h"

namespace aicoresim {

// RunFormula takes the size of the first source as the count of its args.
inline void RunFormula(const char* name, calls::FormulaArgs args, const Ending& ending, calls::FormulaParams params) {
    UsesVector();
    args.count = ending.hasCount ? ending.count : args.count;
    params.tmp = ending.tmp;
    calls::Formula(name, args, params);
}

}  // namespace aicoresim

namespace AscendC {

#define AICORESIM_OF_ONE(name)                                                                                     \
    template <class T, bool isReuseSource = false, class... End>                                                   \
        requires aicoresim::IsEnding<End...>                                                                       \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, End... end) {                                  \
        aicoresim::RunFormula(#name, {dst.view, src.view, {}, {}, src.GetSize()}, aicoresim::Ending(end...),       \
                              {.isReuseSource = isReuseSource});                                                   \
    }

#define AICORESIM_OF_TWO(name)                                                                                     \
    template <class T, bool isReuseSource = false, class... End>                                                   \
        requires aicoresim::IsEnding<End...>                                                                       \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, End... end) { \
        aicoresim::RunFormula(#name, {dst.view, src0.view, src1.view, {}, src0.GetSize()}, aicoresim::Ending(end...), {}); \
    }

#define AICORESIM_GELU(name)                                                                                       \
    template <class T, bool highPrecision = false, bool highPerformance = false, class... End>                     \
        requires aicoresim::IsEnding<End...>                                                                       \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, End... end) {                                  \
        aicoresim::RunFormula(#name, {dst.view, src.view, {}, {}, src.GetSize()}, aicoresim::Ending(end...),       \
                              {.highPrecision = highPrecision, .highPerformance = highPerformance});               \
    }

// These take a sharedTmpBuffer, and have no use for it.
#define AICORESIM_CLAMP(name)                                                                                      \
    template <class T, bool isReuseSource = false>                                                                 \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<T> scalar,                \
              aicoresim::Word count) {                                                                             \
        aicoresim::RunFormula(#name, {dst.view, src.view, {}, aicoresim::ScalarOf<T>(scalar), count}, {}, {});     \
    }                                                                                                              \
    template <class T, bool isReuseSource = false>                                                                 \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*shared*/,        \
              std::type_identity_t<T> scalar, aicoresim::Word count) {                                             \
        name(dst, src, scalar, count);                                                                             \
    }

#include "aicoresim/formula.inc"
AICORESIM_OF_TWO(Power)
AICORESIM_CLAMP(ClampMax)
AICORESIM_CLAMP(ClampMin)

#undef AICORESIM_OF_ONE
#undef AICORESIM_OF_TWO
#undef AICORESIM_GELU
#undef AICORESIM_CLAMP

template <class T, bool isReuseSource = false, class... End>
    requires aicoresim::IsEnding<End...>
void Power(const LocalTensor<T>& dst, const LocalTensor<T>& base, std::type_identity_t<T> exponent, End... end) {
    aicoresim::RunFormula("Power", {dst.view, base.view, {}, aicoresim::ScalarOf<T>(exponent), base.GetSize(), true},
                          aicoresim::Ending(end...), {});
}

template <class T, bool isReuseSource = false, class... End>
    requires aicoresim::IsEnding<End...>
void Power(const LocalTensor<T>& dst, std::type_identity_t<T> base, const LocalTensor<T>& exponent, End... end) {
    aicoresim::RunFormula("Power", {dst.view, {}, exponent.view, aicoresim::ScalarOf<T>(base), exponent.GetSize(), true},
                          aicoresim::Ending(end...), {});
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word count, std::type_identity_t<T> beta) {
    aicoresim::RunFormula("Swish", {dst.view, src.view, {}, aicoresim::ScalarOf<T>(beta), count}, {}, {});
}

template <class T, bool isReuseSource = false, class... End>
    requires aicoresim::IsEnding<End...>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            End... end) {
    aicoresim::RunFormula("SwiGLU", {dst.view, src0.view, src1.view, aicoresim::ScalarOf<float>(beta), src0.GetSize()},
                          aicoresim::Ending(end...), {});
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false, class... End>
    requires aicoresim::IsEnding<End...>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, End... end) {
    aicoresim::RunFormula("Exp", {dst.view, src.view, {}, {}, src.GetSize()}, aicoresim::Ending(end...),
                          {.isReuseSource = isReuseSource, .taylorExpandLevel = taylorExpandLevel});
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::type_identity_t<U> scalar,
          const LocalTensor<uint8_t>& sharedTmpBuffer, aicoresim::Word count) {
    aicoresim::RunFormula("Axpy", {dst.view, src.view, {}, aicoresim::ScalarOf<U>(scalar), count},
                          aicoresim::Ending(sharedTmpBuffer), {});
}

}  // namespace AscendC
