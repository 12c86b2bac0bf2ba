// The scale register, and the conversions that multiply by it.
#pragma once

#include "aicoresim/mask.h"

namespace AscendC {

constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
        for (int i = 0; i < VDEQ_TENSOR_SIZE; i++) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signModes[i];
        }
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale) { aicoresim::calls::SetDeqScale(aicoresim::ScalarOf<half>(scale)); }

inline void SetDeqScale(float scale, aicoresim::Word offset, bool signMode) {
    aicoresim::calls::SetDeqScaleOffset({aicoresim::ScalarOf<float>(scale), offset, signMode});
}

template <class T> void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
    static_assert(std::is_same_v<T, uint64_t>, "the tensor of SetDeqScale is of uint64_t");
    aicoresim::calls::Dequant lanes[VDEQ_TENSOR_SIZE];
    for (int i = 0; i < VDEQ_TENSOR_SIZE; i++) {
        lanes[i] = {aicoresim::ScalarOf<float>(info.vdeqScale[i]), info.vdeqOffset[i], info.vdeqSignMode[i]};
    }
    aicoresim::calls::SetDeqScaleVector(table.view, lanes);
}

#define AICORESIM_CAST_DEQUANT(name)                                                                               \
    template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                       \
    void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, aicoresim::Word count) {                       \
        aicoresim::calls::CastDequant(dst.view, src.view, isVecDeq, halfBlock, aicoresim::Count(count));           \
    }                                                                                                              \
    template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                \
    void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, aicoresim::Mask mask, aicoresim::Word times,   \
              const UnaryRepeatParams& params) {                                                                   \
        aicoresim::calls::CastDequant(dst.view, src.view, isVecDeq, halfBlock,                                     \
                                      aicoresim::Repeats(mask, isSetMask, times, params));                         \
    }

AICORESIM_CAST_DEQUANT(CastDequant)
AICORESIM_CAST_DEQUANT(CastDeq)

#undef AICORESIM_CAST_DEQUANT

template <class T, class U>
void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, aicoresim::Word count) {
    aicoresim::calls::AddDeqRelu(dst.view, src0.view, src1.view, aicoresim::Count(count));
}
template <class T, class U, bool isSetMask = true>
void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, aicoresim::Mask mask,
                aicoresim::Word times, const BinaryRepeatParams& params) {
    aicoresim::calls::AddDeqRelu(dst.view, src0.view, src1.view, aicoresim::Repeats(mask, isSetMask, times, params));
}
template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                aicoresim::Mask mask, aicoresim::Word times, const BinaryRepeatParams& params) {
    AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, times, params);
}

}  // namespace AscendC
