package main

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// quantMatmulLadder multiplies groups of int8 rows by their weights, and the vector cores scale the sums and apply GELU.
// Measured by Huawei: asc-devkit, best practices, quant_group_matmul_high_performance. Its core, scalar and MTE2 times
// are those of the cube cores. The later steps issue what the first does, so their longer scalar times (144 and 197 us)
// must include waiting, and are left out.
func quantMatmulLadder() []step {
	return on("910B1", []step{
		{name: "quant-matmul-0", what: "one vector core", design: quantMatmul{vectors: 1, slots: 1}, sample: 4,
			measured: times{task: 583.512, core: 564.06, vec: 471.71, cube: 192.02, scalar: 115.317, mte1: 168.645, mte2: 141.648,
				mte3: 94.682, vecScalar: 228.275}},
		{name: "quant-matmul-1", what: "two", design: quantMatmul{vectors: 2, slots: 1}, sample: 4,
			measured: times{task: 353.887, core: 344.01, vec: 235.871, cube: 192.612, mte1: 170.031, mte2: 160.396,
				mte3: 56.494, vecScalar: 122.424}},
		{name: "quant-matmul-2", what: "four slots between them", design: quantMatmul{vectors: 2, slots: 4}, sample: 4,
			measured: times{task: 299.286, core: 288.65, vec: 235.872, cube: 193.576, mte1: 173.003, mte2: 170.193,
				mte3: 56.645, vecScalar: 126.227}},
	})
}

// In a quantMatmul each cube core hands its tiles to some vector cores, through a ring of slots in GM.
type quantMatmul struct{ vectors, slots int }

const (
	quantCores, quantGroups, groupRows, quantDepth = 24, 8, 1024, 1024
	// A unit of work is baseM rows of so many columns. A vector core takes a tile in strips of stripRows.
	unitColumns, stripRows = 1024, 24
	slotFull, slotFree     = 0, 1 // cross-core flags
)

func (q quantMatmul) build(shrink int) launch {
	groups, kind := CeilDiv(quantGroups, shrink), sim.MixedKernel
	if q.vectors == 1 {
		kind = sim.Mixed1To1Kernel
	}
	return launch{
		Kernel: sim.Kernel{Type: kind, BlockDim: quantCores, Main: func(k *Core) {
			if k.IsAIC() {
				q.cubeKernel(k, groups)
			} else {
				q.vectorKernel(k, groups)
			}
		}},
		args: []sim.Arg{
			sim.In("x", placeholder(tensor.Int8, groups*groupRows, quantDepth)),
			sim.In("weight", placeholder(tensor.Int8, groups, quantDepth, side)),
			sim.In("columnScales", placeholder(tensor.Float32, groups, side)),
			sim.In("rowScales", placeholder(tensor.Float32, groups*groupRows)),
			sim.Out("y", placeholder(tensor.Float16, groups*groupRows, side)),
			sim.Workspace(placeholder(tensor.Int32, q.slots*quantCores, baseM*baseN)),
		},
	}
}

// units deals the work out in turn, and gives the first row and column of a core's.
func units(core, groups int) iter.Seq2[int, int] {
	const across = side / unitColumns
	return func(yield func(int, int) bool) {
		for unit := core; unit < groups*groupRows/baseM*across; unit += quantCores {
			if !yield(unit/across*baseM, unit%across*unitColumns) {
				return
			}
		}
	}
}

func (q quantMatmul) slot(k *Core, core, tile int) GlobalTensor[int32] {
	return GetUserWorkspace[int32](k).At((tile%q.slots*quantCores + core) * baseM * baseN)
}

func (q quantMatmul) cubeKernel(k *Core, groups int) {
	x, weight := Global[int8](k, "x"), Global[int8](k, "weight")
	mm := NewMatmulWith[int8, int32](NewTPipe(k), TCubeTiling{
		M: groupRows, N: side, K: quantDepth, SingleCoreM: baseM, SingleCoreN: unitColumns, SingleCoreK: quantDepth,
		BaseM: baseM, BaseN: baseN, BaseK: 128, StepKa: 8, DepthA1: 16, StepKb: 4, DepthB1: 8, DbL0AB: 2, DbL0C: 1,
		UnitFlag: true, Constant: true,
	}, MatmulConfig{FormatB: FORMAT_NZ})

	tiles := 0
	for row, column := range units(k.GetBlockIdx(), groups) {
		mm.SetTensorA(x.At(row*quantDepth), false)
		mm.SetTensorB(weight.At((row/groupRows*side+column)*quantDepth), false)
		for ; mm.Iterate(); tiles++ {
			if tiles >= q.slots {
				k.CrossCoreWaitFlag(slotFree)
			}
			mm.GetSequentialTensorC(q.slot(k, k.GetBlockIdx(), tiles))
			k.CrossCoreSetFlag(2, PIPE_FIX, slotFull)
		}
	}
	for range min(tiles, q.slots) {
		k.CrossCoreWaitFlag(slotFree)
	}
	mm.End()
}

