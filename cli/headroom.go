package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/aicoresim/aicoresim/internal/hostmem"
)

// collectWithinHostMemory tells the collector what the host allows, unless GOMEMLIMIT is lower. It would otherwise let
// the heap grow to twice what is alive, which for the reports of a large sweep can be past ulimit -v or a cgroup's limit.
func collectWithinHostMemory() {
	const leastBytes = 256 << 20 // below which it would do little but collect
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(max(hostmem.Room(), leastBytes))))
}

// headroom puts off garbage collection until release is called. Launches leave little alive, so a series of them would
// be collected after each, with all workers stopped. A block that is never touched raises the collector's goal by its
// size. GOGC would raise it by a multiple of the tensors, and for the whole of a program that embeds this package.
func headroom(workers int) (release func()) {
	const bytesPerWorker, mostWorkers = 16 << 20, 16
	block := make([]byte, min(workers, mostWorkers)*bytesPerWorker)
	return func() { runtime.KeepAlive(block) }
}
