// The helpers that the vendor's operator repositories share.
#pragma once

#include <cmath>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "aicoresim/op/context.h"
#include "aicoresim/securec.h"

// Host code counts on these, which the vendor's headers leak.
using std::map;
using std::string;
using std::vector;

namespace Ops::Base {

// A divisor of 0 leaves the number as it is, and an alignment of 0 likewise.
template <class T> T FloorDiv(T x, T y) { return y == 0 ? x : x / y; }
template <class T> T CeilDiv(T x, T y) { return y == 0 ? x : x / y + (x % y != 0 && (x > 0) == (y > 0) ? 1 : 0); }
template <class T> T CeilAlign(T x, T align) { return CeilDiv(x, align) * align; }
template <class T> T FloorAlign(T x, T align) { return align == 0 ? 0 : x / align * align; }

template <class Context> uint32_t GetUbBlockSize(Context* /*unused*/) { return 32; }
template <class Context> uint32_t GetVRegSize(Context* /*unused*/) { return 256; }

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownShape(const gert::Shape& shape) {
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    shape.SetDimNum(static_cast<size_t>(rank));
    std::fill_n(&shape[0], shape.GetDimNum(), ge::UNKNOWN_DIM);
}

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

inline std::string ToString(const gert::Shape& shape) {
    std::string text = "[";
    for (size_t i = 0; i < shape.GetDimNum(); i++) {
        text += (i > 0 ? ", " : "") + std::to_string(shape[i]);
    }
    return text + "]";
}

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    for (size_t i = 0; i < context->GetComputeNodeOutputNum(); i++) {
        *context->GetOutputShape(i) = *context->GetInputShape(0);
    }
    return ge::GRAPH_SUCCESS;
}

// Shapes are lined up at their ends, and a size of 1 stretches.
inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* both) {
    const bool aIsLonger = a->GetDimNum() >= b->GetDimNum();
    gert::Shape result = aIsLonger ? *a : *b;
    const gert::Shape& shorter = aIsLonger ? *b : *a;
    for (size_t i = 0; i < shorter.GetDimNum(); i++) {
        int64_t& size = result[result.GetDimNum() - shorter.GetDimNum() + i];
        if (size != shorter[i] && size != 1 && shorter[i] != 1) {
            return false;
        }
        size = size == 1 ? shorter[i] : size;
    }
    *both = result;
    return true;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs = 2) {
    gert::Shape* output = context->GetOutputShape(0);
    *output = {};
    for (size_t i = 0; i < inputs; i++) {
        if (!BroadcastShape(output, context->GetInputShape(i), output)) {
            return ge::GRAPH_FAILED;
        }
    }
    return ge::GRAPH_SUCCESS;
}

template <class T> bool IsFloatEqual(T a, T b) { return std::abs(a - b) <= std::numeric_limits<T>::epsilon(); }

// GetOpInfo names an operator in a log, from its name or from a context.
template <class T> std::string GetOpInfo(const T& op) {
    if constexpr (std::is_convertible_v<T, std::string>) {
        return op;
    } else {
        return op == nullptr ? "nil" : op->GetNodeName();
    }
}
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

}  // namespace Ops::Base

#define FMK_FUNC_HOST_VISIBILITY
