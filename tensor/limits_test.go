package tensor

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLimits(t *testing.T) {
	assert.NoError(t, errorOf(New(Int8, slices.Repeat([]int{1}, MaxRank)...)))
	assert.EqualError(t, errorOf(New(Int8, slices.Repeat([]int{1}, MaxRank+1)...)), "rank 17 is above the limit of 16")
	assert.NoError(t, errorOf(Placeholder(Int64, MaxElements)))
	assert.ErrorContains(t, errorOf(Placeholder(Int8, MaxElements+1)), "above the limit")
	assert.ErrorContains(t, errorOf(New(Int8, -2, -2)), "negative size")
	assert.ErrorContains(t, errorOf(New(0, 1)), "no element type")
	assert.ErrorContains(t, errorOf(Random(Float32, 1, 0, 1, MaxElements)), "not enough host memory: 1048576.0 GiB needed")
	assert.ErrorContains(t, CheckHostMemory(-1), "negative")
	assert.ErrorIs(t, errorOf(New(Int8, MaxElements)), ErrHostMemory)
	assert.NoError(t, CheckHostMemory(16<<20))
}
