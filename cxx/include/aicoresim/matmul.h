// The Matmul object, which internal/devkit/matmul expands to instructions.
#pragma once

#include "aicoresim/pipe.h"
#include "kernel_tiling/kernel_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

// Of all that tells the vendor's templates apart, the simulator's Matmul has only this.
struct MatmulConfig {
    bool enUnitFlag;
};

inline constexpr MatmulConfig CFG_NORM = {.enUnitFlag = true};
inline constexpr MatmulConfig CFG_MDL = {.enUnitFlag = false};

namespace AscendC {

using ::CFG_MDL, ::CFG_NORM, ::CubeFormat, ::LayoutMode, ::MatmulConfig;

template <TPosition position, CubeFormat cubeFormat, class Element, bool mayTranspose = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool sharesL1 = false>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = position;
    static constexpr CubeFormat format = cubeFormat;
    static constexpr bool isTrans = mayTranspose;
    static constexpr LayoutMode layout = batchLayout;
    static constexpr bool ibShare = sharesL1;
};

}  // namespace AscendC

namespace matmul = AscendC;

namespace aicoresim {

inline calls::MatmulTiling ToWire(const TCubeTiling& t, const MatmulConfig& config) {
    return {
        .m = t.M, .n = t.N, .k = t.Ka, .usedCoreNum = t.usedCoreNum,
        .singleCoreM = t.singleCoreM, .singleCoreN = t.singleCoreN, .singleCoreK = t.singleCoreK,
        .baseM = t.baseM, .baseN = t.baseN, .baseK = t.baseK,
        .stepKa = t.stepKa, .stepKb = t.stepKb, .depthA1 = t.depthA1, .depthB1 = t.depthB1,
        .dbL0AB = t.dbL0A == 2 && t.dbL0B == 2 ? 2 : 1, .dbL0C = t.dbL0C == 2 ? 2 : 1,
        .iterateOrder = t.iterateOrder, .unitFlag = config.enUnitFlag,
    };
}

// A MatmulObject that is a client runs on a vector core, and has the cube core do its work.
template <class A, class B, class C, const auto& config, bool isClient> class MatmulObject {
    using In = typename A::T;
    using Out = typename C::T;
    template <class T> static constexpr bool kIs16Bit = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
    static constexpr auto kGM = AscendC::TPosition::GM;

    static_assert(A::pos == kGM && B::pos == kGM && C::pos == kGM, "aicoresim's Matmul has A, B and C only in GM");
    static_assert(A::format == CubeFormat::ND && B::format == CubeFormat::ND && C::format == CubeFormat::ND,
                  "aicoresim's Matmul has A, B and C only in CubeFormat::ND");
    static_assert(kIs16Bit<In> && std::is_same_v<In, typename B::T>,
                  "aicoresim's Matmul multiplies only half by half, and bfloat16_t by bfloat16_t");
    static_assert(kIs16Bit<Out> || std::is_same_v<Out, float>, "aicoresim's Matmul gives only float, half or bfloat16_t");
    static_assert(A::layout == LayoutMode::NONE && B::layout == LayoutMode::NONE && C::layout == LayoutMode::NONE,
                  "aicoresim's Matmul has no batches");
    static_assert(!A::ibShare && !B::ibShare, "aicoresim's Matmul has no IBShare");

public:
    void Init(const TCubeTiling* tiling, AscendC::TPipe* /*unused*/ = nullptr) {
        UsesCube();
        if (tiling == nullptr) {
            calls::FailKernel("Matmul: the tiling is a null pointer", "");
            return;
        }
        number_ = calls::InitMatmul(number_, ToWire(*tiling, config), tiling->Kb, W(kDType<In>), W(kDType<Out>),
                                    isClient);
    }

    void SetTensorA(const AscendC::GlobalTensor<In>& a, bool isTransposed = false) {
        calls::SetTensorA(number_, a.view, isTransposed, A::isTrans);
    }
    void SetTensorB(const AscendC::GlobalTensor<In>& b, bool isTransposed = false) {
        calls::SetTensorB(number_, b.view, isTransposed, B::isTrans);
    }
    void SetSingleShape(Word m, Word n, Word k) { calls::SetSingleShape(number_, m, n, k); }
    void SetTail(Word m = -1, Word n = -1, Word k = -1) { calls::SetTail(number_, m, n, k); }
    void SetOrgShape(Word m, Word n, Word k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(Word m, Word n, Word ka, Word kb, Word rowC = 0) { calls::SetOrgShape(number_, m, n, ka, kb, rowC); }

    // Objects take turns in all of the cube's memories, whichever vector core they are for.
    void SetSubBlockIdx(uint8_t index) { subBlockIdx_ = index; }
    uint8_t GetSubBlockIdx() const { return isClient ? static_cast<uint8_t>(ThisCore().is.subBlockIdx) : subBlockIdx_; }

    // There is no SetBias, so no bias is ever on.
    void DisableBias() {}
    void ClearBias() {}

    template <bool sync = true> bool Iterate(bool enPartialSum = false) {
        static_assert(sync || !isClient, "aicoresim's Matmul has no Iterate<false> on a vector core");
        return calls::Iterate(number_, enPartialSum);
    }
    template <bool sync = true>
    void GetTensorC(const AscendC::GlobalTensor<Out>& c, Word enAtomic = 0, bool enSequentialWrite = false) {
        calls::GetTensorC(number_, {c.view, enAtomic, enSequentialWrite, sync});
    }
    template <bool sync = true>
    void IterateAll(const AscendC::GlobalTensor<Out>& c, Word enAtomic = 0, bool enSequentialWrite = false,
                    bool waitIterateAll = false, bool fakeMsg = false) {
        if (fakeMsg) {
            calls::FailKernel("aicoresim's Matmul has no fakeMsg, which is for IBShare", "");
        }
        calls::IterateAll(number_, {c.view, enAtomic, enSequentialWrite, sync}, waitIterateAll);
    }
    void WaitIterateAll() { calls::WaitMatmul(number_); }
    void WaitGetTensorC() { calls::WaitMatmul(number_); }
    void End() { calls::EndMatmul(number_); }

private:
    // It is 0 until Init.
    Word number_ = 0;
    uint8_t subBlockIdx_ = 0;
};

// InitMatmuls takes what follows the workspace in REGIST_MATMUL_OBJ: objects, each with its tiling or without.
inline void InitMatmuls() {}

template <class Object, class... Rest> void InitMatmuls(Object& /*left for Init*/, Rest&&... rest);

template <class Object, class Tiling, class... Rest> requires std::is_convertible_v<Tiling, const TCubeTiling*>
void InitMatmuls(Object& object, Tiling&& tiling, Rest&&... rest) {
    if (const TCubeTiling* given = tiling) {
        object.Init(given);
    }
    InitMatmuls(rest...);
}

template <class Object, class... Rest> void InitMatmuls(Object& /*left for Init*/, Rest&&... rest) {
    static_assert(requires(Object object) { object.End(); },
                  "REGIST_MATMUL_OBJ takes Matmul objects, each followed by a pointer to its TCubeTiling");
    InitMatmuls(rest...);
}

// A MatmulService lasts as long as the scope of REGIST_MATMUL_OBJ in a mixed kernel. The cube core stays in its
// constructor until both vector cores have left that scope.
class MatmulService {
public:
    MatmulService() {
        UsesCube();
        UsesVector();
        calls::BeginMatmulService();
    }
    MatmulService(const MatmulService&) = delete;
    MatmulService& operator=(const MatmulService&) = delete;
    ~MatmulService() { calls::EndMatmulService(); }
};

}  // namespace aicoresim

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM>
class MatmulImpl : public aicoresim::MatmulObject<A, B, C, config, false> {};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM>
class MatmulClient : public aicoresim::MatmulObject<A, B, C, config, true> {};

}  // namespace AscendC
