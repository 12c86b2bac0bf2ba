package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func onCube(main func(k *Core)) sim.Kernel {
	return sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: main}
}

func onVector(main func(k *Core)) sim.Kernel { return sim.Kernel{BlockDim: 1, Main: main} }

// placedAt is 8 KB at the start of a position's memory.
func placedAt[T Element](k *Core, position TPosition) LocalTensor[T] {
	return NewLocalTensor[T](k, position.String(), position, 0, 8<<10/SizeOf[T]())
}

func roomyWorkspace() sim.Arg { return sim.Workspace(tensorOf[uint8](make([]float64, 1<<16))) }

func TestBlockCountLeftOut(t *testing.T) {
	for _, call := range []func(k *Core){
		func(k *Core) {
			DataCopy(placedAt[Half](k, VECIN), GetUserWorkspace[Half](k), DataCopyParams{BlockLen: 2})
		},
		func(k *Core) {
			DataCopyPad(GetUserWorkspace[Half](k), placedAt[Half](k, VECOUT), DataCopyExtParams{BlockLen: 2})
		},
	} {
		requireFault(t, "a2", onVector(call), diag.ZeroField, "warning", "moves nothing", "BlockCount", "default is 1")
	}
	requireFault(t, "310p", onCube(func(k *Core) {
		DataCopyMatrix(placedAt[Half](k, CO2), placedAt[Half](k, CO1), DataCopyParams{BlockLen: 1}, false)
	}), diag.ZeroField, "DataCopyMatrix moves nothing")

	// With a length of 0, Ascend C's default moves nothing either.
	got := inUB[Half](t, "a2", counting(1, 32), func(_ *Core, ub LocalTensor[Half]) {
		DataCopy(ub, ub.At(16), 0)
		DataCopy(ub, ub.At(16), DataCopyParams{})
	})
	assert.Equal(t, counting(1, 32), got)
}

func nd2nzInto[T Element](position TPosition, p Nd2NzParams) sim.Kernel {
	load := func(k *Core) { DataCopy(placedAt[T](k, position), GetUserWorkspace[T](k), p) }
	if position == VECIN {
		return onVector(load)
	}
	return onCube(load)
}

func TestND2NZMayNotWriteTwice(t *testing.T) {
	stripsMeet := Nd2NzParams{NdNum: 1, NValue: 17, DValue: 32, SrcDValue: 32, DstNzC0Stride: 16, DstNzNStride: 1}
	matricesMeet := Nd2NzParams{NdNum: 2, NValue: 2, DValue: 16, SrcDValue: 16, DstNzC0Stride: 16, DstNzNStride: 1, DstNzMatrixStride: 16}
	vendorsExample := Nd2NzParams{NdNum: 2, NValue: 2, DValue: 24, SrcNdMatrixStride: 144, SrcDValue: 48,
		DstNzC0Stride: 11, DstNzNStride: 2, DstNzMatrixStride: 96}
	for _, chip := range []string{"a2", "310p"} {
		for _, position := range []TPosition{A1, VECIN} {
			requireFault(t, chip, nd2nzInto[Half](position, stripsMeet), diag.OperandOverlap, "[512,544) twice")
			requireFault(t, chip, nd2nzInto[Half](position, matricesMeet), diag.OperandOverlap, "[32,64) twice")
			simtest.Launch(t, chip, nd2nzInto[Half](position, vendorsExample), roomyWorkspace())
		}
	}
}

func transposing[T Element](p LoadDataParams) sim.Kernel {
	return onCube(func(k *Core) { LoadDataWithTranspose(placedAt[T](k, B2), placedAt[T](k, B1), p) })
}

func TestTransposedSquaresMayNotMeet(t *testing.T) {
	requireFault(t, "a2", transposing[int8](LoadDataParams{RepeatTimes: 3, SrcStride: 1}), diag.OperandOverlap, "[512,1024) twice")
	// The vendor's two examples, and a square that is one fractal.
	simtest.Launch(t, "a2", transposing[int8](LoadDataParams{RepeatTimes: 3, SrcStride: 1, DstGap: 1}))
	simtest.Launch(t, "a2", transposing[int8](LoadDataParams{RepeatTimes: 3, SrcStride: 1, DstFracGap: 2}))
	simtest.Launch(t, "a2", transposing[Half](LoadDataParams{RepeatTimes: 3, SrcStride: 1}))
}

