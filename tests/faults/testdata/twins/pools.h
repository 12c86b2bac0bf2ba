// Pools, what else shares bytes of UB, and queues that go between other positions than their own.
#pragma once

#include "common.h"

using Pool = TBufPool<TPosition::VECCALC>;

// Stage doubles 8 elements through two queues of a pool. Either may have the pool's first bytes.
__aicore__ inline void Stage(Pool& pool, GM_ADDR from, GM_ADDR to, int first, bool outFirst) {
    InQueue in;
    OutQueue out;
    if (outFirst) {
        pool.InitBuffer(out, 1, 32);
    }
    pool.InitBuffer(in, 1, 32);
    if (!outFirst) {
        pool.InitBuffer(out, 1, 32);
    }
    auto x = in.AllocTensor<float>();
    DataCopy(x, Gm(from)[first], 8);  // <- poolsSwapRoles, poolNotReset
    in.EnQue(x);
    x = in.DeQue<float>();
    auto y = out.AllocTensor<float>();
    Muls(y, x, 2.0F, 8);
    out.EnQue(y);
    in.FreeTensor(x);
    y = out.DeQue<float>();
    DataCopy(Gm(to)[first], y, 8);  // <- poolsSwapRoles note
    out.FreeTensor(y);
}

__global__ __vector__ void poolNotReset(GM_ADDR x, GM_ADDR y, bool fixed) {
    TPipe pipe;
    Pool first, second;
    pipe.InitBufPool(first, 64);
    pipe.InitBufPool(second, 64, first);
    Stage(first, x, y, 0, false);
    if (fixed) {
        first.Reset();
    }
    Stage(second, x, y, 8, false);
}

__global__ __vector__ void poolsSwapRoles(GM_ADDR x, GM_ADDR y, bool fixed) {
    TPipe pipe;
    Pool first, second;
    pipe.InitBufPool(first, 64);
    pipe.InitBufPool(second, 64, first);
    Stage(first, x, y, 0, false);
    first.Reset();
    Order<HardEvent::MTE3_MTE2>(fixed);
    Stage(second, x, y, 8, true);
}

__global__ __vector__ void poolTooSmall(bool fixed) {
    TPipe pipe;
    Pool outer, inner;
    Scratch t;
    pipe.InitBufPool(outer, 1024);
    outer.InitBufPool(inner, fixed ? 96 : 64);  // <- poolTooSmall note
    inner.InitBuffer(t, 96);                    // <- poolTooSmall
}

__global__ __vector__ void poolForgetsItsPlace(bool fixed) {
    TPipe pipe;
    Pool outer, inner;
    Scratch kept, t;
    pipe.InitBufPool(outer, 1024);
    outer.InitBuffer(kept, 32);
    outer.InitBufPool(inner, 64);
    inner.Reset();  // <- poolForgetsItsPlace note
    if (fixed) {
        outer.InitBufPool(inner, 64);
    }
    inner.InitBuffer(t, 64);  // <- poolForgetsItsPlace
}

__global__ __vector__ void partPastTheEnd(bool fixed) {
    TPipe pipe;
    Scratch t;
    pipe.InitBuffer(t, 64);                      // <- partPastTheEnd note
    t.GetWithOffset<float>(fixed ? 8 : 32, 32);  // <- partPastTheEnd
}

__global__ __vector__ void fillsWithAnotherValue(GM_ADDR y, bool fixed) {
    InitOutput(Gm(y), 100);
    InitOutput<float>(Gm(y)[100], 100, 0);
    Order<HardEvent::MTE3_V>(fixed);
    InitOutput(Gm(y)[200], 100, 1.0F);  // <- fillsWithAnotherValue
}

__global__ __vector__ void dequeuedByAnotherEvent(GM_ADDR x, GM_ADDR y, bool fixed) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> q;
    pipe.InitBuffer(q, 1, 32);
    auto t = q.AllocTensor<float>();
    DataCopy(t, Gm(x), 8);
    q.EnQue<TPosition::GM, TPosition::VECIN>(t);
    t = q.DeQue<TPosition::GM, TPosition::VECIN, float>();
    Muls(t, t, 2.0F, 8);
    q.EnQue<TPosition::VECOUT, TPosition::GM, float>(t);
    t = fixed ? q.DeQue<TPosition::VECOUT, TPosition::GM, float>() : q.DeQue<float>();  // <- dequeuedByAnotherEvent
    DataCopy(Gm(y), t, 8);
    q.FreeTensor(t);
}
