// The checked copies of the toolkit's libsecurec, which its host headers bring along.
#pragma once

#include <cerrno>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memcpy_s(void* dst, size_t room, const void* src, size_t bytes) {
    if (dst == nullptr || src == nullptr || bytes > room) {
        return ERANGE;
    }
    std::memmove(dst, src, bytes);
    return EOK;
}

inline errno_t memset_s(void* dst, size_t room, int value, size_t bytes) {
    if (dst == nullptr || bytes > room) {
        return ERANGE;
    }
    std::memset(dst, value, bytes);
    return EOK;
}

inline errno_t strcat_s(char* dst, size_t room, const char* src) {
    const size_t used = __builtin_strlen(dst);
    return used >= room ? ERANGE : memcpy_s(dst + used, room - used, src, __builtin_strlen(src) + 1);
}
