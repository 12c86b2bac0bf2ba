// The scratch sizes of Transpose and TransData, and Transpose's tiling, on the host.
#pragma once

#include "aicoresim/op/types.h"
#include "aicoresim/scratch.h"
#include "aicoresim/transpose_type.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

AICORESIM_BEGIN_TILING(ConfusionTransposeTiling)
#define AICORESIM_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
AICORESIM_TRANSPOSE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
END_TILING_DATA_DEF;

}  // namespace optiling

namespace AscendC {

inline void GetTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t transposeType, uint32_t& maxValue,
                                      uint32_t& minValue) {
    const aicoresim::calls::TransposePlan plan =
        aicoresim::calls::PlanTranspose(transposeType, aicoresim::Dims(shape), UINT32_MAX, typeSize);
    maxValue = static_cast<uint32_t>(plan.maxBytes);
    minValue = static_cast<uint32_t>(plan.minBytes);
}

// Tiling is the kernel's struct or the class in optiling, which have the same bytes.
template <class Tiling>
void GetTransposeTilingInfo(const ge::Shape& shape, uint32_t scratchBytes, uint32_t typeSize, uint32_t transposeType,
                            Tiling& tiling) {
    const aicoresim::calls::TransposePlan plan =
        aicoresim::calls::PlanTranspose(transposeType, aicoresim::Dims(shape), scratchBytes, typeSize);
    tiling::ConfusionTransposeTiling fields;
    int place = 0;
#define AICORESIM_FIELD(name) fields.name = static_cast<uint32_t>(plan.params[place++]);
    AICORESIM_TRANSPOSE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
    tiling = __builtin_bit_cast(Tiling, fields);
}

// The older names of these two.
inline void GetConfusionTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t transposeType,
                                               uint32_t& maxValue, uint32_t& minValue) {
    GetTransposeMaxMinTmpSize(shape, typeSize, transposeType, maxValue, minValue);
}
template <class Tiling>
void GetConfusionTransposeTilingInfo(const ge::Shape& shape, uint32_t scratchBytes, uint32_t typeSize,
                                     uint32_t transposeType, Tiling& tiling) {
    GetTransposeTilingInfo(shape, scratchBytes, typeSize, transposeType, tiling);
}
template <class Tiling>
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& shape, uint32_t scratchBytes, uint32_t typeSize, Tiling& tiling) {
    GetTransposeTilingInfo(shape, scratchBytes, typeSize, static_cast<uint32_t>(TransposeType::TRANSPOSE_ND2ND_ONLY), tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const ge::Shape& srcShape,
                                      const ge::Shape& dstShape, ge::DataType type, const TransDataConfig& config,
                                      uint32_t& maxValue, uint32_t& minValue) {
    if (type != ge::DT_FLOAT16 && type != ge::DT_BF16 && type != ge::DT_INT16 && type != ge::DT_UINT16) {
        aicoresim::calls::RefuseCall(ACL_ERROR_INVALID_PARAM, "TransData has no scratch size for this type",
                                     "give it elements of 16 bits");
        return false;
    }
    maxValue = minValue = static_cast<uint32_t>(aicoresim::calls::TransDataTmpBytes(
        aicoresim::ConversionOf(config), aicoresim::Dims(srcShape), aicoresim::Dims(dstShape)));
    return maxValue != 0;
}

}  // namespace AscendC
