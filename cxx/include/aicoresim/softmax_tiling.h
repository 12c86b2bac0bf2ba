// SoftMax's tiling, on the host. No size depends on isReuseSource.
#pragma once

#include "aicoresim/softmax_wire.h"
#include "graph/tensor.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(SoftMaxTiling)
#define AICORESIM_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
AICORESIM_SOFTMAX_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
END_TILING_DATA_DEF;

}  // namespace optiling

namespace aicoresim {

inline calls::SoftMaxPlan PlanSoftMax(const ge::Shape& shape, Word elementBytes, Word scratchBytes) {
    const std::vector<int64_t> dims = shape.GetDims();
    const Bytes onWire = {dims.data(), static_cast<Word>(dims.size() * sizeof(int64_t))};
    return calls::PlanSoftMax(onWire, elementBytes, scratchBytes);
}

}  // namespace aicoresim

namespace AscendC {

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool /*isReuseSource*/) {
    return static_cast<uint32_t>(aicoresim::PlanSoftMax(shape, elementBytes, 0).minTmpBytes);
}

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t elementBytes, bool /*isReuseSource*/) {
    return static_cast<uint32_t>(aicoresim::PlanSoftMax(shape, elementBytes, 0).maxTmpBytes);
}

inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t scratchBytes,
                              tiling::SoftMaxTiling& tiling) {
    tiling = aicoresim::FromWire(aicoresim::PlanSoftMax(shape, elementBytes, scratchBytes).tiling);
}

inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t elementBytes, uint32_t scratchBytes,
                              optiling::SoftMaxTiling& tiling) {
    tiling::SoftMaxTiling plain;
    SoftMaxTilingFunc(shape, elementBytes, scratchBytes, plain);
    tiling = __builtin_bit_cast(optiling::SoftMaxTiling, plain);
}

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t elementBytes = 2) {
    return aicoresim::calls::IsBasicBlockInSoftMax(aicoresim::ToWire(tiling), elementBytes);
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t elementBytes = 2) {
    return IsBasicBlockInSoftMax(__builtin_bit_cast(tiling::SoftMaxTiling, tiling), elementBytes);
}

}  // namespace AscendC
