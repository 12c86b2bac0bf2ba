// Faults of queues, and of flags that do not pair up.
#pragma once

#include "fractal.h"

// OneQueue is the frame of a kernel with one queue of 64 floats.
struct OneQueue {
    TPipe pipe;
    InQueue in;

    __aicore__ OneQueue() { pipe.InitBuffer(in, 1, 256); }
};

__global__ __vector__ void useAfterFree(bool fixed) {
    OneQueue op;
    auto x = op.in.AllocTensor<float>();
    if (!fixed) {
        op.in.FreeTensor(x);  // <- useAfterFree note
    }
    Duplicate(x, 0.0f, 64);  // <- useAfterFree
    if (fixed) {
        op.in.FreeTensor(x);
    }
}

__global__ __vector__ void freeTwice(bool fixed) {
    OneQueue op;
    auto x = op.in.AllocTensor<float>();
    op.in.FreeTensor(x);  // <- freeTwice note
    if (!fixed) {
        op.in.FreeTensor(x);  // <- freeTwice
    }
}

__global__ __vector__ void freeNothing(bool fixed) {
    OneQueue op;
    LocalTensor<float> x;
    if (fixed) {
        x = op.in.AllocTensor<float>();
    }
    op.in.FreeTensor(x);  // <- freeNothing
}

__global__ __vector__ void wrongQueue(bool fixed) {
    TPipe pipe;
    InQueue a, b;
    pipe.InitBuffer(a, 1, 32);
    pipe.InitBuffer(b, 1, 32);
    auto x = a.AllocTensor<float>();
    (fixed ? a : b).FreeTensor(x);  // <- wrongQueue
}

__global__ __vector__ void emptyQueue(bool fixed) {
    OneQueue op;
    auto x = op.in.AllocTensor<float>();  // <- emptyQueue note
    if (fixed) {
        op.in.EnQue(x);
    }
    x = op.in.DeQue<float>();  // <- emptyQueue
    op.in.FreeTensor(x);
}

template <int depth> __aicore__ inline void QueueTwo() {
    TPipe pipe;
    TQue<TPosition::VECIN, depth> in;
    pipe.InitBuffer(in, 2, 256);
    for (int i = 0; i < 2; i++) {
        in.EnQue(in.template AllocTensor<float>());  // <- pastDepth
    }
    for (int i = 0; i < 2; i++) {
        auto x = in.template DeQue<float>();
        in.FreeTensor(x);
    }
}

__global__ __vector__ void pastDepth(bool fixed) { fixed ? QueueTwo<2>() : QueueTwo<1>(); }

__global__ __vector__ void freeQueued(bool fixed) {
    OneQueue op;
    auto x = op.in.AllocTensor<float>();
    op.in.EnQue(x);
    if (fixed) {
        x = op.in.DeQue<float>();
    }
    op.in.FreeTensor(x);  // <- freeQueued
}

__global__ __vector__ void neverFreed(bool fixed) {
    OneQueue op;
    auto x = op.in.AllocTensor<float>();  // <- neverFreed
    if (fixed) {
        op.in.FreeTensor(x);
    }
}

__global__ __vector__ void manyBuffers(bool fixed) {
    TPipe pipe;
    Scratch t[65];
    for (int i = 0; i < (fixed ? 64 : 65); i++) {
        pipe.InitBuffer(t[i], 32);  // <- manyBuffers
    }
}

__global__ __vector__ void setNoWait(bool fixed) {
    SetFlag<HardEvent::V_MTE2>(EVENT_ID3);  // <- setNoWait
    if (fixed) {
        WaitFlag<HardEvent::V_MTE2>(EVENT_ID3);
    }
}

__global__ __vector__ void setTwice(bool fixed) {
    const auto second = fixed ? EVENT_ID1 : EVENT_ID0;
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);  // <- setTwice note
    SetFlag<HardEvent::MTE2_V>(second);     // <- setTwice
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(second);
}

__global__ __vector__ void queuesID(bool fixed) {
    OneQueue op;
    auto x = op.in.AllocTensor<float>();
    op.in.FreeTensor(x);  // <- queuesID note
    const TEventID id = fixed ? op.pipe.FetchEventID(HardEvent::V_MTE2) : 0;
    SetFlag<HardEvent::V_MTE2>(id);  // <- queuesID
    WaitFlag<HardEvent::V_MTE2>(id);
}

__global__ __vector__ void firstRound(bool fixed) {
    if (fixed) {
        SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
    }
    for (int round = 0; round < 3; round++) {
        WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);  // <- firstRound
        SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
    }
    WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);
}

__global__ __vector__ void waitTwice(bool fixed) {
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);   // <- waitTwice note
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);  // <- waitTwice note
    if (!fixed) {
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);  // <- waitTwice
    }
}

__global__ __cube__ void unitNeverFull(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    Mmad(f.c, f.a, f.b, Square(fixed ? 3 : 2));
    Fixpipe(Gm(y), f.c, OneFractal(3));  // <- unitNeverFull
}

__global__ __cube__ void unitNeverEmpty(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    Mmad(f.c, f.a, f.b, Square(fixed ? 2 : 3));  // <- unitNeverEmpty note
    Mmad(f.c, f.a, f.b, Square(3));              // <- unitNeverEmpty
    Fixpipe(Gm(y), f.c, OneFractal(3));
}

__global__ __cube__ void unitLeftFull(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    Mmad(f.c, f.a, f.b, Square(3));  // <- unitLeftFull
    Order<HardEvent::M_FIX>();
    Fixpipe(Gm(y), f.c, OneFractal(fixed ? 3 : 0));
}
