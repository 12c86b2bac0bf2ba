package cxx_test

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// The Go twins of testdata/kernels/twins.asc.

const (
	tile   = 1024
	side   = 32
	square = side * side
)

func setAndWait(k *Core, event HardEvent) {
	k.SetFlag(event, 3)
	k.WaitFlag(event, 3)
}

func softplus(k *Core, rounds int) {
	pipe := NewTPipe(k)
	in, out := NewTQue[float32](pipe, "in", VECIN, 2, tile*4), NewTQue[float32](pipe, "out", VECOUT, 2, tile*4)
	from, to := Global[float32](k, "x"), Global[float32](k, "y")
	for i := range 4 * rounds {
		offset := (k.GetBlockIdx()*4 + i%4) * tile
		a := in.AllocTensor()
		DataCopy(a, from.At(offset), tile)
		in.EnQue(a)
		a = in.DeQue()
		b := out.AllocTensor()
		Exp(b, a, tile)
		Adds(b, b, 1, Repeat{Mask: 64, Times: tile / 64})
		Ln(b, b, tile)
		in.FreeTensor(a)
		out.EnQue(b)
		b = out.DeQue()
		if i >= 4 {
			k.PipeBarrier(PIPE_MTE3)
		}
		DataCopy(to.At(offset), b, tile)
		out.FreeTensor(b)
	}
	in.AllocTensor()
}

func multiply(k *Core, c GlobalTensor[float32]) {
	a1, b1 := NewLocalTensor[Half](k, "a1", A1, 0, square), NewLocalTensor[Half](k, "b1", B1, 2*square, square)
	a2, b2 := NewLocalTensor[Half](k, "a2", A2, 0, square), NewLocalTensor[Half](k, "b2", B2, 0, square)
	co1 := NewLocalTensor[float32](k, "co1", CO1, 0, square)
	whole := Nd2NzParams{NdNum: 1, NValue: side, DValue: side, SrcDValue: side, DstNzC0Stride: side, DstNzNStride: 1}
	DataCopy(a1, Global[Half](k, "a"), whole)
	DataCopy(b1, Global[Half](k, "b"), whole)
	setAndWait(k, MTE2_MTE1)
	for row := range 2 {
		LoadData(a2.At(row*512), a1, LoadDataParams{StartIndex: row, RepeatTimes: 2, SrcStride: 2})
	}
	LoadData(b2, b1, LoadDataParams{RepeatTimes: 4, SrcStride: 1})
	setAndWait(k, MTE1_M)
	Mmad(co1, a2, b2, MmadParams{M: side, N: side, K: side, CmatrixInitVal: true})
	setAndWait(k, M_FIX)
	Fixpipe(c, co1, FixpipeParams{NSize: side, MSize: side, SrcStride: side, DstStride: side})
}

func reluOfProduct(k *Core) {
	workspace := Global[float32](k, "workspace")
	if k.IsAIC() {
		multiply(k, workspace)
		k.CrossCoreSetFlag(2, PIPE_FIX, 0)
		return
	}
	k.CrossCoreWaitFlag(0)
	offset := k.GetSubBlockIdx() * square / 2
	rows := NewLocalTensor[float32](k, "rows", VECCALC, 0, square/2)
	DataCopy(rows, workspace.At(offset), square/2)
	setAndWait(k, MTE2_V)
	Relu(rows, rows, square/2)
	setAndWait(k, V_MTE3)
	DataCopy(Global[float32](k, "y").At(offset), rows, square/2)
}

func byFormula(n int, at func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}

func sevens(i int) float64 { return float64(i%7 - 3) }
func fives(i int) float64  { return float64(i%5 - 2) }

func input(name string, dtype tensor.DType, n int, at func(int) float64) sim.Arg {
	return sim.In(name, tensor.Must(tensor.FromFloats(dtype, byFormula(n, at))))
}

