package instructions

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// lanes is the length of each call in the benchmark.
const lanes = 4096

// A workout is one long call of the vector unit, on sources between 1 and 100.
type workout struct {
	name, chip string
	args       []sim.Arg
	repeat     func(k *Core, times int)
}

func workoutOf[Z, X, Y Element](call string, body func(k *Core, z LocalTensor[Z], x LocalTensor[X], y LocalTensor[Y])) workout {
	w := workout{name: fmt.Sprintf("%s/%s", call, tensor.DTypeOf[X]()), chip: "a2"}
	if from, to := tensor.DTypeOf[X](), tensor.DTypeOf[Z](); to != from {
		w.name += fmt.Sprint("-", to)
	}
	scattered := func(t tensor.DType, step int) *tensor.Tensor {
		if t == tensor.Uint32 { // offsets, each to another word
			return tensor.Must(tensor.FromFloats(t, grid(1, lanes, func(_, i int) int { return i * step % lanes * 4 })))
		}
		return tensor.Must(tensor.FromFloats(t, grid(1, lanes, func(_, i int) int { return 1 + i*i*step%1009%100 })))
	}
	w.args = []sim.Arg{sim.In("z", scattered(tensor.DTypeOf[Z](), 3)), sim.In("x", scattered(tensor.DTypeOf[X](), 7)),
		sim.In("y", scattered(tensor.DTypeOf[Y](), 11))}
	w.repeat = func(k *Core, times int) {
		z, x, y := long[Z](k, "z", 0), long[X](k, "x", 1), long[Y](k, "y", 2)
		for range times {
			k.PipeBarrier(PIPE_ALL)
			body(k, z, x, y)
		}
		k.ResetMask()
	}
	return w
}

func long[T Element](k *Core, name string, slot int) LocalTensor[T] {
	t := NewLocalTensor[T](k, name, VECCALC, slot*lanes*SizeOf[int64](), lanes)
	DataCopy(t, Global[T](k, name), lanes)
	return t
}

func (w workout) on(chip string) workout {
	w.chip = chip
	return w
}

func (w workout) run(tb testing.TB, times int, listeners ...sim.Listener) {
	kernel := sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) { w.repeat(k, times) }}
	result, err := simtest.Device(tb, w.chip).Launch(tb.Context(), kernel, w.args, sim.Options{Listeners: listeners, MaxInstructions: 1 << 40})
	require.NoError(tb, err, w.name)
	require.True(tb, result.Completed, w.name)
}

func ofTwo[Z, X Element](name string, call func(z LocalTensor[Z], x, y LocalTensor[X], n int)) workout {
	return workoutOf(name, func(_ *Core, z LocalTensor[Z], x, y LocalTensor[X]) { call(z, x, y, lanes) })
}

func ofOne[T Element](name string, call func(z, x LocalTensor[T], n int)) workout {
	return workoutOf(name, func(_ *Core, z, x, _ LocalTensor[T]) { call(z, x, lanes) })
}

func withScalar[T Element](name string, call func(z, x LocalTensor[T], scalar, n int)) workout {
	return workoutOf(name, func(_ *Core, z, x, _ LocalTensor[T]) { call(z, x, 2, lanes) })
}

func casting[Z, X Element](mode RoundMode) workout {
	return workoutOf("Cast", func(_ *Core, z LocalTensor[Z], x, _ LocalTensor[X]) { Cast(z, x, mode, lanes) })
}

func everyOther[T Element]() Repeat {
	r := Repeat{MaskBits: [2]uint64{0x5555555555555555}, Times: lanes * SizeOf[T]() / isa.RepeatBytes}
	if SizeOf[T]() == 2 {
		r.MaskBits[1] = r.MaskBits[0]
	}
	return r
}

func numberWorkouts[T Element]() []workout {
	return []workout{
		ofTwo("Add", Add[T, int]), ofTwo("Sub", Sub[T, int]), ofTwo("Mul", Mul[T, int]), ofTwo("Max", Max[T, int]), ofTwo("Min", Min[T, int]),
		withScalar("Adds", Adds[T, int, int]), withScalar("Muls", Muls[T, int, int]),
		withScalar("Maxs", Maxs[T, int, int]), withScalar("Mins", Mins[T, int, int]),
		workoutOf("AddByBits", func(_ *Core, z, x, y LocalTensor[T]) { Add(z, x, y, everyOther[T]()) }),
		workoutOf("Duplicate", func(_ *Core, z, _, _ LocalTensor[T]) { Duplicate(z, 2, lanes) }),
		workoutOf("CreateVecIndex", func(_ *Core, z, _, _ LocalTensor[T]) { CreateVecIndex(z, 2, lanes) }).on("310b"),
	}
}

