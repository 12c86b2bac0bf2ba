package hostmem

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRoomUnderALimit(t *testing.T) {
	const gib = 1 << 30
	heap := &runtime.MemStats{HeapInuse: gib, HeapIdle: gib / 2}
	room := func(l hostLimit) [2]int {
		single, total := l.room(heap)
		return [2]int{single, total}
	}
	assert.Equal(t, [2]int{3*gib - reserveBytes, 3*gib - reserveBytes}, room(hostLimit{bytes: 4 * gib}))
	assert.Zero(t, room(hostLimit{bytes: gib}))
	assert.Equal(t, [2]int{gib - reserveBytes, gib + gib/2 - reserveBytes}, room(hostLimit{bytes: 4 * gib, mappedBytes: 3 * gib}),
		"only several allocations can use both the idle heap and new space")
	assert.Equal(t, [2]int{gib / 2, gib / 2}, room(hostLimit{bytes: 4 * gib, mappedBytes: 4*gib - reserveBytes}), "idle heap")
	assert.Zero(t, room(hostLimit{bytes: 4 * gib, mappedBytes: 4*gib - 1<<20}), "idle, but in fragments")
	heap.HeapInuse, heap.HeapIdle = gib/16, 2*gib
	assert.Equal(t, [2]int{2*gib - reserveBytes, 2*gib - reserveBytes}, room(hostLimit{bytes: 4 * gib, mappedBytes: 4*gib - 1<<20}),
		"given back by a run that mapped all there is")
}
