// What the files of the host runtime share. All of it is for a caller that holds a HostCall.
#pragma once

#include "acl/acl.h"
#include "aicoresim/calls.h"
#include "runtime.h"

namespace aicoresim::acl {

inline Word WordOf(const void* pointer) { return reinterpret_cast<Word>(pointer); }
inline void* PointerOf(Word word) { return reinterpret_cast<void*>(word); }
inline aclError ErrorOf(Word status) { return static_cast<aclError>(status); }

// The range is that of cxx/internal/host.
inline bool IsDevicePointer(const void* pointer) {
    return reinterpret_cast<uintptr_t>(pointer) - 0x120000000000 < 1ULL << 40;
}

// EachPiece cuts some bytes into pieces that one call can carry. visit gets the offset and size of each.
template <class Visit> void EachPiece(Word bytes, Visit visit) {
    for (Word done = 0; done < bytes; done += kMostBytes) {
        visit(done, bytes - done < kMostBytes ? bytes - done : kMostBytes);
    }
}

// Refuse makes a finding of a call, and returns its error.
aclError Refuse(aclError error, const char* remedy, const char* format, ...) __attribute__((format(printf, 3, 4)));
aclError RefuseNull(const char* call, const char* parameter);

// Give stores a call's result where the program asked for it.
template <class T, class Value> aclError Give(const char* call, T* result, Value value) {
    if (result == nullptr) {
        return RefuseNull(call, "its result");
    }
    *result = static_cast<T>(value);
    return ACL_SUCCESS;
}

bool IsCaptured(aclrtStream stream);
// Capture adds a task to the graph of a stream that is being captured, which then owns it.
void Capture(aclrtStream stream, const char* kind, Task* task);
// These two return true if the call belongs to a capture, and so is not to be made.
bool CaptureRecord(aclrtEvent event, aclrtStream stream);
bool CaptureWait(aclrtStream stream, aclrtEvent event);

}  // namespace aicoresim::acl
