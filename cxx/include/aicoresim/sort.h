// The libraries that sort on every chip alike, and TopK.
#pragma once

#include "aicoresim/library.h"
#include "aicoresim/merge.h"
#include "aicoresim/topk_mode.h"
#include "kernel_tiling/kernel_tiling.h"

namespace aicoresim {

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2002
constexpr bool kSortsProposals = true;
#else
constexpr bool kSortsProposals = false;
#endif

// IndicesOf lets proposals do without, as an empty tensor says.
inline View IndicesOf(const AscendC::LocalTensor<uint32_t>& indices) {
    return kSortsProposals && indices.GetSize() == 0 ? View{} : indices.view;
}

}  // namespace aicoresim

namespace AscendC {

template <class T> constexpr uint32_t GetSortLen(uint32_t count) {
    constexpr uint32_t kProposalElements = 8;
    constexpr uint32_t kPairBytes = 8;
    return count * (aicoresim::kSortsProposals ? kProposalElements : kPairBytes / static_cast<uint32_t>(sizeof(T)));
}
template <class T> constexpr uint32_t GetSortOffset(uint32_t record) { return GetSortLen<T>(record); }

template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& tmp, aicoresim::Word times) {
    aicoresim::calls::SortConcat(src.view, aicoresim::kSortsProposals ? tmp.view : aicoresim::View{}, times);
    concat = aicoresim::kSortsProposals ? tmp : src;
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, aicoresim::Word times) {
    aicoresim::UsesVector();
    aicoresim::calls::Sort(dst.view, concat.view, aicoresim::IndicesOf(index), isFullSort ? tmp.view : aicoresim::View{},
                           times, isFullSort);
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths, uint32_t* sortedNum,
             aicoresim::Word validBit, aicoresim::Word times) {
    const aicoresim::Merge merge(src, {lengths, isExhaustedSuspension, validBit, times});
    const aicoresim::calls::Merged merged = aicoresim::calls::SortMerge(dst.view, merge.lists, merge.info);
    for (int i = 0; isExhaustedSuspension && i < MRG_SORT_ELEMENT_LEN; i++) {
        sortedNum[i] = static_cast<uint32_t>(merged.taken[i]);
    }
}

template <class T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             aicoresim::Word times) {
    aicoresim::UsesVector();
    aicoresim::calls::SortExtract(scores.view, aicoresim::IndicesOf(indices), sorted.view, times);
}

struct TopKInfo {
    int32_t outter = 1, inner = 0, n = 0;
};

// isReuseSrc has no meaning on these chips.
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode mode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, const LocalTensor<uint8_t>& tmp,
          aicoresim::Word k, const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true) {
    aicoresim::UsesVector();
#define AICORESIM_FIELD(name) tiling.name,
    aicoresim::calls::TopK(values.view, indices.view, src.view, {AICORESIM_TOPK_TILING_FIELDS(AICORESIM_FIELD)},
                           {k, info.outter, info.inner, info.n, mode == TopKMode::TOPK_NSMALL, !isLargest,
                            isInitIndex ? srcIndex.view : aicoresim::View{},
                            isHasfinish ? finish.view : aicoresim::View{}, aicoresim::TmpOf(tmp)});
#undef AICORESIM_FIELD
}
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode mode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, aicoresim::Word k,
          const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true) {
    TopK<T, isInitIndex, isHasfinish, isReuseSrc, mode>(values, indices, src, srcIndex, finish, aicoresim::NoScratch(), k,
                                                        tiling, info, isLargest);
}

}  // namespace AscendC
