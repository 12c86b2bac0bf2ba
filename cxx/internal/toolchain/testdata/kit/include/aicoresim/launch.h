#pragma once

#include <stdio.h>

namespace aicoresim {

enum class Declared { kUnsaid, kVector };

template <typename... Arguments>
bool Announce(Declared, const char* kernel, const char* parameters, const Arguments&...) {
    printf("%s(%s) ", kernel, parameters);
    return false;
}

struct Launcher {
    Launcher(unsigned blocks, void*, void*) { printf("%u x ", blocks); }

    template <typename Kernel, typename... Arguments>
    void Run(Kernel kernel, Arguments... arguments) {
        kernel(arguments...);
    }
};

}  // namespace aicoresim
