// A list of tensors in GM, as one argument of a kernel. In words of 8 bytes, it holds:
//
//     the offset in bytes of the pointers
//     for each tensor: its dimensions and, in the upper half, its index; then a word for each dimension
//     for each tensor: a pointer
//
// The first index may hold the number of tensors instead. A list without shapes has one entry, of no dimensions and
// one word of filler.
#pragma once

#include "kernel_operator.h"

namespace AscendC {

template <class T> class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }

    uint64_t GetDim() const { return dims_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t dim) const {
        if (dim >= dims_) {
            aicoresim::calls::FailKernel("TensorDesc: GetShape is asked for a dimension that the tensor lacks",
                                         "call GetDesc first, and stay below GetDim()");
            return 0;
        }
        return shape_[dim];
    }
    T* GetDataPtr() const { return data_; }

    GlobalTensor<T> GetDataObj() const {
        uint64_t elements = 1;
        for (uint32_t dim = 0; dim < dims_; dim++) {
            elements *= shape_[dim];
        }
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, static_cast<aicoresim::Word>(elements));
        return tensor;
    }

private:
    friend class ListTensorDesc;

    T* data_ = nullptr;
    uint64_t* shape_ = nullptr;
    uint32_t dims_ = 0;
    uint32_t index_ = 0;
};

class ListTensorDesc {
    static constexpr uint32_t kUnchecked = 0xffffffff;

public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t bytes = kUnchecked, uint32_t tensors = kUnchecked) { Init(list, bytes, tensors); }

    void Init(void* list, uint32_t bytes = kUnchecked, uint32_t tensors = kUnchecked) {
        const auto* words = static_cast<const uint64_t*>(list);
        entries_ = words + 1;
        pointers_ = words + words[0] / sizeof(uint64_t);
        const uint64_t first = entries_[0];
        dims_ = static_cast<uint32_t>(first);
        count_ = static_cast<uint32_t>(first >> 32);
        if (count_ == 0) {
            const uint64_t* last = pointers_ - 1 - (dims_ == 0 ? 1 : dims_);
            count_ = static_cast<uint32_t>(*last >> 32) + 1;
        }
        const size_t listBytes = static_cast<size_t>(pointers_ + count_ - words) * sizeof(uint64_t);
        if (bytes != kUnchecked && tensors != kUnchecked && (tensors != count_ || bytes != listBytes)) {
            aicoresim::calls::FailKernel("ListTensorDesc: the list in GM has another length or number of tensors", "");
        }
    }

    uint32_t GetSize() const { return count_; }

    template <class T> T* GetDataPtr(uint32_t index) const {
        if (index >= count_) {
            aicoresim::calls::FailKernel("ListTensorDesc: the index is beyond the list", "stay below GetSize()");
            return nullptr;
        }
        return reinterpret_cast<T*>(pointers_[index]);
    }

    template <class T> void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        desc.data_ = GetDataPtr<T>(index);
        if (dims_ == 0 || desc.shape_ == nullptr) {
            aicoresim::calls::FailKernel("ListTensorDesc: GetDesc needs a list with shapes, and a place for one",
                                         "call SetShapeAddr first, or use GetDataPtr");
            return;
        }
        desc.dims_ = dims_;
        desc.index_ = index;
        const uint64_t* shape = entries_ + index * (uint64_t{dims_} + 1) + 1;
        for (uint32_t dim = 0; dim < dims_; dim++) {
            desc.shape_[dim] = shape[dim];
        }
    }

private:
    const uint64_t* entries_ = nullptr;
    const uint64_t* pointers_ = nullptr;
    uint32_t dims_ = 0;
    uint32_t count_ = 0;
};

}  // namespace AscendC
