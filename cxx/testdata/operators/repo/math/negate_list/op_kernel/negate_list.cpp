#include "../shift_utils/each.h"
#include "kernel_operator_list_tensor_intf.h"

extern "C" __global__ __aicore__ void negate_list(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR, GM_ADDR) {
    const auto block = static_cast<uint32_t>(AscendC::GetBlockIdx());
    uint64_t shape[1];
    AscendC::TensorDesc<float> from;
    from.SetShapeAddr(shape);
    AscendC::ListTensorDesc(x).GetDesc(from, block);
    Each<float>(AscendC::ListTensorDesc(y).GetDataPtr<float>(block), from.GetDataPtr(), shape[0], [](float v) { return -v; });
}
