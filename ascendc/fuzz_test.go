package ascendc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A script turns bytes into calls, with operands that are mostly small and now and then at the edge of a field.
type script struct {
	k     *Core
	bytes []byte
}

func (s *script) next() int {
	if len(s.bytes) == 0 {
		return 0
	}
	b := s.bytes[0]
	s.bytes = s.bytes[1:]
	return int(b)
}

func (s *script) number() int {
	edges := []int{-1, 31, 32, 63, 64, 65, 127, 128, 129, 255, 256, 1000, 4095, 4096, 16384, 65535, 65536, 1 << 21, 1<<31 - 1, 1 << 40, 1<<63 - 1, -1 << 63}
	b := s.next()
	if b < len(edges) {
		return edges[b]
	}
	return []int{0, 1, 1, 1, 2, 2, 3, 4, 7, 8, 8, 16, 17}[b%13]
}

func (s *script) flag() bool { return s.next()%2 == 1 }

func (s *script) strides() Strides {
	if s.flag() {
		return Strides{}
	}
	return Stride(s.number(), s.number())
}

func (s *script) repeat() Repeat {
	r := Repeat{Mask: s.number() * (1 + s.next()%4), Times: s.number(), KeepMask: s.next() < 20, Dst: s.strides(), Src0: s.strides(), Src1: s.strides()}
	if s.next() < 60 {
		r.MaskBits = [2]uint64{uint64(s.next()) << (s.next() % 64), uint64(s.next() / 200)}
	}
	return r
}

func (s *script) bursts() DataCopyParams {
	return DataCopyParams{BlockCount: s.number(), BlockLen: s.number(), SrcGap: s.number(), DstGap: s.number()}
}

func local[T Element](s *script, usual TPosition) LocalTensor[T] {
	if s.next() < 10 {
		usual = TPosition(s.next() % 12)
	}
	addr := 0
	if s.next() < 30 { // the end of the memory
		c := s.k.Chip()
		addr = map[TPosition]int{VECIN: c.UBBytes, A1: c.L1Bytes, A2: c.L0ABytes, B2: c.L0BBytes, CO1: c.L0CBytes, C2: 1024}[usual] - 1024
	}
	t := NewLocalTensor[T](s.k, "t", usual, max(0, addr), tensor.DTypeOf[T]().Elements(1024))
	return t.At(s.number() * []int{1, 32, 32, 32, 256, 0, 0, 0}[s.next()%8])
}

func vectorCall[T Element, E Extent](s *script, e E) {
	dst, a, b, bits := local[T](s, VECIN), local[T](s, VECIN), local[T](s, VECIN), local[uint8](s, VECIN)
	order, mode := isa.ReduceOrder(s.next()%5), isa.RoundMode(s.next()%8)
	calls := []func(){
		func() { Add(dst, a, b, e) }, func() { Div(dst, a, b, e) }, func() { Or(dst, a, b, e) }, func() { Exp(dst, a, e) },
		func() { Muls(dst, a, s.number(), e) }, func() { ShiftLeft(dst, a, s.number(), e) }, func() { Duplicate(dst, s.number(), e) },
		func() { CreateVecIndex(dst, s.number(), e) }, func() { Copy(dst, a, e) }, func() { FusedMulAdd(dst, a, b, e) },
		func() { MulAddDst(ReinterpretCast[float32](dst), a, b, e) }, func() { Axpy(ReinterpretCast[float32](dst), a, 2, e) },
		func() { Cast(ReinterpretCast[float32](dst), a, mode, e) }, func() { Cast(dst, ReinterpretCast[float32](a), mode, e) },
		func() { Cast(ReinterpretCast[Int4](dst), a, mode, e) }, func() { Cast(dst, ReinterpretCast[Int4](a), mode, e) },
		func() { Cast(ReinterpretCast[int8](dst), a, mode, e) }, func() { Cast(ReinterpretCast[int64](dst), a, mode, e) },
		func() { Compare(bits, a, b, isa.CmpMode(mode), e) }, func() { CompareScalar(bits, a, 1, isa.CmpMode(mode), e) },
		func() { Select(dst, bits, a, b, isa.SelMode(order), e) }, func() { SelectScalar(dst, bits, a, 1, e) },
		func() { WholeReduceSum(dst, a, e) }, func() { WholeReduceMax(dst, a, e, order) }, func() { BlockReduceMin(dst, a, e) },
		func() { PairReduceSum(dst, a, e) }, func() { ReduceSum(dst, a, b, e) },
		func() { Brcb(dst, a, s.number(), s.strides()) }, func() { Transpose(dst, a) },
		func() { Gather(dst, a, ReinterpretCast[uint32](b), s.number(), s.number()) },
		func() {
			GatherMask(dst, a, s.number(), s.flag(), s.number(), GatherMaskParams{Src0BlockStride: s.number(), RepeatTimes: s.number()})
		},
		func() {
			GatherMask(dst, a, bits, s.flag(), s.number(), GatherMaskParams{Src0BlockStride: 1, RepeatTimes: s.number(), Src1RepeatStride: s.number()})
		},
		func() {
			var to, from [16]LocalTensor[T]
			for i := range to {
				to[i], from[i] = dst.At(32*i), a.At(32*i)
			}
			TransDataTo5HD(to, from, TransDataTo5HDParams{SrcHighHalf: s.flag(), RepeatTimes: s.number(), DstRepStride: s.number(), SrcRepStride: s.number()})
		},
	}
	calls[s.next()%len(calls)]()
}

