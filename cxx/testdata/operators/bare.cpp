// Kernels that some framework would launch.
#include "kernel_operator.h"

struct Line {
    half slope;
    struct {
        int8_t sign;
        int64_t steps[2];
    } offset;
};

namespace mine {

extern "C" __global__ __aicore__ void line(GM_ADDR x, __gm__ int32_t* counts, __gm__ float* y, Line f, uint32_t n, bool twice) {
    if (AscendC::GetBlockIdx() > 0) {
        return;
    }
    for (uint32_t i = 0; i < n; i++) {
        y[i] = (twice ? 2.0f : 1.0f) * f.slope * reinterpret_cast<half*>(x)[i] + f.offset.sign * (f.offset.steps[0] + f.offset.steps[1]);
        y[i] += counts == nullptr ? 0 : counts[i];
    }
}

template <class T, int by> __global__ __aicore__ void bump(__gm__ T* x) { x[0] += by; }

}  // namespace mine

int main() { return 1; }
