package cxx_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"

	"github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
	"github.com/aicoresim/aicoresim/traces"
)

// A libraryProgram is one of testdata/library, built for a chip. All its cases run in dir.
type libraryProgram struct {
	*cxx.Program
	chip, path, dir string
}

func buildLibraryProgram(t *testing.T, chip, file string) libraryProgram {
	t.Helper()
	tooltest.NeedCompiler(t)
	path := filepath.Join("testdata", "library", file)
	program, err := cxx.Build(t.Context(), cxx.Source{Paths: []string{path}}, simtest.Device(t, chip).Chip())
	require.NoError(t, err)
	return libraryProgram{program, chip, path, t.TempDir()}
}

func (p libraryProgram) run(t *testing.T, name string, listeners ...sim.Listener) (outcome *cxx.Outcome, printed string) {
	t.Helper()
	var out strings.Builder
	outcome, err := p.Run(t.Context(), simtest.Device(t, p.chip), cxx.Options{
		Args: []string{name}, Dir: p.dir, Stdout: &out,
		Launch: func(string) sim.Options { return sim.Options{Listeners: listeners} },
	})
	require.NoError(t, err)
	return outcome, out.String()
}

func libraryFindings(o *cxx.Outcome) (all []diag.Finding) {
	for _, launch := range o.Launches {
		all = append(all, launch.Diagnostics...)
	}
	return append(all, o.Diagnostics...)
}

// prints wants each case to end its output so, with no finding.
func (p libraryProgram) prints(t *testing.T, cases map[string]string) {
	t.Helper()
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			outcome, printed := p.run(t, name)
			assert.Empty(t, libraryFindings(outcome))
			assert.Contains(t, " "+printed, " "+want+"\n")
		})
	}
}

// A libraryFault is a case's first finding, at a line that ends in "// <- mark".
type libraryFault struct {
	kind       diag.Kind
	mark, says string
}

func (p libraryProgram) finds(t *testing.T, cases map[string]libraryFault) {
	t.Helper()
	source, err := os.ReadFile(p.path)
	require.NoError(t, err)
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			outcome, _ := p.run(t, name)
			found := libraryFindings(outcome)
			require.NotEmpty(t, found)
			assert.Equal(t, want.kind, found[0].Kind, found[0].Message)
			assert.Contains(t, found[0].Message, want.says)
			if want.mark != "" {
				assert.Contains(t, strings.Split(string(source), "\n")[found[0].Site.Line-1], "// <- "+want.mark)
			}
		})
	}
}

// nearestBF16 picks between the two neighbours by their distances.
func nearestBF16(x float32) uint16 {
	below := uint16(math.Float32bits(x) >> 16)
	size := func(bits uint16) float64 {
		return min(math.Abs(float64(math.Float32frombits(uint32(bits)<<16))), 0x1p128)
	}
	down, up := math.Abs(float64(x))-size(below), size(below+1)-math.Abs(float64(x))
	if up < down || up == down && below%2 == 1 {
		return below + 1
	}
	return below
}

func TestScalarsAndEveryHalf(t *testing.T) {
	p := buildLibraryProgram(t, "910B3", "scalars.cpp")
	// Every number of both types, every tie between two, and the floats on either side of those.
	var floats []float32
	for bits := range uint32(1 << 16) {
		h, next := float16.Frombits(uint16(bits)).Float32(), float16.Frombits(uint16(bits+1)).Float32()
		for _, x := range []float32{h, (h + next) / 2, math.Float32frombits(bits << 16), math.Float32frombits(bits<<16 | 1<<15)} {
			floats = append(floats, x, math.Nextafter32(x, 0), math.Nextafter32(x, 2*x))
		}
	}
	floats = append(floats, 65520, math.Nextafter32(65520, 0))
	input, err := binary.Append(nil, binary.LittleEndian, floats)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, "floats.bin"), input, 0o600))

	outcome, printed := p.run(t, "")
	require.NoError(t, outcome.Err())
	assert.Empty(t, printed)

	converted, err := os.ReadFile(filepath.Join(p.dir, "converted.bin"))
	require.NoError(t, err)
	require.Len(t, converted, 4*(1<<16+len(floats)))
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(converted[4*i:]) }
	for bits := range 1 << 16 {
		h, got := float16.Frombits(uint16(bits)), word(bits)
		if got != math.Float32bits(h.Float32()) && (!h.IsNaN() || !math.IsNaN(float64(math.Float32frombits(got)))) {
			t.Fatalf("half %#x widens to %#x", bits, got)
		}
	}
	for i, x := range floats {
		want := uint32(float16.Fromfloat32(x).Bits()) | uint32(nearestBF16(x))<<16
		if math.IsNaN(float64(x)) {
			want = 0x7fc0_7e00
		}
		if got := word(1<<16 + i); got != want {
			t.Fatalf("%x narrows to the bfloat16_t and half %#x, not %#x", x, got, want)
		}
	}
}

