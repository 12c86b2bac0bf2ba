// AscendQuant, AscendDequant and AscendAntiQuant, which internal/devkit/quant expands to instructions.
#pragma once

#include "aicoresim/library.h"

namespace AscendC {

// An AscendQuantConfig makes a call's sizes constants. One that is 0 is left to the call.
struct AscendQuantConfig {
    uint32_t calcCount = 0;
    uint32_t offsetCount = 0;
    uint32_t scaleCount = 0;
    uint32_t workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t calCount = 0;
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0;
    uint32_t offsetWidth = 0;
    uint32_t scaleHeight = 0;
    uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace aicoresim {

// A Factor is a scale or an offset: a value of type T, or a tensor of them.
template <class T> struct Factor {
    template <class S>
        requires requires(const S& given) { static_cast<T>(given); }
    Factor(const S& value) : onWire{ScalarOf<T>(value), {}, false} {}
    Factor(const AscendC::LocalTensor<T>& channels)
        : onWire{{}, channels.view, true}, size(channels.GetSize()), shape(channels.GetShapeInfo()) {}

    calls::QuantFactor onWire;
    Word size = 0;
    AscendC::ShapeInfo shape;
};

// QuantWith takes the counts that the overloads end on: the last is always the source's.
template <const AscendC::AscendQuantConfig& config, class T, class S, class... Counts>
void QuantWith(const View& dst, const AscendC::LocalTensor<T>& src, calls::FrameTmp tmp, const Factor<S>& scale,
               const Factor<S>& offset, Counts... given) {
    calls::QuantArgs args = {dst, src.view, scale.onWire, offset.onWire, scale.size, offset.size, src.GetSize()};
    if constexpr (constexpr size_t n = sizeof...(given); n > 0) {
        const Word counts[] = {static_cast<Word>(given)...};
        args.count = counts[n - 1];
        args.scaleCount = counts[0];
        args.offsetCount = counts[n / 2];
    }
    if (config.calcCount != 0 && (scale.onWire.isTensor ? config.scaleCount : config.workLocalSize) != 0) {
        args.count = config.calcCount;
        args.scaleCount = args.offsetCount = config.scaleCount;
    }
    if (config.workLocalSize != 0) {
        tmp.bytes = config.workLocalSize;
    }
    UsesVector();
    calls::AscendQuant(args, tmp);
}

inline void DequantWith(calls::QuantDequantArgs args, const AscendC::DequantParams& params, AscendC::DeQuantMode mode,
                        const calls::FrameTmp& tmp) {
    args.m = params.m;
    args.n = params.n;
    args.calCount = params.calCount;
    args.multiRow = mode == AscendC::DeQuantMode::DEQUANT_WITH_MULTI_ROW;
    UsesVector();
    calls::AscendDequant(args, tmp);
}

// AntiQuantWith takes the scale's groups from shapeInfo or, failing that, from its SetShapeInfo.
template <bool isTranspose, class In, class Out>
void AntiQuantWith(const View& dst, const AscendC::LocalTensor<In>& src, const Factor<Out>* offset, const Factor<Out>& scale,
                   const calls::FrameTmp& tmp, Word k, const AscendC::AntiQuantShapeInfo& shapeInfo) {
    const uint32_t given = isTranspose ? shapeInfo.scaleWidth : shapeInfo.scaleHeight;
    const uint32_t ofTensor = scale.shape.shapeDim == 2 ? scale.shape.shape[isTranspose ? 1 : 0] : 1;
    UsesVector();
    calls::AscendAntiQuant({dst, src.view, offset ? offset->onWire : calls::QuantFactor{}, scale.onWire, offset != nullptr,
                            src.GetSize(), k, given != 0 ? given : ofTensor, isTranspose},
                           tmp);
}

template <class T> using FactorOf = std::type_identity_t<Factor<T>>;

}  // namespace aicoresim

namespace AscendC {

// Per tensor, AscendQuant may end on calCount. Per channel, it may end on scaleCount, on offsetCount if the offset is a
// tensor, and on calCount.

template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, class... Count>
    requires(sizeof...(Count) <= 1)
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 float scale, float offset, Count... count) {
    aicoresim::QuantWith<config, T, float>(dst.view, src, aicoresim::TmpOf(sharedTmpBuffer), scale, offset, count...);
}
template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, class... Count>
    requires(sizeof...(Count) <= 1)
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, float scale, float offset, Count... count) {
    aicoresim::QuantWith<config, T, float>(dst.view, src, {}, scale, offset, count...);
}
template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, class... Counts>
    requires(sizeof...(Counts) != 1 && sizeof...(Counts) <= 3)
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                 const LocalTensor<T>& scale, const aicoresim::FactorOf<T>& offset, Counts... counts) {
    aicoresim::QuantWith<config, T, T>(dst.view, src, aicoresim::TmpOf(sharedTmpBuffer), scale, offset, counts...);
}
template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, class... Counts>
    requires(sizeof...(Counts) != 1 && sizeof...(Counts) <= 3)
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scale,
                 const aicoresim::FactorOf<T>& offset, Counts... counts) {
    aicoresim::QuantWith<config, T, T>(dst.view, src, {}, scale, offset, counts...);
}

