// Each distinct stack is written once, where the simulator can look its lines up. A record names it by its offset.
#include <unwind.h>

#include "mailbox.h"

namespace aicoresim {
namespace {

constexpr size_t kMostFrames = 48;
constexpr size_t kBuckets = 1 << 17;

struct Stack {
    uint64_t depth = 0;
    uint64_t returnAddresses[kMostFrames];  // NOLINT(cppcoreguidelines-pro-type-member-init): filled up to depth
};

// Offset 0 is the empty stack.
uint32_t buckets[kBuckets];
uint32_t stacksKept;
uint32_t top = 1;

bool IsKeptAt(uint32_t offset, const Stack& stack) {
    const uint64_t* kept = post.mailbox->stacks + offset;
    if (kept[0] != stack.depth) {
        return false;
    }
    for (size_t i = 0; i < stack.depth; i++) {
        if (kept[1 + i] != stack.returnAddresses[i]) {
            return false;
        }
    }
    return true;
}

uint32_t Keep(const Stack& stack) {
    const uint32_t offset = top;
    CopyUnwatched(post.mailbox->stacks + offset, &stack, (1 + stack.depth) * sizeof(uint64_t));
    top += 1 + stack.depth;
    stacksKept++;
    return offset;
}

uint32_t NumberOf(const Stack& stack) {
    uint64_t hash = 0;
    for (size_t i = 0; i < stack.depth; i++) {
        hash = hash * 33 + stack.returnAddresses[i];
    }
    size_t bucket = hash * 0x9e3779b97f4a7c15 >> 40;
    for (; buckets[bucket % kBuckets] != 0; bucket++) {
        if (IsKeptAt(buckets[bucket % kBuckets], stack)) {
            return buckets[bucket % kBuckets];
        }
    }
    static_assert(kBuckets / 2 * (1 + kMostFrames) < kStackWords);
    if (stacksKept == kBuckets / 2) {
        return 0;
    }
    return buckets[bucket % kBuckets] = Keep(stack);
}

_Unwind_Reason_Code AddFrame(_Unwind_Context* frame, void* to) {
    Stack& stack = *static_cast<Stack*>(to);
    int interrupted = 0;
    const uint64_t address = _Unwind_GetIPInfo(frame, &interrupted);
    // A return address follows its call, so one that is the instruction itself is moved on too.
    stack.returnAddresses[stack.depth++] = address + (interrupted != 0 ? 1 : 0);
    return stack.depth < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

uint32_t StackOfCaller() {
    struct Frame {
        const Frame* caller;
        uint64_t returnAddress;
    };
    const auto* end = static_cast<const Frame*>(StackTop());
    if (end == nullptr) {
        return StackByUnwinding();  // host code may have been called by a library that keeps no frame pointers
    }
    Stack stack;
    const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0));
    for (; stack.depth < kMostFrames && frame < frame->caller && frame->caller < end; frame = frame->caller) {
        stack.returnAddresses[stack.depth++] = frame->returnAddress;
    }
    return NumberOf(stack);
}

uint32_t StackByUnwinding() {
    Stack stack;
    _Unwind_Backtrace(AddFrame, &stack);
    return NumberOf(stack);
}

}  // namespace aicoresim
