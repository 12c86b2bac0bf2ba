// The compiler's own names for calls of the API, which kernels use beside it. Those for flags are in sync.h.
#pragma once

#include "aicoresim/cache.h"
#include "aicoresim/copy.h"
#include "aicoresim/fixpipe.h"
#include "aicoresim/mask.h"
#include "aicoresim/scalar.h"

#define __bf16 bfloat16_t

inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_vector_mask(uint64_t high, uint64_t low) { AscendC::SetVectorMask<half>(high, low); }
inline void set_atomic_none() { AscendC::SetAtomicNone(); }

// The message has the mode in bits 4 and 5, and the id in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
    aicoresim::calls::CrossCoreSetFlag(aicoresim::W(message >> 4 & 3), pipe, aicoresim::W(message >> 8 & 15));
}
inline void wait_flag_dev(int64_t id) { aicoresim::calls::CrossCoreWaitFlag(id); }
inline void set_ffts_base_addr(uint64_t /*address*/) {}

enum cache_line_t : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL, CACHELINE_OUT = 2 };
enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, uint64_t entire, uint64_t /*dst*/ = CACHELINE_OUT) {
    const aicoresim::View line = aicoresim::InGM(static_cast<const volatile uint8_t*>(address));
    aicoresim::calls::DataCacheCleanAndInvalid(entire != 0 ? aicoresim::View{} : line, entire != 0);
}
inline void dsb(mem_dsb_t scope) { aicoresim::calls::DataSyncBarrier(scope); }
inline void icache_preload(int64_t length) { AscendC::ICachePreLoad(length); }

constexpr uint64_t sbitset1(uint64_t x, int64_t bit) { return x | uint64_t{1} << (bit & 63); }
constexpr uint64_t sbitset0(uint64_t x, int64_t bit) { return x & ~(uint64_t{1} << (bit & 63)); }
constexpr int64_t bcnt1(uint64_t x) { return AscendC::GetBitCount<1>(x); }
constexpr int64_t bcnt0(uint64_t x) { return AscendC::GetBitCount<0>(x); }
constexpr int64_t sff1(uint64_t x) { return AscendC::GetSFFValue<1>(x); }
constexpr int64_t sff0(uint64_t x) { return AscendC::GetSFFValue<0>(x); }
constexpr int64_t sflbits(int64_t x) { return AscendC::CountBitsCntSameAsSignBit(x); }

// Inner functions of the vendor's headers, which shipped kernels call too.
namespace AscendC {

template <class T> void DuplicateImpl(T* dst, std::type_identity_t<T> scalar, aicoresim::Word count) {
    aicoresim::calls::Duplicate(aicoresim::PointedAt<T>(dst), aicoresim::ScalarOf<T>(scalar), aicoresim::Count(count));
}

template <class T> void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& p) {
    aicoresim::calls::DataCopy(aicoresim::InGM(dst), aicoresim::PointedAt<T>(src),
                               {p.blockCount, p.blockLen, p.srcStride, p.dstStride});
}

template <class... Ts> void SetFixPipeConfigImpl(const Ts&... arguments) { SetFixPipeConfig(arguments...); }

}  // namespace AscendC
