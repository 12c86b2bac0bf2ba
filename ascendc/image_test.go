package ascendc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

var onePoint = Filter{W: 1, H: 1, StrideW: 1, StrideH: 1, DilationW: 1, DilationH: 1}

const padValue = -7

// img2col unfolds an image in the plainest way.
func img2col(pixels []float64, image Fmatrix, f Filter, channels, perBlock int) (matrix [][]float64) {
	pad := image.PadList
	for top := -pad[2]; top+(f.H-1)*f.DilationH < image.L1H+pad[3]; top += f.StrideH {
		for left := -pad[0]; left+(f.W-1)*f.DilationW < image.L1W+pad[1]; left += f.StrideW {
			var row []float64
			for first := 0; first < channels; first += perBlock {
				depth := min(perBlock, channels-first)
				for point := range f.H * f.W {
					y, x := top+point/f.W*f.DilationH, left+point%f.W*f.DilationW
					for c := range depth {
						if y < 0 || y >= image.L1H || x < 0 || x >= image.L1W {
							row = append(row, padValue)
						} else {
							row = append(row, pixels[first*image.L1H*image.L1W+(y*image.L1W+x)*depth+c])
						}
					}
				}
			}
			matrix = append(matrix, row)
		}
	}
	return matrix
}

func randomPixels(random *rand.Rand, n int) []float64 {
	pixels := make([]float64, AlignUp(n, 32))
	for i := range pixels {
		pixels[i] = float64(random.IntN(200) - 100)
	}
	return pixels
}

// loadedMatrix returns what a load leaves in L0A or L0B as rows, by multiplying it with the identity.
func loadedMatrix[T, C Element](t *testing.T, pixels []float64, rows, columns int, to TPosition, transposed bool,
	load func(k *Core, dst, l1 LocalTensor[T]),
) []float64 {
	t.Helper()
	p := MmadParams{M: rows, N: columns, K: columns}
	if transposed {
		p = MmadParams{M: columns, N: rows, K: rows, KDirectionAlign: true}
	} else if to == B2 {
		p.K = rows
	}
	identity := inFractals(p.K, p.K, 32/SizeOf[T](), to == A2, func(i, j int) float64 { return float64(1 - min(1, i^j)) })
	got := cubeProduct[T, C](t, p, pixels, identity, func(k *Core, dst, other LocalTensor[T]) {
		if to == B2 {
			dst, other = other, dst
		}
		load(k, dst, inL1[T](k, "x", 0))
		loadFractals(other, inL1[T](k, "y", 256<<10))
	})
	if transposed {
		return flipped(got, columns, rows)
	}
	return got
}

func unfoldAtRandom[T, C Element](t *testing.T, random *rand.Rand, to TPosition, transposed bool) {
	upTo, perBlock := func(n int) int { return 1 + random.IntN(n) }, 32/SizeOf[T]()
	image := Fmatrix{L1H: 6 + upTo(6), L1W: 6 + upTo(16), PadList: [4]int{upTo(4) - 1, upTo(4) - 1, upTo(3) - 1, upTo(3) - 1}}
	p := LoadData3DParams{ChannelSize: upTo(2)*perBlock + 4*random.IntN(2), EnTranspose: transposed,
		Filter: Filter{W: upTo(3), H: upTo(3), StrideW: upTo(3), StrideH: upTo(2), DilationW: upTo(2), DilationH: upTo(2)}}
	if random.IntN(4) == 0 {
		p.Filter, image.PadList = onePoint, [4]int{}
	}
	pixels := randomPixels(random, image.L1H*image.L1W*p.ChannelSize)
	matrix := img2col(pixels, image, p.Filter, p.ChannelSize, perBlock)
	p.MStartPt, p.KStartPt = random.IntN(len(matrix)-1), random.IntN(len(matrix[0])/perBlock)*perBlock
	p.MExtension, p.KExtension = min(48, len(matrix)-p.MStartPt), min(3*perBlock, len(matrix[0])-p.KStartPt)
	var want []float64
	for _, row := range matrix[p.MStartPt:][:p.MExtension] {
		want = append(want, row[p.KStartPt:][:p.KExtension]...)
	}
	assert.Equal(t, want, loadedMatrix[T, C](t, pixels, p.MExtension, p.KExtension, to, transposed, func(k *Core, dst, l1 LocalTensor[T]) {
		SetFmatrix(k, image)
		SetLoadDataPaddingValue[T](k, padValue)
		LoadData3D(dst, l1, p)
	}), "%v %+v %+v", to, image, p)
}

func TestLoadData3DAgainstAPlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		unfoldAtRandom[int8, int32](t, random, A2, false)
		for i, to := range []TPosition{A2, A2, B2} {
			unfoldAtRandom[Half, float32](t, random, to, i == 1)
			unfoldAtRandom[float32, float32](t, random, to, i == 1)
		}
	}
}