func transferCall[T Element](s *script) {
	gm := ReinterpretGlobal[T](Global[float32](s.k, []string{"out", "in", "out", "workspace"}[s.next()%4])).At(s.number())
	ext := DataCopyExtParams{BlockCount: s.number(), BlockLen: s.number() * SizeOf[T](), SrcStride: s.number(), DstStride: s.number()}
	load := LoadDataParams{StartIndex: s.number(), RepeatTimes: s.number(), SrcStride: s.number(), DstGap: s.number(), DstFracGap: s.number(), IfTranspose: s.flag()}
	mmad := MmadParams{M: s.number(), N: s.number(), K: s.number(), CmatrixInitVal: s.flag(), UnitFlag: s.next() % 2 * 3}
	fix := FixpipeParams{NSize: s.number(), MSize: s.number(), SrcStride: s.number(), DstStride: s.number(), NZ: s.flag(), ReluEn: s.flag(),
		NdNum: s.number(), SrcNdStride: s.number(), DstNdStride: s.number()}
	nd2nz := Nd2NzParams{NdNum: s.number(), NValue: s.number(), DValue: s.number(), SrcNdMatrixStride: s.number(), SrcDValue: s.number(),
		DstNzC0Stride: s.number(), DstNzNStride: s.number(), DstNzMatrixStride: 32 * s.number()}
	calls := []func(){
		func() { DataCopy(local[T](s, VECIN), gm, s.number()) }, func() { DataCopy(gm, local[T](s, VECIN), s.bursts()) },
		func() { DataCopy(local[T](s, VECIN), gm, s.bursts()) }, func() { DataCopy(local[T](s, A1), local[T](s, VECIN), s.bursts()) },
		func() { DataCopy(local[T](s, VECIN), local[T](s, VECIN), s.bursts()) }, func() { DataCopyPad(gm, local[T](s, VECIN), ext) },
		func() {
			DataCopyPad(local[T](s, VECIN), gm, ext, DataCopyPadExtParams{IsPad: s.flag(), LeftPadding: s.number(), RightPadding: s.number()})
		},
		func() { DataCopy(local[T](s, A1), gm, nd2nz) }, func() { DataCopy(local[T](s, VECIN), gm, nd2nz) },
		func() { LoadData(local[T](s, A2), local[T](s, A1), load) }, func() { LoadData(local[T](s, B2), gm, load) },
		func() { LoadDataWithTranspose(local[T](s, B2), local[T](s, A1), load) },
		func() { Mmad(local[float32](s, CO1), local[T](s, A2), local[T](s, B2), mmad) },
		func() { Mmad(local[int32](s, CO1), local[T](s, A2), local[T](s, B2), mmad) },
		func() {
			MmadWithBias(local[float32](s, CO1), local[T](s, A2), local[T](s, B2), local[float32](s, C2), mmad)
		},
		func() { Fixpipe(gm, local[float32](s, CO1), fix) }, func() { Fixpipe(local[T](s, A1), local[float32](s, CO1), fix) },
		func() { DataCopyMatrix(local[T](s, VECIN), local[float32](s, CO1), s.bursts(), s.flag()) },
		func() { gm.SetValue(s.number(), local[T](s, VECIN).GetValue(s.number())) },
		func() { local[T](s, VECIN).SetValue(s.number(), gm.GetValue(s.number())) },
		func() { SetAtomicAdd[T](s.k) }, func() { DataCacheCleanAndInvalid(gm, CacheLine(s.next()%2)) },
		func() { DumpTensor(local[T](s, VECIN), s.number()) }, func() { DumpTensor(gm, s.number()) },
	}
	calls[s.next()%len(calls)]()
}

