// Element types, formats and statuses, as an operator's host code names them.
#pragma once

#include <cstdint>
#include <string>

#include "aicoresim/op/enumerations.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xffffffff;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331650;
constexpr graphStatus GRAPH_NULL_PTR = 50331651;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xffffffff;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

#define AICORESIM_ENUMERATOR(name, number, ...) name = (number),
enum DataType : int32_t { AICORESIM_DATA_TYPES(AICORESIM_ENUMERATOR) };
enum Format : int32_t { AICORESIM_FORMATS(AICORESIM_ENUMERATOR) };
#undef AICORESIM_ENUMERATOR

// The size of a type that is no whole number of bytes is this plus its bits.
constexpr int32_t kDataTypeSizeBitOffset = 1000;

inline int GetSizeByDataType(DataType type) {
    int bits = 0;
#define AICORESIM_BITS(name, number, size) bits = type == (name) ? (size) : bits;
    AICORESIM_DATA_TYPES(AICORESIM_BITS)
#undef AICORESIM_BITS
    if (bits == 0) {
        return -1;
    }
    return bits % 8 == 0 ? bits / 8 : kDataTypeSizeBitOffset + bits;
}

inline int64_t GetSizeInBytes(int64_t elements, DataType type) {
    const int size = GetSizeByDataType(type);
    if (elements < 0 || size < 0) {
        return -1;
    }
    return size > kDataTypeSizeBitOffset ? (elements * (size - kDataTypeSizeBitOffset) + 7) / 8 : elements * size;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : text_(text == nullptr ? "" : text) {}  // NOLINT(google-explicit-constructor)

    const char* GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    auto operator<=>(const AscendString& other) const = default;

private:
    std::string text_;
};

struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
        const int size = GetSizeByDataType(type);
        if (size > 0) {
            bytes = static_cast<uint32_t>(size);
        }
        return size > 0;
    }

    static std::string DataTypeToSerialString(DataType type) {
#define AICORESIM_NAME(name, ...) \
    if (type == (name)) {         \
        return #name;             \
    }
        AICORESIM_DATA_TYPES(AICORESIM_NAME)
#undef AICORESIM_NAME
        return "UNDEFINED";
    }

    static std::string FormatToSerialString(Format format) {
#define AICORESIM_NAME(name, ...)                     \
    if (format == (name)) {                           \
        return std::string(#name, sizeof #name - 1).substr(sizeof "FORMAT"); \
    }
        AICORESIM_FORMATS(AICORESIM_NAME)
#undef AICORESIM_NAME
        return "RESERVED";
    }

    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
};

}  // namespace ge
