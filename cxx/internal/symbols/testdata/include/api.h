#pragma once

#include <cstdio>

namespace aicoresim {

inline void **outermostFrame = nullptr;

// Prints the return addresses from here to main's caller.
inline void PrintStack(const char *label)
{
    std::printf("%s", label);
    auto **frame = static_cast<void **>(__builtin_frame_address(0));
    for (;; frame = static_cast<void **>(frame[0])) {
        std::printf(" %p", frame[1]);
        if (frame == outermostFrame) {
            break;
        }
    }
    std::printf("\n");
}

template <typename Kernel> void Launch(const Kernel &kernel)
{
    kernel();
}

} // namespace aicoresim

namespace AscendC {

template <typename T> __attribute__((always_inline)) inline void Add(const char *label)
{
    aicoresim::PrintStack(label);
}

} // namespace AscendC
