// Matmul's tiling, on the host. The setters take notes, and GetTiling asks the simulator, whose choice is its own: it
// fits the chip, but need not be the vendor's.
#pragma once

#include <cstdio>

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
#define AICORESIM_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
AICORESIM_CUBE_TILING_FIELDS(AICORESIM_FIELD)
#undef AICORESIM_FIELD
END_TILING_DATA_DEF;

}  // namespace optiling

namespace matmul_tiling {

enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
    DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_BFLOAT16 = 33,
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };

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
    }

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        wish_.layout.transposeA = isTransposed;
        return Describe(wish_.a, position, format, type);
    }
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        wish_.layout.transposeB = isTransposed;
        return Describe(wish_.b, position, format, type);
    }
    int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
        return Describe(wish_.c, position, format, type);
    }
    // The type of a bias matters only with EnableBias(true), which GetTiling refuses.
    int32_t SetBiasType(TPosition /*unused*/, CubeFormat /*unused*/, DataType /*unused*/) { return 0; }
    int32_t EnableBias(bool hasBias = false) {
        wish_.hasBias = hasBias;
        return 0;
    }
    int32_t SetBias(bool hasBias = false) { return EnableBias(hasBias); }

    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Size(wish_.shape, m, n, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
        orgKb_ = kb;
        return Size(wish_.org, m, n, ka);
    }
    int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1) {
        return Size(wish_.base, baseM, baseN, baseK);
    }
    int32_t SetTraverse(MatrixTraverse traverse) {
        wish_.alongNFirst = traverse == MatrixTraverse::FIRSTN;
        return 0;
    }
    // No choice of the tiling's changes what Matmul takes of UB, or of the bias table.
    int32_t SetBufferSpace(int32_t l1Bytes = -1, int32_t l0CBytes = -1, int32_t /*ub*/ = -1, int32_t /*bt*/ = -1) {
        wish_.l1Bytes = l1Bytes == -1 ? wish_.l1Bytes : l1Bytes;
        wish_.l0CBytes = l0CBytes == -1 ? wish_.l0CBytes : l0CBytes;
        return 0;
    }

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

    static constexpr aicoresim::calls::Sizes kOpen = {-1, -1, -1};
    static constexpr aicoresim::calls::Matrix kHalves = {true, static_cast<Word>(DataType::DT_FLOAT16)};

    aicoresim::calls::MatmulWish wish_ = {
        .a = kHalves, .b = kHalves, .c = {true, static_cast<Word>(DataType::DT_FLOAT)},
        .org = kOpen, .shape = kOpen, .single = kOpen, .base = kOpen, .cores = 1,
        .l1Bytes = -1, .l0ABytes = -1, .l0BBytes = -1, .l0CBytes = -1,
    };
    AscendC::tiling::TCubeTiling chosen_;
    int32_t partsDown_ = 0;
    int32_t partsAcross_ = 0;

private:
    static int32_t Describe(aicoresim::calls::Matrix& matrix, TPosition position, CubeFormat format, DataType type) {
        matrix = {position == TPosition::GM && format == CubeFormat::ND, static_cast<Word>(type)};
        return 0;
    }

    void Keep(const aicoresim::calls::MatmulPlan& plan) {
        const auto narrow = [](Word value) { return static_cast<int32_t>(value); };
        const aicoresim::calls::MatmulTiling& t = plan.tiling;
        chosen_ = {
            .usedCoreNum = narrow(t.usedCoreNum),
            .M = narrow(t.m), .N = narrow(t.n), .Ka = narrow(t.k), .Kb = orgKb_ == -1 ? narrow(t.k) : orgKb_,
            .singleCoreM = narrow(t.singleCoreM), .singleCoreN = narrow(t.singleCoreN),
            .singleCoreK = narrow(t.singleCoreK),
            .baseM = narrow(t.baseM), .baseN = narrow(t.baseN), .baseK = narrow(t.baseK),
            .depthA1 = narrow(t.depthA1), .depthB1 = narrow(t.depthB1),
            .stepM = narrow(plan.stepM), .stepN = narrow(plan.stepN), .iterateOrder = narrow(t.iterateOrder),
            .shareL1Size = narrow(plan.l1Bytes), .shareL0CSize = narrow(plan.l0CBytes),
            .batchM = 1, .batchN = 1, .singleBatchM = 1, .singleBatchN = 1,
            .stepKa = narrow(t.stepKa), .stepKb = narrow(t.stepKb),
            .dbL0A = narrow(t.dbL0AB), .dbL0B = narrow(t.dbL0AB), .dbL0C = narrow(t.dbL0C),
        };
        partsDown_ = narrow(plan.partsDown);
        partsAcross_ = narrow(plan.partsAcross);
    }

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

    // These return -1 until GetTiling has succeeded.
    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
        m = chosen_.singleCoreM;
        n = chosen_.singleCoreN;
        k = chosen_.singleCoreK;
        return m > 0 ? 0 : -1;
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) const {
        cores = chosen_.usedCoreNum;
        down = partsDown_;
        across = partsAcross_;
        return cores > 0 ? 0 : -1;
    }
};

}  // namespace matmul_tiling
