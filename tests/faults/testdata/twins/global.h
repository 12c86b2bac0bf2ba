// Marks in GM, and on their way through it.
#pragma once

#include "fractal.h"

// RoundTrip takes results of pipe V to the workspace, and returns them in a new buffer.
__aicore__ inline LocalTensor<float> RoundTrip(UB& ub, GM_ADDR workspace, const LocalTensor<float>& t, int elements) {
    auto back = ub.Alloc<float>(elements);
    Store(workspace, t, elements);
    Order<HardEvent::MTE3_MTE2>();
    Load(back, workspace, elements);
    return back;
}

__global__ __vector__ void addOntoJunk(GM_ADDR y, bool fixed) {
    UB ub;
    if (fixed) {
        DataCopy(Gm(y), Filled(ub, 0), 8);
        SyncAll();
    }
    SetAtomicAdd<float>();
    DataCopy(Gm(y), Filled(ub), 8);  // <- addOntoJunk
    SetAtomicNone();
}

__global__ __vector__ void loadsItsOutput(GM_ADDR x, GM_ADDR y, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    auto sum = ub.Alloc<float>(64);
    Load(t, x, 64);
    if (fixed) {
        Duplicate(sum, 0.0f, 64);
        PipeBarrier<PIPE_V>();
    } else {
        DataCopy(sum, Gm(y), 64);  // <- loadsItsOutput note
        Order<HardEvent::MTE2_V>();
    }
    Add(sum, sum, t, 64);
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), sum, 64);  // <- loadsItsOutput
}

__global__ __vector__ void freshWorkspace(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, bool fixed) {
    auto t = UB().Alloc<float>(64);
    Load(t, x, 64);
    Store(workspace, t, fixed ? 64 : 56);
    Order<HardEvent::MTE3_MTE2>();
    DataCopy(t, Gm(workspace), 64);  // <- freshWorkspace note
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(Gm(y), t, 64);  // <- freshWorkspace
}

__global__ __vector__ void branchOnWorkspace(GM_ADDR workspace, bool fixed) {
    auto counts = Gm<int32_t>(workspace);
    counts.SetValue(fixed ? 1 : 0, 1);
    BarrierIf<PIPE_V>(counts.GetValue(1) > 0);  // <- branchOnWorkspace
}

__global__ __vector__ void junkTakesATrip(GM_ADDR y, GM_ADDR workspace, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    Duplicate(t, 1.0f, fixed ? 64 : 61);
    const auto back = RoundTrip(ub, workspace, t, 64);
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), back, 64);  // <- junkTakesATrip
}

__global__ __cube__ void junkTakesATripToTheCube(GM_ADDR x, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    const Fractals f;
    DataCopy(f.l1, Gm<half>(x), 256);
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(Gm<half>(workspace), f.l1, 16 * (fixed ? 4 : 3));
    Order<HardEvent::MTE3_MTE2>();
    DataCopy(f.l1, Gm<half>(workspace), Nd2NzParams{1, 16, 16, 0, 16, 16, 1, 0});
    LoadData(f.b, Gm<half>(x), kOneLoad);
    Order<HardEvent::MTE2_MTE1>();
    LoadData(f.a, f.l1, kOneLoad);
    Order<HardEvent::MTE1_M>();
    Mmad(f.c, f.a, f.b, Square());
    Order<HardEvent::M_FIX>();
    Fixpipe(Gm(y), f.c, FixpipeParamsV220(16, 4, 16, 16, false));  // <- junkTakesATripToTheCube
}

__global__ __vector__ void nanTakesATrip(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    Load(t, x, 64);
    Muls(t, t, fixed ? 1.0f : -1.0f, 64);
    PipeBarrier<PIPE_V>();
    Sqrt(t, t, 64);  // <- nanTakesATrip
    Store(y, RoundTrip(ub, workspace, t, 64), 64);
}

