// The Matmul object, which internal/devkit/matmul expands to instructions.
#pragma once

#include "aicoresim/matmul_static_tiling.h"
#include "aicoresim/matmul_types.h"
#include "aicoresim/pipe.h"

namespace aicoresim {

inline calls::MatmulTiling ToWire(const TCubeTiling& t, const MatmulConfig& config, bool isConstant) {
    const bool fixesOrder = config.iterateOrder != IterateOrder::UNDEF &&
                            (config.doNorm || config.scheduleType == ScheduleType::OUTER_PRODUCT);
    return {
        .m = t.M, .n = t.N, .k = t.Ka, .usedCoreNum = t.usedCoreNum,
        .singleCoreM = t.singleCoreM, .singleCoreN = t.singleCoreN, .singleCoreK = t.singleCoreK,
        .baseM = t.baseM, .baseN = t.baseN, .baseK = t.baseK,
        .stepM = t.stepM, .stepN = t.stepN, .stepKa = t.stepKa, .stepKb = t.stepKb,
        .depthA1 = t.depthA1, .depthB1 = t.depthB1,
        .dbL0AB = t.dbL0A == 2 && t.dbL0B == 2 ? 2 : 1, .dbL0C = t.dbL0C == 2 ? 2 : 1,
        .iterateOrder = fixesOrder ? W(config.iterateOrder) : t.iterateOrder, .unitFlag = config.enUnitFlag,
        .constant = isConstant,
    };
}

// A MatmulObject that is a client runs on a vector core, and has the cube core do its work.
template <class A, class B, class C, class Bias, const auto& given, class Callbacks, Word triangle, bool isClient>
class MatmulObject {
    template <class T> using Global = AscendC::GlobalTensor<T>;
    template <class T> using Local = AscendC::LocalTensor<T>;
    using Out = typename C::T;

    static constexpr MatmulConfig kConfig = AscendC::ToMatmulConfig(given);
    static constexpr bool kCallsBack = !std::is_same_v<Callbacks, AscendC::MatmulCallBackFunc<>>;

    static_assert(triangle >= 0, "aicoresim's Matmul has only the vendor's own policies, and no modules to replace");
    static_assert(!kConfig.intraBlockPartSum && !kConfig.isCO1Shared && !kConfig.enableRelu,
                  "no chip that aicoresim models has intraBlockPartSum, isCO1Shared or enableRelu");
    static_assert(!kConfig.enableStaticPadZeros, "aicoresim's Matmul lacks enableStaticPadZeros");

public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;
    using CallBack = Callbacks;

    static constexpr bool kHasConstantTiling = std::is_same_v<std::remove_cvref_t<decltype(given)>, MatmulApiStaticTiling>;
    static constexpr bool kHasTwoMasters = isClient && kConfig.enableMixDualMaster;

    void Init(const TCubeTiling* tiling, AscendC::TPipe* /*unused*/ = nullptr) {
        UsesCube();
        if (tiling == nullptr && !kHasConstantTiling) {
            calls::FailKernel("Matmul: the tiling is a null pointer", "");
            return;
        }
        tiling_ = WithConstants(tiling == nullptr ? TCubeTiling{} : *tiling, given);
        SetBatchNum(tiling_.BatchNum, tiling_.BatchNum);
        if constexpr (A::layout == LayoutMode::NORMAL) {
            SetBatchNum(tiling_.ALayoutInfoB, tiling_.BLayoutInfoB);
        }
        number_ = calls::InitMatmul(number_, ToWire(tiling_, kConfig, kHasConstantTiling), tiling_.Kb, Config(), isClient,
                                    A::layout != LayoutMode::NONE);
    }

