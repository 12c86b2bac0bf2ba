package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Pointer is a kernel's pointer parameter.
type Pointer struct {
	Name    string
	Address int64
}

// A Launch is one call of a kernel.
type Launch struct {
	Name string
	// Kernel has no Main.
	Kernel   sim.Kernel
	Stream   int64
	Pointers []Pointer
	Main     func(*machine.Core)
	Source   machine.Source
	// Site is the line of the call.
	Site *diag.Site
	// Code is an address within the kernel's function.
	Code uint64
	// Tiling is that of an operator project.
	Tiling *sim.TilingRecord
}

type launched struct {
	report *sim.Report
	log    *check.Log
}

// Launch runs a kernel to its end. One that the runtime refuses is a finding and no error, and its Main is not called.
func (r *Runtime) Launch(ctx context.Context, l Launch) error {
	if r.trapped != "" {
		return nil
	}
	if r.options.Given != nil {
		r.stopped = true
		r.options.Launch(l.Name)
		return r.options.Given.Launch(l)
	}
	s := r.streamOf(l.Stream)
	if s == nil {
		f := noSuchStream("the launch of " + l.Name)
		f.Site = l.Site
		r.refuse(unknownStream, f)
		return nil
	}
	options := r.options.Launch(l.Name)
	job := machine.Job{Main: l.Main, Source: l.Source, L2: r.l2, Log: check.NewLog(r.device.Chip().Name, options.Checks)}
	r.layOut(&job, l.Pointers)
	if options.WarmL2 {
		r.warmL2()
	}

	report, err := r.device.LaunchJob(ctx, l.Name, l.Kernel, job, options)
	if refusal, ok := errors.AsType[*sim.Refusal](err); ok {
		f := badCall("take the number of blocks from the platform's count of cores", "%s is not launched: %s", l.Name, refusal.Reason)
		f.Site = l.Site
		r.refuse(invalidParam, f)
		return nil
	}
	if report == nil {
		return err
	}
	report.Tiling = l.Tiling
	r.launches = append(r.launches, launched{report, job.Log})
	if r.options.Launched != nil {
		r.options.Launched(report)
	}
	r.stopped = r.stopped || !report.Completed && err == nil

	// A kernel is timed with the chip to itself, so those of different streams take turns.
	s.endUs = max(s.endUs, r.coresFreeUs)
	w := r.enqueue(s, report.DurationUs, l.Name, l.Site)
	r.coresFreeUs = s.endUs
	r.noteUses(w)
	return err
}

// layOut puts all live allocations into the job's GM.
func (r *Runtime) layOut(job *machine.Job, pointers []Pointer) {
	for _, a := range r.heap.live {
		if a != nil {
			a.resident.Passed = false
		}
	}
	for _, p := range pointers {
		if a := r.heap.find(p.Address); a != nil && !a.freed() && a.distance(p.Address) == 0 && !a.resident.Passed {
			a.resident.Passed, a.name = true, cmp.Or(p.Name, a.variable)
		}
	}
	job.GM, job.Residents = &memory.Global{}, make([]*check.Resident, len(r.heap.live))
	for i, a := range r.heap.live {
		if a == nil {
			a = &allocation{resident: &check.Resident{}} // keeps the indices of the others
		}
		name := a.variable
		if a.resident.Passed {
			name = a.name
		}
		job.GM.Allocate(name, tensor.Uint8, memory.Resident, a.bytes, a.data)
		a.tensor, job.Residents[i] = job.GM.Tensors[i], a.resident
	}
}

func (r *Runtime) warmL2() {
	for _, a := range r.heap.live {
		if a != nil && a.resident.Passed {
			r.l2.Touch(&a.tensor.Buffer, isa.Span(a.tensor.Addr, a.bytes), false)
		}
	}
}

// noteUses takes over what a launch did to each allocation.
func (r *Runtime) noteUses(w *work) {
	for _, a := range r.heap.live {
		if a == nil {
			continue
		}
		for _, u := range a.resident.Uses {
			r.use(a, use{work: w, mode: u.Mode, regions: u.Regions, inKernel: u.At})
			a.read, a.written = a.read || u.Mode == isa.Read, a.written || u.Mode != isa.Read
		}
		a.tensor, a.resident.Uses = nil, nil
	}
}

// Resolve is for the launch in progress. It returns the allocation nearest to an address, which the offset may lie
// outside of, or a fatal finding that lacks its site.
func (r *Runtime) Resolve(address int64) (t *memory.Tensor, offsetBytes int, fault *diag.Finding) {
	a := r.heap.find(address)
	switch {
	case a == nil:
		return nil, 0, notDeviceMemory(address)
	case a.freed():
		return nil, 0, new(a.usedAfterFree("the kernel"))
	}
	return a.tensor, int(address - a.address), nil
}

// AddressOf is the device pointer of the allocation that has that place in GM.
func (r *Runtime) AddressOf(index int) int64 {
	i := slices.IndexFunc(r.heap.live, func(a *allocation) bool { return a != nil && a.tensor.Index == index })
	return r.heap.live[i].address
}

func notDeviceMemory(address int64) *diag.Finding {
	// Nothing of a program lies below this, so such an address is a null pointer with an offset.
	const lowestAddress = 4 << 20
	f := &diag.Finding{Kind: diag.GMBounds, Message: "the kernel uses a pointer that is not device memory",
		Remedy: "pass it memory from aclrtMalloc, and fill that with aclrtMemcpy"}
	if address >= 0 && address < lowestAddress {
		f.Message = "the kernel uses a null pointer"
		if address > 0 {
			f.Message += fmt.Sprintf(", at an offset of %d B", address)
		}
		f.Remedy = "check the launch's arguments, the status of aclrtMalloc, and that SetGlobalBuffer comes first"
	}
	return f
}