func cubeCall[T Element](s *script) {
	k := s.k
	usually := func(n int) int { // a load in 3D has so many fields that it would seldom get past them all
		if s.next() < 12 {
			return s.number()
		}
		return n
	}
	small := func() int { return usually(1 + s.next()%3) }
	image := Fmatrix{L1H: 2 + small(), L1W: 4 * small(), PadList: [4]int{small(), small(), small(), small()}}
	filter := Filter{W: small(), H: small(), StrideW: small(), StrideH: small(), DilationW: small(), DilationH: small()}
	fix := FixpipeParams{NSize: 8 * s.number(), MSize: small(), SrcStride: usually(16), DstStride: s.number(), NZ: s.flag(),
		ChannelSplit: s.next() < 40, NdNum: small(), SrcNdStride: small(), DstNdStride: s.number(), DeqScalar: NewScale(2, s.next(), true)}
	out, to := GetUserWorkspace[T](k), []TPosition{A2, B2}[s.next()%2]
	calls := []func(){
		func() {
			SetFmatrix(k, image)
			SetLoadDataPaddingValue[T](k, s.number())
			LoadData3D(local[T](s, to), local[T](s, A1), LoadData3DParams{ChannelSize: usually(4 << (s.next() % 6)), Filter: filter,
				MStartPt: small(), MExtension: usually(16), KStartPt: usually(0), KExtension: usually(8 << (s.next() % 4)), EnTranspose: s.flag()})
		},
		func() {
			LoadData3DV1(local[T](s, to), local[T](s, A1), image, 1, LoadData3DParamsV1{Filter: filter, LeftTopW: -image.PadList[0],
				LeftTopH: small(), C1Index: usually(0), RepeatTime: small(), JumpStride: small(), AlongM: s.flag(), CSize: s.flag()})
		},
		func() {
			SetLoadDataRepeat(k, LoadDataRepeatParam{RepeatStride: small(), RepeatTime: small(), AlongK: s.flag()})
		},
		func() { SetLoadDataBoundary(k, usually(1024)) }, func() { SetHF32Mode(k, true) },
		func() {
			InitConstValue(local[T](s, []TPosition{to, A1}[s.next()%2]), 1, InitConstValueParams{RepeatTimes: small(), BlockNum: small(), DstGap: s.number()})
		},
		func() { BroadCastVecToMM(local[T](s, CO1), local[T](s, VECIN), s.bursts()) },
		func() { DataCopyBias(local[float32](s, C2), local[Half](s, C1), s.bursts()) },
		func() {
			p := MmadParams{M: s.number(), N: s.number(), K: s.number(), KDirectionAlign: true}
			Mmad(local[float32](s, CO1), local[float32](s, A2), local[float32](s, B2), p)
		},
		func() {
			e := DataCopyEnhancedParams{BlockModeVector: s.flag(), DeqValue: fix.DeqScalar}
			if s.flag() {
				e.DeqTensor = local[uint64](s, VECIN)
			}
			DataCopyEnhanced(local[T](s, VECIN), local[int32](s, CO1), s.bursts(), e)
		},
		func() {
			DataCopyNZ2ND(out, local[T](s, VECIN), Nz2NdParamsFull{NdNum: small(), NValue: small(), DValue: usually(32),
				SrcNdMatrixStride: small(), SrcNStride: small(), DstDStride: usually(40), DstNdMatrixStride: s.number()})
		},
		func() {
			LoadData(local[T](s, A1), out, LoadDataParams{StartIndex: s.number(), RepeatTimes: small(), SrcStride: small(), Descends: true})
		},
		func() { Fixpipe(out, local[float32](s, CO1), fix) },
		func() { FixpipeWithScales(out, local[int32](s, CO1), local[uint64](s, C1), fix) },
		func() { SetFixPipeConfig(k, local[uint64](s, C2PIPE2GM), s.flag()) },
		func() { DataCopyCO12Dst(out, local[int32](s, CO1), QuantMode(s.next()%14), fix) },
	}
	calls[s.next()%len(calls)]()
}

