package tensor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBits(t *testing.T) {
	for dtype, want := range map[DType]int{0: 0, Int8: 8, BFloat16: 16, Float32: 32, Uint64: 64, 200: 0} {
		assert.Equal(t, want, dtype.Bits(), "%v", dtype)
		assert.Equal(t, want/8, dtype.Size(), "%v", dtype)
	}
}
