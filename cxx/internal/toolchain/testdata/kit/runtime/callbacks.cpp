// Prints a letter for each load and store in `watched`.
#include <stdarg.h>
#include <stdio.h>

int watched[8];

static void Note(const int* address, char letter) {
    if (address >= watched && address < watched + 8) {
        putchar(letter);
    }
}

#define CALLBACKS(tsan, asan)                                                    \
    void __tsan_read##tsan(const int* address) { Note(address, 'L'); }           \
    void __tsan_write##tsan(const int* address) { Note(address, 'S'); }          \
    void __asan_load##asan##_noabort(const int* address) { Note(address, 'L'); } \
    void __asan_store##asan##_noabort(const int* address) { Note(address, 'S'); }

extern "C" {
CALLBACKS(1, 1) CALLBACKS(2, 2) CALLBACKS(4, 4) CALLBACKS(8, 8) CALLBACKS(16, 16) CALLBACKS(_range, N)
void* __real_memcpy(void*, const void*, size_t);
void* __wrap_memcpy(void* to, const void* from, size_t bytes) {
    Note(static_cast<const int*>(from), 'L');
    Note(static_cast<const int*>(to), 'S');
    return __real_memcpy(to, from, bytes);
}
void* __real_memset(void*, int, size_t);
void* __wrap_memset(void* to, int value, size_t bytes) { return __real_memset(to, value, bytes); }
int __wrap_printf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int written = vprintf(format, arguments);
    va_end(arguments);
    return written;
}
}
