// The way of launching that the vendor's CPU debugging has: memory that host and kernel share, and no streams.
#pragma once

#include <stddef.h>

#include "aicoresim/launch.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

namespace AscendC {

void* GmAlloc(size_t size);
void GmFree(void* ptr);
// Says which cores run the later kernels that do not say so themselves.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace aicoresim::twins {

// Each allocation of GmAlloc's has a twin on the device, which is what a kernel gets.
void Upload();
void Download();
void* Of(const void* pointer);

template <class T> T Argument(T value) { return value; }
template <class T> T* Argument(T* pointer) { return static_cast<T*>(Of(pointer)); }

template <class Launch, class... Args> void Run(Launch launch, Args... args) {
    Upload();
    launch(Argument(args)...);
    Download();
}

}  // namespace aicoresim::twins

#define ICPU_RUN_KF(func, numBlocks, ...)                                                                    \
    ::aicoresim::twins::Run([&](auto... aicoresim_b) { func<<<numBlocks, nullptr, nullptr>>>(aicoresim_b...); } \
                                __VA_OPT__(, ) __VA_ARGS__)

#define ICPU_SET_TILING_KEY(tilingKey) ::aicoresim::SetTilingKey(tilingKey)
