// Races with an access that lies far back.
#pragma once

#include "common.h"

// Shuffled is a permutation of the numbers below a count whose only prime factors are 2, 3 and 5.
__aicore__ inline int64_t Shuffled(int64_t i, int64_t count) { return (30 * i * i + 7919 * i) % count; }

// Scatter stores the rows in no pattern. Unless it is fixed, the very last one lands on the very first.
__aicore__ inline void Scatter(GM_ADDR workspace, bool fixed) {
    constexpr int kRows = 40000;
    auto t = UB().Alloc<float>(16);
    Duplicate(t, static_cast<float>(GetBlockIdx()), 8);
    Duplicate(t[8], -1.0f, 8);
    Order<HardEvent::V_MTE3>();
    for (int i = GetBlockIdx(); i < kRows - 1; i += GetBlockNum()) {
        DataCopy(Gm(workspace)[8 * Shuffled(i, kRows)], t, 8);
    }
    if (GetBlockIdx() == GetBlockNum() - 1) {
        const int64_t last = Shuffled(fixed ? kRows - 1 : 0, kRows);
        DataCopy(Gm(workspace)[8 * last], t[8], 8);  // <- scatterCollides, scatterCollidesWithItself
    }
}

__global__ __vector__ void scatterCollides(GM_ADDR workspace, bool fixed) { Scatter(workspace, fixed); }
__global__ __vector__ void scatterCollidesWithItself(GM_ADDR workspace, bool fixed) { Scatter(workspace, fixed); }

__global__ __vector__ void columnsCollide(GM_ADDR workspace, bool fixed) {
    auto t = UB().Alloc<float>(64);
    Duplicate(t, 1.0f, 32);
    Order<HardEvent::V_MTE3>();
    for (int i = 0; i < 3000; i++) {
        if (const int64_t column = Shuffled(i, 3000); column % 2 == GetBlockIdx()) {
            DataCopy(Gm(workspace)[8 * column], t, DataCopyParams{4, 1, 0, 2999});
        }
    }
    PipeBarrier<PIPE_ALL>();
    if (GetBlockIdx() == 1) {
        DataCopy(t[32], Gm(workspace)[8 * (2 * 3000 + (fixed ? 1235 : 1234))], 8);  // <- columnsCollide
    }
}

__global__ __vector__ void oldTile(GM_ADDR workspace, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    for (int tile = 0; tile < 100; tile++) {
        DataCopy(Gm(workspace)[8 * tile], t, 8);  // <- oldTile note
        PipeBarrier<PIPE_MTE3>();
        if (tile == 10) {
            SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
        }
    }
    WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
    DataCopy(t[8], Gm(workspace)[8 * (fixed ? 10 : 11)], 8);  // <- oldTile
}

__global__ __vector__ void oldTileOfAnotherCore(GM_ADDR workspace, bool fixed) {
    auto t = UB().Alloc<float>(64);
    Duplicate(t, 1.0f, 32);
    Order<HardEvent::V_MTE3>();
    for (int tile = 0; tile < kManyTiles; tile++) {
        if (GetBlockIdx() == 0) {
            DataCopy(Gm(workspace)[32 * tile], t, 32);
            PipeBarrier<PIPE_MTE3>();
            Order<HardEvent::MTE3_V>(tile == 10);
        }
        if (tile >= 20 && tile % 2 == 0) {
            CrossCoreSetFlag<0, PIPE_V>(0);  // which covers the tiles up to 10, and no more
            CrossCoreWaitFlag(0);
        }
    }
    if (GetBlockIdx() == 1) {
        DataCopy(t[32], Gm(workspace)[32 * (fixed ? 10 : 11)], 8);  // <- oldTileOfAnotherCore
    }
}
