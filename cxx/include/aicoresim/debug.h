// Printing and assertions in a kernel. They take no simulated time.
#pragma once

#include <stdio.h>

#include "aicoresim/tensor.h"

namespace aicoresim {

// The vendor's printf goes by an argument's type, and not by the format's length. So Printable widens each, and
// kWideArguments has a bit for each integer that a plain %d would cut.
template <class T> auto Printable(const T& value) {
    if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>) {
        return static_cast<double>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return static_cast<int64_t>(value);
    } else {
        return value;
    }
}

template <class T> constexpr bool kIsWide = std::is_integral_v<T> && sizeof(T) == 8;

template <class... Ts> constexpr uint64_t kWideArguments = [] {
    uint64_t bits = 0;
    [[maybe_unused]] int i = 0;
    ((bits |= uint64_t{kIsWide<Ts>} << (i++ & 63)), ...);
    return bits;
}();

template <class... Ts>
[[noreturn]] void FailAssertion(const Assertion& assertion, const char* format = "", Ts... values) {
    Fail(&assertion, kWideArguments<Ts...>, format, Printable(values)...);
}

}  // namespace aicoresim

namespace AscendC {

template <class... Ts> int printf(const char* format, Ts... values) {
    return aicoresim::Print(aicoresim::kWideArguments<Ts...>, format, aicoresim::Printable(values)...);
}
template <class... Ts> void PRINTF(const char* format, Ts... values) { AscendC::printf(format, values...); }

template <class T> void DumpTensor(const aicoresim::Tensor<T>& tensor, uint32_t label, uint32_t elements) {
    aicoresim::Dump(tensor.view, label, elements, 0);
}
template <class T>
void DumpTensor(const aicoresim::Tensor<T>& tensor, uint32_t label, uint32_t elements, const ShapeInfo& shape) {
    aicoresim::Dump(tensor.view, label, elements, shape.shapeDim > 0 ? shape.shape[shape.shapeDim - 1] : 0);
}

template <class T>
void DumpAccChkPoint(const aicoresim::Tensor<T>& tensor, uint32_t label, uint32_t first, uint32_t elements) {
    aicoresim::View from = tensor.view;
    from.offsetBytes += aicoresim::W(first * sizeof(T));
    aicoresim::Dump(from, label, elements, 0);
}

inline void PrintTimeStamp(uint32_t label) {
    AscendC::printf("descId is %u, timeStamp is %ld\n", label, aicoresim::calls::SystemCycle());
}

// They bound what the vendor's profiler records. The views here always have the whole launch.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

[[noreturn]] inline void Trap() { aicoresim::Fail(nullptr, 0, "the kernel calls Trap"); }

}  // namespace AscendC

using AscendC::PRINTF;

// The C library's printf cannot take the 16-bit floats, and would cut wide integers.
template <class... Ts> requires(... || (std::is_same_v<Ts, half> || std::is_same_v<Ts, bfloat16_t> || aicoresim::kIsWide<Ts>))
int printf(const char* format, Ts... values) {
    return AscendC::printf(format, values...);
}

[[noreturn]] inline void trap() { AscendC::Trap(); }

// A pointer tells its memory, so these are all the same.
template <class T> void asc_dump(T* pointer, uint32_t label, uint32_t elements) {
    using aicoresim::W;
    aicoresim::Dump({reinterpret_cast<aicoresim::Word>(pointer), 0, W(aicoresim::kDType<T>) | aicoresim::kAnywhere}, label,
                    elements, 0);
}
template <class T> void asc_dump_gm(T* pointer, uint32_t label, uint32_t n) { asc_dump(pointer, label, n); }
template <class T> void asc_dump_ubuf(T* pointer, uint32_t label, uint32_t n) { asc_dump(pointer, label, n); }
template <class T> void asc_dump_l1buf(T* pointer, uint32_t label, uint32_t n) { asc_dump(pointer, label, n); }
template <class T> void asc_dump_cbuf(T* pointer, uint32_t label, uint32_t n) { asc_dump(pointer, label, n); }

#define ascendc_assert(condition, ...) \
    ((condition) ? void() : ::aicoresim::FailAssertion({#condition, __FILE__, __LINE__} __VA_OPT__(, ) __VA_ARGS__))

// A kernel's assert may have a message, as ascendc_assert does.
#ifndef NDEBUG
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif

// The vendor checks these two on the CPU alone. They state what a kernel needs, so here they hold too.
#define ASSERT(condition) ascendc_assert(condition)
#define ASCENDC_ASSERT(condition, ...)                                      \
    do {                                                                    \
        if (!(condition)) {                                                 \
            __VA_ARGS__;                                                    \
            ::aicoresim::FailAssertion({#condition, __FILE__, __LINE__});   \
        }                                                                   \
    } while (false)

#define KERNEL_LOG(level, format, ...) ::AscendC::printf("[" #level "] " format "\n" __VA_OPT__(, ) __VA_ARGS__)
