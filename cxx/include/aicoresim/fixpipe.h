// Fixpipe, and the DataCopy that does the same with settings from registers.
#pragma once

#include "aicoresim/cube.h"

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };

struct FixpipeConfig {
    CO2Layout format;
    // For the Ascend 950. Here the destination's own memory counts.
    bool isToUB = false;
};
constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

struct FixpipeParamsV220 {
    using Word = aicoresim::Word;
    FixpipeParamsV220() = default;
    FixpipeParamsV220(Word columns, Word rows, Word srcStep, Word dstStep, bool relu, QuantMode_t quant = NoQuant,
                      uint64_t scale = 0, Word matrices = 1, Word srcMatrix = 0, Word dstMatrix = 0, Word flag = 0,
                      bool splits = false)
        : nSize(columns), mSize(rows), srcStride(srcStep), dstStride(dstStep), reluEn(relu), quantPre(quant),
          deqScalar(scale), ndNum(matrices), srcNdStride(srcMatrix), dstNdStride(dstMatrix), unitFlag(flag),
          isChannelSplit(splits) {}

    Word nSize = 0, mSize = 0, srcStride = 0, dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    Word ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    Word unitFlag = 0;
    bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;

struct QuantParams {
    QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

struct Nz2NdParams {
    bool nz2ndEn = false;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
};

// The older parameters, which count bursts: strips of burstLen blocks in L0C. srcStride is a gap in fractals, and
// dstStride one in blocks, or with nz2ndEn the length of a row.
template <class T> struct FixpipeParams {
    using Word = aicoresim::Word;
    FixpipeParams() = default;
    FixpipeParams(Word strips, Word blocks, Word srcSkip, Word dstSkip)
        : cburstNum(strips), burstLen(blocks), srcStride(srcSkip), dstStride(dstSkip) {}

    Word cburstNum = 1, burstLen = 1, srcStride = 0, dstStride = 0;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    Word unitFlag = 0;
};

struct DataCopyCO12DstParams {
    using Word = aicoresim::Word;
    DataCopyCO12DstParams() = default;
    DataCopyCO12DstParams(Word columns, Word rows, Word dstStep, Word srcStep, QuantMode_t quant, Word relu, bool splits,
                          bool toRows)
        : nSize(columns), mSize(rows), dstStride(dstStep), srcStride(srcStep), quantPre(quant), reluPre(relu),
          channelSplit(splits), nz2ndEn(toRows) {}

    Word sid = 0, nSize = 0, mSize = 0, dstStride = 0, srcStride = 0;
    Word unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;
    QuantMode_t quantPre = NoQuant;
    Word reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
};

}  // namespace AscendC

namespace aicoresim {

inline void Fixpipe(const View& dst, const View& src, const View& scales, AscendC::CO2Layout layout,
                    const AscendC::FixpipeParamsV220& p) {
    UsesCube();
    const bool nz = layout == AscendC::CO2Layout::NZ;
    // No matrices are no rows.
    const Word rows = p.ndNum == 0 && !nz ? 0 : p.mSize;
    calls::Fixpipe(dst, src, scales, p.quantPre,
                   {p.nSize, rows, p.srcStride, p.dstStride, nz, p.isChannelSplit, p.reluEn, W(p.deqScalar), p.ndNum,
                    p.srcNdStride, p.dstNdStride, p.unitFlag});
}

template <class To, class From>
void FixpipeBursts(const View& dst, const View& src, const View& scales, const AscendC::FixpipeParams<From>& p) {
    constexpr Word kSide = 16, kBlocksPerRow = 2;
    const AscendC::Nz2NdParams& nd = p.nz2ndParams;
    Unless(nd.nz2ndEn && nd.originalNSize == 0, "Fixpipe with nz2ndEn needs originalNSize");
    const Word rows = p.burstLen / kBlocksPerRow, fractalsPerStrip = (rows + kSide - 1) / kSide;
    const Word stripBlocks = p.burstLen * W(sizeof(To)) / W(sizeof(From));
    Fixpipe(dst, src, scales, nd.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ,
            {nd.nz2ndEn ? nd.originalNSize : p.cburstNum * kSide, rows, (fractalsPerStrip + p.srcStride) * kSide,
             nd.nz2ndEn ? p.dstStride : stripBlocks + p.dstStride, p.reluEn, p.quantParams.quantPre,
             p.quantParams.deqScalar, nd.ndNum, nd.srcNdStride, nd.dstNdStride, p.unitFlag});
}

}  // namespace aicoresim

namespace AscendC {

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const aicoresim::Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& p) {
    aicoresim::Fixpipe(dst.view, src.view, {}, config.format, p);
}
template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const aicoresim::Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales,
             const FixpipeParamsV220& p) {
    aicoresim::Fixpipe(dst.view, src.view, scales.view, config.format, p);
}

template <class T, class U> void Fixpipe(const aicoresim::Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<U>& p) {
    aicoresim::FixpipeBursts<T>(dst.view, src.view, {}, p);
}
template <class T, class U>
void Fixpipe(const aicoresim::Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales,
             const FixpipeParams<U>& p) {
    aicoresim::FixpipeBursts<T>(dst.view, src.view, scales.view, p);
}

template <class T, class U>
void DataCopy(const aicoresim::Tensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& p) {
    aicoresim::UsesCube();
    aicoresim::Unless(p.clipReluPre != 0 || p.eltWiseOp != 0 || p.reluPre > 1,
                      "aicoresim lacks DataCopy with clipReluPre, eltWiseOp or a reluPre above 1");
    aicoresim::calls::DataCopyCO12Dst(dst.view, src.view, p.quantPre,
                                      {p.nSize, p.mSize, p.srcStride, p.dstStride, !p.nz2ndEn, p.channelSplit,
                                       p.reluPre == 1, 0, 0, 0, 0, p.unitFlag});
}

inline void SetFixpipePreQuantFlag(uint64_t scale) { aicoresim::calls::SetFixpipePreQuantFlag(aicoresim::W(scale)); }

inline void SetFixpipeNz2ndFlag(aicoresim::Word ndNum, aicoresim::Word srcNdStride, aicoresim::Word dstNdStride) {
    aicoresim::calls::SetFixpipeNz2ndFlag({ndNum, srcNdStride, dstNdStride});
}

template <class T, bool setRelu = false> void SetFixPipeConfig(const LocalTensor<T>& scales, bool isUnitFlag = false) {
    static_assert(!setRelu, "Fixpipe takes no tensor for its ReLU");
    aicoresim::calls::SetFixPipeConfig(scales.view, isUnitFlag);
}
// The first tensor is reserved.
template <class T>
void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& scales, bool isUnitFlag = false) {
    SetFixPipeConfig(scales, isUnitFlag);
}

}  // namespace AscendC
