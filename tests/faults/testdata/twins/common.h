// What the twins share. A twin is a kernel with its pair's name, whose parameters are the pair's tensors and `fixed`.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

using UB = LocalMemAllocator<Hardware::UB>;
using InQueue = TQue<TPosition::VECIN, 1>;
using OutQueue = TQue<TPosition::VECOUT, 1>;
using Scratch = TBuf<TPosition::VECCALC>;

constexpr int kManyTiles = 10000;  // more than the checker keeps one by one

template <class T = float> __aicore__ inline GlobalTensor<T> Gm(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// Order makes an event's second pipe wait for its first.
template <HardEvent event> __aicore__ inline void Order(bool wanted = true) {
    if (wanted) {
        const TEventID id = GetTPipePtr() == nullptr ? 0 : GetTPipePtr()->FetchEventID(event);
        SetFlag<event>(id);
        WaitFlag<event>(id);
    }
}

template <pipe_t pipe> __aicore__ inline void BarrierIf(bool wanted) {
    if (wanted) {
        PipeBarrier<pipe>();
    }
}

__aicore__ inline void SyncAllIf(bool wanted) {
    if (wanted) {
        SyncAll();
    }
}

template <class T> __aicore__ inline void Flush(const GlobalTensor<T>& line, bool wanted = true) {
    if (wanted) {
        DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(line);
    }
}

// Dawdle lets 10 us pass, and orders no pipe with another.
__aicore__ inline void Dawdle() {
    for (const int64_t until = GetSystemCycle() + 500; GetSystemCycle() < until;) {
        for (int i = 0; i < 100; i++) {
            PipeBarrier<PIPE_MTE2>();
        }
    }
}

// Load leaves elements ready for pipe V, and Store takes a result of that pipe.
template <class T> __aicore__ inline void Load(const LocalTensor<T>& to, GM_ADDR from, int elements) {
    DataCopy(to, Gm<T>(from), elements);
    Order<HardEvent::MTE2_V>();
}
template <class T> __aicore__ inline void Store(GM_ADDR to, const LocalTensor<T>& from, int elements) {
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm<T>(to), from, elements);
}

// Filled returns a block that is ready to be stored, followed by a block to load into.
__aicore__ inline LocalTensor<float> Filled(UB& ub, float value = 1) {
    auto t = ub.Alloc<float>(16);
    Duplicate(t, value, 8);
    Order<HardEvent::V_MTE3>();
    return t;
}

// ReadNeighbour passes a block to the next core through the workspace.
template <class Between> __aicore__ inline void ReadNeighbour(UB& ub, GM_ADDR workspace, GM_ADDR y, Between between) {
    const auto t = Filled(ub);
    const int64_t me = GetBlockIdx();
    DataCopy(Gm(workspace)[8 * me], t, 8);  // <- noSyncAll note
    between();
    const auto next = Gm(workspace)[8 * ((me + 1) % 4)];
    DataCopy(t[8], next, 8);  // <- noSyncAll, noSoftSyncAll, setOnWrongPipe, onlyThePair, waitsForTheWrongBlock, noWaitAtGroupBarrier, tooFewUsedCores
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(Gm(y)[8 * me], t[8], 8);
}

// BackOff doubles 12 elements in two blocks of 8, the second of which is moved back over the first.
template <class Between> __aicore__ inline void BackOff(GM_ADDR x, GM_ADDR y, int64_t only, Between between) {
    auto t = UB().Alloc<float>(16);
    for (int i = 0; i < 2; i++) {
        if (only < 0 || only == i) {
            DataCopy(t[8 * i], Gm(x)[4 * i], 8);
            Order<HardEvent::MTE2_V>();
            Muls(t[8 * i], t[8 * i], 2.0f, 8);
            Order<HardEvent::V_MTE3>();
            DataCopy(Gm(y)[4 * i], t[8 * i], 8);  // <- tailMovedBack, neighbourMovesBack
        }
        between();
    }
}
