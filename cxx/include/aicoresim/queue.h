// TQue, TQueBind and TBuf. A queue keeps only what tells it the number of its next buffer. The flags, the times and the
// findings are the simulator's.
#pragma once

#include "aicoresim/tensor.h"

namespace aicoresim {

constexpr Word InWholeBlocks(Word bytes) { return bytes > 0 ? (bytes + 31) / 32 * 32 : bytes; }

// An Owner is who gives out some buffers, a pool or else the TPipe, and the first of their numbers.
struct Owner {
    Word pool;
    Word first;
};

class Queue {
public:
    bool VacantInQue() const { return queued_ < depth_; }
    bool HasTensorInQue() const { return queued_ > 0; }
    int32_t GetTensorCountInQue() const { return static_cast<int32_t>(queued_); }
    bool HasIdleBuffer() const { return __builtin_popcountll(taken_) < count_; }
    void FreeAllEvent() const { calls::FreeAllEvent(first_); }

protected:
    // kUneven stands for the length of buffers that each have their own.
    static constexpr Word kUneven = -1;

    // Depth 0 is the in-place form, which has no line to bound.
    void Start(Word first, Word depth, Word count, Word bytes) {
        *this = {};
        first_ = first;
        count_ = count < kMostBuffers ? count : kMostBuffers;
        depth_ = depth == 0 ? count : depth;
        bytes_ = bytes;
    }
    void Reserve(Word pool, Position src, Position dst, Word count) const {
        calls::InitQueue(pool, first_, W(src), W(dst), depth_, count, bytes_);
    }
    void Place(Word pool, Position src, Position dst, Word addr, Word bytes) const {
        calls::PlaceInQueue(pool, first_, W(src), W(dst), depth_, count_, {addr, bytes});
    }
    Word LengthOf(Word buffer) const {
        return bytes_ == kUneven ? calls::BufferBytes({buffer, 0, W(DType::k_uint8)}) : bytes_;
    }

    Word Alloc() {
        Word slot = 0;
        for (Word tried = 0; tried < count_; tried++) {
            slot = next_;
            next_ = next_ + 1 == count_ ? 0 : next_ + 1;
            if ((taken_ >> slot & 1) == 0) {
                break;
            }
        }
        taken_ |= uint64_t{1} << slot;
        calls::AllocTensor(first_, first_ + slot);
        return first_ + slot;
    }
    // Push returns the tensor as the simulator wants it.
    View Push(const View& tensor) {
        line_[(oldest_ + queued_++) % kMostBuffers] = static_cast<uint8_t>(tensor.base - first_);
        return tensor.base == 0 ? View{} : tensor;
    }
    Word Pop() {
        if (queued_ == 0) {
            return 0;
        }
        queued_--;
        return first_ + line_[oldest_++ % kMostBuffers];
    }
    void Free(const View& tensor) {
        taken_ &= ~(uint64_t{1} << ((tensor.base - first_) & (kMostBuffers - 1)));
        calls::FreeTensor(first_, tensor.base == 0 ? View{} : tensor);
    }

    Word first_ = 0;
    Word bytes_ = 0;

private:
    static constexpr Word kMostBuffers = 64;

    Word count_ = 0;
    Word depth_ = 0;
    Word next_ = 0;
    uint64_t taken_ = 0;
    // The slots between EnQue and DeQue, as a ring.
    uint8_t line_[kMostBuffers] = {};
    Word oldest_ = 0;
    Word queued_ = 0;
};

}  // namespace aicoresim

