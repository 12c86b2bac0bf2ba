// How a kernel gets its tiling data and its tiling key, and what else it says to an operator's build.
#pragma once

#include <type_traits>

#include "aicoresim/launch.h"
#include "aicoresim/types.h"
#include "kernel_tiling/kernel_tiling.h"

namespace aicoresim {

// FetchTiling copies from GM at the cost of one fetch, however many fields there are.
inline void FetchTiling(void* to, const void* from, size_t bytes) {
    const Bytes fetched = calls::FetchTiling({reinterpret_cast<Word>(from), 0, W(DType::k_uint8) | kInGM}, W(bytes));
    __builtin_memcpy(to, fetched.data, static_cast<size_t>(fetched.size));
}

// A Fetched is a block's own copy of some tiling data.
template <class T> struct Fetched {
    static_assert(sizeof(T) <= kMostBytes, "aicoresim takes at most 64 KiB of tiling data");

    explicit Fetched(const void* inGM) { FetchTiling(&value, inGM, sizeof(T)); }
    T value;
};

// CopyOfTiling takes a part of the data that has been fetched, or a pointer into GM.
template <class T, class From> T CopyOfTiling(const From& from) {
    if constexpr (std::is_pointer_v<From>) {
        return Fetched<T>(from).value;
    } else {
        return from;
    }
}

template <class T, size_t count> struct TilingArray {
    template <class From> explicit TilingArray(const From& from) {
        if constexpr (std::is_pointer_v<From>) {
            FetchTiling(values, from, sizeof values);
        } else {
            static_assert(sizeof from >= sizeof values, "COPY_TILING_WITH_ARRAY copies more than the array has");
            __builtin_memcpy(values, from, sizeof values);
        }
    }
    T values[count];
};

}  // namespace aicoresim

// GET_TILING_DATA has the struct that is registered in its scope. Those of single keys must be named, with
// GET_TILING_DATA_WITH_STRUCT, since one build serves all keys.
#define REGISTER_TILING_DEFAULT(...) using TilingDataOfREGISTER_TILING_DEFAULT [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(__VA_ARGS__) > 0, condition)
#define REGISTER_NONE_TILING static_assert(true)

#define GET_TILING_DATA(name, inGM) GET_TILING_DATA_WITH_STRUCT(TilingDataOfREGISTER_TILING_DEFAULT, name, inGM)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, inGM) \
    [[maybe_unused]] Struct name = ::aicoresim::Fetched<Struct>(inGM).value
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, inGM) \
    ::aicoresim::Fetched<Struct> pointer##Fetched(inGM);       \
    [[maybe_unused]] Struct* pointer = &pointer##Fetched.value
#define GET_TILING_DATA_MEMBER(Struct, member, name, inGM)                                \
    ::aicoresim::Fetched<decltype(static_cast<Struct*>(nullptr)->member)> name##Fetched(  \
        reinterpret_cast<const uint8_t*>(inGM) + __builtin_offsetof(Struct, member));     \
    [[maybe_unused]] auto& name = name##Fetched.value

#define COPY_TILING_WITH_STRUCT(Struct, from, pointer)              \
    Struct pointer##Copy = ::aicoresim::CopyOfTiling<Struct>(from); \
    Struct* pointer = &pointer##Copy
#define COPY_TILING_WITH_ARRAY(Type, count, from, pointer)     \
    ::aicoresim::TilingArray<Type, count> pointer##Copy(from); \
    auto* pointer = &pointer##Copy.values

// Source that tests the key in the preprocessor needs a build for that key, with -DTILING_KEY_VAR.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::aicoresim::TilingKey())
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

// These set up what the simulator always has: the same result on every run, room for dumps, and cross-core flags.
#define ENABLE_DETERMINISTIC() static_assert(true)

namespace AscendC {

inline void InitDump(bool /*isMixed*/, uint32_t /*bytes*/) {}
inline void InitDump(bool /*isMixed*/, uint8_t* /*start*/, uint32_t /*bytes*/) {}
inline void SetSyncBaseAddr(uint64_t /*address*/) {}

}  // namespace AscendC

struct OpSystemRunCfg {
    uint64_t l2Cacheoffset;
};

// The vendor's compiler has this built in, for tiling data that is fixed when a kernel is compiled.
template <class T> constexpr T convert_from_bytes(const uint8_t* bytes) {
    struct {
        uint8_t bytes[sizeof(T)];
    } copy = {};
    for (size_t i = 0; i < sizeof(T); i++) {
        copy.bytes[i] = bytes[i];
    }
    return __builtin_bit_cast(T, copy);
}
