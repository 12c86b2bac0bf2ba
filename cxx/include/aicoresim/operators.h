// The calls on whole tensors, such as dst = a + b. The destination's size is their count.
#pragma once

#include "aicoresim/elementwise.h"
#include "aicoresim/select.h"

namespace AscendC {

#define AICORESIM_OPERATOR(symbol, name)                                                                   \
    template <class T> auto operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) {            \
        return aicoresim::Formula{[a, b](const LocalTensor<T>& dst) { name(dst, a, b, dst.GetSize()); }};  \
    }

// A comparison writes bits, so it counts its sources.
#define AICORESIM_COMPARISON(symbol, mode)                                                                 \
    template <class T> auto operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) {            \
        return aicoresim::Formula{[a, b](const auto& dst) { Compare(dst, a, b, CMPMODE::mode, a.GetSize()); }}; \
    }

AICORESIM_OPERATOR(+, Add)
AICORESIM_OPERATOR(-, Sub)
AICORESIM_OPERATOR(*, Mul)
AICORESIM_OPERATOR(/, Div)
AICORESIM_OPERATOR(&, And)
AICORESIM_OPERATOR(|, Or)
AICORESIM_COMPARISON(<, LT)
AICORESIM_COMPARISON(>, GT)
AICORESIM_COMPARISON(<=, LE)
AICORESIM_COMPARISON(>=, GE)
AICORESIM_COMPARISON(==, EQ)
AICORESIM_COMPARISON(!=, NE)

#undef AICORESIM_OPERATOR
#undef AICORESIM_COMPARISON

}  // namespace AscendC
