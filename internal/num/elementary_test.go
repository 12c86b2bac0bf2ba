package num

import (
	"encoding/binary"
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

var exhaustive = flag.Bool("exhaustive", false, "try Exp and Ln on every float32, which takes minutes")

// ulps returns the error of got in units of the last place of a float32 near want.
func ulps(want, got float64) float64 {
	if rounded := float64(float32(want)); !(math.Abs(rounded) < inf) || !(math.Abs(got) < inf) {
		if rounded == got || math.IsNaN(want) && math.IsNaN(got) {
			return 0
		}
		return inf
	}
	binade := math.Float64frombits(math.Float64bits(math.Abs(want)) >> 52 << 52)
	return math.Abs(got-want) / max(binade, 0x1p-126) * 0x1p23
}

func TestExpAndLnAreWithinOneUlp(t *testing.T) {
	step := uint32(1<<14 + 1)
	if *exhaustive {
		step = 1
	}
	for op, reference := range map[Op]func(float64) float64{Exp: math.Exp, Ln: math.Log} {
		const batch = 1024
		src, worst := make([]byte, 4*batch), 0.0
		for first := uint64(0); first < 1<<32; first += batch * uint64(step) {
			for i := range uint32(batch) {
				binary.LittleEndian.PutUint32(src[4*i:], uint32(first)+i*step)
			}
			got := mapped(op, F32, src)
			for at := 0; at < len(src); at += 4 {
				worst = max(worst, ulps(reference(float64(loadF32(src[at:]))), float64(loadF32(got[at:]))))
			}
		}
		t.Logf("%s is off by at most %.3f ulp", opNames[op], worst)
		assert.Less(t, worst, 1.0, opNames[op])
	}
}

// The figures are those printed in Huawei's Ascend C API reference.
func TestEstimatesMatchTheVendor(t *testing.T) {
	requireSameBits(t, F16, encode(F16, -0.1396, -0.1382, 0.5645, -0.748, 0.2231)[:10],
		mapped(Reciprocal, F16, encode(F16, -7.152, -7.24, 1.771, -1.339, 4.473))[:10])
	requireSameBits(t, F16, encode(F16, 1.094, 0.676, 0.6113, 0.6562, 0.4316)[:10],
		mapped(Rsqrt, F16, encode(F16, 0.8335, 2.2, 2.672, 2.312, 5.36))[:10])
	assert.InEpsilon(t, 2.94e-39, LoadFloat(F32, mapped(Reciprocal, F32, encode(F32, math.MaxFloat32))), 1e-3)
}

func TestEstimatesFollowTheirFormula(t *testing.T) {
	cell := func(x, cells float64) float64 {
		m, e := math.Frexp(x)
		return math.Ldexp((math.Floor(cells*m)+0.5)/cells, e)
	}
	q := func(v float64) float64 {
		m, e := math.Frexp(v)
		return math.Ldexp(math.RoundToEven(512*m)/512, e)
	}
	var xs, reciprocals, rsqrts []float64
	for v := 0x1p-149; v < math.MaxFloat32; v *= 1.0019 { // visits every cell
		x := float64(float32(v))
		xs = append(xs, x)
		reciprocals, rsqrts = append(reciprocals, q(1/cell(x, 512))), append(rsqrts, q(1/math.Sqrt(cell(x, 256))))
	}
	n := 4 * len(xs)
	requireSameBits(t, F32, encode(F32, reciprocals...)[:n], mapped(Reciprocal, F32, encode(F32, xs...))[:n])
	requireSameBits(t, F32, encode(F32, rsqrts...)[:n], mapped(Rsqrt, F32, encode(F32, xs...))[:n])
}
