package instructions

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

// transferCases are the copies, and the cube that most of them serve.
var transferCases = table{
	isa.DataCopy: inUB(values{x: counting(0, 24), want: slices.Concat(counting(0, 8), counting(16, 8))},
		func(k *Core, z, _, _ f32) {
			DataCopy(z, Global[float32](k, "x"), DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: 1})
		}),
	isa.DataCopyPad: inUB(values{x: list{1, 2, 3}, want: list{7, 1, 2, 3, 7, 7, 7, 7}}, func(k *Core, z, _, _ f32) {
		DataCopyPad(z, Global[float32](k, "x"), DataCopyExtParams{BlockCount: 1, BlockLen: 12},
			DataCopyPadExtParams{IsPad: true, LeftPadding: 1, PaddingValue: Float(7)})
	}),

	// L1 and L0 cannot be read, so a product with the identity shows what they hold.
	// The right half of 16 x 32 elements is the second fractal of zN.
	isa.DataCopyND2NZ: inGM(values{x: counting(100, 512), y: identity, want: grid(16, 16, func(r, c int) int { return 116 + 32*r + c })},
		func(k *Core, z gmF32, x, y gmF16) {
			DataCopy(l1(k), x, Nd2NzParams{NdNum: 1, NValue: 16, DValue: 32, SrcDValue: 32, DstNzC0Stride: 16, DstNzNStride: 1})
			k.SetWaitFlag(MTE2_MTE1)
			LoadData(l0a(k), l1(k).At(256), oneFractal)
			storeProduct(k, z, y)
		}).onCores(sim.CubeKernel, 1),
	isa.LoadData: inGM(values{x: counting(100, 512), y: identity, want: counting(356, 256)}, func(k *Core, z gmF32, x, y gmF16) {
		LoadData(l0a(k), x, LoadDataParams{StartIndex: 1, RepeatTimes: 1})
		storeProduct(k, z, y)
	}).onCores(sim.CubeKernel, 1),
	isa.LoadDataWithTranspose: inGM(values{x: counting(100, 256), y: identity, want: transposed}, func(k *Core, z gmF32, x, y gmF16) {
		DataCopy(l1(k), x, 256)
		k.SetWaitFlag(MTE2_MTE1)
		LoadDataWithTranspose(l0a(k), l1(k), oneFractal)
		storeProduct(k, z, y)
	}).onCores(sim.CubeKernel, 1),

	// A filter of 1 x 2 on a line of 17 pixels: its second point sees all but the first.
	isa.LoadData3D: inGM(values{x: counting(100, 512), y: identity, want: counting(116, 256)}, func(k *Core, z gmF32, x, y gmF16) {
		DataCopy(l1(k), x, 512)
		k.SetWaitFlag(MTE2_MTE1)
		SetFmatrix(k, Fmatrix{L1H: 1, L1W: 17})
		LoadData3D(l0a(k), l1(k), LoadData3DParams{ChannelSize: 16, Filter: twoWide, MExtension: 16, KStartPt: 16, KExtension: 16})
		storeProduct(k, z, y)
	}).onCores(sim.CubeKernel, 1),
	isa.LoadData3DV1: inUB(values{x: counting(100, 512), want: append(counting(116, 240), slices.Repeat(list{7}, 16)...)},
		func(k *Core, z, _, _ f16) {
			DataCopy(l1(k), Global[Half](k, "x"), 512)
			k.SetWaitFlag(MTE2_MTE1)
			LoadData3DV1(z, l1(k), Fmatrix{L1H: 1, L1W: 16, PadList: [4]int{0, 1}}, 7,
				LoadData3DParamsV1{Filter: twoWide, FetchFilterW: 1, RepeatTime: 1, JumpStride: 1})
		}).on("310p"),
	isa.InitConstValue: inGM(values{y: identity, want: slices.Repeat(list{7}, 256)}, func(k *Core, z gmF32, _, y gmF16) {
		InitConstValue(l0a(k), 7, InitConstValueParams{RepeatTimes: 1, BlockNum: 1})
		storeProduct(k, z, y)
	}).onCores(sim.CubeKernel, 1),
	isa.BroadCastVecToMM: inUB(values{x: counting(100, 48), want: grid(32, 16, func(r, c int) int { return 100 + r/16*32 + c })},
		func(k *Core, z, x, _ f32) {
			c := NewLocalTensor[float32](k, "l0c", CO1, 0, 768)
			BroadCastVecToMM(c, x, DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: 2, DstGap: 1})
			k.PipeBarrier(PIPE_V)
			DataCopyMatrix(z, c, DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: 1}, false)
		}).on("310p"),

	// A(m, k) is m + k, and B(k, n), which is stored by columns, is k - n. Over k, k sums to 120 and k*k to 1240.
	isa.Mmad: inGM(values{
		x:    grid(16, 16, func(m, k int) int { return m + k }),
		y:    grid(16, 16, func(n, k int) int { return k - n }),
		want: grid(16, 16, func(m, n int) int { return 1240 + 120*(m-n) - 16*m*n }),
	}, func(k *Core, z gmF32, x, y gmF16) {
		LoadData(l0a(k), x, oneFractal)
		storeProduct(k, z, y)
	}).onCores(sim.CubeKernel, 1),

	isa.Fixpipe: inGM(values{x: counting(-1, 256), y: identity, want: list{0, 0, 1, old, 15, 16, 17}}, func(k *Core, z gmF32, x, y gmF16) {
		LoadData(l0a(k), x, oneFractal)
		c := product(k, y)
		k.SetWaitFlag(M_FIX)
		Fixpipe(z, c, FixpipeParams{MSize: 2, NSize: 3, SrcStride: 16, DstStride: 4, ReluEn: true})
	}).onCores(sim.CubeKernel, 1),
	isa.DataCopyMatrix: inUB(values{x: counting(100, 256), y: identity, want: counting(100, 256)}, func(k *Core, z, _, _ f16) {
		LoadData(l0a(k), Global[Half](k, "x"), oneFractal)
		c := product(k, Global[Half](k, "y"))
		k.SetWaitFlag(M_V)
		DataCopyMatrix(z, c, DataCopyParams{BlockCount: 1, BlockLen: 1}, false)
	}).on("310p"),
}

var (
	oneFractal = LoadDataParams{RepeatTimes: 1}
	twoWide    = Filter{W: 2, H: 1, StrideW: 1, StrideH: 1, DilationW: 1, DilationH: 1}
	identity   = grid(16, 16, func(r, c int) int {
		if r == c {
			return 1
		}
		return 0
	})
)

func l1(k *Core) f16  { return NewLocalTensor[Half](k, "l1", A1, 0, 512) }
func l0a(k *Core) f16 { return NewLocalTensor[Half](k, "l0a", A2, 0, 256) }

// product multiplies the fractal in L0A by the first of y.
func product(k *Core, y gmF16) f32 {
	l0b, l0c := NewLocalTensor[Half](k, "l0b", B2, 0, 256), NewLocalTensor[float32](k, "l0c", CO1, 0, 256)
	LoadData(l0b, y, oneFractal)
	k.PipeBarrier(PIPE_ALL)
	Mmad(l0c, l0a(k), l0b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true})
	return l0c
}

func storeProduct(k *Core, z gmF32, y gmF16) {
	c := product(k, y)
	k.SetWaitFlag(M_FIX)
	Fixpipe(z, c, FixpipeParams{MSize: 16, NSize: 16, SrcStride: 16, DstStride: 16})
}
