// The host runtime's allocations, copies and memsets. The simulator checks each, and has the device's bytes.
#include <stdlib.h>
#include <string.h>

#include "acl.h"

using namespace aicoresim;
using namespace aicoresim::acl;

namespace {

// Pinned memory is aligned to this. The word before it points to the block that it lies in.
constexpr size_t kPinnedAlignment = 64;

// A Side is the rows that a copy reads or writes.
struct Side {
    char* first;
    size_t pitch;

    Side(const void* address, size_t pitchBytes)
        : first(static_cast<char*>(const_cast<void*>(address))), pitch(pitchBytes) {}

    calls::CopySide Wire() const { return {WordOf(first), static_cast<Word>(pitch)}; }
};

calls::CopyOrder AtOnce(size_t width, size_t height) {
    return {static_cast<Word>(width), static_cast<Word>(height), false, 0};
}

calls::CopyOrder Queued(size_t width, size_t height, aclrtStream stream) {
    return {static_cast<Word>(width), static_cast<Word>(height), true, WordOf(stream)};
}

void MoveRow(char* to, const char* from, Word bytes) {
    if (IsDevicePointer(to)) {
        EachPiece(bytes, [&](Word offset, Word count) { calls::PutBytes({from + offset, count}); });
    } else if (IsDevicePointer(from)) {
        EachPiece(bytes, [&](Word offset, Word count) { memcpy(to + offset, calls::GetBytes(count).data, count); });
    } else {
        memmove(to, from, bytes);
    }
}

struct Copy {
    const char* call;
    Side dst, src;
    calls::CopyOrder order;
    aclrtMemcpyKind kind;

    aclError operator()() const {
        const aclError error = ErrorOf(calls::BeginCopy(call, dst.Wire(), src.Wire(), order, kind));
        if (error != ACL_SUCCESS || (IsDevicePointer(dst.first) && IsDevicePointer(src.first))) {
            return error;
        }
        for (Word row = 0; row < order.height; ++row) {
            MoveRow(dst.first + row * dst.pitch, src.first + row * src.pitch, order.widthBytes);
        }
        return ACL_SUCCESS;
    }
};

struct Fill {
    const char* call;
    Side dst;
    calls::CopyOrder order;
    int32_t value;

    aclError operator()() const {
        const aclError error = ErrorOf(calls::FillMemory(call, dst.Wire(), order, value & 0xff));
        if (error == ACL_SUCCESS && !IsDevicePointer(dst.first)) {
            memset(dst.first, value, static_cast<size_t>(order.widthBytes));
        }
        return error;
    }
};

template <class Work> struct Captured final : Task {
    Work work;

    explicit Captured(const Work& w) : work(w) {}

    void Run() override {
        const HostCall lock;
        work();
    }
};

// Start carries out a copy or a fill, or keeps it for a graph.
template <class Work> aclError Start(const Work& work) {
    const HostCall lock;
    const calls::CopyOrder& order = work.order;
    if (order.widthBytes == 0 || order.height == 0) {
        return ACL_SUCCESS;
    }
    if (order.queued && IsCaptured(PointerOf(order.stream))) {
        Capture(PointerOf(order.stream), work.call, new Captured<Work>(work));
        return ACL_SUCCESS;
    }
    return work();
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy) {
    const HostCall lock;
    if (devPtr == nullptr) {
        return RefuseNull(__func__, "its result");
    }
    const calls::Allocated allocated = calls::Malloc(static_cast<Word>(size));
    *devPtr = PointerOf(allocated.address);
    return ErrorOf(allocated.status);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtFree(void* devPtr) {
    const HostCall lock;
    return ErrorOf(calls::FreeDevice(WordOf(devPtr)));
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    const HostCall lock;
    if (hostPtr == nullptr) {
        return RefuseNull(__func__, "its result");
    }
    *hostPtr = nullptr;
    if (size == 0) {
        return Refuse(ACL_ERROR_INVALID_PARAM, "skip the call", "%s is asked for 0 B", __func__);
    }
    void* block = size > SIZE_MAX - kPinnedAlignment ? nullptr : calloc(size + kPinnedAlignment, 1);
    if (block == nullptr) {
        return ACL_ERROR_RT_MEMORY_ALLOCATION;
    }
    *hostPtr = static_cast<char*>(block) + kPinnedAlignment - reinterpret_cast<uintptr_t>(block) % kPinnedAlignment;
    static_cast<void**>(*hostPtr)[-1] = block;
    calls::Pin(WordOf(*hostPtr), static_cast<Word>(size));
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* hostPtr) {
    const HostCall lock;
    const aclError error = ErrorOf(calls::Unpin(WordOf(hostPtr)));
    if (error == ACL_SUCCESS) {
        free(static_cast<void**>(hostPtr)[-1]);
    }
    return error;
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
    return Start(Copy{__func__, {dst, destMax}, {src, count}, AtOnce(count, 1), kind});
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    return Start(Copy{__func__, {dst, destMax}, {src, count}, Queued(count, 1, stream), kind});
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    return Start(Copy{__func__, {dst, dpitch}, {src, spitch}, AtOnce(width, height), kind});
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    return Start(Copy{__func__, {dst, dpitch}, {src, spitch}, Queued(width, height, stream), kind});
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
    return Start(Fill{__func__, {devPtr, maxCount}, AtOnce(count, 1), value});
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
    return Start(Fill{__func__, {devPtr, maxCount}, Queued(count, 1, stream), value});
}
