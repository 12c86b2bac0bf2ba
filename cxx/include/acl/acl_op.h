// Descriptions of tensors and buffers, in which callers of operators keep their arguments. They are host objects alone.
#pragma once

#include "acl/acl_base.h"

struct aclTensorDesc {
    static constexpr int kMostDims = 25;

    aclDataType type;
    aclFormat format;
    size_t rank;
    int64_t dims[kMostDims];
};

inline aclTensorDesc* aclCreateTensorDesc(aclDataType type, int rank, const int64_t* dims, aclFormat format) {
    if (rank < 0 || rank > aclTensorDesc::kMostDims) {
        return nullptr;
    }
    auto* desc = new aclTensorDesc{type, format, static_cast<size_t>(rank), {}};
    for (int i = 0; i < rank; i++) {
        desc->dims[i] = dims[i];
    }
    return desc;
}

inline void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }
inline aclDataType aclGetTensorDescType(const aclTensorDesc* desc) { return desc->type; }
inline aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) { return desc->format; }
inline size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc->rank; }

inline aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* size) {
    if (index >= desc->rank) {
        return ACL_ERROR_INVALID_PARAM;
    }
    *size = desc->dims[index];
    return ACL_SUCCESS;
}

inline size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
    size_t elements = 1;
    for (size_t i = 0; i < desc->rank; i++) {
        elements *= static_cast<size_t>(desc->dims[i]);
    }
    return elements;
}

inline size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
    return aclGetTensorDescElementCount(desc) * aclDataTypeSize(desc->type);
}

struct aclDataBuffer {
    void* data;
    size_t bytes;
};

inline aclDataBuffer* aclCreateDataBuffer(void* data, size_t bytes) { return new aclDataBuffer{data, bytes}; }
inline void* aclGetDataBufferAddr(const aclDataBuffer* buffer) { return buffer == nullptr ? nullptr : buffer->data; }
inline size_t aclGetDataBufferSizeV2(const aclDataBuffer* buffer) { return buffer == nullptr ? 0 : buffer->bytes; }

inline aclError aclDestroyDataBuffer(const aclDataBuffer* buffer) {
    delete buffer;
    return ACL_SUCCESS;
}