    // ISTRANS only sizes and aligns what L1 holds. For 16 bits from GM that is the same either way, as shipped code assumes.
    void SetTensorA(const Global<typename A::T>& a, bool isTransposed = false) {
        callbacks_.a = reinterpret_cast<Word>(a.GetPhyAddr());
        calls::SetTensorA(number_, {a.view}, isTransposed, A::isTrans || sizeof(typename A::T) == 2);
    }
    void SetTensorB(const Global<typename B::T>& b, bool isTransposed = false) {
        callbacks_.b = reinterpret_cast<Word>(b.GetPhyAddr());
        calls::SetTensorB(number_, {b.view}, isTransposed, B::isTrans || sizeof(typename B::T) == 2);
    }
    void SetTensorA(const Local<typename A::T>& a, bool isTransposed = false) {
        calls::SetTensorA(number_, {a.view, a.GetSize()}, isTransposed, A::isTrans);
    }
    void SetTensorB(const Local<typename B::T>& b, bool isTransposed = false) {
        calls::SetTensorB(number_, {b.view, b.GetSize()}, isTransposed, B::isTrans);
    }
    void SetTensorA(typename A::T /*scalar*/) { static_assert(kLacking<A>, "aicoresim's Matmul has no scalar A"); }
    void SetTensorB(typename B::T /*scalar*/) { static_assert(kLacking<B>, "aicoresim's Matmul has no scalar B"); }
    template <class... Args> void SetAntiQuantScalar(const Args&... /*unused*/) {
        static_assert(kLacking<B>, "aicoresim's Matmul does not dequantise B; call AscendAntiQuant first");
    }
    template <class... Args> void SetAntiQuantVector(const Args&... args) { SetAntiQuantScalar(args...); }
    void SetSparseIndex(const Global<uint8_t>& /*index*/) { static_assert(kLacking<B>, "aicoresim has no sparse Matmul"); }

    void SetBias(const Global<typename Bias::T>& bias) { SetBiasTo({bias.view}); }
    void SetBias(const Local<typename Bias::T>& bias) { SetBiasTo({bias.view, bias.GetSize()}); }
    void DisableBias() { calls::DisableBias(number_); }
    void ClearBias() { DisableBias(); }

    void SetQuantScalar(uint64_t scale) {
        Needs(kConfig.enableQuantVector, "enableQuantVector");
        calls::SetQuantScalar(number_, static_cast<Word>(scale));
    }
    void SetQuantVector(const Tensor<uint64_t>& scales) {
        Needs(kConfig.enableQuantVector, "enableQuantVector");
        calls::SetQuantVector(number_, scales.view);
    }
    void SetHF32(bool on = false, int32_t transMode = 0) { calls::SetMatmulHF32(number_, on, transMode == 1); }

