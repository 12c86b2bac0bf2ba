package num

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOperandsOutsideTheirSlicesPanic(t *testing.T) {
	whole := make([]byte, 512)
	short, w := whole[:511], Walk{2, 64} // spare capacity is no excuse
	ok, bad := contiguous(whole), contiguous(short)
	for name, call := range map[string]func(){
		"Apply dst":       func() { Apply(Add, F32, w, bad, ok, ok) },
		"Apply a":         func() { Apply(Add, F32, w, ok, bad, ok) },
		"Apply b":         func() { Apply(Add, F32, w, ok, ok, bad) },
		"negative stride": func() { Apply(Abs, F32, w, ok, Operand{whole, -32, 256}, ok) },
		"Reduce src":      func() { Reduce(Add, F32, w, nil, 64, whole, 4, bad) },
		"Reduce dst":      func() { Reduce(Add, F32, w, nil, 8, whole[:63], 32, ok) },
		"Cast dst":        func() { Cast(short, F32, whole, F16, 128, Rint) },
		"Cast src":        func() { Cast(whole, F16, short, F32, 128, Rint) },
		"Broadcast dst":   func() { Broadcast(4, 2, bad, whole) },
		"Broadcast src":   func() { Broadcast(4, 2, ok, whole[:63]) },
		"Transpose16":     func() { Transpose16(short, 0, whole, 0, 1) },
		"Scatter dst":     func() { ScatterBlocks(short, 32, whole, 32, 16) },
		"Scatter src":     func() { ScatterBlocks(whole, 32, short, 32, 16) },
		"Mmad c":          func() { Mmad(new(Scratch), short, whole, whole, F16, F32, 8, 16, 16, true) },
	} {
		assert.Panics(t, call, name)
	}
}

func TestNothingAllocates(t *testing.T) {
	var s Scratch
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		var x, y [1024]byte // an operand that escaped would count too
		dst, src := contiguous(x[:]), contiguous(y[:])
		Random(F16, y[:], 1, 0, 0, 1)
		Apply(Exp, F32, Walk{2, 49}, dst, src, src)
		Reduce(Max, F32, Walk{2, 49}, nil, 64, x[:], 4, src)
		Cast(x[:], F32, y[:], F16, 49, Rint)
		AllFinite(F16, y[:])
		Broadcast(4, 2, dst, y[:])
		Transpose16(x[:], 0, y[:], 0, 1)
		ScatterBlocks(x[:], 64, y[:], 32, 4)
		Mmad(&s, x[:], y[:], y[:], F16, F32, 9, 9, 9, false)
	}))
}
