// The count of GatherMask. A kernel has it at once, in a variable of its own, and most never look at it. So the scalar
// unit waits for it at that variable's first load, as a Go kernel's does at Get.
#include "runtime.h"

namespace aicoresim {
namespace {

bool Covers(const void* pointer, size_t bytes, const UnreadCount& count) {
    return reinterpret_cast<uintptr_t>(count.at) - reinterpret_cast<uintptr_t>(pointer) < bytes;
}

}  // namespace

bool countsAreWatched;

void DeliverCount(uint64_t& variable, uint64_t count) {
    variable = count;
    countsAreWatched = true;
    ForgetCountsAt(&variable, sizeof variable);
    UnreadCount* counts = ThisCore().unreadCounts;
    for (int i = kUnreadCounts - 1; i > 0; i--) {
        counts[i] = counts[i - 1];
    }
    counts[0] = {&variable, count};
}

void ForgetCountsAt(const void* pointer, size_t bytes) {
    for (UnreadCount& count : ThisCore().unreadCounts) {
        if (count.at != nullptr && Covers(pointer, bytes, count)) {
            count = {};
        }
    }
}

bool TakeCountAt(const void* pointer, size_t bytes) {
    UnreadCount(&counts)[kUnreadCounts] = ThisCore().unreadCounts;
    bool isRead = false;
    for (const UnreadCount& count : counts) {
        // The value tells a count from what has taken its place on the stack without a store that we hear of.
        isRead = isRead || (count.at != nullptr && Covers(pointer, bytes, count) && *count.at == count.value);
    }
    if (isRead) {
        for (UnreadCount& count : counts) {
            count = {};  // one wait serves all
        }
    }
    return isRead;
}

}  // namespace aicoresim
