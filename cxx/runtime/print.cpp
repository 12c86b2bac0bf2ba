// What a kernel prints goes to the program's own output, when the block gets there.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mailbox.h"

namespace aicoresim {
namespace {

void WriteLines(const char* text) {
    Core& core = ThisCore();
    for (; *text != '\0'; text++) {
        if (!core.midLine && InKernel()) {
            const char* kind = !core.is.isAIC ? "AIV " : !core.is.isAIV ? "AIC " : "";
            printf("[%sBlock %ld/%ld] ", kind, core.is.blockIdx, core.is.blockNum * core.is.taskRation);
        }
        putchar(*text);
        core.midLine = *text != '\n';
    }
}

}  // namespace

void Print(const char* format, ...) {
    va_list values;
    va_start(values, format);
    char* text = nullptr;
    if (vasprintf(&text, format, values) >= 0) {
        WriteLines(text);
        free(text);
    }
    va_end(values);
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