template <class T, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<S>& deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, DequantParams params) {
    aicoresim::DequantWith({dst.view, src.view, {{}, deqScale.view, true}}, params, mode, aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<S>& deqScale,
                   DequantParams params) {
    aicoresim::DequantWith({dst.view, src.view, {{}, deqScale.view, true}}, params, mode, {});
}
template <class T, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, S deqScale,
                   const LocalTensor<uint8_t>& sharedTmpBuffer, DequantParams params) {
    static_assert(std::is_same_v<S, float> || std::is_same_v<S, bfloat16_t>, "a scalar deqScale is float or bfloat16_t");
    aicoresim::DequantWith({dst.view, src.view, {aicoresim::ScalarOf<S>(deqScale)}}, params, mode,
                           aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, S deqScale, DequantParams params) {
    AscendDequant<T, S, mode>(dst, src, deqScale, aicoresim::NoScratch(), params);
}

// Without DequantParams, a row is as long as deqScale.
template <class T, class S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW, class... End>
    requires aicoresim::IsEnding<End...>
void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<S>& deqScale,
                   End... end) {
    const aicoresim::Ending ending(end...);
    const uint32_t n = deqScale.GetSize();
    aicoresim::DequantWith({.dst = dst.view, .src = src.view, .scale = {{}, deqScale.view, true},
                            .count = ending.hasCount ? ending.count : src.GetSize(), .hasCount = true},
                           {n == 0 ? 0 : src.GetSize() / n, n, n}, mode, ending.tmp);
}

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const aicoresim::FactorOf<Out>& offset,
                     const aicoresim::FactorOf<Out>& scale, const LocalTensor<uint8_t>& sharedTmpBuffer, aicoresim::Word k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
    aicoresim::AntiQuantWith<isTranspose>(dst.view, src, &offset, scale, aicoresim::TmpOf(sharedTmpBuffer), k, shapeInfo);
}
template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const aicoresim::FactorOf<Out>& offset,
                     const aicoresim::FactorOf<Out>& scale, aicoresim::Word k, const AntiQuantShapeInfo& shapeInfo = {}) {
    aicoresim::AntiQuantWith<isTranspose>(dst.view, src, &offset, scale, {}, k, shapeInfo);
}
template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const aicoresim::FactorOf<Out>& scale,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, aicoresim::Word k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
    aicoresim::AntiQuantWith<isTranspose, In, Out>(dst.view, src, nullptr, scale, aicoresim::TmpOf(sharedTmpBuffer), k,
                                                   shapeInfo);
}

}  // namespace AscendC
