// The kernel of the host tests: each block writes one tile of y = by * x.
#pragma once

#include "kernel_operator.h"

constexpr uint32_t kTile = 256;
constexpr size_t kTileBytes = kTile * sizeof(float);

__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, float by) {
    using namespace AscendC;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + GetBlockIdx() * kTile);
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + GetBlockIdx() * kTile);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, kTileBytes);
    LocalTensor<float> local = buffer.Get<float>();
    DataCopy(local, xGm, kTile);  // <- load
    PipeBarrier<PIPE_ALL>();
    Muls(local, local, by, kTile);
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, local, kTile);  // <- store
}
