// The cube's calls: loads into L0A and L0B, Mmad, and the ways out of L0C.
#pragma once

#include "aicoresim/copy.h"

enum QuantMode_t : uint8_t {
    NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8,
};

enum class pad_t : uint8_t { PAD_NONE };

namespace AscendC {

using ::QuantMode_t;

struct LoadData2DParams {
    using Word = aicoresim::Word;
    LoadData2DParams() = default;
    LoadData2DParams(Word start, Word times, Word srcStep, Word reserved, Word dstSkip, bool transposes, Word mode)
        : startIndex(start), repeatTimes(times), srcStride(srcStep), sid(reserved), dstGap(dstSkip),
          ifTranspose(transposes), addrMode(mode) {}

    Word startIndex = 0, repeatTimes = 0, srcStride = 0, sid = 0, dstGap = 0;
    bool ifTranspose = false;
    Word addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2dTransposeParams {
    using Word = aicoresim::Word;
    LoadData2dTransposeParams() = default;
    LoadData2dTransposeParams(Word start, Word times, Word srcStep, Word dstSkip, Word fractalSkip, Word mode = 0)
        : startIndex(start), repeatTimes(times), srcStride(srcStep), dstGap(dstSkip), dstFracGap(fractalSkip),
          addrMode(mode) {}

    Word startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0, addrMode = 0;
};

struct MmadParams {
    using Word = aicoresim::Word;
    MmadParams() = default;
    MmadParams(Word rows, Word columns, Word depth, Word flag, bool fromBiasTable, bool fromZero)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(fromZero) {}
    MmadParams(Word rows, Word columns, Word depth, bool accumulates, Word offset, bool sparse, bool winogradA,
               bool winogradB)
        : m(rows), n(columns), k(depth), isBias(accumulates), fmOffset(offset), enSsparse(sparse),
          enWinogradA(winogradA), enWinogradB(winogradB) {}

    Word m = 0, n = 0, k = 0;
    Word unitFlag = 0;
    bool cmatrixSource = false, cmatrixInitVal = true, isBias = false;
    Word fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false, kDirectionAlign = false;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };

struct FixpipeConfig {
    CO2Layout format;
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

enum class BlockMode : uint8_t { BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX };
enum class DeqScale : uint8_t { DEQ_NONE };

struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = pad_t::PAD_NONE;
    uint64_t padValue = 0;
};

}  // namespace AscendC

namespace aicoresim {

// Unless refuses a field that would change the result, and that the simulator does not model.
inline void Unless(bool isSet, const char* lacking) {
    if (isSet) {
        calls::FailKernel(lacking, "");
    }
}

inline void Mmad(const View& c, const View& a, const View& b, const View& bias, const AscendC::MmadParams& p) {
    UsesCube();
    Unless(p.fmOffset != 0 || p.enSsparse || p.enWinogradA || p.enWinogradB || p.kDirectionAlign,
           "aicoresim lacks Mmad with fmOffset, enSsparse, enWinograd or kDirectionAlign");
    calls::Mmad(c, a, b, bias, p.cmatrixSource, {p.m, p.n, p.k, p.cmatrixInitVal && !p.isBias, p.unitFlag});
}

}  // namespace aicoresim

namespace AscendC {

template <class T> void LoadData(const LocalTensor<T>& dst, const aicoresim::Tensor<T>& src, const LoadData2DParams& p) {
    aicoresim::UsesCube();
    aicoresim::Unless(p.addrMode != 0, "aicoresim lacks LoadData that goes down the addresses");
    aicoresim::calls::LoadData(aicoresim::W(aicoresim::Op::kLoadData), dst.view, src.view,
                               {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, 0, p.ifTranspose});
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2dTransposeParams& p) {
    aicoresim::UsesCube();
    aicoresim::Unless(p.addrMode != 0, "aicoresim lacks LoadDataWithTranspose that goes down the addresses");
    aicoresim::calls::LoadData(aicoresim::W(aicoresim::Op::kLoadDataWithTranspose), dst.view, src.view,
                               {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.dstFracGap, false});
}

template <class C, class A, class B>
void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b, const MmadParams& p) {
    aicoresim::Mmad(c.view, a.view, b.view, {}, p);
}
template <class C, class A, class B, class Bias>
void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b, const LocalTensor<Bias>& bias,
          const MmadParams& p) {
    aicoresim::Mmad(c.view, a.view, b.view, bias.view, p);
}

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const aicoresim::Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& p) {
    constexpr QuantMode_t kRounding = std::is_same_v<T, half> ? F322F16 : std::is_same_v<T, bfloat16_t> ? F322BF16 : NoQuant;
    constexpr bool kNZ = config.format == CO2Layout::NZ;
    aicoresim::UsesCube();
    aicoresim::Unless(p.quantPre > F322BF16 || p.isChannelSplit, "aicoresim lacks Fixpipe that quantises or splits channels");
    if (p.quantPre != kRounding) {
        aicoresim::calls::FailKernel("Fixpipe's quantPre does not give the type of its destination",
                                     "set F322F16 for half, F322BF16 for bfloat16_t, and otherwise NoQuant");
    }
    // No matrices are no rows.
    const aicoresim::Word rows = p.ndNum == 0 && !kNZ ? 0 : p.mSize;
    aicoresim::calls::Fixpipe(dst.view, src.view, {p.nSize, rows, p.srcStride, p.dstStride, kNZ, p.reluEn, p.ndNum,
                                                   p.srcNdStride, p.dstNdStride, p.unitFlag});
}

// In BLOCK_MODE_MATRIX, a result leaves L0C on chips without Fixpipe.
template <class T, class U>
void DataCopy(const aicoresim::Tensor<T>& dst, const aicoresim::Tensor<U>& src, const DataCopyParams& p,
              const DataCopyEnhancedParams& enhanced) {
    const aicoresim::calls::DataCopyParams bursts = {p.blockCount, p.blockLen, p.srcStride, p.dstStride};
    if (enhanced.blockMode == BlockMode::BLOCK_MODE_MATRIX) {
        aicoresim::calls::DataCopyMatrix(dst.view, src.view, bursts, enhanced.isRelu);
        return;
    }
    aicoresim::Unless(!std::is_same_v<T, U> || enhanced.isRelu, "DataCopy converts only in BLOCK_MODE_MATRIX");
    aicoresim::calls::DataCopy(dst.view, src.view, bursts);
}

// The library's inner names, which some kernels call.
template <class T, class Src> void LoadDataImpl(const LocalTensor<T>& dst, const Src& src, const LoadData2DParams& p) {
    LoadData(dst, src, p);
}
template <class... Ts> void MmadImpl(const Ts&... arguments) { Mmad(arguments...); }

}  // namespace AscendC
