// Races within one core.
#pragma once

#include "queues.h"

__global__ __vector__ void noEnQue(GM_ADDR x, GM_ADDR y, bool fixed) {
    OneQueue op;
    auto t = op.in.AllocTensor<float>();
    DataCopy(t, Gm(x), 64);  // <- noEnQue note
    if (fixed) {
        op.in.EnQue(t);
        t = op.in.DeQue<float>();
    }
    Muls(t, t, 2.0f, 64);  // <- noEnQue
    Store(y, t, 64);
    op.in.FreeTensor(t);
}

// StoreFromVecin relies on a queue for a pair of pipes that it does not join.
__aicore__ inline void StoreFromVecin(GM_ADDR x, GM_ADDR y, bool fixed) {
    OneQueue op;
    for (int offset = 0; offset < 128; offset += 64) {
        auto t = op.in.AllocTensor<float>();
        DataCopy(t, Gm(x)[offset], 64);  // <- storeFromVecin, followsFromAnother
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(Gm(y)[offset], t, 64);  // <- storeFromVecin note
        Order<HardEvent::MTE3_MTE2>(fixed);
        op.in.FreeTensor(t);
    }
}

__global__ __vector__ void storeFromVecin(GM_ADDR x, GM_ADDR y, bool fixed) { StoreFromVecin(x, y, fixed); }
__global__ __vector__ void followsFromAnother(GM_ADDR x, GM_ADDR y, bool fixed) { StoreFromVecin(x, y, fixed); }

__global__ __vector__ void setTooEarly(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(64);
    SetFlag<HardEvent::V_MTE3>(EVENT_ID0);   // <- setTooEarly note
    Duplicate(t, 1.0f, 64);                  // <- setTooEarly note
    WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);  // <- setTooEarly note
    Order<HardEvent::V_MTE3>(fixed);
    DataCopy(Gm(y), t, 64);  // <- setTooEarly
}

__global__ __vector__ void longAgo(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(64);
    DataCopy(t, Gm(x), 64);  // <- longAgo note
    Dawdle();                // the load is long over in this run
    Order<HardEvent::MTE2_MTE3>(fixed);
    DataCopy(Gm(y), t, 64);  // <- longAgo
}

__global__ __vector__ void interleavedBlocks(GM_ADDR x, bool fixed) {
    auto t = UB().Alloc<float>(256);
    DataCopy(t, Gm(x), DataCopyParams{8, 1, 0, 1});  // <- interleavedBlocks note
    Duplicate(t[8], 0.0f, 64, 1, fixed ? 2 : 3, 0);  // <- interleavedBlocks
}

__global__ __vector__ void interleavedLanes(bool fixed) {
    auto t = UB().Alloc<float>(128);
    uint64_t even[2] = {0x5555555555555555, 0}, odd[2] = {even[0] << 1 | (fixed ? 0 : 1ULL << 62), 0};
    Duplicate(t, 0.0f, even, 2, 1, 8);  // <- interleavedLanes note
    Duplicate(t, 1.0f, odd, 2, 1, 8);   // <- interleavedLanes
}

__global__ __vector__ void scalarStore(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(8);
    for (int i = 0; i < 8; i++) {
        t.SetValue(i, 1.0f);  // <- scalarStore note
    }
    Order<HardEvent::S_MTE3>(fixed);
    DataCopy(Gm(y), t, 8);  // <- scalarStore
}

__global__ __vector__ void zeroThenLoad(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(128);
    Duplicate(t, 0.0f, 128);  // <- zeroThenLoad note
    Order<HardEvent::V_MTE2>(fixed);
    DataCopy(t, Gm(x), 64);  // <- zeroThenLoad
    PipeBarrier<PIPE_ALL>();
    Store(y, t, 64);
}

__global__ __vector__ void acrossReset(GM_ADDR y, bool fixed) {
    TPipe pipe;
    Scratch first, second;
    pipe.InitBuffer(first, 256);
    Duplicate(first.Get<float>(), 1.0f, 64);
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), first.Get<float>(), 64);  // <- acrossReset note
    Order<HardEvent::MTE3_V>(fixed);
    pipe.Reset();
    pipe.InitBuffer(second, 256);
    Duplicate(second.Get<float>(), 2.0f, 64);  // <- acrossReset
}

__global__ __vector__ void overlappingLoads(GM_ADDR x, bool fixed) {
    auto t = UB().Alloc<float>(64);
    for (int row = 0; row < 2; row++) {
        DataCopy(t[row * (fixed ? 16 : 8)], Gm(x), 16);  // <- overlappingLoads
    }
}

