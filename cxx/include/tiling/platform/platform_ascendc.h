// What host tiling may ask about the chip. The answers are those of the chip that is simulated.
#pragma once

#include <cstdint>

#include "aicoresim/calls.h"

enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3102 = 3102, DAV_3113 = 3113,
    DAV_3510 = 3510, DAV_5102 = 5102, DAV_RESV = 0xffff,
};

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// An A3 chip says that it is an ASCEND910B.
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910_55, ASCEND310 = 9,
    ASCEND910_93 = 12, KIRINX90 = 20, KIRIN9030, RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* /*unused*/) : chip_(aicoresim::calls::DescribePlatform()) {}

    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetCoreNumAic() const { return static_cast<uint32_t>(chip_.cubeCores); }
    uint32_t GetCoreNumAiv() const { return static_cast<uint32_t>(chip_.vectorCores); }
    // The simulator has none of the 310P's additional vector cores.
    uint32_t GetCoreNumVector() const { return 0; }
    uint32_t GetVecRegLen() const { return 0; }
    uint32_t GetLibApiWorkSpaceSize() const { return static_cast<uint32_t>(chip_.workspaceBytes); }
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip_.arch); }

    SocVersion GetSocVersion() const {
        switch (GetCurNpuArch()) {
        case NpuArch::DAV_1001: return SocVersion::ASCEND910;
        case NpuArch::DAV_2002: return SocVersion::ASCEND310P;
        case NpuArch::DAV_2201: return SocVersion::ASCEND910B;
        case NpuArch::DAV_3002: return SocVersion::ASCEND310B;
        default: return SocVersion::RESERVED_VERSION;
        }
    }

    void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
        bytes = static_cast<uint64_t>(aicoresim::calls::CoreMemSize(static_cast<aicoresim::Word>(memory)));
        if (memory == CoreMemType::UB) {
            bytes -= bytes < reservedBytes_ ? bytes : reservedBytes_;
        }
    }
    void ReserveLocalMemory(ReservedSize size) { reservedBytes_ = uint64_t{8 << 10} << static_cast<int>(size); }

    // CalcTschNumBlocks gives the groups of cores that so many vector cores' slices take, or 0 if there are too few.
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
        const uint32_t vectorsInGroup = cubeCores == 0 ? 0 : vectorCores / cubeCores;
        if (vectorsInGroup <= 1) {
            return slices;
        }
        const uint32_t groups = slices / vectorsInGroup + (slices % vectorsInGroup != 0 ? 1 : 0);
        return vectorsInGroup == 2 && groups > cubeCores ? 0 : groups;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
        return CalcTschNumBlocks(slices, cubeCores, vectorCores);
    }

private:
    aicoresim::calls::Platform chip_;
    uint64_t reservedBytes_ = 0;
};

class PlatformAscendCManager {
public:
    // A program names a chip for lack of a real one. The one that is simulated takes its place.
    static PlatformAscendC* GetInstance(const char* /*socVersion*/ = nullptr) {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};

}  // namespace platform_ascendc