func call[T Element](s *script) {
	k, event, pipe := s.k, HardEvent(s.next()%70), isa.Pipe(s.next()%9)
	switch choice := s.next() % 16; {
	case choice < 3:
		vectorCall[T](s, s.number()*(1+s.next()%16))
	case choice < 7:
		vectorCall[T](s, s.repeat())
	case choice < 8:
		orderingCall[T](s)
	case choice < 11:
		cubeCall[T](s)
	case choice < 15:
		transferCall[T](s)
	default:
		calls := []func(){
			k.SetMaskCount, k.SetMaskNorm, k.SyncAll, func() { k.SetVectorMask(s.number()) }, func() { k.Scalar(s.number()) },
			func() { k.SetVectorMaskBits(uint64(s.number()), uint64(s.number())) }, func() { k.SetFlag(event, s.number()) },
			func() { k.WaitFlag(event, s.number()) }, func() { k.SetWaitFlag(event) }, func() { k.PipeBarrier(pipe) },
			func() { k.CrossCoreSetFlag(s.number(), pipe, s.number()) }, func() { k.CrossCoreWaitFlag(s.number()) },
			func() { NewTQue[T](NewTPipe(k), "q", TPosition(s.next()%12), s.number(), s.number()).AllocTensor() },
		}
		calls[s.next()%len(calls)]()
	}
}

// runScript requires that whatever is wrong with the calls is found as such: a panic would mean that an operand got
// past validation, and out of a simulated memory.
func runScript(t *testing.T, bytes []byte) {
	s := &script{bytes: bytes}
	d := simtest.Device(t, []string{"a2", "310p", "310b", "910"}[s.next()%4])
	options := sim.Options{TimingOnly: s.next() < 50, MaxInstructions: 10_000, Checks: diag.Checks{Off: s.next() < 30}}
	if s.next() < 50 {
		options.Checks.Enable = []diag.Kind{diag.Uninit, diag.DeadStore}
	}
	kernel := sim.Kernel{Type: sim.KernelType(s.next() % 2), BlockDim: 1, NoAutoSync: s.flag()}
	body := s.bytes
	kernel.Main = func(k *Core) {
		for s := (&script{k, body}); len(s.bytes) > 0; {
			[]func(*script){call[Half], call[Half], call[float32], call[float32], call[int16], call[int32], call[int8], call[BFloat16], call[Int4]}[s.next()%9](s)
		}
	}
	floats := func() *tensor.Tensor { return tensor.Must(tensor.Random(tensor.Float32, 1, -9, 9, 2001)) }
	result, _ := d.Launch(t.Context(), kernel, []sim.Arg{sim.In("in", floats()), sim.InOut("out", floats()), sim.Workspace(floats())}, options)
	require.NotNil(t, result)
	for _, f := range result.Diagnostics {
		require.NotEqual(t, diag.Panic, f.Kind, "%q: %s\n%v", bytes, f.Render(), f.Site)
	}
}

func FuzzOperands(f *testing.F) {
	f.Add([]byte("a seed long enough to make a few calls of several kinds, with operands that are in range"))
	f.Fuzz(runScript)
}

func TestRandomOperandsNeverPanic(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for range 3000 {
		bytes := make([]byte, 200)
		_, _ = random.Read(bytes)
		runScript(t, bytes)
	}
}
