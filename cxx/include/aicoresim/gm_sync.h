// The libraries that order vector cores through flags in GM.
#pragma once

#include "aicoresim/tensor.h"

namespace AscendC {

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, aicoresim::Word blockIdx, aicoresim::Word eventID) {
    aicoresim::calls::IBSet(gm.view, ub.view, {blockIdx, eventID, !isAIVOnly});
}
template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, aicoresim::Word blockIdx, aicoresim::Word eventID) {
    aicoresim::calls::IBWait(gm.view, ub.view, {blockIdx, eventID, !isAIVOnly});
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
    aicoresim::calls::InitDetermineComputeWorkspace(gm.view, ub.view);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
    aicoresim::calls::WaitPreBlock(gm.view, ub.view);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
    aicoresim::calls::NotifyNextBlock(gm.view, ub.view);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode mode> class GroupBarrier {
    static_assert(mode == PipeMode::MTE3_MODE, "GroupBarrier has only MTE3_MODE");
    using Word = aicoresim::Word;

public:
    GroupBarrier(GM_ADDR workspace, Word arriveSize, Word waitSize)
        : number_(aicoresim::calls::NewGroupBarrier(aicoresim::InGM(workspace), arriveSize, waitSize)) {}

    void Arrive(Word index) const { aicoresim::calls::ArriveAtBarrier(number_, index); }
    void Wait(Word index) const { aicoresim::calls::WaitAtBarrier(number_, index); }
    uint64_t GetWorkspaceLen() const { return aicoresim::calls::BarrierWorkspaceBytes(number_); }

private:
    Word number_;
};

}  // namespace AscendC
