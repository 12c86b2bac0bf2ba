// Matmul's tiling, on the host. The setters take notes, and GetTiling asks the simulator, whose choice is its own: it
// fits the chip, but need not be the vendor's.
#pragma once

#include <cstdio>

#include "aicoresim/matmul_format.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

AICORESIM_BEGIN_TILING(TCubeTiling)
#define AICORESIM_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
AICORESIM_CUBE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
END_TILING_DATA_DEF;

}  // namespace optiling

namespace matmul_tiling {

enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
    DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_BFLOAT16 = 33,
    // These are for the Ascend 950, but host code that serves it too names them.
    DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX,
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct MatmulConfigParams {
    // NOLINTNEXTLINE(google-explicit-constructor): programs give it in braces
    MatmulConfigParams(int32_t configType = 1, bool cachesUB = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool vectorND2NZ = false)
        : mmConfigType(configType), enableL1CacheUB(cachesUB), scheduleType(schedule), traverse(order),
          enVecND2NZ(vectorND2NZ) {}

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

struct SysTilingTempBufSize {
    int32_t ubSize = 0;
    int32_t l1Size = 0;
    int32_t l0cSize = 0;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0;
    uint64_t l0CSize = 0;
    uint64_t ubSize = 0;
    uint64_t l0ASize = 0;
    uint64_t l0BSize = 0;
};

// A setter returns 0, and a size of -1 is left to the library.
class MatmulApiTilingBase {
    using Word = aicoresim::Word;

public:
    MatmulApiTilingBase() = default;
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& /*unused*/) {}
    explicit MatmulApiTilingBase(const PlatformInfo& platform) {
        wish_.l1Bytes = static_cast<Word>(platform.l1Size);
        wish_.l0ABytes = static_cast<Word>(platform.l0ASize);
        wish_.l0BBytes = static_cast<Word>(platform.l0BSize);
        wish_.l0CBytes = static_cast<Word>(platform.l0CSize);
        wish_.uBBytes = static_cast<Word>(platform.ubSize);
    }

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        return Describe(wish_.a, position, format, type, isTransposed);
    }
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        return Describe(wish_.b, position, format, type, isTransposed);
    }
    int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
        return Describe(wish_.c, position, format, type, false);
    }
    // A bias gets the room of the widest type.
    int32_t SetBiasType(TPosition /*unused*/, CubeFormat /*unused*/, DataType /*unused*/) { return 0; }
    int32_t EnableBias(bool hasBias = false) { return Set(wish_.hasBias, hasBias); }
    int32_t SetBias(bool hasBias = false) { return EnableBias(hasBias); }
    int32_t SetDequantType(DequantType type) { return Set(wish_.hasScales, type == DequantType::TENSOR); }
    int32_t SetMadType(MatrixMadType type) { return Set(wish_.isMx, type == MatrixMadType::MXMODE); }
    int32_t SetSparse(bool isSparse = false) { return Set(wish_.isSparse, isSparse); }

    // A batch streams through L1, so its layout only goes into the tiling.
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        auto& t = chosen_;
        t.ALayoutInfoB = b, t.ALayoutInfoS = s, t.ALayoutInfoN = n, t.ALayoutInfoG = g, t.ALayoutInfoD = d;
        return Status(b, s, n, g, d);
    }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        auto& t = chosen_;
        t.BLayoutInfoB = b, t.BLayoutInfoS = s, t.BLayoutInfoN = n, t.BLayoutInfoG = g, t.BLayoutInfoD = d;
        return Status(b, s, n, g, d);
    }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        auto& t = chosen_;
        t.CLayoutInfoB = b, t.CLayoutInfoS1 = s, t.CLayoutInfoN = n, t.CLayoutInfoG = g, t.CLayoutInfoS2 = d;
        return Status(b, s, n, g, d);
    }
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
        return SetALayout(batchA, m, 1, 1, k) | SetBLayout(batchB, n, 1, 1, k) |
               SetCLayout(batchA > batchB ? batchA : batchB, m, 1, 1, n);
    }
    int32_t SetBatchNum(int32_t batch) {
        chosen_.BatchNum = batch;
        return Status(batch);
    }

    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Size(wish_.shape, m, n, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
        orgKb_ = kb;
        return Size(wish_.org, m, n, ka);
    }
    int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1) {
        return Size(wish_.base, baseM, baseN, baseK);
    }
    int32_t SetTraverse(MatrixTraverse traverse) { return Set(wish_.alongNFirst, traverse == MatrixTraverse::FIRSTN); }
    // The bias table is taken to be all there.
    int32_t SetBufferSpace(int32_t l1Bytes = -1, int32_t l0CBytes = -1, int32_t ubBytes = -1, int32_t /*bt*/ = -1) {
        wish_.l1Bytes = l1Bytes == -1 ? wish_.l1Bytes : l1Bytes;
        wish_.l0CBytes = l0CBytes == -1 ? wish_.l0CBytes : l0CBytes;
        wish_.uBBytes = ubBytes == -1 ? wish_.uBBytes : ubBytes;
        return 0;
    }
    // One tiling suits every template of the simulator's Matmul.
    void SetMatmulConfigParams(const MatmulConfigParams& params) {
        wish_.inThrees = params.scheduleType == ScheduleType::N_BUFFER_33;
        if (params.traverse != MatrixTraverse::NOSET) {
            SetTraverse(params.traverse);
        }
    }
    void SetMatmulConfigParams(int32_t configType = 1, bool cachesUB = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse order = MatrixTraverse::NOSET, bool vectorND2NZ = false) {
        SetMatmulConfigParams(MatmulConfigParams(configType, cachesUB, schedule, order, vectorND2NZ));
    }
    // The vendor documents these two as having no effect, and the third as for the Ascend 950.
    int32_t SetSplitRange(int32_t /*maxM*/ = -1, int32_t /*maxN*/ = -1, int32_t /*maxK*/ = -1, int32_t /*minM*/ = -1,
                          int32_t /*minN*/ = -1, int32_t /*minK*/ = -1) {
        return 0;
    }
    int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*in*/ = true, bool /*out*/ = true) {
        return 0;
    }
    bool EnableL1BankConflictOptimise() const { return false; }

    // GetTiling returns -1 if there is none, and says why on standard error.
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
        const aicoresim::calls::MatmulPlan plan = aicoresim::calls::PlanMatmul(wish_);
        if (plan.obstacle.size > 0) {
            std::fprintf(stderr, "Matmul's GetTiling fails: %.*s\n", static_cast<int>(plan.obstacle.size),
                         static_cast<const char*>(plan.obstacle.data));
            return -1;
        }
        Keep(plan);
        tiling = chosen_;
        return 0;
    }
    int64_t GetTiling(optiling::TCubeTiling& tiling) {
        AscendC::tiling::TCubeTiling plain;
        const int64_t status = GetTiling(plain);
        tiling = __builtin_bit_cast(optiling::TCubeTiling, plain);
        return status;
    }

    int32_t GetBaseM() const { return chosen_.baseM; }
    int32_t GetBaseN() const { return chosen_.baseN; }
    int32_t GetBaseK() const { return chosen_.baseK; }

