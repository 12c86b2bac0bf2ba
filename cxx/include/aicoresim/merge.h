// The instructions that sort and merge: pairs of a score and an index, or on the 310P region proposals.
#pragma once

#include "aicoresim/mask.h"

namespace AscendC {

constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

template <class T> struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}

    LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
    using Word = aicoresim::Word;
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t (&lengths)[MRG_SORT_ELEMENT_LEN], bool suspends, Word valid, Word times)
        : MrgSort4Info(&lengths[0], suspends, valid, times) {}
    template <class Lengths> requires std::is_pointer_v<Lengths>
    MrgSort4Info(const Lengths& lengths, bool suspends, Word valid, Word times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(suspends),
          validBit(valid), repeatTimes(times) {}

    Word elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    Word validBit = 0, repeatTimes = 1;
};

}  // namespace AscendC

namespace aicoresim {

// A Merge is the operands of one. It leaves out the lists that take no part, which a kernel need not assign.
struct Merge {
    template <class T>
    Merge(const AscendC::MrgSortSrcList<T>& src, const AscendC::MrgSort4Info& p)
        : lists{src.src1.view, src.src2.view, src.src3.view, src.src4.view},
          info{{}, p.ifExhaustedSuspension, p.validBit, p.repeatTimes} {
        UsesVector();
        for (int i = 0; i < AscendC::MRG_SORT_ELEMENT_LEN; i++) {
            info.elementLengths[i] = p.elementLengths[i];
            if (i > 0 && (p.validBit >> i) == 0) {
                lists[i] = {};
            }
        }
    }

    View lists[AscendC::MRG_SORT_ELEMENT_LEN];
    calls::MrgSort4Info info;
};

}  // namespace aicoresim

namespace AscendC {

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            aicoresim::Word times) {
    aicoresim::UsesVector();
    aicoresim::calls::Unmasked(aicoresim::W(aicoresim::Op::kSort32), dst.view, scores.view, indices.view, times);
}

template <class T> void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& p) {
    const aicoresim::Merge merge(src, p);
    aicoresim::calls::Merge(aicoresim::W(aicoresim::Op::kMrgSort), dst.view, merge.lists, merge.info);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
    const aicoresim::calls::Merged merged = aicoresim::calls::MergeResult();
    first = static_cast<uint16_t>(merged.taken[0]);
    second = static_cast<uint16_t>(merged.taken[1]);
    third = static_cast<uint16_t>(merged.taken[2]);
    fourth = static_cast<uint16_t>(merged.taken[3]);
}

template <class T>
void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word times, aicoresim::Word mode) {
    aicoresim::UsesVector();
    aicoresim::calls::Proposals(aicoresim::W(aicoresim::Op::kProposalConcat), dst.view, src.view, times, mode);
}

template <class T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word times, aicoresim::Word mode) {
    aicoresim::UsesVector();
    aicoresim::calls::Proposals(aicoresim::W(aicoresim::Op::kProposalExtract), dst.view, src.view, times, mode);
}

template <class T> void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word times) {
    aicoresim::UsesVector();
    aicoresim::calls::Unmasked(aicoresim::W(aicoresim::Op::kRpSort16), dst.view, src.view, {}, times);
}

template <class T> void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& p) {
    const aicoresim::Merge merge(src, p);
    aicoresim::calls::Merge(aicoresim::W(aicoresim::Op::kMrgSort4), dst.view, merge.lists, merge.info);
}

}  // namespace AscendC
