package tensor

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
)

const (
	// MaxRank is the most axes that a tensor may have. Operators set lower limits of their own.
	MaxRank = 16
	// MaxElements is the most elements that a tensor may have, with or without memory.
	MaxElements = 1 << 48
)

const (
	// maxHeaderBytes is the longest header of a .npy or .safetensors file that is read.
	maxHeaderBytes = 16 << 20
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

// ErrHostMemory is wrapped by every error that is for want of the host's memory.
var ErrHostMemory = errors.New("not enough host memory")

// CheckHostMemory returns an error if this process cannot allocate that many more bytes. It looks at physical memory
// and, on Linux, at the cgroup's limit and ulimit -v, because Go cannot recover from a failed allocation.
//
// Every function here that returns a tensor and an error checks for that tensor. Call this with the total of several,
// to refuse before the first is made.
func CheckHostMemory(bytes int) error { return checkRoom(bytes, false) }

// HostMemoryRoom returns the most bytes that [CheckHostMemory] allows now, or [math.MaxInt] if no limit is known.
func HostMemoryRoom() int {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	least := math.MaxInt
	for _, limit := range hostLimits() {
		_, total := limit.room(&heap)
		least = min(least, total)
	}
	return least
}

// checkRoom is [CheckHostMemory], for bytes that may have to be in one piece.
func checkRoom(bytes int, onePiece bool) error {
	if bytes < 0 {
		return fmt.Errorf("a size of %d bytes is negative or has overflowed", bytes)
	}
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
			return fmt.Errorf("%w: %s needed, but %s of %s leaves %s",
				ErrHostMemory, formatBytes(bytes), limit.name, formatBytes(limit.bytes), formatBytes(room))
		}
	}
	return nil
}

// allocating keeps two goroutines from counting on the same room. It is the process's, as the room is.
var allocating sync.Mutex

// allocateIfRoom is allocate, but refuses what the host cannot give.
func allocateIfRoom(bytes int) ([]byte, error) {
	if bytes >= smallBytes {
		allocating.Lock()
		defer allocating.Unlock()
	}
	if err := checkRoom(bytes, true); err != nil {
		return nil, err
	}
	return allocate(bytes), nil
}

func formatBytes(bytes int) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}

// allocate returns zeroed memory that the caller is about to fill.
func allocate(bytes int) []byte {
	memory := make([]byte, bytes)
	if bytes >= smallBytes {
		adviseHugePages(memory)
	}
	return memory
}
