// Public bug reports and fixes. reported_test.go gives their sources.
#pragma once

#include "common.h"

__global__ __vector__ void F1(GM_ADDR x, GM_ADDR y, bool fixed) {
    const int tile = fixed ? 4096 : 8192;
    TPipe pipe;
    InQueue inQueue;
    OutQueue outQueue;
    Scratch acc;
    pipe.InitBuffer(inQueue, 2, 4 * tile);   // <- F1 note
    pipe.InitBuffer(outQueue, 2, 4 * tile);  // <- F1 note
    pipe.InitBuffer(acc, 12 * tile);         // <- F1
    for (int offset = 0; offset < 8192; offset += tile) {
        auto xLocal = inQueue.AllocTensor<float>();
        DataCopy(xLocal, Gm(x)[offset], tile);
        inQueue.EnQue(xLocal);
        xLocal = inQueue.DeQue<float>();
        auto yLocal = outQueue.AllocTensor<float>();
        Abs(acc.Get<float>(), xLocal, tile);
        PipeBarrier<PIPE_V>();
        Add(yLocal, acc.Get<float>(), xLocal, tile);
        inQueue.FreeTensor(xLocal);
        outQueue.EnQue(yLocal);
        DataCopy(Gm(y)[offset], outQueue.DeQue<float>(), tile);
        outQueue.FreeTensor(yLocal);
        PipeBarrier<PIPE_V>();
    }
}

__global__ __vector__ void F2(GM_ADDR x, GM_ADDR y, bool fixed) {
    TPipe pipe;
    Scratch all;
    pipe.InitBuffer(all, 196352);  // <- F2 note
    const auto tile = all.Get<float>(), sum = tile[8 * 1024], max = sum[64];
    const SoftMaxShapeInfo shape = {8, 1024, 8, 1024};
    const SoftMaxTiling tiling{};
    Load(tile, x, 8 * 1024);
    if (fixed) {
        SoftMax<float>(tile, sum, max, tile, tile[9 * 1024].ReinterpretCast<uint8_t>(), tiling, shape);
    } else {
        SoftMax<float>(tile, sum, max, tile, tiling, shape);  // <- F2
    }
    Store(y, tile, 8 * 1024);
}

__global__ __vector__ void F3(GM_ADDR x, GM_ADDR y, bool fixed) {
    TPipe pipe;
    InQueue inQueue;
    Scratch m;
    pipe.InitBuffer(inQueue, 1, 256);
    pipe.InitBuffer(m, 32);
    auto xLocal = inQueue.AllocTensor<float>();
    DataCopy(xLocal, Gm(x), 64);
    inQueue.EnQue(xLocal);
    xLocal = inQueue.DeQue<float>();
    WholeReduceMax(m.Get<float>(), xLocal, 64, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);  // <- F3 note
    PipeBarrier<PIPE_V>();                                                                  // <- F3 note
    Order<HardEvent::V_S>(fixed);
    const float largest = m.Get<float>().GetValue(0);  // <- F3
    Muls(xLocal, xLocal, 1 / largest, 64);
    Store(y, xLocal, 64);
    inQueue.FreeTensor(xLocal);
}

__global__ __vector__ void F4(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(256);
    Load(t, x, 256);
    Muls(t, t, -2.0f, 256);
    PipeBarrier<PIPE_ALL>();  // <- F4 note
    Abs(t, t, 256);           // <- F4 note
    Order<HardEvent::V_MTE3>(fixed);
    DataCopy(Gm(y), t, 256);  // <- F4
}

constexpr float kMinusInfinity = -__builtin_inff();

