// A kernel that runs as an operator has no main. It is offered to the runtime's, which the simulator gives its arguments.
#pragma once

#include "aicoresim/launch.h"

namespace aicoresim {

// ReadArgument takes the next one's bytes from the simulator.
void ReadArgument(void* to, uint64_t bytes);
void EnterOffered();

template <class T> T NextArgument() {
    alignas(T) unsigned char bytes[sizeof(T)];
    ReadArgument(bytes, sizeof bytes);
    return *reinterpret_cast<T*>(bytes);
}

// Braces make the arguments in order, and so this is a constructor.
struct OfferedLaunch {
    template <class... Ts> OfferedLaunch(int64_t blocks, void (*kernel)(Ts...), Ts... arguments) {
        const auto enter = [kernel](Ts... passed) {
            EnterOffered();
            kernel(passed...);
        };
        Launcher(blocks).Run(enter, arguments...);
    }
};

template <class... Ts> void LaunchOffered(int64_t blocks, void (*kernel)(Ts...)) {
    OfferedLaunch{blocks, kernel, NextArgument<Ts>()...};
}

bool Offer(void (*launch)(int64_t blocks));

}  // namespace aicoresim