namespace AscendC {

// A TBufHandle is the number of a buffer of a pool.
using TBufHandle = uint8_t*;

struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

template <TPosition src, TPosition dst, int32_t depth, auto config = 0> class TQueBind : public aicoresim::Queue {
    using Word = aicoresim::Word;

public:
    // A queue from or to GM is one at its other position, and one into TSCM is there.
    static constexpr TPosition kSrc = src == TPosition::GM || dst == TPosition::TSCM ? dst : src;
    static constexpr TPosition kDst = dst == TPosition::GM ? src : dst;

    template <class T> LocalTensor<T> AllocTensor() {
        aicoresim::Uses<kSrc>();
        if constexpr (IsFilledByND2NZ()) {
            aicoresim::calls::SetQueueND2NZ(first_, aicoresim::W(aicoresim::kDType<T>));
        }
        return Whole<T>(Alloc());
    }
    template <class T> void AllocTensor(LocalTensor<T>& tensor) { tensor = AllocTensor<T>(); }
    template <class T> bool EnQue(const LocalTensor<T>& tensor) {
        aicoresim::calls::EnQue(first_, Push(tensor.view));
        return true;
    }
    template <class T> LocalTensor<T> DeQue() {
        aicoresim::calls::DeQue(first_);
        return Whole<T>(Pop());
    }
    // For a kernel that has kept its tensor, and wants only the wait.
    void DeQue() { DeQue<uint8_t>(); }
    template <class T> void DeQue(LocalTensor<T>& tensor) {
        if constexpr (depth == 0) {
            aicoresim::calls::DeQueInPlace(first_, tensor.view.base == 0 ? aicoresim::View{} : tensor.view);
            Pop();
        } else {
            tensor = DeQue<T>();
        }
    }
    template <TPosition from, TPosition to, class T> bool EnQue(const LocalTensor<T>& tensor) {
        aicoresim::calls::EnQueBy(first_, EventBetween<from, to>(), Push(tensor.view));
        return true;
    }
    template <TPosition from, TPosition to, class T> LocalTensor<T> DeQue() {
        aicoresim::calls::DeQueBy(first_, EventBetween<from, to>());
        return Whole<T>(Pop());
    }
    template <class T> void FreeTensor(const LocalTensor<T>& tensor) { Free(tensor.view); }

    // A pool of the kernel's own calls the first of these, and then the second for each buffer.
    void InitStartBufHandle(TBufHandle first, Word count, Word /*bytes*/) {
        Start(reinterpret_cast<Word>(first), depth, count, kUneven);
    }
    template <class Pool> void InitBufHandle(Pool* pool, Word /*index*/, TBufHandle /*handle*/, Word addr, Word bytes) {
        Place(pool->tBufPoolImpl.Number(), kFrom, kTo, addr, aicoresim::InWholeBlocks(bytes));
    }

    // These are for InitBuffer.
    void InitIn(aicoresim::Owner owner, Word count, Word bytes) {
        Start(owner.first, depth, count, aicoresim::InWholeBlocks(bytes));
        Reserve(owner.pool, kFrom, kTo, count);
    }
    template <class... Places> void InitAt(const Places&... places) {
        Start(aicoresim::NewPipeBuffers(sizeof...(places)), depth, sizeof...(places), kUneven);
        (Place(0, kFrom, kTo, Std::get<0>(places), Std::get<1>(places)), ...);
    }

private:
    static constexpr aicoresim::Position kFrom = aicoresim::PositionOf(kSrc), kTo = aicoresim::PositionOf(kDst);

    template <class T> LocalTensor<T> Whole(Word buffer) const { return {buffer, kSrc, LengthOf(buffer)}; }

    template <TPosition from, TPosition to> static constexpr Word EventBetween() {
        constexpr TPosition kGM = TPosition::GM;
        constexpr auto kInUB = [](TPosition at) { return at >= TPosition::VECIN && at <= TPosition::VECCALC; };
        static_assert((kInUB(from) && (kInUB(to) || to == kGM)) || (from == kGM && kInUB(to)),
                      "EnQue and DeQue go between GM, VECIN, VECOUT and VECCALC");
        return aicoresim::W(from == kGM ? HardEvent::MTE2_V : to == kGM ? HardEvent::V_MTE3 : HardEvent::MTE2_MTE3);
    }

    static constexpr bool IsFilledByND2NZ() {
        if constexpr (std::is_pointer_v<decltype(config)>) {
            return config->nd2nz;
        } else {
            return (config & 1) != 0;
        }
    }
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<position, position, depth, config> {};

template <TPosition source, int32_t depth = 1, auto config = 0>
using TSCM = TQueBind<source, TPosition::TSCM, depth, config>;

template <TPosition position = TPosition::LCM> class TBuf {
    using Word = aicoresim::Word;

public:
    template <class T> LocalTensor<T> Get() const { return {buffer_, position, bytes_}; }
    template <class T> LocalTensor<T> Get(Word elements) const { return GetWithOffset<T>(elements, 0); }
    template <class T> LocalTensor<T> GetWithOffset(Word elements, Word offsetBytes) const {
        LocalTensor<T> tensor = Get<T>();
        if (buffer_ != 0 && (offsetBytes < 0 || elements < 0 || offsetBytes + aicoresim::BytesOf<T>(elements) > bytes_)) {
            aicoresim::calls::CheckPart(tensor.view, elements, offsetBytes);
        }
        tensor.SetSize(elements);
        tensor.view.offsetBytes = offsetBytes;
        return tensor;
    }

    // A TBuf has a queue's calls too, but sets no flags.
    template <class T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <class T> void EnQue(const LocalTensor<T>& /*tensor*/) const {}
    template <class T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <class T> void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

    // As a queue's, for a pool of the kernel's own.
    void InitStartBufHandle(TBufHandle handle, Word /*count*/, Word /*bytes*/) { buffer_ = reinterpret_cast<Word>(handle); }
    template <class Pool> void InitBufHandle(Pool* pool, Word /*index*/, TBufHandle /*handle*/, Word addr, Word bytes) {
        aicoresim::calls::SetPoolAddr(pool->tBufPoolImpl.Number(), addr);
        InitIn({pool->tBufPoolImpl.Number(), buffer_}, bytes);
    }

    // This is for InitBuffer.
    void InitIn(aicoresim::Owner owner, Word bytes) {
        buffer_ = owner.first;
        bytes_ = aicoresim::InWholeBlocks(bytes);
        aicoresim::calls::InitBuffer(owner.pool, buffer_, aicoresim::W(aicoresim::PositionOf(position)), bytes);
    }

private:
    Word buffer_ = 0;
    Word bytes_ = 0;
};

}  // namespace AscendC
