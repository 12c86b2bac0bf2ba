package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func fixpipeToL1[T Element](nz bool) sim.Kernel {
	return onCube(func(k *Core) {
		Fixpipe(placedAt[T](k, A1), placedAt[float32](k, CO1), FixpipeParams{NSize: 16, MSize: 16, SrcStride: 16, DstStride: 32, NZ: nz})
	})
}

// fixpipeToGM writes half, from a byte of the workspace on.
func fixpipeToGM(offsetBytes int, p FixpipeParams) sim.Kernel {
	return onCube(func(k *Core) {
		Fixpipe(ReinterpretGlobal[Half](GetUserWorkspace[uint8](k).At(offsetBytes)), placedAt[float32](k, CO1), p)
	})
}

// resultAfter lets the body take the product of two 32 x 32 matrices from L0C to the output.
func resultAfter(t *testing.T, p paperProduct, body func(k *Core, out GlobalTensor[Half], c LocalTensor[float32])) []float64 {
	return fromPacked(t, "a2", packed(p.a, zZ), packed(p.b, nZ), func(k *Core, a, b LocalTensor[Half], out GlobalTensor[Half]) {
		c := placedAt[float32](k, CO1)
		Mmad(c, a, b, MmadParams{M: 32, N: 32, K: 32, CmatrixInitVal: true})
		k.SetWaitFlag(M_FIX)
		body(k, out, c)
	})
}

func TestFixpipeToL1(t *testing.T) {
	requireFault(t, "a2", fixpipeToL1[Half](false), diag.Parameter, "only the NZ layout")
	requireFault(t, "a2", fixpipeToL1[float32](true), diag.Parameter, "neither float32 nor int32")
	requireFault(t, "310b", fixpipeToL1[Half](true), diag.Parameter, "lacks Fixpipe from L0C to L1")

	p := newPaperProduct(32, 32, 32)
	got := resultAfter(t, p, func(k *Core, out GlobalTensor[Half], c LocalTensor[float32]) {
		l1 := placedAt[Half](k, A1)
		Fixpipe(l1, c, FixpipeParams{NSize: 32, MSize: 32, SrcStride: 32, DstStride: 32, NZ: true})
		k.PipeBarrier(PIPE_ALL)
		DataCopy(out, l1, 1024)
	})
	assert.Equal(t, packed(p.c, zN)[:1024], got)
}

func TestFixpipeFields(t *testing.T) {
	for says, p := range map[string]FixpipeParams{
		"DstStride is 0":                          {NSize: 16, MSize: 1},
		"SrcNdStride is 0; it must be 1 to 512":   {NSize: 16, MSize: 1, DstStride: 16, NdNum: 2, DstNdStride: 16},
		"SrcNdStride is 513; it must be 1 to 512": {NSize: 16, MSize: 1, DstStride: 16, NdNum: 2, SrcNdStride: 513, DstNdStride: 16},
		"DstNdStride is 0":                        {NSize: 16, MSize: 1, DstStride: 16, NdNum: 2, SrcNdStride: 1},
		"with NZ it must be a multiple of 16":     {NSize: 24, MSize: 1, SrcStride: 16, DstStride: 16, NZ: true},
		"MSize is 8193":                           {NSize: 16, MSize: 8193, DstStride: 16},
	} {
		requireFault(t, "a2", fixpipeToGM(0, p), diag.Parameter, says)
	}
	requireFault(t, "a2", fixpipeToGM(16, FixpipeParams{NSize: 16, MSize: 1, DstStride: 16, NZ: true}), diag.Misaligned, "multiple of 32")

	simtest.Launch(t, "a2", fixpipeToGM(1, FixpipeParams{NSize: 5, MSize: 2, SrcStride: 16, DstStride: 5}), roomyWorkspace())
	simtest.Launch(t, "a2", fixpipeToGM(0, FixpipeParams{MSize: 16}), roomyWorkspace())
}

func TestFixpipeRepeatsOnlyRows(t *testing.T) {
	p := newPaperProduct(32, 32, 32)
	zn := packed(p.c, zN)
	for nz, want := range map[bool][]float64{false: zn[:512], true: laidOut(512, zn[:256])} {
		got := resultAfter(t, p, func(_ *Core, out GlobalTensor[Half], c LocalTensor[float32]) {
			Fixpipe(out, c, FixpipeParams{NSize: 16, MSize: 16, SrcStride: 32, DstStride: 16, NZ: nz, NdNum: 2, SrcNdStride: 1, DstNdStride: 256})
		})
		assert.Equal(t, want, got[:512])
	}
}

func TestFixpipeMayNotWriteTwice(t *testing.T) {
	for says, p := range map[string]FixpipeParams{
		`"workspace"[30,32) twice`:   {NSize: 16, MSize: 2, DstStride: 15},
		`"workspace"[480,512) twice`: {NSize: 32, MSize: 16, SrcStride: 16, DstStride: 15, NZ: true},
		`"workspace"[64,80) twice`:   {NSize: 16, MSize: 2, DstStride: 32, NdNum: 2, SrcNdStride: 1, DstNdStride: 24},
	} {
		requireFault(t, "a2", fixpipeToGM(0, p), diag.OperandOverlap, says)
	}
	for _, p := range []FixpipeParams{
		{NSize: 16, MSize: 1, DstStride: 1},
		{NSize: 16, MSize: 4, DstStride: 32, NdNum: 2, SrcNdStride: 1, DstNdStride: 16},
		{NSize: 16, MSize: 3, DstStride: 32, NdNum: 2, SrcNdStride: 1, DstNdStride: 48}, // rows at 0, 32, 64 and 48, 80, 112
	} {
		simtest.Launch(t, "a2", fixpipeToGM(0, p), roomyWorkspace())
	}
}
