// The other functions that the compilers call once they watch loads and stores. The simulator has no use for them, so
// they do what the code would have done.
#include <stdint.h>

#define ATOMIC_UPDATE(bits, name, builtin)                                                          \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* at, uint##bits##_t value, int /*order*/) { \
        return builtin(at, value, __ATOMIC_SEQ_CST);                                                \
    }

#define ATOMIC_EXCHANGE(bits, name)                                                                             \
    bool __tsan_atomic##bits##_##name(uint##bits##_t* at, uint##bits##_t* expected, uint##bits##_t value,       \
                                      int /*order*/, int /*orderOnFailure*/) {                                  \
        return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);     \
    }

#define ATOMICS(bits)                                                                       \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t* at, int /*order*/) {    \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                       \
    }                                                                                       \
    ATOMIC_UPDATE(bits, store, __atomic_exchange_n)                                         \
    ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                      \
    ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                      \
    ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                      \
    ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                      \
    ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                        \
    ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                      \
    ATOMIC_EXCHANGE(bits, compare_exchange_strong)                                          \
    ATOMIC_EXCHANGE(bits, compare_exchange_weak)

extern "C" {

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}
void __tsan_init() {}
void __tsan_vptr_update(void** /*at*/, void* /*value*/) {}
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*unit*/) {}
void __asan_after_dynamic_init() {}

}  // extern "C"
