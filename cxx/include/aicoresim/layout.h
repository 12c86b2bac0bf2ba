// Descriptions of a tensor's shape. They are for the kernel's own use: no instruction reads them.
#pragma once

#include <cstdint>

#include "aicoresim/calls.h"
#include "aicoresim/std.h"
#include "aicoresim/transpose_type.h"

namespace AscendC {

constexpr int32_t K_MAX_DIM = 8;

struct ShapeInfo {
    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[K_MAX_DIM] = {};
    uint32_t originalShape[K_MAX_DIM] = {};
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() = default;
    ShapeInfo(uint8_t dims, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dims, sizes, dims, sizes, format) {}
    ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t originalDims, const uint32_t originalSizes[],
              DataFormat format)
        : shapeDim(dims), originalShapeDim(originalDims), dataFormat(format) {
        if (dims > K_MAX_DIM || originalDims > K_MAX_DIM) {
            aicoresim::calls::FailKernel("a ShapeInfo has at most 8 dimensions", "");
            return;
        }
        for (int i = 0; i < dims; i++) {
            shape[i] = sizes[i];
        }
        for (int i = 0; i < originalDims; i++) {
            originalShape[i] = originalSizes[i];
        }
    }
};

inline int GetShapeSize(const ShapeInfo& info) {
    uint32_t elements = 1;
    for (int i = 0; i < info.shapeDim; i++) {
        elements *= info.shape[i];
    }
    return static_cast<int>(elements);
}

// Each entry of these is a number or, for a dimension that is split further, another tuple.
template <class... Ts> using Shape = Std::tuple<Ts...>;
template <class... Ts> using Stride = Std::tuple<Ts...>;
template <class... Ts> using Coord = Std::tuple<Ts...>;

template <class... Ts> constexpr Shape<Ts...> MakeShape(const Ts&... sizes) { return {sizes...}; }
template <class... Ts> constexpr Stride<Ts...> MakeStride(const Ts&... steps) { return {steps...}; }
template <class... Ts> constexpr Coord<Ts...> MakeCoord(const Ts&... places) { return {places...}; }

} // namespace AscendC

namespace aicoresim {

// ShapeElements is the product of all the numbers in a shape.
template <class Shape> constexpr auto ShapeElements(const Shape& shape) {
    if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
        return +shape;
    } else if constexpr (std::tuple_size_v<Shape> == 0) {
        return 1;
    } else {
        return ShapeElements(shape.first) * ShapeElements(shape.rest);
    }
}

} // namespace aicoresim

namespace AscendC {

// Crd2Idx gives the index of the element at coord. One number for several dimensions counts along the first fastest.
template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
    if constexpr (!Std::is_tuple_v<ShapeType>) {
        return coord * stride;
    } else if constexpr (Std::tuple_size_v<ShapeType> == 0) {
        return 0;
    } else if constexpr (Std::is_tuple_v<CoordType>) {
        static_assert(Std::tuple_size_v<CoordType> == Std::tuple_size_v<ShapeType>,
                      "the coordinate and the shape differ in their number of dimensions");
        return Crd2Idx(coord.first, shape.first, stride.first) + Crd2Idx(coord.rest, shape.rest, stride.rest);
    } else if constexpr (Std::tuple_size_v<ShapeType> == 1) {
        return Crd2Idx(coord, shape.first, stride.first);
    } else {
        const auto elements = aicoresim::ShapeElements(shape.first);
        return Crd2Idx(coord % elements, shape.first, stride.first) + Crd2Idx(coord / elements, shape.rest, stride.rest);
    }
}

template <class ShapeType, class StrideType> class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }
    constexpr ShapeType& GetShape() { return shape_; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr StrideType& GetStride() { return stride_; }
    constexpr const StrideType& GetStride() const { return stride_; }

    template <class CoordType> constexpr auto operator()(const CoordType& coord) const {
        return Crd2Idx(coord, shape_, stride_);
    }

private:
    ShapeType shape_;
    StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
    return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
    return layout(coord);
}

template <class T> struct is_layout : Std::false_type {};
template <class ShapeType, class StrideType> struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <class T> struct is_layout<const T> : is_layout<T> {};
template <class T> constexpr bool is_layout_v = is_layout<T>::value;

} // namespace AscendC
