// What the generated aclrtlaunch_ functions rest on. They give a kernel its arguments from a caller that knows none of
// its types.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <type_traits>

#include "aicoresim/launch.h"

namespace aicoresim {

// HostArgument stands for a parameter of a type that the kernel's source defines. It lasts as long as the call.
class HostArgument {
public:
    template <typename T>
    HostArgument(const T& value) {  // implicit, since the caller passes its own types
        if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T> || std::is_array_v<T>) {
            isPointer_ = true;
            address_ = value;
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            isNumber_ = true;
            number_ = static_cast<long double>(value);
        } else {
            address_ = &value;
            bytes_ = sizeof value;
        }
    }

    // A struct may come by value or by its address.
    template <typename T>
    T As() const {
        if constexpr (std::is_pointer_v<T>) {
            Require(isPointer_, "a pointer");
            return static_cast<T>(const_cast<void*>(address_));
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            Require(isNumber_, "a number");
            return static_cast<T>(number_);
        } else {
            if constexpr (!std::is_aggregate_v<T> && std::is_constructible_v<T, float>) {
                if (isNumber_) {
                    return T(static_cast<float>(number_));
                }
            }
            Require(address_ != nullptr && (isPointer_ || bytes_ == sizeof(T)), "a struct, or its address,");
            return *static_cast<const T*>(address_);
        }
    }

private:
    static void Require(bool holds, const char* wanted) {
        if (!holds) {
            fprintf(stderr, "ACLRT_LAUNCH_KERNEL: the kernel takes %s where the call gives something else\n", wanted);
            abort();
        }
    }

    long double number_ = 0;  // which holds any 64-bit integer exactly
    const void* address_ = nullptr;
    size_t bytes_ = 0;
    bool isPointer_ = false;
    bool isNumber_ = false;
};

template <typename Parameter, typename Argument>
Parameter FromHost(const Argument& argument) {
    if constexpr (std::is_same_v<Argument, HostArgument>) {
        return argument.template As<Parameter>();
    } else {
        return (Parameter)argument;  // a number of this very type, or a pointer that lost its own
    }
}

template <typename... Parameters, typename... Arguments>
unsigned LaunchFromHost(void (*kernel)(Parameters...), unsigned blocks, void* stream, const Arguments&... arguments) {
    Launcher(blocks, nullptr, stream)
        .Run([kernel](auto&... values) { kernel(values...); }, FromHost<std::decay_t<Parameters>>(arguments)...);
    return 0;
}

}  // namespace aicoresim
