// What the programs here share: arrays on the device, and a table of cases.
#pragma once

#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"

template <class T> uint8_t* Upload(const std::vector<T>& values) {
    void* array = nullptr;
    const size_t bytes = values.size() * sizeof(T);
    aclrtMalloc(&array, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(array, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    return static_cast<uint8_t*>(array);
}

template <class T> std::vector<T> Download(const uint8_t* array, size_t count) {
    std::vector<T> values(count);
    aclrtSynchronizeDevice();
    aclrtMemcpy(values.data(), count * sizeof(T), array, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
    return values;
}

// Small gives integers from -2 to 2, whose sums are exact in any order.
template <class T> std::vector<T> Small(int count, int seed) {
    std::vector<T> values;
    for (int i = 0; i < count; i++) {
        values.push_back(static_cast<T>((i * seed + i / 7) % 5 - 2));
    }
    return values;
}

inline int RunCase(const char* name, const std::map<std::string, std::function<void()>>& cases) {
    aclInit(nullptr);
    aclrtSetDevice(0);
    cases.at(name)();
    return 0;
}
