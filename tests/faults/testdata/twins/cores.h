// Faults that take more than one core.
#pragma once

#include "fractal.h"

__global__ __vector__ void noSyncAll(GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    ReadNeighbour(ub, workspace, y, [&] { fixed ? SyncAll() : PipeBarrier<PIPE_ALL>(); });
}

__global__ __vector__ void setOnWrongPipe(GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    ReadNeighbour(ub, workspace, y, [&] {
        fixed ? CrossCoreSetFlag<0, PIPE_MTE3>(0) : CrossCoreSetFlag<0, PIPE_V>(0);
        CrossCoreWaitFlag(0);
    });
}

__global__ __vector__ void onlyThePair(GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    ReadNeighbour(ub, workspace, y, [&] {
        fixed ? CrossCoreSetFlag<0, PIPE_MTE3>(0) : CrossCoreSetFlag<1, PIPE_MTE3>(0);
        CrossCoreWaitFlag(0);
    });
}

__global__ __vector__ void clearedLate(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    if (GetBlockIdx() == 0) {
        DataCopy(Gm(y), t, 8);  // <- clearedLate note
    }
    PipeBarrier<PIPE_ALL>();
    SyncAllIf(fixed);
    SetAtomicAdd<float>();
    DataCopy(Gm(y), t, 8);  // <- clearedLate
    SetAtomicNone();
}

__global__ __vector__ void columnsOverlap(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(64);
    const int me = GetBlockIdx(), columns = fixed ? 5 : 6 - me;
    Duplicate(t, static_cast<float>(me), 64);
    Order<HardEvent::V_MTE3>();
    DataCopyPad(Gm(y)[5 * me], t, DataCopyExtParams(8, 4 * columns, 0, 4 * (10 - columns), 0));  // <- columnsOverlap
}

__global__ __vector__ void laterRound(GM_ADDR workspace, bool fixed) {
    UB ub;
    const int me = GetBlockIdx(), slot = me % (fixed ? 100 : 40);
    DataCopy(Gm(workspace)[8 * slot], Filled(ub, me), 8);  // <- laterRound
}

__global__ __vector__ void afterTheBarrier(GM_ADDR workspace, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    for (int tile = 0; tile < kManyTiles; tile++) {
        SyncAllIf(tile == 100);
        if (GetBlockIdx() == 0) {
            DataCopy(Gm(workspace)[8 * tile], t, 8);  // <- afterTheBarrier note
        } else {
            Duplicate(t[8], 0.0f, 8, 255, 1, 0);  // long, so that the writer is far ahead
        }
        PipeBarrier<PIPE_ALL>();
    }
    if (GetBlockIdx() == 1) {
        DataCopy(t[8], Gm(workspace)[8 * (fixed ? 99 : 100)], 8);  // <- afterTheBarrier
    }
}

// PingPong passes results from a cube core to its vector cores through two slots, and lets the cube run some ahead.
template <pipe_t setOn> __aicore__ inline void PingPong(GM_ADDR x, GM_ADDR workspace, GM_ADDR y, int ahead) {
    constexpr int kRounds = 6, kFull = 0, kFree = 1;
    if ASCEND_IS_AIC {
        const Fractals f(x);
        Mmad(f.c, f.a, f.b, Square());
        Order<HardEvent::M_FIX>();
        for (int round = 0; round < kRounds; round++) {
            if (round >= ahead) {
                CrossCoreWaitFlag(kFree);
            }
            Fixpipe(Gm(workspace)[round % 2 * 256], f.c, OneFractal());  // <- slotNotFreed note, setBeforeFixpipe note
            CrossCoreSetFlag<2, setOn>(kFull);
        }
        return;
    }
    auto t = UB().Alloc<float>(128);
    const int share = 128 * GetSubBlockIdx();
    for (int round = 0; round < kRounds; round++) {
        CrossCoreWaitFlag(kFull);
        DataCopy(t, Gm(workspace)[round % 2 * 256 + share], 128);  // <- slotNotFreed, setBeforeFixpipe
        if (round < kRounds - ahead) {
            CrossCoreSetFlag<2, PIPE_MTE2>(kFree);
        }
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(Gm(y)[256 * round + share], t, 128);
        Order<HardEvent::MTE3_MTE2>();
    }
}

__global__ __mix__(1, 2) void slotNotFreed(GM_ADDR x, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    PingPong<PIPE_FIX>(x, workspace, y, fixed ? 2 : 3);
}
__global__ __mix__(1, 2) void setBeforeFixpipe(GM_ADDR x, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    fixed ? PingPong<PIPE_FIX>(x, workspace, y, 2) : PingPong<PIPE_M>(x, workspace, y, 2);
}

__global__ __mix__(1, 2) void oneVectorSets(bool fixed) {
    if ASCEND_IS_AIC {
        CrossCoreWaitFlag(4);  // <- oneVectorSets
    } else if (fixed || GetSubBlockIdx() == 0) {
        CrossCoreSetFlag<2, PIPE_MTE3>(4);  // <- oneVectorSets note
    }
}

