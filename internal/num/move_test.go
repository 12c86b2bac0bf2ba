package num

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBroadcastFillsABlockPerElement(t *testing.T) {
	for _, size := range []int{2, 4} {
		src, got, want := every16()[1000:][:16*size], make([]byte, 1024), make([]byte, 1024)
		Broadcast(size, 2, Operand{got, 64, 544}, src)
		for i := range 16 {
			copy(want[i/8*544+i%8*64:], bytes.Repeat(src[i*size:][:size], 32/size))
		}
		assert.Equal(t, want, got)
	}
}

func TestTranspose16InPlace(t *testing.T) {
	b := every16()[:512]
	Transpose16(b, b)
	for i := range 256 {
		require.EqualValues(t, i%16*16+i/16, LoadInt(U16, b[2*i:]))
	}
}

func TestScatterBlocks(t *testing.T) {
	src, got, want := every16()[:112], make([]byte, 224), make([]byte, 224)
	ScatterBlocks(got, 96, src, 40, 3)
	copy(want[0:], src[0:32])
	copy(want[96:], src[40:72])
	copy(want[192:], src[80:112])
	assert.Equal(t, want, got)
}
