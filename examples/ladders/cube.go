package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// basicMatmulLadder is library-matmul's product from basic instructions.
// Measured by Huawei: asc-devkit, best practices, matmul_basic_api_high_performance. Under the unit flag its Fixpipe
// times include waiting, so they are left out here and in the other ladders.
func basicMatmulLadder() []step {
	return on("910B1", []step{
		{name: "basic-matmul-1", what: "basic instructions", design: basicMatmul[Half]{split: split{4, 2048, 1536}}, sample: 16,
			measured: times{task: 4121.16, core: 3670.7, cube: 3081.664, scalar: 337.343, mte1: 2538.348, mte2: 3552.248}},
		{name: "basic-matmul-2", what: "two passes, for L2", design: basicMatmul[Half]{split: split{4, 1024, 1536}}, sample: 16,
			measured: times{task: 4081.64, core: 3636.85, cube: 3082.158, scalar: 345.139, mte1: 2553.064, mte2: 3487.068}},
	})
}

// matmulGeluLadder fuses basic-matmul-1 with GELU. Its core, scalar and MTE2 times are those of the cube cores.
// Measured by Huawei: asc-devkit, best practices, matmul_gelu_high_performance.
func matmulGeluLadder() []step {
	return on("910B1", []step{
		{name: "matmul-gelu-1", what: "fp32 output", design: basicMatmul[float32]{split: split{4, 2048, 1536}}, sample: 16,
			measured: times{task: 4227.605, core: 3760.55, cube: 3083.197, scalar: 338.636, mte1: 2516.081, mte2: 3685.713}},
		{name: "matmul-gelu-2", what: "GELU on the vector cores", design: basicMatmul[float32]{split: split{4, 2048, 1536}, gelu: true},
			sample: 16,
			measured: times{task: 4236.944, core: 3770.16, vec: 174.327, cube: 3083.235, scalar: 531.971, mte1: 2520.852,
				mte2: 3687.839, mte3: 66.373, vecScalar: 2.016}},
	})
}

const (
	baseM, baseN, baseK = 128, 256, 64
	// One copy into L1 holds this many steps along K.
	stepsA, stepsB = 8, 4
	fractal        = 16
	tileDone       = 0 // a cross-core flag
)

// A basicMatmul writes C as elements of type C.
type basicMatmul[C Half | float32] struct {
	split
	gelu bool
}

func (m basicMatmul[C]) build(shrink int) launch {
	l := launch{args: matmulArgs(tensor.DTypeOf[C](), shrink), Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: m.cores(),
		Main: func(k *Core) {
			if k.IsAIC() {
				m.cubeKernel(k, shrink)
			} else {
				m.vectorKernel(k, shrink)
			}
		}}}
	if m.gelu {
		l.Type = sim.MixedKernel
	}
	return l
}

// eachTile visits a core's base tiles, column by column.
func (m basicMatmul[C]) eachTile(core, shrink int, visit func(row, column, depth int)) {
	for b := range m.blocks(core, shrink) {
		for column := b.column; column < b.column+b.n; column += baseN {
			for row := b.row; row < b.row+b.m; row += baseM {
				visit(row, column, b.depth)
			}
		}
	}
}

func (m basicMatmul[C]) cubeKernel(k *Core, shrink int) {
	const kb = 1 << 10
	c := Global[C](k, "c")
	a := &operand{k: k, gm: Global[Half](k, "a"), rows: baseM, steps: stepsA, firstID: 0}
	b := &operand{k: k, gm: Global[Half](k, "b"), rows: baseN, steps: stepsB, firstID: 2}
	var a2, b2 [2]LocalTensor[Half]
	for half := range 2 {
		a.l1[half] = NewLocalTensor[Half](k, "a1", A1, half*128*kb, baseM*baseK*stepsA)
		b.l1[half] = NewLocalTensor[Half](k, "b1", B1, (2+half)*128*kb, baseN*baseK*stepsB)
		a2[half] = NewLocalTensor[Half](k, "a2", A2, half*32*kb, baseM*baseK)
		b2[half] = NewLocalTensor[Half](k, "b2", B2, half*32*kb, baseN*baseK)
	}
	sum := NewLocalTensor[float32](k, "sum", CO1, 0, baseM*baseN)

	eachFreeFlag(k.SetFlag)
	m.eachTile(k.GetBlockIdx(), shrink, func(row, column, depth int) {
		a.depth, b.depth = depth, depth
		a.fetch(row, 0)
		b.fetch(column, 0)
		for step, steps := 0, depth/baseK; step < steps; step++ {
			half := step % 2
			k.WaitFlag(M_MTE1, half)
			a.use(step, func(l1 LocalTensor[Half]) { loadA(a2[half], l1) })
			b.use(step, func(l1 LocalTensor[Half]) { loadB(b2[half], l1) })
			k.SetFlag(MTE1_M, half)

			k.WaitFlag(MTE1_M, half)
			Mmad(sum, a2[half], b2[half],
				MmadParams{M: baseM, N: baseN, K: baseK, CmatrixInitVal: step == 0, UnitFlag: 2 + (step+1)/steps})
			k.SetFlag(M_MTE1, half)

			b.prefetch(column, step)
			a.prefetch(row, step)
		}
		Fixpipe(c.At(row*side+column), sum, FixpipeParams{MSize: baseM, NSize: baseN, SrcStride: baseM, DstStride: side, UnitFlag: 3})
		if m.gelu {
			k.CrossCoreSetFlag(2, PIPE_FIX, tileDone)
		}
	})
	eachFreeFlag(k.WaitFlag)
}

