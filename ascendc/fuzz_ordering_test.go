package ascendc_test

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// orderingCall sorts, changes a layout, or uses the compare register. Most of these want operands that lie apart.
func orderingCall[T Element](s *script) {
	k := s.k
	usually := func(n int) int {
		if s.next() < 20 {
			return s.number()
		}
		return n
	}
	small := func() int { return usually(1 + s.next()%3) }
	apart := func(slot int) LocalTensor[T] {
		if s.next() < 20 {
			return local[T](s, VECIN)
		}
		return NewLocalTensor[T](k, "t", VECIN, slot<<15, tensor.DTypeOf[T]().Elements(1<<15))
	}
	dst, a, b, c := apart(0), apart(1), apart(2), apart(3)
	words, tmp, gm := ReinterpretCast[uint32](b), ReinterpretCast[uint8](c), GetUserWorkspace[T](k)
	lists := MrgSortSrcList[T]{a, b, c, a}
	merge := MrgSort4Info{ElementLengths: [4]int{s.number(), s.number(), s.number(), s.number()},
		IfExhaustedSuspension: s.flag(), ValidBit: usually(15 >> (s.next() % 3)), RepeatTimes: usually(1)}
	calls := []func(){
		func() { Sort32(dst, a, words, s.number()) }, func() { RpSort16(dst, a, s.number()) },
		func() { MrgSort(dst, lists, merge) }, func() { MrgSortLists(dst, lists, merge) }, func() { GetMrgSortResult(k) },
		func() { ProposalConcat(dst, a, s.number(), s.number()) }, func() { ProposalExtract(dst, a, s.number(), s.number()) },
		func() { Sort(dst, Concat(a, c, s.number()), words, c, s.number(), s.flag()) }, func() { Extract(dst, words, a, s.number()) },
		func() { Gatherb(dst, a, words, s.number(), s.strides()) }, func() { Scatter(dst, a, words, s.number(), s.number()) },
		func() { Duplicate(words, 32*s.number(), 512); Scatter(dst, a, words, 0, s.repeat()) },
		func() { Duplicate(words, 32*s.number(), 512); GatherByRepeat(dst, a, words, 0, s.repeat()) },
		func() { CompareToRegister(a, b, isa.CmpMode(s.next()%7), s.repeat()); GetCmpMask(dst) },
		func() { SetCmpMask(c); SelectScalarByRegister(dst, tmp, a, s.repeat()) },
		func() {
			Duplicate(words, 32*s.number(), 8)
			SetCmpMask(words)
			SelectByRegister(dst, a, c, isa.SelMode(s.next()%4), s.repeat())
		},
		func() {
			p := TopKProblem{Inner: 32 * small(), Outter: small(), K: s.number(), DataTypeSize: SizeOf[T](), IsSmall: s.flag(), IsSmallest: s.flag()}
			tiling, _ := TopKTilingFunc(k.Chip(), p)
			TopK(dst, ReinterpretCast[int32](b), a, p.K, tiling, TopKParams{Outter: usually(p.Outter), Inner: p.Inner, N: usually(p.Inner),
				IsSmall: p.IsSmall, IsSmallest: p.IsSmallest, SharedTmpBuffer: tmp})
		},
		func() { TransposeNCHW2NHWC(dst, a, tmp, Images{N: small(), C: small(), H: small(), W: usually(32)}) },
		func() { TransposeNHWC2NCHW(dst, a, tmp, Images{N: small(), C: small(), H: small(), W: usually(32)}) },
		func() {
			how, shape := TransposeType(s.next()%9), tensor.Shape{small(), small(), s.number(), s.number()}
			if how == TRANSPOSE_ND2ND_ONLY {
				shape = tensor.Shape{16 * small(), 16 * small()}
			}
			tiling, _ := GetTransposeTilingInfo(shape, usually(2048), SizeOf[T](), how)
			tiling[s.next()%len(tiling)] += usually(0)
			ConfusionTranspose(dst, a, how, tiling, LibraryParams{SharedTmpBuffer: tmp})
		},
		func() {
			config, n, d, h := TransDataConfig(s.next()%6), small(), small(), s.number()
			from, to := tensor.Shape{n, s.number(), d, h, 1}, tensor.Shape{n, d, 1, h, 1, 16}
			if config >= NCDHW_TO_FRACTAL_Z_3D {
				to = tensor.Shape{d, 1, h, 1, 1, 16, 16}
			}
			if config%2 == 0 {
				from, to = to, from
			}
			TransData(dst, a, config, from, to, LibraryParams{SharedTmpBuffer: tmp})
		},
		func() {
			slice := func() SliceInfo {
				return SliceInfo{StartIndex: usually(0), EndIndex: usually(31), Stride: usually(0), BurstLen: usually(1), ShapeValue: usually(32)}
			}
			slices := []SliceInfo{slice(), slice(), slice()}[:s.next()%4]
			DataCopySlice[T](dst, gm, slices, slices)
		},
		func() {
			DataCopyNZ2ND(gm, a, Nz2NdParamsFull{NdNum: small(), NValue: s.number(), DValue: 16 * small(), SrcNdMatrixStride: small(),
				SrcNStride: s.number(), DstDStride: usually(64), DstNdMatrixStride: s.number()})
		},
	}
	calls[s.next()%len(calls)]()
}
