// What a kernel prints goes to the program's own output, when the block gets there.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mailbox.h"

namespace aicoresim {
namespace {

// Widened returns a new format, in which the conversion of each wide argument has a length.
char* Widened(const char* format, uint64_t wideArguments) {
    char* const widened = new char[2 * strlen(format) + 1];
    char* to = widened;
    while (*format != '\0') {
        if ((*to++ = *format++) != '%') {
            continue;
        }
        for (; *format != '\0' && strchr("-+ #0123456789.*", *format) != nullptr; *to++ = *format++) {
            wideArguments >>= *format == '*' ? 1 : 0;
        }
        if (*format == '%') {
            *to++ = *format++;
            continue;
        }
        if ((wideArguments & 1) != 0 && *format != '\0' && strchr("diuxXo", *format) != nullptr) {
            *to++ = 'l';
        }
        wideArguments >>= 1;
    }
    *to = '\0';
    return widened;
}

int PrintValues(const char* format, va_list values) {
    if (!InKernel()) {
        return vprintf(format, values);
    }
    char* text = nullptr;
    const int length = vasprintf(&text, format, values);
    Core& core = ThisCore();
    const char* kind = core.is.isAIC == core.is.isAIV ? "" : core.is.isAIV ? "AIV " : "AIC ";
    for (int i = 0; i < length; i++) {
        if (!core.midLine) {
            fprintf(stdout, "[%sBlock %ld/%ld] ", kind, core.is.blockIdx, core.is.blockNum * core.is.taskRation);
        }
        putchar(text[i]);
        core.midLine = text[i] != '\n';
    }
    if (length >= 0) {
        free(text);
    }
    return length;
}

}  // namespace

// The linker sends every printf here, since kernels call the global one too.
extern "C" int __wrap_printf(const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = PrintValues(format, values);
    va_end(values);
    return length;
}

int Print(uint64_t wideArguments, const char* format, ...) {
    const char* widened = Widened(format, wideArguments);
    va_list values;
    va_start(values, format);
    const int length = PrintValues(widened, values);
    va_end(values);
    delete[] widened;
    return length;
}

void Fail(const Assertion* assertion, uint64_t wideArguments, const char* format, ...) {
    char message[1024] = "";
    if (assertion != nullptr) {
        fprintf(stdout, "[ASSERT] %s:%d: Assertion `%s' failed.\n", assertion->file, assertion->line, assertion->condition);
        snprintf(message, sizeof message, "the assertion `%s` fails%s", assertion->condition, *format != '\0' ? ": " : "");
    }
    va_list values;
    va_start(values, format);
    const char* widened = Widened(format, wideArguments);
    vsnprintf(message + strlen(message), sizeof message - strlen(message), widened, values);
    delete[] widened;
    va_end(values);
    if (InKernel()) {
        calls::KernelAsserts(message);
        HandOver();
    }
    fprintf(stderr, "%s\n", message);
    abort();
}

void Dump(const View& tensor, Word label, Word elements, Word columns) {
    for (Word done = 0; done < elements;) {
        const calls::Dumped rows = calls::DumpTensor(tensor, label, done, elements, columns);
        if (rows.elements == 0) {
            return;  // the tensor is another core's
        }
        fwrite(rows.text.data, 1, rows.text.size, stdout);
        done += rows.elements;
    }
}

int32_t DumpToFile(const char* path, const View& tensor, Word bytes) {
    FILE* file = fopen(path, "wb");
    if (file == nullptr) {
        return -1;
    }
    View rest = tensor;
    while (bytes > 0) {
        const Bytes piece = calls::PeekInto(rest, bytes < kMostBytes ? bytes : kMostBytes);
        if (piece.size == 0 || fwrite(piece.data, piece.size, 1, file) != 1) {
            break;
        }
        rest.offsetBytes += piece.size;
        bytes -= piece.size;
    }
    return fclose(file) == 0 && bytes == 0 ? 0 : -1;
}

}  // namespace aicoresim
