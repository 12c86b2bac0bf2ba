// Faults of sizes, addresses and arguments.
#pragma once

#include "common.h"

__global__ __vector__ void accessPastUB(bool fixed) {
    auto t = UB().Alloc<float>(64);
    Duplicate(t[fixed ? 0 : 196608 / 4], 0.0f, 64);  // <- accessPastUB
}

__global__ __cube__ void pastL0A(bool fixed) {
    TPipe pipe;
    TQue<TPosition::A2, 1> a;
    pipe.InitBuffer(a, 2, fixed ? 32768 : 65536);  // <- pastL0A
}

__global__ __vector__ void pastTilingSize(bool fixed) {
    TPipe pipe;
    Scratch all;
    pipe.InitBuffer(all, fixed ? 196352 : 196608);  // <- pastTilingSize
}

__global__ __vector__ void selectScratch(GM_ADDR x, GM_ADDR y, bool fixed) {
    TPipe pipe;
    Scratch values, small, rest;
    pipe.InitBuffer(values, 256);
    pipe.InitBuffer(small, 32);
    pipe.InitBuffer(rest, 196352 - 288);  // <- selectScratch note
    const auto t = values.Get<float>();
    Load(t, x, 64);
    Duplicate(rest.Get<float>()[((fixed ? 188416 - 256 : 188416) - 288) / 4], 0.0f, 64);
    CompareScalar(small.Get<uint8_t>(), t, 9.0f, CMPMODE::LT, 64);
    PipeBarrier<PIPE_V>();
    Select(t, small.Get<uint8_t>(), t, 9.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // <- selectScratch
    Store(y, t, 64);
}

__global__ __vector__ void longRepeat(bool fixed) {
    TPipe pipe;
    Scratch t;
    pipe.InitBuffer(t, 512);                                    // <- longRepeat note
    Duplicate(t.Get<float>(), 0.0f, 64, 2, 1, fixed ? 8 : 16);  // <- longRepeat
}

__global__ __vector__ void intoOtherHalf(GM_ADDR x, bool fixed) {
    TPipe pipe;
    InQueue in;
    pipe.InitBuffer(in, 2, 256);
    auto xLocal = in.AllocTensor<float>();
    DataCopy(xLocal, Gm(x), fixed ? 64 : 72);  // <- intoOtherHalf
    in.FreeTensor(xLocal);
}

__global__ __vector__ void gapPastEnd(GM_ADDR x, bool fixed) {
    auto t = UB().Alloc<float>(64);
    DataCopy(t, Gm(x), DataCopyParams(4, 1, fixed ? 1 : 2, 0));  // <- gapPastEnd
}

__global__ __vector__ void negativeIndex(GM_ADDR index, GM_ADDR table, bool fixed) {
    auto t = UB().Alloc<float>(8);
    const int32_t row = Gm<int32_t>(index).GetValue(0);
    DataCopy(t, Gm(table)[8 * (fixed ? row + 8 : row)], 8);  // <- negativeIndex
}

__global__ __vector__ void oddRow(GM_ADDR x, bool fixed) {
    auto t = UB().Alloc<float>(64);
    DataCopy(t[fixed ? 16 : 12], Gm(x), 8);  // <- oddRow
}

__global__ __vector__ void wideMask(bool fixed) {
    auto t = UB().Alloc<half>(256);
    Duplicate(t, half(0), fixed ? 128 : 129, 1, 1, 8);  // <- wideMask
}

__global__ __vector__ void bf16Arithmetic(bool fixed) {
    auto t = UB().Alloc<bfloat16_t>(128);
    if (!fixed) {
        Add(t, t, t, 128);  // <- bf16Arithmetic
    }
}

__global__ __vector__ void longGap(GM_ADDR x, bool fixed) {
    auto t = UB().Alloc<uint8_t>(64);
    DataCopy(t, Gm<uint8_t>(x), DataCopyParams(2, 1, fixed ? 0 : 65536, 0));  // <- longGap
}

__global__ __vector__ void shiftedInPlace(bool fixed) {
    auto t = UB().Alloc<float>(128);
    Abs(t[fixed ? 64 : 8], t, 64);  // <- shiftedInPlace
}

__global__ __vector__ void laterRepeat(bool fixed) {
    auto t = UB().Alloc<float>(256);
    Abs(t[fixed ? 128 : 64], t, 128);  // <- laterRepeat
}

__global__ __vector__ void widenInPlace(bool fixed) {
    auto t = UB().Alloc<float>(256);
    Cast(t, t[fixed ? 128 : 0].ReinterpretCast<half>(), RoundMode::CAST_NONE, 128);  // <- widenInPlace
}

__global__ __vector__ void accumulateInSrc0(bool fixed) {
    UB ub;
    auto sum = ub.Alloc<float>(64);
    auto rows = ub.Alloc<float>(256);
    if (fixed) {
        Add(sum, rows, sum, 64, 4, {1, 1, 1, 0, 8, 0});
    } else {
        Add(sum, sum, rows, 64, 4, {1, 1, 1, 0, 0, 8});  // <- accumulateInSrc0
    }
}

// What panics in Go crashes in C++.
__global__ __vector__ void goPanic(bool fixed) {
    const int counts[] = {1, 0};
    auto t = UB().Alloc<float>(64);
    const int* count = fixed ? counts : nullptr;
    Duplicate(t, 0.0f, 64 * *count);  // <- goPanic
}

__global__ __vector__ void endless(bool fixed) {
    for (int left = 7; left != 0; left -= fixed ? 1 : 2) {
        PipeBarrier<PIPE_V>();  // <- endless
    }
}