// matmulTwin is the case "twin" of matmul.asc in Go.
func matmulTwin(t *testing.T, chip string) (cycles int64, c []byte) {
	t.Helper()
	const m, n, depth = 200, 176, 320
	small := func(count, seed int) *tensor.Tensor {
		values := make([]ascendc.Half, count)
		for i := range values {
			values[i] = tensor.NewF16(float32((i*seed+i/7)%5 - 2))
		}
		return tensor.Must(tensor.Of(values))
	}
	tiling := ascendc.TCubeTiling{M: m, N: n, K: depth, SingleCoreM: 112, SingleCoreN: n, SingleCoreK: depth,
		BaseM: 64, BaseN: 96, BaseK: 64, StepKa: 2, StepKb: 2, DepthA1: 4, DepthB1: 4, DbL0AB: 2, DbL0C: 1,
		UnitFlag: chip == "910B3"}
	out := tensor.Must(tensor.New(tensor.Float32, m, n))
	result := simtest.Launch(t, chip, sim.Kernel{Type: sim.CubeKernel, BlockDim: 2, Main: func(k *ascendc.Core) {
		row := k.GetBlockIdx() * tiling.SingleCoreM
		mm := ascendc.NewMatmul[ascendc.Half, float32](ascendc.NewTPipe(k), tiling)
		mm.SetTensorA(ascendc.Global[ascendc.Half](k, "a").At(row*depth), false)
		mm.SetTensorB(ascendc.Global[ascendc.Half](k, "b"), true)
		mm.SetTail(min(tiling.SingleCoreM, m-row), -1, -1)
		mm.IterateAll(ascendc.Global[float32](k, "c").At(row*n), false)
		mm.End()
	}}, sim.In("a", small(m*depth, 3)), sim.In("b", small(n*depth, 4)), sim.InOut("c", out))
	return result.Cycles, out.Bytes()
}

func TestMatmulOnEveryChip(t *testing.T) {
	for _, chip := range []string{"910B3", "310P3"} {
		t.Run(chip, func(t *testing.T) {
			p := buildLibraryProgram(t, chip, "matmul.asc")
			outcome, _ := p.run(t, "twin")
			require.NoError(t, outcome.Err())
			got, err := os.ReadFile(filepath.Join(p.dir, "c.bin"))
			require.NoError(t, err)
			cycles, want := matmulTwin(t, chip)
			assert.Equal(t, cycles, outcome.Launches[0].Cycles)
			assert.True(t, string(want) == string(got), "C differs from the twin's")

			p.prints(t, map[string]string{"cube": "0 wrong", "two objects": "0 wrong", "unusual tiling": "0 wrong",
				"limits": "0 1 -1 -1"})
		})
	}
}

func TestMatmulServedByTheCubeCore(t *testing.T) {
	p := buildLibraryProgram(t, "910B3", "matmul.asc")
	p.prints(t, map[string]string{"served": "0 wrong", "served, with an idle core": "0 wrong",
		"served by tiles": "0 wrong", "served later": "0 wrong", "transposed halves": "0 wrong"})
	p.finds(t, map[string]libraryFault{
		"no wait":       {diag.RaceCores, "read", "which aic0 writes"},
		"leaves early":  {diag.Deadlock, "regist", "for a vector core to call Matmul"},
		"waits unasked": {diag.Deadlock, "wait", "has not been asked"},
		"no Init":       {diag.Parameter, "", "not been initialised"},
		"transposed":    {diag.Parameter, "transposed", "its MatmulType"},
		"int8":          {diag.HostCall, "int8", "int8 by int8 does not give float32"},
	})

	t.Run("a backlog of requests can be explained", func(t *testing.T) {
		explainer := traces.NewExplainer(nil)
		outcome, printed := p.run(t, "served many times", explainer)
		assert.Equal(t, "0 wrong\n", printed)
		require.NoError(t, outcome.Err())
		assert.NotEmpty(t, explainer.Explain(&outcome.Launches[0].Result).Causes)
		once, _ := p.run(t, "served later")
		assert.Greater(t, outcome.DurationUs, once.DurationUs+100)
	})
}

func TestMatmulInEveryForm(t *testing.T) {
	p := buildLibraryProgram(t, "910B3", "matmul_forms.asc")
	cases := map[string]string{"split K": "0 wrong on 3",
		"parts in GM": "256 x 128", "parts in UB": "512 x 64", "parts in threes": "384 x 128"}
	for _, name := range []string{"quantised", "constant tiling", "callbacks", "served callbacks", "batch", "many batches",
		"L1 and UB", "sequential", "two masters", "fake message"} {
		cases[name] = "0 wrong on 1"
	}
	p.prints(t, cases)
	p.finds(t, map[string]libraryFault{
		"bias switched off": {diag.Parameter, "bias", "isBias switches this call off"},
		"sparse":            {diag.HostCall, "sparse", "no sparse Matmul"},
	})
}

func TestWhatMatmulLacksDoesNotCompile(t *testing.T) {
	tooltest.NeedCompiler(t)
	source := cxx.Source{Paths: []string{filepath.Join("testdata", "library", "lacked.asc")}}
	_, err := cxx.Build(t.Context(), source, simtest.Device(t, "910B3").Chip())
	for _, says := range []string{"no sparse Matmul", "no modules to replace", "has the formats ND, NZ"} {
		assert.ErrorContains(t, err, says)
	}
}

func TestTilingListsAndSoftMax(t *testing.T) {
	p := buildLibraryProgram(t, "910B3", "operator.asc")
	p.prints(t, map[string]string{
		"softmax": "0 wrong",
		"fields":  "9 128 7 8 1",
		"list":    "2: 4 x 5, 22",
		// A row of 64 halves takes 4 * (16 + 64 + 64) B of scratch, and there are 32.
		"platform": "1 20 40 196352 131072 16384 576 18432",
	})
	p.finds(t, map[string]libraryFault{
		"beyond the list": {diag.Parameter, "index", "beyond the list"},
		"short tiling":    {diag.GMBounds, "fetch", "takes 80 B"},
		"no tiling":       {diag.UninitEscapes, "first", "never been written"},
		"trusted tiling":  {diag.Parameter, "trusted", "not to check its tiling"},
	})

	outcome, _ := p.run(t, "one fetch")
	twin := simtest.Launch(t, p.chip, sim.Kernel{BlockDim: 1, Main: func(k *ascendc.Core) { k.GetTilingData() }})
	assert.Equal(t, twin.Cycles, outcome.Launches[0].Cycles)
}
