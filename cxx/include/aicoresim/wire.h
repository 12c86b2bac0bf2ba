// The operands of the calls in calls.h. cxx/internal/kernel/operands.go reads them.
#pragma once

#include <stdint.h>

#include "aicoresim/numbers.h"

namespace aicoresim {

// A Word is wider than any field of an instruction. So a value that a chip would cut short arrives whole, and gets a
// finding.
using Word = int64_t;

// Bytes that come from the simulator last until the next call.
struct Bytes {
    const void* data = nullptr;
    Word size = 0;
};

constexpr Word kMostBytes = 64 << 10;

constexpr Word kInGM = 1 << 8;
constexpr Word kBypassesL2 = 1 << 9;
// The base is a pointer into UB, or an address there.
constexpr Word kInUB = 1 << 10;
constexpr Word kAbsent = 1 << 11;
// The base is a pointer into any memory.
constexpr Word kAnywhere = kInGM | kInUB;

// A View is a tensor. The default is an operand that a call does without.
struct View {
    // The number of a buffer, which is 0 for a tensor that was never assigned; or a pointer.
    Word base = 0;
    Word offsetBytes = 0;
    // A DType, and the bits above.
    Word format = static_cast<Word>(DType::k_uint8) | kAbsent;
};

struct Scalar {
    DType dtype = DType::k_int64;
    uint64_t bits = 0;
};

// Strides count blocks.
struct Strides {
    Word block = 0;
    Word repeat = 0;
};

// An Extent is the elements of a vector call: a count, or with isRepeat a mask and its repeats.
struct Extent {
    Word count = 0;
    bool isRepeat = false;
    uint64_t maskBits[2] = {};
    bool keepMask = false;
    Word times = 0;
    Strides dst = {}, src0 = {}, src1 = {};
};

}  // namespace aicoresim
