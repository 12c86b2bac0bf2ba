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
    const bool isAll = isAIVOnly && usedCores == aicoresim::ThisCore().is.blockNum;
    aicoresim::calls::SoftSyncAll(gmWorkspace.view, ubWorkspace.view, isAll ? 0 : usedCores);
}

// These act only within a SuperKernel, which the graph compiler makes. In a launch of its own the vendor's do nothing too.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false> void SetNextTaskStart() {}
template <bool force = false> void WaitPreTaskEnd() {}

}  // namespace AscendC
