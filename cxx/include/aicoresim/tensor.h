// LocalTensor and GlobalTensor: a place in a memory, and a type. The bytes are the simulator's.
#pragma once

#include "aicoresim/layout.h"
#include "aicoresim/types.h"

namespace aicoresim {

template <class T> class Tensor {
public:
    using PrimType = T;

    T GetValue(Word index) const {
        if constexpr (kBits<T> == 4) {
            return static_cast<int32_t>(aicoresim::GetValue(ByteOf(index), 1) >> (index % 2 * 4));
        } else {
            return FromBits<T>(aicoresim::GetValue(At(index), sizeof(T)));
        }
    }
    template <class S> void SetValue(Word index, const S& value) const {
        if constexpr (kBits<T> == 4) {
            const Word shift = index % 2 * 4, other = aicoresim::GetValue(ByteOf(index), 1) & (0xf0 >> shift);
            aicoresim::SetValue(ByteOf(index), ScalarOf<uint8_t>(other | T(value).storage << shift), 1);
        } else {
            aicoresim::SetValue(At(index), ScalarOf<T>(value), sizeof(T));
        }
    }
    void SetShapeInfo(const AscendC::ShapeInfo& shape) { shape_ = shape; }
    AscendC::ShapeInfo GetShapeInfo() const { return shape_; }

    View view = {0, 0, W(kDType<T>)};

protected:
    static constexpr Word kTypeBits = 0xff;

    View At(Word index) const { return {view.base, view.offsetBytes + BytesOf<T>(index), view.format}; }
    View ByteOf(Word index) const {
        return {view.base, At(index).offsetBytes, (view.format & ~kTypeBits) | W(DType::k_uint8)};
    }
    void Advance(Word elements) {
        if (kBits<T> == 4 && elements % 2 != 0) {
            calls::FailKernel("an odd offset into a tensor of int4b_t lies inside a byte", "make it even");
        }
        const Word bytes = BytesOf<T>(elements);
        view.offsetBytes += bytes;
        sizeBytes_ = sizeBytes_ > bytes ? sizeBytes_ - bytes : 0;
    }
    template <class U> void ViewBytesOf(const Tensor<U>& other) {
        view = {other.view.base, other.view.offsetBytes, (other.view.format & ~kTypeBits) | W(kDType<T>)};
        sizeBytes_ = other.sizeBytes_;
        shape_ = other.shape_;
    }

    template <class> friend class Tensor;
    Word sizeBytes_ = 0;
    AscendC::ShapeInfo shape_;
};

// A Formula is what an operator on whole tensors gives. Assigning it computes it.
template <class Call> struct Formula {
    Call computeInto;
};
template <class Call> Formula(Call) -> Formula<Call>;

}  // namespace aicoresim

