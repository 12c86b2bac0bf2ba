package ordering

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// places goes through a shape in C order.
func places(shape ...int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		place := make([]int, len(shape))
		for i := range tensor.Shape(shape).Elements() {
			for axis, size := range slices.Backward(shape) {
				place[axis], i = i%size, i/size
			}
			if !yield(place) {
				return
			}
		}
	}
}

// offset takes pairs of an index and its axis's size, from the outermost on.
func offset(pairs ...int) (at int) {
	for pair := range slices.Chunk(pairs, 2) {
		at = at*pair[1] + pair[0]
	}
	return at
}

func checkImages[T Element](t *testing.T, chipName string, shape Images) {
	t.Helper()
	pixels, tileBytes := shape.H*shape.W, 1024/min(2, SizeOf[T]())
	b, given := &bench{}, each(shape.N*shape.C*pixels, func(i int) int { return i % 251 })
	src, there, back := holding[T](b, given), roomFor[T](b, len(given)), roomFor[T](b, len(given))
	b.run(t, chipName, func() {
		TransposeNCHW2NHWC(there.ub(), src.ub(), scratch[uint8](b, (shape.C+2)*tileBytes), shape)
		b.PipeBarrier(PIPE_V)
		TransposeNHWC2NCHW(back.ub(), there.ub(), scratch[uint8](b, (2*shape.C+1)*tileBytes), shape)
	})
	var want []float64
	for p := range places(shape.N, pixels, shape.C) {
		want = append(want, given[offset(p[0], shape.N, p[2], shape.C, p[1], pixels)])
	}
	assert.Equal(t, want, there.values(), "%+v of %s", shape, tensor.DTypeOf[T]())
	assert.Equal(t, given, back.values(), "%+v of %s", shape, tensor.DTypeOf[T]())
}

func TestNCHWToNHWCAndBack(t *testing.T) {
	for _, chipName := range []string{"a2", "310p"} {
		checkImages[Half](t, chipName, Images{N: 2, C: 3, H: 4, W: 8})
		checkImages[Half](t, chipName, Images{N: 2, C: 1, H: 4, W: 4})
		checkImages[float32](t, chipName, Images{N: 2, C: 5, H: 3, W: 8})
		checkImages[uint8](t, chipName, Images{N: 1, C: 3, H: 8, W: 8})
	}
}

// checkTransData returns the benches of the way there and back.
func checkTransData(t *testing.T, there, back TransDataConfig, n, c, d, h, w int) (packing, unpacking *bench) {
	t.Helper()
	n1, c1, plane := CeilDiv(n, 16), CeilDiv(c, 16), AlignUp(h*w, 16)
	plainShape, packedShape := tensor.Shape{n, c, d, h, w}, tensor.Shape{n, d, c1, h, w, 16}
	packedAt := func(p []int) int { return offset(p[0], n, p[2], d, p[1]/16, c1, p[3], h*w, p[1]%16, 16) }
	if there == NCDHW_TO_FRACTAL_Z_3D {
		packedShape = tensor.Shape{d, c1, h, w, n1, 16, 16}
		packedAt = func(p []int) int { return offset(p[2], d, p[1]/16, c1, p[3], h*w, p[0], n1*16, p[1]%16, 16) }
	}
	plainAt := func(p []int) int { return offset(p[0], n, p[1], c, p[2], d, p[3], plane) }
	plain, packed := each(n*c*d*plane, func(i int) int { return 1 + i }), make([]float64, packedShape.Elements())
	for p := range places(n, c, d, h*w) {
		packed[packedAt(p)] = plain[plainAt(p)]
	}
	convert := func(config TransDataConfig, given []float64, count int, from, to tensor.Shape) (*bench, []float64) {
		bytes, err := GetTransDataTmpSize(config, from, to)
		require.NoError(t, err)
		b := &bench{}
		src, dst, tmp := holding[uint16](b, given), roomFor[uint16](b, count), roomFor[uint8](b, bytes)
		b.run(t, "a2", func() { TransData(dst.ub(), src.ub(), config, from, to, LibraryParams{SharedTmpBuffer: tmp.ub()}) })
		return b, dst.values()
	}
	packing, got := convert(there, plain, len(packed), plainShape, packedShape)
	require.Equal(t, packed, got, plainShape)
	unpacking, got = convert(back, packed, len(plain), packedShape, plainShape)
	for p := range places(n, c, d, h*w) {
		require.Equal(t, plain[plainAt(p)], got[plainAt(p)], "%v of %v", p, plainShape)
	}
	return packing, unpacking
}