protected:
    static int32_t Size(aicoresim::calls::Sizes& sizes, int32_t m, int32_t n, int32_t k) {
        sizes = {m, n, k};
        return 0;
    }

    static int32_t Set(bool& field, bool value) {
        field = value;
        return 0;
    }
    int32_t CoreNum(int32_t& cores, int32_t& down, int32_t& across) const {
        cores = chosen_.usedCoreNum, down = partsDown_, across = partsAcross_;
        return Status(cores);
    }
    template <class... Sizes> static int32_t Status(Sizes... sizes) { return ((sizes > 0) && ...) ? 0 : -1; }

    static constexpr aicoresim::calls::Sizes kOpen = {-1, -1, -1};
    static constexpr aicoresim::calls::Matrix kHalves = {static_cast<Word>(DataType::DT_FLOAT16)};

    aicoresim::calls::MatmulWish wish_ = {
        .a = kHalves, .b = kHalves, .c = {static_cast<Word>(DataType::DT_FLOAT)},
        .org = kOpen, .shape = kOpen, .single = kOpen, .base = kOpen, .cores = 1,
        .l1Bytes = -1, .l0ABytes = -1, .l0BBytes = -1, .l0CBytes = -1, .uBBytes = -1,
    };
    AscendC::tiling::TCubeTiling chosen_;

