// The scalar unit's caches, and the ways past them.
#pragma once

#include "aicoresim/tensor.h"

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine line, DcciDst dst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
    static_assert(dst == DcciDst::CACHELINE_OUT || dst == DcciDst::CACHELINE_ALL,
                  "CACHELINE_UB and CACHELINE_ATOMIC are reserved");
    // A flush of everything needs no address, and kernels pass a tensor that was never set.
    constexpr bool kEntire = line == CacheLine::ENTIRE_DATA_CACHE;
    aicoresim::calls::DataCacheCleanAndInvalid(kEntire ? aicoresim::View{} : tensor.view, kEntire);
}

template <class T> void DataCachePreload(const GlobalTensor<uint64_t>& tensor, T offsetBytes) {
    aicoresim::calls::DataCachePreload(tensor.ReinterpretCast<uint8_t>()[offsetBytes].view);
}

template <class T> T ReadGmByPassDCache(const T* address) {
    return aicoresim::FromBits<T>(aicoresim::calls::ReadGmByPassDCache(aicoresim::InGM(address)));
}
template <class T> void WriteGmByPassDCache(T* address, std::type_identity_t<T> value) {
    aicoresim::calls::WriteGmByPassDCache(aicoresim::InGM(address), aicoresim::ScalarOf<T>(value));
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <MemDsbT scope> void DataSyncBarrier() { aicoresim::calls::DataSyncBarrier(aicoresim::W(scope)); }

inline void ICachePreLoad(int64_t length) { aicoresim::calls::ICachePreLoad(length); }
// A preload is over at once, which is 0.
inline int64_t GetICachePreloadStatus() {
    ICachePreLoad(0);
    return 0;
}

}  // namespace AscendC

#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