func TestTwinsGiveTheSameBytesFindingsAndCycles(t *testing.T) {
	program := buildKernels(t, "twins.asc", "910B3")
	product := func(i int) (sum float64) {
		for j := range side {
			sum += sevens(i/side*side+j) * fives(i%side*side+j)
		}
		return sum
	}
	matrices := []sim.Arg{input("a", tensor.Float16, square, sevens), input("b", tensor.Float16, square, fives)}
	const blocks = 50 // more than the cores
	for kind, twin := range map[string]struct {
		kernel   sim.Kernel
		inputs   []sim.Arg
		want     []float64
		findings int
	}{
		"vector": {
			sim.Kernel{BlockDim: blocks, Main: func(k *Core) { softplus(k, 1) }},
			[]sim.Arg{input("x", tensor.Float32, blocks*4*tile, sevens)},
			byFormula(blocks*4*tile, func(i int) float64 { return math.Log(1 + math.Exp(sevens(i))) }), 1,
		},
		"cube": {
			sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) { multiply(k, Global[float32](k, "y")) }},
			matrices, byFormula(square, product), 0,
		},
		"mixed": {
			sim.Kernel{Type: sim.MixedKernel, BlockDim: 1, Main: reluOfProduct},
			matrices, byFormula(square, func(i int) float64 { return max(0, product(i)) }), 0,
		},
	} {
		t.Run(kind, func(t *testing.T) {
			y := tensor.Must(tensor.New(tensor.Float32, len(twin.want)))
			args := append(twin.inputs, sim.Out("y", y), sim.Workspace(tensor.Must(tensor.New(tensor.Float32, square))))
			inGo, err := program.device(t).Launch(t.Context(), twin.kernel, args, sim.Options{})
			require.NoError(t, err)
			simtest.Close(t, y, twin.want)
			require.Len(t, inGo.Diagnostics, twin.findings)

			outcome, printed := program.run(t, sim.Options{}, kind, strconv.Itoa(blocks))
			require.NoError(t, outcome.Err())
			require.Len(t, outcome.Launches, 1)
			inCpp := outcome.Launches[0]
			assert.Equal(t, y.Floats(), printedFloats(t, printed))
			assert.Equal(t, withoutLines(inGo.Diagnostics), withoutLines(inCpp.Diagnostics))
			assert.Equal(t, inGo.Cycles, inCpp.Cycles)
			assert.Equal(t, inGo.Instructions, inCpp.Instructions)
			assert.Equal(t, inGo.Pipes, inCpp.Pipes)
		})
	}
}

func withoutLines(findings []diag.Finding) (rest []diag.Finding) {
	for _, f := range findings {
		f.At, f.Site, f.Parties = "", nil, nil
		rest = append(rest, f)
	}
	return rest
}

func TestMemoryDoesNotGrowWithTheCalls(t *testing.T) {
	program := buildKernels(t, "twins.asc", "910B3")
	peakBytes := func(rounds int) (peak int64) {
		measure := func(int64) {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			peak = max(peak, int64(stats.HeapAlloc))
		}
		outcome, _ := program.run(t, sim.Options{Progress: measure}, "vector", "2", strconv.Itoa(rounds))
		require.NoError(t, outcome.Err())
		return peak
	}
	// Half a million more calls. A word kept for each would be 4 MB.
	assert.Less(t, peakBytes(5000)-peakBytes(500), int64(1<<20))
}

// BenchmarkLongKernel has 2.2 million calls.
func BenchmarkLongKernel(b *testing.B) {
	const blocks, rounds = 40, 1000
	program := buildKernels(b, "twins.asc", "910B3")
	b.Run("go", func(b *testing.B) {
		kernel := sim.Kernel{BlockDim: blocks, Main: func(k *Core) { softplus(k, rounds) }}
		y := tensor.Must(tensor.New(tensor.Float32, blocks*4*tile))
		args := []sim.Arg{input("x", tensor.Float32, blocks*4*tile, sevens), sim.Out("y", y)}
		for b.Loop() {
			_, err := program.device(b).Launch(b.Context(), kernel, args, sim.Options{})
			require.NoError(b, err)
		}
	})
	b.Run("cpp", func(b *testing.B) {
		for b.Loop() {
			outcome, _ := program.run(b, sim.Options{}, "vector", strconv.Itoa(blocks), strconv.Itoa(rounds))
			require.NoError(b, outcome.Err())
		}
	})
}

// BenchmarkSmallProgram builds and runs: with an empty cache, after an edit, and with nothing changed.
func BenchmarkSmallProgram(b *testing.B) {
	program := buildKernels(b, "twins.asc", "910B3")
	source, err := os.ReadFile(program.path)
	require.NoError(b, err)
	edited := filepath.Join(b.TempDir(), "twins.asc")
	edits := 0
	edit := func(b *testing.B) {
		edits++
		require.NoError(b, os.WriteFile(edited, append([]byte("int edit"+strconv.Itoa(edits)+";"), source...), 0o600))
	}
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	for _, step := range []struct {
		name   string
		before func(*testing.B)
	}{
		{"empty-cache", func(b *testing.B) { edit(b); require.NoError(b, os.Setenv("XDG_CACHE_HOME", b.TempDir())) }},
		{"edited", edit},
		{"unchanged", func(*testing.B) {}},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				step.before(b)
				program.Program, err = cxx.Build(b.Context(), cxx.Source{Paths: []string{edited}, Includes: []string{filepath.Dir(program.path)}}, program.chip)
				require.NoError(b, err)
				outcome, _ := program.run(b, sim.Options{}, "vector", "8")
				require.NoError(b, outcome.Err())
			}
		})
	}
}
