// What the libraries' calls share. internal/devkit/frame has the other half.
#pragma once

#include "aicoresim/tensor.h"

namespace aicoresim {

// TmpOf offers a call its sharedTmpBuffer. An empty FrameTmp has it take the UB that the kernel's buffers leave.
template <class T> calls::FrameTmp TmpOf(const AscendC::LocalTensor<T>& shared) {
    return {shared.view, shared.GetLength()};
}

// NoScratch has the call take the UB that the kernel's buffers leave.
inline AscendC::LocalTensor<uint8_t> NoScratch() {
    AscendC::LocalTensor<uint8_t> none;
    none.view = {};
    return none;
}

// An Ending is how many calls end: a sharedTmpBuffer, a count, both or neither. Without a count, all of the
// first source is taken.
struct Ending {
    Ending() = default;
    explicit Ending(Word given) : count(given), hasCount(true) {}
    explicit Ending(const AscendC::LocalTensor<uint8_t>& shared) : tmp(TmpOf(shared)) {}
    Ending(const AscendC::LocalTensor<uint8_t>& shared, Word given) : tmp(TmpOf(shared)), count(given), hasCount(true) {}

    calls::FrameTmp tmp;
    Word count = 0;
    bool hasCount = false;
};

template <class... Args>
concept IsEnding = requires(const Args&... args) { Ending(args...); };

}  // namespace aicoresim