func floatWorkouts[T Element]() []workout {
	type local = LocalTensor[T]
	perRepeat := isa.RepeatBytes / SizeOf[T]()
	whole := Repeat{Mask: perRepeat, Times: lanes / perRepeat}
	// These start from a tenth of x in z, so that they stay finite. Their time includes that of Muls.
	afterScaling := func(name string, call func(z, y local, n int)) workout {
		return workoutOf(name, func(k *Core, z, x, y local) {
			Muls(z, x, 0.1, lanes)
			k.PipeBarrier(PIPE_V)
			call(z, y, lanes)
		})
	}
	accumulating := func(name string, call func(z, x, y local, n int)) workout {
		return afterScaling(name, func(z, y local, n int) { call(z, y, y, n) })
	}
	return append(numberWorkouts[T](),
		ofTwo("Div", Div[T, int]), ofTwo("AddRelu", AddRelu[T, int]), ofTwo("SubRelu", SubRelu[T, int]),
		accumulating("MulAddDst", MulAddDst[T, T, int]), accumulating("FusedMulAdd", FusedMulAdd[T, int]),
		accumulating("MulAddRelu", MulAddRelu[T, int]), accumulating("Axpy", func(z, x, _ local, n int) { Axpy(z, x, 2, n) }),
		withScalar("LeakyRelu", LeakyRelu[T, int, int]), ofOne("Relu", Relu[T, int]), ofOne("Abs", Abs[T, int]),
		afterScaling("Exp", func(z, _ local, n int) { Exp(z, z, n) }),
		ofOne("Ln", Ln[T, int]), ofOne("Sqrt", Sqrt[T, int]), ofOne("Reciprocal", Reciprocal[T, int]), ofOne("Rsqrt", Rsqrt[T, int]),
		ofOne("Copy", func(z, x local, _ int) { Copy(z, x, whole) }),
		ofOne("Brcb", func(z, x local, n int) { Brcb(z, x, n/perRepeat, Stride(1, 8)) }),

		ofOne("WholeReduceSum", WholeReduceSum[T, int]), ofOne("PairReduceSum", PairReduceSum[T, int]),
		ofOne("WholeReduceMax", func(z, x local, n int) { WholeReduceMax(z, x, n, ORDER_VALUE_INDEX) }),
		ofOne("WholeReduceMin", func(z, x local, n int) { WholeReduceMin(z, x, n, ORDER_ONLY_VALUE) }),
		ofOne("BlockReduceSum", BlockReduceSum[T, int]), ofOne("BlockReduceMax", BlockReduceMax[T, int]),
		ofOne("BlockReduceSumByBits", func(z, x local, _ int) { BlockReduceSum(z, x, everyOther[T]()) }),
		ofOne("BlockReduceMin", BlockReduceMin[T, int]),
		afterScaling("ReduceSum", func(z, work local, n int) { ReduceSum(z, z, work, n) }),

		ofTwo("Compare", func(z u8, x, y local, n int) { Compare(z, x, y, GT, n) }),
		ofTwo("CompareScalar", func(z u8, x, _ local, n int) { CompareScalar(z, x, 50, LT, n) }),
		workoutOf("Select", func(_ *Core, z, x local, bits u8) { SelectScalar(z, bits, x, 7, lanes) }),
		ofOne("GatherMask", func(z, x local, _ int) {
			const oddLanes = 2
			GatherMask(z, x, oddLanes, false, 0, GatherMaskParams{Src0BlockStride: 1, RepeatTimes: whole.Times, Src0RepeatStride: 8})
		}),
		ofOne("TransDataTo5HD", func(z, x local, n int) {
			var dst, src [16]local
			for i := range dst {
				dst[i], src[i] = z.At(i*perRepeat/8), x.At(i*perRepeat/8)
			}
			TransDataTo5HD(dst, src, TransDataTo5HDParams{RepeatTimes: whole.Times / 2, DstRepStride: 16, SrcRepStride: 16})
		}),
	)
}

