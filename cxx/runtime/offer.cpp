// The main of a kernel that runs as an operator. Standard input has the launch, as cxx/entry.go writes it.
#include "aicoresim/offer.h"

#include <stdio.h>
#include <string.h>

#include "runtime.h"

namespace aicoresim {
namespace {

void (*offered)(int64_t blocks);
uint8_t* offeredSysWorkspace;

}  // namespace

bool Offer(void (*launch)(int64_t blocks)) {
    offered = launch;
    return true;
}

// What the simulator leaves out is 0: it first launches without arguments, to learn the kernel's kind and parameters.
void ReadArgument(void* to, uint64_t bytes) {
    const size_t got = fread(to, 1, bytes, stdin);
    memset(static_cast<char*>(to) + got, 0, bytes - got);
}

void EnterOffered() { ThisCore().sysWorkspace = offeredSysWorkspace; }

}  // namespace aicoresim

// The linker puts this in the place of main, which the kernel's file may have too.
extern "C" int __wrap_main() {
    using aicoresim::NextArgument;
    const auto blocks = NextArgument<int64_t>();
    aicoresim::SetTilingKey(NextArgument<uint64_t>());
    aicoresim::offeredSysWorkspace = NextArgument<uint8_t*>();
    aicoresim::offered(blocks);
    return 0;
}