func TestTransData(t *testing.T) {
	for _, s := range [][5]int{{16, 16, 1, 4, 4}, {16, 32, 1, 3, 5}, {1, 1, 1, 1, 1}, {3, 20, 2, 3, 3}, {18, 5, 2, 1, 7}, {17, 17, 1, 2, 8}} {
		checkTransData(t, NCDHW_TO_NDC1HWC0, NDC1HWC0_TO_NCDHW, s[0], s[1], s[2], s[3], s[4])
		checkTransData(t, NCDHW_TO_FRACTAL_Z_3D, FRACTAL_Z_3D_TO_NCDHW, s[0], s[1], s[2], s[3], s[4])
	}
	checkTransData(t, NCDHW_TO_NDC1HWC0, NDC1HWC0_TO_NCDHW, 2, 3, 5, 9, 9) // the dropped channels outgrow their tile
}

// The figures are those of the vendor's loops and formulas for N = 3, C1 = 2, D = 2 and a plane of 9.
func TestStepsAndScratchOfTransData(t *testing.T) {
	there, back := checkTransData(t, NCDHW_TO_NDC1HWC0, NDC1HWC0_TO_NCDHW, 3, 20, 2, 3, 3)
	assert.Equal(t, map[isa.Op]int{isa.Duplicate: 1, isa.TransDataTo5HD: 6, isa.DataCopy: 6}, there.vectorPipe)
	assert.Equal(t, map[isa.Op]int{isa.TransDataTo5HD: 6, isa.DataCopy: 6}, back.vectorPipe)
	assert.Equal(t, []int{2112, 2560}, []int{there.local[2].GetSize(), back.local[2].GetSize()})
	there, back = checkTransData(t, NCDHW_TO_FRACTAL_Z_3D, FRACTAL_Z_3D_TO_NCDHW, 3, 20, 2, 3, 3)
	assert.Equal(t, map[isa.Op]int{isa.Duplicate: 1, isa.TransDataTo5HD: 3, isa.DataCopy: 3}, there.vectorPipe)
	assert.Equal(t, map[isa.Op]int{isa.Duplicate: 1, isa.TransDataTo5HD: 3, isa.DataCopy: 2}, back.vectorPipe)
	assert.Equal(t, []int{34048, 65536}, []int{there.local[2].GetSize(), back.local[2].GetSize()})
}

// checkHeads follows each element of [B, N, S, D] from its place in the source to that in the result.
func checkHeads[T Element](t *testing.T, how TransposeType, shape tensor.Shape, scratchBytes int) *bench {
	t.Helper()
	batches, n, s, d, width := shape[0], shape[1], AlignUp(shape[2], 16), AlignUp(shape[3], 16), AlignUp(shape[1]*shape[3], 16)
	column := func(p []int) int { return p[1]*shape[3] + p[3] }
	apart := func(p []int) int { return offset(p[0], batches, p[1], n, p[3]/16, d/16, p[2], s, p[3]%16, 16) }
	joined := func(p []int) int { return offset(p[0], batches, column(p)/16, width/16, p[2], s, column(p)%16, 16) }
	from, to := apart, map[TransposeType]func([]int) int{
		TRANSPOSE_NZ2ND_0213:          func(p []int) int { return offset(p[0], batches, p[2], s, p[1], n, p[3], d) },
		TRANSPOSE_NZ2NZ_0213:          func(p []int) int { return offset(p[0], batches, p[2], s, p[3]/16, d/16, p[1], n, p[3]%16, 16) },
		TRANSPOSE_NZ2NZ_012_WITH_N:    apart,
		TRANSPOSE_NZ2ND_012_WITH_N:    func(p []int) int { return offset(p[0], batches, p[1], n, p[2], s, p[3], d) },
		TRANSPOSE_NZ2ND_012_WITHOUT_N: func(p []int) int { return offset(p[0], batches, p[2], s, column(p), width) },
		TRANSPOSE_NZ2NZ_012_WITHOUT_N: joined,
	}[how]
	if how == TRANSPOSE_NZ2NZ_012_WITH_N || how == TRANSPOSE_NZ2ND_012_WITH_N {
		from = joined
	}
	most, least, err := GetTransposeMaxMinTmpSize(shape, SizeOf[T](), how)
	require.NoError(t, err)
	scratchBytes = max(least, min(most, scratchBytes))
	tiling, err := GetTransposeTilingInfo(shape, scratchBytes, SizeOf[T](), how)
	require.NoError(t, err)

	b, count := &bench{}, batches*n*s*d
	src, dst, tmp := holding[T](b, counting(count)), roomFor[T](b, count), roomFor[uint8](b, scratchBytes)
	b.run(t, "a2", func() { ConfusionTranspose(dst.ub(), src.ub(), how, tiling, LibraryParams{SharedTmpBuffer: tmp.ub()}) })
	got := dst.values()
	for p := range places(shape...) {
		if got[to(p)] != float64(from(p)) {
			t.Fatalf("type %d on %v of %s: %v comes from element %v, and not %d", how, shape, tensor.DTypeOf[T](), p, got[to(p)], from(p))
		}
	}
	return b
}

