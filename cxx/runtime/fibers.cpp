// Each block that is under way has a fiber, which runs when the simulator wants more of its calls.
#include <fenv.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "mailbox.h"

// The linker's names for the ends of the section of __BLOCK_LOCAL__ variables.
extern "C" [[gnu::weak]] char __start_aicoresim_block_local[];
extern "C" [[gnu::weak]] char __stop_aicoresim_block_local[];

int64_t block_idx;
int64_t block_num;

namespace aicoresim {
namespace {

constexpr size_t kStackBytes = 8 << 20;
constexpr size_t kGuardBytes = 1 << 20;
constexpr int32_t kMostFibers = 4096;

struct Fiber {
    ucontext_t context;
    const char* stackTop;
    Core core;
    char* blockLocals;
};

// The host code's blockLocals are the values that every block starts with.
Fiber host;
Fiber* fibers[kMostFibers];
// A host thread that launches nothing stays in host code.
thread_local Fiber* running = &host;

KernelTask* task;
Declared kernelMode;
uint64_t tilingKey;

// What a launch tells the simulator, once its kernel has announced itself.
struct Launching {
    int64_t blocks;
    void* stream;
    Declared mode;
    uint32_t stack;
};
thread_local const Launching* launching;

size_t BlockLocalBytes() { return __stop_aicoresim_block_local - __start_aicoresim_block_local; }

void SaveBlockLocals(Fiber& fiber) {
    if (BlockLocalBytes() > 0) {
        if (fiber.blockLocals == nullptr) {
            fiber.blockLocals = static_cast<char*>(malloc(BlockLocalBytes()));
        }
        CopyUnwatched(fiber.blockLocals, __start_aicoresim_block_local, BlockLocalBytes());
    }
}

void LoadBlockLocals(const Fiber& fiber) {
    if (fiber.blockLocals != nullptr) {
        CopyUnwatched(__start_aicoresim_block_local, fiber.blockLocals, BlockLocalBytes());
    }
}

void Publish(const Identity& core) {
    block_idx = core.blockIdx / core.taskRation;
    block_num = core.blockNum;
}

// RunBlocks is a fiber's life. Each answer that wakes it is the identity of a new block.
[[noreturn]] void RunBlocks() {
    for (;;) {
        post.cursor = post.mailbox->words;
        Core& core = running->core = {};
        Take(core.is.blockIdx);
        Take(core.is.blockNum);
        Take(core.is.subBlockIdx);
        Take(core.is.taskRation);
        Take(core.is.isAIC);
        Take(core.is.isAIV);
        Take(core.cubeBuild);
        feclearexcept(FE_ALL_EXCEPT);
        Publish(core.is);
        LoadBlockLocals(host);
        task->CallKernel();
        calls::EndBlock();
    }
}

Fiber* NewFiber() {
    void* memory = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    auto* fiber = new Fiber();
    if (memory == MAP_FAILED || mprotect(memory, kGuardBytes, PROT_NONE) != 0 || getcontext(&fiber->context) != 0) {
        Die("there is no memory for a block's stack");
    }
    char* stack = static_cast<char*>(memory) + kGuardBytes;
    fiber->stackTop = stack + kStackBytes;
    fiber->context.uc_stack = {stack, 0, kStackBytes};
    makecontext(&fiber->context, RunBlocks, 0);
    return fiber;
}

}  // namespace

void SwitchTo(int32_t runner) {
    if (runner >= kMostFibers) {
        Die("the chip has too many cores");
    }
    if (runner != kHost && fibers[runner] == nullptr) {
        fibers[runner] = NewFiber();
    }
    Fiber* from = running;
    Fiber* to = runner == kHost ? &host : fibers[runner];
    if (to != from) {
        SaveBlockLocals(*from);
        LoadBlockLocals(*to);
        Publish(to->core.is);
        running = to;
        swapcontext(&from->context, &to->context);
    }
}

const void* StackTop() { return running->stackTop; }

bool InKernel() { return running != &host; }

int64_t TakeCubeBuild() {
    const Word kernel = running->core.cubeBuild;
    running->core.cubeBuild = 0;
    return kernel;
}

Core& ThisCore() { return running->core; }

void SetKernelMode(Declared kind) { kernelMode = kind; }

void SetTilingKey(uint64_t key) { tilingKey = key; }

uint64_t TilingKey() { return tilingKey; }

Task::~Task() = default;

KernelTask::KernelTask(int64_t blocks, void* stream)
    : blocks_(blocks), stream_(stream), mode_(kernelMode), tilingKey_(tilingKey) {
    const HostCall lock;
    stack_ = StackOfCaller();
}

void KernelTask::Run() {
    const HostCall lock;
    const Launching launch = {blocks_, stream_, mode_, stack_};
    const uint64_t laterKey = tilingKey;
    tilingKey = tilingKey_;
    task = this;
    launching = &launch;
    CallKernel();
    if (launching != nullptr) {
        calls::MisusedKernel("what is launched here is not declared __global__");
        HandOver();
    }
    tilingKey = laterKey;
}

void Receive(const Announcement& kernel) {
    const HostCall lock;
    const Launching* launch = launching;
    launching = nullptr;
    if (launch == nullptr) {
        calls::MisusedKernel("host code calls a kernel without <<<...>>>");
        HandOver();
        return;
    }
    const Declared kind = kernel.kind == Declared::kUnsaid ? launch->mode : kernel.kind;
    WatchForSpins(true);
    BlameNextCallOn(launch->stack);
    calls::LaunchKernel({kernel.name, static_cast<Word>(kind), reinterpret_cast<Word>(kernel.code),
                         static_cast<Word>(tilingKey), launch->blocks, reinterpret_cast<Word>(launch->stream),
                         kernel.parameterNames, {kernel.pointers, kernel.parameters * Word{sizeof(int64_t)}}});
    WatchForSpins(false);
    HideDevicePointers();
}

}  // namespace aicoresim
