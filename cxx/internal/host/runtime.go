// Package host serves the host side of an Ascend C program: device memory, copies, streams, events and launches.
//
// Launches and asynchronous copies take effect at once, in the order of the calls. Streams only keep the books: of time,
// for events, and of order, for the findings about work that the host or another stream has not waited for.
package host

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
)

// Options tie a runtime to its program.
type Options struct {
	// Launch is asked once for each launch. Values are always computed, and WarmL2 means that the allocations which the
	// kernel's parameters point into start in L2, as far as they fit.
	Launch func(name string) sim.Options
	// Launched, if set, gets the report of each launch that was not refused.
	Launched func(*sim.Report)
	// Checks are those of the host code.
	Checks diag.Checks
	// Here is the line of the host call in progress.
	Here func() *diag.Site
	// NameAt is the variable that an aclrtMalloc line fills, or "".
	NameAt func(*diag.Site) string
	// PlanOperator is the first phase of an aclnn call. Its error is why the call is refused.
	PlanOperator func(request []byte) (Plan, error)
	// Given is nil for a program of the user's.
	Given *Given
	// MaxCubeCores and MaxVectorCores, if above 0, bound what the platform says that the chip has.
	MaxCubeCores, MaxVectorCores int
}

// A Runtime is the device as one program sees it.
type Runtime struct {
	options Options
	device  *sim.Device
	heap    heap
	l2      *memory.L2
	// pinned is the host memory from aclrtMallocHost, in order of address.
	pinned []*pinned
	queues
	transfer transfer
	// plans are those of aclnn calls that have not run, by the number of their executor.
	plans        map[int64]Plan
	lastExecutor int64

	launches []launched
	// coresFreeUs is when the last kernel ends.
	coresFreeUs float64
	log         *check.Log
	lastStatus  Status
	lastMessage string
	stopped     bool
	// trapped is the name of the kernel whose assertion has failed, if any.
	trapped string
}

// New returns the runtime of a device that has nothing allocated.
func New(device *sim.Device, o Options) *Runtime {
	c := device.Chip()
	r := &Runtime{options: o, device: device, l2: memory.NewL2(c.L2Bytes), queues: newQueues(), log: check.NewLog(c.Name, o.Checks)}
	r.plans = map[int64]Plan{}
	if o.Given != nil {
		r.heap = o.Given.heap
	}
	return r
}

// Calls is a runtime as host code sees it. Each exported method is a call on the wire.
type Calls Runtime

// Calls returns the runtime's calls.
func (r *Runtime) Calls() *Calls { return (*Calls)(r) }

func (c *Calls) runtime() *Runtime { return (*Runtime)(c) }

// Report logs a finding about the host code.
func (r *Runtime) Report(f diag.Finding) {
	r.log.Add(f, nil)
	r.stopped = r.stopped || f.Kind.Fatal()
}

// Stopped reports whether a fatal finding has ended the program.
func (r *Runtime) Stopped() bool { return r.stopped }

// GoOnAfterTrap lets the program outlive a failed assertion in a kernel, as on a chip: no later kernel runs, and every
// wait for the device fails. After a fault that the kernel did not ask for, there is no telling what a chip would do.
func (r *Runtime) GoOnAfterTrap(kernel string) { r.stopped, r.trapped = r.options.Given != nil, kernel }

// statusOfWait is what a wait for the device returns.
func (r *Runtime) statusOfWait() Status {
	if r.trapped != "" {
		return r.fail(coreException, "aicore exception: %s has trapped", r.trapped)
	}
	return success
}

// Finish returns the reports of the launches, the findings about the host code, and the time of all kernels together.
func (r *Runtime) Finish() (launches []*sim.Report, findings []diag.Finding, durationUs float64) {
	launches = make([]*sim.Report, len(r.launches))
	for i, l := range r.launches {
		l.report.Diagnostics = l.log.All() // a copy back may have added some
		launches[i] = l.report
		durationUs += l.report.DurationUs
	}
	return launches, r.log.All(), math.Round(durationUs*1e4) / 1e4
}

// A Status is an aclError.
type Status int32

// The statuses that the runtime gives, with the values of acl/acl_base.h.
const (
	success          Status = 0
	invalidParam     Status = 100000
	invalidPointer   Status = 107000
	unknownStream    Status = 107003
	eventNotRecorded Status = 107006
	outOfMemory      Status = 207001
	coreException    Status = 507015
)

// fail notes a status for aclrtGetLastError, and its reason for aclGetRecentErrMsg.
func (r *Runtime) fail(status Status, format string, args ...any) Status {
	r.lastStatus, r.lastMessage = status, fmt.Sprintf(format, args...)
	return status
}

// refuse reports a call that the runtime does not carry out. Programs seldom look at a status, so it is a finding too.
func (r *Runtime) refuse(status Status, f diag.Finding) Status {
	if f.Site == nil {
		f.Site = r.options.Here()
	}
	r.Report(f)
	return r.fail(status, "%s", f.Message)
}

func badCall(remedy, format string, args ...any) diag.Finding {
	return diag.Finding{Kind: diag.HostCall, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

// RefuseCall reports a call that the program's own half of the runtime has refused.
func (c *Calls) RefuseCall(status Status, message, remedy string) Status {
	return c.runtime().refuse(status, badCall(remedy, "%s", message))
}

// LastError returns the last status that was no success.
func (c *Calls) LastError(forget bool) Status {
	status := c.lastStatus
	if forget {
		c.lastStatus = success
	}
	return status
}

// TakeErrorMessage returns the reason for the last status that was no success, once.
func (c *Calls) TakeErrorMessage() []byte {
	message := c.lastMessage
	c.lastMessage = ""
	return []byte(message)
}

// SocName is the chip's name.
func (c *Calls) SocName() []byte { return []byte(c.device.Chip().Name) }

// DeviceFigures are what a program can ask about its device.
type DeviceFigures struct {
	CubeCores, VectorCores         int64
	L2Bytes, TotalBytes, FreeBytes int64
}

// DescribeDevice returns the device's figures.
func (c *Calls) DescribeDevice() DeviceFigures {
	chip, total := c.device.Chip(), c.runtime().gmBytes()
	return DeviceFigures{CubeCores: int64(chip.AICores), VectorCores: int64(chip.VectorCores()),
		L2Bytes: int64(chip.L2Bytes), TotalBytes: int64(total), FreeBytes: int64(total - c.heap.liveBytes)}
}
