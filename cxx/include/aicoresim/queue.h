// TQue, TQueBind and TBuf. A queue keeps only what tells it the number of its next buffer. The flags, the times and the
// findings are the simulator's.
#pragma once

#include "aicoresim/tensor.h"

namespace aicoresim {

class Queue {
public:
    void Init(Position src, Position dst, Word depth, Word count, Word bytes) {
        *this = {};
        first_ = NewPipeBuffers(count);
        count_ = count < kMostBuffers ? count : kMostBuffers;
        depth_ = depth;
        bytes_ = bytes;
        calls::InitQueue(first_, W(src), W(dst), depth, count, bytes);
    }

    bool VacantInQue() const { return queued_ < depth_; }
    bool HasTensorInQue() const { return queued_ > 0; }
    int32_t GetTensorCountInQue() const { return static_cast<int32_t>(queued_); }
    bool HasIdleBuffer() const { return __builtin_popcountll(taken_) < count_; }
    void FreeAllEvent() const { calls::FreeAllEvent(first_); }

protected:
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
    void Push(const View& tensor) {
        line_[(oldest_ + queued_++) % kMostBuffers] = static_cast<uint8_t>(tensor.base - first_);
        calls::EnQue(first_, tensor.base == 0 ? View{} : tensor);
    }
    Word Pop() {
        calls::DeQue(first_);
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
public:
    // A queue from or to GM is one at its other position.
    static constexpr TPosition kSrc = src == TPosition::GM ? dst : src;
    static constexpr TPosition kDst = dst == TPosition::GM ? src : dst;

    template <class T> LocalTensor<T> AllocTensor() {
        aicoresim::Uses<kSrc>();
        if constexpr (IsFilledByND2NZ()) {
            aicoresim::calls::SetQueueND2NZ(first_, aicoresim::W(aicoresim::kDType<T>));
        }
        return {Alloc(), kSrc, bytes_};
    }
    template <class T> void AllocTensor(LocalTensor<T>& tensor) { tensor = AllocTensor<T>(); }
    template <class T> bool EnQue(const LocalTensor<T>& tensor) {
        Push(tensor.view);
        return true;
    }
    template <class T> LocalTensor<T> DeQue() { return {Pop(), kSrc, bytes_}; }
    template <class T> void DeQue(LocalTensor<T>& tensor) { tensor = DeQue<T>(); }
    template <TPosition from, TPosition to, class T> bool EnQue(const LocalTensor<T>& tensor) {
        static_assert(from == src && to == dst, "aicoresim lacks EnQue between other positions than the queue's");
        return EnQue(tensor);
    }
    template <TPosition from, TPosition to, class T> LocalTensor<T> DeQue() {
        static_assert(from == src && to == dst, "aicoresim lacks DeQue between other positions than the queue's");
        return DeQue<T>();
    }
    template <class T> void FreeTensor(const LocalTensor<T>& tensor) { Free(tensor.view); }

private:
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

template <TPosition position = TPosition::LCM> class TBuf {
    using Word = aicoresim::Word;

public:
    template <class T> LocalTensor<T> Get() const { return {buffer_, position, bytes_}; }
    template <class T> LocalTensor<T> Get(Word elements) const {
        return {buffer_, position, aicoresim::BytesOf<T>(elements)};
    }
    template <class T> LocalTensor<T> GetWithOffset(Word elements, Word offsetBytes) const {
        LocalTensor<T> tensor = Get<T>(elements);
        tensor.view.offsetBytes = offsetBytes;
        return tensor;
    }

    // A TBuf has a queue's calls too, but sets no flags.
    template <class T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <class T> void EnQue(const LocalTensor<T>& /*tensor*/) const {}
    template <class T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <class T> void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

private:
    friend class TPipe;
    Word buffer_ = 0;
    Word bytes_ = 0;
};

}  // namespace AscendC
