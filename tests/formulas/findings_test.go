package formulas

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

func TestFaultsOfACall(t *testing.T) {
	type floats = operands[float32]
	for _, c := range []struct {
		chip     string
		tmpBytes int
		call     func(floats)
		kind     diag.Kind
		says     string
	}{
		{"910", 0, of(Tanh[float32]), diag.Parameter, "lacks Tanh on float32; the A2, A3, 310P chips have it"},
		{"a2", 0, ofBoth(Xor[float32]), diag.Parameter, "here Xor takes int16, uint16"},
		{"a2", 352, of(Erf[float32]), diag.TmpTooSmall, `Erf needs at least 384 B of scratch, and "tmp" has 352 B`},
		{"a2", 0, func(o floats) {
			NewLocalTensor[uint8](o.k, "rest", VECCALC, 12*tile, 192<<10-12*tile-256)
			Erf(o.y, o.x, o.n)
		}, diag.TmpTooSmall, `128 B of UB are free; "rest" holds`},
		{"a2", 0, func(o floats) { Sin(o.y, o.x, tile+1) }, diag.LocalBounds, "Sin: dst must hold 4097 elements"},
		{"a2", 0, func(o floats) { Sin(o.y, o.x, -1) }, diag.Parameter, "the count of dst is -1"},
		{"a2", 0, func(o floats) { Sin(o.y, o.x.At(1), o.n) }, diag.Misaligned, "src starts 4 B past a block"},
		{"a2", 0, func(o floats) { Sin(o.y, LocalTensor[float32]{}, o.n) }, diag.Parameter, "the source is not set"},
		{"a2", 0, func(o floats) { Power(o.y, o.x, LocalTensor[float32]{}, o.n) }, diag.Parameter, "src1 is not set"},
		{"a2", 0, func(o floats) { Sin(o.y, o.y.At(8), o.n) }, diag.OperandOverlap, "start both at one address"},
		{"a2", 0, func(o floats) { Sin(o.y, o.y, o.n, LibraryParams{IsReuseSource: true}) }, diag.OperandOverlap, "may overwrite"},
		{"a2", 0, func(o floats) { Tanh(o.y, o.x, o.n, LibraryParams{SharedTmpBuffer: ReinterpretCast[uint8](o.x)}) },
			diag.OperandOverlap, `scratch in "x" and src in "x" share 256 B`},
		{"a2", 0, func(o floats) { Sin(o.y, o.x, o.n, o.p, o.p) }, diag.Parameter, "takes one ascendc.LibraryParams, not 2"},
		{"a2", 0, func(o floats) { ExpHighPrecision(o.y, o.x, 256, o.n) }, diag.Parameter, "taylorExpandLevel is 256"},
		{"a2", 0, func(o floats) { AxpyHighPrecision(ReinterpretCast[Half](o.y), o.x, 1, o.n) },
			diag.Parameter, "float32 cannot be added to float16"},
		// Log ends with no barrier.
		{"a2", 0, func(o floats) { Log(o.x1, o.x, o.n); Abs(o.y, o.x1, o.n) }, diag.RaceInPipe, "Ln"},
	} {
		t.Run(c.says, func(t *testing.T) {
			elementwise(t, c.chip, c.tmpBytes, uniform(1, 64, 1, 2), nil, c.call).finds(t, c.kind, c.says)
		})
	}
}

func TestOnlyInfThatReachesDstIsAFinding(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		near(t, elementwise(t, chip, 0, []float64{-200, 200}, nil, of(Sigmoid[Half])).clean(t).values,
			func(i int) float64 { return float64(i) }, tolerance{0, 0x1p-15})
		zeros := elementwise(t, chip, 0, []float64{0, 0, -2}, []float64{0, 2, 0}, ofBoth(Power[float32]))
		assert.Equal(t, []float64{1, 0, 1}, zeros.clean(t).values)

		elementwise(t, chip, 0, []float64{-2}, []float64{0.5}, ofBoth(Power[float32])).finds(t, diag.NotFinite, "Sqrt")
		elementwise(t, chip, 0, []float64{0}, []float64{-1}, ofBoth(Power[float32])).finds(t, diag.NotFinite, "Ln")
		elementwise(t, chip, 0, []float64{12}, nil, of(Cosh[Half])).finds(t, diag.NotFinite, "Cast")
		elementwise(t, chip, 0, []float64{1.5}, nil, of(Asin[float32])).finds(t, diag.NotFinite, "Sqrt")
	}
}

func TestUnwrittenLanesSpoilOnlyTheirOwnResults(t *testing.T) {
	const written = 43
	for name, call := range map[string]func(operands[float32]){
		"Sign": of(Sign[float32]), "Power": ofBoth(Power[float32]), "Atan": of(Atan[float32]),
	} {
		storing := func(t *testing.T, elements int) outcome {
			return launch(t, "a2", func(k *Core) {
				o := operands[float32]{k: k, n: 64, y: NewLocalTensor[float32](k, "y", VECCALC, 0, 64)}
				o.x = NewLocalTensor[float32](k, "x", VECCALC, 256, 64)
				o.x1 = o.x
				Duplicate(o.x, 2, written)
				k.PipeBarrier(PIPE_ALL)
				call(o)
				k.PipeBarrier(PIPE_ALL)
				DataCopyPad(Global[float32](k, "out"), o.y, DataCopyExtParams{BlockCount: 1, BlockLen: 4 * elements})
			}, tensorOf[float32](make([]float64, 64)))
		}
		t.Run(name, func(t *testing.T) {
			storing(t, written).clean(t)
			storing(t, written+1).finds(t, diag.UninitEscapes, `"x"`)
		})
	}
}

func TestReusingTheSourceSavesScratch(t *testing.T) {
	x := roundedTo[float32](uniform(1, 100, -5, 5))
	got := elementwise(t, "a2", 256, x, nil, func(o operands[float32]) {
		o.p.IsReuseSource = true
		Cos(o.y, o.x, o.n, o.p)
	})
	near(t, got.clean(t).values, func(i int) float64 { return math.Cos(x[i]) }, tolerance{3 * ulp, 1e-8}, x)
}

func TestOlderChipsHaveTheirCalls(t *testing.T) {
	x := roundedTo[Half](uniform(1, 300, -5, 5))
	near(t, elementwise(t, "910", 256, x, nil, of(Sigmoid[Half])).clean(t).values,
		func(i int) float64 { return sigmoid(x[i]) }, tolerance{2 * halfUlp, 0}, x)
	near(t, elementwise(t, "310b", 512, x, nil, of(Floor[Half])).clean(t).values,
		func(i int) float64 { return math.Floor(x[i]) }, exact, x)
}
