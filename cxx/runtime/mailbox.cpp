#include "mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace aicoresim {

Post post;

namespace {

constexpr int kMemoryFile = 3;
constexpr int kSocket = 4;
constexpr uint32_t kChildsTurn = 0;
constexpr uint32_t kSimulatorsTurn = 1;
constexpr int32_t kNobody = -2;
// A record with the most bytes, and the most other arguments, must fit after those that wait.
constexpr size_t kFullAtWords = kMailWords - kMostBytes / sizeof(uint64_t) - 1024;

pthread_mutex_t hostLock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
pid_t attachedProcess;

size_t WordsFor(Word bytes) { return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t); }

bool IsChildsTurn() { return __atomic_load_n(&post.mailbox->turn, __ATOMIC_SEQ_CST) == kChildsTurn; }

// AwaitTurn spins first: most answers come sooner than a sleeping process can be woken.
void AwaitTurn() {
    constexpr int kSpins = 20000;
    for (int spin = 0; spin < kSpins; spin++) {
        if (IsChildsTurn()) {
            return;
        }
    }
    const int savedErrno = errno;
    for (;;) {
        __atomic_store_n(&post.mailbox->childAsleep, 1, __ATOMIC_SEQ_CST);
        if (IsChildsTurn()) {
            break;
        }
        char signals[16];
        const ssize_t got = read(kSocket, signals, sizeof signals);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            _exit(1);  // the simulator is gone
        }
    }
    __atomic_store_n(&post.mailbox->childAsleep, 0, __ATOMIC_SEQ_CST);
    errno = savedErrno;
}

void Resume() {
    AwaitTurn();
    post.mailbox->length = 0;
    if (post.mailbox->next == kNobody) {
        fflush(nullptr);
        _exit(1);
    }
    SwitchTo(post.mailbox->next);
    post.cursor = post.mailbox->words;
}

[[gnu::constructor(101)]] void Attach() {
    void* memory = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, kMemoryFile, 0);
    if (memory == MAP_FAILED) {
        Die("this program runs only under aicoresim exec");
    }
    post.mailbox = static_cast<Mailbox*>(memory);
    if (__atomic_exchange_n(&post.mailbox->attached, 1, __ATOMIC_SEQ_CST) != 0) {
        Die("the program has run already; to run it again, start aicoresim exec again");
    }
    attachedProcess = getpid();
    close(kMemoryFile);
    fcntl(kSocket, F_SETFD, FD_CLOEXEC);
    ReserveDevicePointers();
    CatchCrashes();
    Resume();
}

// Detach runs after the program's own destructors, which may free device memory.
[[gnu::destructor(101)]] void Detach() {
    if (getpid() != attachedProcess) {
        return;
    }
    const HostCall lock;
    if (InKernel()) {
        SettleStore();
        BlameNextCallOn(StackByUnwinding());
        calls::KernelExited();
    }
    HandOver();
}

}  // namespace

HostCall::HostCall() { pthread_mutex_lock(&hostLock); }

HostCall::~HostCall() { pthread_mutex_unlock(&hostLock); }

void Die(const char* what) {
    fprintf(stderr, "aicoresim: %s\n", what);
    _exit(2);
}

void HandOver() {
    post.progress = post.progress + 1;
    __atomic_store_n(&post.mailbox->turn, kSimulatorsTurn, __ATOMIC_SEQ_CST);
    if (__atomic_exchange_n(&post.mailbox->simulatorAsleep, 0, __ATOMIC_SEQ_CST) != 0) {
        send(kSocket, "", 1, MSG_NOSIGNAL);
    }
    Resume();
}

void BlameNextCallOn(uint32_t stack) { post.blamed = stack; }

void Begin(uint32_t call) {
    SettleStore();
    const uint64_t stack = post.blamed != 0 ? post.blamed : StackOfCaller();
    post.blamed = 0;
    post.cursor = post.mailbox->words + post.mailbox->length;
    *post.cursor++ = stack << 32 | call;
}

void Commit() {
    post.progress = post.progress + 1;
    post.mailbox->length = post.cursor - post.mailbox->words;
    if (post.mailbox->length >= kFullAtWords) {
        HandOver();
    }
}

void Ask() {
    post.mailbox->length = post.cursor - post.mailbox->words;
    HandOver();
}

void Put(const View& view) {
    Put(view.base);
    Put(view.offsetBytes);
    Put(view.format);
}

// Each fiber has its own flags of floating point. They tell an Inf that the block has computed from a constant one.
void Put(const Scalar& scalar) {
    Put(static_cast<Word>(scalar.dtype));
    Put(static_cast<Word>(scalar.bits));
    Put(fetestexcept(FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID) != 0);
}

void Put(const Extent& extent) {
    Put(extent.count);
    Put(extent.isRepeat);
    if (!extent.isRepeat) {
        return;
    }
    Put(static_cast<Word>(extent.maskBits[0]));
    Put(static_cast<Word>(extent.maskBits[1]));
    Put(extent.keepMask);
    Put(extent.times);
    const Strides operands[] = {extent.dst, extent.src0, extent.src1};
    for (const Strides& strides : operands) {
        Put(strides.block);
        Put(strides.repeat);
    }
}

void Put(Bytes bytes) {
    if (bytes.size > kMostBytes) {
        Die("an argument is too long for the mailbox");
    }
    Put(bytes.size);
    CopyUnwatched(post.cursor, bytes.data, bytes.size);
    post.cursor += WordsFor(bytes.size);
}

void Put(const char* text) {
    constexpr size_t kMostText = 2048;
    Put(Bytes{text, static_cast<Word>(strnlen(text, kMostText))});
}

void Take(Bytes& bytes) {
    Take(bytes.size);
    bytes.data = post.cursor;
    post.cursor += WordsFor(bytes.size);
}

}  // namespace aicoresim