// eachFreeFlag visits the flags that say that a half of L1 or L0 may be filled.
func eachFreeFlag(visit func(HardEvent, int)) {
	for id := range 4 {
		visit(MTE1_MTE2, id)
	}
	for id := range 2 {
		visit(M_MTE1, id)
	}
}

// An operand is A or B on its way through the two halves of its part of L1, in chunks of several steps along K.
type operand struct {
	k                           *Core
	gm                          GlobalTensor[Half]
	l1                          [2]LocalTensor[Half]
	depth, rows, steps, firstID int
}

func (o *operand) fetch(row, chunk int) {
	width, id := o.steps*baseK, o.firstID+chunk%2
	if chunk*width >= o.depth {
		return
	}
	o.k.WaitFlag(MTE1_MTE2, id)
	DataCopy(o.l1[chunk%2], o.gm.At(row*side+chunk*width),
		Nd2NzParams{NdNum: 1, NValue: o.rows, DValue: width, SrcDValue: side, DstNzC0Stride: o.rows, DstNzNStride: 1})
	o.k.SetFlag(MTE2_MTE1, id)
}

// prefetch asks for the second chunk after the first step, and refills a half after its last.
func (o *operand) prefetch(row, step int) {
	if step == 0 {
		o.fetch(row, 1)
	} else if (step+1)%o.steps == 0 {
		o.fetch(row, step/o.steps+2)
	}
}

// use hands one step's part of L1 to load, between the flags of its half.
func (o *operand) use(step int, load func(l1 LocalTensor[Half])) {
	half, part := step/o.steps%2, step%o.steps
	if part == 0 {
		o.k.WaitFlag(MTE2_MTE1, o.firstID+half)
	}
	load(o.l1[half].At(part * o.rows * baseK))
	if part == o.steps-1 {
		o.k.SetFlag(MTE1_MTE2, o.firstID+half)
	}
}

// loadA turns strips along K into rows of fractals. The vendor does so in one 3D load, of the same bytes.
func loadA(l0, l1 LocalTensor[Half]) {
	const strips = baseK / fractal
	for s := range strips {
		LoadData(l0.At(s*fractal*fractal), l1.At(s*baseM*fractal),
			LoadDataParams{RepeatTimes: baseM / fractal, SrcStride: 1, DstGap: strips - 1})
	}
}

func loadB(l0, l1 LocalTensor[Half]) {
	for s := range baseK / fractal {
		LoadData(l0.At(s*baseN*fractal), l1.At(s*baseN*fractal), LoadDataParams{RepeatTimes: baseN / fractal, SrcStride: 1})
	}
}

// vectorKernel applies GELU, as x / (1 + exp(-1.595769 (x + 0.044715 x³))), to its half of each tile.
func (m basicMatmul[C]) vectorKernel(k *Core, shrink int) {
	const rows, n, size = baseM / 2, baseM / 2 * baseN, 4
	const burst, gap = baseN * size, (side - baseN) * size
	c := Global[float32](k, "c").At(k.GetSubBlockIdx() * rows * side)
	x, y := NewLocalTensor[float32](k, "x", VECIN, 0, n), NewLocalTensor[float32](k, "y", VECOUT, n*size, n)

	m.eachTile(k.GetBlockIdx()/2, shrink, func(row, column, _ int) {
		k.CrossCoreWaitFlag(tileDone)
		DataCopyPad(x, c.At(row*side+column), DataCopyExtParams{BlockCount: rows, BlockLen: burst, SrcStride: gap})
		k.SetWaitFlag(MTE2_V)

		Mul(y, x, x, n)
		Mul(y, y, x, n)
		Muls(y, y, 0.044715, n)
		Add(y, x, y, n)
		Muls(y, y, -1.595769, n)
		Exp(y, y, n)
		Adds(y, y, 1, n)
		Div(y, x, y, n)

		k.SetWaitFlag(V_MTE3)
		DataCopyPad(c.At(row*side+column), y, DataCopyExtParams{BlockCount: rows, BlockLen: burst, DstStride: gap})
		k.SetWaitFlag(MTE3_MTE2)
	})
}
