package kernel

import (
	"fmt"
	"syscall"

	"github.com/aicoresim/aicoresim/diag"
)

// What the child's handlers of signals and of exit report. The program ends after each but an assertion.

// KernelCrashed is a signal in a kernel. address is the memory that it concerns, if any.
func (b *Block) KernelCrashed(signal int, address int64) {
	b.core.Fail(diag.Panic, "run it with --gdb to look around", "the kernel %s", describeSignal(signal, address))
}

// KernelExited is a call of exit in a kernel.
func (b *Block) KernelExited() {
	b.core.Fail(diag.Panic, "return from the kernel; a core cannot end the program", "the kernel calls exit")
}

// KernelSpins says that a kernel has computed for too long between two calls.
func (b *Block) KernelSpins(milliseconds int) {
	b.core.Fail(diag.Runaway, "look for a loop that never ends, or raise the budget (--max-instructions)",
		"the kernel has made no call of Ascend C for %g s of the host's time", float64(milliseconds)/1000)
}

// KernelAsserts is an assertion that failed, or Trap.
func (b *Block) KernelAsserts(message string) {
	b.launcher.trapped = true
	b.core.Fail(diag.Panic, "", "%s", message)
}

// HostCrashed is a signal in host code.
func (l *Launcher) HostCrashed(signal int, address int64) {
	l.host.Touched(address)
	if !l.host.Stopped() {
		l.host.Report(diag.Finding{Kind: diag.Panic, Site: l.lines.Of(l.hostCalls), Remedy: "run it with --gdb to look around",
			Message: "the host code " + describeSignal(signal, address)})
	}
}

func describeSignal(signal int, address int64) string {
	const firstPage = 4096
	switch s := syscall.Signal(signal); {
	case s == syscall.SIGSEGV && address >= 0 && address < firstPage:
		return "uses a null pointer"
	case s == syscall.SIGSEGV:
		return "uses a wild pointer, or has run out of stack"
	case s == syscall.SIGFPE:
		return "divides an integer by 0"
	case s == syscall.SIGABRT:
		return "aborts, as a failed assert or an uncaught exception does"
	default:
		return fmt.Sprintf("crashes: %s", s)
	}
}
