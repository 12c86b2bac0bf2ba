package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/fill"
)

// InitOutput is Ascend C's.
func (*Block) InitOutput(dst devkit.View, count int, value devkit.Scalar) {
	fill.InitOutput(dst, count, value)
}

// InitGlobalMemory is Ascend C's, and Fill on GM.
func (*Block) InitGlobalMemory(dst devkit.View, count int, value devkit.Scalar) {
	fill.InitGlobalMemory(dst, count, value)
}
