// The way out of L0C on chips without Fixpipe, which leads to UB.
#pragma once

#include "aicoresim/cube.h"

enum class pad_t : uint8_t { PAD_NONE };

namespace AscendC {

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR, BLOCK_MODE_SMALL_CHANNEL, BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = pad_t::PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;

    DataCopyEnhancedParams() = default;
    DataCopyEnhancedParams(BlockMode unit, DeqScale mode = DeqScale::DEQ_NONE, uint64_t scale = 0, uint8_t blockHalf = 0,
                           bool relu = false, pad_t pads = pad_t::PAD_NONE, uint64_t padding = 0)
        : blockMode(unit), deqScale(mode), deqValue(scale), sidStoreMode(blockHalf), isRelu(relu), padMode(pads),
          padValue(padding) {}
};

template <class T, class U>
void DataCopy(const aicoresim::Tensor<T>& dst, const aicoresim::Tensor<U>& src, const DataCopyParams& p,
              const DataCopyEnhancedParams& e) {
    const aicoresim::calls::DataCopyParams bursts = {p.blockCount, p.blockLen, p.srcStride, p.dstStride};
    const bool scaled = e.deqScale != DeqScale::DEQ_NONE;
    if (e.blockMode == BlockMode::BLOCK_MODE_NORMAL) {
        aicoresim::Unless(!std::is_same_v<T, U> || e.isRelu || scaled,
                          "DataCopy converts only in BLOCK_MODE_MATRIX and BLOCK_MODE_VECTOR");
        aicoresim::calls::DataCopy(dst.view, src.view, bursts);
        return;
    }
    aicoresim::Unless(e.blockMode > BlockMode::BLOCK_MODE_VECTOR,
                      "no chip has DataCopy in BLOCK_MODE_SMALL_CHANNEL or BLOCK_MODE_DEPTHWISE");
    aicoresim::Unless(scaled && e.deqScale < DeqScale::DEQ16, "aicoresim has DataCopy with DEQ16 and VDEQ16, and no other deqScale");
    const auto scales = e.deqScale == DeqScale::VDEQ16 ? aicoresim::PointedAt<uint64_t>(e.deqTensorAddr) : aicoresim::View{};
    aicoresim::calls::DataCopyEnhanced(dst.view, src.view, scales, bursts,
                                       {e.blockMode == BlockMode::BLOCK_MODE_VECTOR, e.isRelu, scaled, aicoresim::W(e.deqValue)});
}

}  // namespace AscendC
