// Tiling data as the host defines it: a class with set_ and get_ for each field, whose bytes are the kernel's struct.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <typeinfo>

#include "acl/acl.h"
#include "aicoresim/calls.h"

namespace aicoresim {

// lastSaved tells the report which struct an operator's tiling data is.
inline struct {
    const void* at;
    const char* mangledName;
} lastSaved;

// A TilingClass is one that an operator's kernel gets as a struct. They form a list.
struct TilingClass {
    static inline const TilingClass* last = nullptr;

    template <class Data>
    TilingClass(const char* name, const Data* /*unused*/) : operatorName(name), mangledName(typeid(Data).name()), earlier(last) {
        last = this;
    }

    const char* operatorName;
    const char* mangledName;
    const TilingClass* earlier;
};

// SetDataPtr moves the fields into a buffer. Here they stay where they are, and the bytes that have changed are copied
// there by each setter, when their object ends, and when the tiling function returns.
class MovedTiling {
public:
    static void Add(const void* fields, size_t bytes, void* buffer) {
        Forget(fields, bytes);
        auto* copied = new char[bytes];
        __builtin_memcpy(copied, fields, bytes);
        __builtin_memcpy(buffer, fields, bytes);
        last = new Entry{static_cast<const char*>(fields), bytes, static_cast<char*>(buffer), copied, last};
    }

    static void FlushAll() {
        for (const Entry* e = last; e != nullptr; e = e->earlier) {
            for (size_t i = 0; i < e->bytes; i++) {
                if (e->copied[i] != e->fields[i]) {
                    e->buffer[i] = e->copied[i] = e->fields[i];
                }
            }
        }
    }

    // A struct and its first member lie at one address, so the size tells them apart.
    static void Forget(const void* fields, size_t bytes) {
        FlushAll();
        for (Entry** link = &last; *link != nullptr; link = &(*link)->earlier) {
            if (const Entry* e = *link; e->fields == fields && e->bytes == bytes) {
                *link = e->earlier;
                delete[] e->copied;
                delete e;
                return;
            }
        }
    }

private:
    struct Entry {
        const char* fields;
        size_t bytes;
        char* buffer;
        char* copied;
        Entry* earlier;
    };

    static inline Entry* last = nullptr;
};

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
        lastSaved = {buffer, typeid(Data).name()};
    }
};

// The libraries' own tilings stay trivially copyable, so only those of an operator have this.
template <class Data> class MovableTilingDef : public TilingDef<Data> {
public:
    MovableTilingDef() = default;
    MovableTilingDef(const MovableTilingDef&) = default;
    MovableTilingDef& operator=(const MovableTilingDef&) = default;
    ~MovableTilingDef() { MovedTiling::Forget(this, sizeof(Data)); }

    void SetDataPtr(void* buffer) {
        if (buffer != nullptr) {
            MovedTiling::Add(this, sizeof(Data), buffer);
            lastSaved = {buffer, typeid(Data).name()};
        }
    }
};

}  // namespace aicoresim

#define BEGIN_TILING_DATA_DEF(Name) class alignas(8) Name : public ::aicoresim::MovableTilingDef<Name> {
#define AICORESIM_BEGIN_TILING(Name) class alignas(8) Name : public ::aicoresim::TilingDef<Name> {
#define END_TILING_DATA_DEF \
    }                       \
    ;

#define TILING_DATA_FIELD_DEF(Type, name)       \
public:                                         \
    void set_##name(Type value) {               \
        name##_ = value;                        \
        ::aicoresim::MovedTiling::FlushAll();   \
    }                                           \
    Type get_##name() const { return name##_; } \
    Type name##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)       \
public:                                                    \
    void set_##name(const Type* values) {                  \
        __builtin_memcpy(name##_, values, sizeof name##_); \
        ::aicoresim::MovedTiling::FlushAll();              \
    }                                                      \
    Type* get_##name() { return name##_; }                 \
    Type name##_[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
public:                                          \
    Type name;

#define AICORESIM_JOIN(a, b) a##b
#define AICORESIM_NUMBERED(name, number) AICORESIM_JOIN(aicoresim_##name, number)
#define AICORESIM_UNIQUE(name) AICORESIM_NUMBERED(name, __COUNTER__)

// The name is the operator's, or that with _ and a tiling key. A class within another has any other.
#define REGISTER_TILING_DATA_CLASS(operatorName, Class) \
    static const ::aicoresim::TilingClass AICORESIM_UNIQUE(class)(#operatorName, static_cast<Class*>(nullptr));
