package tensor

import (
	"fmt"
	"runtime"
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

// room returns the largest allocation that the limit still allows.
func (l hostLimit) room(heap *runtime.MemStats) int {
	switch unmapped := l.bytes - l.mappedBytes; {
	case l.mappedBytes == 0:
		return max(l.bytes-int(heap.HeapInuse)-reserveBytes, 0)
	case unmapped < reserveBytes/2: // Allocations have eaten into the reserve, so the idle heap is only fragments.
		return 0
	default: // The heap never unmaps. An allocation reuses its idle part or maps anew, but does not combine the two.
		return max(unmapped-reserveBytes, int(heap.HeapIdle))
	}
}

// CheckHostMemory returns an error if this process cannot allocate that many more bytes. It looks at physical memory
// and, on Linux, at the cgroup's limit and ulimit -v, because Go cannot recover from a failed allocation.
//
// Every function here that returns a tensor and an error calls it. Call it yourself with the total of several tensors,
// to refuse before the first is made.
func CheckHostMemory(bytes int) error {
	if bytes < 0 {
		return fmt.Errorf("a size of %d bytes is negative or has overflowed", bytes)
	}
	if bytes < smallBytes {
		return nil
	}
	limits := hostLimits()
	if checkLimits(bytes, limits) == nil {
		return nil
	}
	runtime.GC() // Dead tensors of an earlier run may be what is in the way.
	return checkLimits(bytes, limits)
}

func checkLimits(bytes int, limits []hostLimit) error {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	for _, limit := range limits {
		if room := limit.room(&heap); bytes > room {
			return fmt.Errorf("not enough host memory: %s needed, but %s of %s leaves %s",
				formatBytes(bytes), limit.name, formatBytes(limit.bytes), formatBytes(room))
		}
	}
	return nil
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
