// A crash or a spin becomes one last call, with the stack that it interrupted.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "mailbox.h"

namespace aicoresim {
namespace {

constexpr uint32_t kTickMs = 50;

// A stack that has overflowed has no room for the handler.
char handlerStack[256 << 10];
pid_t watchedProcess;
uint64_t progressAtTick;
uint32_t idleMs;

void OnCrash(int signal, siginfo_t* info, void* /*context*/) {
    if (getpid() == watchedProcess) {
        const HostCall lock;
        const Word address = signal == SIGSEGV || signal == SIGBUS ? reinterpret_cast<Word>(info->si_addr) : 0;
        ForgetStore();
        BlameNextCallOn(StackByUnwinding());
        if (InKernel()) {
            calls::KernelCrashed(signal, address);
        } else {
            calls::HostCrashed(signal, address);
        }
        HandOver();
        fflush(nullptr);
    }
    constexpr int kKilledBySignal = 128;
    _exit(kKilledBySignal + signal);
}

// The timer counts processor time, so it stands still in a debugger.
void OnTick(int /*signal*/) {
    if (!InKernel() || post.progress != progressAtTick) {
        progressAtTick = post.progress;
        idleMs = 0;
        return;
    }
    idleMs += kTickMs;
    if (idleMs >= post.mailbox->patienceMs) {
        SettleStore();
        BlameNextCallOn(StackByUnwinding());
        calls::KernelSpins(idleMs);
        HandOver();
    }
}

}  // namespace

void CatchCrashes() {
    watchedProcess = getpid();
    const stack_t stack = {handlerStack, 0, sizeof handlerStack};
    sigaltstack(&stack, nullptr);

    struct sigaction onCrash = {};
    onCrash.sa_sigaction = OnCrash;
    onCrash.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (const int signal : crashes) {
        sigaction(signal, &onCrash, nullptr);
    }

    struct sigaction onTick = {};
    onTick.sa_handler = OnTick;
    onTick.sa_flags = SA_RESTART;
    sigaction(SIGVTALRM, &onTick, nullptr);
}

void WatchForSpins(bool on) {
    const timeval tick = {0, on ? kTickMs * 1000 : 0};
    const itimerval timer = {tick, tick};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace aicoresim