func TestLoadDataFromGMToL1(t *testing.T) {
	for _, chip := range []string{"a2", "310b", "310p", "910"} {
		// A is fractal 1 of the source, and B fractal 3.
		source := laidOut(256, nil, filledWith(2, 256), nil, filledWith(3, 256))
		got := ofConstants(t, chip, 0, 0, func(k *Core, c LocalTensor[float32], a, b LocalTensor[Half]) {
			l1 := placedAt[Half](k, A1).At(16)
			LoadData(l1, Global[Half](k, "source"), LoadDataParams{StartIndex: 1, RepeatTimes: 2, SrcStride: 2})
			k.SetWaitFlag(MTE2_MTE1)
			LoadData(a, l1, LoadDataParams{RepeatTimes: 1})
			LoadData(b, l1, LoadDataParams{StartIndex: 1, RepeatTimes: 1})
			k.SetWaitFlag(MTE1_M)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true})
		}, sim.In("source", tensorOf[Half](source)))
		assert.Equal(t, filledWith(16*2*3, 256), got, chip)
	}
}

func TestLoadDataFields(t *testing.T) {
	load := func(position TPosition, offset int, p LoadDataParams) sim.Kernel {
		return onCube(func(k *Core) { LoadData(placedAt[Half](k, position).At(offset), GetUserWorkspace[Half](k), p) })
	}
	requireFault(t, "a2", load(A1, 0, LoadDataParams{RepeatTimes: 1, IfTranspose: true}), diag.Parameter, "only out of L1")
	requireFault(t, "a2", load(A1, 8, LoadDataParams{RepeatTimes: 1}), diag.Misaligned, "multiple of 32")
	for _, position := range []TPosition{A1, A2} {
		withGap := load(position, 0, LoadDataParams{RepeatTimes: 2, DstGap: 1})
		requireFault(t, "910", withGap, diag.Parameter, "lacks LoadData with a DstGap")
		simtest.Launch(t, "310p", withGap, roomyWorkspace())
	}
}

func TestTypesAndPathsThatTheVendorLacks(t *testing.T) {
	oneRow := Nd2NzParams{NdNum: 1, NValue: 1, DValue: 32, SrcDValue: 32, DstNzC0Stride: 16, DstNzNStride: 1}
	requireFault(t, "310b", nd2nzInto[Half](VECIN, oneRow), diag.Parameter, "lacks ND2NZ copies into UB")
	requireFault(t, "310p", nd2nzInto[int8](A1, oneRow), diag.Parameter, "lacks an ND2NZ copy of int8 into L1")
	requireFault(t, "a2", nd2nzInto[int64](VECIN, oneRow), diag.Parameter, "lacks an ND2NZ copy of int64 into UB")
	requireFault(t, "a2", transposing[int16](LoadDataParams{RepeatTimes: 1}), diag.Parameter, "lacks LoadDataWithTranspose on int16")

	wide := onVector(func(k *Core) {
		DataCopyPad(placedAt[int64](k, VECIN), GetUserWorkspace[int64](k), DataCopyExtParams{BlockCount: 1, BlockLen: 8})
	})
	requireFault(t, "310b", wide, diag.Parameter, "lacks DataCopyPad on int64")
	simtest.Launch(t, "a2", wide, roomyWorkspace())
}

func TestMatricesMayLieFarApartInUB(t *testing.T) {
	simtest.Launch(t, "a2", onVector(func(k *Core) {
		DataCopy(NewLocalTensor[Half](k, "ub", VECIN, 0, 1<<16), GetUserWorkspace[Half](k),
			Nd2NzParams{NdNum: 2, NValue: 1, DValue: 16, SrcDValue: 16, DstNzC0Stride: 1, DstNzNStride: 1, DstNzMatrixStride: 1 << 15})
	}), roomyWorkspace())
}
