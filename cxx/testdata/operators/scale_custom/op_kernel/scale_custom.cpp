#include "kernel_operator.h"
#ifdef OWN
struct ScaleTiling { OWN; };
#endif
using namespace AscendC;

extern "C" __global__ __aicore__ void scale_custom(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    GET_TILING_DATA(t, tiling);
    GlobalTensor<DTYPE_X> xGm, biasGm, yGm;
    xGm.SetGlobalBuffer(reinterpret_cast<DTYPE_X*>(x));
    biasGm.SetGlobalBuffer(reinterpret_cast<DTYPE_BIAS*>(bias));
    yGm.SetGlobalBuffer(reinterpret_cast<DTYPE_Y*>(y));
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    pipe.InitBuffer(inQueue, t.share.buffers, 2 * t.tile * sizeof(DTYPE_X));
    pipe.InitBuffer(outQueue, t.share.buffers, t.tile * sizeof(DTYPE_Y));
    for (int64_t done = 0; done < t.share.elements; done += t.tile) {
        const int64_t at = GetBlockIdx() * t.share.elements + done;
        auto in = inQueue.AllocTensor<DTYPE_X>();
        DataCopy(in, xGm[at], t.tile);
        if (TILING_KEY_IS(2)) {
            DataCopy(in[t.tile], biasGm[at], t.tile);
        }
        inQueue.EnQue(in);
        in = inQueue.DeQue<DTYPE_X>();
        auto out = outQueue.AllocTensor<DTYPE_Y>();
        Muls(out, in, DTYPE_X(t.factor), t.tile);
        Adds(out, out, DTYPE_X(t.offsets[0] + t.offsets[1]), t.tile);
        if (TILING_KEY_IS(2)) {
            Add(out, out, in[t.tile], t.tile);
        }
        inQueue.FreeTensor(in);
        outQueue.EnQue(out);
        out = outQueue.DeQue<DTYPE_Y>();
        DataCopy(yGm[at], out, t.tile);  // stores here
        outQueue.FreeTensor(out);
    }
}