func TestTransposeOfHeads(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 8 {
		shape := tensor.Shape{1 + r.IntN(2), 1 + r.IntN(4), 1 + r.IntN(48), 1 + r.IntN(40)}
		for how := TRANSPOSE_NZ2ND_0213; how < TRANSPOSE_ND2ND_ONLY; how++ {
			checkHeads[uint16](t, how, shape, 512*r.IntN(4))
			checkHeads[float32](t, how, shape, 1024*r.IntN(4))
		}
	}
}

func TestStepsOfTranspose(t *testing.T) {
	shape := tensor.Shape{1, 2, 48, 24}
	// Each of 4 strips goes in and out in two pieces, or with the most scratch in one.
	assert.Equal(t, map[isa.Op]int{isa.TransDataTo5HD: 16}, checkHeads[uint16](t, TRANSPOSE_NZ2ND_0213, shape, 1024).vectorPipe)
	assert.Equal(t, map[isa.Op]int{isa.TransDataTo5HD: 8}, checkHeads[uint16](t, TRANSPOSE_NZ2ND_0213, shape, 1<<20).vectorPipe)
	// In each 16 rows, 3 tiles become 4 by way of pieces of 16, 8, 8, 8 and 8 columns.
	assert.Equal(t, map[isa.Op]int{isa.TransDataTo5HD: 3 * 7, isa.DataCopy: 3 * 5},
		checkHeads[uint16](t, TRANSPOSE_NZ2NZ_012_WITH_N, shape, 0).vectorPipe)
}

// The tiling is filled in as kernels do it, with no help from the host.
func checkMatrix[T Element](t *testing.T, chipName string) {
	t.Helper()
	const h, w = 32, 48
	b, perBlock := &bench{}, 32/SizeOf[T]()
	src, dst := holding[T](b, counting(h*w)), roomFor[T](b, h*w)
	b.run(t, chipName, func() {
		ConfusionTranspose(dst.ub(), src.ub(), TRANSPOSE_ND2ND_ONLY, ConfusionTransposeTiling{perBlock, h, w, h / 16, h, w / perBlock})
	})
	assert.Equal(t, each(h*w, func(i int) int { return i%h*w + i/h }), dst.values())
}

func TestTransposeOfAMatrix(t *testing.T) {
	checkMatrix[Half](t, "a2")
	checkMatrix[int32](t, "310p")
}

func TestCopyOfSlices(t *testing.T) {
	for _, gap := range []int{8, 7} { // one copy for a row, and one for each piece
		b := &bench{}
		src, dst := holding[float32](b, counting(4*3*40)), roomFor[float32](b, 2*2*16)
		slice := func(start, end, gap, size int) SliceInfo {
			return SliceInfo{StartIndex: start, EndIndex: end, Stride: gap, BurstLen: 1, ShapeValue: size}
		}
		b.run(t, "a2", func() {
			DataCopySlice[float32](dst.ub(), src.gm(), []SliceInfo{slice(0, 15, 0, 16), slice(0, 1, 0, 2), slice(0, 1, 0, 2)},
				[]SliceInfo{slice(3, 18+gap, gap, 40), slice(0, 2, 1, 3), slice(1, 2, 0, 4)})
		})
		var want []float64
		for p := range places(2, 2, 2, 8) {
			want = append(want, float64(offset(1+p[0], 4, 2*p[1], 3, 3+p[2]*(8+gap)+p[3], 40)))
		}
		assert.Equal(t, want, dst.values(), gap)
	}
}

