// Printing and assertions in a kernel. They take no simulated time.
#pragma once

#include <stdio.h>

#include "aicoresim/tensor.h"

namespace aicoresim {

// Printable widens an argument, since the vendor's printf goes by its type and not by the format's length.
template <class T> auto Printable(const T& value) {
    if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t> || std::is_floating_point_v<T>) {
        return static_cast<double>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return static_cast<int64_t>(value);
    } else {
        return value;
    }
}

template <class... Ts> [[noreturn]] void FailAssertion(const char* condition, const char* format = "", Ts... values) {
    Fail(condition, format, Printable(values)...);
}

}  // namespace aicoresim

namespace AscendC {

template <class... Ts> void printf(const char* format, Ts... values) {
    int (*const print)(const char*, ...) = ::printf;
    print(format, aicoresim::Printable(values)...);
}
template <class... Ts> void PRINTF(const char* format, Ts... values) { AscendC::printf(format, values...); }

template <class T> void DumpTensor(const aicoresim::Tensor<T>& tensor, uint32_t label, uint32_t elements) {
    aicoresim::Dump(tensor.view, label, elements, 0);
}
template <class T>
void DumpTensor(const aicoresim::Tensor<T>& tensor, uint32_t label, uint32_t elements, const ShapeInfo& shape) {
    aicoresim::Dump(tensor.view, label, elements, shape.shapeDim > 0 ? shape.shape[shape.shapeDim - 1] : 0);
}

[[noreturn]] inline void Trap() { aicoresim::Fail(nullptr, "the kernel calls Trap"); }

}  // namespace AscendC

using AscendC::PRINTF;

// The C library's printf cannot take the 16-bit floats.
template <class... Ts> requires(... || (std::is_same_v<Ts, half> || std::is_same_v<Ts, bfloat16_t>))
void printf(const char* format, Ts... values) {
    AscendC::printf(format, values...);
}

[[noreturn]] inline void trap() { AscendC::Trap(); }

template <class T> void asc_dump_gm(T* pointer, uint32_t label, uint32_t elements) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(pointer);
    AscendC::DumpTensor(tensor, label, elements);
}

#define ascendc_assert(condition, ...) \
    ((condition) ? void() : ::aicoresim::FailAssertion(#condition __VA_OPT__(, ) __VA_ARGS__))

// A kernel's assert may have a message, as ascendc_assert does.
#ifndef NDEBUG
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif

// The vendor checks these two on the CPU alone. They state what a kernel needs, so here they hold too.
#define ASSERT(condition) ascendc_assert(condition)
#define ASCENDC_ASSERT(condition, ...)                \
    do {                                              \
        if (!(condition)) {                           \
            __VA_ARGS__;                              \
            ::aicoresim::FailAssertion(#condition);   \
        }                                             \
    } while (false)

#define KERNEL_LOG(level, format, ...) ::AscendC::printf("[" #level "] " format "\n" __VA_OPT__(, ) __VA_ARGS__)
