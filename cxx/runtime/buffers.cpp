// The numbers of buffers: see core.h.
#include <stdlib.h>

#include "runtime.h"

namespace aicoresim {
namespace {

// A TPipe has at most 64 buffers at a time.
constexpr Word kMostOfPipe = 64;
constexpr Word kPipeNumbers = 256;

// Placed buffers have the same numbers in all blocks.
struct Placed {
    uint32_t stack;
    Position position;
    Word addr;
    Word bytes;
    Word number;
    Placed* next;
};

constexpr size_t kPlacedBuckets = 1 << 12;
Placed* placed[kPlacedBuckets];
Word nextPlaced = kPipeNumbers;

Word NumberOf(Position position, Word addr, Word bytes, Word count = 1) {
    const uint32_t stack = StackOfCaller();
    Placed*& bucket = placed[(stack + static_cast<uint64_t>(addr) / 32 * 31 + static_cast<uint64_t>(bytes)) % kPlacedBuckets];
    for (const Placed* p = bucket; p != nullptr; p = p->next) {
        if (p->stack == stack && p->position == position && p->addr == addr && p->bytes == bytes) {
            return p->number;
        }
    }
    bucket = new Placed{stack, position, addr, bytes, nextPlaced, bucket};
    nextPlaced += count;
    return bucket->number;
}

}  // namespace

Word NewPipeBuffers(Word count) {
    Word& last = ThisCore().lastPipeBuffer;
    if (last + kMostOfPipe >= kPipeNumbers) {
        last = 0;
    }
    const Word first = last + 1;
    last += count > 0 && count < kMostOfPipe ? count : kMostOfPipe;
    return first;
}

Word PlaceBuffer(Position position, Word addr, Word bytes) {
    const Word number = NumberOf(position, addr, bytes);
    calls::PlaceTensor(number, static_cast<Word>(position), addr, bytes);
    return number;
}

Word NumberForThisLine() { return NumberOf({}, -1, -1); }

Word NumbersOfPool(const void* pool, Word count) { return NumberOf({}, reinterpret_cast<Word>(pool), -1, count); }

}  // namespace aicoresim
