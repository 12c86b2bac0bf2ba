// Device memory for the test programs.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acl/acl.h"

template <class T> class OnDevice {
public:
    // Never written.
    explicit OnDevice(size_t count) : count_(count) {
        aclrtMalloc(reinterpret_cast<void**>(&pointer_), count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    }
    template <class Formula> OnDevice(size_t count, Formula at) : OnDevice(count) {
        T* values = new T[count];
        for (size_t i = 0; i < count; i++) {
            values[i] = static_cast<T>(at(static_cast<int>(i)));
        }
        aclrtMemcpy(pointer_, count * sizeof(T), values, count * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
        delete[] values;
    }
    OnDevice(const OnDevice&) = delete;
    OnDevice& operator=(const OnDevice&) = delete;
    ~OnDevice() {
        aclrtSynchronizeDevice();
        aclrtFree(pointer_);
    }

    T* Get() const { return pointer_; }

    // Print gives the values on one line, after a label.
    void Print(const char* label) const {
        T* values = new T[count_];
        aclrtSynchronizeDevice();
        aclrtMemcpy(values, count_ * sizeof(T), pointer_, count_ * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
        printf("%s:", label);
        for (size_t i = 0; i < count_; i++) {
            printf(" %.9g", static_cast<double>(values[i]));
        }
        printf("\n");
        delete[] values;
    }

private:
    T* pointer_ = nullptr;
    size_t count_;
};

inline bool Is(const char* name, const char* wanted) { return strcmp(name, wanted) == 0; }
