// The template arguments of a Matmul, other than its configuration.
#pragma once

#include "aicoresim/matmul_config.h"
#include "aicoresim/matmul_format.h"
#include "aicoresim/tensor.h"

namespace AscendC {

template <TPosition position, CubeFormat cubeFormat, class Element, bool mayTranspose = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool sharesL1 = false, TPosition source = TPosition::GM>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = position;
    static constexpr CubeFormat format = cubeFormat;
    static constexpr bool isTrans = mayTranspose;
    static constexpr LayoutMode layout = batchLayout;
    static constexpr bool ibShare = sharesL1;
    static constexpr TPosition srcPos = source;
};

template <TPosition position, TPosition indexPosition, CubeFormat cubeFormat, class Element, bool mayTranspose = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool sharesL1 = false>
struct SparseMatmulType : MatmulType<position, cubeFormat, Element, mayTranspose, batchLayout, sharesL1> {
    static_assert(aicoresim::kLacking<Element>, "aicoresim has no sparse Matmul");
};

struct DataCopyOutParams {
    uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    int curM = 0, curN = 0;
};

}  // namespace AscendC

namespace aicoresim {

using CopyOutCallback = void (*)(const void* gm, const AscendC::LocalTensor<int8_t>& l0c, const void* params,
                                 uint64_t tilingPtr, uint64_t dataPtr);
using CopyInCallback = void (*)(const AscendC::LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows,
                                int columns, uint64_t tilingPtr, uint64_t dataPtr);

// A Callback is called by name. Without such a call, g++ 12 may never instantiate a function that is a template.
template <auto function, class Pointer = std::decay_t<decltype(function)>> struct Callback;
template <auto function, class... Args> struct Callback<function, void (*)(Args...)> {
    static constexpr bool kIsGiven = !std::is_same_v<Callback, Callback<static_cast<void (*)(Args...)>(nullptr)>>;

    static Word Address() {
        if constexpr (kIsGiven) {
            return reinterpret_cast<Word>(+[](Args... args) { function(args...); });
        }
        return 0;
    }
};

// RunCallbacks follows a call during which the library may want the kernel's own copies made.
inline void RunCallbacks() {
    for (;;) {
        const Word buffer = NumberForThisLine();
        const calls::MatmulCallback c = calls::NextMatmulCallback(buffer);
        if (c.function == 0) {
            return;
        }
        const auto* gm = reinterpret_cast<const void*>(c.gm);
        const auto tiling = static_cast<uint64_t>(c.tilingPtr), data = static_cast<uint64_t>(c.dataPtr);
        const auto row = static_cast<int>(c.row), column = static_cast<int>(c.column);
        if (c.isOut) {
            const AscendC::DataCopyOutParams params = {
                .cBurstNum = static_cast<uint16_t>((c.columns + 15) / 16), .burstLen = static_cast<uint16_t>(c.rows * 2),
                .dstStride = static_cast<uint32_t>(c.dstStride), .oriNSize = static_cast<uint16_t>(c.isNZ ? 0 : c.columns),
                .enUnitFlag = c.unitFlag, .quantScalar = static_cast<uint64_t>(c.scale), .curM = row, .curN = column,
            };
            reinterpret_cast<CopyOutCallback>(c.function)(gm, {buffer, AscendC::TPosition::CO1, c.localBytes}, &params,
                                                          tiling, data);
        } else {
            reinterpret_cast<CopyInCallback>(c.function)({buffer, AscendC::TPosition::A1, c.localBytes}, gm, row, column,
                                                         static_cast<int>(c.rows), static_cast<int>(c.columns), tiling,
                                                         data);
        }
        calls::EndMatmulCallback();
    }
}

}  // namespace aicoresim

namespace AscendC {

template <aicoresim::CopyOutCallback copyOut = nullptr, aicoresim::CopyInCallback copyA = nullptr,
          aicoresim::CopyInCallback copyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr aicoresim::CopyOutCallback DataCopyOutPtr = copyOut;
    static constexpr aicoresim::CopyInCallback CopyA1Ptr = copyA;
    static constexpr aicoresim::CopyInCallback CopyB1Ptr = copyB;
};

namespace Impl {

constexpr int32_t QUEUE_DEPTH = 1;

namespace Detail {
template <const auto&, class...> struct MatmulPolicy;
template <const auto&, class...> struct TrianUpperMatmulPolicy;
template <const auto&, class...> struct TrianLowerMatmulPolicy;
template <const auto&, class...> struct NBuffer33MatmulPolicy;
}  // namespace Detail

}  // namespace Impl

}  // namespace AscendC

namespace aicoresim {

// kTriangleOf is a policy's matmul.Triangle, or -1 for one of the kernel's own.
template <template <const auto&, class...> class Policy> constexpr Word kTriangleOf = -1;
template <> inline constexpr Word kTriangleOf<AscendC::Impl::Detail::MatmulPolicy> = 0;
template <> inline constexpr Word kTriangleOf<AscendC::Impl::Detail::NBuffer33MatmulPolicy> = 0;
template <> inline constexpr Word kTriangleOf<AscendC::Impl::Detail::TrianUpperMatmulPolicy> = 1;
template <> inline constexpr Word kTriangleOf<AscendC::Impl::Detail::TrianLowerMatmulPolicy> = 2;

template <class Matrix> constexpr calls::MatmulType TypeOf(bool kAlongRows, bool blockByBlock) {
    using AscendC::TPosition;
    static_assert(FormatOf(Matrix::format) >= 0, "aicoresim's Matmul has the formats ND, NZ, ND_ALIGN and VECTOR");
    constexpr TPosition kAt = Matrix::pos;
    return {
        .dType = W(kDType<typename Matrix::T>), .format = FormatOf(Matrix::format),
        .inPlace = kAt == TPosition::TSCM || kAt == TPosition::A1 || kAt == TPosition::B1,
        .shared = Matrix::ibShare, .kAlongRows = kAlongRows, .blockByBlock = blockByBlock,
    };
}

}  // namespace aicoresim

namespace matmul = AscendC;
