// Stores to the same bytes, whose order may or may not matter.
#pragma once

#include "common.h"

__global__ __vector__ void neighbourMovesBack(GM_ADDR x, GM_ADDR y, bool fixed) {
    BackOff(x, y, GetBlockIdx(), [&] { SyncAllIf(fixed); });
}

__global__ __vector__ void constantFromData(GM_ADDR x, GM_ADDR y, bool fixed) {
    UB ub;
    const float value = fixed ? 3 : Gm(x).GetValue(GetBlockIdx());
    DataCopy(Gm(y), Filled(ub, value), 8);  // <- constantFromData
}

__global__ __vector__ void constantTouchedUp(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    Order<HardEvent::V_S>();
    t.SetValue(5, fixed ? 1.0f : GetBlockIdx());
    Order<HardEvent::S_MTE3>();
    DataCopy(Gm(y), t, 8);  // <- constantTouchedUp
}

__global__ __vector__ void equalWordInACopiedLine(GM_ADDR y, bool fixed) {
    UB ub;
    if (GetBlockIdx() == 1) {
        DataCopy(Gm(y), Filled(ub), 8);  // <- equalWordInACopiedLine note
    } else if (!fixed) {
        Gm(y).SetValue(0, 1.0f);  // <- equalWordInACopiedLine
    }
}

__global__ __vector__ void addAndMax(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    for (int turn = 0; turn < 2; turn++) {
        turn == 0 ? SetAtomicAdd<float>() : SetAtomicMax<float>();
        if (turn == GetBlockIdx()) {
            DataCopy(Gm(y), t, 8);  // <- addAndMax
        }
        SyncAllIf(fixed);
    }
    SetAtomicNone();
}

__global__ __vector__ void addAndMaxInOnePipe(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    for (int turn = 0; turn < 2; turn++) {
        turn == 0 ? SetAtomicAdd<float>() : SetAtomicMax<float>();
        DataCopy(Gm(y), t, 8);  // <- addAndMaxInOnePipe
        BarrierIf<PIPE_MTE3>(fixed);
    }
    SetAtomicNone();
}

__global__ __vector__ void floatsInAnyOrder(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    SetAtomicAdd<float>();
    for (int turn = 0; turn < 3; turn++) {
        if (turn == GetBlockIdx()) {
            DataCopy(Gm(y), t, 8);  // <- floatsInAnyOrder
        }
        SyncAllIf(fixed);
    }
    SetAtomicNone();
}
