// Raw pointers into GM and UB. The compiler calls back before each load and store.
//
// What such a pointer points at in this process is only a shadow. Before a load, the simulator's value is put there.
// After a store, which has happened by the next call, the value is taken from there. Outside a kernel the shadow cannot
// be touched at all, so host code that tries to is caught as a crash.
#include <sys/mman.h>

#include "runtime.h"

extern "C" void* __real_memmove(void* dst, const void* src, size_t bytes);
extern "C" void* __real_memset(void* dst, int value, size_t bytes);

namespace aicoresim {
namespace {

// GM, and after it 4 GiB for each memory of a core.
constexpr uintptr_t kFirstPointer = 0x1200'0000'0000;
constexpr uintptr_t kPointerBytes = (uintptr_t{1} << 40) + (uintptr_t{16} << 32);

struct Store {
    unsigned char* at = nullptr;
    size_t bytes = 0;
    uint32_t stack = 0;
    // What the bytes held before.
    unsigned char* before = nullptr;
    bool outlivedLoad = false;
};

// Only a fiber has one, and it settles it before another runs.
Store pending;
bool shadowIsOpen;

void* Shadow() { return reinterpret_cast<void*>(kFirstPointer); }

[[gnu::always_inline]] inline bool IsWatched(const void* pointer) {
    return reinterpret_cast<uintptr_t>(pointer) - kFirstPointer < kPointerBytes && InKernel();
}

void OpenShadow() {
    if (!shadowIsOpen && mprotect(Shadow(), kPointerBytes, PROT_READ | PROT_WRITE) != 0) {
        Die("this host does not let a kernel use raw pointers: it does not overcommit memory");
    }
    shadowIsOpen = true;
}

// Fetch fills the shadow, with calls::Load or calls::PeekAt.
void Fetch(unsigned char* at, size_t bytes, Bytes (*call)(Word, Word)) {
    for (size_t done = 0; done < bytes; done += kMostBytes) {
        const Word rest = static_cast<Word>(bytes - done);
        const Bytes value = call(reinterpret_cast<Word>(at + done), rest < kMostBytes ? rest : kMostBytes);
        CopyUnwatched(at + done, value.data, value.size);
    }
}

// g++ announces the store of a struct's copy, then its load, and only then makes both. So a store that has changed
// nothing yet may still be to come. If it is not, then it is as good a moment later.
bool MayBeCopyInto(const Store& store, const unsigned char* src, size_t bytes) {
    return store.before != nullptr && !store.outlivedLoad && store.bytes == bytes &&
           (src >= store.at + bytes || store.at >= src + bytes) && __builtin_memcmp(store.at, store.before, bytes) == 0;
}

// A load is of device memory, or else the first of a count.
void BeforeLoad(const void* pointer, size_t bytes) {
    auto* at = static_cast<unsigned char*>(const_cast<void*>(pointer));
    Store later;
    if (MayBeCopyInto(pending, at, bytes)) {
        later = pending;
        pending = {};
    }
    if (IsWatched(at)) {
        OpenShadow();
        Fetch(at, bytes, calls::Load);
    } else {
        calls::AwaitGatherCount();
    }
    if (later.at != nullptr) {
        CopyUnwatched(later.at, later.before, later.bytes);  // other blocks have run, and share the shadow
        pending = later;
        pending.outlivedLoad = true;
    }
}

// The shadow first gets the true bytes: the store may be to a bit-field, or a struct's copy onto itself.
void BeforeStore(void* pointer, size_t bytes) {
    SettleStore();
    OpenShadow();
    auto* at = static_cast<unsigned char*>(pointer);
    Fetch(at, bytes, calls::PeekAt);
    pending = {at, bytes, StackOfCaller(), new unsigned char[bytes]};
    CopyUnwatched(pending.before, at, bytes);
}

[[gnu::always_inline]] inline void OnLoad(const void* pointer, size_t bytes) {
    if (IsWatched(pointer) || (countsAreWatched && TakeCountAt(pointer, bytes))) {
        BeforeLoad(pointer, bytes);
    }
}

[[gnu::always_inline]] inline void OnStore(void* pointer, size_t bytes) {
    if (IsWatched(pointer)) {
        BeforeStore(pointer, bytes);
    } else if (countsAreWatched) {
        ForgetCountsAt(pointer, bytes);
    }
}

void* Move(void* dst, const void* src, size_t bytes) {
    if (!IsWatched(dst) && !IsWatched(src)) {
        return __real_memmove(dst, src, bytes);
    }
    // In pieces, since other blocks may run between two calls, and change the shadow.
    auto* aside = new unsigned char[bytes];
    for (size_t done = 0; done < bytes; done += kMostBytes) {
        const size_t piece = bytes - done < kMostBytes ? bytes - done : kMostBytes;
        OnLoad(static_cast<const char*>(src) + done, piece);
        __real_memmove(aside + done, static_cast<const char*>(src) + done, piece);
    }
    OnStore(dst, bytes);
    __real_memmove(dst, aside, bytes);
    delete[] aside;
    return dst;
}

void* Fill(void* dst, int value, size_t bytes) {
    OnStore(dst, bytes);
    return __real_memset(dst, value, bytes);
}

void MapShadow(int flags) {
    if (mmap(Shadow(), kPointerBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0) != Shadow()) {
        Die("cannot reserve addresses for device memory; is there a limit (ulimit -v)?");
    }
}

}  // namespace

void ReserveDevicePointers() { MapShadow(MAP_FIXED_NOREPLACE); }

void HideDevicePointers() {
    if (shadowIsOpen) {
        MapShadow(MAP_FIXED);
    }
    shadowIsOpen = false;
}

void CopyUnwatched(void* dst, const void* src, size_t bytes) { __real_memmove(dst, src, bytes); }

void ForgetStore() { pending = {}; }

void SettleStore() {
    if (pending.at == nullptr) {
        return;
    }
    const Store store = pending;
    pending = {};
    auto* value = new unsigned char[store.bytes];
    CopyUnwatched(value, store.at, store.bytes);
    for (size_t done = 0; done < store.bytes; done += kMostBytes) {
        const Word rest = static_cast<Word>(store.bytes - done);
        BlameNextCallOn(store.stack);
        calls::Store(reinterpret_cast<Word>(store.at + done), {value + done, rest < kMostBytes ? rest : kMostBytes});
    }
    delete[] value;
    delete[] store.before;
}

}  // namespace aicoresim

