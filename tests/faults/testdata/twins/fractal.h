// The product of one fractal with itself, for the twins that run on a cube core.
#pragma once

#include "common.h"

const LoadData2DParams kOneLoad(0, 1, 0, 0, 0, false, 0);

struct Fractals {
    LocalTensor<half> l1, a, b;
    LocalTensor<float> c;

    __aicore__ Fractals() {
        l1 = LocalTensor<half>(TPosition::A1, 0, 256);
        a = LocalTensor<half>(TPosition::A2, 0, 256);
        b = LocalTensor<half>(TPosition::B2, 0, 256);
        c = LocalTensor<float>(TPosition::CO1, 0, 256);
    }
    // This one puts x into L0A and L0B, ready for pipe M.
    __aicore__ explicit Fractals(GM_ADDR x) : Fractals() {
        LoadData(a, Gm<half>(x), kOneLoad);
        LoadData(b, Gm<half>(x), kOneLoad);
        Order<HardEvent::MTE2_M>();
    }
};

__aicore__ inline MmadParams Square(uint8_t unitFlag = 0, bool fromZero = true) {
    return MmadParams(16, 16, 16, unitFlag, false, fromZero);
}

__aicore__ inline FixpipeParamsV220 OneFractal(uint8_t unitFlag = 0) {
    FixpipeParamsV220 params(16, 16, 16, 16, false);
    params.unitFlag = unitFlag;
    return params;
}
