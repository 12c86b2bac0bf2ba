// The scratch sizes of Sort and TopK, and TopK's tiling, on the host.
#pragma once

#include "aicoresim/op/types.h"
#include "aicoresim/topk_mode.h"
#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

AICORESIM_BEGIN_TILING(TopkTiling)
#define AICORESIM_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
AICORESIM_TOPK_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
TILING_DATA_FIELD_DEF_ARR(int32_t, 21, unused)
END_TILING_DATA_DEF;

}  // namespace optiling

namespace AscendC {

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t count, uint32_t scoreBytes) {
    return static_cast<uint32_t>(aicoresim::calls::PlanSort(count, scoreBytes).sortBytes);
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t count, uint32_t scoreBytes) {
    return static_cast<uint32_t>(aicoresim::calls::PlanSort(count, scoreBytes).concatBytes);
}

enum class SortType : int32_t { RADIX_SORT, MERGE_SORT };

struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

// The vendor answers this only for the 950, whose Sort takes the config. Here it is GetSortTmpSize.
inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType scores, ge::DataType /*indices*/,
                                 bool /*isReuseSource*/, const SortConfig& /*config*/, uint32_t& maxValue,
                                 uint32_t& minValue) {
    const int scoreBytes = scores == ge::DT_FLOAT ? 4 : scores == ge::DT_FLOAT16 ? 2 : 0;
    maxValue = minValue = static_cast<uint32_t>(aicoresim::calls::PlanSort(shape.GetShapeSize(), scoreBytes).sortBytes);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner, int32_t outter,
                                 bool /*isReuseSource*/, bool isInitIndex, TopKMode mode, bool isLargest,
                                 uint32_t scoreBytes, uint32_t& maxValue, uint32_t& minValue) {
    const aicoresim::calls::TopKPlan plan =
        aicoresim::calls::PlanTopK({inner, outter, 1, scoreBytes, isInitIndex, mode == TopKMode::TOPK_NSMALL, !isLargest});
    maxValue = minValue = static_cast<uint32_t>(plan.tmpBytes);
    return plan.tmpBytes != 0;
}

// Tiling is the kernel's struct or the class in optiling, which have the same bytes.
template <class Tiling>
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner, int32_t outter, int32_t k,
                    uint32_t scoreBytes, bool isInitIndex, TopKMode mode, bool isLargest, Tiling& tiling) {
    const aicoresim::calls::TopKPlan plan =
        aicoresim::calls::PlanTopK({inner, outter, k, scoreBytes, isInitIndex, mode == TopKMode::TOPK_NSMALL, !isLargest});
    tiling::TopkTiling fields;
#define AICORESIM_FIELD(name) fields.name = static_cast<int32_t>(plan.tiling.name);
    AICORESIM_TOPK_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
    tiling = __builtin_bit_cast(Tiling, fields);
    return plan.tmpBytes != 0;
}

}  // namespace AscendC
