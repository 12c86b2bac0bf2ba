// LoadData in 3D, and its registers.
#pragma once

#include "aicoresim/constants.h"
#include "aicoresim/cube.h"

namespace aicoresim {

// ImageFields are what both versions of the parameters have.
template <class T> struct ImageFields {
    ImageFields() = default;
    ImageFields(const uint8_t pads[AscendC::PAD_SIZE], Word height, Word width, T padding)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), padValue(padding) {}

    uint8_t padList[AscendC::PAD_SIZE] = {};
    Word l1H = 0, l1W = 0;
    T padValue = 0;
};

inline calls::Fmatrix FmatrixOf(Word height, Word width, const uint8_t pads[AscendC::PAD_SIZE]) {
    return {height, width, {pads[0], pads[1], pads[2], pads[3]}};
}

}  // namespace aicoresim

namespace AscendC {

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
};
constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

template <class T> struct LoadData3DParamsV1 : aicoresim::ImageFields<T> {
    using Word = aicoresim::Word;
    LoadData3DParamsV1() = default;
    LoadData3DParamsV1(const uint8_t pads[PAD_SIZE], Word height, Word width, Word plane, Word pointW, Word pointH,
                       Word left, Word top, Word stepW, Word stepH, Word windowW, Word windowH, Word spreadW,
                       Word spreadH, Word jump, Word mode, Word times, Word thin, T padding)
        : aicoresim::ImageFields<T>(pads, height, width, padding), c1Index(plane), fetchFilterW(pointW),
          fetchFilterH(pointH), leftTopW(left), leftTopH(top), strideW(stepW), strideH(stepH), filterW(windowW),
          filterH(windowH), dilationFilterW(spreadW), dilationFilterH(spreadH), jumpStride(jump), repeatMode(mode),
          repeatTime(times), cSize(thin) {}

    Word c1Index = 0, fetchFilterW = 0, fetchFilterH = 0, leftTopW = 0, leftTopH = 0;
    Word strideW = 0, strideH = 0, filterW = 0, filterH = 0, dilationFilterW = 0, dilationFilterH = 0;
    Word jumpStride = 0, repeatMode = 0, repeatTime = 0, cSize = 0;
};

template <class T> struct LoadData3DParamsV2 : aicoresim::ImageFields<T> {
    using Word = aicoresim::Word;
    LoadData3DParamsV2() = default;
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], Word height, Word width, Word channels, Word columns, Word rows,
                       Word firstColumn, Word firstRow, Word stepW, Word stepH, Word windowW, Word windowH, Word spreadW,
                       Word spreadH, bool transposes, bool smallK, T padding, bool wider = false, bool higher = false,
                       bool fromRight = false)
        : aicoresim::ImageFields<T>(pads, height, width, padding), channelSize(channels), kExtension(columns),
          mExtension(rows), kStartPt(firstColumn), mStartPt(firstRow), strideW(stepW), strideH(stepH), filterW(windowW),
          filterH(windowH), dilationFilterW(spreadW), dilationFilterH(spreadH), enTranspose(transposes),
          enSmallK(smallK), filterSizeW(wider), filterSizeH(higher), fMatrixCtrl(fromRight) {}

    Word channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    Word strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

// The two words pack the fields of LoadData3DParamsV2, in its order from the low bits up.
struct LoadData3DParamsV2Pro {
    using Word = aicoresim::Word;
    LoadData3DParamsV2Pro() = default;
    LoadData3DParamsV2Pro(Word channels, bool transposes, bool smallK, bool wider, bool higher, bool fromRight,
                          uint64_t part, uint64_t filter)
        : channelSize(channels), enTranspose(transposes), enSmallK(smallK), filterSizeW(wider), filterSizeH(higher),
          fMatrixCtrl(fromRight), extConfig(part), filterConfig(filter) {}

    Word channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x01'01'01'01'01'01;
};

struct LoadDataRepeatParam {
    using Word = aicoresim::Word;
    LoadDataRepeatParam() = default;
    LoadDataRepeatParam(Word step, Word times, Word mode) : repeatStride(step), repeatTime(times), repeatMode(mode) {}

