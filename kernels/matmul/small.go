package matmul

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A batch of small matrices, as in window attention, would spend its time in the library's work for each product. So
// this design has no library: it moves a group of whole matrices with each instruction, and only Mmad is for one.

const (
	fractalRows     = isa.FractalRows
	fractalElements = fractalRows * fractalRows
	// The scalar work of finding a group in three tensors, and one matrix in a group or in a batch that broadcasts.
	groupOps, matrixOps = 10, 3
)

// smallTiling has whole matrices as its tiles.
type smallTiling struct {
	*tiling
	group                          int
	l1Buffers, l0Buffers, cBuffers int
}

func fractals(n int) int { return CeilDiv(n, fractalRows) }

// planSmall returns a kernel with no blocks for a call that the library serves better, or alone.
func planSmall(c *sim.TilingContext, t *tiling, cores int) sim.Kernel {
	dtype, products := c.Tensors["a"].DType(), t.batch.Elements()
	tuned := func(name string, otherwise int) int {
		if value, ok := c.Tune[name]; ok {
			return value
		}
		return otherwise
	}
	s := &smallTiling{tiling: t, l0Buffers: tuned("l0-buffers", 2), cBuffers: tuned("l0c-buffers", 2),
		l1Buffers: tuned("buffers", max(1, min(4, c.Chip.EventIDs/2)))}
	a, b := fractals(t.M)*fractals(t.K)*isa.FractalBytes, fractals(t.K)*fractals(t.N)*isa.FractalBytes
	most := min(c.Chip.L0ABytes/(s.l0Buffers*a), c.Chip.L0BBytes/(s.l0Buffers*b), c.Chip.L1TilingBytes/(s.l1Buffers*(a+b)),
		c.Chip.L0CBytes/(s.cBuffers*fractals(t.M)*fractals(t.N)*fractalElements*4), isa.MaxRepeat*isa.FractalBytes/max(a, b))
	const leastEventIDs = 8 // for the queues of L0A and L0B, beside those that a TPipe keeps
	if !c.Chip.Fixpipe || c.Chip.EventIDs < leastEventIDs || dtype == tensor.Int8 || t.hasBias || products == 1 || most == 0 {
		return sim.Kernel{}
	}
	// Four groups or more for each core, so that its pipes overlap.
	group := min(most, CeilDiv(products, 4*cores))
	if c.LikeVendor || c.Tune["base-m"]+c.Tune["base-n"]+c.Tune["base-k"] > 0 {
		group = 0
	}
	if s.group = c.Tuning("group", group); s.group == 0 {
		return sim.Kernel{}
	}
	c.Tuning("buffers", s.l1Buffers)
	c.Tuning("l0-buffers", s.l0Buffers)
	c.Tuning("l0c-buffers", s.cBuffers)
	t.ChooseBypass(c, 0)
	main := smallKernel[Half]
	if dtype == tensor.BFloat16 {
		main = smallKernel[BFloat16]
	}
	return sim.Kernel{Type: sim.CubeKernel, BlockDim: min(cores, products), NoAutoSync: true, Main: func(k *Core) { main(k, s) }}
}