__global__ __vector__ void paddingTakesATrip(GM_ADDR x, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(8);
    DataCopyPad(t, Gm(x), DataCopyExtParams{1, 20, 0, 0, 0}, {});  // <- paddingTakesATrip note
    Order<HardEvent::MTE2_V>();
    t = RoundTrip(ub, workspace, t, 8);
    WholeReduceSum(t, t, fixed ? 5 : 8, 1, 1, 1, 8);  // <- paddingTakesATrip
    Order<HardEvent::V_MTE3>();
    DataCopyPad(Gm(y), t, DataCopyExtParams{1, 4, 0, 0, 0});
}

__global__ __vector__ void junkDecidesASelect(GM_ADDR y, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    auto chosen = ub.Alloc<float>(64);
    auto bits = ub.Alloc<uint8_t>(32);
    Duplicate(t, 0.0f, fixed ? 64 : 61);
    Duplicate(chosen, 1.0f, 64);
    PipeBarrier<PIPE_V>();
    CompareScalar(bits, t, 0.0f, CMPMODE::EQ, 64);
    PipeBarrier<PIPE_V>();
    Select(chosen, bits, chosen, 2.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), chosen, 64);  // <- junkDecidesASelect
}

__global__ __vector__ void besideAGivenInf(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(8);
    Load(t, x, 8);
    Muls(t, t, fixed ? 1.0f : 20.0f, 8);
    PipeBarrier<PIPE_V>();
    Exp(t, t, 8);  // <- besideAGivenInf
    Store(y, t, 8);
}

__global__ __vector__ void scalarDividesByZero(GM_ADDR x, GM_ADDR y, bool fixed) {
    Gm(y).SetValue(0, Gm(x).GetValue(0) / (fixed ? 1.0f : 0.0f));  // <- scalarDividesByZero
}

__global__ __vector__ void writeBackUndoesCopy(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    Gm(y).SetValue(8, 7.0f);  // <- writeBackUndoesCopy
    Flush(Gm(y), fixed);
    DataCopy(Gm(y), t, 8);  // <- writeBackUndoesCopy note
}

__global__ __vector__ void lineFetchedTooSoon(GM_ADDR y, bool fixed) {
    UB ub;
    DataCopy(Gm(y), Filled(ub), 8);  // <- lineFetchedTooSoon note
    Order<HardEvent::MTE3_S>(fixed);
    Gm(y).SetValue(8, 7.0f);  // <- lineFetchedTooSoon
}

__global__ __vector__ void copyOverDirtyWord(GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    Gm(y).SetValue(0, 7.0f);  // <- copyOverDirtyWord
    Flush(Gm(y), fixed);
    Order<HardEvent::S_MTE3>();
    DataCopy(Gm(y), t, 8);  // <- copyOverDirtyWord note
}

__aicore__ inline void CopyBesideScalar(GM_ADDR y, int copier, bool fixed) {
    UB ub;
    if (GetBlockIdx() == copier) {
        DataCopy(Gm(y), Filled(ub), 8);  // <- firstCoreCopies note, lastCoreCopies note
    }
    SyncAllIf(fixed);
    if (GetBlockIdx() != copier) {
        Gm(y).SetValue(8, 7.0f);  // <- firstCoreCopies, lastCoreCopies
    }
}

__global__ __vector__ void firstCoreCopies(GM_ADDR y, bool fixed) { CopyBesideScalar(y, 0, fixed); }
__global__ __vector__ void lastCoreCopies(GM_ADDR y, bool fixed) { CopyBesideScalar(y, 1, fixed); }

__global__ __vector__ void storeToStaleLine(GM_ADDR y, bool fixed) {
    Gm(y).GetValue(1);
    for (int turn = 0; turn < 2; turn++) {
        SyncAll();
        Flush(Gm(y), fixed);
        if (turn == GetBlockIdx()) {
            Gm(y).SetValue(turn, turn + 1.0f);  // <- storeToStaleLine
            Flush(Gm(y));
        }
    }
}