__aicore__ inline void PaddedSoftmax(GM_ADDR x, GM_ADDR y, bool isPad, float padding) {
    constexpr int kPitch = 136;
    UB ub;
    auto rows = ub.Alloc<float>(2 * kPitch);
    auto m = ub.Alloc<float>(8);
    auto work = ub.Alloc<float>(64);
    const DataCopyExtParams bursts{2, 130 * sizeof(float), 0, 0, 0};
    DataCopyPad(rows, Gm(x), bursts, {isPad, 0, 6, padding});  // <- F6max note, F6sum note, F6unset note
    Order<HardEvent::MTE2_V>();
    for (int r = 0; r < 2; r++) {
        const auto row = rows[r * kPitch];
        ReduceMax(m, row, work, kPitch);  // <- F6max
        Order<HardEvent::V_S>();
        Adds(row, row, -m.GetValue(0), kPitch);  // <- F6unset
        PipeBarrier<PIPE_V>();
        Exp(row, row, kPitch);
        PipeBarrier<PIPE_V>();
        ReduceSum(m, row, work, kPitch);  // <- F6sum
        PipeBarrier<PIPE_ALL>();
        Muls(row, row, 1 / m.GetValue(0), kPitch);
        PipeBarrier<PIPE_ALL>();
    }
    DataCopyPad(Gm(y), rows, bursts);
}

__global__ __vector__ void F6max(GM_ADDR x, GM_ADDR y, bool fixed) {
    PaddedSoftmax(x, y, true, fixed ? kMinusInfinity : 0);
}
__global__ __vector__ void F6sum(GM_ADDR x, GM_ADDR y, bool fixed) {
    PaddedSoftmax(x, y, true, fixed ? kMinusInfinity : 0);
}
__global__ __vector__ void F6unset(GM_ADDR x, GM_ADDR y, bool fixed) { PaddedSoftmax(x, y, fixed, kMinusInfinity); }

__aicore__ inline void DroppedTail(GM_ADDR y, bool fixed) {
    TPipe pipe;
    OutQueue out;
    pipe.InitBuffer(out, 1, 48);
    for (int row = 0; row < 4; row++) {
        auto yLocal = out.AllocTensor<float>();
        Duplicate(yLocal, 3.0f, 12);
        out.EnQue(yLocal);
        yLocal = out.DeQue<float>();
        if (fixed) {
            DataCopyPad(Gm(y)[12 * row], yLocal, DataCopyExtParams{1, 48, 0, 0, 0});
        } else {
            DataCopy(Gm(y)[12 * row], yLocal, 12);  // <- F7, F7gaps
        }
        out.FreeTensor(yLocal);
    }
}

__global__ __vector__ void F7(GM_ADDR y, bool fixed) { DroppedTail(y, fixed); }
__global__ __vector__ void F7gaps(GM_ADDR y, bool fixed) { DroppedTail(y, fixed); }

__global__ __vector__ void F8(GM_ADDR y, bool fixed) {
    auto small = UB().Alloc<float>(256);
    const auto second = small[fixed ? 8 : 4];
    Duplicate(second, 7.0f, 8);  // <- F8
    Store(y, second, 8);
}

__global__ __vector__ void F10(GM_ADDR x, GM_ADDR y, bool fixed) {
    UB ub;
    auto src = ub.Alloc<half>(256);
    auto dst = ub.Alloc<half>(16 * 512);
    Load(src, x, 256);
    const uint16_t pitch = 256;
    if (fixed) {
        Copy(dst, src, 128, 2, {32, 1, pitch, 8});
    } else {
        Muls(dst, src, half(1), 128, 2, UnaryRepeatParams(32, 1, pitch, 8));  // <- F10
    }
    Order<HardEvent::V_MTE3>();
    DataCopy(Gm<half>(y), dst, DataCopyParams{16, 1, 31, 0});
}

__global__ __vector__ void F10repeats(GM_ADDR x, GM_ADDR y, bool fixed) {
    auto t = UB().Alloc<float>(16384);
    const int times = fixed ? 128 : 256;
    Load(t, x, 16384);
    for (int offset = 0; offset < 16384; offset += 64 * times) {
        Muls(t[offset], t[offset], 2.0f, 64, times, {1, 1, 8, 8});  // <- F10repeats
    }
    Store(y, t, 16384);
}

__aicore__ inline void SkippedFree(GM_ADDR y, int emptyRound, bool fixed) {
    TPipe pipe;
    OutQueue out;
    pipe.InitBuffer(out, 1, 32);
    for (int round = 0, stored = 0; round < 3; round++) {
        const int count = round == emptyRound ? 0 : 8;
        auto yLocal = out.AllocTensor<float>();  // <- F11, F11 note, F11leak
        Duplicate(yLocal, 1.0f, 8);
        out.EnQue(yLocal);
        if (count == 0 && !fixed) {
            continue;
        }
        DataCopy(Gm(y)[stored], out.DeQue<float>(), count);
        out.FreeTensor(yLocal);
        stored += count;
    }
}

