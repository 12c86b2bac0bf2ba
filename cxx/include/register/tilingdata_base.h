// Tiling data as the host defines it: a class with set_ and get_ for each field, whose bytes are the kernel's struct.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <type_traits>

#include "acl/acl.h"
#include "aicoresim/calls.h"

namespace aicoresim {

template <class Data> class TilingDef {
public:
    size_t GetDataSize() const { return sizeof(Data); }

    void SaveToBuffer(void* buffer, size_t capacityBytes) const {
        if (buffer == nullptr || capacityBytes < sizeof(Data)) {
            calls::RefuseCall(ACL_ERROR_INVALID_PARAM,
                              "SaveToBuffer: the buffer is null, or smaller than the tiling data",
                              "give it GetDataSize() bytes");
            return;
        }
        __builtin_memcpy(buffer, static_cast<const Data*>(this), sizeof(Data));
    }
};

}  // namespace aicoresim

#define BEGIN_TILING_DATA_DEF(Name)                             \
    class alignas(8) Name : public ::aicoresim::TilingDef<Name> {
#define END_TILING_DATA_DEF }

#define TILING_DATA_FIELD_DEF(Type, name)            \
public:                                              \
    void set_##name(Type value) { name##_ = value; } \
    Type get_##name() const { return name##_; }      \
    Type name##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                           \
public:                                                                                        \
    void set_##name(const Type* values) { __builtin_memcpy(name##_, values, sizeof name##_); } \
    Type* get_##name() { return name##_; }                                                     \
    Type name##_[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
public:                                          \
    Type name;

// Only an operator's build looks a class up by this name.
#define REGISTER_TILING_DATA_CLASS(operatorName, Class) static_assert(std::is_class_v<Class>);
