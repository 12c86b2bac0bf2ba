package ascendc_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A softMaxCase is one call, on one core, with auto-sync off.
type softMaxCase struct {
	chip string
	// There are m rows of k, padded to pitch.
	m, k, pitch int
	// scratchBytes is the size of the shared buffer, or 0 for the framework's scratch.
	scratchBytes                            int
	dstOnly, nz, basicBlock, inPlace, reuse bool
	tiledOnCore                             bool
}

func (c softMaxCase) index(row, column int) int {
	if c.nz {
		return (column/16*c.m+row)*16 + column%16
	}
	return row*c.pitch + column
}

func softMaxKernel[T, U Element](c softMaxCase) sim.Kernel {
	return sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		pipe, n := NewTPipe(k), c.m*c.pitch
		src := NewTBuf[T](pipe, "src", VECIN, n*SizeOf[T]()).Get()
		sum, max := NewTBuf[U](pipe, "sum", VECOUT, c.m*32).Get(), NewTBuf[U](pipe, "max", VECOUT, c.m*32).Get()
		dst := src
		if !c.inPlace {
			dst = NewTBuf[T](pipe, "dst", VECOUT, n*SizeOf[T]()).Get()
		}
		p := SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: c.m, SrcK: c.pitch, OriSrcM: c.m, OriSrcK: c.k},
			IsDataFormatNZ: c.nz, IsBasicBlock: c.basicBlock, IsReuseSource: c.reuse}
		var tiling SoftMaxTiling
		if c.scratchBytes > 0 {
			p.SharedTmpBuffer = NewTBuf[uint8](pipe, "scratch", VECCALC, c.scratchBytes).Get()
		}
		if c.scratchBytes > 0 && !c.tiledOnCore {
			tiling = SoftMaxTilingFunc(tensor.Shape{c.m, c.pitch}, SizeOf[U](), c.scratchBytes)
		}

		DataCopy(src, Global[T](k, "src"), n)
		k.SetWaitFlag(MTE2_V)
		if c.dstOnly {
			SoftMaxDstOnly(dst, src, tiling, p)
		} else {
			SoftMax(dst, sum, max, src, tiling, p)
		}
		k.SetWaitFlag(V_MTE3)
		DataCopy(Global[T](k, "dst"), dst, n)
		if !c.dstOnly {
			DataCopy(Global[U](k, "sum"), sum, sum.GetSize())
			DataCopy(Global[U](k, "max"), max, max.GetSize())
		}
	}}
}

// checkSoftMax holds a call against a float64 softmax. The padding is above every value, so it would show.
func checkSoftMax[T, U Element](t *testing.T, c softMaxCase) *sim.Result {
	t.Helper()
	c.pitch = cmp.Or(c.pitch, AlignUp(c.k, 16))
	random, perRow := rand.New(rand.NewPCG(uint64(c.m), uint64(c.k))), 32/SizeOf[U]()
	values := slices.Repeat([]float64{5}, c.m*c.pitch)
	for i := range c.m * c.k {
		values[c.index(i/c.k, i%c.k)] = 4*random.Float64() - float64(i/c.k%3)
	}
	src := tensor.Must(tensor.FromFloats(tensor.DTypeOf[T](), values))
	dst := tensor.Must(tensor.New(src.DType(), len(values)))
	sum, max := tensor.Must(tensor.New(tensor.DTypeOf[U](), c.m, perRow)), tensor.Must(tensor.New(tensor.DTypeOf[U](), c.m, perRow))
	args := []sim.Arg{sim.In("src", src), sim.Out("dst", dst)}
	if !c.dstOnly {
		args = append(args, sim.Out("sum", sum), sim.Out("max", max))
	}
	result := simtest.Launch(t, c.chip, softMaxKernel[T, U](c), args...)

	values = src.Floats()
	wantDst := dst.Floats() // its padding may hold anything
	var wantSum, wantMax []float64
	for row := range c.m {
		largest, total := math.Inf(-1), 0.0
		for j := range c.k {
			largest = math.Max(largest, values[c.index(row, j)])
		}
		for j := range c.k {
			total += math.Exp(values[c.index(row, j)] - largest)
		}
		for j := range c.k {
			wantDst[c.index(row, j)] = math.Exp(values[c.index(row, j)]-largest) / total
		}
		wantSum = append(wantSum, slices.Repeat([]float64{total}, perRow)...)
		wantMax = append(wantMax, slices.Repeat([]float64{largest}, perRow)...)
	}
	simtest.Close(t, dst, wantDst)
	if !c.dstOnly {
		simtest.Close(t, sum, wantSum)
		simtest.Close(t, max, wantMax)
	}
	return result
}

// checkSoftMaxOverloads runs the overloads that the layout has, with either kind of scratch.
func checkSoftMaxOverloads(t *testing.T, c softMaxCase, scratchRows int) {
	t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
		for _, rows := range []int{0, scratchRows} {
			half, float := c, c
			row := tensor.Shape{cmp.Or(c.pitch, AlignUp(c.k, 16))}
			half.scratchBytes = rows * GetSoftMaxMinTmpSize(row, 2)
			float.scratchBytes = rows * GetSoftMaxMinTmpSize(row, 4)
			checkSoftMax[Half, Half](t, half)
			checkSoftMax[Half, float32](t, half)
			checkSoftMax[float32, float32](t, float)
			if half.dstOnly, float.dstOnly = true, true; !c.nz {
				checkSoftMax[Half, Half](t, half)
				checkSoftMax[float32, float32](t, float)
			}
		}
	})
}