__global__ __vector__ void F11(GM_ADDR y, bool fixed) { SkippedFree(y, 1, fixed); }
__global__ __vector__ void F11leak(GM_ADDR y, bool fixed) { SkippedFree(y, 2, fixed); }

__global__ __vector__ void F12(GM_ADDR x, GM_ADDR y, bool fixed) {
    const int perBuffer = fixed ? 3 : 1, queues = 9 / perBuffer;
    TPipe pipe;
    InQueue in[9];
    Scratch sumBuffer;
    for (int q = 0; q < queues; q++) {
        pipe.InitBuffer(in[q], 1, 256 * perBuffer);
    }
    pipe.InitBuffer(sumBuffer, 256);
    for (int q = 0; q < queues; q++) {
        auto xLocal = in[q].AllocTensor<float>();
        for (int i = 0; i < perBuffer; i++) {
            DataCopy(xLocal[64 * i], Gm(x), 64);
        }
        in[q].EnQue(xLocal);  // <- F12, F12 note
    }
    const auto sum = sumBuffer.Get<float>();
    Duplicate(sum, 0.0f, 64);
    for (int q = 0; q < queues; q++) {
        auto xLocal = in[q].DeQue<float>();
        for (int i = 0; i < perBuffer; i++) {
            PipeBarrier<PIPE_V>();
            Add(sum, sum, xLocal[64 * i], 64);
        }
        in[q].FreeTensor(xLocal);
    }
    Store(y, sum, 64);
}

__global__ __vector__ void F13(GM_ADDR y, GM_ADDR z, bool fixed) {
    auto t = UB().Alloc<float>(128);
    Duplicate(t, 2.0f, 64);
    Duplicate(t[64], 5.0f, 64);
    Order<HardEvent::V_MTE3>();
    SetAtomicAdd<float>();   // <- F13
    DataCopy(Gm(y), t, 64);  // <- F13 note
    if (fixed) {
        SetAtomicNone();
    }
    DataCopy(Gm(z), t[64], 64);  // <- F13 note
}

__global__ __vector__ void F15(GM_ADDR y, bool fixed) {
    constexpr int kRows = 5;
    auto t = UB().Alloc<float>(16);
    const int64_t row = GetBlockIdx();
    if (row >= kRows && !fixed) {
        return;
    }
    Duplicate(t, 1.0f, 8);
    Duplicate(t[8], 0.0f, 8);
    Order<HardEvent::V_MTE3>();
    if (row < kRows) {
        DataCopy(Gm(y)[8 * row], t, 8);
    }
    SyncAll();  // <- F15
    if (row == 0) {
        DataCopy(Gm(y)[8 * kRows], t[8], 8);
    }
}

__global__ __vector__ void F16(GM_ADDR out, bool fixed) {
    const int32_t index = GetBlockIdx();
    auto own = Gm<int32_t>(out)[index];
    if (!fixed) {
        own.SetValue(0, index + 1);  // <- F16
        DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(own);
        return;
    }
    auto t = UB().Alloc<int32_t>(8);
    t.SetValue(0, index + 1);
    Order<HardEvent::S_MTE3>();
    DataCopyPad(own, t, DataCopyExtParams{1, 4, 0, 0, 0});
}

__global__ __vector__ void F17left(bool fixed) {
    LocalTensor<float> t(TPosition::VECCALC, 0, 128);
    SetMaskCount();  // <- F17left
    SetVectorMask<float, MaskMode::COUNTER>(128);
    Add<float, false>(t, t, t, MASK_PLACEHOLDER, 1, {});
    if (fixed) {
        SetMaskNorm();
        ResetMask();
    }
}

__global__ __vector__ void F17used(GM_ADDR x, GM_ADDR y, bool fixed) {
    LocalTensor<float> t(TPosition::VECCALC, 0, 1024);
    if (fixed) {
        InitSocState();
    }
    Load(t, x, 1024);
    Add(t, t, t, 64, 16, {});  // <- F17used
    Store(y, t, 1024);
}
