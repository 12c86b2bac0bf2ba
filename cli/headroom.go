package cli

import "runtime"

// headroom puts off garbage collection until release is called. Launches leave little alive, so a series of them would
// be collected after each, with all workers stopped. A block that is never touched raises the collector's goal by its
// size. GOGC would raise it by a multiple of the tensors, and for the whole of a program that embeds this package.
func headroom(workers int) (release func()) {
	const bytesPerWorker, mostWorkers = 16 << 20, 16
	block := make([]byte, min(workers, mostWorkers)*bytesPerWorker)
	return func() { runtime.KeepAlive(block) }
}