func (q quantMatmul) vectorKernel(k *Core, groups int) {
	e, core := newEpilogue(k), k.GetBlockIdx()/q.vectors
	columnScales := Global[float32](k, "columnScales")
	tiles, strips := 0, 0
	for row, left := range units(core, groups) {
		for column := left; column < left+unitColumns; column, tiles = column+baseN, tiles+1 {
			scales := fetch(e.columnScales, columnScales.At(row/groupRows*side+column), baseN)
			k.CrossCoreWaitFlag(slotFull)
			for down := 0; down < baseM; down += stripRows {
				if strips++; strips%q.vectors == k.GetSubBlockIdx() {
					e.strip(q.slot(k, core, tiles).At(down*baseN), scales, row+down, column, min(stripRows, baseM-down))
				}
			}
			e.columnScales.FreeTensor(scales)
			k.CrossCoreSetFlag(2, PIPE_MTE2, slotFree)
		}
	}
}

// An epilogue has a vector core's buffers.
type epilogue struct {
	k                       *Core
	columnScales, rowScales TQue[float32]
	sums                    TQue[int32]
	results                 TQue[Half]
	work                    LocalTensor[float32]
}

const stripSize = stripRows * baseN

func newEpilogue(k *Core) epilogue {
	pipe := NewTPipe(k)
	return epilogue{k: k,
		columnScales: NewTQue[float32](pipe, "columnScales", VECIN, 2, baseN*SizeOf[float32]()),
		rowScales:    NewTQue[float32](pipe, "rowScales", VECIN, 2, baseM*SizeOf[float32]()),
		sums:         NewTQue[int32](pipe, "sums", VECIN, 2, stripSize*SizeOf[int32]()),
		results:      NewTQue[Half](pipe, "results", VECOUT, 2, stripSize*SizeOf[Half]()),
		work:         NewTBuf[float32](pipe, "work", VECCALC, 4*stripSize*SizeOf[float32]()).Get(),
	}
}

func fetch(queue TQue[float32], from GlobalTensor[float32], n int) LocalTensor[float32] {
	local := queue.AllocTensor()
	DataCopy(local, from, n)
	queue.EnQue(local)
	return queue.DeQue()
}

func (e epilogue) strip(from GlobalTensor[int32], columnScales LocalTensor[float32], row, column, rows int) {
	k, n := e.k, rows*baseN
	byColumn, factors, byBoth, activated := e.work, e.work.At(stripSize), e.work.At(2*stripSize), e.work.At(3*stripSize)
	scratch := ReinterpretCast[uint8](byBoth)

	sums := e.sums.AllocTensor()
	DataCopy(sums, from, DataCopyParams{BlockCount: rows, BlockLen: baseN / floatsPerBlock})
	e.sums.EnQue(sums)
	rowScales := fetch(e.rowScales, Global[float32](k, "rowScales").At(row), rows)
	Broadcast(factors, rowScales, tensor.Shape{rows, baseN}, tensor.Shape{rows, 1}, 1, LibraryParams{SharedTmpBuffer: scratch})
	e.rowScales.FreeTensor(rowScales)

	sums = e.sums.DeQue()
	AscendDequant(byColumn, sums, PerChannel(columnScales), DequantParams{M: rows, N: baseN, CalCount: baseN, SharedTmpBuffer: scratch})
	k.PipeBarrier(PIPE_V)
	e.sums.FreeTensor(sums)
	Mul(byBoth, byColumn, factors, n)
	k.PipeBarrier(PIPE_V)
	FasterGelu(activated, byBoth, n, GeluParams{SharedTmpBuffer: ReinterpretCast[uint8](byColumn)})
	k.PipeBarrier(PIPE_V)
	result := e.results.AllocTensor()
	Cast(result, activated, CAST_NONE, n)
	k.PipeBarrier(PIPE_V)
	e.results.EnQue(result)

	result = e.results.DeQue()
	DataCopy(Global[Half](k, "y").At(row*side+column), result,
		DataCopyParams{BlockCount: rows, BlockLen: baseN / fractal, DstGap: (side - baseN) / fractal})
	e.results.FreeTensor(result)
}
