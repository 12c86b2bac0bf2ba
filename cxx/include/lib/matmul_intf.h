// Matmul and REGIST_MATMUL_OBJ, whose meaning depends on the chip and on ASCENDC_CUBE_ONLY.
//
// The simulator keeps the requests between cores itself, and does not touch the system workspace.
#pragma once

#include "aicoresim/matmul.h"
#include "kernel_operator.h"

#if __NPU_ARCH__ == 2201 && !defined(ASCENDC_CUBE_ONLY)

namespace AscendC {
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM>
using Matmul = MatmulClient<A, B, C, Bias, config>;
}

#define REGIST_MATMUL_OBJ(pipe, workspace, ...)              \
    static_cast<void>(pipe), static_cast<void>(workspace);   \
    const ::aicoresim::MatmulService aicoresimMatmulService; \
    if ASCEND_IS_AIC {                                       \
        return;                                              \
    }                                                        \
    ::aicoresim::InitMatmuls(__VA_ARGS__)

#else

namespace AscendC {
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM>
using Matmul = MatmulImpl<A, B, C, Bias, config>;
}

#define REGIST_MATMUL_OBJ(pipe, workspace, ...)            \
    static_cast<void>(pipe), static_cast<void>(workspace); \
    if ASCEND_IS_NOT_AIC {                                 \
        return;                                            \
    }                                                      \
    ::aicoresim::InitMatmuls(__VA_ARGS__)

#endif