    void SetSingleShape(Word m, Word n, Word k) { calls::SetSingleShape(number_, m, n, k); }
    void SetTail(Word m = -1, Word n = -1, Word k = -1) {
        Needs(kConfig.enableSetTail, "enableSetTail");
        calls::SetTail(number_, m, n, k);
    }
    void SetOrgShape(Word m, Word n, Word k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(Word m, Word n, Word ka, Word kb, Word rowC = 0) {
        Needs(kConfig.enableSetOrgShape, "enableSetOrgShape");
        calls::SetOrgShape(number_, m, n, ka, kb, rowC);
    }

    // Objects take turns in all of the cube's memories, whichever vector core they are for.
    void SetSubBlockIdx(uint8_t index) { subBlockIdx_ = index; }
    uint8_t GetSubBlockIdx() const { return isClient ? static_cast<uint8_t>(ThisCore().is.subBlockIdx) : subBlockIdx_; }
    // The library reserves for itself what it needs of UB, and gives each result of a batch its own Fixpipe.
    void SetLocalWorkspace(const Local<uint8_t>& /*unused*/) {}
    void SetNBatchOutNum(int32_t /*unused*/) {}

    template <class T> void SetWorkspace(const Global<T>& workspace) { SetWorkspace(workspace.GetPhyAddr(), 0); }
    template <class T> void SetWorkspace(const T* workspace, Word /*elements*/) {
        workspace_.SetGlobalBuffer(reinterpret_cast<Out*>(const_cast<T*>(workspace)));
        calls::SetMatmulWorkspace(number_, workspace_.view);
    }

    void SetUserDefInfo(uint64_t tilingPtr) { callbacks_.tilingPtr = static_cast<Word>(tilingPtr); }
    template <class T> void SetSelfDefineData(T dataPtr) {
        Needs(kConfig.enableSetDefineData, "enableSetDefineData");
        callbacks_.dataPtr = (Word)dataPtr;  // NOLINT(google-readability-casting): an integer, or a pointer
    }

    template <bool sync = true> bool Iterate(bool enPartialSum = false) { return IterateInto({}, enPartialSum, sync); }
    template <bool sync = true, class T> bool Iterate(bool enPartialSum, const Local<T>& l0c) {
        return IterateInto(l0c.view, enPartialSum, sync);
    }

    template <bool sync = true> void GetTensorC(const Global<Out>& c, Word enAtomic = 0, bool enSequentialWrite = false) {
        Work([&] { calls::GetTensorC(number_, {c.view, 0, enAtomic, enSequentialWrite, !sync}); });
    }
    template <bool sync = true, bool doPad = false>
    void GetTensorC(const Local<Out>& c, Word enAtomic = 0, bool enSequentialWrite = false) {
        static_assert(!doPad, "aicoresim's Matmul lacks doPad, which is deprecated; ND_ALIGN pads rows without it");
        Work([&] { calls::GetTensorC(number_, {c.view, c.GetSize(), enAtomic, enSequentialWrite, !sync}); });
    }
    template <bool sync = true>
    void GetTensorC(const Global<Out>& gm, const Local<Out>& ub, Word enAtomic = 0, bool enSequentialWrite = false) {
        GetTensorC(gm, enAtomic, enSequentialWrite);
        calls::CopyMatmulResult(number_, {ub.view, ub.GetSize()}, gm.view);
    }
    template <bool sync = true> Global<Out> GetTensorC(Word /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false) {
        return NextCached(Word{tiling_.baseM} * tiling_.baseN);
    }
    void AsyncGetTensorC(const Local<Out>& c) { GetTensorC<false>(c); }
    void WaitGetTensorC() { calls::WaitGetTensorC(number_); }

    template <bool sync = true>
    void IterateAll(const Global<Out>& c, Word enAtomic = 0, bool enSequentialWrite = false, bool waitIterateAll = false,
                    bool fakeMsg = false) {
        NeedsMode(ITERATE_MODE_ALL);
        Work([&] { calls::IterateAll(number_, {c.view, 0, enAtomic, enSequentialWrite, !sync, waitIterateAll}, fakeMsg); });
    }
    template <bool sync = true> void IterateAll(const Local<Out>& c, Word enAtomic = 0) {
        NeedsMode(ITERATE_MODE_ALL);
        Work([&] { calls::IterateAll(number_, {c.view, c.GetSize(), enAtomic, false, !sync}, false); });
    }
    void WaitIterateAll() { calls::WaitIterateAll(number_); }

    // On the cube core, a batch's sizes come from the tiling or from SetBatchNum. A vector core gives them in the call.
    void SetBatchNum(Word batchA, Word batchB) { batchA_ = batchA, batchB_ = batchB; }
    template <class Into> requires(!isClient)
    void IterateBatch(const Into& c, bool enPartialSum, Word enAtomic, bool enSequentialWrite, Word strideA = 0,
                      Word strideB = 0, Word /*strideC*/ = 0) {
        RunBatch(Batch(batchA_, batchB_, strideA, strideB), enPartialSum,
                 {c.view, W(c.GetSize()), enAtomic, enSequentialWrite});
    }
    template <bool sync = true, bool willWait = false, class Into> requires isClient
    void IterateBatch(const Into& c, Word batchA, Word batchB, bool enSequentialWrite, Word strideA = 0, Word strideB = 0,
                      Word /*strideC*/ = 0, bool enPartialSum = false, Word enAtomic = 0) {
        RunBatch(Batch(batchA, batchB, strideA, strideB), enPartialSum,
                 {c.view, W(c.GetSize()), enAtomic, enSequentialWrite, !sync, willWait});
    }
    template <bool sync = true, bool willWait = false>
    void IterateNBatch(Word batches, Word batchA, Word batchB, bool /*enSequentialWrite*/, Word strideA = 0,
                       Word strideB = 0, Word /*strideC*/ = 0) {
        NeedsMode(ITERATE_MODE_N_BATCH);
        Needs(kConfig.isNBatch, "isNBatch");
        Work([&] {
            calls::IterateNBatch(number_, batches, Batch(batchA, batchB, strideA, strideB),
                                 {.async = !sync, .willWait = willWait});
        });
    }
    template <bool sync = true> Global<Out> GetBatchTensorC(Word batchA, Word batchB, bool /*enSequentialWrite*/ = false) {
        return NextCached((batchA > batchB ? batchA : batchB) * tiling_.singleCoreM * tiling_.singleCoreN);
    }
    template <bool sync = true>
    void GetBatchTensorC(const Local<Out>& c, Word batchA, Word batchB, bool /*enSequentialWrite*/ = false) {
        calls::GetBatchTensorC(number_, Batch(batchA, batchB, 0, 0), {c.view, c.GetSize()});
    }
    template <bool sync = true, class... Args> auto GetBatchC(const Args&... args) { return GetBatchTensorC(args...); }
    void WaitIterateBatch() { WaitIterateAll(); }

    void End() { calls::EndMatmul(number_); }

private:
    calls::MatmulConfig Config() const {
        // The other templates give a callback one base block at a time.
        constexpr bool kLoadsSteps = kConfig.doMultiDataLoad || kConfig.doSpecialMDL;
        calls::MatmulType c = TypeOf<C>(false, false);
        c.inPlace = C::pos == AscendC::TPosition::CO1;
        return {
            .a = TypeOf<A>(!A::isTrans, !kLoadsSteps && Callback<Callbacks::CopyA1Ptr>::kIsGiven),
            .b = TypeOf<B>(B::isTrans, !kLoadsSteps && Callback<Callbacks::CopyB1Ptr>::kIsGiven), .c = c,
            .hasBias = tiling_.isBias != 0 && kConfig.enableSetBias, .channelSplit = kConfig.isEnableChannelSplit,
            .partialOutput = kConfig.isPartialOutput, .reorderK = kConfig.enableKdimReorderLoad, .triangle = triangle,
            .sharesL1 = kConfig.doIBShareNorm && (A::ibShare || B::ibShare), .dualMaster = kHasTwoMasters,
        };
    }

    // Needs is for a call that the vendor's library leaves out unless it is switched on.
    static void Needs(bool isOn, const char* field) {
        if (!isOn) {
            calls::FailMatmulSwitch(field);
        }
    }
    static void NeedsMode(IterateMode mode) { Needs((kConfig.iterateMode & mode) != 0, "iterateMode"); }

    void SetBiasTo(const calls::MatmulInput& bias) {
        Needs(kConfig.enableSetBias, "enableSetBias");
        Needs(number_ == 0 || tiling_.isBias != 0, "isBias");
        calls::SetBias(number_, bias);
    }

    template <class Call> void Work(Call call) {
        if constexpr (kCallsBack) {
            callbacks_.copyOut = Callback<Callbacks::DataCopyOutPtr>::Address();
            callbacks_.copyA = Callback<Callbacks::CopyA1Ptr>::Address();
            callbacks_.copyB = Callback<Callbacks::CopyB1Ptr>::Address();
            calls::SetMatmulCallbacks(number_, callbacks_);
        }
        call();
        if constexpr (kCallsBack) {
            RunCallbacks();
        }
    }

    bool IterateInto(const View& l0c, bool enPartialSum, bool sync) {
        NeedsMode(ITERATE_MODE_NORMAL);
        if (kConfig.scheduleType == ScheduleType::OUTER_PRODUCT) {
            calls::FailKernel("aicoresim's Matmul has no Iterate of two tiles, as OUTER_PRODUCT has", "call IterateAll");
        }
        Work([&] { calls::Iterate(number_, l0c, enPartialSum, sync); });
        return calls::HasIterated(number_);
    }

    Global<Out> NextCached(Word elements) {
        Global<Out> result;
        result.SetGlobalBuffer(workspace_.GetPhyAddr(calls::NextCachedResult(number_)), elements);
        return result;
    }

    calls::MatmulBatch Batch(Word batchA, Word batchB, Word strideA, Word strideB) const {
        static_assert(A::layout != LayoutMode::NONE && B::layout != LayoutMode::NONE,
                      "a batch needs a layout in the MatmulType of A and of B");
        const auto layout = [](LayoutMode mode) { return mode == LayoutMode::NORMAL ? 0 : W(mode); };
        const TCubeTiling& t = tiling_;
        return {
            {layout(A::layout), batchA, strideA, t.ALayoutInfoB, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD},
            {layout(B::layout), batchB, strideB, t.BLayoutInfoB, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD},
            {layout(C::layout), 0, 0, t.CLayoutInfoB, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
            !kConfig.isBiasBatch,
        };
    }

    void RunBatch(const calls::MatmulBatch& batch, bool enPartialSum, const calls::MatmulOutput& out) {
        NeedsMode(ITERATE_MODE_BATCH);
        if (enPartialSum) {
            calls::FailKernel("aicoresim's IterateBatch has no enPartialSum", "add the products in GM, with enAtomic");
        }
        Work([&] { calls::IterateBatch(number_, batch, out); });
    }

    // It is 0 until Init.
    Word number_ = 0;
    TCubeTiling tiling_;
    Word batchA_ = 0, batchB_ = 0;
    Global<Out> workspace_;
    calls::MatmulCallbacks callbacks_;
    uint8_t subBlockIdx_ = 0;
};

// InitMatmuls takes what follows the workspace in REGIST_MATMUL_OBJ: objects, each with its tiling or without. One
// that is left without any waits for its Init.
inline void InitMatmuls() {}

template <class Object, class... Rest> void InitMatmuls(Object& object, Rest&&... rest);

template <class Object, class Tiling, class... Rest> requires std::is_convertible_v<Tiling, const TCubeTiling*>
void InitMatmuls(Object& object, Tiling&& tiling, Rest&&... rest) {
    const TCubeTiling* given = tiling;
    if (given != nullptr || Object::kHasConstantTiling) {
        object.Init(given);
    }
    InitMatmuls(rest...);
}

template <class Object, class... Rest> void InitMatmuls(Object& object, Rest&&... rest) {
    static_assert(requires { Object::kHasConstantTiling; },
                  "REGIST_MATMUL_OBJ takes Matmul objects, each followed by a pointer to its TCubeTiling");
    InitMatmuls(object, nullptr, rest...);
}

// A MatmulService lasts as long as the scope of REGIST_MATMUL_OBJ in a mixed kernel. The cube core stays in its
// constructor until both vector cores have left that scope, unless it is a master too.
class MatmulService {
public:
    template <class Object, class... Rest>
    MatmulService(const void* workspace, Word bytes, const Object& /*first*/, const Rest&... /*others*/)
        : isUsed_(!Object::kHasTwoMasters) {
        UsesCube();
        UsesVector();
        if (isUsed_) {
            const View gm = {reinterpret_cast<Word>(workspace), 0, W(DType::k_uint8) | kInGM};
            calls::BeginMatmulService(workspace == nullptr ? View{} : gm, bytes);
            RunCallbacks();
        }
    }
    MatmulService(const MatmulService&) = delete;
    MatmulService& operator=(const MatmulService&) = delete;
    ~MatmulService() {
        if (isUsed_) {
            calls::EndMatmulService();
        }
    }

    bool HasServed() const { return isUsed_ && ThisCore().is.isAIC; }

private:
    bool isUsed_;
};

}  // namespace aicoresim

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulImpl : public aicoresim::MatmulObject<A, B, C, Bias, config, Callbacks, aicoresim::kTriangleOf<Policy>, false> {};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulClient : public aicoresim::MatmulObject<A, B, C, Bias, config, Callbacks, aicoresim::kTriangleOf<Policy>, true> {};

}  // namespace AscendC
