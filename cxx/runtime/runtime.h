// What the parts of the runtime offer one another.
#pragma once

#include <stddef.h>

#include "aicoresim/core.h"

namespace aicoresim {

// Host code holds a HostCall around its calls, since its threads share one mailbox.
class HostCall {
public:
    HostCall();
    HostCall(const HostCall&) = delete;
    HostCall& operator=(const HostCall&) = delete;
    ~HostCall();
};

// Die is for a failure of the runtime itself.
[[noreturn]] void Die(const char* what);

// BlameNextCallOn gives a call another stack than its own.
void BlameNextCallOn(uint32_t stack);

// counts.cpp

// Until it is set, the two below can be skipped.
extern bool countsAreWatched;
// TakeCountAt reports whether a load is the first of a count, which must then be waited for.
bool TakeCountAt(const void* pointer, size_t bytes);
void ForgetCountsAt(const void* pointer, size_t bytes);

// fibers.cpp

constexpr int32_t kHost = -1;
// SwitchTo lets the host code or a fiber go on. It returns when this one is wanted again.
void SwitchTo(int32_t runner);
// StackTop is where the running fiber's frames end, or null in host code.
const void* StackTop();

// stacks.cpp

// StackOfCaller numbers the stack by its frame pointers, which is fast. StackByUnwinding also passes through signal
// handlers and the C library.
uint32_t StackOfCaller();
uint32_t StackByUnwinding();

// pointers.cpp

void ReserveDevicePointers();
// SettleStore sends the store that a kernel has made through a raw pointer since its last call, if any.
void SettleStore();
// ForgetStore is for a crash, which may have come before the store.
void ForgetStore();
// HideDevicePointers makes them invalid again, as host code must find them.
void HideDevicePointers();
// CopyUnwatched is memmove that the simulator does not hear of.
void CopyUnwatched(void* dst, const void* src, size_t bytes);

// signals.cpp

void CatchCrashes();
void WatchForSpins(bool on);

}  // namespace aicoresim