namespace AscendC {

using TTagType = int32_t;

template <class T> class LocalTensor : public aicoresim::Tensor<T> {
    using Word = aicoresim::Word;

public:
    LocalTensor() = default;
    LocalTensor(TPosition position, Word addr, Word elements)
        : LocalTensor(aicoresim::PlaceBuffer(aicoresim::PositionOf(position), addr, aicoresim::BytesOf<T>(elements)),
                      position, aicoresim::BytesOf<T>(elements)) {}
    // The whole of a buffer.
    LocalTensor(Word buffer, TPosition position, Word bytes) : position_(position) {
        this->view.base = buffer;
        this->sizeBytes_ = bytes;
    }

    template <class Call> LocalTensor& operator=(const aicoresim::Formula<Call>& formula) {
        formula.computeInto(*this);
        return *this;
    }

    LocalTensor operator[](Word offset) const {
        LocalTensor from = *this;
        from.Advance(offset);
        return from;
    }
    T& operator()(Word offset) const { return *reinterpret_cast<T*>(GetPhyAddr(offset)); }

    template <class U> LocalTensor<U> ReinterpretCast() const {
        LocalTensor<U> other;
        other.SetAddrWithOffset(*this, 0);
        return other;
    }
    template <class U> void SetAddrWithOffset(const LocalTensor<U>& src, Word offset) {
        this->ViewBytesOf(src[offset]);
        position_ = static_cast<TPosition>(src.GetPosition());
    }

    uint32_t GetSize() const { return static_cast<uint32_t>(aicoresim::ElementsIn<T>(this->sizeBytes_)); }
    uint32_t GetLength() const { return static_cast<uint32_t>(this->sizeBytes_); }
    void SetSize(Word elements) { this->sizeBytes_ = aicoresim::BytesOf<T>(elements); }
    void SetBufferLen(Word bytes) { this->sizeBytes_ = bytes; }
    int32_t GetPosition() const { return static_cast<int32_t>(position_); }
    uint64_t GetPhyAddr(Word offset = 0) const {
        return this->view.base == 0 ? 0 : aicoresim::calls::PointerTo(this->At(offset));
    }

    void SetUserTag(TTagType tag) const { aicoresim::calls::SetUserTag(this->view, tag); }
    TTagType GetUserTag() const { return static_cast<TTagType>(aicoresim::calls::GetUserTag(this->view)); }

    // The vendor has these two on the CPU alone. Print gives a line to each block.
    void Print() const { Print(GetSize()); }
    void Print(Word elements) const { aicoresim::Dump(this->view, 0, elements, 32 / sizeof(T)); }
    int32_t ToFile(const char* path) const { return aicoresim::DumpToFile(path, this->view, this->sizeBytes_); }
    template <class String> int32_t ToFile(const String& path) const { return ToFile(path.c_str()); }

private:
    TPosition position_ = TPosition::MAX;
};

template <class T> class GlobalTensor : public aicoresim::Tensor<T> {
    using Word = aicoresim::Word;

public:
    GlobalTensor() { this->view.format |= aicoresim::kInGM; }

    // The size is for GetSize alone, as on a chip. An access is held against the allocation.
    void SetGlobalBuffer(T* buffer, Word elements = 0) {
        this->view.base = reinterpret_cast<Word>(buffer);
        this->view.offsetBytes = 0;
        this->sizeBytes_ = aicoresim::BytesOf<T>(elements);
    }

    GlobalTensor operator[](Word offset) const {
        GlobalTensor from = *this;
        from.Advance(offset);
        return from;
    }
    T& operator()(Word offset) const { return *GetPhyAddr(offset); }

    template <class U> GlobalTensor<U> ReinterpretCast() const { return GlobalTensor<U>(*this); }

    uint64_t GetSize() const { return aicoresim::ElementsIn<T>(this->sizeBytes_); }
    T* GetPhyAddr(Word offset = 0) const {
        return reinterpret_cast<T*>(this->view.base + this->At(offset).offsetBytes);
    }

    template <CacheRwMode mode = CacheRwMode::RW> void SetL2CacheHint(CacheMode hint) {
        this->view.format &= ~aicoresim::kBypassesL2;
        if (hint == CacheMode::CACHE_MODE_DISABLE) {
            this->view.format |= aicoresim::kBypassesL2;
        }
    }

private:
    template <class> friend class GlobalTensor;
    template <class U> explicit GlobalTensor(const GlobalTensor<U>& other) { this->ViewBytesOf(other); }
};

// LocalMemAllocator lays tensors out one after another, for a kernel without a TPipe.
template <Hardware memory = Hardware::UB> class LocalMemAllocator {
    static constexpr TPosition kPositions[8] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                                TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    static constexpr TPosition kPosition = kPositions[static_cast<int>(memory)];

public:
    template <TPosition position, class T> LocalTensor<T> Alloc(aicoresim::Word elements) {
        constexpr aicoresim::Word kBlockBytes = 32;
        const aicoresim::Word bytes = aicoresim::BytesOf<T>(elements);
        const aicoresim::Word addr = topBytes_;
        topBytes_ += (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
        aicoresim::Uses<position>();
        return {aicoresim::PlaceBuffer(aicoresim::PositionOf(position), addr, topBytes_ - addr), position, bytes};
    }
    template <TPosition position, class T, uint32_t elements> LocalTensor<T> Alloc() {
        return Alloc<position, T>(elements);
    }
    template <class T> LocalTensor<T> Alloc(aicoresim::Word elements) { return Alloc<kPosition, T>(elements); }
    template <class T, uint32_t elements> LocalTensor<T> Alloc() { return Alloc<kPosition, T>(elements); }

    uint32_t GetCurAddr() const { return static_cast<uint32_t>(topBytes_); }

private:
    aicoresim::Word topBytes_ = 0;
};

}  // namespace AscendC
