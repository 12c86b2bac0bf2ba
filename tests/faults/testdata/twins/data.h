// Faults in what the bytes hold.
#pragma once

#include "fractal.h"

__global__ __vector__ void lastRowsDropped(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    const int rows = fixed ? (10 + 3) / 4 : 10 / 4, first = GetBlockIdx() * rows;
    for (int row = first; row < first + rows && row < 10; row++) {
        DataCopy(Gm(y)[8 * row], t, 8);  // <- lastRowsDropped
    }
}

__global__ __vector__ void neverZeroed(GM_ADDR x, GM_ADDR y, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    auto sum = ub.Alloc<float>(64);
    Load(t, x, 64);
    if (fixed) {
        Duplicate(sum, 0.0f, 64);
        PipeBarrier<PIPE_V>();
    }
    Add(sum, sum, t, 64);  // <- neverZeroed note
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), sum, 64);  // <- neverZeroed
}

__global__ __vector__ void maskedOffLane(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(64);
    uint64_t mask[2] = {fixed ? ~0ULL : ~(1ULL << 37), 0};
    Duplicate(t, 1.0f, mask, 1, 1, 8);
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), t, 64);  // <- maskedOffLane
}

// The simulator does not see C++ branch, so the finding is at the read.
__global__ __vector__ void branchOnJunk(bool fixed) {
    auto count = UB().Alloc<int32_t>(8);
    if (fixed) {
        count.SetValue(0, 1);
    }
    const int32_t n = count.GetValue(0);  // <- branchOnJunk
    if (n > 0) {
        PipeBarrier<PIPE_V>();
    }
}

__global__ __cube__ void sumOntoJunk(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    Mmad(f.c, f.a, f.b, Square(0, fixed));  // <- sumOntoJunk note
    Order<HardEvent::M_FIX>();
    Fixpipe(Gm(y), f.c, OneFractal());  // <- sumOntoJunk
}

__global__ __vector__ void earlierBlocksBytes(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(8);
    if (fixed || GetBlockIdx() < 40) {
        Duplicate(t, 1.0f, 8);
    }
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y)[8 * GetBlockIdx()], t, 8);  // <- earlierBlocksBytes
}

__global__ __vector__ void repeatedFirstElement(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(8);
    DataCopyPad(t, Gm(x), DataCopyExtParams{1, 20, 0, 0, 0}, {});  // <- repeatedFirstElement note
    Order<HardEvent::MTE2_V>();
    WholeReduceSum(t, t, fixed ? 5 : 8, 1, 1, 1, 8);  // <- repeatedFirstElement
    Order<HardEvent::V_MTE3>();
    DataCopyPad(Gm(y), t, DataCopyExtParams{1, 4, 0, 0, 0});
}

__global__ __vector__ void expOverflows(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(128);
    Load(t, x, 128);
    Adds(t, t, fixed ? -128.0f : 0.0f, 128);
    PipeBarrier<PIPE_V>();
    Exp(t, t, 128);  // <- expOverflows
    PipeBarrier<PIPE_V>();
    Abs(t, t, 128);
    Store(y, t, 128);
}

__global__ __vector__ void readsJunk(bool fixed) {
    auto t = UB().Alloc<float>(64);
    Duplicate(t, 1.0f, 60);
    PipeBarrier<PIPE_V>();
    Abs(t, t, fixed ? 60 : 64);  // <- readsJunk
}

__global__ __vector__ void neverRead(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(64);
    if (!fixed) {
        Duplicate(t, 1.0f, 64);  // <- neverRead
        PipeBarrier<PIPE_V>();
    }
    Duplicate(t, 2.0f, 64);  // <- neverRead note
    Store(y, t, 64);
}

__global__ __vector__ void inputIgnored(GM_ADDR bias, bool fixed) {
    if (fixed) {
        auto t = UB().Alloc<float>(8);
        Load(t, bias, 8);
    }
}
