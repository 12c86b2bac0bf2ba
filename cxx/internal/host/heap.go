package host

import (
	"slices"
	"sort"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/memory"
)

// Device pointers lie in a range of addresses that the program keeps unmapped.
const (
	firstAddress int64 = 0x120000000000
	endAddress         = firstAddress + 1<<40
	// gapBytes lies on either side of an allocation, so that a pointer which has strayed still names it.
	gapBytes = 16 << 20
)

func isDeviceAddress(address int64) bool { return address >= firstAddress && address < endAddress }

// An allocation is what one aclrtMalloc gave. It is remembered after its free, until its addresses are needed again.
type allocation struct {
	address int64
	bytes   int
	// variable is the host code's name for it, and name that of the latest kernel parameter, if it has been one.
	variable, name string
	// data is nil once it has been freed.
	data           []byte
	madeAt, freeAt *diag.Site
	// index is its place in GM and in L2.
	index    int
	resident *check.Resident
	// tensor stands for it in the launch in progress.
	tensor *memory.Tensor
	// pending are its uses that the host may not have waited for.
	pending []use
	// read and written say what kernels have done to it.
	read, written bool
	// isVolatile says that it is a __gm__ variable which is declared so.
	isVolatile bool
}

func (a *allocation) freed() bool { return a.data == nil }
func (a *allocation) end() int64  { return a.address + int64(a.bytes) }

// distance is 0 for an address within the allocation, or just at its end.
func (a *allocation) distance(address int64) int64 { return max(a.address-address, address-a.end(), 0) }

// A heap hands out addresses in a ring, so that those of freed memory stay unused for as long as they can.
type heap struct {
	// all is in order of address.
	all []*allocation
	// live is by index, and has nil where one has been freed.
	live      []*allocation
	liveBytes int
	// top is the end of the newest allocation.
	top int64
}

// place gives an allocation its address and index, if there is room.
func (h *heap) place(a *allocation) bool {
	if !h.placeFrom(max(h.top, firstAddress), a) && !h.placeFrom(firstAddress, a) {
		return false
	}
	if a.index = slices.Index(h.live, nil); a.index < 0 {
		a.index, h.live = len(h.live), append(h.live, nil)
	}
	h.live[a.index], h.top = a, a.end()
	h.liveBytes += a.bytes
	return true
}

func (h *heap) placeFrom(from int64, a *allocation) bool {
	const alignment = 2 << 20
	for {
		a.address = (from + gapBytes + alignment - 1) / alignment * alignment
		if a.end()+gapBytes > endAddress {
			return false
		}
		first, end := h.firstAfter(from-1), h.firstAfter(a.end()+gapBytes-1)
		inTheWay := slices.IndexFunc(h.all[first:end], func(b *allocation) bool { return !b.freed() })
		if inTheWay < 0 {
			h.all = slices.Replace(h.all, first, end, a)
			return true
		}
		from = h.all[first+inTheWay].end()
	}
}

func (h *heap) free(a *allocation, at *diag.Site) {
	h.live[a.index] = nil
	h.live = h.live[:lastLive(h.live)+1]
	h.liveBytes -= a.bytes
	*a = allocation{address: a.address, bytes: a.bytes, name: a.name, madeAt: a.madeAt, freeAt: at}
}

func lastLive(live []*allocation) int {
	i := len(live) - 1
	for i >= 0 && live[i] == nil {
		i--
	}
	return i
}

// firstAfter is the place in all of the first allocation that starts after an address.
func (h *heap) firstAfter(address int64) int {
	return sort.Search(len(h.all), func(i int) bool { return h.all[i].address > address })
}

// find returns the allocation, live or freed, that an address lies in, or else the nearest live one. It may be nil.
func (h *heap) find(address int64) (nearest *allocation) {
	if !isDeviceAddress(address) {
		return nil
	}
	if i := h.firstAfter(address); i > 0 && address <= h.all[i-1].end() {
		return h.all[i-1]
	}
	for _, a := range h.live {
		if a != nil && (nearest == nil || a.distance(address) < nearest.distance(address)) {
			nearest = a
		}
	}
	return nearest
}