// g++ calls ThreadSanitizer's functions, because its AddressSanitizer leaves out the store of `*p += 1`. clang calls
// AddressSanitizer's.
#define CALLBACKS(bytes)                                                        \
    void __tsan_read##bytes(void* at) { aicoresim::OnLoad(at, bytes); }         \
    void __tsan_write##bytes(void* at) { aicoresim::OnStore(at, bytes); }       \
    void __asan_load##bytes##_noabort(void* at) { aicoresim::OnLoad(at, bytes); } \
    void __asan_store##bytes##_noabort(void* at) { aicoresim::OnStore(at, bytes); }

extern "C" {

CALLBACKS(1)
CALLBACKS(2)
CALLBACKS(4)
CALLBACKS(8)
CALLBACKS(16)

void __tsan_read_range(void* at, size_t bytes) { aicoresim::OnLoad(at, bytes); }
void __tsan_write_range(void* at, size_t bytes) { aicoresim::OnStore(at, bytes); }
void __asan_loadN_noabort(void* at, size_t bytes) { aicoresim::OnLoad(at, bytes); }
void __asan_storeN_noabort(void* at, size_t bytes) { aicoresim::OnStore(at, bytes); }

void* __wrap_memcpy(void* dst, const void* src, size_t bytes) { return aicoresim::Move(dst, src, bytes); }
void* __wrap_memmove(void* dst, const void* src, size_t bytes) { return aicoresim::Move(dst, src, bytes); }
void* __wrap_memset(void* dst, int value, size_t bytes) { return aicoresim::Fill(dst, value, bytes); }
void* __asan_memcpy(void* dst, const void* src, size_t bytes) { return aicoresim::Move(dst, src, bytes); }
void* __asan_memmove(void* dst, const void* src, size_t bytes) { return aicoresim::Move(dst, src, bytes); }
void* __asan_memset(void* dst, int value, size_t bytes) { return aicoresim::Fill(dst, value, bytes); }

}  // extern "C"