func TestCopyFromNZ(t *testing.T) {
	for chipName, pitch := range map[string]int{"a2": 37, "310p": 40} {
		p := Nz2NdParamsFull{NdNum: 2, NValue: 3, DValue: 32, SrcNdMatrixStride: 1, SrcNStride: 4, DstDStride: pitch, DstNdMatrixStride: 3 * pitch}
		want := each(6*pitch, func(int) int { return untouched })
		out := tensor.Must(tensor.FromFloats(tensor.Float32, want))
		simtest.Launch(t, chipName, sim.Kernel{BlockDim: 1, Main: func(k *Core) {
			src := NewLocalTensor[float32](k, "src", VECOUT, 0, 512)
			CreateVecIndex(src, 0, 512)
			k.PipeBarrier(PIPE_ALL)
			DataCopyNZ2ND(Global[float32](k, "out"), src, p)
		}}, sim.InOut("out", out))
		for p := range places(2, 3, 32) {
			want[offset(p[0], 2, p[1], 3, p[2], pitch)] = float64(256*p[0] + 64*(p[2]/16) + 16*p[1] + p[2]%16)
		}
		assert.Equal(t, want, out.Floats(), chipName)
	}
}

func TestFaultsOfLayouts(t *testing.T) {
	type f16 = LocalTensor[Half]
	plain, packed := tensor.Shape{1, 3, 1, 4, 4}, tensor.Shape{1, 1, 1, 4, 4, 16}
	finds(t, "310p", diag.Parameter, "TransData", func(_ *bench, x, y, _ f16) { TransData(x, y, NCDHW_TO_NDC1HWC0, plain, packed) })
	finds(t, "a2", diag.Parameter, "in the other format", func(_ *bench, x, y, _ f16) { TransData(x, y, NCDHW_TO_FRACTAL_Z_3D, plain, packed) })
	finds(t, "a2", diag.OperandOverlap, "share", func(_ *bench, x, _, _ f16) { TransData(x, x, NCDHW_TO_NDC1HWC0, plain, packed) })
	finds(t, "a2", diag.TmpTooSmall, "544 B", func(b *bench, x, y, _ f16) {
		TransData(x, y, NCDHW_TO_NDC1HWC0, plain, packed, LibraryParams{SharedTmpBuffer: scratch[uint8](b, 512)})
	})

	ofFloats, err := GetTransposeTilingInfo(tensor.Shape{1, 2, 16, 16}, 1024, 4, TRANSPOSE_NZ2ND_0213)
	require.NoError(t, err)
	finds(t, "a2", diag.Parameter, "the tiling is not one", func(_ *bench, x, y, _ f16) { ConfusionTranspose(x, y, TRANSPOSE_NZ2ND_0213, ofFloats) })
	finds(t, "a2", diag.Parameter, "transposeType is 13", func(_ *bench, x, y, _ f16) { ConfusionTranspose(x, y, 13, ofFloats) })
	for says, shape := range map[string]tensor.Shape{"[B, N, S, H/N]": {2, 16}, "stackBufferSize is 100": {1, 1, 16, 16}, "fit UB": {1 << 40, 1 << 40, 1, 1}} {
		_, err := GetTransposeTilingInfo(shape, 100, 2, TRANSPOSE_NZ2ND_0213)
		assert.ErrorContains(t, err, says)
	}

	finds(t, "a2", diag.Parameter, "H x W is 9", func(_ *bench, x, y, z f16) {
		TransposeNCHW2NHWC(x, y, ReinterpretCast[uint8](z), Images{N: 1, C: 2, H: 3, W: 3})
	})
	finds(t, "a2", diag.Parameter, "src has 1 rows of 2 pieces", func(b *bench, x, _, _ f16) {
		DataCopySlice[Half](x, Global[Half](b.Core, "1"), []SliceInfo{{EndIndex: 15, BurstLen: 1}}, []SliceInfo{{EndIndex: 31, BurstLen: 1}})
	})
	finds(t, "a2", diag.Parameter, "dValue is 8", func(b *bench, x, _, _ f16) {
		DataCopyNZ2ND(Global[Half](b.Core, "1"), x, Nz2NdParamsFull{NdNum: 1, NValue: 1, DValue: 8, DstDStride: 16})
	})
}
