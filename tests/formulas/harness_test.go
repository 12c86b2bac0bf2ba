package formulas

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

var inf, nan = math.Inf(1), math.NaN()

// An outcome is what a launch gave. steps counts the instructions of the vector unit that compute.
type outcome struct {
	values   []float64
	steps    int
	findings []diag.Finding
}

func (o *outcome) Begin(*chip.Chip, []isa.Core) { o.steps = 0 }

func (o *outcome) Event(e *pipeline.Event) {
	if _, computes := e.Instr.Repeats(); computes && e.Instr.Op.Form() != isa.FormRegister {
		o.steps++
	}
}

// clean wants no findings, but for those of the kinds that are allowed.
func (o outcome) clean(t *testing.T, allowed ...diag.Kind) outcome {
	t.Helper()
	for _, f := range o.findings {
		require.Contains(t, allowed, f.Kind, f.Render())
	}
	return o
}

func (o outcome) finds(t *testing.T, kind diag.Kind, says string) {
	t.Helper()
	require.NotEmpty(t, o.findings)
	assert.Equal(t, kind, o.findings[0].Kind, o.findings[0].Render())
	assert.Contains(t, o.findings[0].Render(), says)
}

// launch gives the values of out.
func launch(t *testing.T, chipName string, main func(k *Core), out *tensor.Tensor, args ...sim.Arg) outcome {
	t.Helper()
	var o outcome
	result, err := simtest.Device(t, chipName).Launch(t.Context(), sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: main},
		append(args, sim.InOut("out", out)), sim.Options{Listeners: []sim.Listener{&o}})
	require.NotNil(t, result, err)
	o.values, o.findings = out.Floats(), result.Diagnostics
	return o
}

// tensorOf rounds the values to T, and pads them to whole blocks.
func tensorOf[T Element](values []float64) *tensor.Tensor {
	padded := make([]float64, AlignUp(max(1, len(values)), 32))
	copy(padded, values)
	return tensor.Must(tensor.FromFloats(tensor.DTypeOf[T](), padded))
}

func roundedTo[T Element](values []float64) []float64 {
	return tensorOf[T](values).Floats()[:len(values)]
}

// operands are one tile in UB.
type operands[T Element] struct {
	k        *Core
	y, x, x1 LocalTensor[T]
	n        int
	p        LibraryParams
}

const tile = 4096

// elementwise runs a call on each tile of the sources, with that much scratch or, for 0, the free UB.
func elementwise[T Element](t *testing.T, chipName string, tmpBytes int, x, x1 []float64, call func(operands[T])) outcome {
	t.Helper()
	if x1 == nil {
		x1 = x
	}
	o := launch(t, chipName, func(k *Core) {
		const apart = 4 * tile
		ub := operands[T]{k: k, y: NewLocalTensor[T](k, "y", VECCALC, 0, tile),
			x: NewLocalTensor[T](k, "x", VECCALC, apart, tile), x1: NewLocalTensor[T](k, "x1", VECCALC, 2*apart, tile)}
		if tmpBytes > 0 {
			ub.p.SharedTmpBuffer = NewLocalTensor[uint8](k, "tmp", VECCALC, 3*apart, tmpBytes)
		}
		for first := 0; first < len(x); first += tile {
			ub.n = min(tile, len(x)-first)
			for name, local := range map[string]LocalTensor[T]{"out": ub.y, "x": ub.x, "x1": ub.x1} {
				DataCopy(local, Global[T](k, name).At(first), AlignUp(ub.n, 32))
			}
			k.PipeBarrier(PIPE_ALL)
			call(ub)
			k.PipeBarrier(PIPE_ALL)
			DataCopy(Global[T](k, "out").At(first), ub.y, AlignUp(ub.n, 32))
			k.PipeBarrier(PIPE_ALL)
		}
	}, tensorOf[T](x1), sim.In("x", tensorOf[T](x)), sim.In("x1", tensorOf[T](x1)))
	o.values = o.values[:len(x)]
	return o
}

// A tolerance allows an error of rel * |want| + abs.
type tolerance struct{ rel, abs float64 }

// near wants Inf and NaN exactly, and names the worst of the other errors.
func near(t *testing.T, got []float64, want func(i int) float64, tol tolerance, inputs ...[]float64) {
	t.Helper()
	worst, at := 0.0, 0
	for i, g := range got {
		w := want(i)
		excess := math.Abs(g-w) / (tol.rel*math.Abs(w) + tol.abs)
		switch {
		case g == w || math.IsNaN(g) && math.IsNaN(w):
			excess = 0
		case math.IsNaN(excess):
			excess = inf
		}
		if excess > worst {
			worst, at = excess, i
		}
	}
	if worst > 1 {
		var from []float64
		for _, input := range inputs {
			from = append(from, input[at])
		}
		t.Errorf("element %d, from %v, is %v and not %v: %.3g times the tolerance", at, from, got[at], want(at), worst)
	}
}

// everyHalf lists the finite halves from lo to hi.
func everyHalf(lo, hi float64) (values []float64) {
	for bits := range 1 << 16 {
		if x := float64(float16.Frombits(uint16(bits)).Float32()); x >= lo && x <= hi && !math.IsInf(x, 0) {
			values = append(values, x)
		}
	}
	return values
}

// floats are from lo to hi: the ends, some spread evenly, and some of every exponent.
func floats(lo, hi float64) []float64 {
	random := rand.New(rand.NewPCG(1, 2))
	values := []float64{lo, hi, 0}
	for range 3000 {
		values = append(values, lo+(hi-lo)*random.Float64(), 8*random.NormFloat64(),
			float64(math.Float32frombits(random.Uint32())))
	}
	return slices.DeleteFunc(roundedTo[float32](values), func(x float64) bool { return !(x >= lo && x <= hi) })
}

func uniform(seed uint64, n int, lo, hi float64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	values := make([]float64, n)
	for i := range values {
		values[i] = lo + (hi-lo)*random.Float64()
	}
	return values
}
