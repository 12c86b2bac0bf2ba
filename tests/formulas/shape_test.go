package formulas

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func testBroadcast[T Element](t *testing.T, chip string, from, to tensor.Shape, axis int) {
	sizes := sizesOf(GetBroadCastMaxMinTmpSize(simtest.Device(t, chip).Chip(), from, to, SizeOf[T]()))
	if chip == "310p" && axis == 1 {
		sizes[1] = sizes[0] // there the host's least is too little
	}
	withEither(t, labelled[T](chip, from, to), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		src, dst := input[T](b, smallWholes(from.Elements())), output[T](b, to.Elements())
		b.run(t, chip, tmpBytes, func() { Broadcast(dst.ub, src.ub, to, from, axis, b.shared()) }).clean(t)
		near(t, dst.after(), func(i int) float64 {
			if axis == 1 {
				i /= to.Elements() / from.Elements()
			}
			return src.before[i%len(src.before)]
		}, exact)
	})
}

func testBroadcasts[T Element](t *testing.T, chip string) {
	type s = tensor.Shape
	testBroadcast[T](t, chip, s{1}, s{300}, 0)
	testBroadcast[T](t, chip, s{3, 50}, s{3, 50}, 1)
	testBroadcast[T](t, chip, s{1, 96}, s{19, 96}, 0)
	testBroadcast[T](t, chip, s{1, 4128}, s{3, 4128}, 0)
	testBroadcast[T](t, chip, s{32, 1}, s{32, 160}, 1)
	testBroadcast[T](t, chip, s{64, 1}, s{64, 37}, 1)
	if chip != "310p" {
		testBroadcast[T](t, chip, s{301, 1}, s{301, 32}, 1)
		testBroadcast[T](t, chip, s{21, 1}, s{21, 3}, 1)
		testBroadcast[T](t, chip, s{9, 1}, s{9, 2112}, 1)
	}
}

func TestBroadcast(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		testBroadcasts[float32](t, chip)
		testBroadcasts[Half](t, chip)
		testBroadcasts[uint8](t, chip)
	}
	testBroadcasts[BFloat16](t, "a2")
	testBroadcasts[int32](t, "a2")
}

func testArange[T Element](t *testing.T, step float64) {
	for _, chip := range []string{"a2", "310p"} {
		for _, count := range []int{1, 7, 16, 17, 64, 130, 700} {
			b := new(bench)
			dst := output[T](b, count)
			b.run(t, chip, 0, func() { Arange(dst.ub, -3, step, count) }).clean(t)
			near(t, dst.after(), func(i int) float64 { return -3 + step*float64(i) }, exact)
		}
	}
}

func TestArange(t *testing.T) {
	testArange[float32](t, 0.25)
	testArange[Half](t, 0.5)
	testArange[int16](t, -2)
	testArange[int32](t, 1<<20+1)
}

func testCumSum[T Element](t *testing.T, chip string, info CumSumInfo) {
	sizes := sizesOf(GetCumSumMaxMinTmpSize(tensor.Shape{info.Outter, info.Inner}, SizeOf[T](), info.IsLastAxis))
	withEither(t, labelled[T](chip, info), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		n := info.Outter * info.Inner
		src, dst, last := input[T](b, smallWholes(n)), output[T](b, n), output[T](b, info.Inner)
		b.run(t, chip, tmpBytes, func() { CumSum(dst.ub, last.ub, src.ub, info, b.shared()) }).clean(t)
		want := src.before
		for i := range want {
			if info.IsLastAxis && i%info.Inner > 0 {
				want[i] += want[i-1]
			} else if !info.IsLastAxis && i >= info.Inner {
				want[i] += want[i-info.Inner]
			}
		}
		want = roundedTo[T](want) // once, since the sums are in float32
		assert.Equal(t, want, dst.after())
		assert.Equal(t, want[n-info.Inner:], last.after())
	})
}

func TestCumSum(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		for _, isLastAxis := range []bool{false, true} {
			for _, shape := range [][2]int{{1, 16}, {37, 112}, {80, 16}} {
				info := CumSumInfo{Outter: shape[0], Inner: shape[1], IsLastAxis: isLastAxis}
				testCumSum[Half](t, chip, info)
				testCumSum[float32](t, chip, info)
			}
			testCumSum[float32](t, chip, CumSumInfo{Outter: 20, Inner: 24, IsLastAxis: isLastAxis})
		}
	}
}

