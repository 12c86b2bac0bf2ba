// GmAlloc's memory, which host code reads and writes directly. Kernels get a twin on the device.
#include <stdlib.h>
#include <string.h>

#include "acl.h"
#include "aicoresim/twins.h"

using namespace aicoresim;
using namespace aicoresim::acl;

namespace {

struct Shared {
    char* host;
    Word twin;
    Word bytes;
    Shared* next;

    void Upload() const {
        EachPiece(bytes, [&](Word offset, Word count) { calls::PutTwin(twin + offset, {host + offset, count}); });
    }

    void Download() const {
        EachPiece(bytes, [&](Word offset, Word count) {
            memcpy(host + offset, calls::GetTwin(twin + offset, count).data, count);
        });
    }
};

Shared* all = nullptr;

}  // namespace

void* AscendC::GmAlloc(size_t size) {
    const HostCall lock;
    // Programs ask for a workspace of 0 B.
    size = size == 0 ? 1 : size;
    const Word twin = calls::Malloc(static_cast<Word>(size)).address;
    void* host = nullptr;
    if (twin == 0 || posix_memalign(&host, 512, size) != 0) {
        Refuse(ACL_ERROR_BAD_ALLOC, "use a smaller shape", "GmAlloc finds no room for %zu B", size);
        calls::FreeDevice(twin);
        return nullptr;
    }
    all = new Shared{static_cast<char*>(host), twin, static_cast<Word>(size), all};
    all->Download();
    return host;
}

void AscendC::GmFree(void* ptr) {
    const HostCall lock;
    for (Shared** link = &all; *link != nullptr; link = &(*link)->next) {
        if (Shared* shared = *link; shared->host == ptr) {
            calls::JudgeTwin(shared->twin);
            calls::FreeDevice(shared->twin);
            *link = shared->next;
            free(shared->host);
            delete shared;
            return;
        }
    }
    if (ptr != nullptr) {
        Refuse(ACL_ERROR_INVALID_PARAM, "free each pointer from GmAlloc once",
               "GmFree is given a pointer that GmAlloc did not give, or that has been freed");
    }
}

void AscendC::SetKernelMode(KernelMode mode) {
    aicoresim::SetKernelMode(mode == KernelMode::AIV_MODE   ? Declared::kVector
                             : mode == KernelMode::AIC_MODE ? Declared::kCube
                                                            : Declared::kMix1To2);
}

void twins::Upload() {
    const HostCall lock;
    for (const Shared* shared = all; shared != nullptr; shared = shared->next) {
        shared->Upload();
    }
}

void twins::Download() {
    const HostCall lock;
    calls::SynchronizeDevice();
    for (const Shared* shared = all; shared != nullptr; shared = shared->next) {
        shared->Download();
    }
}

void* twins::Of(const void* pointer) {
    const HostCall lock;
    for (const Shared* shared = all; shared != nullptr; shared = shared->next) {
        if (const Word offset = WordOf(pointer) - WordOf(shared->host); offset >= 0 && offset <= shared->bytes) {
            return PointerOf(shared->twin + offset);
        }
    }
    return const_cast<void*>(pointer);
}