func allWorkouts() []workout {
	return slices.Concat(floatWorkouts[float32](), floatWorkouts[Half](), numberWorkouts[int32](), numberWorkouts[int16](), []workout{
		ofTwo("And", And[uint16, int]), ofTwo("Or", Or[uint16, int]), ofOne("Not", Not[uint16, int]),
		withScalar("ShiftLeft", ShiftLeft[int32, int, int]), withScalar("ShiftRight", ShiftRight[uint16, int, int]),
		withScalar("ShiftRightRound", ShiftRightRound[int16, int, int]),
		ofTwo("MulAddDst", MulAddDst[float32, Half, int]),

		casting[float32, Half](CAST_NONE), casting[Half, float32](CAST_RINT), casting[BFloat16, float32](CAST_RINT),
		casting[float32, float32](CAST_FLOOR), casting[int32, float32](CAST_RINT), casting[float32, int32](CAST_NONE),
		casting[int8, Half](CAST_RINT), casting[Half, int8](CAST_NONE), casting[int16, Half](CAST_TRUNC),
		casting[int64, int32](CAST_NONE), casting[int32, int64](CAST_NONE),
		ofTwo("CastByBits", func(z f16, x, _ f32, _ int) { Cast(z, x, CAST_RINT, everyOther[float32]()) }),
		ofTwo("AddReluCast", AddReluCast[int8, Half, int]), ofTwo("SubReluCast", SubReluCast[Half, float32, int]),
		ofTwo("MulCast", MulCast[uint8, Half, int]),
		workoutOf("Cast", func(k *Core, z f16, x, _ s32) {
			SetDeqScale(k, 0.25)
			Cast(z, x, CAST_NONE, lanes)
		}),
		workoutOf("AddDeqRelu", func(k *Core, z f16, x, y s32) {
			SetDeqScale(k, 0.25)
			AddDeqRelu(z, x, y, lanes)
		}).on("310p"),
		workoutOf("CastDequant", func(k *Core, z, x, _ LocalTensor[int16]) {
			SetDeqScaleOffset(k, 0.5, 1, true)
			CastDequant(ReinterpretCast[int8](z), x, false, false, lanes)
		}),

		ofOne("Transpose", func(z, x f16, n int) {
			for at := 0; at < n; at += 256 {
				Transpose(z.At(at), x.At(at))
			}
		}),
		workoutOf("Gather", func(_ *Core, z, x f32, offsets u32) { Gather(z, x, offsets, 0, lanes) }),
		workoutOf("Gatherb", func(k *Core, z, x, offsets u32) {
			Duplicate(offsets, BlockBytes, lanes/8)
			k.PipeBarrier(PIPE_V)
			Gatherb(z, x, offsets, lanes/64, Stride(1, 8))
		}),
		workoutOf("Scatter", func(_ *Core, z, x f32, offsets u32) { Scatter(z, x, offsets, 0, lanes) }).on("310p"),
		workoutOf("ScatterApart", func(_ *Core, z f32, x f16, offsets u32) { // to every other element
			Scatter(ReinterpretCast[Half](z), x, offsets, 0, lanes)
		}).on("310p"),
		workoutOf("Sort32", func(_ *Core, z LocalTensor[int64], x f32, indices u32) {
			Sort32(ReinterpretCast[float32](z), x, indices, lanes/32)
		}),
		ofTwo("MrgSort", func(z, x, y f32, n int) {
			MrgSort(z, MrgSortSrcList[float32]{x, y}, MrgSort4Info{ElementLengths: [4]int{n / 4, n / 4}, ValidBit: 3, RepeatTimes: 1})
		}),
		ofTwo("MrgSort4", func(z, x, y f16, n int) {
			MrgSort4(z, MrgSortSrcList[Half]{x, y}, MrgSort4Info{ElementLengths: [4]int{n / 16, n / 16}, ValidBit: 3, RepeatTimes: 1})
		}).on("310p"),
		ofOne("RpSort16", func(z, x f32, n int) { RpSort16(z, x, n/128) }).on("310p"),
		ofOne("ProposalConcat", func(z, x f16, n int) { ProposalConcat(z, x, n/128, 2) }).on("310p"),
		ofOne("ProposalExtract", func(z, x f32, n int) { ProposalExtract(z, x, n/128, 5) }).on("310p"),
	})
}

// BenchmarkVector shows which instructions are far slower on the host than their neighbours. All checks are on.
func BenchmarkVector(b *testing.B) {
	for _, w := range allWorkouts() {
		b.Run(w.name, func(b *testing.B) {
			w.run(b, b.N)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/lanes, "ns/lane")
		})
	}
}

func TestTheBenchmarkHasEveryVectorInstruction(t *testing.T) {
	missing := maps.Clone(vectorCases)
	for _, short := range []isa.Op{isa.SetVectorMask, isa.SetCmpMask, isa.GetCmpMask, isa.CompareToRegister} {
		delete(missing, short) // they fill or empty a register
	}
	for _, w := range allWorkouts() {
		var r run
		w.run(t, 1, &r)
		for _, e := range r.events {
			delete(missing, e.Instr.Op)
		}
	}
	assert.Empty(t, slices.Collect(maps.Keys(missing)))
}