func TestLoadData3DRepeatsAndWraps(t *testing.T) {
	pixels := randomPixels(rand.New(rand.NewPCG(5, 6)), 48*48)
	matrix := img2col(pixels, Fmatrix{L1H: 1, L1W: 48}, onePoint, 48, 16)
	check := func(rows, columns, firstColumn int, set func(k *Core), at func(i, j int) float64) {
		t.Helper()
		want := make([]float64, rows*columns)
		for i := range want {
			want[i] = at(i/columns, i%columns)
		}
		assert.Equal(t, want, loadedMatrix[Half, float32](t, pixels, rows, columns, A2, false, func(k *Core, dst, l1 LocalTensor[Half]) {
			SetFmatrix(k, Fmatrix{L1H: 1, L1W: 48})
			set(k)
			LoadData3D(dst, l1, LoadData3DParams{ChannelSize: 48, Filter: onePoint, MExtension: 16, KStartPt: firstColumn, KExtension: 16})
		}))
	}
	check(32, 16, 0, func(k *Core) { SetLoadDataRepeat(k, LoadDataRepeatParam{RepeatStride: 2, RepeatTime: 2}) },
		func(i, j int) float64 { return matrix[i+i/16*16][j] })
	check(16, 32, 0, func(k *Core) { SetLoadDataRepeat(k, LoadDataRepeatParam{RepeatStride: 2, RepeatTime: 2, AlongK: true}) },
		func(i, j int) float64 { return matrix[i][j+j/16*16] })
	check(16, 16, 16, func(k *Core) { SetLoadDataBoundary(k, 53*32) },
		func(i, j int) float64 { return pixels[(48+i)%53*16+j] })
}

func TestLoadData3DV1(t *testing.T) {
	image, filter := Fmatrix{L1H: 7, L1W: 9, PadList: [4]int{1, 1, 1, 1}}, onePoint
	filter.W, filter.H = 3, 2
	pixels := randomPixels(rand.New(rand.NewPCG(7, 8)), 7*9*32)
	matrix := img2col(pixels, image, filter, 32, 16)
	for i, alongM := range []bool{false, true} {
		got := inUB(t, "310p", pixels, func(k *Core, ub LocalTensor[Half]) {
			LoadData3DV1(ub, inL1[Half](k, "data", 0), image, padValue, LoadData3DParamsV1{Filter: filter,
				LeftTopW: 2, LeftTopH: -1, FetchFilterW: 2, FetchFilterH: 1, RepeatTime: 2, JumpStride: 2, AlongM: alongM})
		})
		for row := range 16 {
			assert.Equal(t, matrix[3+row][80:96], got[16*row:][:16])
			assert.Equal(t, matrix[3+row+16*i][96-16*i:][:16], got[512+16*row:][:16])
		}
	}
}

func TestLoadData3DCarriesWhatWasNeverWritten(t *testing.T) {
	for to, want := range map[TPosition]string{A2: "element 176 ", B2: "element 0 "} {
		result := simtest.Try(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
			a, b, c := cubeBuffers[Half, float32](k)
			l1, dst, other := NewLocalTensor[Half](k, "l1", A1, 0, 256), a, b
			if to == B2 {
				dst, other = b, a
			}
			InitConstValue(l1, 1, InitConstValueParams{RepeatTimes: 1, BlockNum: 11})
			InitConstValue(other, 1, InitConstValueParams{RepeatTimes: 1, BlockNum: 1})
			k.SetWaitFlag(MTE2_MTE1)
			SetFmatrix(k, Fmatrix{L1H: 1, L1W: 16})
			LoadData3D(dst, l1, LoadData3DParams{ChannelSize: 16, Filter: onePoint, MExtension: 16, KExtension: 16})
			k.SetWaitFlag(MTE1_M)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 12, CmatrixInitVal: true})
			k.SetWaitFlag(M_FIX)
			Fixpipe(Global[float32](k, "c"), c, FixpipeParams{NSize: 16, MSize: 16, SrcStride: 16, DstStride: 16})
		}}, sim.Out("c", tensorOf[float32](make([]float64, 256))))
		if assert.Len(t, result.Diagnostics, 1) {
			assert.Contains(t, result.Diagnostics[0].Message, want)
		}
	}
}

func TestRulesOfLoadData3D(t *testing.T) {
	load := func(change func(image *Fmatrix, p *LoadData3DParams)) sim.Kernel {
		return onCube(func(k *Core) {
			image, p := Fmatrix{L1H: 8, L1W: 8}, LoadData3DParams{ChannelSize: 32, Filter: onePoint, MExtension: 16, KExtension: 16}
			change(&image, &p)
			SetFmatrix(k, image)
			LoadData3D(placedAt[Half](k, A2), placedAt[Half](k, A1), p)
		})
	}
	for says, change := range map[string]func(*Fmatrix, *LoadData3DParams){
		"StrideW is 0":            func(_ *Fmatrix, p *LoadData3DParams) { p.Filter = Filter{} },
		"larger than the image":   func(_ *Fmatrix, p *LoadData3DParams) { p.Filter.W = 9 },
		"ChannelSize is 22":       func(_ *Fmatrix, p *LoadData3DParams) { p.ChannelSize = 22 },
		"KStartPt is 8":           func(_ *Fmatrix, p *LoadData3DParams) { p.KStartPt = 8 },
		"MExtension is 20":        func(_ *Fmatrix, p *LoadData3DParams) { p.MExtension = 20 },
		"a matrix of 64 x 32":     func(_ *Fmatrix, p *LoadData3DParams) { p.KStartPt = 32 },
		"SetLoadDataPaddingValue": func(image *Fmatrix, _ *LoadData3DParams) { image.PadList[0] = 1 },
	} {
		requireFault(t, "a2", load(change), diag.Parameter, says)
	}
	requireFault(t, "a2", onCube(func(k *Core) {
		LoadData3D(placedAt[Half](k, A2), placedAt[Half](k, A1), LoadData3DParams{})
	}), diag.Parameter, "SetFmatrix")
	requireFault(t, "a2", onCube(func(k *Core) {
		SetFmatrix(k, Fmatrix{L1H: 1, L1W: 16})
		LoadData3D(placedAt[int8](k, B2), placedAt[int8](k, B1), LoadData3DParams{Filter: onePoint})
	}), diag.Parameter, "cannot transpose int8")
}
