// Matmul and REGIST_MATMUL_OBJ, whose meaning depends on the chip and on ASCENDC_CUBE_ONLY.
//
// The simulator keeps the requests between cores itself. Only tensors in UB go through the system workspace.
#pragma once

#include "aicoresim/matmul.h"
#include "kernel_operator.h"

#if __NPU_ARCH__ == 2201 && !defined(ASCENDC_CUBE_ONLY)

#define AICORESIM_MATMUL MatmulClient
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                                                  \
    static_cast<void>(pipe);                                                                                     \
    const ::aicoresim::MatmulService aicoresimMatmulService(workspace, AscendC::RESERVED_WORKSPACE, __VA_ARGS__); \
    if (aicoresimMatmulService.HasServed()) {                                                                    \
        return;                                                                                                  \
    }                                                                                                            \
    ::aicoresim::InitMatmuls(__VA_ARGS__)

#else

#define AICORESIM_MATMUL MatmulImpl
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)            \
    static_cast<void>(pipe), static_cast<void>(workspace); \
    if ASCEND_IS_AIV {                                     \
        return;                                            \
    }                                                      \
    ::aicoresim::InitMatmuls(__VA_ARGS__)

#endif

namespace AscendC {
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = AICORESIM_MATMUL<A, B, C, Bias, config, Callbacks, Policy>;
}

#undef AICORESIM_MATMUL
