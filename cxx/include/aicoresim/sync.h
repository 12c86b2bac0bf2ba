// Order between pipes and between cores.
#pragma once

#include "aicoresim/tensor.h"

namespace aicoresim {
constexpr Word EventOf(pipe_t src, pipe_t dst) { return W(src) << 3 | W(dst); }
}  // namespace aicoresim

inline void set_flag(pipe_t src, pipe_t dst, aicoresim::Word id) {
    aicoresim::calls::SetFlag(aicoresim::EventOf(src, dst), id);
}
inline void wait_flag(pipe_t src, pipe_t dst, aicoresim::Word id) {
    aicoresim::calls::WaitFlag(aicoresim::EventOf(src, dst), id);
}
inline void pipe_barrier(pipe_t pipe) { aicoresim::calls::PipeBarrier(pipe); }

namespace AscendC {

template <HardEvent event> void SetFlag(aicoresim::Word id) { aicoresim::calls::SetFlag(aicoresim::W(event), id); }
template <HardEvent event> void WaitFlag(aicoresim::Word id) { aicoresim::calls::WaitFlag(aicoresim::W(event), id); }
template <pipe_t pipe> void PipeBarrier() { aicoresim::calls::PipeBarrier(pipe); }

template <pipe_t src, pipe_t dst> class TQueSync {
public:
    void SetFlag(aicoresim::Word id) const { set_flag(src, dst, id); }
    void WaitFlag(aicoresim::Word id) const { wait_flag(src, dst, id); }
};

template <uint8_t mode, pipe_t pipe> void CrossCoreSetFlag(aicoresim::Word id) {
    aicoresim::calls::CrossCoreSetFlag(mode, pipe, id);
}
template <uint8_t mode = 0, pipe_t pipe = PIPE_S> void CrossCoreWaitFlag(aicoresim::Word id) {
    aicoresim::calls::CrossCoreWaitFlag(id);
}

// The older names, for the cube core and the vector cores of a group.
template <pipe_t pipe> void NotifyEvent(aicoresim::Word id) { CrossCoreSetFlag<2, pipe>(id); }
template <pipe_t pipe = PIPE_S> void WaitEvent(aicoresim::Word id) { CrossCoreWaitFlag(id); }

template <bool isAIVOnly = true> void SyncAll() { aicoresim::calls::SyncAll(isAIVOnly); }

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
             aicoresim::Word usedCores = 0) {
    if (usedCores != 0 && usedCores != aicoresim::ThisCore().is.blockNum) {
        aicoresim::calls::FailKernel("aicoresim lacks SyncAll among only some of the cores", "launch usedCores blocks");
    }
    aicoresim::calls::SoftSyncAll(gmWorkspace.view, ubWorkspace.view);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine line, DcciDst dst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
    static_assert(dst == DcciDst::CACHELINE_OUT || dst == DcciDst::CACHELINE_ALL,
                  "aicoresim has DataCacheCleanAndInvalid for GM only");
    // A flush of everything needs no address, and kernels pass a tensor that was never set.
    constexpr bool kEntire = line == CacheLine::ENTIRE_DATA_CACHE;
    aicoresim::calls::DataCacheCleanAndInvalid(kEntire ? aicoresim::View{} : tensor.view, kEntire);
}

}  // namespace AscendC
