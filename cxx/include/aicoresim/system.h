// Which core this is, and which kind of kernel.
#pragma once

#include "aicoresim/types.h"

inline int64_t get_block_num() { return aicoresim::ThisCore().is.blockNum; }
inline int64_t get_subblockid() { return aicoresim::ThisCore().is.subBlockIdx; }
inline int64_t get_subblockdim() { return aicoresim::ThisCore().is.taskRation; }
// Unlike GetBlockIdx, it is the same for all cores of a mixed kernel's group.
inline int64_t get_block_idx() { return aicoresim::ThisCore().is.blockIdx / get_subblockdim(); }

namespace aicoresim {

// CoreType is g_coreType, which the vendor's compiler knows since it builds once for each kind of core.
struct CoreType {
    operator int32_t() const {  // NOLINT(google-explicit-constructor): it stands for an integer
        const Identity& core = ThisCore().is;
        return core.isAIC && core.isAIV ? 0 : core.isAIC ? 1 : 2;
    }
};

}  // namespace aicoresim

namespace AscendC {

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;

inline int64_t GetBlockIdx() { return aicoresim::ThisCore().is.blockIdx; }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetSystemCycle() { return aicoresim::calls::SystemCycle(); }
// The address is one of the host's code, which is as good for telling two places apart.
[[gnu::noinline]] inline int64_t GetProgramCounter() { return reinterpret_cast<int64_t>(__builtin_return_address(0)); }
inline void InitSocState() { aicoresim::calls::InitSocState(); }

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto function, class... Ts> void Async(Ts... arguments) {
    const aicoresim::Identity& core = aicoresim::ThisCore().is;
    if (engine == EngineType::AIC ? core.isAIC : core.isAIV) {
        function(arguments...);
    }
}

inline void SetSysWorkspaceForce(GM_ADDR workspace) { aicoresim::ThisCore().sysWorkspace = workspace; }
// An operator has had its workspace set, and its parameter is the user's part.
inline void SetSysWorkspace(GM_ADDR workspace) {
    if (aicoresim::ThisCore().sysWorkspace == nullptr) {
        SetSysWorkspaceForce(workspace);
    }
}

// The system's part of a workspace comes first, as PlatformAscendC::GetLibApiWorkSpaceSize gives it.
#if __NPU_ARCH__ == 2201
constexpr uint32_t RESERVED_WORKSPACE = 16 << 20;
#else
constexpr uint32_t RESERVED_WORKSPACE = 2 << 20;
#endif
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
    GM_ADDR system = aicoresim::ThisCore().sysWorkspace;
    return (system != nullptr ? system : workspace) + RESERVED_WORKSPACE;
}

}  // namespace AscendC

namespace aicoresim {

// TakeSysWorkspace starts a kernel whose parameter is marked __kfc_workspace__.
template <class T> void TakeSysWorkspace(T*& workspace) {
    AscendC::SetSysWorkspace(reinterpret_cast<GM_ADDR>(workspace));
    workspace = reinterpret_cast<T*>(AscendC::GetUserWorkspace(reinterpret_cast<GM_ADDR>(workspace)));
}

}  // namespace aicoresim

inline GM_ADDR GetSysWorkSpacePtr() { return aicoresim::ThisCore().sysWorkspace; }

namespace AscendC {
using ::GetSysWorkSpacePtr;
}

constexpr aicoresim::CoreType g_coreType;

// A core that has both units is neither, as on a chip.
#define ASCEND_IS_AIC (!::aicoresim::ThisCore().is.isAIV)
#define ASCEND_IS_AIV (!::aicoresim::ThisCore().is.isAIC)
#define ASCEND_IS_NOT_AIC (!ASCEND_IS_AIC)
#define ASCEND_IS_NOT_AIV (!ASCEND_IS_AIV)

using KernelMetaType = aicoresim::Declared;
constexpr auto KERNEL_TYPE_AIV_ONLY = aicoresim::Declared::kVector;
constexpr auto KERNEL_TYPE_AIC_ONLY = aicoresim::Declared::kCube;
constexpr auto KERNEL_TYPE_MIX_AIV_1_0 = aicoresim::Declared::kMix0To1;
constexpr auto KERNEL_TYPE_MIX_AIC_1_0 = aicoresim::Declared::kMix1To0;
constexpr auto KERNEL_TYPE_MIX_AIC_1_1 = aicoresim::Declared::kMix1To1;
constexpr auto KERNEL_TYPE_MIX_AIC_1_2 = aicoresim::Declared::kMix1To2;
constexpr auto KERNEL_TYPE_AICORE = aicoresim::Declared::kUnsaid;
// The 310P's extra vector cores are not modelled, so their blocks run on its AI Cores, in a later round.
constexpr auto KERNEL_TYPE_MIX_VECTOR_CORE = aicoresim::Declared::kUnsaid;

#define KERNEL_TASK_TYPE_DEFAULT(kind) ::aicoresim::Declares<kind>()
#define KERNEL_TASK_TYPE(tilingKey, kind) ::aicoresim::Declares<kind, tilingKey>()
