// The shape that the libraries' tiling functions take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}

    size_t GetDimNum() const { return dims_.size(); }
    int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
    std::vector<int64_t> GetDims() const { return dims_; }

    // GetShapeSize is the number of elements: 0 without dimensions, and -1 if one is not known.
    int64_t GetShapeSize() const {
        int64_t elements = dims_.empty() ? 0 : 1;
        for (const int64_t size : dims_) {
            if (size < 0) {
                return -1;
            }
            elements *= size;
        }
        return elements;
    }

private:
    std::vector<int64_t> dims_;
};

}  // namespace ge

namespace AscendC {
using TensorShape = ge::Shape;
}
