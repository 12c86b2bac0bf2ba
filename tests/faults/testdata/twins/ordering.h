// The libraries that order cores, and the stores past the scalar cache.
#pragma once

#include "common.h"

__global__ __vector__ void waitsForTheWrongBlock(GM_ADDR sync, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    const auto flag = ub.Alloc<int32_t>(8);
    ReadNeighbour(ub, workspace, y, [&] {
        IBSet(Gm<int32_t>(sync), flag, GetBlockIdx(), 0);
        IBWait(Gm<int32_t>(sync), flag, (GetBlockIdx() + (fixed ? 1 : 3)) % 4, 0);
    });
}

__global__ __vector__ void noWaitAtGroupBarrier(GM_ADDR sync, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    GroupBarrier<PipeMode::MTE3_MODE> barrier(sync, 4, 4);
    ReadNeighbour(ub, workspace, y, [&] {
        barrier.Arrive(GetBlockIdx());
        if (fixed) {
            barrier.Wait(GetBlockIdx());
        }
    });
}

__global__ __vector__ void tooFewUsedCores(GM_ADDR sync, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    const auto flags = ub.Alloc<int32_t>(32);
    ReadNeighbour(ub, workspace, y, [&] { SyncAll(Gm<int32_t>(sync), flags, fixed ? 4 : 3); });
}

__global__ __vector__ void outOfTurn(GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    auto sync = Gm<int32_t>(workspace);
    auto flags = ub.Alloc<int32_t>(40);
    const auto t = Filled(ub, static_cast<float>(GetBlockIdx() + 1));
    InitDetermineComputeWorkspace(sync, flags);
    if (fixed) {
        WaitPreBlock(sync, flags);
    }
    DataCopy(Gm(y), t, 8);  // <- outOfTurn
    if (fixed) {
        NotifyNextBlock(sync, flags);
    }
}

__global__ __vector__ void flagOvertakesData(GM_ADDR words, GM_ADDR y, bool fixed) {
    auto* flag = reinterpret_cast<__gm__ int32_t*>(words);
    if (GetBlockIdx() == 0) {
        WriteGmByPassDCache(flag + 1, 7);
        if (fixed) {
            DataSyncBarrier<MemDsbT::DDR>();
        } else {
            DataSyncBarrier<MemDsbT::UB>();
        }
        WriteGmByPassDCache(flag, 1);  // <- flagOvertakesData note
        return;
    }
    while (ReadGmByPassDCache(flag) == 0) {
    }
    const int32_t data = ReadGmByPassDCache(flag + 1);  // <- flagOvertakesData
    WriteGmByPassDCache(reinterpret_cast<__gm__ int32_t*>(y), data);
}

__global__ __vector__ void cacheUndoesBypass(GM_ADDR y, bool fixed) {
    Gm<int32_t>(y).SetValue(0, 1);  // <- cacheUndoesBypass
    if (fixed) {
        dcci(y, cache_line_t::SINGLE_CACHE_LINE, dcci_dst_t::CACHELINE_OUT);
        dsb(DSB_DDR);
    }
    WriteGmByPassDCache(Gm<int32_t>(y).GetPhyAddr(1), 2);  // <- cacheUndoesBypass note
}

__global__ __vector__ void preloadedTooEarly(GM_ADDR workspace, GM_ADDR y, bool fixed) {
    const auto word = Gm<int32_t>(workspace);
    if (!fixed) {
        DataCachePreload(Gm<uint64_t>(workspace), int64_t{8});  // <- preloadedTooEarly note
    }
    WriteGmByPassDCache(word.GetPhyAddr(), 5);
    DataSyncBarrier<MemDsbT::DDR>();
    Gm<int32_t>(y).SetValue(0, word.GetValue(0));  // <- preloadedTooEarly
}
