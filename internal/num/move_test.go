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
	b := every16()[:3*512]
	Transpose16(b, 1024, b, 1024, 2)
	for i := range 256 {
		require.EqualValues(t, i%16*16+i/16, LoadInt(U16, b[2*i:]))
		require.EqualValues(t, 256+i, LoadInt(U16, b[512+2*i:]))
		require.EqualValues(t, 512+i%16*16+i/16, LoadInt(U16, b[1024+2*i:]))
	}
}

func TestCopyRowsEqualsCopyingEachByte(t *testing.T) {
	r, src := seeded(), every16()
	for range 500 {
		rows, n, dstStride, srcStride := 1+r.IntN(4), r.IntN(pick(r, 200, 3000)), r.IntN(3000), r.IntN(3000)
		got, want := make([]byte, 12064), make([]byte, 12064)
		at := 3
		if r.IntN(2) == 0 { // whole lines
			at, n, dstStride = 0, n&^63, dstStride&^63
		}
		pick(r, CopyRows, StreamRows)(got[at:], dstStride, src, srcStride, rows, n)
		for i := range rows * n {
			want[at+i/n*dstStride+i%n] = src[i/n*srcStride+i%n]
		}
		require.True(t, bytes.Equal(want, got), "%d rows of %d B, %d and %d B apart", rows, n, dstStride, srcStride)
	}
}

func TestToStripsEqualsScatteringEachRow(t *testing.T) {
	r, src := seeded(), every16()
	for range 500 {
		rows, blocks, stripStride, rowStride := 1+r.IntN(19), 1+r.IntN(5), 32*r.IntN(26), r.IntN(300)
		got, want := make([]byte, 4096), make([]byte, 4096)
		ToStrips(got, stripStride, src, rowStride, rows, blocks)
		for row := range rows {
			scatterPortable(want[32*row:], stripStride, src[row*rowStride:], 32, blocks)
		}
		require.True(t, bytes.Equal(want, got), "%d rows of %d blocks, %d and %d B apart", rows, blocks, stripStride, rowStride)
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

func TestLongRowsAreStreamedFromAnyByte(t *testing.T) {
	r := seeded()
	src := noise(r, F32, 1<<15)
	for range 100 {
		first, rows, bytes := r.IntN(64), 1+r.IntN(3), 4000+r.IntN(4000)
		dstStride, srcStride := bytes+r.IntN(100), r.IntN(bytes)
		got, want := make([]byte, len(src)), make([]byte, len(src))
		copyRowsPortable(want[first:], dstStride, src, srcStride, rows, bytes)
		StreamRows(got[first:], dstStride, src, srcStride, rows, bytes)
		requireSameBits(t, U8, want, got, first, rows, bytes)
	}
}