func smallKernel[T Half | BFloat16](k *Core, t *smallTiling) {
	k.GetTilingData()
	pipe, c := NewTPipe(k), Global[T](k, "c")
	a := operand[T]{smallTiling: t, k: k, gm: kit.Input[T](k, "a", t.BypassA), own: t.batchA,
		rows: t.M, columns: t.K, kDown: t.transposeA, stacked: !t.transposeA}
	b := operand[T]{smallTiling: t, k: k, gm: kit.Input[T](k, "b", t.BypassB), own: t.batchB,
		rows: t.N, columns: t.K, kDown: !t.transposeB, stacked: !t.transposeB}
	a.init(pipe, "a", A1, A2)
	b.init(pipe, "b", B1, B2)
	sumFractals := fractals(t.M) * fractals(t.N)
	sumsQueue := NewTQue[float32](pipe, "sums", CO1, t.cBuffers, t.group*sumFractals*fractalElements*4)

	from, to := kit.Share(k, t.batch.Elements(), 1)
	for first, count := range kit.Steps(from, to, t.group) {
		k.Scalar(groupOps)
		a.copyIn(first, count)
		b.copyIn(first, count)
		left, right := a.toL0(count), b.toL0(count)

		sums := sumsQueue.AllocTensor()
		for i := range count {
			k.Scalar(matrixOps)
			// With M = 1, Mmad would read A as a vector and not as fractals.
			Mmad(sums.At(i*sumFractals*fractalElements), left.At(i*a.padded()), right.At(i*b.padded()),
				MmadParams{M: max(2, t.M), N: t.N, K: t.K, CmatrixInitVal: true})
		}
		sumsQueue.EnQue(sums)
		a.l0.FreeTensor(left)
		b.l0.FreeTensor(right)

		sums = sumsQueue.DeQue()
		Fixpipe(c.At(first*t.M*t.N), sums, FixpipeParams{MSize: t.M, NSize: t.N, SrcStride: AlignUp(t.M, fractalRows),
			DstStride: t.N, NdNum: count, SrcNdStride: sumFractals, DstNdStride: t.M * t.N})
		sumsQueue.FreeTensor(sums)
	}
}

// An operand is A or B on its way from GM through L1 to L0.
type operand[T Half | BFloat16] struct {
	*smallTiling
	k      *Core
	gm     GlobalTensor[T]
	own    tensor.Shape // its batch
	l1, l0 TQue[T]
	// A matrix is stored as rows x columns. kDown says that K runs down it.
	rows, columns int
	kDown         bool
	// stacked says that L0 wants the fractals row by row, so L1 has the group as one tall matrix. Otherwise it wants
	// them strip by strip, as each matrix lies in L1 anyway.
	stacked bool
}

func (o *operand[T]) init(pipe *TPipe, name string, l1, l0 TPosition) {
	if o.kDown {
		o.rows, o.columns = o.columns, o.rows
	}
	bytes := o.group * o.padded() * SizeOf[T]()
	o.l1, o.l0 = NewTQue[T](pipe, name+"1", l1, o.l1Buffers, bytes), NewTQue[T](pipe, name+"2", l0, o.l0Buffers, bytes)
}

// padded is the elements of a matrix in whole fractals.
func (o *operand[T]) padded() int { return fractals(o.rows) * fractals(o.columns) * fractalElements }

func (o *operand[T]) copyIn(first, count int) {
	local, rows, size := o.l1.AllocTensor(), AlignUp(o.rows, fractalRows), o.rows*o.columns
	p := Nd2NzParams{NdNum: count, NValue: o.rows, DValue: o.columns, SrcNdMatrixStride: size, SrcDValue: o.columns,
		DstNzC0Stride: rows, DstNzNStride: 1, DstNzMatrixStride: o.padded()}
	if o.stacked {
		p.DstNzC0Stride, p.DstNzMatrixStride = count*rows, rows*fractalRows
	}
	if o.own.Elements() == o.batch.Elements() {
		DataCopy(local, o.gm.At(first*size), p)
	} else {
		p.NdNum = 1
		for i := range count {
			o.k.Scalar(matrixOps * len(o.own))
			DataCopy(local.At(i*p.DstNzMatrixStride), o.gm.At(matrixFor(first+i, o.own, o.batch)*size), p)
		}
	}
	o.l1.EnQue(local)
}

func (o *operand[T]) toL0(count int) LocalTensor[T] {
	src, dst := o.l1.DeQue(), o.l0.AllocTensor()
	strips, tall := 1, count*o.padded()/fractalElements
	if o.stacked {
		strips, tall = fractals(o.columns), count*fractals(o.rows)
	}
	for s := range strips {
		LoadData(dst.At(s*fractalElements), src.At(s*tall*fractalElements),
			LoadDataParams{RepeatTimes: tall, SrcStride: 1, DstGap: strips - 1, IfTranspose: o.kDown})
	}
	o.l1.FreeTensor(src)
	o.l0.EnQue(dst)
	return o.l0.DeQue()
}