func testPad[T Element](t *testing.T, chip string, rows, stored, width, left, right int) {
	shape, pitch := tensor.Shape{rows, stored}, AlignUp(stored, perBlock[T]())
	most, least := GetPadMaxMinTmpSize(shape, SizeOf[T]())
	withEither(t, labelled[T](chip, shape), sizesOf(min(most, 64<<10), least), func(t *testing.T, b *bench, tmpBytes int) {
		src, dst := input[T](b, distinct(rows*stored)), output[T](b, rows*pitch)
		tiling := PadTilingFunc(shape, tensor.Shape{rows, width}, tmpBytes, SizeOf[T]())
		b.run(t, chip, tmpBytes, func() { Pad(dst.ub, src.ub, left, right, -5, tiling, b.shared()) }).clean(t)
		near(t, dst.after(), func(i int) float64 {
			if column := i%pitch - left; column >= 0 && (column < width || column >= width+right) {
				return src.before[i/pitch*stored+column]
			}
			return -5
		}, exact)
	})
}

func testUnPad[T Element](t *testing.T, chip string, rows, stored, right int) {
	shape, kept := tensor.Shape{rows, stored}, stored-right
	sizes := sizesOf(GetUnPadMaxMinTmpSize(simtest.Device(t, chip).Chip(), shape, SizeOf[T]()))
	withEither(t, labelled[T](chip, shape), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		src, dst := input[T](b, distinct(rows*stored)), output[T](b, rows*kept)
		tiling := UnPadTilingFunc(shape, tmpBytes, SizeOf[T]())
		b.run(t, chip, tmpBytes, func() { UnPad(dst.ub, src.ub, right, tiling, b.shared()) }).clean(t)
		near(t, dst.after(), func(i int) float64 { return src.before[i/kept*stored+i%kept] }, exact)
	})
}

func TestPadAndUnPad(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		testPad[Half](t, chip, 300, 32, 27, 0, 5)
		testPad[float32](t, chip, 3, 24, 18, 0, 4)
		testPad[Half](t, chip, 16, 27, 27, 2, 3)
		testPad[int32](t, chip, 8, 35, 35, 0, 5)
		testUnPad[Half](t, chip, 16, 48, 5)
		testUnPad[float32](t, chip, 8, 24, 3)
	}
}

func testSelect[T, U Element](t *testing.T, chip string, info MaskShapeInfo, p SelectWithBytesMaskParams) {
	rows := info.FirstAxis
	sizes := sizesOf(GetSelectMaxMinTmpSize(tensor.Shape{rows, info.SrcLastAxis}, tensor.Shape{rows, info.MaskLastAxis}, SizeOf[U](), p.IsReuseMask))
	withEither(t, labelled[T](chip, tensor.DTypeOf[U](), info), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		src, dst := input[T](b, distinct(rows*info.SrcLastAxis)), output[T](b, rows*info.SrcLastAxis)
		mask := input[U](b, whole(uniform(1, rows*info.MaskLastAxis, 0, 2)))
		b.run(t, chip, tmpBytes, func() {
			p.SharedTmpBuffer = b.tmp
			SelectWithBytesMask(dst.ub, src.ub, -9, mask.ub, info, p)
		}).clean(t)
		near(t, dst.after(), func(i int) float64 {
			if isSet := mask.before[i/info.SrcLastAxis*info.MaskLastAxis+i%info.SrcLastAxis] != 0; isSet != p.IsScalarFirst {
				return -9
			}
			return src.before[i]
		}, exact)
		if !p.IsReuseMask {
			assert.Equal(t, mask.before, mask.after())
		}
	})
}

func TestSelectWithBytesMask(t *testing.T) {
	type p = SelectWithBytesMaskParams
	dense, gaps := MaskShapeInfo{FirstAxis: 50, SrcLastAxis: 96, MaskLastAxis: 96}, MaskShapeInfo{FirstAxis: 5, SrcLastAxis: 48, MaskLastAxis: 64}
	for _, chip := range []string{"a2", "310p"} {
		testSelect[Half, uint8](t, chip, dense, p{})
		testSelect[float32, int8](t, chip, gaps, p{IsScalarFirst: true})
		testSelect[Half, uint16](t, chip, gaps, p{IsReuseMask: true})
		testSelect[float32, int32](t, chip, dense, p{})
	}
}

