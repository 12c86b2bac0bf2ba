// Faults of an instruction that has passed before, and so is not decoded again.
#pragma once

#include "common.h"

__global__ __vector__ void junkInTheThirdRound(GM_ADDR y, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    auto junk = ub.Alloc<float>(64);
    Duplicate(t, 1.0f, 64);
    for (int round = 0; round < 3; round++) {
        if (round == 2 && !fixed) {
            Abs(t, junk, 64);  // <- junkInTheThirdRound note
        }
        PipeBarrier<PIPE_ALL>();
        DataCopy(Gm(y)[64 * round], t, 64);  // <- junkInTheThirdRound
        PipeBarrier<PIPE_ALL>();
    }
}

__global__ __vector__ void junkDecidesInTheThirdRound(GM_ADDR x, GM_ADDR y, bool fixed) {
    UB ub;
    auto whole = ub.Alloc<float>(64);
    auto tail = ub.Alloc<float>(64);
    auto t = ub.Alloc<float>(64);
    auto bits = ub.Alloc<uint8_t>(32);
    DataCopy(whole, Gm(x), 64);
    PipeBarrier<PIPE_ALL>();
    Abs(tail, whole, fixed ? 64 : 60);
    for (int round = 0; round < 3; round++) {
        PipeBarrier<PIPE_ALL>();
        Compare(bits, round == 2 ? tail : whole, whole, CMPMODE::LT, 64);  // <- junkDecidesInTheThirdRound note
        PipeBarrier<PIPE_V>();
        Select(t, bits, whole, whole, SELMODE::VSEL_CMPMASK_SPR, 64);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Gm(y)[64 * round], t, 64);  // <- junkDecidesInTheThirdRound
    }
}

__global__ __vector__ void sameCopyFromAShorterTensor(GM_ADDR longer, GM_ADDR shorter, bool fixed) {
    auto t = UB().Alloc<float>(64);
    for (int i = 0; i < 2; i++) {
        DataCopy(t, Gm(i == 0 || fixed ? longer : shorter), 64);  // <- sameCopyFromAShorterTensor
        PipeBarrier<PIPE_MTE2>();
    }
}

__global__ __vector__ void sameAddressInAShorterBuffer(bool fixed) {
    LocalTensor<float> first(TPosition::VECCALC, 0, 64);
    LocalTensor<float> second(TPosition::VECCALC, 0, fixed ? 64 : 32);  // <- sameAddressInAShorterBuffer note
    for (int i = 0; i < 2; i++) {
        Duplicate(i == 0 ? first : second, 1.0f, 64);  // <- sameAddressInAShorterBuffer
        PipeBarrier<PIPE_V>();
    }
}
