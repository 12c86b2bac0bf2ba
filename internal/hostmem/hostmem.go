// Package hostmem knows how much more memory this process may take, because Go cannot recover from a failed allocation.
//
// Each system gives its limits (host_*.go): physical memory and, on Linux, the cgroup's and ulimit -v. The room under a
// limit is what neither the heap nor a reserve for the rest of the run takes.
package hostmem

import (
	"fmt"
	"math"
	"runtime"
	"sync"
)

const (
	// smallBytes is the size below which asking the system would cost more than the allocation does.
	smallBytes = 2 << 20
	// reserveBytes is left for the rest of the run. The Go heap also grows in steps of 64 MiB.
	reserveBytes = 192 << 20
)

// hostLimit is one bound on the memory of this process.
type hostLimit struct {
	name  string
	bytes int
	// mappedBytes is the address space in use, for a limit on address space. It is 0 for a limit on memory.
	mappedBytes int
}

// room returns the most that the limit still allows in one allocation, and in several together.
func (l hostLimit) room(heap *runtime.MemStats) (single, total int) {
	unmapped, idle := l.bytes-l.mappedBytes, int(heap.HeapIdle)
	switch {
	case l.mappedBytes == 0:
		free := max(l.bytes-int(heap.HeapInuse)-reserveBytes, 0)
		return free, free
	case unmapped < reserveBytes/2 && idle < int(heap.HeapInuse): // The reserve is eaten, and the rest is only fragments.
		return 0, 0
	case unmapped < reserveBytes/2: // Most of the heap has been given back, so the reserve can come from that.
		free := max(idle-reserveBytes, 0)
		return free, free
	}
	// The heap never unmaps, so what an earlier run gave back is its idle part. One allocation reuses that or maps anew,
	// and only several can do both.
	single = max(unmapped-reserveBytes, idle)
	return single, max(single, unmapped-reserveBytes+idle)
}

// Room returns the most bytes that [Check] allows now, or [math.MaxInt] if no limit is known.
func Room() int {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	least := math.MaxInt
	for _, limit := range hostLimits() {
		_, total := limit.room(&heap)
		least = min(least, total)
	}
	return least
}

// Check returns an error, which gives the figures, if there is no room for bytes that may have to be in one piece.
func Check(bytes int, onePiece bool) error {
	if bytes < smallBytes {
		return nil
	}
	limits := hostLimits()
	if checkLimits(bytes, onePiece, limits) == nil {
		return nil
	}
	runtime.GC() // Dead tensors of an earlier run may be what is in the way.
	return checkLimits(bytes, onePiece, limits)
}

func checkLimits(bytes int, onePiece bool, limits []hostLimit) error {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	for _, limit := range limits {
		single, room := limit.room(&heap)
		if onePiece {
			room = single
		}
		if bytes > room {
			return fmt.Errorf("%s needed, but %s of %s leaves %s",
				formatBytes(bytes), limit.name, formatBytes(limit.bytes), formatBytes(room))
		}
	}
	return nil
}

// allocating keeps two goroutines from counting on the same room. It is the process's, as the room is.
var allocating sync.Mutex

// AllocateIfRoom is [Allocate], but refuses what the host cannot give.
func AllocateIfRoom(bytes int) ([]byte, error) {
	if bytes >= smallBytes {
		allocating.Lock()
		defer allocating.Unlock()
	}
	if err := Check(bytes, true); err != nil {
		return nil, err
	}
	return Allocate(bytes), nil
}

func formatBytes(bytes int) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}

// Allocate returns zeroed memory that the caller is about to fill.
func Allocate(bytes int) []byte {
	memory := make([]byte, bytes)
	if bytes >= smallBytes {
		adviseHugePages(memory)
	}
	return memory
}