func TestSoftMaxOverloadsInEachLayout(t *testing.T) {
	// The lengths lie on both sides of every change of method.
	lengths := []int{1, 15, 16, 31, 49, 64, 67, 128, 144, 191, 192, 511, 512, 600, 880}
	for _, chip := range []string{"910B3", "310P3", "310B1"} {
		for i, k := range lengths {
			c := softMaxCase{chip: chip, m: []int{11, 16, 1}[i%3], k: k, inPlace: i%2 == 0, reuse: i%4 == 1}
			checkSoftMaxOverloads(t, c, []int{1, 3, 9, 2}[i%4])
			if c.nz = true; chip != "310B1" {
				checkSoftMaxOverloads(t, c, []int{3, 9, 2, 1}[i%4])
			}
		}
		checkSoftMaxOverloads(t, softMaxCase{chip: chip, m: 24, k: 128, basicBlock: true}, 8)
		checkSoftMaxOverloads(t, softMaxCase{chip: chip, m: 8, k: 1980, basicBlock: true, inPlace: true}, 8)
	}
}

func TestSoftMaxSplitsWhatWouldOverflowAField(t *testing.T) {
	for _, chip := range []string{"910B3", "310P3", "310B1"} {
		for name, c := range map[string]softMaxCase{
			"rows":              {m: 300, k: 7, pitch: 8},
			"rows to fold":      {m: 260, k: 65, pitch: 72},
			"row stride":        {m: 3, k: 4001},
			"stride of padding": {m: 3, k: 200, pitch: 4096},
			"chunks":            {m: 2, k: 20001},
		} {
			c.chip, c.inPlace = chip, true
			t.Run(chip+"/"+name, func(t *testing.T) { checkSoftMax[float32, float32](t, c) })
		}
		checkSoftMax[Half, Half](t, softMaxCase{chip: chip, m: 300, k: 9, nz: chip != "310B1"})
	}
}

func TestSoftMaxIsFasterWithBasicBlocksAndMoreScratch(t *testing.T) {
	cycles := func(c softMaxCase) int64 {
		c.m, c.k = 64, 128
		return checkSoftMax[float32, float32](t, c).Cycles
	}
	plain := cycles(softMaxCase{chip: "910B3"})
	assert.Less(t, cycles(softMaxCase{chip: "910B3", basicBlock: true}), plain)
	assert.Greater(t, cycles(softMaxCase{chip: "910B3", scratchBytes: 800}), plain)
	assert.Equal(t, cycles(softMaxCase{chip: "310B1"}), cycles(softMaxCase{chip: "310B1", basicBlock: true}))
}

// The sum of 2049 equal elements lies half way between two halves.
func TestSoftMaxRoundsTiesAsTheChipDoes(t *testing.T) {
	for chip, want := range map[string]float64{"910B3": 2050, "310B1": 2050, "310P3": 2048} {
		row := func(n int) *tensor.Tensor { return tensor.Must(tensor.New(tensor.Float16, n)) }
		sum, kernel := row(16), softMaxKernel[Half, Half](softMaxCase{m: 1, k: 2049, pitch: 2064})
		simtest.Launch(t, chip, kernel, sim.In("src", row(2064)), sim.Out("dst", row(2064)), sim.Out("sum", sum), sim.Out("max", row(16)))
		assert.Equal(t, want, sum.Floats()[0], chip)
	}
}

func TestSoftMaxTiling(t *testing.T) {
	shape := tensor.Shape{5, 64, 64}
	assert.Equal(t, 576, GetSoftMaxMinTmpSize(shape, 2))
	assert.Equal(t, 184320, GetSoftMaxMaxTmpSize(shape, 2))
	assert.Equal(t, SoftMaxTiling{SrcM: 320, SrcK: 64, SrcSize: 20480, OutMaxM: 320, OutMaxK: 16, OutMaxSize: 5120,
		SplitM: 160, SplitK: 64, SplitSize: 10240, ReduceM: 160, ReduceK: 16, ReduceSize: 2560, RangeM: 2},
		SoftMaxTilingFunc(shape, 2, 93952))

	for _, c := range []struct {
		m, k, size, bytes, splitM, tailM int
		basicBlock                       bool
	}{
		{50, 144, 4, 20 * 864, 16, 2, false}, // down to a multiple of 8
		{50, 144, 4, 99 * 864, 50, 0, false}, // but not when all fit
		{40, 64, 4, 33 * 544, 8, 0, true},    // 32, 24 and 16 do not divide 40
		{64, 1024, 4, 64 * 4384, 8, 0, true},
		{64, 1024, 4, 4384, 1, 0, true},          // the least scratch      // halved to below 16384 elements
		{16, 64, 2, 16 * 576, 16, 0, false},      // half needs rows of 128
		{8, 128, 4, 3 * 800, 3, 2, false},        // a tail
		{8, 2048, 4, 8 * 8480, 8, 0, false},      // too long
		{8, 1024, 2, 4*(16+64) + 8, 0, 0, false}, // no row fits
	} {
		tiling := SoftMaxTilingFunc(tensor.Shape{c.m, c.k}, c.size, c.bytes)
		assert.Equal(t, []any{c.splitM, c.tailM, c.basicBlock}, []any{tiling.SplitM, tiling.TailM, IsBasicBlockInSoftMax(tiling)}, "%+v", c)
	}
}