    Word repeatStride = 0, repeatTime = 1, repeatMode = 0, reserved = 0;
};

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV1<T>& p) {
    aicoresim::UsesCube();
    aicoresim::calls::LoadData3DV1(
        dst.view, src.view,
        {config.isSetFMatrix, config.isSetPadding, aicoresim::FmatrixOf(p.l1H, p.l1W, p.padList),
         aicoresim::ScalarOf<T>(p.padValue), false},
        {{p.filterW, p.filterH, p.strideW, p.strideH, p.dilationFilterW, p.dilationFilterH}, p.leftTopW, p.leftTopH,
         p.c1Index, p.fetchFilterW, p.fetchFilterH, p.repeatTime, p.jumpStride, p.repeatMode != 0, p.cSize != 0});
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& p) {
    constexpr aicoresim::Word kNinthBit = 256;
    aicoresim::UsesCube();
    aicoresim::Unless(p.enSmallK, "no chip has LoadData with enSmallK any more");
    aicoresim::calls::LoadData3D(
        dst.view, src.view,
        {config.isSetFMatrix, config.isSetPadding, aicoresim::FmatrixOf(p.l1H, p.l1W, p.padList),
         aicoresim::ScalarOf<T>(p.padValue), p.fMatrixCtrl},
        {p.channelSize,
         {p.filterW + (p.filterSizeW ? kNinthBit : 0), p.filterH + (p.filterSizeH ? kNinthBit : 0), p.strideW, p.strideH,
          p.dilationFilterW, p.dilationFilterH},
         p.mStartPt, p.mExtension, p.kStartPt, p.kExtension, p.enTranspose});
}

template <class T> void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& p) {
    static constexpr IsResetLoad3dConfig kFromRegisters = {false, false};
    constexpr uint8_t kUnused[PAD_SIZE] = {};
    const auto part = [&](int i) { return aicoresim::W(p.extConfig >> (16 * i) & 0xffff); };
    const auto filter = [&](int i) { return aicoresim::W(p.filterConfig >> (8 * i) & 0xff); };
    const LoadData3DParamsV2<T> unpacked(kUnused, 0, 0, p.channelSize, part(0), part(1), part(2), part(3), filter(0),
                                         filter(1), filter(2), filter(3), filter(4), filter(5), p.enTranspose, p.enSmallK,
                                         0, p.filterSizeW, p.filterSizeH, p.fMatrixCtrl);
    LoadData<T, kFromRegisters>(dst, src, unpacked);
}

inline void SetFmatrix(aicoresim::Word l1H, aicoresim::Word l1W, const uint8_t padList[PAD_SIZE], FmatrixMode mode) {
    aicoresim::calls::SetFmatrix(aicoresim::FmatrixOf(l1H, l1W, padList), mode == FmatrixMode::FMATRIX_RIGHT);
}

template <class T> void SetLoadDataPaddingValue(T value) {
    aicoresim::calls::SetLoadDataPaddingValue(aicoresim::ScalarOf<T>(value), aicoresim::W(aicoresim::kDType<T>));
}

inline void SetLoadDataBoundary(aicoresim::Word boundary) { aicoresim::calls::SetLoadDataBoundary(boundary); }

inline void SetLoadDataRepeat(const LoadDataRepeatParam& p) {
    aicoresim::calls::SetLoadDataRepeat({p.repeatStride, p.repeatTime, p.repeatMode != 0});
}

// The library's inner names, which some kernels call.
inline void Load3DSetFMatrixCal(aicoresim::Word l1H, aicoresim::Word l1W, const uint8_t padList[PAD_SIZE]) {
    SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}
inline void Load3DSetFMatrixBCal(aicoresim::Word l1H, aicoresim::Word l1W, const uint8_t padList[PAD_SIZE]) {
    SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_RIGHT);
}
template <class T> void Load3DSetPaddingCal(T value) { SetLoadDataPaddingValue(value); }
template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& p) {
    LoadData<T, config>(dst, src, p);
}
template <class T> void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& p) {
    LoadData(dst, src, p);
}

}  // namespace AscendC