private:
    static int32_t Describe(aicoresim::calls::Matrix& matrix, TPosition at, CubeFormat format, DataType type,
                            bool isTransposed) {
        matrix = {
            .dataType = static_cast<Word>(type), .format = aicoresim::FormatOf(format), .isTransposed = isTransposed,
            .inUB = at >= TPosition::VECIN && at <= TPosition::VECCALC,
            .inL1 = at == TPosition::TSCM || at == TPosition::A1 || at == TPosition::B1,
        };
        return 0;
    }

    void Keep(const aicoresim::calls::MatmulPlan& plan) {
        const auto narrow = [](Word value) { return static_cast<int32_t>(value); };
        const aicoresim::calls::MatmulTiling& t = plan.tiling;
        auto& to = chosen_;
        to.usedCoreNum = narrow(t.usedCoreNum);
        to.M = narrow(t.m), to.N = narrow(t.n), to.Ka = narrow(t.k), to.Kb = orgKb_ == -1 ? to.Ka : orgKb_;
        to.singleCoreM = narrow(t.singleCoreM), to.singleCoreN = narrow(t.singleCoreN);
        to.singleCoreK = narrow(t.singleCoreK);
        to.baseM = narrow(t.baseM), to.baseN = narrow(t.baseN), to.baseK = narrow(t.baseK);
        to.depthA1 = narrow(t.depthA1), to.depthB1 = narrow(t.depthB1);
        to.stepM = narrow(t.stepM), to.stepN = narrow(t.stepN), to.stepKa = narrow(t.stepKa), to.stepKb = narrow(t.stepKb);
        to.isBias = wish_.hasBias ? 1 : 0, to.iterateOrder = narrow(t.iterateOrder);
        to.shareL1Size = narrow(plan.l1Bytes), to.shareL0CSize = narrow(plan.l0CBytes);
        to.batchM = to.batchN = to.singleBatchM = to.singleBatchN = 1;
        to.dbL0A = to.dbL0B = narrow(t.dbL0AB), to.dbL0C = narrow(t.dbL0C);
        partsDown_ = narrow(plan.partsDown), partsAcross_ = narrow(plan.partsAcross);
    }

    int32_t partsDown_ = 0;
    int32_t partsAcross_ = 0;
    int32_t orgKb_ = -1;
};

// MatmulApiTiling is for one core.
class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t cores) {
        wish_.cores = cores;
        return 0;
    }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return Size(wish_.single, m, n, k); }
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                           int32_t minK = -1) {
        return Size(wish_.most, maxM, maxN, maxK) | Size(wish_.least, minM, minN, minK);
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return Size(wish_.unit, m, n, k); }
    void EnableMultiCoreSplitK(bool splitsK) { wish_.splitsK = splitsK; }
    void SetSplitK(bool splitsK) { EnableMultiCoreSplitK(splitsK); }

    // These return -1 until GetTiling has succeeded.
    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
        m = chosen_.singleCoreM, n = chosen_.singleCoreN, k = chosen_.singleCoreK;
        return Status(m);
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) const { return CoreNum(cores, down, across); }
};

// BatchMatmulTiling is for one core, which does the whole batch.
class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across, int32_t& batchM, int32_t& batchN) const {
        batchM = batchN = 1;
        return CoreNum(cores, down, across);
    }
};

}  // namespace matmul_tiling

// What the library takes of each memory. It reserves its own UB, so SetLocalWorkspace needs none.
template <class Tiling> int32_t MatmulGetTmpBufSize(const Tiling& tiling, matmul_tiling::SysTilingTempBufSize& bytes) {
    const auto plain = __builtin_bit_cast(AscendC::tiling::TCubeTiling, tiling);
    bytes = {plain.shareUbSize, plain.shareL1Size, plain.shareL0CSize};
    return 0;
}
inline constexpr auto MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize<optiling::TCubeTiling>;
inline constexpr auto BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize<optiling::TCubeTiling>;
inline constexpr auto MatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize<AscendC::tiling::TCubeTiling>;
inline constexpr auto MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
inline constexpr auto BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
