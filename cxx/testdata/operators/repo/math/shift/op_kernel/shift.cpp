// y = x + times * by, by way of the workspace.
#include "../shift_utils/each.h"
#include "shift_tiling.h"

template <class T, int times>
__global__ __aicore__ void shift(GM_ADDR x, GM_ADDR /*by*/, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(ShiftTiling);
    GET_TILING_DATA(t, tiling);
    static_assert(ORIG_DTYPE_BY == DT_INT32 && FORMAT_X == FORMAT_ND);
    Each<T>(workspace, x, t.elements, [&](T value) { return value + times * t.by; });
    Each<T>(y, AscendC::GetUserWorkspace(workspace), t.elements, [](T value) { return value; });
}
