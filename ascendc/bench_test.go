package ascendc_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A bench runs library calls on one core with auto-sync off. Each tensor has a buffer of its own, of just its size.
type bench struct {
	*Core
	pipe    *TPipe
	outputs map[string]func() []float64
}

// A vectorCount counts the instructions that compute on the vector unit.
type vectorCount int

func (*vectorCount) Begin(*chip.Chip, []isa.Core) {}

func (n *vectorCount) Event(e *pipeline.Event) {
	if in := e.Instr; in.Dst.Buffer != nil && in.Op != isa.SetValue {
		*n++
	}
}

// onBench returns what the tensors that are read back hold afterwards, by name, and the count of vector instructions.
// There must be no finding.
func onBench(t *testing.T, chipName string, body func(b *bench)) (tensors map[string][]float64, instructions int) {
	t.Helper()
	tensors = map[string][]float64{}
	var count vectorCount
	result, _ := simtest.Device(t, chipName).Launch(t.Context(), benchKernel(func(b *bench) {
		body(b)
		b.PipeBarrier(PIPE_ALL)
		for _, name := range slices.Sorted(maps.Keys(b.outputs)) {
			tensors[name] = b.outputs[name]()
		}
	}), nil, sim.Options{Listeners: []sim.Listener{&count}})
	require.NotNil(t, result)
	for _, f := range result.Diagnostics {
		require.Fail(t, f.Render())
	}
	return tensors, int(count)
}

func benchKernel(body func(b *bench)) sim.Kernel {
	return sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		body(&bench{Core: k, pipe: NewTPipe(k), outputs: map[string]func() []float64{}})
	}}
}

// A refusal is a call that must get a finding. It has 64 KiB of floats to work on.
type refusal struct {
	chip string
	kind diag.Kind
	says string
	call func(b *bench, x LocalTensor[float32])
}

func requireRefusals(t *testing.T, refusals []refusal) {
	for _, r := range refusals {
		t.Run(r.says, func(t *testing.T) {
			requireFault(t, r.chip, benchKernel(func(b *bench) { r.call(b, room[float32](b, "x", 16384)) }), r.kind, r.says)
		})
	}
}

// given is a tensor that holds the values.
func given[T Element](b *bench, name string, values []float64) LocalTensor[T] {
	local := NewTBuf[T](b.pipe, name, VECCALC, len(values)*SizeOf[T]()).Get()
	for i, v := range values {
		local.SetValue(i, Float(v))
	}
	b.PipeBarrier(PIPE_ALL)
	return local
}

// room is a tensor that nothing has written. Its elements are read back: all, or those that isResult picks.
func room[T Element](b *bench, name string, n int, isResult ...func(i int) bool) LocalTensor[T] {
	return readBack(b, name, NewTBuf[T](b.pipe, name, VECCALC, n*SizeOf[T]()).Get(), n, isResult...)
}

func readBack[T Element](b *bench, name string, local LocalTensor[T], n int, isResult ...func(i int) bool) LocalTensor[T] {
	b.outputs[name] = func() (values []float64) {
		for i := range n {
			if len(isResult) == 0 || isResult[0](i) {
				values = append(values, local.GetValue(i).Float())
			}
		}
		return values
	}
	return local
}

// scratch is a sharedTmpBuffer of that size.
func (b *bench) scratch(bytes int) LocalTensor[uint8] {
	return NewTBuf[uint8](b.pipe, "scratch", VECCALC, max(bytes, 1)).Get()
}

// eighths are multiples of 1/8 from -2 to 2, which every float type holds exactly.
func eighths(seed, n int) []float64 {
	random, values := rand.New(rand.NewPCG(uint64(seed), uint64(n))), make([]float64, n)
	for i := range values {
		values[i] = float64(random.IntN(33)-16) / 8
	}
	return values
}

// closeAs holds values against a reference, within the tolerance of T.
func closeAs[T Element](t *testing.T, got, want []float64) {
	t.Helper()
	if assert.Len(t, got, len(want)) {
		simtest.Close(t, tensor.Must(tensor.FromFloats(tensor.DTypeOf[T](), got)), want)
	}
}

// eachRow applies f to each row of n values, and joins the results.
func eachRow(values []float64, n int, f func(row int, values []float64) []float64) (all []float64) {
	for row := range len(values) / n {
		all = append(all, f(row, values[row*n:][:n])...)
	}
	return all
}

func eachValue(values []float64, f func(i int, v float64) float64) []float64 {
	results := make([]float64, len(values))
	for i, v := range values {
		results[i] = f(i, v)
	}
	return results
}

func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// repeated has each value n times.
func repeated(values []float64, n int) []float64 {
	return eachRow(values, 1, func(_ int, v []float64) []float64 { return slices.Repeat(v, n) })
}