func testDropOut[T Element](t *testing.T, chip string, info MaskShapeInfo) {
	shape, hasBits := tensor.Shape{info.FirstAxis, info.SrcLastAxis}, info.MaskLastAxis < info.SrcLastAxis
	withEither(t, labelled[T](chip, info), sizesOf(GetDropOutMaxMinTmpSize(shape)), func(t *testing.T, b *bench, tmpBytes int) {
		largest := 1.0
		if hasBits {
			largest = 255
		}
		src, dst := input[T](b, distinct(shape.Elements())), output[T](b, shape.Elements())
		mask := input[uint8](b, whole(uniform(1, info.FirstAxis*info.MaskLastAxis, 0, largest)))
		b.run(t, chip, tmpBytes, func() { DropOut(dst.ub, src.ub, mask.ub, 0.25, info, b.shared()) }).clean(t)
		near(t, dst.after(), func(i int) float64 {
			row, column := mask.before[i/info.SrcLastAxis*info.MaskLastAxis:], i%info.SrcLastAxis
			if hasBits {
				return 4 * src.before[i] * float64(int(row[column/8])>>(column%8)&1)
			}
			return 4 * src.before[i] * row[column]
		}, exact)
	})
}

func TestDropOut(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		for _, lengths := range [][2]int{{96, 96}, {48, 64}, {256, 32}, {80, 32}} {
			info := MaskShapeInfo{FirstAxis: 5, SrcLastAxis: lengths[0], MaskLastAxis: lengths[1]}
			testDropOut[Half](t, chip, info)
			testDropOut[float32](t, chip, info)
		}
	}
}

func TestFindingsOfShapes(t *testing.T) {
	type s = tensor.Shape
	type floats = LocalTensor[float32]
	for _, c := range []struct {
		kind diag.Kind
		says string
		call func(y, x floats, p LibraryParams)
	}{
		{diag.Parameter, "[2 8] cannot become [4 8]", func(y, x floats, _ LibraryParams) { Broadcast(y, x, s{4, 8}, s{2, 8}, 0) }},
		{diag.Parameter, "1 or 2 dimensions", func(y, x floats, _ LibraryParams) { Broadcast(y, x, nil, nil, 0) }},
		{diag.Parameter, "multiple of 8", func(y, x floats, _ LibraryParams) { Broadcast(y, x, s{4, 5}, s{1, 5}, 0) }},
		{diag.TmpTooSmall, "at least 256 B", func(y, x floats, p LibraryParams) { Broadcast(y, x, s{8, 8}, s{8, 1}, 1, p) }},
		{diag.LocalBounds, "must hold 999", func(y, _ floats, _ LibraryParams) { Arange(y, 0, 1, 999) }},
		{diag.Parameter, "must be 1 or more", func(y, x floats, _ LibraryParams) { CumSum(y, floats{}, x, CumSumInfo{}) }},
		{diag.Parameter, "must be 1 or more", func(y, x floats, _ LibraryParams) { Pad(y, x, 0, 0, 0, PadTiling{}) }},
		{diag.Parameter, "must come to 8", func(y, x floats, _ LibraryParams) { Pad(y, x, 1, 1, 0, PadTilingFunc(s{8, 5}, s{8, 5}, 1024, 4)) }},
		{diag.Parameter, "rightPad is 8", func(y, x floats, _ LibraryParams) { UnPad(y, x, 8, UnPadTilingFunc(s{8, 8}, 0, 4)) }},
		{diag.Parameter, "keepProb is 0", func(y, x floats, _ LibraryParams) {
			DropOut(y, y, ReinterpretCast[uint8](x), 0, MaskShapeInfo{FirstAxis: 1, SrcLastAxis: 8, MaskLastAxis: 8})
		}},
		{diag.OperandOverlap, "share", func(y, _ floats, _ LibraryParams) { ReduceSumPattern(y, y, PatternAR, 2, 8) }},
		{diag.Parameter, "n is 9", func(y, x floats, _ LibraryParams) { SumRows(y, x, SumParams{Outter: 1, Inner: 8, N: 9}) }},
		{diag.Parameter, "no row in a pass", func(y, x floats, _ LibraryParams) {
			RmsNorm(y, x, x, 0, GetRmsNormTilingInfo(s{1, 2, 64}, s{1, 2, 64}, 32, 4, false))
		}},
	} {
		t.Run(c.says, func(t *testing.T) {
			b := new(bench)
			y, x := output[float32](b, 256), input[float32](b, distinct(256))
			b.run(t, "a2", 0, func() { c.call(y.ub, x.ub, b.shared()) }).finds(t, c.kind, c.says)
		})
	}
}
