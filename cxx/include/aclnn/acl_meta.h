// The arguments of aclnn functions.
#pragma once

#include <vector>

#include "acl/acl.h"

using aclnnStatus = int32_t;
inline constexpr aclnnStatus OK = 0;

struct aclOpExecutor;

struct aclTensor {
    aclDataType type;
    aclFormat format;
    // Without strides it is in C order.
    std::vector<int64_t> dims, strides;
    int64_t offsetElements;
    void* data;
};

struct aclScalar {
    aclDataType type;
    std::vector<uint8_t> bytes;
};

struct aclIntArray : std::vector<int64_t> {};
struct aclFloatArray : std::vector<float> {};
struct aclBoolArray : std::vector<bool> {};
struct aclTensorList : std::vector<const aclTensor*> {};
struct aclScalarList : std::vector<const aclScalar*> {};

inline aclTensor* aclCreateTensor(const int64_t* dims, uint64_t rank, aclDataType type, const int64_t* strides, int64_t offset,
                                  aclFormat format, const int64_t* /*storageDims*/, uint64_t /*storageRank*/, void* data) {
    return new aclTensor{type, format, {dims, dims + rank}, {strides, strides + (strides == nullptr ? 0 : rank)}, offset, data};
}

inline aclScalar* aclCreateScalar(const void* value, aclDataType type) {
    const auto* bytes = static_cast<const uint8_t*>(value);
    return new aclScalar{type, {bytes, bytes + aclDataTypeSize(type)}};
}

#define AICORESIM_DESTROYS(Kind)                                   \
    inline aclnnStatus aclDestroy##Kind(const acl##Kind* object) { \
        delete object;                                             \
        return OK;                                                 \
    }
#define AICORESIM_ARRAY(Kind)                                                               \
    inline acl##Kind* aclCreate##Kind(const acl##Kind::value_type* items, uint64_t count) { \
        return new acl##Kind{std::vector<acl##Kind::value_type>(items, items + count)};     \
    }
AICORESIM_ARRAY(IntArray)
AICORESIM_ARRAY(FloatArray)
AICORESIM_ARRAY(BoolArray)
AICORESIM_ARRAY(TensorList)
AICORESIM_ARRAY(ScalarList)
AICORESIM_DESTROYS(Tensor)
AICORESIM_DESTROYS(Scalar)
AICORESIM_DESTROYS(IntArray)
AICORESIM_DESTROYS(FloatArray)
AICORESIM_DESTROYS(BoolArray)
// On a chip a list takes its items with it. Here they stay, so that a program which destroys both runs too.
AICORESIM_DESTROYS(TensorList)
AICORESIM_DESTROYS(ScalarList)
#undef AICORESIM_ARRAY
#undef AICORESIM_DESTROYS

inline aclnnStatus aclnnInit(const char* /*configPath*/) { return OK; }
inline aclnnStatus aclnnFinalize() { return OK; }
