// The framework's own view of the chip, which older tiling functions use in place of PlatformAscendC.
#pragma once

#include <map>
#include <string>

#include "tiling/platform/platform_ascendc.h"

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

class PlatFormInfos {
public:
    uint32_t GetCoreNum() { return Chip().GetCoreNum(); }
    uint32_t GetCoreNumByType(const std::string& type) {
        return type == "VectorCore" ? Chip().GetCoreNumAiv() : Chip().GetCoreNumAic();
    }
    void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) { Chip().GetCoreMemSize(memory, bytes); }

    // GetPlatformRes has some keys of the vendor's platform files, and returns false for the others.
    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) {
        std::map<std::string, std::string> keys;
        if (!GetPlatformRes(section, keys) || !keys.contains(key)) {
            return false;
        }
        value = keys[key];
        return true;
    }

    bool GetPlatformRes(const std::string& section, std::map<std::string, std::string>& keys) {
        using std::to_string;
        if (section == "version") {
            keys = {{"SoC_version", Text(aicoresim::calls::SocName())},
                    {"Short_SoC_version", Text(aicoresim::calls::ShortSocName())},
                    {"NpuArch", to_string(static_cast<int>(Chip().GetCurNpuArch()))}};
        } else if (section == "SoCInfo") {
            keys = {{"ai_core_cnt", to_string(Chip().GetCoreNumAic())}, {"cube_core_cnt", to_string(Chip().GetCoreNumAic())},
                    {"vector_core_cnt", to_string(Chip().GetCoreNumAiv())}, {"l2_size", Bytes(LocalMemType::L2)},
                    {"cube_vector_combine", Chip().GetCurNpuArch() == NpuArch::DAV_2201 ? "split" : "fuse"}};
        } else if (section == "AICoreSpec") {
            keys = {{"ub_size", Bytes(LocalMemType::UB)},     {"l1_size", Bytes(LocalMemType::L1)},
                    {"l0_a_size", Bytes(LocalMemType::L0_A)}, {"l0_b_size", Bytes(LocalMemType::L0_B)},
                    {"l0_c_size", Bytes(LocalMemType::L0_C)}, {"bt_size", Bytes(LocalMemType::BT)},
                    {"ubblock_size", "32"},                   {"cube_freq", to_string(aicoresim::calls::DescribePlatform().freqMHz)}};
        } else if (section == "AICoreintrinsicDtypeMap") {
            keys = Intrinsics();
        } else {
            return false;
        }
        return true;
    }

    template <class... Ts> bool GetPlatformResWithLock(Ts&&... arguments) { return GetPlatformRes(arguments...); }

private:
    platform_ascendc::PlatformAscendC Chip() { return platform_ascendc::PlatformAscendC(this); }
    // Tiling functions tell the generations apart by which of these a chip has.
    std::map<std::string, std::string> Intrinsics() {
        if (Bytes(LocalMemType::BT) != "0") {
            return {{"Intrinsic_fix_pipe_l0c2out", "f32,s32,f16"}, {"Intrinsic_data_move_l12bt", "f32,s32,f16"},
                    {"Intrinsic_data_move_out2l1_nd2nz", "u8,s8,f16,bf16,f32"}};
        }
        return {{"Intrinsic_data_move_l12ub", "u8,s8,f16,f32"}, {"Intrinsic_data_move_l0c2ub", "f16,f32,s32"}};
    }
    static std::string Text(aicoresim::Bytes bytes) {
        return {static_cast<const char*>(bytes.data), static_cast<size_t>(bytes.size)};
    }
    std::string Bytes(LocalMemType memory) {
        uint64_t bytes = 0;
        GetLocalMemSize(memory, bytes);
        return std::to_string(bytes);
    }
};

// Shape inference has no context to ask, and goes through these.
struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
};
struct OptionalInfo {};

struct PlatformInfoManager {
    static PlatformInfoManager Instance() { return {}; }
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& /*unused*/) const {
        return PlatFormInfos().GetPlatformRes("version", "Short_SoC_version", info.str_info.short_soc_version) ? 0 : 1;
    }
};

}  // namespace fe
