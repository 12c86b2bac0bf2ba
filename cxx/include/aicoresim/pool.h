// TBufPool, and the macro with which a kernel makes a pool of its own.
#pragma once

#include "aicoresim/queue.h"

namespace aicoresim {

// A Pool keeps only the numbers of its buffers, which follow its own. The addresses and the findings are the simulator's.
template <AscendC::TPosition position, uint32_t mostBuffers> class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool() { Reset(); }

    void Init(Word within, Word shared, Word bytes) {
        Uses<position>();
        number_ = NumbersOfPool(this, 1 + mostBuffers);
        count = 0;
        calls::InitBufPool(within, shared, number_, W(PositionOf(position)), bytes, mostBuffers);
    }
    void Reset() {
        count = 0;
        if (number_ != kNoMemory) {
            calls::ResetPool(number_);
        }
    }

    Word Number() const { return number_; }
    Word NumberOfBuffer(Word index) const { return number_ == kNoMemory ? 1 : number_ + 1 + index; }
    Owner Take(Word buffers) {
        count += buffers;
        return {number_, NumberOfBuffer(count - buffers)};
    }

    // The buffers since the last Reset.
    Word count = 0;

private:
    static constexpr Word kNoMemory = -1;
    Word number_ = kNoMemory;
};

}  // namespace aicoresim

namespace AscendC {

constexpr uint32_t defaultBufIDSize = 4;

template <TPosition position, uint32_t bufIDSize = defaultBufIDSize> class TBufPool {
    using Word = aicoresim::Word;

public:
    static constexpr TPosition poolPos = position;

    template <class Queue> bool InitBuffer(Queue& queue, Word count, Word bytes) {
        queue.InitIn(tBufPoolImpl.Take(count), count, bytes);
        return true;
    }
    template <TPosition at> bool InitBuffer(TBuf<at>& buffer, Word bytes) {
        buffer.InitIn(tBufPoolImpl.Take(1), bytes);
        return true;
    }
    template <class Pool> bool InitBufPool(Pool& pool, Word bytes) {
        pool.tBufPoolImpl.Init(tBufPoolImpl.Number(), 0, bytes);
        return true;
    }
    template <class Pool, class Shared> bool InitBufPool(Pool& pool, Word bytes, Shared& shared) {
        pool.tBufPoolImpl.Init(tBufPoolImpl.Number(), shared.tBufPoolImpl.Number(), bytes);
        return true;
    }
    void Reset() { tBufPoolImpl.Reset(); }

    aicoresim::Pool<position, bufIDSize> tBufPoolImpl;
};

}  // namespace AscendC

// What follows the macro is private, as with the vendor's.
#define EXTERN_IMPL_BUFPOOL(Class, position, mostBuffers)                                                           \
public:                                                                                                             \
    static constexpr ::AscendC::TPosition poolPos = position;                                                       \
    static constexpr int bufIDSize = mostBuffers;                                                                   \
    ::aicoresim::Pool<poolPos, bufIDSize> tBufPoolImpl;                                                             \
    void Init() { tBufPoolImpl.count = 0; }                                                                         \
    void Reset() { tBufPoolImpl.Reset(); }                                                                          \
    ::AscendC::TBufHandle GetBufHandle(uint8_t index) const {                                                       \
        return reinterpret_cast<::AscendC::TBufHandle>(tBufPoolImpl.NumberOfBuffer(index));                         \
    }                                                                                                               \
    uint32_t GetCurAddr() const { return static_cast<uint32_t>(::aicoresim::calls::PoolAddr(tBufPoolImpl.Number())); } \
    void SetCurAddr(uint32_t addr) const { ::aicoresim::calls::SetPoolAddr(tBufPoolImpl.Number(), addr); }          \
    uint8_t GetCurBufSize() const { return static_cast<uint8_t>(tBufPoolImpl.count); }                              \
    void SetCurBufSize(uint8_t count) { tBufPoolImpl.count = count; }                                               \
                                                                                                                    \
private:                                                                                                            \
    friend class ::AscendC::TPipe
