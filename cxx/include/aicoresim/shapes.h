// Broadcast, Arange, CumSum and padding, which internal/devkit/shape expands to instructions.
#pragma once

#include "aicoresim/library.h"
#include "aicoresim/tilings_wire.h"

namespace AscendC {

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

// These chips sum line by line, whatever the algorithm.
struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct PadParams {
    PadParams() = default;
    PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
    int32_t padValue = 0;
};

// leftPad has no effect on these chips.
struct UnPadParams {
    UnPadParams() = default;
    UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
};

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim], const LocalTensor<uint8_t>& sharedTmpBuffer) {
    static_assert(dim == 1 || dim == 2, "these chips broadcast in one or two dimensions");
    aicoresim::UsesVector();
    aicoresim::calls::Broadcast(dst.view, src.view, dim, axis, {dstShape[0], dstShape[dim - 1]},
                                {srcShape[0], srcShape[dim - 1]}, aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim]) {
    Broadcast<T, dim, axis, isReuseSource>(dst, src, dstShape, srcShape, aicoresim::NoScratch());
}

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false, class... Tmp>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim], const Tmp&... sharedTmpBuffer) {
    Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, sharedTmpBuffer...);
}

template <class T>
void Arange(const LocalTensor<T>& dst, T first, T step, int32_t count) {
    aicoresim::UsesVector();
    aicoresim::calls::Arange(dst.view, aicoresim::ScalarOf<T>(first), aicoresim::ScalarOf<T>(step), count);
}

template <class T> void ArithProgression(const LocalTensor<T>& dst, T first, T step, int32_t count) {
    Arange(dst, first, step, count);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const CumSumInfo& info) {
    aicoresim::UsesVector();
    const aicoresim::View last = config.outputLastRow ? lastRow.view : aicoresim::View{};
    aicoresim::calls::CumSum(dst.view, src.view,
                             {info.outter, info.inner, config.isLastAxis, last, aicoresim::TmpOf(sharedTmpBuffer)});
}
template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& info) {
    CumSum<T, config>(dst, lastRow, src, aicoresim::NoScratch(), info);
}

template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
         const LocalTensor<uint8_t>& sharedTmpBuffer, const PadTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::Pad(dst.view, src.view, params.leftPad, params.rightPad, aicoresim::ScalarOf<T>(params.padValue),
                          aicoresim::ToWire(tiling), aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params, const PadTiling& tiling) {
    Pad<T>(dst, src, params, aicoresim::NoScratch(), tiling);
}

template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,
           const LocalTensor<uint8_t>& sharedTmpBuffer, const UnPadTiling& tiling) {
    aicoresim::UsesVector();
    aicoresim::calls::UnPad(dst.view, src.view, params.rightPad, aicoresim::ToWire(tiling),
                            aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params, const UnPadTiling& tiling) {
    UnPad<T>(dst, src, params, aicoresim::NoScratch(), tiling);
}

}  // namespace AscendC
