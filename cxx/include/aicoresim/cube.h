// The cube's calls: loads into L0A and L0B, and Mmad.
#pragma once

#include "aicoresim/copy.h"

namespace AscendC {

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

// Sources for several chips fill these in on all of them.
struct LoadData2DParamsV2 {
    using Word = aicoresim::Word;
    LoadData2DParamsV2() = default;
    LoadData2DParamsV2(Word firstRow, Word firstColumn, Word rows, Word columns, Word srcStep, Word dstStep,
                       bool transposes, Word reserved)
        : mStartPosition(firstRow), kStartPosition(firstColumn), mStep(rows), kStep(columns), srcStride(srcStep),
          dstStride(dstStep), ifTranspose(transposes), sid(reserved) {}

    Word mStartPosition = 0, kStartPosition = 0, mStep = 0, kStep = 0, srcStride = 0, dstStride = 0;
    bool ifTranspose = false;
    Word sid = 0;
};

template <class T> struct InitConstValueParams {
    using Word = aicoresim::Word;
    InitConstValueParams() = default;
    InitConstValueParams(Word times, Word units, Word dstSkip, T value)
        : repeatTimes(times), blockNum(units), dstGap(dstSkip), initValue(value) {}
    InitConstValueParams(Word times, T value) : repeatTimes(times), initValue(value) {}

    Word repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = 0;
};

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

enum class HF32Mode : uint8_t { ENABLE, DISABLE };
enum class HF32TransMode : uint8_t { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace aicoresim {

// Unless refuses a field that would change the result, and that the simulator does not model.
inline void Unless(bool isSet, const char* lacking) {
    if (isSet) {
        calls::FailKernel(lacking, "");
    }
}

inline void RefuseSparse() {
    UsesCube();
    calls::FailKernel("aicoresim does not simulate sparse matrices: LoadDataWithSparse and MmadWithSparse",
                      "keep the zeros in B, and use LoadData and Mmad");
}

inline void Mmad(const View& c, const View& a, const View& b, const View& bias, const AscendC::MmadParams& p) {
    UsesCube();
    Unless(p.fmOffset != 0 || p.enSsparse || p.enWinogradA || p.enWinogradB,
           "aicoresim lacks Mmad with fmOffset, enSsparse or enWinograd");
    calls::Mmad(c, a, b, bias, p.cmatrixSource,
                {p.m, p.n, p.k, p.cmatrixInitVal && !p.isBias, p.kDirectionAlign, p.unitFlag});
}

}  // namespace aicoresim

namespace AscendC {

template <class T> void LoadData(const LocalTensor<T>& dst, const aicoresim::Tensor<T>& src, const LoadData2DParams& p) {
    aicoresim::UsesCube();
    aicoresim::calls::LoadData(aicoresim::W(aicoresim::Op::kLoadData), dst.view, src.view,
                               {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, 0, p.ifTranspose, p.addrMode != 0});
}

template <class T> void LoadData(const LocalTensor<T>&, const aicoresim::Tensor<T>&, const LoadData2DParamsV2&) {
    aicoresim::calls::FailKernel("only the Ascend 950 has LoadData with LoadData2DParamsV2", "use LoadData2DParams");
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2dTransposeParams& p) {
    aicoresim::UsesCube();
    aicoresim::calls::LoadData(aicoresim::W(aicoresim::Op::kLoadDataWithTranspose), dst.view, src.view,
                               {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap, p.dstFracGap, false, p.addrMode != 0});
}

template <class T> void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<std::type_identity_t<T>>& p) {
    aicoresim::UsesCube();
    aicoresim::calls::InitConstValue(dst.view, aicoresim::ScalarOf<T>(p.initValue), {p.repeatTimes, p.blockNum, p.dstGap});
}
template <class T> void Fill(const LocalTensor<T>& dst, const InitConstValueParams<std::type_identity_t<T>>& p) {
    InitConstValue(dst, p);
}

template <class T, class U>
void BroadCastVecToMM(const LocalTensor<T>& dst, const LocalTensor<U>& src, aicoresim::Word blockCount,
                      aicoresim::Word blockLen, aicoresim::Word srcGap, aicoresim::Word dstGap) {
    aicoresim::calls::BroadCastVecToMM(dst.view, src.view, {blockCount, blockLen, srcGap, dstGap});
}

template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<U>&, const LoadData2DParams&) {
    aicoresim::RefuseSparse();
}
template <class T = int32_t, class U = int8_t>
void MmadWithSparse(const LocalTensor<T>&, const LocalTensor<U>&, const LocalTensor<U>&, const MmadParams&) {
    aicoresim::RefuseSparse();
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

// A bias in half becomes float on its way into the bias table.
template <class T, class U> requires(!std::is_same_v<T, U>)
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& p) {
    aicoresim::calls::DataCopy(dst.view, src.view, {p.blockCount, p.blockLen, p.srcStride, p.dstStride});
}

inline void SetHF32Mode(bool on) { aicoresim::calls::SetHF32Mode(on); }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool tiesAway) { aicoresim::calls::SetHF32TransMode(tiesAway); }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

inline void SetMMRowMajor() { aicoresim::calls::SetMmadOrder(); }
inline void SetMMColumnMajor() { aicoresim::calls::SetMmadOrder(); }
inline void SetMMLayoutTransform(bool /*rowMajor*/) { aicoresim::calls::SetMmadOrder(); }

// The library's inner names, which some kernels call.
template <class T, class Src> void LoadDataImpl(const LocalTensor<T>& dst, const Src& src, const LoadData2DParams& p) {
    LoadData(dst, src, p);
}
template <class... Ts> void MmadImpl(const Ts&... arguments) { Mmad(arguments...); }

}  // namespace AscendC
