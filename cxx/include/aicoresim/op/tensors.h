// The tensors and attributes of a call, as inference and tiling see them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "aicoresim/op/types.h"

namespace gert {

class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

    Shape() = default;
    Shape(const std::initializer_list<int64_t>& dims) {  // NOLINT(google-explicit-constructor)
        for (const int64_t size : dims) {
            AppendDim(size);
        }
    }

    bool operator==(const Shape& other) const {
        return std::equal(dims_, dims_ + rank_, other.dims_, other.dims_ + other.rank_);
    }

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = std::min(rank, kMaxDimNum); }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }
    int64_t GetDim(size_t index) const { return index < kMaxDimNum ? dims_[index] : kInvalidDimValue; }
    const int64_t& operator[](size_t index) const { return dims_[index]; }
    int64_t& operator[](size_t index) { return dims_[index]; }

    void SetDim(size_t index, int64_t size) {
        if (index < kMaxDimNum) {
            dims_[index] = size;
            rank_ = std::max(rank_, index + 1);
        }
    }

    Shape& AppendDim(int64_t size) {
        SetDim(rank_, size);
        return *this;
    }

    int64_t GetShapeSize() const {
        int64_t elements = 1;
        for (size_t i = 0; i < rank_; i++) {
            if (__builtin_mul_overflow(elements, dims_[i], &elements)) {
                return kInvalidDimValue;
            }
        }
        return elements;
    }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

struct Stride : Shape {
    int64_t GetStride(size_t index) const { return GetDim(index); }
};

class StorageShape {
public:
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage) {}
    bool operator==(const StorageShape& other) const = default;

    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }

private:
    Shape origin_, storage_;
};

class StorageFormat {
public:
    StorageFormat() = default;
    explicit StorageFormat(ge::Format format) : format_(format) {}

    ge::Format GetOriginFormat() const { return format_; }
    ge::Format GetStorageFormat() const { return format_; }

private:
    ge::Format format_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
public:
    CompileTimeTensorDesc(ge::DataType type, ge::Format format) : type_(type), format_(format) {}

    ge::DataType GetDataType() const { return type_; }
    void SetDataType(ge::DataType type) { type_ = type; }
    const StorageFormat& GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

private:
    ge::DataType type_;
    StorageFormat format_;
};

// A Tensor has data only if the operator declares that its host code depends on the values.
class Tensor : public CompileTimeTensorDesc {
public:
    Tensor(ge::DataType type, ge::Format format, const Shape& shape, std::vector<char> data)
        : CompileTimeTensorDesc(type, format), data_(std::move(data)) {
        shape_.MutableOriginShape() = shape_.MutableStorageShape() = shape;
    }

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType())); }
    const void* GetAddr() const { return data_.empty() ? nullptr : data_.data(); }
    template <class T> const T* GetData() const { return static_cast<const T*>(GetAddr()); }

private:
    StorageShape shape_;
    std::vector<char> data_;
};

template <class T> class Range {
public:
    Range() = default;
    explicit Range(T* both) : min_(both), max_(both) {}
    Range(T* least, T* most) : min_(least), max_(most) {}

    T* GetMin() const { return min_; }
    T* GetMax() const { return max_; }
    void SetMin(T* least) { min_ = least; }
    void SetMax(T* most) { max_ = most; }

private:
    T* min_ = nullptr;
    T* max_ = nullptr;
};

// A ContinuousVector is an attribute that is a list.
class ContinuousVector {
public:
    ContinuousVector(size_t count, std::vector<char> bytes) : count_(count), bytes_(std::move(bytes)) {}

    size_t GetSize() const { return count_; }
    size_t GetCapacity() const { return count_; }
    const void* GetData() const { return bytes_.data(); }

private:
    size_t count_;
    std::vector<char> bytes_;
};

template <class T> class TypedContinuousVector : public ContinuousVector {
public:
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class RuntimeAttrs {
public:
    struct Value {
        bool isList;
        // A whole number takes 8 bytes, and a text ends with a 0.
        ContinuousVector items;
    };
    std::vector<Value> values;

    size_t GetAttrNum() const { return values.size(); }

    template <class T> const T* GetAttrPointer(size_t index) const {
        if (index >= values.size()) {
            return nullptr;
        }
        const Value& value = values[index];
        return static_cast<const T*>(value.isList ? &value.items : value.items.GetData());
    }

    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
    auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
};

}  // namespace gert
