package tensor

import (
	"errors"
	"fmt"

	"github.com/aicoresim/aicoresim/internal/hostmem"
)

const (
	// MaxRank is the most axes that a tensor may have. Operators set lower limits of their own.
	MaxRank = 16
	// MaxElements is the most elements that a tensor may have, with or without memory.
	MaxElements = 1 << 48
)

// maxHeaderBytes is the longest header of a .npy or .safetensors file that is read.
const maxHeaderBytes = 16 << 20

// ErrHostMemory is wrapped by every error that is for want of the host's memory.
var ErrHostMemory = errors.New("not enough host memory")

// CheckHostMemory returns an error if this process cannot allocate that many more bytes. It looks at physical memory
// and, on Linux, at the cgroup's limit and ulimit -v, because Go cannot recover from a failed allocation.
//
// Every function here that returns a tensor and an error checks for that tensor. Call this with the total of several,
// to refuse before the first is made.
func CheckHostMemory(bytes int) error {
	if bytes < 0 {
		return fmt.Errorf("a size of %d bytes is negative or has overflowed", bytes)
	}
	if err := hostmem.Check(bytes, false); err != nil {
		return fmt.Errorf("%w: %w", ErrHostMemory, err)
	}
	return nil
}

// allocateIfRoom returns zeroed memory, or refuses what the host cannot give.
func allocateIfRoom(bytes int) ([]byte, error) {
	memory, err := hostmem.AllocateIfRoom(bytes)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrHostMemory, err)
	}
	return memory, nil
}
