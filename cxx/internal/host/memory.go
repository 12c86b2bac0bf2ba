package host

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hostmem"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/memory"
)

// gmBytes is the chip's GM. Where that is not known, only the range of addresses bounds it.
func (r *Runtime) gmBytes() int {
	return cmp.Or(r.device.Chip().GMBytes, int(endAddress-firstAddress)/2)
}

// Allocated is what Malloc gives.
type Allocated struct {
	Address int64
	Status  Status
}

// Malloc is aclrtMalloc. Running out of memory is no finding, since a program may try for less.
func (c *Calls) Malloc(bytes uint64) Allocated {
	address, status := c.runtime().malloc(bytes)
	return Allocated{address, status}
}

func (r *Runtime) malloc(bytes uint64) (address int64, status Status) {
	if bytes == 0 {
		return 0, r.refuse(invalidParam, badCall("skip the call, and pass a null pointer to the kernel", "aclrtMalloc is asked for 0 B"))
	}
	if free := r.gmBytes() - r.heap.liveBytes; bytes > uint64(free) {
		return 0, r.fail(outOfMemory, "aclrtMalloc is asked for %d B, and %d B of the GM of %s are free", bytes, free, r.device.Chip().Name)
	}
	data, err := hostmem.AllocateIfRoom(int(bytes))
	if err != nil {
		return 0, r.fail(outOfMemory, "aclrtMalloc of %d B would fit the chip, but not the host that simulates it: %v", bytes, err)
	}
	a := &allocation{bytes: len(data), data: data, madeAt: r.options.Here(), resident: check.NewResident(len(data))}
	if !r.heap.place(a) {
		return 0, r.fail(outOfMemory, "aclrtMalloc finds no addresses for %d B among %d live allocations", bytes, len(r.heap.live))
	}
	memory.FillWithJunk(data)
	a.variable = "an allocation"
	if a.madeAt != nil {
		a.variable = cmp.Or(r.options.NameAt(a.madeAt), "the allocation at "+a.madeAt.String())
	}
	a.name = a.variable
	return a.address, success
}

// FreeDevice is aclrtFree, which waits for no stream.
func (c *Calls) FreeDevice(address int64) Status {
	r := c.runtime()
	a := r.heap.find(address)
	switch {
	case address == 0: // no finding, since clean-up code frees what was never allocated
		return r.fail(invalidParam, "aclrtFree is given a null pointer")
	case a == nil:
		return r.refuse(invalidPointer, badCall("memory from aclrtMallocHost goes to aclrtFreeHost",
			"aclrtFree is given a pointer that is not device memory"))
	case a.address != address:
		f := badCall("pass the pointer that aclrtMalloc gave", "aclrtFree is given a pointer %d B from the start of %q", address-a.address, a.name)
		f.Related = a.history()
		return r.refuse(invalidPointer, f)
	case a.freed():
		return r.refuse(invalidPointer, diag.Finding{Kind: diag.DoubleFree, Related: a.history(),
			Message: fmt.Sprintf("aclrtFree frees %q, which has been freed", a.name),
			Remedy:  "free it once, and set the pointer to nullptr afterwards"})
	}
	at := r.options.Here()
	r.checkIdle(a.pending, fmt.Sprintf("aclrtFree frees %q", a.name), at)
	r.l2.Drop(a.index, 0, a.bytes)
	r.heap.free(a, at)
	return success
}

// history gives the lines that made an allocation and, if any did, freed it.
func (a *allocation) history() []diag.Related {
	lines := []diag.Related{{Message: "allocated here", Site: a.madeAt}}
	if a.freed() {
		lines = append(lines, diag.Related{Message: "freed here", Site: a.freeAt})
	}
	return lines
}

func (a *allocation) usedAfterFree(who string) diag.Finding {
	return diag.Finding{Kind: diag.UseAfterFree, Message: fmt.Sprintf("%s uses %q, which has been freed", who, a.name),
		Related: a.history(), Remedy: "call aclrtFree after the last use"}
}

// Touched reports that host code crashed on an address, if that is device memory.
func (r *Runtime) Touched(address int64) {
	if !isDeviceAddress(address) {
		return
	}
	f := diag.Finding{Kind: diag.HostAccess, Message: "host code reads or writes device memory through its pointer",
		Remedy: "the host cannot reach memory from aclrtMalloc: move the bytes with aclrtMemcpy"}
	if a := r.heap.find(address); a != nil {
		f.Message = fmt.Sprintf("host code reads or writes byte %d of %q, which is device memory", address-a.address, a.name)
		if f.Related = a.history(); a.freed() {
			f.Message += " and has been freed"
		}
	}
	f.Site = r.options.Here()
	r.Report(f)
}

// A pinned is host memory from aclrtMallocHost. Only copies of such memory are asynchronous.
type pinned struct {
	address, bytes int64
	madeAt         *diag.Site
	// pending are the copies of it that the host may not have waited for.
	pending []use
}

func (r *Runtime) firstPinnedAfter(address int64) int {
	return sort.Search(len(r.pinned), func(i int) bool { return r.pinned[i].address > address })
}

// pinnedAt returns the pinned memory that an address lies in, or nil.
func (r *Runtime) pinnedAt(address int64) *pinned {
	if i := r.firstPinnedAfter(address); i > 0 && address < r.pinned[i-1].address+r.pinned[i-1].bytes {
		return r.pinned[i-1]
	}
	return nil
}

// Pin notes memory that aclrtMallocHost has given.
func (c *Calls) Pin(address, bytes int64) {
	r := c.runtime()
	r.pinned = slices.Insert(r.pinned, r.firstPinnedAfter(address), &pinned{address: address, bytes: bytes, madeAt: r.options.Here()})
}

// Unpin says whether aclrtFreeHost may free some memory.
func (c *Calls) Unpin(address int64) Status {
	r := c.runtime()
	p := r.pinnedAt(address)
	switch {
	case address == 0:
		return r.fail(invalidParam, "aclrtFreeHost is given a null pointer")
	case isDeviceAddress(address):
		return r.refuse(invalidPointer, badCall("memory from aclrtMalloc goes to aclrtFree", "aclrtFreeHost is given device memory"))
	case p == nil || p.address != address:
		return r.refuse(invalidPointer, badCall("free each pointer from aclrtMallocHost once",
			"aclrtFreeHost is given a pointer that aclrtMallocHost did not give, or that has been freed"))
	}
	r.checkIdle(p.pending, "aclrtFreeHost frees host memory", r.options.Here())
	i := r.firstPinnedAfter(address)
	r.pinned = slices.Delete(r.pinned, i-1, i)
	return success
}
