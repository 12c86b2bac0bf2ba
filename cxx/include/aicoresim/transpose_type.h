// The layouts that Transpose and TransData go between, for kernels and the host.
#pragma once

#include <cstdint>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N, TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM, TRANSPOSE_GRAD_ND_UB_GM, TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW,
};

}  // namespace AscendC

namespace aicoresim {

// ConversionOf is a layout.Conversion, or 0 for formats that TransData lacks.
constexpr int ConversionOf(const AscendC::TransDataConfig& config) {
    using AscendC::DataFormat;
    const bool isBack = config.dstFormat == DataFormat::NCDHW;
    const DataFormat packed = isBack ? config.srcFormat : config.dstFormat;
    if (!isBack && config.srcFormat != DataFormat::NCDHW) {
        return 0;
    }
    return packed == DataFormat::NDC1HWC0 ? 1 + isBack : packed == DataFormat::FRACTAL_Z_3D ? 3 + isBack : 0;
}

}  // namespace aicoresim
