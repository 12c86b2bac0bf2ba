// The host code of all twins: PROGRAM KERNEL fixed|faulty BLOCKS [in|out|inout|scratch FILE]...
//
// A tensor is as large as its file. The test defines LAUNCHES, as LAUNCH(kernel, arguments...) for each twin.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"

struct HostTensor {
    const char *role, *path;
    size_t bytes;
    void* values;

    void Read() {
        FILE* file = fopen(path, "rb");
        fseek(file, 0, SEEK_END);
        bytes = ftell(file);
        rewind(file);
        values = malloc(bytes);
        bytes = fread(values, 1, bytes, file);
        fclose(file);
    }
    void Write() const {
        FILE* file = fopen(path, "wb");
        fwrite(values, 1, bytes, file);
        fclose(file);
    }
};

int main(int argc, char** argv) {
    const bool fixed = strcmp(argv[2], "fixed") == 0;
    const int blocks = atoi(argv[3]), count = (argc - 4) / 2;
    HostTensor host[4];
    uint8_t* gm[4];
    aclrtStream stream;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    for (int i = 0; i < count; i++) {
        HostTensor& t = host[i] = {argv[4 + 2 * i], argv[5 + 2 * i], 0, nullptr};
        t.Read();
        aclrtMalloc(reinterpret_cast<void**>(&gm[i]), t.bytes, ACL_MEM_MALLOC_HUGE_FIRST);
        if (strstr(t.role, "in") != nullptr) {
            aclrtMemcpy(gm[i], t.bytes, t.values, t.bytes, ACL_MEMCPY_HOST_TO_DEVICE);
        }
    }

#define LAUNCH(kernel, ...)                               \
    if (strcmp(argv[1], #kernel) == 0) {                  \
        kernel<<<blocks, nullptr, stream>>>(__VA_ARGS__); \
    }
    LAUNCHES
    aclrtSynchronizeStream(stream);

    for (int i = 0; i < count; i++) {
        if (const HostTensor& t = host[i]; strstr(t.role, "out") != nullptr) {
            aclrtMemcpy(t.values, t.bytes, gm[i], t.bytes, ACL_MEMCPY_DEVICE_TO_HOST);
            t.Write();
        }
        aclrtFree(gm[i]);
    }
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
}
