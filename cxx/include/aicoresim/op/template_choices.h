// The kernel's side of its template arguments. A build is for one choice of them, each an AICORESIM_ARGUMENT_ macro.
// The choice must be one that the source selects, since the vendor's build has no other.
#pragma once

#include "aicoresim/launch.h"

namespace aicoresim {

struct Selection {
    bool holds = true;
    int kernelType = -1;
};

constexpr Selection IsOneOf(uint64_t argument, std::initializer_list<uint64_t> values) {
    for (const uint64_t value : values) {
        if (value == argument || value >= ASCENDC_TPL_INPUT_BIAS) {
            return {};
        }
    }
    return {false};
}

constexpr Selection IsListed(uint64_t argument, std::initializer_list<uint64_t> form) {
    bool found = false;
    ForEachListed(form, [&](uint64_t value) { found = found || value == argument; });
    return {found};
}

constexpr Selection AllOf(std::initializer_list<Selection> parts) {
    Selection all;
    for (const Selection& part : parts) {
        all = {all.holds && part.holds, part.kernelType >= 0 ? part.kernelType : all.kernelType};
    }
    return all;
}

constexpr Selection FirstOf(std::initializer_list<Selection> selections) {
    for (const Selection& selection : selections) {
        if (selection.holds) {
            return selection;
        }
    }
    return {false};
}

inline bool Select(const Selection& selection) {
    switch (selection.kernelType) {
    case ASCENDC_TPL_AIV_ONLY: SetKernelMode(Declared::kVector); break;
    case ASCENDC_TPL_AIC_ONLY: SetKernelMode(Declared::kCube); break;
    case ASCENDC_TPL_MIX_AIV_1_0: SetKernelMode(Declared::kMix0To1); break;
    case ASCENDC_TPL_MIX_AIC_1_0: SetKernelMode(Declared::kMix1To0); break;
    case ASCENDC_TPL_MIX_AIC_1_1: SetKernelMode(Declared::kMix1To1); break;
    case ASCENDC_TPL_MIX_AIC_1_2: SetKernelMode(Declared::kMix1To2); break;
    default: break;
    }
    return true;
}

}  // namespace aicoresim

#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ::aicoresim::IsOneOf(AICORESIM_ARGUMENT_##name, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ::aicoresim::IsOneOf(AICORESIM_ARGUMENT_##name, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ::aicoresim::IsOneOf(AICORESIM_ARGUMENT_##name, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_SEL(name, ...) ::aicoresim::IsOneOf(AICORESIM_ARGUMENT_##name, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) ::aicoresim::IsListed(AICORESIM_ARGUMENT_##name, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_SEL(type) ::aicoresim::Selection{true, type}
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) \
    ::aicoresim::Selection{::aicoresim::IsOneOf(AICORESIM_ARGUMENT_##name, {__VA_ARGS__}).holds, AICORESIM_ARGUMENT_##name}
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ::aicoresim::Selection{}
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ::aicoresim::Selection{}
#define ASCENDC_TPL_ARGS_SEL(...) ::aicoresim::AllOf({__VA_ARGS__})

#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true);
#define ASCENDC_TPL_SEL(...)                                                                              \
    constexpr ::aicoresim::Selection kAicoresimSelection = ::aicoresim::FirstOf({__VA_ARGS__});           \
    static_assert(kAicoresimSelection.holds, "the tiling key stands for template arguments that are not selected here"); \
    [[maybe_unused]] static const bool kAicoresimSelected = ::aicoresim::Select(kAicoresimSelection);
