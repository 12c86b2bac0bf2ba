// Faults whose message must name the cause, which lies on another line than the symptom.
#pragma once

#include "queues.h"

__aicore__ inline void FillInCounterMode(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(256);
    SetMaskCount();  // <- counterModeLeftOn note, tileNotFilled note
    if (fixed) {
        SetMaskNorm();
    }
    Duplicate(t, 1.0f, 64, 4, 1, 8);  // <- counterModeLeftOn
    SetMaskNorm();
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm(y), t, 256);  // <- tileNotFilled
}

__global__ __vector__ void counterModeLeftOn(GM_ADDR y, bool fixed) { FillInCounterMode(y, fixed); }
__global__ __vector__ void tileNotFilled(GM_ADDR y, bool fixed) { FillInCounterMode(y, fixed); }

__global__ __vector__ void oldCount(bool fixed) {
    auto t = UB().Alloc<float>(64);
    SetMaskCount();  // <- oldCount note
    SetVectorMask<float, MaskMode::COUNTER>(1000);
    if (fixed) {
        SetMaskNorm();
        ResetMask();
    }
    Duplicate<float, false>(t, 1.0f, MASK_PLACEHOLDER, 1, 1, 8);  // <- oldCount
    SetMaskNorm();
}

__global__ __vector__ void enQueTooEarly(GM_ADDR x, GM_ADDR y, bool fixed) {
    OneQueue op;
    auto t = op.in.AllocTensor<float>();
    if (!fixed) {
        op.in.EnQue(t);  // <- enQueTooEarly note
    }
    DataCopy(t, Gm(x), 64);
    if (fixed) {
        op.in.EnQue(t);
    }
    t = op.in.DeQue<float>();
    Add(t, t, t, 64);  // <- enQueTooEarly
    PipeBarrier<PIPE_ALL>();
    Store(y, t, 64);
    op.in.FreeTensor(t);
}

__global__ __vector__ void waitTooLate(GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(64);
    Duplicate(t, 1.0f, 64);
    SetFlag<HardEvent::V_MTE3>(EVENT_ID2);  // <- waitTooLate note
    if (fixed) {
        WaitFlag<HardEvent::V_MTE3>(EVENT_ID2);
    }
    DataCopy(Gm(y), t, 64);  // <- waitTooLate
    if (!fixed) {
        WaitFlag<HardEvent::V_MTE3>(EVENT_ID2);
    }
}

__global__ __vector__ void crossSetTooEarly(GM_ADDR workspace, GM_ADDR y, bool fixed) {
    UB ub;
    const auto t = Filled(ub);
    const int64_t me = GetBlockIdx();
    if (!fixed) {
        CrossCoreSetFlag<0, PIPE_MTE3>(0);  // <- crossSetTooEarly note
    }
    DataCopy(Gm(workspace)[8 * me], t, 8);
    if (fixed) {
        CrossCoreSetFlag<0, PIPE_MTE3>(0);
    }
    CrossCoreWaitFlag(0);
    DataCopy(t[8], Gm(workspace)[8 * ((me + 1) % 4)], 8);  // <- crossSetTooEarly
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(Gm(y)[8 * me], t[8], 8);
}

__global__ __vector__ void mixedBarrierAlone(bool fixed) {
    if (fixed) {
        SyncAll();
    } else {
        SyncAll<false>();  // <- mixedBarrierAlone
    }
}

__global__ __vector__ void modeSwitched(bool fixed) {
    CrossCoreSetFlag<0, PIPE_MTE3>(0);              // <- modeSwitched note
    CrossCoreSetFlag<1, PIPE_MTE3>(fixed ? 1 : 0);  // <- modeSwitched
    CrossCoreWaitFlag(0);
    CrossCoreWaitFlag(fixed ? 1 : 0);
}

__global__ __vector__ void noGroupToSignal(bool fixed) {
    fixed ? CrossCoreSetFlag<0, PIPE_MTE3>(0) : CrossCoreSetFlag<2, PIPE_MTE3>(0);  // <- noGroupToSignal
    CrossCoreWaitFlag(0);
}

__global__ __cube__ void noSuchEvent(bool fixed) {
    const pipe_t from = fixed ? PIPE_FIX : PIPE_S, to = fixed ? PIPE_MTE3 : PIPE_M;
    set_flag(from, to, EVENT_ID0);  // <- noSuchEvent
    wait_flag(from, to, EVENT_ID0);
}

__global__ __vector__ void bitsNotReady(GM_ADDR x, GM_ADDR y, bool fixed) {
    UB ub;
    auto t = ub.Alloc<float>(64);
    auto bits = ub.Alloc<uint8_t>(32);
    Load(t, x, 64);
    Compare(bits, t, t, CMPMODE::EQ, 64);  // <- bitsNotReady note
    BarrierIf<PIPE_V>(fixed);
    Select(t, bits, t, t, SELMODE::VSEL_CMPMASK_SPR, 64);  // <- bitsNotReady
    Store(y, t, 64);
}

__global__ __vector__ void sourceTooLow(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(256);
    const auto narrow = t.ReinterpretCast<half>()[fixed ? 256 : 128];
    Load(narrow, x, 256);
    Cast(t, narrow, RoundMode::CAST_NONE, 256);  // <- sourceTooLow
    Store(y, t, 256);
}

__global__ __cube__ void unitFlagOfAnotherResult(GM_ADDR x, GM_ADDR workspace, GM_ADDR y, bool fixed) {
    const Fractals f(x);
    LocalTensor<float> other(TPosition::CO1, 8192, 256);
    Mmad(other, f.a, f.b, Square());  // <- unitFlagOfAnotherResult note
    Order<HardEvent::M_FIX>(fixed);
    Mmad(f.c, f.a, f.b, Square(3));
    Fixpipe(Gm(y), f.c, OneFractal(3));
    Fixpipe(Gm(workspace), other, OneFractal());  // <- unitFlagOfAnotherResult
}