__global__ __mix__(1, 2) void bothWaitFirst(bool fixed) {
    if ASCEND_IS_AIC {
        if (!fixed) {
            CrossCoreWaitFlag(1);  // <- bothWaitFirst
        }
        CrossCoreSetFlag<2, PIPE_FIX>(0);
        return;
    }
    CrossCoreWaitFlag(0);  // <- bothWaitFirst note
    if (!fixed) {
        CrossCoreSetFlag<2, PIPE_MTE3>(1);
    }
}

__global__ __vector__ void barrierInLoop(bool fixed) {
    for (int row = GetBlockIdx(); row < (fixed ? 8 : 6); row += 4) {
        SyncAll();  // <- barrierInLoop
    }
}

__global__ __mix__(1, 2) void cubeStaysAway(bool fixed) {
    if (fixed || g_coreType == AIV) {
        SyncAll<false>();  // <- cubeStaysAway
    }
}

__global__ __vector__ void moreBlocksThanCores(bool fixed) {
    if (!fixed) {
        SyncAll();  // <- moreBlocksThanCores
    }
}

__global__ __mix__(1, 2) void idTooHigh(bool fixed) {
    if ASCEND_IS_AIC {
        CrossCoreSetFlag<2, PIPE_FIX>(fixed ? 1 : 17);  // <- idTooHigh
    } else {
        CrossCoreWaitFlag(1);
    }
}

__global__ __vector__ void syncAllsID(bool fixed) {
    SyncAll();                                        // <- syncAllsID note
    CrossCoreSetFlag<0, PIPE_MTE3>(fixed ? 10 : 12);  // <- syncAllsID
    CrossCoreWaitFlag(fixed ? 10 : 12);
}

// RunAhead has the cube core signal with no flag back.
__aicore__ inline void RunAhead(int rounds, bool slow) {
    for (int round = 0; round < rounds; round++) {
        if (slow && (round == 0 || round == rounds - 1)) {
            Dawdle();
        }
        if ASCEND_IS_AIC {
            CrossCoreSetFlag<2, PIPE_FIX>(0);  // <- counterOverflows
        } else {
            CrossCoreWaitFlag(0);  // <- counterMayOverflow, counterOverflows note
        }
    }
}

__global__ __mix__(1, 2) void counterOverflows(bool fixed) { RunAhead(fixed ? 15 : 16, g_coreType == AIV); }
__global__ __mix__(1, 2) void counterMayOverflow(bool fixed) { RunAhead(fixed ? 15 : 16, g_coreType == AIC); }

__global__ __mix__(1, 2) void countLeft(bool fixed) {
    if ASCEND_IS_AIC {
        CrossCoreSetFlag<2, PIPE_FIX>(0);  // <- countLeft
    } else if (fixed || GetSubBlockIdx() == 0) {
        CrossCoreWaitFlag(0);
    }
}

__global__ __mix__(1, 2) void halfARound(bool fixed) {
    if (!fixed && g_coreType == AIV && GetSubBlockIdx() == 0) {
        CrossCoreSetFlag<2, PIPE_MTE3>(0);  // <- halfARound
    }
}

__global__ __vector__ void staleForCopy(GM_ADDR word, bool fixed) {
    auto t = UB().Alloc<float>(8);
    Gm(word).SetValue(0, 7.0f);  // <- staleForCopy note
    Flush(Gm(word), fixed);
    Order<HardEvent::S_MTE2>();
    DataCopy(t, Gm(word), 8);  // <- staleForCopy
}

// FlushAfterBarrier flushes too late, though in time for this run: the reader takes long.
__aicore__ inline void FlushAfterBarrier(GM_ADDR word, int writer, bool fixed) {
    if (GetBlockIdx() != writer) {
        SyncAll();
        Dawdle();
        Gm(word).GetValue(0);  // <- staleFromFirst, staleFromLast
        return;
    }
    Gm(word).SetValue(0, 7.0f);  // <- staleFromFirst note, staleFromLast note
    Flush(Gm(word), fixed);
    SyncAll();
    Flush(Gm(word));
}

__global__ __vector__ void staleFromFirst(GM_ADDR word, bool fixed) { FlushAfterBarrier(word, 0, fixed); }
__global__ __vector__ void staleFromLast(GM_ADDR word, bool fixed) { FlushAfterBarrier(word, 1, fixed); }

__global__ __vector__ void readAgain(GM_ADDR workspace, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    if (GetBlockIdx() == 0) {
        DataCopy(Gm(workspace), t, 8);  // C++ may not read junk, even to drop it
    }
    SyncAll();
    Gm(workspace).GetValue(0);  // <- readAgain note
    SyncAll();
    if (GetBlockIdx() == 0) {
        DataCopy(Gm(workspace), t, 8);  // <- readAgain note
    }
    SyncAll();
    Flush(Gm(workspace), fixed);
    Gm(workspace).GetValue(1);  // <- readAgain
}

__global__ __vector__ void sixtyBytesApart(GM_ADDR workspace, bool fixed) {
    reinterpret_cast<__gm__ int32_t*>(workspace)[(fixed ? 16 : 15) * GetBlockIdx()] = 1;  // <- sixtyBytesApart
}