func TestSoftMaxFindings(t *testing.T) {
	type floats = LocalTensor[float32]
	shape := func(m, k, oriK int) SoftMaxParams {
		return SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: m, SrcK: k, OriSrcK: oriK}}
	}
	// Each call has a buffer of 196352 B, and so 128 B of free UB on A2.
	withScratch := func(all floats, at int, p SoftMaxParams) SoftMaxParams {
		p.SharedTmpBuffer = ReinterpretCast[uint8](all.At(at))
		return p
	}
	dstOnly := func(p SoftMaxParams) func(floats) {
		return func(all floats) { SoftMaxDstOnly(all, all, SoftMaxTiling{}, p) }
	}
	nz := shape(8, 16, 0)
	nz.IsDataFormatNZ = true
	basic := shape(7, 64, 0)
	basic.IsBasicBlock = true

	for _, c := range []struct {
		chip string
		kind diag.Kind
		says string
		call func(all floats)
	}{
		{"910B3", diag.TmpTooSmall, `288 B of scratch, and 128 B of UB are free; "all" holds 196352 B`, dstOnly(shape(8, 1024, 0))},
		{"910A", diag.Parameter, "lacks SoftMax on float32; the A2, A3, 310P, 310B chips have it", dstOnly(shape(8, 64, 0))},
		{"910B3", diag.Parameter, "0 rows of 0", dstOnly(SoftMaxParams{})},
		{"910B3", diag.Parameter, "SrcK is 49; it must be a multiple of 8", dstOnly(shape(8, 49, 0))},
		{"910B3", diag.Parameter, "8 x 65, is not within the stored 8 x 64", dstOnly(shape(8, 64, 65))},
		{"910B3", diag.Parameter, "7 x 64 is no basic block", dstOnly(basic)},
		{"910B3", diag.Parameter, "no NZ form", dstOnly(nz)},
		{"910B3", diag.LocalBounds, "src must hold 1048576 elements", dstOnly(shape(1024, 1024, 0))},
		{"910B3", diag.Parameter, "their product below 2^32", dstOnly(shape(1<<40, 1<<40, 0))},
		{"310B1", diag.Parameter, "lacks SoftMax in NZ", func(all floats) { SoftMax(all, all.At(512), all.At(1024), all, SoftMaxTiling{}, nz) }},
		{"910B3", diag.Parameter, "SoftMax on int32", func(all floats) {
			SoftMaxDstOnly(ReinterpretCast[int32](all), ReinterpretCast[int32](all), SoftMaxTiling{}, shape(8, 64, 0))
		}},
		{"910B3", diag.Parameter, "cannot give sum and max as float16", func(all floats) {
			SoftMax(all, ReinterpretCast[Half](all), ReinterpretCast[Half](all), all, SoftMaxTiling{}, shape(8, 64, 0))
		}},
		{"910B3", diag.OperandOverlap, `scratch in "all" and src in "all" share 32 B`, func(all floats) {
			SoftMaxDstOnly(all, all, SoftMaxTiling{}, withScratch(all, 504, shape(8, 64, 0)))
		}},
		{"910B3", diag.OperandOverlap, `dst in "all" and src`, func(all floats) {
			SoftMaxDstOnly(all.At(64), all, SoftMaxTiling{}, withScratch(all, 4096, shape(8, 64, 0)))
		}},
		{"910B3", diag.OperandOverlap, `max in "all" and sum`, func(all floats) {
			SoftMax(all, all.At(512), all.At(512), all, SoftMaxTiling{}, withScratch(all, 4096, shape(8, 64, 0)))
		}},
		{"910B3", diag.TmpTooSmall, `2304 B of scratch, and "all" has 288 B`, func(all floats) {
			SoftMaxDstOnly(all, all, SoftMaxTilingFunc(tensor.Shape{8, 64}, 4, 8192), withScratch(all, all.GetSize()-72, SoftMaxParams{}))
		}},
	} {
		t.Run(c.says, func(t *testing.T) {
			found := simtest.Try(t, c.chip, sim.Kernel{BlockDim: 1, Main: func(k *Core) {
				c.call(NewTBuf[float32](NewTPipe(k), "all", VECCALC, 196352).Get())
			}}).Diagnostics
			require.Len(t, found, 1)
			assert.Equal(t, c.kind, found[0].Kind)
			assert.Contains(t, found[0].Message, c.says)
			assert.Contains(t, found[0].At, "softmax_test.go")
		})
	}
}
