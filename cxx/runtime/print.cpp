// What a kernel prints goes to the program's own output, when the block gets there.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mailbox.h"

namespace aicoresim {
namespace {

int PrintInBlock(const char* format, va_list values) {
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
    const int length = InKernel() ? PrintInBlock(format, values) : vprintf(format, values);
    va_end(values);
    return length;
}

void Fail(const char* condition, const char* format, ...) {
    char message[1024] = "";
    if (condition != nullptr) {
        snprintf(message, sizeof message, "the assertion `%s` fails%s", condition, *format != '\0' ? ": " : "");
    }
    va_list values;
    va_start(values, format);
    vsnprintf(message + strlen(message), sizeof message - strlen(message), format, values);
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

}  // namespace aicoresim