__global__ __vector__ void throughGM(GM_ADDR workspace, bool fixed) {
    auto t = UB().Alloc<float>(16);
    Duplicate(t, 1.0f, 8);
    for (int tile = 0; tile < kManyTiles; tile++) {
        Order<HardEvent::V_MTE3>();
        DataCopy(Gm(workspace)[8 * tile], t, 8);  // <- throughGM note
        PipeBarrier<PIPE_MTE3>();
    }
    Order<HardEvent::MTE3_MTE2>(fixed);
    DataCopy(t[8], Gm(workspace)[24], 8);  // <- throughGM
}

__global__ __vector__ void afterCompaction(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(800);
    Duplicate(t, 1.0f, 8);  // <- afterCompaction note
    for (int tile = 0; tile < kManyTiles; tile++) {
        Duplicate(t[8 + 8 * (tile % 99)], 0.0f, 8);
        PipeBarrier<PIPE_V>();
    }
    Order<HardEvent::V_MTE3>(fixed);
    DataCopy(Gm(y), t, 8);  // <- afterCompaction
}

// CubeWithout is two rounds of a product, whose faulty form lacks one event.
template <HardEvent missing> __aicore__ inline void CubeWithout(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f;
    DataCopy(f.l1, Gm<half>(x), 256);  // <- l1NotLoaded note
    Order<HardEvent::MTE2_MTE1>(fixed || missing != HardEvent::MTE2_MTE1);
    for (int round = 0; round < 2; round++) {
        LoadData(f.a, f.l1, kOneLoad);  // <- l1NotLoaded, l0NotLoaded note, l0StillRead
        LoadData(f.b, f.l1, kOneLoad);
        Order<HardEvent::MTE1_M>(fixed || missing != HardEvent::MTE1_M);
        Mmad(f.c, f.a, f.b, Square());  // <- l0NotLoaded, l0cNotDone note, l0StillRead note, l0cStillRead
        Order<HardEvent::M_FIX>(fixed || missing != HardEvent::M_FIX);
        Order<HardEvent::M_MTE1>(fixed || missing != HardEvent::M_MTE1);
        Fixpipe(Gm(y), f.c, OneFractal());  // <- l0cNotDone, l0cStillRead note
        Order<HardEvent::FIX_M>(fixed || missing != HardEvent::FIX_M);
    }
}

__global__ __cube__ void l1NotLoaded(GM_ADDR x, GM_ADDR y, bool fixed) { CubeWithout<HardEvent::MTE2_MTE1>(x, y, fixed); }
__global__ __cube__ void l0NotLoaded(GM_ADDR x, GM_ADDR y, bool fixed) { CubeWithout<HardEvent::MTE1_M>(x, y, fixed); }
__global__ __cube__ void l0cNotDone(GM_ADDR x, GM_ADDR y, bool fixed) { CubeWithout<HardEvent::M_FIX>(x, y, fixed); }
__global__ __cube__ void l0StillRead(GM_ADDR x, GM_ADDR y, bool fixed) { CubeWithout<HardEvent::M_MTE1>(x, y, fixed); }
__global__ __cube__ void l0cStillRead(GM_ADDR x, GM_ADDR y, bool fixed) { CubeWithout<HardEvent::FIX_M>(x, y, fixed); }

__global__ __cube__ void smallMmads(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    for (int step = 0; step < 2; step++) {
        Mmad(f.c, f.a, f.b, Square(0, step == 0));  // <- smallMmads
        BarrierIf<PIPE_M>(fixed);
    }
    Order<HardEvent::M_FIX>();
    Fixpipe(Gm(y), f.c, OneFractal());
}

__global__ __cube__ void unitFlagOnLastOnly(GM_ADDR x, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    for (int round = 0; round < 2; round++) {
        Mmad(f.c, f.a, f.b, Square(fixed ? 2 : 0));  // <- unitFlagOnLastOnly
        Mmad(f.c, f.a, f.b, Square(3));
        Fixpipe(Gm(y), f.c, OneFractal(3));  // <- unitFlagOnLastOnly note
    }
}

__global__ __cube__ void resultReadBack(GM_ADDR x, GM_ADDR workspace, bool fixed) {
    const Fractals f(x);
    Mmad(f.c, f.a, f.b, Square());
    Order<HardEvent::M_FIX>();
    Order<HardEvent::M_MTE2>();
    FixpipeParamsV220 toHalf = OneFractal();
    toHalf.quantPre = QuantMode_t::F322F16;
    Fixpipe(Gm<half>(workspace), f.c, toHalf);  // <- resultReadBack note
    BarrierIf<PIPE_ALL>(fixed);
    LoadData(f.a, Gm<half>(workspace), kOneLoad);  // <- resultReadBack
}
